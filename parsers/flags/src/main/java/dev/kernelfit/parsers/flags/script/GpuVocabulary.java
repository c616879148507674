package dev.kernelfit.parsers.flags.script;

import dev.kernelfit.parsers.flags.buildsystems.ListSetting;
import dev.kernelfit.parsers.flags.compilers.CompilerFamily;

/** Tells which words are about GPU code. */
public final class GpuVocabulary {

  private GpuVocabulary() {}

  /** Returns whether a variable of this name lists architectures. */
  public static boolean isSetting(String name) {
    return ListSetting.named(name).isPresent();
  }

  public static boolean isCompiler(String word) {
    return CompilerFamily.named(word).isPresent();
  }

  /** Returns whether a word is an option that bears on GPU code. */
  public static boolean isFlag(String word) {
    for (CompilerFamily compiler : CompilerFamily.values()) {
      if (compiler.isFlag(word)) {
        return true;
      }
    }
    return false;
  }

  /** Without a flag GCC builds nothing for a GPU, and a build log is full of it. */
  static boolean isGpuCompiler(String word) {
    return CompilerFamily.named(word).filter(family -> family != CompilerFamily.GCC).isPresent();
  }
}

package dev.kernelfit.parsers.flags.script;

import dev.kernelfit.parsers.flags.buildsystems.ListSetting;
import dev.kernelfit.parsers.flags.compilers.CompilerFamily;
import java.util.regex.Pattern;

/** Tells which words are about GPU code. */
public final class GpuVocabulary {
  // GCC is left out: without a flag it builds nothing for a GPU, and a build log is full of it.
  private static final Pattern COMPILER_OR_TARGET =
      Pattern.compile("(?i)nv[cf]|pg[cf]|hipcc|(?:amd)?[cf]lang|compute_|sm_|arch$|gencode$");
  private static final String COMPILER_INITIALS = "nphacfsgNPHACF";
  private static final int VALUE_PREFIX_CHARS = 24;
  private static final char ESCAPE = 0x1b;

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

  /** Returns false, quickly, for a line with no setting, GPU compiler or flag. */
  static boolean mayMatter(String line) {
    int start = 0;
    for (int end = 0; end <= line.length(); end++) {
      char c = end < line.length() ? line.charAt(end) : ' ';
      // Colour codes end in a letter, so a word that follows one cannot be told apart here.
      if (c == ESCAPE) {
        return true;
      }
      if (!Character.isLetterOrDigit(c) && c != '_' && c != '-' && c != '+') {
        if (end - start > 2 && startsSomething(line, start, end)) {
          return true;
        }
        start = end + 1;
      }
    }
    return false;
  }

  private static boolean startsSomething(String line, int start, int end) {
    char first = line.charAt(start);
    if (first == '-') {
      String withValue = line.substring(start, Math.min(line.length(), end + VALUE_PREFIX_CHARS));
      return isFlag(line.substring(start, end))
          || (line.startsWith("=", end) && isFlag(withValue))
          || (line.startsWith("-D", start) && isSetting(line.substring(start + 2, end)));
    }
    String word = line.substring(start, end);
    return (Character.isUpperCase(first) && isSetting(word))
        || (COMPILER_INITIALS.indexOf(first) >= 0 && COMPILER_OR_TARGET.matcher(word).lookingAt());
  }
}

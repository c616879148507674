package dev.kernelfit.parsers.flags;

import com.google.common.collect.ImmutableMap;
import dev.kernelfit.parsers.flags.buildsystems.cmake.language.Configurer;
import dev.kernelfit.parsers.flags.buildsystems.cmake.language.Sources;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The languages of build files, each with the names that its files have. */
public enum BuildLanguage {
  CMAKE("cmakelists\\.txt|.*\\.cmake"),
  CMAKE_PRESETS("cmake(user)?presets\\.json"),
  MSBUILD(".*\\.(vcxproj|props|targets)"),
  BAZELRC(".*bazelrc|bazel\\.rc"),
  PYTHON(".*\\.(py|bzl|bazel)|sconstruct|sconscript"),
  MESON("meson\\.build"),
  GRADLE(".*\\.gradle(\\.kts)?"),
  MAVEN("pom\\.xml"),
  MAKE("(gnu)?makefile([._-].*)?|.*\\.(mk|mak|make|makefile)"),
  /** Also the files that hold shell commands: Dockerfiles and the YAML of CI services. */
  SHELL(".*\\.(sh|bash|zsh|ps1|bat|cmd|env|ya?ml|dockerfile)|(docker|container)file([._-].*)?");

  private final Pattern names;

  BuildLanguage(String names) {
    this.names = Pattern.compile(names, Pattern.CASE_INSENSITIVE);
  }

  /** Returns what would decide the targets, where its text does not. */
  public String advice() {
    return switch (this) {
      case CMAKE, CMAKE_PRESETS -> Configurer.ADVICE;
      case MAKE -> "Run make -Bn, and give its commands with --flags.";
      case MESON ->
          "Run meson setup build and ninja -C build -t commands, and give those with --flags.";
      case BAZELRC -> "Run bazel build -s, and give its commands with --flags.";
      case PYTHON -> "Run pip wheel ., and check the wheel.";
      case GRADLE -> "Run gradle build, and check the built files.";
      case MAVEN -> "Run mvn package, and check the built files.";
      case MSBUILD, SHELL ->
          "Run the build, and check the built files or its compile_commands.json.";
    };
  }

  /** Returns the language of a text that has no name, if it clearly is a file in one. */
  static Optional<BuildLanguage> ofText(String text) {
    for (Map.Entry<BuildLanguage, Pattern> sign : Signs.BY_LANGUAGE.entrySet()) {
      if (sign.getValue().matcher(text).find()) {
        return Optional.of(sign.getKey());
      }
    }
    boolean isCmake =
        text.contains("(") && new Sources(Optional.empty(), text, false).isWellFormed();
    return Optional.of(CMAKE).filter(any -> isCmake);
  }

  private static final class Signs {
    static final ImmutableMap<BuildLanguage, Pattern> BY_LANGUAGE =
        ImmutableMap.of(
            MSBUILD, Pattern.compile("<(CodeGeneration|CudaCompile)[ >]"),
            MAVEN, Pattern.compile("</(argument|commandlineArgs)>"),
            CMAKE_PRESETS, Pattern.compile("\"configurePresets\""),
            MESON, Pattern.compile("(?m)^project\\(\\s*'|= *find_program\\('"),
            CMAKE,
                Pattern.compile(
                    "(?im)^(cmake_minimum_required|project|[ \\t]*+set|[ \\t]*+set_\\w*propert\\w+) ?\\("),
            GRADLE, Pattern.compile("\\bcommandLine\\b|(?m)^(tasks\\.|plugins \\{)"),
            PYTHON,
                Pattern.compile(
                    "(?m)^(from [\\w.]+ import |import \\w[\\w., ]*$)|CUDAExtension\\("),
            MAKE,
                Pattern.compile("(?ms)\\A(?=.*^ifn?(eq|def)\\b).*^\\t\\S*(nvcc|NVCC|hipcc|HIPCC)"));
  }

  public static Optional<BuildLanguage> of(Path file) {
    String name = String.valueOf(file.getFileName());
    return Arrays.stream(values()).filter(each -> each.names.matcher(name).matches()).findFirst();
  }
}

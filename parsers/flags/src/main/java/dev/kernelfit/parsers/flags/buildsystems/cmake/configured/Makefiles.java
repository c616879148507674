package dev.kernelfit.parsers.flags.buildsystems.cmake.configured;

import com.google.common.base.CharMatcher;
import dev.kernelfit.parsers.text.TextFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lists the commands of the Makefiles that CMake has written: each target's build.make. */
final class Makefiles {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\((\\w+)\\)");

  private Makefiles() {}

  /** {@code origin} is where the folder was when it was configured. */
  static void forEachCommand(Path folder, String origin, Consumer<TargetCommand> action)
      throws IOException {
    // Folders of targets that have since been removed stay on disk, but not in this list.
    for (String listed :
        TextFiles.read(folder.resolve("CMakeFiles/TargetDirectories.txt")).lines().toList()) {
      Path target =
          folder.resolve(
              listed.startsWith(origin + "/") ? listed.substring(origin.length() + 1) : listed);
      if (Files.exists(target.resolve("flags.make"))
          || Files.exists(target.resolve("build.make"))) {
        read(target, action);
      }
    }
  }

  /** Returns the files that CMake read. */
  static List<String> inputs(Path folder) throws IOException {
    Path list = folder.resolve("CMakeFiles/Makefile.cmake");
    return (Files.exists(list) ? TextFiles.read(list) : "")
        .lines()
        .map(String::strip)
        .dropWhile(line -> !line.equals("set(CMAKE_MAKEFILE_DEPENDS"))
        .skip(1)
        .takeWhile(line -> line.startsWith("\""))
        .map(CharMatcher.is('"')::trimFrom)
        .toList();
  }

  private static void read(Path target, Consumer<TargetCommand> action) throws IOException {
    String name = String.valueOf(target.getFileName()).replaceFirst("\\.dir$", "");
    Map<String, String> variables = new HashMap<>();
    Path flags = target.resolve("flags.make");
    for (String line :
        Files.exists(flags) ? TextFiles.read(flags).lines().toList() : List.<String>of()) {
      int equals = line.indexOf(" = ");
      if (equals > 0 && !line.startsWith("#")) {
        variables.put(line.substring(0, equals), line.substring(equals + " = ".length()));
      }
    }
    try (BufferedReader lines = ConfiguredFolder.open(target.resolve("build.make"))) {
      boolean isForReading = false;
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (!line.startsWith("\t")) {
          isForReading = line.endsWith(".i: cmake_force") || line.endsWith(".s: cmake_force");
        } else if (!isForReading && !line.startsWith("\t@$(CMAKE_COMMAND)")) {
          action.accept(
              new TargetCommand(
                  name,
                  REFERENCE
                      .matcher(line)
                      .replaceAll(
                          match ->
                              Matcher.quoteReplacement(variables.getOrDefault(match.group(1), "")))
                      .replace("$$", "$")));
        }
      }
    }
  }
}

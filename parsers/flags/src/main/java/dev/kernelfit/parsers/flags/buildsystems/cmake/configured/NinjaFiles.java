package dev.kernelfit.parsers.flags.buildsystems.cmake.configured;

import dev.kernelfit.core.InvalidInputException;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lists the commands of a build.ninja that CMake has written, with the files that it includes. */
final class NinjaFiles {
  private static final int MAX_DEPTH = 8;
  private static final Pattern REFERENCE = Pattern.compile("\\$(?:\\{([\\w.-]+)}|([\\w-]+)|(.))");
  private static final Pattern EDGE =
      Pattern.compile("build (.*?)(?<!\\$): (\\S+) ?((?:[^ $]|\\$.)*+).*");
  private static final String RERUN = ": RERUN_CMAKE ";
  private static final Pattern PATH = Pattern.compile("(?:[^ $|]|\\$.)++");
  private static final Pattern TARGET = Pattern.compile("CMakeFiles[/\\\\]([^/\\\\]+)\\.dir");

  private final Path folder;
  private final Consumer<TargetCommand> action;
  private final Map<String, String> globals = new HashMap<>();
  private final Map<String, Map<String, String>> rules = new HashMap<>();
  private Map<String, String> block = globals;
  private Optional<Map<String, String>> ruleOfEdge = Optional.empty();

  private NinjaFiles(Path folder, Consumer<TargetCommand> action) {
    this.folder = folder;
    this.action = action;
  }

  static void forEachCommand(Path folder, Consumer<TargetCommand> action) throws IOException {
    new NinjaFiles(folder, action).read("build.ninja", 0);
  }

  /** Returns the files that CMake read. With several configurations, they are in a common file. */
  static List<String> inputs(Path file) throws IOException {
    Path common = file.resolveSibling("CMakeFiles/common.ninja");
    try (BufferedReader lines = ConfiguredFolder.open(Files.exists(common) ? common : file)) {
      return lines
          .lines()
          .filter(line -> line.contains(RERUN))
          .flatMap(
              line -> PATH.matcher(line.substring(line.indexOf(RERUN) + RERUN.length())).results())
          .map(path -> path.group().replaceAll("\\$(.)", "$1"))
          .toList();
    }
  }

  private void read(String name, int depth) throws IOException {
    if (depth > MAX_DEPTH) {
      throw new InvalidInputException(name + " includes itself");
    }
    try (BufferedReader lines = ConfiguredFolder.open(folder.resolve(name))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (!line.startsWith(" ")) {
          endBlock();
        }
        int equals = line.indexOf(" = ");
        if (line.startsWith("include ")) {
          read(expand(line.substring("include ".length()), globals, 0), depth + 1);
        } else if (line.startsWith("rule ")) {
          block =
              rules.computeIfAbsent(line.substring("rule ".length()), absent -> new HashMap<>());
        } else if (line.startsWith("build ")) {
          startEdge(EDGE.matcher(line));
        } else if (equals > 0 && !line.startsWith("#")) {
          block.put(line.substring(0, equals).strip(), line.substring(equals + " = ".length()));
        }
      }
    }
    endBlock();
  }

  private void startEdge(Matcher edge) {
    block = new HashMap<>();
    if (edge.matches()
        && (edge.group(2).contains("_COMPILER_") || edge.group(2).equals("CUSTOM_COMMAND"))) {
      ruleOfEdge = Optional.ofNullable(rules.get(edge.group(2)));
      block.put("out", '"' + edge.group(1) + '"');
      block.put("in", '"' + edge.group(3) + '"');
    }
  }

  private void endBlock() {
    ruleOfEdge.ifPresent(
        rule -> {
          rule.forEach(block::putIfAbsent);
          String command = expand("$command", block, 0);
          // Ninja writes this file only when it runs the command.
          String file = expand("$rspfile", block, 0);
          if (!file.isEmpty()) {
            command =
                command.replaceFirst(
                    "(@|--options-file )" + Pattern.quote(file),
                    Matcher.quoteReplacement(expand("$rspfile_content", block, 0)));
          }
          Matcher target = TARGET.matcher(expand("$out", block, 0));
          action.accept(
              new TargetCommand(target.find() ? target.group(1) : "custom commands", command));
        });
    ruleOfEdge = Optional.empty();
    block = globals;
  }

  private String expand(String text, Map<String, String> variables, int depth) {
    return text.indexOf('$') < 0 || depth > 3
        ? text
        : REFERENCE
            .matcher(text)
            .replaceAll(
                match -> {
                  String name = match.group(1) != null ? match.group(1) : match.group(2);
                  return Matcher.quoteReplacement(
                      name == null
                          ? match.group(3)
                          : expand(
                              variables.getOrDefault(name, globals.getOrDefault(name, "")),
                              variables,
                              depth + 1));
                });
  }
}

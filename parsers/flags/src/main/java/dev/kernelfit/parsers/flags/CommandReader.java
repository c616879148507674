package dev.kernelfit.parsers.flags;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.flags.command.CommandLine;
import dev.kernelfit.parsers.flags.command.MentionedVersions;
import dev.kernelfit.parsers.flags.command.OptionsFileExpander;
import dev.kernelfit.parsers.flags.command.OptionsFiles;
import dev.kernelfit.parsers.flags.engine.ParsedSettings;
import dev.kernelfit.parsers.flags.script.Script;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the commands of one build. Most differ only in their files, so each is cut down to what may
 * bear on GPU code, and what is left is read once.
 */
public final class CommandReader {
  private static final Set<String> BEFORE_A_PATH =
      Set.of("-o", "-MF", "-MT", "-MQ", "-I", "-D", "-isystem", "-include", "-odir");
  private static final Set<String> BETWEEN_COMMANDS = Set.of("&&", "||", ";", "|");
  private static final Pattern GPU_SOURCE = Pattern.compile("(?i)\\.(cu|cuf|hip)");
  private static final Pattern GPU_OPTION =
      Pattern.compile("(?<= )(?:--?x[ =]?(?:cu|cuda|hip)|-fsycl|-fsycl-targets=\\S+|-h ?acc)(?= )");
  private static final Pattern HOST_LANGUAGE =
      Pattern.compile(" (?:-x[ =]?c(?:\\+\\+)?|[-/]T[CP]) ");

  /** {@code folder} is left out unless the command has options files. */
  private record Key(List<String> arguments, String ending, Optional<OptionsFiles> folder) {}

  private final Optional<Toolkit> toolkit;
  private final Map<Key, Supplier<Optional<GpuBinary>>> known = new HashMap<>();

  public CommandReader(Optional<Toolkit> toolkit) {
    this.toolkit = toolkit;
  }

  /**
   * Returns what a command builds, under a name that does not tell commands apart, or empty for
   * host code. Throws {@link InvalidInputException} with the complaint of a compiler that stops.
   */
  public Optional<GpuBinary> read(CompileCommand command, Supplier<OptionsFiles> files) {
    Cancellation.stopIfInterrupted();
    List<String> arguments = essence(command.arguments());
    boolean hasFiles =
        arguments.stream().anyMatch(word -> word.startsWith("@") || OptionsFiles.isOption(word));
    Key key =
        new Key(
            arguments,
            ending(command.file()),
            hasFiles ? Optional.of(files.get()) : Optional.empty());
    Supplier<Optional<GpuBinary>> result = known.get(key);
    if (result == null) {
      result = hasFiles ? expanded(key) : resultOf(key);
      known.put(key, result);
    }
    return result.get();
  }

  // CMake gives each target an options file of its own, which holds only its include paths.
  private Supplier<Optional<GpuBinary>> expanded(Key key) {
    OptionsFileExpander expander = new OptionsFileExpander(key.folder().orElseThrow());
    List<String> whole = expander.expand(words(key.arguments())).stream().map(Word::text).toList();
    return expander.unread().isEmpty()
        ? known.computeIfAbsent(
            new Key(essence(whole), key.ending(), Optional.empty()), this::resultOf)
        : resultOf(key);
  }

  private Supplier<Optional<GpuBinary>> resultOf(Key key) {
    try {
      Optional<GpuBinary> binary = parse(key).filter(CommandReader::mayHoldGpuCode);
      return () -> binary;
    } catch (InvalidInputException refused) {
      return () -> {
        throw refused;
      };
    }
  }

  private Optional<GpuBinary> parse(Key key) {
    String text = String.join(" ", key.arguments());
    List<List<Word>> commands = new ArrayList<>(List.of(new ArrayList<>()));
    for (Word word : words(key.arguments())) {
      if (BETWEEN_COMMANDS.contains(word.text())) {
        commands.add(new ArrayList<>());
      } else {
        commands.get(commands.size() - 1).add(word);
      }
    }
    FlagReader reader = new FlagReader(toolkit, key.folder().orElse(OptionsFiles.NONE));
    ParsedSettings settings =
        FlagReader.refusalOf(text, "")
            .orElseGet(
                () ->
                    reader.read(
                        Script.ofArguments(commands), text, "the command", /* guesses= */ false));
    if (settings.hasBinary() || settings.hasErrors()) {
      return Optional.of(settings.binary());
    }
    return signOfGpuCode(" " + text + " ", key.ending())
        .map(
            sign ->
                GpuBinary.builder("the command")
                    .doubt(
                        sign
                            + " means GPU code, but the command has no compiler or flag that tells its targets; check the built file.")
                    .build());
  }

  private static List<Word> words(List<String> arguments) {
    String text = String.join(" ", arguments);
    List<Word> words = new ArrayList<>();
    int start = 0;
    for (String argument : arguments) {
      words.add(Word.of(text, start, start + argument.length()));
      start += argument.length() + 1;
    }
    return words;
  }

  /** Leaves out macros and the names of files and folders, but for those that name a toolkit. */
  private static List<String> essence(List<String> arguments) {
    List<String> kept = new ArrayList<>();
    String previous = "";
    for (String word : arguments) {
      boolean isPassedOn =
          previous.startsWith("-X")
              || previous.endsWith("-options")
              || OptionsFiles.isOption(previous);
      if (kept.isEmpty() || (isPassedOn && !previous.contains("="))) {
        kept.add(word);
      } else if (BEFORE_A_PATH.contains(previous)) {
        kept.add(!previous.equals("-o") && namesToolkit(word) ? word : "path");
      } else if (word.length() > 2
          && (word.startsWith("-I") || word.startsWith("-D") || word.startsWith("/Fo"))) {
        if (word.startsWith("-I") && namesToolkit(word)) {
          kept.add(word);
        }
      } else {
        kept.add(
            word.startsWith("-") || word.startsWith("@") || !CommandLine.isSource(word)
                ? word
                : "source" + ending(word));
      }
      previous =
          BEFORE_A_PATH.contains(previous) || (isPassedOn && !previous.contains("=")) ? "" : word;
    }
    return kept;
  }

  private static boolean namesToolkit(String path) {
    return (path.contains("cuda") || path.contains("CUDA"))
        && MentionedVersions.toolkitInPath(path).isPresent();
  }

  private static String ending(String file) {
    return file.substring(Math.max(0, file.lastIndexOf('.')));
  }

  /** Returns the source or option that shows GPU code, whichever compiler gets it. */
  private static Optional<String> signOfGpuCode(String words, String ending) {
    Matcher option = GPU_OPTION.matcher(words);
    if (option.find()) {
      return Optional.of(FlagProblem.quote(option.group()));
    }
    return Optional.of("The ending " + ending)
        .filter(
            any -> GPU_SOURCE.matcher(ending).matches() && !HOST_LANGUAGE.matcher(words).find());
  }

  private static boolean mayHoldGpuCode(GpuBinary binary) {
    return binary.mayHaveGpuCode()
        || binary.possibilities().stream().anyMatch(CommandReader::mayHoldGpuCode);
  }
}

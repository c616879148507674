package dev.kernelfit.parsers.flags.script;

import com.google.common.base.CharMatcher;
import com.google.common.collect.EvictingQueue;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a text would run and set.
 *
 * @param runs one for each way through its conditionals
 * @param isComplete false if there were too many ways, and the one run takes every branch
 * @param hasConditions whether the runs differ by conditions, and not just by a list that is set
 *     again
 * @param decisive the variables that bear on the targets
 */
public record Script(
    List<Run> runs, boolean isComplete, boolean hasConditions, Set<String> decisive) {
  /**
   * The commands and variables of one way through a text, with variables expanded.
   *
   * @param variables the last value of each variable
   */
  public record Run(List<List<Word>> commands, List<Variable> variables) {}

  /** A variable's value, and whether anything in the text has taken it. */
  public record Variable(String name, List<Word> value, boolean isUsed) {
    /** Returns the value as a command line would split it. */
    public List<Word> arguments() {
      return value.stream().flatMap(word -> word.pieces(BETWEEN_FLAGS).stream()).toList();
    }
  }

  private static final CharMatcher BETWEEN_FLAGS = CharMatcher.whitespace().or(CharMatcher.is(';'));
  private static final CharMatcher PROSE_PUNCTUATION = CharMatcher.anyOf(".,()?!*");
  private static final int MAX_STATEMENTS_OF_A_LOG = 100;

  private static final int MAX_RUNS = 64;
  private static final int MAX_VARIABLE_CHAIN = 8;

  /**
   * Reads a build file or a command.
   *
   * @param definitionsWin whether the text's own assignments to them are ignored, as in Make
   */
  public static Script ofBuildFile(
      String text, Map<String, Word> definitions, boolean definitionsWin) {
    Branches branches = new Branches();
    definitions.forEach(
        (name, value) ->
            branches.add(
                new Statement(
                    Statement.Kind.SET,
                    name,
                    value.text().startsWith("-")
                        ? value.pieces(CharMatcher.whitespace())
                        : List.of(value))));
    new Lexer(text)
        .forEachCommand(
            line -> {
              if (!branches.follow(line)) {
                ShellLines.read(MessageFilter.BUILD_FILE.apply(line)).stream()
                    .filter(each -> !(definitionsWin && definitions.containsKey(each.name())))
                    .forEach(branches::add);
              }
            });
    List<Statement> all = branches.all();
    Set<String> decisive = decisiveVariables(all);
    Optional<List<List<Statement>>> paths =
        branches.paths(
            statement -> decisive.contains(statement.name()) || carries(statement, decisive));
    Optional<List<List<Statement>>> ways =
        paths
            .map(
                found ->
                    found.stream()
                        .flatMap(path -> withEarlierValues(path).stream())
                        .distinct()
                        .limit(MAX_RUNS + 1)
                        .toList())
            .filter(found -> found.size() <= MAX_RUNS);
    return new Script(
        ways.orElse(List.of(all)).stream().map(Script::run).toList(),
        ways.isPresent(),
        paths.map(List::size).orElse(2) > 1,
        decisive);
  }

  /** Takes programs' arguments as they are, but for what a launcher such as env sets before one. */
  public static Script ofArguments(List<List<Word>> commands) {
    Map<Boolean, List<Statement>> byKind =
        commands.stream()
            .flatMap(arguments -> ShellLines.read(arguments).stream())
            .collect(Collectors.partitioningBy(each -> each.kind() == Statement.Kind.COMMAND));
    Run run =
        new Run(
            byKind.getOrDefault(true, List.of()).stream().map(Statement::words).toList(),
            run(byKind.getOrDefault(false, List.of())).variables());
    return new Script(List.of(run), true, false, Set.of());
  }

  /**
   * Returns a path, and its part before each setting that replaces another value: presets, CI jobs
   * and the steps of a Dockerfile each build with their own.
   */
  private static List<List<Statement>> withEarlierValues(List<Statement> path) {
    List<List<Statement>> ways = new ArrayList<>();
    Map<String, List<String>> values = new HashMap<>();
    for (int i = 0; i < path.size(); i++) {
      Statement statement = path.get(i);
      if (statement.kind() == Statement.Kind.PASS_TO_BUILD) {
        List<String> value = statement.words().stream().map(Word::text).toList();
        List<String> earlier = values.put(statement.name(), value);
        boolean extendsIt =
            statement.words().stream()
                .anyMatch(word -> ScriptVariables.namesIn(word).contains(statement.name()));
        if (earlier != null && !earlier.equals(value) && !extendsIt) {
          ways.add(path.subList(0, i));
        }
      }
    }
    ways.add(path);
    return ways;
  }

  /** Reads a log or prose, which has no conditionals, and keeps its last lines that matter. */
  public static Run ofLog(String text) {

    Queue<Statement> kept = EvictingQueue.create(MAX_STATEMENTS_OF_A_LOG);
    new Lexer(text)
        .forEachCommand(
            line -> {
              List<Word> words = line.stream().map(Script::withoutPunctuation).toList();
              for (Statement statement : ShellLines.read(MessageFilter.LOG.apply(words))) {
                if (carries(statement, Set.of())
                    || statement.words().stream()
                        .map(Word::text)
                        .anyMatch(GpuVocabulary::isGpuCompiler)) {
                  kept.add(statement);
                }
              }
            });
    return run(List.copyOf(kept));
  }

  private static Word withoutPunctuation(Word word) {
    return word.isOpaque() ? word : word.trimmed(PROSE_PUNCTUATION);
  }

  /** Returns the variables that hold GPU flags, or that a setting or a flag is made from. */
  private static Set<String> decisiveVariables(List<Statement> all) {
    Set<String> holders = new HashSet<>();
    Set<String> parts = new HashSet<>();
    int known = -1;
    for (int i = 0; i < MAX_VARIABLE_CHAIN && known < holders.size() + parts.size(); i++) {
      known = holders.size() + parts.size();
      for (Statement statement : all) {
        String name = statement.name();
        if (!name.isEmpty() && carries(statement, holders)) {
          holders.add(name);
        }
        boolean isValue = GpuVocabulary.isSetting(name) || parts.contains(name);
        boolean followsFlag = false;
        for (Word word : statement.words()) {
          boolean isFlag = hasFlag(word);
          if (isValue || isFlag || followsFlag) {
            parts.addAll(ScriptVariables.namesIn(word));
          }
          followsFlag = isFlag && word.text().indexOf('=') < 0;
        }
      }
    }
    holders.addAll(parts);
    return holders;
  }

  private static boolean carries(Statement statement, Set<String> holders) {
    return GpuVocabulary.isSetting(statement.name())
        || statement.words().stream()
            .anyMatch(
                word ->
                    hasFlag(word)
                        || ScriptVariables.namesIn(word).stream().anyMatch(holders::contains));
  }

  private static boolean hasFlag(Word word) {
    Cancellation.stopIfInterrupted();
    return BETWEEN_FLAGS.matchesNoneOf(word.text())
        ? GpuVocabulary.isFlag(word.text())
        : word.pieces(BETWEEN_FLAGS).stream().map(Word::text).anyMatch(GpuVocabulary::isFlag);
  }

  private static Run run(List<Statement> statements) {
    ScriptVariables variables = new ScriptVariables();
    List<List<Word>> commands = new ArrayList<>();

    for (Statement statement : statements) {
      if (statement.kind() == Statement.Kind.COMMAND) {
        commands.add(variables.expand(statement.words()));
      } else {
        variables.assign(statement);
      }
    }
    // Make expands a recipe after it has read the whole file.
    commands.replaceAll(command -> arguments(variables.expand(command)));
    List<Variable> all = new ArrayList<>();
    variables
        .finalValues()
        .forEach((name, value) -> all.add(new Variable(name, value, variables.isUsed(name))));

    return new Run(commands, all);
  }

  /** Splits words that hold several arguments: a quoted command, or a CMake list of flags. */
  private static List<Word> arguments(List<Word> words) {
    List<Word> arguments = new ArrayList<>();
    boolean isPassedOn = false;
    for (Word word : words) {
      String text = word.text();
      Cancellation.stopIfInterrupted();
      boolean isOneOption = text.matches("(?s)-(D|I|L|o=|X|foffload|-\\w+-options).*");
      if (isPassedOn || isOneOption || BETWEEN_FLAGS.matchesNoneOf(text)) {
        arguments.add(word);
      } else {
        boolean isFlagList = text.startsWith("-gencode;") || text.contains(";-");
        arguments.addAll(word.pieces(isFlagList ? BETWEEN_FLAGS : CharMatcher.whitespace()));
      }
      isPassedOn = text.matches("-X\\w+|--\\w+-options|-[DILo]");
    }
    return arguments;
  }
}

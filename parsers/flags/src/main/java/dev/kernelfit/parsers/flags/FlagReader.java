package dev.kernelfit.parsers.flags;

import com.google.common.base.CharMatcher;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.buildsystems.ListSetting;
import dev.kernelfit.parsers.flags.buildsystems.cmake.CmakeProject;
import dev.kernelfit.parsers.flags.command.MentionedVersions;
import dev.kernelfit.parsers.flags.command.OptionsFileExpander;
import dev.kernelfit.parsers.flags.command.OptionsFiles;
import dev.kernelfit.parsers.flags.engine.BuildText;
import dev.kernelfit.parsers.flags.engine.CompileStep;
import dev.kernelfit.parsers.flags.engine.ParsedSettings;
import dev.kernelfit.parsers.flags.engine.TargetNames;
import dev.kernelfit.parsers.flags.engine.ToolkitSearch;
import dev.kernelfit.parsers.flags.finder.ArgumentBudget;
import dev.kernelfit.parsers.flags.finder.StepFinder;
import dev.kernelfit.parsers.flags.script.Lexer;
import dev.kernelfit.parsers.flags.script.Script;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads text as compiler flags or build settings.
 *
 * @param toolkit the toolkit that the caller states, which wins over a path in the text
 */
public record FlagReader(Optional<Toolkit> toolkit, OptionsFiles files) {
  /** The longest command or build file that is read. */
  private static final int MAX_CHARS = 1 << 20;

  private static final Pattern CMAKE_SETTING =
      Pattern.compile("(?im)^[ \\t>`]*+((?:set\\w*+|list) ?\\([^()]{0,2000}+\\))");
  private static final String TOO_LONG =
      "it is longer than " + MAX_CHARS + " characters, the limit for flags";

  private static final String TOO_MANY_CONDITIONS =
      "The targets depend on too many conditions to follow; give compile_commands.json or the"
          + " built file.";

  /** Reads a command, bare flags, or the text of a build file whose name is not known. */
  public ParsedSettings read(String text) {
    return new BuildReader(this, Map.of()).readPasted(text);
  }

  /** Refuses a text that is too long to read. */
  static Optional<ParsedSettings> refusalOf(String text, String name) {
    return text.length() > MAX_CHARS
        ? Optional.of(refusal(text, name, TOO_LONG))
        : Optional.empty();
  }

  /**
   * Reads the commands and variables of a text.
   *
   * @param guesses whether a text with no clear compilation is read as what it may mean
   */
  public ParsedSettings read(Script script, String text, String name, boolean guesses) {
    MentionedVersions versions = new MentionedVersions(text);
    List<StepFinder> finders =
        script.runs().stream()
            .map(run -> new StepFinder(run, versions, new OptionsFileExpander(files)))
            .toList();
    List<List<CompileStep>> builds;
    try {
      builds = buildsOfEachRun(finders, text, guesses);
    } catch (InvalidInputException tooMany) {
      return refusal(text, name, Objects.requireNonNull(tooMany.getMessage()));
    }
    Optional<CompileStep> any = builds.stream().flatMap(List::stream).findFirst();
    if (!script.isComplete() && any.isPresent()) {
      FlagProblem warning = FlagProblem.undecided(any.get().subject(), TOO_MANY_CONDITIONS);
      return ParsedSettings.undecided(
          text, name, any.get().tool(), List.of(warning), TOO_MANY_CONDITIONS);
    }
    return settings(text, name, finders, builds, versions);
  }

  private ParsedSettings settings(
      String text,
      String name,
      List<StepFinder> finders,
      List<List<CompileStep>> builds,
      MentionedVersions versions) {
    List<FlagProblem> unread =
        finders.stream().flatMap(finder -> finder.unreadFiles().stream()).toList();
    if (!unread.isEmpty()) {
      String tool =
          builds.stream().flatMap(List::stream).map(CompileStep::tool).findFirst().orElse("");
      // Such a file may add targets, replace them, or complete flags that look wrong without it.
      return ParsedSettings.undecided(text, name, tool, unread, unread.get(0).message());
    }
    TargetNames names = new TargetNames();
    List<ToolkitSearch> searches = new ArrayList<>();
    for (int i = 0; i < finders.size(); i++) {
      StepFinder finder = finders.get(i);
      if (!builds.get(i).isEmpty()) {
        Optional<Toolkit> stated =
            toolkit
                .or(finder::toolkitInCommands)
                .or(versions::toolkitOfCompiler)
                .or(finder::toolkitAnywhere);
        searches.add(new ToolkitSearch(builds.get(i), stated, names, name));
      }
    }
    return new ParsedSettings(text, name, searches, List.of());
  }

  private static ParsedSettings refusal(String text, String name, String why) {
    FlagProblem problem = FlagProblem.error(Word.of(text, 0, 0), "the text is refused: " + why);
    return new ParsedSettings(text, name, List.of(), List.of(problem));
  }

  private static List<List<CompileStep>> buildsOfEachRun(
      List<StepFinder> finders, String text, boolean guesses) {
    ArgumentBudget budget = new ArgumentBudget();
    List<List<CompileStep>> clear = finders.stream().map(finder -> finder.builds(budget)).toList();
    if (!guesses || clear.stream().anyMatch(builds -> !builds.isEmpty())) {
      return clear;
    }
    Optional<CompileStep> bareList = bareList(text, budget);
    return finders.stream()
        .map(finder -> finder.lastResort(budget).or(() -> bareList).stream().toList())
        .toList();
  }

  /** Reads the value of a setting whose name is left out, such as {@code 90a-virtual}. */
  private static Optional<CompileStep> bareList(String text, ArgumentBudget budget) {
    List<Word> entries =
        Lexer.words(text).stream()
            .flatMap(word -> word.pieces(CharMatcher.anyOf("; ")).stream())
            .toList();
    Optional<ListSetting> setting =
        ListSetting.takingAll(entries.stream().map(Word::text).toList());
    if (setting.isPresent()) {
      budget.spend(entries);
    }
    return setting.map(list -> list.read(entries, List.of(), name -> List.of()));
  }

  /** Finds the compile commands or settings in a log or prose, if it has any. */
  public static Optional<ParsedSettings> find(String text) {
    MentionedVersions versions = new MentionedVersions(text);
    Script.Run run = Script.ofLog(text);
    StepFinder finder = new StepFinder(run, versions, new OptionsFileExpander(OptionsFiles.NONE));
    List<CompileStep> builds;
    try {
      builds = finder.builds(new ArgumentBudget());
    } catch (InvalidInputException tooMany) {
      return Optional.empty();
    }
    if (builds.isEmpty()) {
      return findCmake(text);
    }
    String name = "the " + builds.get(0).tool() + " build";
    Optional<Toolkit> toolkit = finder.toolkitInCommands().or(versions::toolkitOfCompiler);
    ToolkitSearch trial = new ToolkitSearch(builds, toolkit, new TargetNames(), name);
    ParsedSettings reading = new ParsedSettings(text, name, List.of(trial), List.of());
    // "Which -arch should I use?" is a question, not a build for the target "should".
    boolean isProse =
        reading.hasErrors()
            && reading.targets().isEmpty()
            && reading.problems().stream().allMatch(problem -> problem.correction().isEmpty());
    return isProse ? Optional.empty() : Optional.of(reading);
  }

  /** Reads the CMake commands that a text quotes, as if they were one file. */
  private static Optional<ParsedSettings> findCmake(String text) {
    if (!text.contains("_ARCH") && !text.contains("GPU_TARGETS")) {
      return Optional.empty();
    }
    String quoted =
        CMAKE_SETTING
            .matcher(text)
            .results()
            .map(match -> match.group(1))
            .collect(Collectors.joining("\n"));
    Optional<Toolkit> toolkit = new MentionedVersions(text).toolkitOfCompiler();
    return Optional.of(quoted)
        .filter(any -> quoted.length() <= MAX_CHARS)
        .map(
            calls ->
                CmakeProject.read(
                    new BuildText(Optional.empty(), "the cmake build", calls, toolkit, Map.of())))
        .filter(settings -> !settings.targets().isEmpty());
  }
}

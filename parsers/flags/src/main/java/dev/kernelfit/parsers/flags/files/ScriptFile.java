package dev.kernelfit.parsers.flags.files;

import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
import dev.kernelfit.core.Target;
import dev.kernelfit.parsers.flags.BuildLanguage;
import dev.kernelfit.parsers.flags.FlagReader;
import dev.kernelfit.parsers.flags.command.CommandLine;
import dev.kernelfit.parsers.flags.engine.BuildText;
import dev.kernelfit.parsers.flags.engine.ParsedSettings;
import dev.kernelfit.parsers.flags.engine.StepOutput;
import dev.kernelfit.parsers.flags.finder.StepFinder;
import dev.kernelfit.parsers.flags.script.GpuVocabulary;
import dev.kernelfit.parsers.flags.script.Script;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Span;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads a Makefile or a file of shell commands. Plain variables are expanded. A condition, a
 * function or another file that bears on the targets leaves them unknown.
 */
public final class ScriptFile {
  private static final Pattern NO_CODE =
      Pattern.compile(
          "(?im)^[ \\t]*(?:@?rem\\b|::|[@(]*(?:echo|printf)\\s[^;&|>\\r\\n]*$|\\$\\((?:info|warning|error) ).*|(?s:<#.{0,9999}?#>)");
  private static final Pattern COMMENT = Pattern.compile("(?m)(?<!\\S)#.*");
  private static final Pattern PRINTED_BLOCK =
      Pattern.compile(
          "(?m)^[ \\t]*+cat (?:>&2 )?<<-? ?[\"']?(\\w+)[\"']?(?: >&2)?(?:\\R.*+){0,80}?\\R\\t*+\\1$");
  // The names of the files that run from top to bottom, as a CI service's YAML does not.
  private static final Pattern RUNS_IN_ORDER =
      Pattern.compile("(?i)\\.(ba|z)?sh$|(docker|container)file[^/\\\\]*$");
  private static final Pattern JOB = Pattern.compile("(?m)^ ++(?:steps|script):");
  private static final Pattern IMAGE = Pattern.compile("(?m)^[ -]*+(?:container|image):.*");

  private final BuildText file;
  private final BuildLanguage language;
  private final String code;

  public ScriptFile(BuildText file, BuildLanguage language) {
    this.file = file;
    this.language = language;
    String commands = blank(NO_CODE, blank(PRINTED_BLOCK, file.text()));
    // The toolkit in one job's image says nothing about another job.
    this.code = JOB.matcher(commands).results().count() > 1 ? blank(IMAGE, commands) : commands;
  }

  private static String blank(Pattern parts, String text) {
    return parts
        .matcher(text)
        .replaceAll(match -> CharMatcher.noneOf("\r\n").replaceFrom(match.group(), ' '));
  }

  /** Returns its settings, or those of each of several builds by their lines. */
  public Map<String, ParsedSettings> read(FlagReader reader) {
    Script script = Script.ofBuildFile(code, file.definitions(), language == BuildLanguage.MAKE);
    ParsedSettings settings = reader.read(script, file.text(), file.name(), /* guesses= */ false);
    List<ParsedSettings> ways = settings.ways();
    Optional<FlagProblem> doubt = doubt(script, settings).map(found -> found.in(file, language));
    if (doubt.isPresent() || ways.size() < 2 || script.hasConditions()) {
      return Map.of(
          "",
          doubt
              .map(settings::unknownSince)
              .orElseGet(() -> file.namingLines(settings, language.advice())));
    }
    Map<String, ParsedSettings> parts = new LinkedHashMap<>();
    for (ParsedSettings way : ways) {
      parts.put(
          "line " + way.spans().get(way.spans().size() - 1).lineIn(code),
          file.namingLines(way, language.advice()));
    }
    return parts;
  }

  private Optional<Doubt> doubt(Script script, ParsedSettings settings) {
    if (!script.isComplete() && settings.hasBinary()) {
      Span place = settings.problems().get(0).word().span();
      return Optional.of(new Doubt(place, "depends on too many conditions to follow"));
    }
    String bare = blank(COMMENT, code).replace('\uFEFF', ' ');
    Unfollowed text = new Unfollowed(bare, language);
    List<ParsedSettings> ways = settings.ways();
    Optional<Doubt> doubt =
        ways.isEmpty()
            ? Optional.empty()
            : condition(script, ways)
                .or(() -> text.change(script.decisive()))
                .or(text::computedFlags)
                .or(() -> outOfReach(bare, script))
                .or(() -> script.runs().stream().flatMap(ScriptFile::strayFlags).findFirst())
                .or(() -> Doubt.about(settings))
                .or(() -> separatePrograms(script, ways.get(ways.size() - 1)));
    return doubt.isPresent()
            || settings.hasErrors()
            || settings.problems().stream().anyMatch(FlagProblem::isUndecided)
        ? doubt
        : text.moreTargets(ways.stream().flatMap(way -> way.spans().stream()).toList());
  }

  private Optional<Doubt> outOfReach(String bare, Script script) {
    if (language == BuildLanguage.MAKE) {
      return Reach.conditionalGoal(bare);
    }
    return script.decisive().stream()
        .filter(any -> RUNS_IN_ORDER.matcher(file.name()).find())
        .filter(GpuVocabulary::isSetting)
        .sorted()
        .flatMap(setting -> Reach.missedBuild(bare, setting).stream())
        .findFirst();
  }

  private static Optional<Doubt> condition(Script script, List<ParsedSettings> ways) {
    boolean differ =
        ways.stream()
                .map(way -> way.compilations().map(StepOutput::targets).toList())
                .distinct()
                .count()
            > 1;
    if (!script.hasConditions() || (!differ && ways.size() == script.runs().size())) {
      return Optional.empty();
    }
    List<List<Span>> places = ways.stream().map(ParsedSettings::spans).toList();
    Span span =
        places.stream()
            .flatMap(List::stream)
            .filter(place -> !places.stream().allMatch(others -> others.contains(place)))
            .min(Comparator.comparingInt(Span::start))
            .orElse(places.get(0).get(0));
    return Optional.of(new Doubt(span, "applies only under a condition that is not evaluated"));
  }

  /**
   * Lists the targets in commands that compile nothing, and in variables that none of them uses.
   */
  private static Stream<Doubt> strayFlags(Script.Run run) {
    boolean compiles = run.commands().stream().anyMatch(ScriptFile::compiles);
    return Stream.concat(
            run.commands().stream()
                .filter(words -> !compiles(words) && !has(words, GpuVocabulary::isCompiler)),
            run.variables().stream()
                .filter(variable -> compiles && !variable.isUsed())
                .filter(variable -> !StepFinder.READ_BY_NVCC.contains(variable.name()))
                .map(Script.Variable::arguments))
        .filter(words -> Unfollowed.TARGET.matcher(Joiner.on(' ').join(words)).find())
        .flatMap(words -> words.stream().filter(word -> GpuVocabulary.isFlag(word.text())))
        .map(flag -> new Doubt(flag.span(), Doubt.STRAY));
  }

  private static boolean compiles(List<Word> command) {
    return has(command, word -> CommandLine.isSource(word) || word.matches("\\$[<^]"));
  }

  private static boolean has(List<Word> command, Predicate<String> test) {
    return command.stream().map(Word::text).anyMatch(test);
  }

  /** Programs for different GPUs are alternatives, unlike the objects of one program. */
  private static Optional<Doubt> separatePrograms(Script script, ParsedSettings way) {
    List<StepOutput> calls =
        way.compilations()
            .filter(each -> GpuVocabulary.isCompiler(each.build().subject().text()))
            .toList();
    boolean makesObjects =
        script.runs().stream()
            .flatMap(run -> run.commands().stream())
            .anyMatch(words -> compiles(words) && has(words, word -> word.matches("-d?c")));
    // Each vendor's program answers for its own GPUs.
    Map<Boolean, List<Target>> firstOfVendor = new HashMap<>();
    for (StepOutput call : makesObjects ? List.<StepOutput>of() : calls) {
      List<Target> first = firstOfVendor.putIfAbsent(call.build().usesToolkit(), call.targets());
      if (first != null && !first.equals(call.targets()) && !call.located().isEmpty()) {
        return Optional.of(
            new Doubt(
                call.located().get(0).span(),
                "builds one of several programs whose targets differ"));
      }
    }
    return Optional.empty();
  }
}

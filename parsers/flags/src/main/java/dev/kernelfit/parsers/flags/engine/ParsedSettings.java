package dev.kernelfit.parsers.flags.engine;

import com.google.common.collect.Lists;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Span;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a text builds and what is wrong with it, over every way through its conditionals. */
public final class ParsedSettings {
  private static final int MAX_SENTENCES_OF_ERRORS = 3;
  private static final String EACH_BRANCH =
      "The text's conditions are not evaluated, so each branch is judged.";

  private final String source;
  private final String name;
  private final List<ToolkitSearch> trials;
  private final List<FlagProblem> problems;
  private final String undecidedTool;
  private final Optional<String> doubt;
  private final boolean keepsContainers;

  /** Makes the result of these searches, after problems that came before any of them. */
  public ParsedSettings(
      String source, String name, List<ToolkitSearch> trials, List<FlagProblem> early) {
    this(source, name, trials, early, "", Optional.empty(), false);
  }

  /** Returns settings whose targets cannot be told, for the reason that {@code doubt} gives. */
  public static ParsedSettings undecided(
      String source, String name, String tool, List<FlagProblem> problems, String doubt) {
    return new ParsedSettings(source, name, List.of(), problems, tool, Optional.of(doubt), false);
  }

  /** Returns settings of which nothing is known but this. */
  public static ParsedSettings undecided(String source, String name, String tool, FlagProblem why) {
    return undecided(source, name, tool, List.of(why), why.message());
  }

  /** Returns settings that are one of these, such as a file's presets. */
  public static ParsedSettings anyOf(Collection<ParsedSettings> all) {
    ParsedSettings first = all.iterator().next();
    if (all.size() == 1) {
      return first;
    }
    return new ParsedSettings(
        first.source,
        first.name,
        all.stream().flatMap(each -> each.trials.stream()).toList(),
        all.stream()
            .filter(each -> each.doubt.isPresent() || each.trials.isEmpty())
            .flatMap(each -> each.problems.stream())
            .toList(),
        first.tool(),
        all.stream().flatMap(each -> each.doubt.stream()).findFirst(),
        false);
  }

  /** Returns the settings of each way through the text. */
  public List<ParsedSettings> ways() {
    return trials.stream()
        .map(trial -> new ParsedSettings(source, name, List.of(trial), List.of()))
        .toList();
  }

  /** Returns a copy that claims nothing, not even an error, but still locates the targets. */
  public ParsedSettings unknownSince(FlagProblem why) {
    return new ParsedSettings(
        source, name, trials, List.of(why), tool(), Optional.of(why.message()), false);
  }

  /** Returns a copy with other words for why a part of it is not known. */
  public ParsedSettings partlyUnknownSince(FlagProblem why) {
    return new ParsedSettings(
        source, name, trials, List.of(why), tool(), Optional.of(why.message()), true);
  }

  private ParsedSettings(
      String source,
      String name,
      List<ToolkitSearch> trials,
      List<FlagProblem> early,
      String undecidedTool,
      Optional<String> doubt,
      boolean keepsContainers) {
    this.keepsContainers = keepsContainers;
    this.undecidedTool = undecidedTool;
    this.source = source;
    this.name = name;
    this.trials = trials;
    this.doubt = doubt;
    boolean someBranchBuilds = trials.stream().anyMatch(trial -> !trial.binaries().isEmpty());
    Map<List<Object>, FlagProblem> distinct = new LinkedHashMap<>();
    Consumer<FlagProblem> add =
        problem -> distinct.putIfAbsent(List.of(problem.word().span(), problem.message()), problem);
    early.forEach(add);
    for (ToolkitSearch trial : trials) {
      if (doubt.isPresent()) {
        trial.problems().stream()
            .filter(it -> it.level() == FlagProblem.Level.WARNING)
            .forEach(add);
      } else if (!someBranchBuilds) {
        trial.problems().forEach(add);
      } else if (!trial.needsAnotherToolkit()) { // else its condition presumably tests the toolkit
        trial.problems().stream().map(FlagProblem::asWarning).forEach(add);
      }
    }
    this.problems = List.copyOf(distinct.values());
  }

  public String source() {
    return source;
  }

  /** Returns the id of the first build's tool, or empty if there is no build. */
  public String tool() {
    return compilations().map(each -> each.build().tool()).findFirst().orElse(undecidedTool);
  }

  /** Returns the toolkit that was given or that the text names, if all its branches agree. */
  public Optional<Toolkit> toolkit() {
    List<Optional<Toolkit>> stated = trials.stream().map(ToolkitSearch::stated).distinct().toList();
    return stated.size() == 1 ? stated.get(0) : Optional.empty();
  }

  /** Returns whether the text tells what is built. */
  public boolean isDecided() {
    return hasBinary() && doubt.isEmpty() && problems.stream().noneMatch(FlagProblem::isUndecided);
  }

  public List<FlagProblem> problems() {
    return problems;
  }

  public List<Located> targets() {
    return compilations()
        .flatMap(each -> each.located().stream())
        .distinct()
        .sorted(
            Comparator.comparingInt((Located located) -> located.span().start())
                .thenComparing(Located::target, Target.order()))
        .toList();
  }

  /** Returns where the targets are chosen: their words, or the subject of a build with none. */
  public List<Span> spans() {
    return compilations()
        .flatMap(
            each ->
                each.located().isEmpty()
                    ? Stream.of(each.build().subject().span())
                    : each.located().stream().map(Located::span))
        .distinct()
        .sorted(Comparator.comparingInt(Span::start))
        .toList();
  }

  public Stream<StepOutput> compilations() {
    return building()
        .flatMap(trial -> trial.shown().stream())
        .filter(each -> !each.build().isRemark());
  }

  /** Like {@link #compilations}, with those that only some toolkits have. */
  public Stream<StepOutput> compilationsOfEveryToolkit() {
    return building()
        .flatMap(ToolkitSearch::ofEveryToolkit)
        .filter(each -> !each.build().isRemark());
  }

  public long waysThatBuild() {
    return building().count();
  }

  private Stream<ToolkitSearch> building() {
    boolean someBranchBuilds = trials.stream().anyMatch(trial -> !trial.binaries().isEmpty());
    return trials.stream().filter(trial -> !someBranchBuilds || !trial.binaries().isEmpty());
  }

  public boolean hasErrors() {
    return problems.stream().anyMatch(FlagProblem::isError);
  }

  public boolean hasBinary() {
    return !hasErrors() && (!trials.isEmpty() || doubt.isPresent());
  }

  /** Returns what it builds, or throws with the compiler's complaint. */
  public GpuBinary binary() {
    if (hasErrors()) {
      throw new InvalidInputException(complaint());
    }
    if (!hasBinary()) {
      throw new InvalidInputException(
          "no compiler or GPU setting in "
              + (source.strip().contains("\n") ? "the text" : FlagProblem.quote(source.strip()))
              + "; give flags like nvcc -arch=sm_86, -gpu=cc80, --offload-arch=gfx90a,"
              + " CMAKE_CUDA_ARCHITECTURES=86 or TORCH_CUDA_ARCH_LIST=8.6");
    }
    List<GpuBinary> possibilities =
        trials.stream()
            .flatMap(trial -> trial.binaries().stream())
            .map(each -> doubt.isEmpty() ? each : each.toBuilder().doubt(doubt).build())
            .distinct()
            .toList();
    if (doubt.isPresent() && (!keepsContainers || possibilities.isEmpty())) {
      return GpuBinary.builder(name).doubt(doubt).build();
    }
    GpuBinary first = possibilities.get(0);
    if (possibilities.size() == 1) {
      return first;
    }
    return first.toBuilder()
        .runtime(
            first
                .runtime()
                .filter(
                    runtime ->
                        possibilities.stream().allMatch(p -> p.runtime().equals(first.runtime()))))
        .doubt(
            first
                .doubt()
                .filter(any -> possibilities.stream().allMatch(p -> p.doubt().isPresent())))
        .addAllAssumptions(trials.size() > 1 ? List.of(EACH_BRANCH) : List.of())
        .addAllAssumptions(whyNoOlderToolkit(possibilities).stream().toList())
        .possibilities(Lists.reverse(possibilities))
        .build();
  }

  /** Names the target that leaves only the newest major release, and so rules out most drivers. */
  private static Optional<String> whyNoOlderToolkit(List<GpuBinary> newestFirst) {
    GpuBinary oldest = newestFirst.get(newestFirst.size() - 1);
    int major = Collections.max(Toolkit.known()).major();
    if (oldest.runtime().filter(toolkit -> toolkit.major() == major).isEmpty()) {
      return Optional.empty();
    }
    return oldest.targets().stream()
        .filter(
            target ->
                target instanceof GencodeTarget cuda
                    && Toolkit.known().stream()
                        .noneMatch(toolkit -> toolkit.major() < major && toolkit.canBuild(cuda)))
        .findFirst()
        .map(target -> target + " needs CUDA " + major + ", so no older toolkit is judged.");
  }

  /** Returns its first errors, each with its line. */
  public String complaint() {
    List<FlagProblem> errors = problems.stream().filter(FlagProblem::isError).toList();
    String listed =
        errors.stream()
            .limit(MAX_SENTENCES_OF_ERRORS)
            .map(error -> place(error.word().span()) + error.message())
            .collect(Collectors.joining(". "));
    int more = errors.size() - MAX_SENTENCES_OF_ERRORS;
    return more > 0 ? listed + ". And " + more + " more" : listed;
  }

  private String place(Span span) {
    int line = span.lineIn(source);
    return source.strip().indexOf('\n') < 0 ? "" : "line " + line + ": ";
  }
}

package dev.kernelfit.parsers.flags.engine;

import dev.kernelfit.core.Container;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Collects what one {@link CompileStep} makes with one toolkit. */
public final class StepOutput {
  private final CompileStep build;
  private final Optional<Toolkit> toolkit;
  private final TargetNames names;
  private final List<Located> located = new ArrayList<>();
  private final List<FlagProblem> problems = new ArrayList<>();
  private final Map<FlagProblem, GencodeTarget> unsupported = new HashMap<>();
  private final Set<String> assumptions = new LinkedHashSet<>();
  private final List<List<Container>> variants = new ArrayList<>();
  private Optional<String> doubt = Optional.empty();
  private boolean targetsKnown = true;
  private boolean linksRuntime;

  StepOutput(CompileStep build, Optional<Toolkit> toolkit, TargetNames names) {
    this.build = build;
    this.toolkit = toolkit;
    this.names = names;
  }

  public CompileStep build() {
    return build;
  }

  /** Returns the toolkit, which a build that {@link CompileStep#usesToolkit} always has. */
  public Toolkit toolkit() {
    return toolkit.orElseThrow();
  }

  /** Returns the target of a name such as sm_80, if this toolkit compiles for it. */
  public Optional<GencodeTarget> buildable(String name) {
    return names.parse(name).filter(target -> names.canBuild(toolkit(), target));
  }

  public void locate(Target target, Word word) {
    located.add(new Located(target, word.span()));
  }

  public void report(FlagProblem problem) {
    problems.add(problem);
  }

  /** Reports that this toolkit has no target of this name, which others may have. */
  public void reportUnsupported(String name, FlagProblem problem) {
    problems.add(problem);
    names
        .parse(name)
        .ifPresent(
            target -> {
              unsupported.put(problem, target);
              locate(target, problem.word());
            });
  }

  public void assume(String sentence) {
    assumptions.add(sentence);
  }

  /** Says that the targets are known, but not that they will run. */
  public void doubt(Word word, String sentence) {
    doubt = doubt.or(() -> Optional.of(sentence));
    report(FlagProblem.undecided(word, sentence));
  }

  /** Says that the targets cannot be told from the text. */
  public void cannotKnow(Word word, String sentence) {
    targetsKnown = false;
    doubt(word, sentence);
  }

  public void dependsOnVariable(Word word) {
    cannotKnow(
        word,
        "The targets depend on "
            + FlagProblem.quote(word)
            + ", whose value is not in the text; give the expanded command or the built file.");
  }

  public void dependsOnBuildMachine(Word word, String what, String instead) {
    cannotKnow(
        word,
        what
            + " builds for the GPUs of the machine that compiles it, which the flags do not tell;"
            + " name the targets, as in "
            + instead
            + ".");
  }

  /** Adds one thing that it may build. Compiler versions that differ give several. */
  public void mayBuild(List<Container> containers) {
    if (!variants.contains(containers)) {
      variants.add(containers);
    }
  }

  public void mayBuildImages(Collection<Image> images) {
    mayBuild(images.isEmpty() ? List.of() : List.of(Container.builder().images(images).build()));
  }

  /** Says that the host code calls the toolkit's CUDA runtime. */
  public void linkRuntime() {
    linksRuntime = true;
  }

  boolean linksRuntime() {
    return linksRuntime;
  }

  public List<List<Container>> variants() {
    return targetsKnown && !variants.isEmpty() ? variants : List.of(List.of());
  }

  public List<Located> located() {
    return located;
  }

  /** Returns the targets that the text asks for, even if it also has errors. */
  public List<Target> targets() {
    return located.stream().map(Located::target).distinct().toList();
  }

  public List<FlagProblem> problems() {
    return problems;
  }

  Optional<GencodeTarget> unsupportedTarget(FlagProblem problem) {
    return Optional.ofNullable(unsupported.get(problem));
  }

  int unsupportedCount() {
    return unsupported.size();
  }

  Set<String> assumptions() {
    return assumptions;
  }

  Optional<String> statedDoubt() {
    return doubt;
  }
}

package dev.kernelfit.parsers.flags.engine;

import com.google.common.collect.Lists;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs the builds of one run of a script against each toolkit that may compile them. */
public final class ToolkitSearch {
  private final Function<Optional<Toolkit>, List<CompileStep>> builds;
  private final List<ToolkitOutput> distinct = new ArrayList<>();
  private final TargetNames names;
  private final Optional<Toolkit> stated;
  private final List<GpuBinary> binaries = new ArrayList<>();
  private final ToolkitOutput shown;

  public ToolkitSearch(
      List<CompileStep> builds, Optional<Toolkit> toolkit, TargetNames names, String name) {
    this(any -> builds, toolkit, Toolkit.known(), names, name);
  }

  /**
   * For builds that depend on the toolkit, which is the stated one or else one of the candidates.
   */
  public ToolkitSearch(
      Function<Optional<Toolkit>, List<CompileStep>> builds,
      Optional<Toolkit> toolkit,
      List<Toolkit> candidates,
      TargetNames names,
      String name) {
    this.builds = builds;
    this.names = names;
    List<CompileStep> sample =
        builds.apply(toolkit.or(() -> Optional.of(Collections.max(candidates))));
    boolean usesToolkit = sample.stream().anyMatch(CompileStep::usesToolkit);
    this.stated =
        sample.stream()
            .flatMap(build -> build.selectedToolkit().stream())
            .findFirst()
            .or(() -> toolkit)
            .filter(any -> usesToolkit);
    ToolkitOutput best = null;
    List<CompileStep> previous = List.of();
    for (Optional<Toolkit> candidate :
        usesToolkit && stated.isEmpty() ? newestFirst(candidates) : List.of(stated)) {
      List<CompileStep> steps = usesToolkit ? builds.apply(candidate) : sample;
      ToolkitOutput attempt = ToolkitOutput.of(steps, candidate, names);
      if (attempt.errors() == 0) {
        binaries.addAll(attempt.binaries(name));
        if (!steps.equals(previous)) {
          distinct.add(attempt);
        }
        previous = steps;
      }
      best = best == null || attempt.isNearerThan(best) ? attempt : best;
    }
    this.shown = Objects.requireNonNull(best);
  }

  private List<Optional<Toolkit>> newestFirst(List<Toolkit> candidates) {
    List<Optional<Toolkit>> all = Lists.reverse(candidates).stream().map(Optional::of).toList();
    List<Optional<Toolkit>> usable =
        all.stream()
            .filter(
                toolkit ->
                    builds.apply(toolkit).stream()
                        .filter(CompileStep::usesToolkit)
                        .allMatch(b -> b.mayUse(toolkit.orElseThrow())))
            .toList();
    return usable.isEmpty() ? all : usable;
  }

  /** Returns the {@link #shown} compilations, and those that only other toolkits have. */
  Stream<StepOutput> ofEveryToolkit() {
    return (distinct.isEmpty() ? List.of(shown) : distinct)
        .stream().flatMap(output -> output.compilations().stream());
  }

  /** Returns the toolkit that was given, or that the text selects. */
  Optional<Toolkit> stated() {
    return stated;
  }

  /** Returns what it may build, newest toolkit first. Empty if no toolkit accepts it. */
  List<GpuBinary> binaries() {
    return binaries;
  }

  /** Returns the compilations of the newest toolkit that accepts it, or that comes nearest. */
  List<StepOutput> shown() {
    return shown.compilations();
  }

  /** Returns whether only the stated toolkit is at fault. */
  boolean needsAnotherToolkit() {
    return !otherToolkits().isEmpty();
  }

  private List<Toolkit> otherToolkits() {
    return stated.isEmpty() || !binaries.isEmpty()
        ? List.of()
        : Toolkit.known().stream()
            .filter(
                toolkit ->
                    ToolkitOutput.of(
                                builds.apply(Optional.of(toolkit)), Optional.of(toolkit), names)
                            .errors()
                        == 0)
            .toList();
  }

  /** Returns its problems. Errors say which toolkits would not have them. */
  public List<FlagProblem> problems() {
    List<Toolkit> others = otherToolkits();
    List<FlagProblem> problems = new ArrayList<>();
    for (StepOutput compilation : shown.compilations()) {
      for (FlagProblem problem : compilation.problems()) {
        problems.add(
            problem.isError()
                ? problem.noting(remedy(compilation.unsupportedTarget(problem), others))
                : problem);
      }
    }
    return problems;
  }

  private String remedy(Optional<GencodeTarget> unsupported, List<Toolkit> others) {
    String prefix = shown.toolkit().map(toolkit -> " (in CUDA " + toolkit + "; ").orElse(" (");
    if (!others.isEmpty()) {
      return prefix + "these flags need CUDA " + describe(others) + ")";
    }
    if (unsupported.isEmpty()) {
      return "";
    }
    GencodeTarget target = unsupported.get();
    List<Toolkit> able =
        Toolkit.known().stream().filter(toolkit -> names.canBuild(toolkit, target)).toList();
    return able.isEmpty()
        ? " (no known CUDA toolkit has " + target + ")"
        : prefix
            + target
            + " needs CUDA "
            + describe(able)
            + (stated.isPresent() ? ")" : ", and no toolkit accepts all of these flags)");
  }

  /** Returns "11.0 to 12.9" or "12.8 or later" for toolkits that follow each other. */
  private static String describe(Collection<Toolkit> toolkits) {
    Toolkit first = Collections.min(toolkits);
    Toolkit last = Collections.max(toolkits);
    if (last.equals(Collections.max(Toolkit.known()))) {
      return first + " or later";
    }
    return first.equals(last) ? first.toString() : first + " to " + last;
  }
}

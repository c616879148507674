package dev.kernelfit.parsers.flags.engine;

import dev.kernelfit.core.Container;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** What all the builds of one run of a script make with one toolkit. */
record ToolkitOutput(Optional<Toolkit> toolkit, List<StepOutput> compilations) {
  static ToolkitOutput of(List<CompileStep> builds, Optional<Toolkit> toolkit, TargetNames names) {
    Cancellation.stopIfInterrupted();
    List<StepOutput> compilations = new ArrayList<>();
    for (CompileStep build : builds) {
      StepOutput out = new StepOutput(build, build.selectedToolkit().or(() -> toolkit), names);
      build.compile(out);
      compilations.add(out);
    }
    return new ToolkitOutput(toolkit, compilations);
  }

  long errors() {
    return compilations.stream()
        .flatMap(each -> each.problems().stream())
        .filter(FlagProblem::isError)
        .count();
  }

  /** Orders failed attempts: the nearest lacks the fewest targets, then has the fewest errors. */
  boolean isNearerThan(ToolkitOutput other) {
    return lacking() != other.lacking() ? lacking() < other.lacking() : errors() < other.errors();
  }

  private int lacking() {
    return compilations.stream().mapToInt(StepOutput::unsupportedCount).sum();
  }

  /** Returns one binary, or several where the compilers' versions leave that open. */
  List<GpuBinary> binaries(String name) {
    int count = compilations.stream().mapToInt(each -> each.variants().size()).max().orElse(1);
    return IntStream.range(0, count).mapToObj(variant -> binary(name, variant)).toList();
  }

  private GpuBinary binary(String name, int variant) {
    Set<Container> containers = new LinkedHashSet<>();
    Set<String> assumptions = new LinkedHashSet<>();
    for (StepOutput each : compilations) {
      containers.addAll(nthOrLast(each.variants(), variant));
      assumptions.addAll(each.assumptions());
    }
    boolean linksRuntime =
        !containers.isEmpty() && compilations.stream().anyMatch(StepOutput::linksRuntime);
    return GpuBinary.builder(name)
        .buildTool(compilations.stream().map(each -> each.build().tool()).findFirst())
        .containers(containers)
        .runtime(toolkit.filter(known -> linksRuntime))
        .assumptions(assumptions)
        .doubt(compilations.stream().flatMap(each -> each.statedDoubt().stream()).findFirst())
        .build();
  }

  private static <T> T nthOrLast(List<T> list, int index) {
    return list.get(Math.min(index, list.size() - 1));
  }
}

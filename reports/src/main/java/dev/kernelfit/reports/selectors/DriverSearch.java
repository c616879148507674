package dev.kernelfit.reports.selectors;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import com.google.common.collect.SetMultimap;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.facts.CudaRelease;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Matrix;
import dev.kernelfit.gate.Row;
import dev.kernelfit.gate.Status;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Finds the drivers on which an input loads. One file loads on an unbroken range of them, so two
 * drivers with like answers settle all between. Only an image's requirements and its own libcuda
 * can make holes, and then every driver is tried.
 */
final class DriverSearch {
  private record Probe(Device gpu, long driver) {
    Device device() {
      return gpu.toBuilder().driver(DriverVersion.parse(Drivers.spell(driver))).build();
    }
  }

  private record Finding(Location file, Outcome outcome, Optional<Cause> cause, Status status) {}

  private record Answer(boolean isAdmitted, Set<Finding> findings) {
    boolean settles(Answer other) {
      return equals(other)
          || findings.stream()
              .anyMatch(it -> it.status() == Status.FAILED && other.findings.contains(it));
    }

    boolean isOpen() {
      return findings.stream().map(Finding::status).reduce(Status.PASSED, Status::and)
          == Status.UNKNOWN;
    }
  }

  // Bounds the memory, as a check keeps a verdict for each file and device.
  private static final int AT_ONCE = 100;

  private final Matrix matrix;
  private final NavigableSet<Long> thresholds;
  private final Map<Device, NavigableMap<Long, Answer>> answers = new HashMap<>();
  private final SetMultimap<Device, Long> previews = HashMultimap.create();
  private boolean dependsOnModel;

  DriverSearch(Matrix matrix, List<Device> gpus) {
    this.matrix = matrix;
    this.thresholds = Drivers.thresholds(matrix.inputs());
    boolean mayHaveHoles =
        matrix.inputs().stream()
            .anyMatch(
                input ->
                    input.binaries().stream().anyMatch(it -> it.driverLibrary().isPresent())
                        || input.containerImages().stream()
                            .anyMatch(
                                image ->
                                    image.environment().keySet().stream()
                                        .anyMatch(it -> it.startsWith("NVIDIA_REQUIRE_"))));
    List<Probe> pending = new ArrayList<>();
    for (Device gpu : gpus) {
      SortedSet<Long> all = thresholds.tailSet(oldestBranch(gpu) * Drivers.MAJOR);
      (mayHaveHoles ? all : List.of(all.first(), all.last()))
          .forEach(driver -> pending.add(new Probe(gpu, driver)));
    }
    for (List<Probe> round = pending; !round.isEmpty(); round = unsettled()) {
      ask(
          round,
          Probe::device,
          (probe, answer) ->
              answers
                  .computeIfAbsent(probe.gpu(), unused -> new TreeMap<>())
                  .put(probe.driver(), answer));
    }
    List<Probe> open = new ArrayList<>();
    answers.forEach(
        (gpu, known) ->
            Maps.filterValues(known, Answer::isOpen)
                .keySet()
                .forEach(driver -> open.add(new Probe(gpu, driver))));
    ask(
        open,
        probe -> withOwnCuda(probe.device()),
        (probe, answer) -> {
          if (answer.isAdmitted()) {
            previews.put(probe.gpu(), probe.driver());
          }
        });
  }

  Drivers of(Device gpu) {
    NavigableMap<Long, Answer> known = requireNonNull(answers.get(gpu));
    return new Drivers(
        ranges(Maps.filterValues(known, Answer::isAdmitted).keySet(), known.navigableKeySet()),
        ranges(previews.get(gpu), thresholds));
  }

  boolean dependsOnModel() {
    return dependsOnModel;
  }

  private static ImmutableRangeSet<Long> ranges(Set<Long> starts, NavigableSet<Long> ends) {
    return ImmutableRangeSet.unionOf(
        starts.stream()
            .map(
                from ->
                    Range.closedOpen(
                        from, Objects.requireNonNullElse(ends.higher(from), Drivers.END)))
            .toList());
  }

  /** Returns the middle between each two drivers whose answers differ. */
  private List<Probe> unsettled() {
    List<Probe> probes = new ArrayList<>();
    answers.forEach(
        (gpu, known) ->
            known.forEach(
                (driver, answer) -> {
                  Map.Entry<Long, Answer> next = known.higherEntry(driver);
                  if (next != null && !answer.settles(next.getValue())) {
                    Set<Long> between = thresholds.subSet(driver, false, next.getKey(), false);
                    between.stream()
                        .skip(between.size() / 2)
                        .limit(1)
                        .forEach(middle -> probes.add(new Probe(gpu, middle)));
                  }
                }));
    return probes;
  }

  private void ask(
      List<Probe> probes, Function<Probe, Device> deviceOf, BiConsumer<Probe, Answer> take) {
    for (List<Probe> some : Lists.partition(probes, AT_ONCE)) {
      GateResult result = matrix.check(Fleet.of(some.stream().map(deviceOf).toList()));
      Set<Device> admitted = Admitted.in(result);
      SetMultimap<Device, Finding> findings = HashMultimap.create();
      for (Row row : result.rows()) {
        Verdict verdict = row.verdict();
        findings.put(
            row.devices().device(),
            new Finding(
                verdict.binary().location(), verdict.outcome(), verdict.cause(), row.status()));
        dependsOnModel |=
            row.status() == Status.UNKNOWN
                && verdict.cause().equals(Optional.of(Cause.UNKNOWN_DEVICE));
      }
      for (Probe probe : some) {
        Device device = deviceOf.apply(probe);
        take.accept(probe, new Answer(admitted.contains(device), findings.get(device)));
      }
    }
  }

  private static Device withOwnCuda(Device device) {
    return device.toBuilder()
        .cuda(device.driver().filter(DriverVersion::isKnown).map(DriverVersion::cuda))
        .build();
  }

  private static int oldestBranch(Device gpu) {
    return ((ComputeCapability) gpu.architectures().get(0))
        .firstToolkit()
        .flatMap(it -> CudaRelease.find(it.major(), it.minor()))
        .map(CudaRelease::branch)
        .orElse(0);
  }
}

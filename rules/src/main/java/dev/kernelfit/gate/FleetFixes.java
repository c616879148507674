package dev.kernelfit.gate;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.rules.FleetFix;
import dev.kernelfit.rules.Planner;
import dev.kernelfit.rules.Verdict;
import dev.kernelfit.rules.code.Platform;
import dev.kernelfit.rules.engine.FileVerdict;
import dev.kernelfit.rules.fixes.JointFixes;
import dev.kernelfit.rules.fixes.OtherBuilds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Asks the planner for each binary's fix for the whole fleet. */
final class FleetFixes {
  private record Settings(GpuBinary nameless, List<Device> devices) {}

  private FleetFixes() {}

  /** The keys are compared by identity, as a binary's own hash walks all its containers. */
  static IdentityHashMap<GpuBinary, FleetFix> of(List<Row> rows) {
    IdentityHashMap<GpuBinary, List<Verdict>> byBinary = new IdentityHashMap<>();
    for (Row row : rows) {
      // A failure that the policy accepts asks for nothing.
      if (row.verdict().loads() || row.action() == Action.FAIL) {
        byBinary
            .computeIfAbsent(row.verdict().binary(), unused -> new ArrayList<>())
            .add(row.verdict());
      }
    }
    IdentityHashMap<GpuBinary, FleetFix> fixes = new IdentityHashMap<>();
    // The thousands of commands of a build have a few settings, and each is planned once.
    Map<Settings, Optional<FleetFix>> ofSettings = new HashMap<>();
    byBinary.forEach(
        (binary, verdicts) -> {
          Optional<FleetFix> fix =
              binary.buildTool().isEmpty()
                  ? of(binary, verdicts)
                  : ofSettings.computeIfAbsent(
                      new Settings(
                          binary.toBuilder().name("").build(),
                          verdicts.stream().map(Verdict::device).toList()),
                      unused -> of(binary, verdicts));
          fix.ifPresent(found -> fixes.put(binary, found));
        });
    if (!fixes.isEmpty()) {
      Map<Fix, List<Device>> steps = stepsForAll(rows, fixes);
      fixes.replaceAll((binary, fix) -> changed(fix, steps, fix.isOtherBuild()));
    }
    return fixes;
  }

  /** A machine has one driver, so its step has to do for every binary, rebuilt or not. */
  private static Map<Fix, List<Device>> stepsForAll(
      List<Row> rows, Map<GpuBinary, FleetFix> fixes) {
    Set<String> withNewToolkit =
        Maps.filterValues(fixes, fix -> !fix.toolkits().isEmpty()).keySet().stream()
            .map(FleetFixes::folder)
            .collect(toSet());
    Map<Device, List<Fix>> byDevice = new LinkedHashMap<>();
    for (Row row : rows) {
      Verdict verdict = row.verdict();
      List<Fix> steps = byDevice.computeIfAbsent(verdict.device(), unused -> new ArrayList<>());
      FleetFix fix = fixes.get(verdict.binary());
      if (fix != null) {
        steps.addAll(
            Maps.filterValues(fix.furtherSteps(), it -> it.contains(verdict.device())).keySet());
      } else if (row.action() == Action.FAIL && !isReplacedToo(verdict.binary(), withNewToolkit)) {
        JointFixes.firstWithoutRebuild(verdict.fixes()).ifPresent(steps::add);
      }
    }
    Map<Fix, List<Device>> all = new LinkedHashMap<>();
    byDevice.forEach(
        (device, steps) -> {
          if (!steps.isEmpty()) {
            all.computeIfAbsent(JointFixes.allOf(steps), unused -> new ArrayList<>()).add(device);
          }
        });
    return all;
  }

  /** A build for another toolkit brings its own helpers, which lie beside it and lack kernels. */
  private static boolean isReplacedToo(GpuBinary binary, Set<String> withNewToolkit) {
    return !Platform.mayHaveKernels(binary) && withNewToolkit.contains(folder(binary));
  }

  private static String folder(GpuBinary binary) {
    String name = binary.name();
    return name.substring(0, name.length() - binary.location().fileName().length());
  }

  /** One kind of device has its own fixes. The verdicts know whether the reader can rebuild. */
  private static Optional<FleetFix> of(GpuBinary binary, List<Verdict> verdicts) {
    if (verdicts.size() < 2
        || verdicts.stream().allMatch(Verdict::loads)
        || verdicts.stream().anyMatch(it -> ((FileVerdict) it).dependsOnStart())) {
      return Optional.empty();
    }
    List<Fix> own = verdicts.stream().flatMap(verdict -> verdict.fixes().stream()).toList();
    Planner planner = Planner.forFleet(verdicts.stream().map(Verdict::device).toList());
    if (own.stream().anyMatch(Fix::changesTargetsOrToolkit)) {
      return planner.fix(binary);
    }
    return own.stream().anyMatch(OtherBuilds::isAskedFor)
        ? planner.fix(binary).map(fix -> changed(fix, fix.furtherSteps(), true))
        : Optional.empty();
  }

  private static FleetFix changed(
      FleetFix fix, Map<Fix, List<Device>> steps, boolean isOtherBuild) {
    return new FleetFix(
        fix.targets(),
        fix.addedTargets(),
        fix.removedTargets(),
        fix.toolkits(),
        steps,
        fix.unserved(),
        fix.separateBuilds(),
        isOtherBuild);
  }
}

package dev.kernelfit.gate;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.gate.DeviceGroups.Selected;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.libraries.Stakes;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;

/** Where each file came from, so that a policy also holds for a library in its user's verdict. */
final class Origins {
  private record Origin(String input, boolean isDependency) {}

  private final Policy policy;
  private final IdentityHashMap<GpuBinary, Origin> origins = new IdentityHashMap<>();

  Origins(
      Policy policy,
      List<Inventory> own,
      List<Inventory> dependencies,
      List<Inventory> libraryPath) {
    this.policy = policy;
    libraryPath.forEach(folder -> add(folder, false));
    dependencies.forEach(dependency -> add(dependency, true));
    own.forEach(input -> add(input, false));
  }

  private void add(Inventory input, boolean isDependency) {
    input.binaries().forEach(file -> origins.put(file, new Origin(input.name(), isDependency)));
  }

  /** Returns what the policy makes of this file's outcome, or empty if it leaves the file out. */
  Optional<Action> action(Outcome outcome, GpuBinary file, Selected devices) {
    String input = origins.getOrDefault(file, new Origin(file.name(), false)).input();
    return policy.excludes(file.name(), input)
        ? Optional.empty()
        : Optional.of(policy.action(outcome, file.name(), input, devices.patterns()));
  }

  Stakes stakes(Selected devices) {
    return new Stakes() {
      @Override
      public int of(GpuBinary file, Outcome outcome) {
        return action(outcome, file, devices)
            .map(List.of(Action.PASS, Action.WARN, Action.FAIL)::indexOf)
            .orElse(-1);
      }

      @Override
      public Optional<String> supplier(GpuBinary file) {
        return Optional.ofNullable(origins.get(file))
            .filter(Origin::isDependency)
            .map(Origin::input);
      }
    };
  }
}

package dev.kernelfit.reports.selectors;

import com.google.common.collect.Sets;
import dev.kernelfit.core.Device;
import dev.kernelfit.gate.Action;
import dev.kernelfit.gate.DeviceGroup;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Row;
import dev.kernelfit.gate.Status;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Picks the GPUs of a check that would pass it by themselves. */
final class Admitted {
  private Admitted() {}

  static Set<Device> in(GateResult result) {
    if (result.foundNothingToCheck()
        || result.passedOver().stream().anyMatch(it -> it.status() != Status.PASSED)) {
      return Set.of();
    }
    boolean refusesWarnings = result.restsOnGuess();
    Map<DeviceGroup, Boolean> passes = new HashMap<>();
    for (Row row : result.rows()) {
      boolean isRefused =
          row.status() != Status.PASSED || (refusesWarnings && row.action() == Action.WARN);
      passes.merge(row.devices(), !isRefused, Boolean::logicalAnd);
    }
    // A waiver may tell two like GPUs apart by their machines.
    Set<Device> admitted = new HashSet<>();
    Set<Device> refused = new HashSet<>();
    passes.forEach(
        (group, passed) ->
            group.gpus().forEach(gpu -> (passed ? admitted : refused).add(gpu.device())));
    return Sets.difference(admitted, refused);
  }
}

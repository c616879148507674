package dev.kernelfit.gate;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.rules.code.DeviceProfiles;
import dev.kernelfit.rules.hip.HipMachine;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Sorts a fleet's GPUs into groups, so that thousands of them are judged as a few. */
final class DeviceGroups {
  /** A group, and the policy's patterns that select its GPUs. */
  record Selected(DeviceGroup group, List<DevicePattern> patterns) {}

  private DeviceGroups() {}

  static List<Selected> of(Fleet fleet, Policy policy) {

    Map<Map.Entry<Device, List<DevicePattern>>, List<FleetGpu>> groups = new LinkedHashMap<>();
    int position = 0;
    for (Machine machine : fleet.machines()) {
      Cancellation.stopIfInterrupted();
      for (Device device : machine.devices()) {
        Device profile = DeviceProfiles.of(device);
        if (device.vendor() == Vendor.AMD && new HipMachine(profile).hidesThisGpu()) {
          position++;
          continue;
        }
        Map.Entry<Device, List<DevicePattern>> key =
            Map.entry(profile, policy.patternsOf(machine, device));
        groups
            .computeIfAbsent(key, unused -> new ArrayList<>())
            .add(new FleetGpu(position++, machine, device));
      }
    }
    return groups.entrySet().stream()
        .map(group -> new Selected(new DeviceGroup(group.getValue()), group.getKey().getValue()))
        .toList();
  }
}

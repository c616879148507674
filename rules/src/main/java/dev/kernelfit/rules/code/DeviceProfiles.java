package dev.kernelfit.rules.code;

import dev.kernelfit.core.Device;
import dev.kernelfit.rules.hip.HipMachine;
import java.util.Optional;

/** Lets a fleet of thousands be judged once for each kind of device. */
public final class DeviceProfiles {
  private DeviceProfiles() {}

  /** Returns the device without what no rule reads, so that like devices are equal. */
  public static Device of(Device device) {
    return HipMachine.simplified(device).toBuilder()
        .index(0)
        .uuid(Optional.empty())
        .busId(Optional.empty())
        .memoryBytes(Optional.empty())
        .build();
  }
}

package dev.kernelfit.gate;

import java.util.List;

/**
 * Two releases on one architecture, or on one group of like devices.
 *
 * @param devices the GPUs that it holds for
 * @param before the answer for all of the earlier release
 * @param after the answer for all of the later release
 * @param changes what changed for each platform, and for each file whose loss that does not show.
 *     So there may be some even if the outcome of the whole stays the same.
 */
public record DeviceDiff(DeviceGroup devices, Support before, Support after, List<Change> changes) {
  /** Copies the list. */
  public DeviceDiff {
    changes = List.copyOf(changes);
  }
}

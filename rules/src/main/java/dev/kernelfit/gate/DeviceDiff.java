package dev.kernelfit.gate;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Two releases on one architecture, or on one group of like devices. Immutable. */
public final class DeviceDiff {
  private final DeviceGroup devices;
  private final Support before;
  private final Support after;
  private final List<Change> changes;

  DeviceDiff(DeviceGroup devices, Support before, Support after, List<Change> changes) {
    this.devices = devices;
    this.before = before;
    this.after = after;
    this.changes = List.copyOf(changes);
  }

  /** Returns the GPUs that it holds for. */
  public DeviceGroup devices() {
    return devices;
  }

  /** Returns the answer for all of the earlier release. */
  public Support before() {
    return before;
  }

  /** Returns the answer for all of the later release. */
  public Support after() {
    return after;
  }

  /**
   * Returns what changed for each platform, and for each file whose loss that does not show. So
   * there may be some even if the outcome of the whole stays the same. Empty if nothing changed.
   */
  public List<Change> changes() {
    return changes;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DeviceDiff that
        && devices.equals(that.devices)
        && before.equals(that.before)
        && after.equals(that.after)
        && changes.equals(that.changes);
  }

  @Override
  public int hashCode() {
    return Objects.hash(devices, before, after, changes);
  }

  @Override
  public String toString() {
    return devices + ": " + changes;
  }
}

package dev.kernelfit.gate;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.Machine;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One GPU of a fleet, with the machine that it is in. Immutable. */
public final class FleetGpu {
  private final int position;
  private final Machine machine;
  private final Device device;

  FleetGpu(int position, Machine machine, Device device) {
    this.position = position;
    this.machine = machine;
    this.device = device;
  }

  /** Returns its place in {@link Fleet#devices}. */
  public int position() {
    return position;
  }

  /** Returns its machine. */
  public Machine machine() {
    return machine;
  }

  /** Returns the GPU. */
  public Device device() {
    return device;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FleetGpu that
        && position == that.position
        && device.equals(that.device);
  }

  @Override
  public int hashCode() {
    return Objects.hash(position, device);
  }

  @Override
  public String toString() {
    return machine.name().map(name -> name + ": ").orElse("") + device.name();
  }
}

package dev.kernelfit.gate;

import dev.kernelfit.core.Device;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** GPUs of a fleet that neither the rules nor the policy tell apart. Immutable. */
public final class DeviceGroup {
  private final List<FleetGpu> gpus;

  DeviceGroup(List<FleetGpu> gpus) {
    this.gpus = List.copyOf(gpus);
  }

  /** Returns the GPUs, at least one, in the fleet's order. */
  public List<FleetGpu> gpus() {
    return gpus;
  }

  /** Returns the first GPU, which is judged for all. */
  public Device device() {
    return gpus.get(0).device();
  }

  /** Returns the distinct names of their machines, where those have one. */
  public List<String> machines() {
    return gpus.stream().flatMap(gpu -> gpu.machine().name().stream()).distinct().toList();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DeviceGroup that && gpus.equals(that.gpus);
  }

  @Override
  public int hashCode() {
    return gpus.get(0).hashCode();
  }

  @Override
  public String toString() {
    return gpus.size() + " x " + device().name();
  }
}

package dev.kernelfit.gate;

import dev.kernelfit.core.Device;
import java.util.List;

/**
 * GPUs of a fleet that neither the rules nor the policy tell apart.
 *
 * @param gpus at least one, in the fleet's order
 */
public record DeviceGroup(List<FleetGpu> gpus) {
  /** Copies the list. */
  public DeviceGroup {
    gpus = List.copyOf(gpus);
  }

  /** Returns the first GPU, which is judged for all. */
  public Device device() {
    return gpus.get(0).device();
  }

  /** Returns the distinct names of their machines, where those have one. */
  public List<String> machines() {
    return gpus.stream().flatMap(gpu -> gpu.machine().name().stream()).distinct().toList();
  }

  /** A group may have thousands of GPUs, and its first tells it from the others. */
  @Override
  public int hashCode() {
    return gpus.get(0).position();
  }
}

package dev.kernelfit.gate;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.Machine;

/**
 * One GPU of a fleet, with the machine that it is in.
 *
 * @param position its place in {@link Fleet#devices}
 * @param machine its machine
 * @param device the GPU
 */
public record FleetGpu(int position, Machine machine, Device device) {}

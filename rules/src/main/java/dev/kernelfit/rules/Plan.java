package dev.kernelfit.rules;

import dev.kernelfit.core.Device;
import java.util.List;

/**
 * What to build for a fleet.
 *
 * @param builds one for each vendor, or more for NVIDIA when no toolkit serves all of its devices.
 *     NVIDIA's come first, oldest toolkit first.
 * @param unserved the devices that no build can serve
 * @param notes sentences that say which devices conflict, and why any is unserved
 */
public record Plan(List<Build> builds, List<Device> unserved, List<String> notes) {}

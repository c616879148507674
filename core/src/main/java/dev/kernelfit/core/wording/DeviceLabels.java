package dev.kernelfit.core.wording;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Names a device with what tells it from others. */
public final class DeviceLabels {
  private DeviceLabels() {}

  /** Returns "Tesla T4 (7.5, driver 535.104.05)". */
  public static String of(Device device) {
    List<String> facts = facts(device);
    if (facts.isEmpty()) {
      return device.name();
    }
    // "T4G (g5g.xlarge)" takes the facts into its own brackets.
    String name = device.name();
    boolean endsInBrackets =
        name.endsWith(")") && name.lastIndexOf(" (") == name.lastIndexOf('(') - 1;
    return (endsInBrackets ? name.substring(0, name.length() - 1) + ", " : name + " (")
        + String.join(", ", facts)
        + ")";
  }

  /** Returns what {@link #of} puts in brackets. */
  public static List<String> facts(Device device) {
    List<String> facts = new ArrayList<>();
    String architectures = architectures(device);
    if (!architectures.isEmpty() && !architectures.equals(device.name())) {
      facts.add(architectures);
    }
    device
        .driver()
        .map(driver -> "driver " + driver)
        .or(() -> device.cuda().map(cuda -> "CUDA " + cuda))
        .or(() -> device.rocm().map(rocm -> "ROCm " + rocm))
        .ifPresent(facts::add);
    device.forwardCompatibility().ifPresent(cuda -> facts.add("cuda-compat " + cuda));
    device.os().filter(os -> os != HostOs.LINUX).ifPresent(os -> facts.add(os.id()));
    device.cpu().filter(cpu -> cpu != HostCpu.X86_64).ifPresent(cpu -> facts.add(cpu.id()));
    return facts;
  }

  /** Returns the version of its driver, of either vendor. */
  public static Optional<String> driver(Device device) {
    return device.driver().map(Object::toString).or(device::amdDriver);
  }

  /** Returns "7.5", or "2.1 or 3.0" for an ambiguous name. */
  public static String architectures(Device device) {
    return Words.joined(" or ", device.architectures());
  }
}

package dev.kernelfit.gate;

import com.google.common.base.Splitter;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.paths.Glob;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntPredicate;

/** Selects GPUs by their machine, name or architecture, as {@link Policy} describes. */
record DevicePattern(Glob glob, Optional<DriverVersion> driver) {
  static DevicePattern parse(String text) {
    List<String> parts = Splitter.on('@').limit(2).trimResults().splitToList(lower(text));
    if (parts.get(0).isEmpty()) {
      throw new InvalidInputException("'" + text + "' names no machine, GPU or architecture");
    }
    return new DevicePattern(
        new Glob(parts.get(0)), parts.stream().skip(1).findFirst().map(DriverVersion::parse));
  }

  /** Returns whether it selects a whole machine, whatever its GPUs. */
  boolean matches(Machine machine) {
    return driver.isEmpty() && isNamed(machine);
  }

  boolean matches(Machine machine, Device device) {
    return driver.map(wanted -> hasDriver(device, wanted)).orElse(true)
        && (isNamed(machine) || hasWords(lower(device.name())) || hasArchitecture(device));
  }

  private boolean isNamed(Machine machine) {
    return machine.name().filter(name -> glob.matches(lower(name))).isPresent();
  }

  /** "A100" is in "NVIDIA A100-SXM4-80GB", and "A10" is not. */
  private boolean hasWords(String name) {
    IntPredicate isBreak =
        at -> at < 0 || at == name.length() || " -_:/()[]".indexOf(name.charAt(at)) >= 0;
    for (int start = 0; start < name.length(); start++) {
      if (isBreak.test(start - 1) && glob.matches(name, start, isBreak)) {
        return true;
      }
    }
    return false;
  }

  private boolean hasArchitecture(Device device) {
    return !device.architectures().isEmpty()
        && device.architectures().stream().allMatch(it -> hasWords(it.toString()));
  }

  private static boolean hasDriver(Device device, DriverVersion wanted) {
    return device.driver().filter(it -> (it + ".").startsWith(wanted + ".")).isPresent();
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}

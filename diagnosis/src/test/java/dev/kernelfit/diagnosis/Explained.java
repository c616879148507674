package dev.kernelfit.diagnosis;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.rules.Finding;
import java.util.List;

/** The diagnosis of a text that comes with no binary and no device. */
final class Explained {
  private Explained() {}

  static List<Finding> findings(String text) {
    return findings(text, List.of(), List.of());
  }

  static List<Finding> findings(CharSequence text, List<GpuBinary> binaries, List<Device> devices) {
    return Diagnosis.of(text, Inventory.builder("").binaries(binaries).build(), devices);
  }

  static Finding first(String text) {
    return findings(text).get(0);
  }

  static List<Cause> causes(String text) {
    return findings(text).stream().map(Finding::cause).toList();
  }
}

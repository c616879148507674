package dev.kernelfit.parsers.amd;

import dev.kernelfit.core.GfxArchitecture;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.Values;
import java.util.regex.Pattern;

/** Records the values that amd-smi and rocm-smi print alike. */
final class AmdFields {
  private static final Pattern HEX_ID = Pattern.compile("0x\\p{XDigit}{4}");

  // Some releases print the last digit in decimal: gfx9010 for gfx90a. The name has to do then.
  private static final Pattern TARGET = Pattern.compile("gfx(?:[6-9]\\d|1\\d\\d)[0-9a-f]");

  private AmdFields() {}

  /** Where the system's PCI database lacks the card, the name is its id, or absent. */
  static void setName(Sighting gpu, String name) {
    if (HEX_ID.matcher(name).matches()) {
      setId(gpu, name);
    } else if (!name.isEmpty() && !name.equals("N/A")) {
      gpu.name = name;
    }
  }

  static void setId(Sighting gpu, String id) {
    if (HEX_ID.matcher(id).matches()) {
      gpu.pciId = id.substring(2);
      gpu.name = gpu.name == null ? "Device " + gpu.pciId : gpu.name;
    }
  }

  static void setTarget(Sighting gpu, String target) {
    if (TARGET.matcher(target).matches()) {
      gpu.architecture = GfxArchitecture.parse(target);
    }
  }

  static void setDriver(ToolRun listing, String version) {
    if (!version.isEmpty() && Character.isDigit(version.charAt(0))) {
      listing.amdDriver = version;
    }
  }

  /** Records a value by its label in rocm-smi, in lower case. */
  static void setRocmSmiField(Sighting gpu, String label, String value) {
    switch (label) {
      case "card series" -> {
        setName(gpu, value);
        gpu.otherName = value;
      }
      case "device name" -> setName(gpu, value);
      case "device id", "gpu id" -> setId(gpu, value);
      // Before ROCm 6 this is the board maker's id, and then only the name is of use.
      case "card model" -> setId(gpu, gpu.name == null ? value : "");
      case "gfx version" -> setTarget(gpu, value);
      case "pci bus" -> gpu.busId = value;
      case "vram total memory (b)" -> gpu.memoryBytes = Values.bytes(value, "");
      default -> {}
    }
  }
}

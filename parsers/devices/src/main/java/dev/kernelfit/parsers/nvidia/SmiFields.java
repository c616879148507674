package dev.kernelfit.parsers.nvidia;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.Values;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Records nvidia-smi's fields, which its text, XML and CSV modes spell alike. */
final class SmiFields {
  enum Field {
    INDEX,
    COUNT,
    NAME,
    GENERATION,
    CAPABILITY,
    DRIVER,
    CUDA,
    UUID,
    BUS_ID,
    PCI_ID,
    MEMORY,
    COMPUTE_MODE,
    MIG,
    PERSISTENCE,
    DRIVER_MODEL
  }

  private static final Set<String> NO_VALUE = Set.of("N/A", "GPU is lost", "GPU requires reset");

  private SmiFields() {}

  /** Records one GPU's fields, and those of its machine. Absent values are "N/A" or the like. */
  static void record(Map<Field, String> fields, ToolRun listing, Sighting gpu) {
    fields.forEach((field, value) -> record(field, value, listing, gpu));
    // WSL also says WDDM, but has a persistence mode, which Windows lacks.
    String persistence = fields.get(Field.PERSISTENCE);
    if (persistence != null && Values.flag(persistence) != null) {
      listing.os = HostOs.LINUX;
    } else if (gpu.driverModel != null
        && listing.os == null
        && (persistence != null || !gpu.driverModel.equals("WDDM"))) {
      listing.os = HostOs.WINDOWS;
    }
  }

  static void record(Field field, String value, ToolRun listing, Sighting gpu) {
    if (value.isEmpty() || value.startsWith("[") || NO_VALUE.contains(value)) {
      return;
    }
    switch (field) {
      case INDEX -> gpu.index = count(value);
      case COUNT -> listing.announced = Objects.requireNonNullElse(count(value), 0);
      case NAME -> gpu.name = value;
      case GENERATION -> gpu.generation = value;
      case CAPABILITY -> listing.setArchitecture(gpu, withPoint(value));
      case DRIVER -> listing.setDriver(firstWord(value).replace(',', '.'));
      case CUDA -> {
        if (Character.isDigit(value.charAt(0))) {
          listing.setCuda(firstWord(value));
        }
      }
      case UUID -> gpu.uuid = value;
      case BUS_ID -> gpu.busId = value;
      case PCI_ID -> {
        // The device comes first, then the vendor: 0x268410DE.
        if (value.length() >= 8 && Ascii.toLowerCase(value).endsWith("10de")) {
          gpu.pciId = value.substring(value.length() - 8, value.length() - 4);
        }
      }
      case MEMORY -> gpu.memoryBytes = Values.bytesWithUnit(value, "MiB");
      case COMPUTE_MODE -> gpu.computeMode = Values.computeMode(value);
      case MIG -> gpu.mig = Values.flag(value);
      case DRIVER_MODEL -> gpu.driverModel = Values.driverModel(value);
      case PERSISTENCE -> {}
    }
  }

  private static @Nullable Integer count(String value) {
    Integer number = Ints.tryParse(value);
    return number == null || number < 0 ? null : number;
  }

  /** A spreadsheet saves 9.0 as 9, and in many countries 8.6 as 8,6. */
  private static String withPoint(String capability) {
    return Ints.tryParse(capability) != null
            && capability.length() <= 2
            && Integer.parseInt(capability) < 20
        ? capability + ".0"
        : capability.replace(',', '.');
  }

  /** From driver 610 on, a version is followed by a notice that names other versions. */
  private static String firstWord(String value) {
    int space = value.indexOf(' ');
    return space < 0 ? value : value.substring(0, space);
  }
}

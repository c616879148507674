package dev.kernelfit.parsers.text;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Enums;
import com.google.common.primitives.Doubles;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.InvalidInputException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the values that several tools print alike. Each gives null or empty for other text. */
public final class Values {
  /** A pattern for an NVIDIA driver's version, as one group. */
  public static final String DRIVER = "([1-9]\\d{2,3}\\.\\d{1,3}(?:\\.\\d{1,3})?)(?!\\d)";

  /** A pattern for a CUDA version or a compute capability, as one group. */
  public static final String MAJOR_MINOR = "(\\d{1,2}\\.\\d{1,2})(?!\\d)";

  /** A pattern for an AMD target ID, as one group. */
  public static final String GFX =
      "(gfx(?:[6-9]\\d|[1-5]\\d\\d)[0-9a-f](?::(?:sramecc|xnack)[+-]){0,2})(?![\\w-]|:\\w+[+-])";

  /** A pattern for a PCI address, as one group. */
  public static final String BUS_ID =
      "((?:\\p{XDigit}{4,8}:)?\\p{XDigit}{1,2}:\\p{XDigit}{1,2}\\.\\d)";

  private static final List<String> COMPUTE_MODES =
      List.of("Default", "Exclusive_Thread", "Prohibited", "Exclusive_Process");
  private static final Map<String, HostCpu> CPUS =
      Map.of(
          "x86_64", HostCpu.X86_64,
          "amd64", HostCpu.X86_64,
          "x64", HostCpu.X86_64,
          "i386", HostCpu.X86,
          "i686", HostCpu.X86,
          "arm64", HostCpu.AARCH64,
          "armv7l", HostCpu.ARM);

  private Values() {}

  public static Optional<DriverVersion> driver(String text) {
    try {
      return text.contains(".") ? Optional.of(DriverVersion.parse(text)) : Optional.empty();
    } catch (InvalidInputException notAVersion) {
      return Optional.empty();
    }
  }

  /** Returns a value, or notes in the listing why it is impossible. */
  public static <T> @Nullable T orWarn(ToolRun listing, Supplier<T> parse) {
    try {
      return parse.get();
    } catch (InvalidInputException e) {
      listing.warnings.add(listing.format + ": " + e.getMessage() + "; the value is ignored");
      return null;
    }
  }

  /** Returns the bytes in an amount. These tools all mean powers of 1024, also by "MB". */
  public static @Nullable Long bytes(String amount, String unit) {
    int power = unit.isEmpty() ? 0 : "KMG".indexOf(Ascii.toUpperCase(unit.charAt(0))) + 1;
    Double number = Doubles.tryParse(amount);
    return number == null || !(number > 0) ? null : Math.round(Math.scalb(number, 10 * power));
  }

  /** Returns the bytes in an amount such as "81559 MiB", or in a bare number of this unit. */
  public static @Nullable Long bytesWithUnit(String text, String defaultUnit) {
    int end = CharMatcher.anyOf("0123456789.").negate().indexIn(text);
    return end < 0
        ? bytes(text, defaultUnit)
        : bytes(text.substring(0, end), text.substring(end).strip());
  }

  public static @Nullable Boolean flag(String text) {
    return switch (Ascii.toLowerCase(text)) {
      case "yes", "enabled", "true" -> true;
      case "no", "disabled", "false" -> false;
      default -> null;
    };
  }

  /** Returns nvidia-smi's long spelling of a compute mode, given any tool's or CUDA's number. */
  public static @Nullable String computeMode(String text) {
    String mode = Ascii.toLowerCase(text);
    int number;
    if (mode.startsWith("e")) {
      number = mode.contains("process") ? 3 : 1;
    } else if (mode.equals("default") || mode.equals("prohibited")) {
      number = mode.equals("default") ? 0 : 2;
    } else {
      number = mode.length() == 1 ? "0123".indexOf(mode) : -1;
    }
    return number < 0 ? null : COMPUTE_MODES.get(number);
  }

  public static @Nullable String driverModel(String text) {
    return List.of("WDDM", "TCC", "MCDM").contains(text) ? text : null;
  }

  /** Reads a processor as uname, Java or kernelfit names it. */
  public static @Nullable HostCpu cpu(String text) {
    return Enums.getIfPresent(HostCpu.class, Ascii.toUpperCase(text))
        .toJavaUtil()
        .orElse(CPUS.get(Ascii.toLowerCase(text)));
  }

  /** Spells a PCI address as Linux does. */
  public static String busId(int domain, int bus, int device) {
    return String.format(Locale.ROOT, "%04x:%02x:%02x.0", domain, bus, device);
  }
}

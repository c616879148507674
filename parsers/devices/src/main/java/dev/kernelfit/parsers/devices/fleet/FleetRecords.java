package dev.kernelfit.parsers.devices.fleet;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.math.DoubleMath;
import com.google.common.primitives.Doubles;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.RocmVersion;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.names.GpuCatalog;
import dev.kernelfit.parsers.text.Values;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Turns one record of the fleet file into values. See docs/fleets.md. */
final class FleetRecords {
  /** What tells a record's machine from the one before. */
  record Place(
      Optional<String> machine, Optional<String> file, int number, boolean isNamedInRecord) {}

  private FleetRecords() {}

  /** Returns whether an object is meant as a record, should it stand in a fleet file. */
  static boolean isRecord(JsonObject json) {
    return hasVersion(json)
        || (json.has("architectures") && json.has("driver"))
        || (json.has("error") && (json.has("file") || json.has("device")));
  }

  /** Returns whether it is a record wherever it stands: no other program logs these together. */
  static boolean isUnmistakable(JsonObject json) {
    return hasVersion(json)
        && (json.has("architectures") || (json.has("cause") && json.has("explanation")));
  }

  static boolean isFailure(JsonObject json) {
    return json.has("cause") || json.has("explanation");
  }

  private static boolean hasVersion(JsonObject json) {
    return json.get("format") instanceof JsonPrimitive format
        && Doubles.tryParse(format.getAsString()) != null;
  }

  static void checkFormat(JsonObject json) {
    Optional<Integer> format = field(json, "format", FleetRecords::parseInt);
    if (format.isPresent() && format.get() != FleetWriter.FORMAT) {
      throw new InvalidInputException(
          "this fleet file has format "
              + format.get()
              + ", and this kernelfit reads format "
              + FleetWriter.FORMAT
              + "; use a newer kernelfit");
    }
    if (format.isEmpty() && json.has("architectures")) {
      throw new InvalidInputException("this record of the fleet file has no \"format\"");
    }
  }

  /**
   * Returns whose record it is.
   *
   * @param node the label that pdsh put before it
   * @param unnamed the name of the machine of a record that has neither a machine nor a file
   */
  static Place place(JsonObject json, Optional<String> node, Optional<String> unnamed) {
    Optional<String> file = text(json, "file");
    Optional<String> named = node.or(() -> text(json, "machine"));
    Optional<String> machine =
        json.has("machine")
            ? named
            : named.or(() -> file.map(FleetSources::fileName)).or(() -> unnamed);
    int number = field(json, "machineNumber", FleetRecords::parseInt).orElse(1);
    return new Place(machine, file, number, named.isPresent());
  }

  static List<String> features(JsonObject json) {
    return Splitter.on(',').omitEmptyStrings().splitToList(text(json, "features").orElse(""));
  }

  /** A cause that a later release added is still a failure. */
  static Machine.Failure failure(JsonObject json) {
    return Machine.Failure.of(
        text(json, "cause").flatMap(Cause::forId).orElse(Cause.NO_DEVICE),
        text(json, "explanation").orElse("It lists no GPU."));
  }

  static Unread unread(JsonObject json, String fleetFile) {
    String name = text(json, "file").or(() -> text(json, "device")).orElse(fleetFile);
    Unread unread = FleetSources.badInput(name, text(json, "error").orElse("could not be read"));
    return field(json, "line", FleetRecords::parseInt).map(unread::atLine).orElse(unread);
  }

  /** Returns what the report of a GPU's machine left out. */
  static List<Machine.Failure> gaps(JsonObject json) {
    List<Machine.Failure> gaps = new ArrayList<>();
    if (json.get("incomplete") instanceof JsonArray array) {
      for (JsonElement gap : array) {
        gaps.add(
            Machine.Failure.of(
                Cause.UNKNOWN_DEVICE, value(gap, "incomplete", Function.identity())));
      }
    }
    return gaps;
  }

  static Device device(JsonObject json) {
    if (!(json.get("architectures") instanceof JsonArray array)) {
      throw new InvalidInputException(
          "this record of the fleet file has no list \"architectures\"");
    }
    List<Architecture> architectures = new ArrayList<>();
    for (JsonElement element : array) {
      architectures.add(value(element, "architectures", Architecture::parse));
    }
    // Only the architectures are required, so that a fleet is easy to write by hand.
    Optional<Architecture> first = architectures.stream().findFirst();
    String name = text(json, "name").or(() -> first.map(Object::toString)).orElse("");
    Vendor vendor =
        field(json, "vendor", id -> Vendor.valueOf(Ascii.toUpperCase(id.strip())))
            .or(() -> first.map(Architecture::vendor))
            .or(() -> GpuCatalog.vendorOf(name))
            .orElse(Vendor.NVIDIA);
    Device.Builder device =
        Device.builder(name, vendor)
            .addAllArchitectures(architectures)
            .index(field(json, "index", FleetRecords::parseInt).orElse(0))
            .cuda(field(json, "cuda", Toolkit::parse))
            .forwardCompatibility(field(json, "forwardCompatibility", Toolkit::parse))
            .rocm(field(json, "rocm", RocmVersion::parse))
            .os(field(json, "os", id -> HostOs.valueOf(Ascii.toUpperCase(id.strip()))))
            .cpu(field(json, "cpu", id -> HostCpu.valueOf(Ascii.toUpperCase(id.strip()))))
            .memoryBytes(field(json, "memoryBytes", FleetRecords::parseLong))
            .watchdog(field(json, "watchdog", FleetRecords::parseBoolean))
            .driverModel(text(json, "driverModel"))
            .computeMode(text(json, "computeMode"))
            .mig(field(json, "mig", FleetRecords::parseBoolean))
            .uuid(text(json, "uuid"))
            .busId(text(json, "busId"))
            .multiprocessors(field(json, "multiprocessors", FleetRecords::parseInt));
    if (vendor == Vendor.AMD) {
      device.amdDriver(text(json, "driver"));
    } else {
      device.driver(field(json, "driver", DriverVersion::parse));
    }
    if (json.get("environment") instanceof JsonObject environment) {
      for (String variable : environment.keySet()) {
        text(environment, variable).ifPresent(value -> device.putEnvironment(variable, value));
      }
    }
    return device.build();
  }

  /** Tools such as pandas write 48 back as 48.0. */
  private static long parseLong(String text) {
    return DoubleMath.roundToLong(Double.parseDouble(text), RoundingMode.UNNECESSARY);
  }

  private static int parseInt(String text) {
    return Math.toIntExact(parseLong(text));
  }

  private static boolean parseBoolean(String text) {
    return Optional.ofNullable(Values.flag(text)).orElseThrow(IllegalArgumentException::new);
  }

  private static Optional<String> text(JsonObject json, String key) {
    return field(json, key, Function.identity());
  }

  private static <T> Optional<T> field(JsonObject json, String key, Function<String, T> parse) {
    JsonElement element = json.get(key);
    return element == null || element.isJsonNull()
        ? Optional.empty()
        : Optional.of(value(element, key, parse));
  }

  private static <T> T value(JsonElement element, String key, Function<String, T> parse) {
    if (!element.isJsonPrimitive()) {
      throw new InvalidInputException("\"" + key + "\" must hold single values");
    }
    try {
      return parse.apply(element.getAsString());
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new InvalidInputException(
          "\"" + key + "\" cannot be " + Ascii.truncate(element.toString(), 60, "..."), e);
    }
  }
}

package dev.kernelfit;

import static java.util.stream.Collectors.joining;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Machine;
import dev.kernelfit.parsers.devices.reports.Reading;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a text, a file or this machine says about GPUs. Immutable.
 *
 * <p>A report may list no GPU, as when nvidia-smi cannot reach the driver. It then has a {@link
 * #cause} and an {@link #explanation}, and otherwise neither.
 */
public final class DeviceReport {
  private record Facts(
      List<Device> devices,
      List<String> warnings,
      Optional<Machine.Failure> whyNoGpu,
      Optional<DriverVersion> driver) {}

  private final Facts facts;

  private DeviceReport(Facts facts) {
    this.facts = facts;
  }

  /**
   * Flattens a reading. A report has no place for a damaged record, and a failure beside working
   * GPUs becomes a warning.
   */
  static DeviceReport of(Reading reading) {
    Fleet fleet = reading.fleet();
    if (!reading.damage().isEmpty()) {
      throw new InvalidInputException(reading.damage().get(0).toString());
    }
    List<Device> devices = fleet.devices();
    Set<String> warnings = new LinkedHashSet<>(fleet.warnings());
    fleet.unread().forEach(unread -> warnings.add("not read: " + unread));
    Machine.Failure first = null;
    for (Machine machine : fleet.machines()) {
      for (Machine.Failure failure : machine.failures()) {
        if (devices.isEmpty() && first == null) {
          first = failure;
        } else {
          warnings.add(
              machine.file().or(machine::name).map(name -> name + ": ").orElse("")
                  + failure.explanation());
        }
      }
    }
    if (devices.isEmpty() && first == null) {
      first = Machine.Failure.of(Cause.NO_DEVICE, "The fleet file lists no GPU.");
    }
    List<DriverVersion> drivers =
        devices.stream().flatMap(device -> device.driver().stream()).distinct().toList();
    Optional<DriverVersion> driver =
        devices.isEmpty()
            ? reading.driver()
            : drivers.stream().filter(any -> drivers.size() == 1).findFirst();
    return new DeviceReport(
        new Facts(devices, List.copyOf(warnings), Optional.ofNullable(first), driver));
  }

  /** Returns the GPUs, machine by machine, in the order of the text. */
  public List<Device> devices() {
    return facts.devices;
  }

  /**
   * Returns what a person should know before relying on {@link #devices}, a line each: an unknown
   * name, values that contradict each other, GPUs that the text counts but does not show.
   */
  public List<String> warnings() {
    return facts.warnings;
  }

  /** Returns why it lists no GPU, or empty if it lists some. */
  public Optional<Cause> cause() {
    return facts.whyNoGpu.map(Machine.Failure::cause);
  }

  /** Returns {@link #cause} in words, or empty if it lists GPUs. */
  public Optional<String> explanation() {
    return facts.whyNoGpu.map(Machine.Failure::explanation);
  }

  /** Returns the NVIDIA driver that it shows, with or without a GPU. Empty for none or several. */
  public Optional<DriverVersion> driver() {
    return facts.driver;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DeviceReport that && facts.equals(that.facts);
  }

  @Override
  public int hashCode() {
    return facts.hashCode();
  }

  /** Returns the names of its GPUs, or why there are none. */
  @Override
  public String toString() {
    return explanation()
        .orElseGet(() -> devices().stream().map(Device::name).collect(joining(", ")));
  }
}

package dev.kernelfit;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.parsers.devices.fleet.FleetSources;
import dev.kernelfit.parsers.devices.fleet.FleetWriter;
import dev.kernelfit.parsers.devices.names.DeviceDescriptions;
import dev.kernelfit.parsers.devices.reports.Reading;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;

/**
 * Makes {@link Device}s from reports, names and this machine.
 *
 * <pre>{@code
 * List<Device> fleet = Devices.read(Path.of("nvidia-smi.txt"));
 * Device t4 = Devices.of("Tesla T4@535.104.05");
 * Device here = Devices.local();
 * }</pre>
 *
 * <p>A report is the output of nvidia-smi, deviceQuery, rocminfo, kubectl, scontrol or a like tool,
 * or a fleet file. Its format is detected. It may stand in prose, be quoted, joined into one line
 * or cut short, and one text may hold several. A text may list 100,000 GPUs, and a report is
 * limited to 32 MiB. A damaged record of a fleet file is refused; {@link Fleets} keeps the other
 * records, and tells the machines apart.
 *
 * <p>{@link #read}, {@link #parse} and {@link #local} throw rather than return no device. The
 * {@code report} methods return everything, warnings included. All methods are thread-safe, and
 * throw {@link CancellationException} if the thread is interrupted.
 */
public final class Devices {
  private static final String UNNAMED = "the text";

  private Devices() {}

  /**
   * Returns the GPUs of a saved report, at least one.
   *
   * @throws IOException if the file cannot be read
   * @throws InvalidInputException if it is no report, or lists no GPU
   */
  public static List<Device> read(Path file) throws IOException {
    return atLeastOne(report(file), file.toString());
  }

  /**
   * Returns the GPUs of a report, at least one.
   *
   * @throws InvalidInputException if the text is no report, or lists no GPU
   */
  public static List<Device> parse(CharSequence text) {
    return atLeastOne(report(text), UNNAMED);
  }

  /**
   * Returns the GPU with this name or architecture: {@code Tesla V100}, {@code rtx4090}, {@code
   * 8.6}, {@code sm_86} or {@code gfx90a:xnack-}. A cloud's instance type, such as {@code
   * g5.xlarge}, gives its GPU and its processor. A name that several architectures share keeps them
   * all. Any of these may follow, in any order:
   *
   * <ul>
   *   <li>{@code @535.104.05} or {@code @535}: NVIDIA's driver, or its branch;
   *   <li>{@code @cuda12.2}: the CUDA version that the driver supports;
   *   <li>{@code @rocm6.2}: the ROCm release;
   *   <li>{@code @linux}, {@code @windows}, {@code @aarch64}, {@code @linux-x86_64}: the machine.
   * </ul>
   *
   * @throws InvalidInputException if a part is not understood; for an unknown name, the message has
   *     the known ones that are close
   */
  public static Device of(String description) {
    return DeviceDescriptions.parse(description);
  }

  /**
   * Returns this machine's first GPU. See {@link #localReport}.
   *
   * @throws InvalidInputException if it has none, or if its GPUs differ in architecture
   */
  public static Device local() {
    return representative(localReport());
  }

  /**
   * Returns all that a saved report says.
   *
   * @throws IOException if the file cannot be read
   * @throws InvalidInputException if it is no report
   */
  public static DeviceReport report(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new InvalidInputException(file + ": is a folder, not a text file");
    }
    return DeviceReport.of(FleetSources.read(file));
  }

  /**
   * Reads a stream to its end, leaves it open, and returns all that the report in it says.
   *
   * @param name what messages call the stream
   * @throws IOException if the stream cannot be read
   * @throws InvalidInputException if it is no report
   */
  public static DeviceReport report(InputStream in, String name) throws IOException {
    return DeviceReport.of(FleetSources.read(in, name));
  }

  /**
   * Returns all that a report says.
   *
   * @throws InvalidInputException if the text is no report
   */
  public static DeviceReport report(CharSequence text) {
    return DeviceReport.of(FleetSources.read(text, UNNAMED));
  }

  /**
   * Returns this machine's NVIDIA and AMD GPUs, or why there are none. It runs nvidia-smi and
   * rocminfo (or else amd-smi or hipInfo), each for at most 20 seconds, and reads a Jetson's device
   * tree. The devices carry this process's JIT switches, {@code HSA_XNACK} and {@code
   * HSA_OVERRIDE_GFX_VERSION}. Nothing is cached.
   */
  public static DeviceReport localReport() {
    return DeviceReport.of(new Reading(Fleets.local()));
  }

  /**
   * Reads what a user gave as a device: the file or folder of reports of that name if there is one,
   * and otherwise a description as {@link #of} takes it.
   *
   * @param folder what a relative file name starts from
   * @throws IOException if the file cannot be read
   * @throws InvalidInputException if the file is no report, or the argument is neither a file nor a
   *     description
   */
  public static DeviceReport resolve(String argument, Path folder) throws IOException {
    return DeviceReport.of(FleetSources.resolve(argument, folder));
  }

  /** Returns a device as one line of a fleet file, without the line end. */
  public static String toJson(Device device) {
    return FleetWriter.line(device, null);
  }

  /** Returns a device as one line of a fleet file, which names the file that it was read from. */
  public static String toJson(Device device, String file) {
    return FleetWriter.line(device, file);
  }

  static Device representative(DeviceReport report) {
    List<Device> devices = atLeastOne(report, "this machine");
    if (devices.stream().map(Device::architectures).distinct().count() > 1) {
      throw new InvalidInputException(
          "this machine: its GPUs differ in architecture ("
              + report
              + "); Devices.localReport() returns them all");
    }
    return devices.get(0);
  }

  private static List<Device> atLeastOne(DeviceReport report, String name) {
    if (report.devices().isEmpty()) {
      throw new InvalidInputException(name + ": " + report.explanation().orElseThrow());
    }
    return report.devices();
  }
}

package dev.kernelfit.parsers.nvidia;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.facts.ErrorCodes;
import dev.kernelfit.core.facts.ErrorCodes.Api;
import dev.kernelfit.parsers.text.Hit;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.Scan;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.ToolRuns;
import dev.kernelfit.parsers.text.Values;
import java.util.List;
import java.util.Optional;

/** Reads the CUDA samples deviceQuery and deviceQueryDrv, from CUDA 2 on. */
public final class DeviceQueryParser implements ReportParser {
  // What the runtime of CUDA 2 and 3 reports when there is only its emulator.
  private static final int EMULATOR_MAJOR = 9999;

  @Override
  public List<ToolRun> parse(Paste paste) {
    if (!paste.contains(
        "Device Query",
        "deviceQuery",
        "CUDA Driver",
        "CUDA Capab",
        "Major/Minor",
        "Result = FAIL",
        "revision number",
        ": \"",
        "cudaGetDeviceCount")) {
      return List.of();
    }
    ToolRuns runs = new ToolRuns("deviceQuery", Vendor.NVIDIA);
    Scan scan = new Scan(paste);
    addIdentity(scan, runs);
    addProperties(scan, runs);
    if (paste.contains("Device Query", "deviceQuery", "Result = FAIL")) {
      addFailures(scan, runs);
    }
    scan.run();
    return runs.withoutStrangers().finish();
  }

  private static void addIdentity(Scan scan, ToolRuns runs) {
    scan.on(
            "CUDA Device Query",
            "( \\(Driver)?",
            hit ->
                runs.start(
                    hit.position(), hit.group(1).isEmpty() ? "deviceQuery" : "deviceQueryDrv"))
        .on("Detected ", "(\\d{1,4}) CUDA Capable", hit -> runs.head(hit).announced = hit.number(1))
        .on("Device ", "(\\d{1,4}): ?\"([^\"]{1,100})\"", hit -> readHeading(runs, hit))
        .on(
            "CUDA Driver Version",
            "(?: ?/ ?Runtime Version:? ?|: ?| = )(\\d{1,2})\\.(\\d{1,2})(?!\\d)",
            hit -> readCuda(runs, hit))
        .field(
            "Major/Minor version number",
            "(\\d{1,4})\\.(\\d{1,4})",
            hit -> readCapability(runs, hit))
        .field(
            "Major revision number",
            "(\\d{1,4}) .{0,80}?Minor revision number:? ?(\\d{1,4})",
            hit -> readCapability(runs, hit))
        .on("NumDevs = ", "1, Device0? = ", hit -> readSummaryName(runs, hit));
  }

  private static void addProperties(Scan scan, ToolRuns runs) {
    scan.field(
            "Total amount of global memory",
            "(?:(\\d{1,9}) MBytes(?: \\((\\d{1,15}) bytes)?|(\\d{1,15}) bytes)",
            runs.set(
                (gpu, hit) -> {
                  String exact = hit.group(2) + hit.group(3);
                  gpu.memoryBytes =
                      exact.isEmpty() ? Values.bytes(hit.group(1), "MB") : Values.bytes(exact, "");
                }))
        .on("(", " ?(\\d{1,4})\\) Multiprocessors", runs.set(DeviceQueryParser::setMultiprocessors))
        .field(
            "Number of multiprocessors",
            "(\\d{1,4})",
            runs.set(DeviceQueryParser::setMultiprocessors))
        .field("Cores/MP = Cores", "(\\d{1,4}) ", runs.set(DeviceQueryParser::setMultiprocessors))
        .field(
            "Run time limit on kernels",
            "(Yes|No)",
            runs.set((gpu, hit) -> gpu.watchdog = Values.flag(hit.group(1))))
        .on(
            "Compute ",
            "[Mm]ode: ?<? ?(Default|Prohibited|Exclusive Process|Exclusive) \\(",
            runs.set((gpu, hit) -> gpu.computeMode = Values.computeMode(hit.group(1))))
        .on(
            "Device PCI Domain ID / Bus ID / location ID",
            ":? ?(\\d{1,5}) / (\\d{1,3}) / (\\d{1,2})",
            runs.set(
                (gpu, hit) ->
                    gpu.busId = Values.busId(hit.number(1), hit.number(2), hit.number(3))))
        // Only the Windows build prints this line. Old builds print the next one everywhere.
        .field(
            "(TCC or WDDM)", "(TCC|WDDM|MCDM)", runs.set((gpu, hit) -> setWindows(runs, gpu, hit)))
        .on(
            "Device is using ",
            "(TCC) driver mode:? ?Yes",
            runs.set((gpu, hit) -> setWindows(runs, gpu, hit)));
  }

  private static void addFailures(Scan scan, ToolRuns runs) {
    scan.on("cudaGetDeviceCount returned ", "(\\d{1,4})", hit -> readError(runs, hit, Api.RUNTIME))
        .on("cuInit", "(?:\\(0\\))? returned (\\d{1,4})", hit -> readError(runs, hit, Api.DRIVER))
        .on(
            "checkCudaErrors() Driver API error = ",
            "(\\d{1,4})",
            hit -> readError(runs, hit, Api.DRIVER))
        .on(
            "cudaGetDeviceCount FAILED",
            "",
            runs.fail(
                Cause.DRIVER_TOO_OLD,
                "deviceQuery could not count the GPUs: the driver is missing, or older than the"
                    + " CUDA runtime that deviceQuery was built with."))
        .on(
            "There ",
            "(?:is no device supporting|are no available device\\(s\\) that support) CUDA",
            runs.fail(Cause.NO_DEVICE, "deviceQuery found no CUDA device."));
  }

  private static void readHeading(ToolRuns runs, Hit hit) {
    String name = hit.group(2).strip();
    if (!name.startsWith("Device Emulation")) {
      runs.add(hit, hit.number(1)).name = name;
    }
  }

  private static void readCuda(ToolRuns runs, Hit hit) {
    // Old samples print the minor ten times too large, even under a newer driver: 4.10 is 4.1.
    int minor = hit.number(2) >= 10 && hit.number(2) % 10 == 0 ? hit.number(2) / 10 : hit.number(2);
    if (hit.number(1) == 0) {
      return; // no driver
    }
    ToolRun listing = runs.current(hit);
    String version = hit.number(1) + "." + minor;
    if (listing.cuda != null && !listing.cuda.toString().equals(version)) {
      // One run has one driver, so this is another machine's, pasted without its first lines.
      Optional<Sighting> heading = runs.last().filter(gpu -> gpu.architecture == null);
      heading.ifPresent(listing.gpus::remove);
      listing = runs.start(hit.position());
      heading.ifPresent(listing.gpus::add);
    }
    listing.setCuda(version);
  }

  private static void readCapability(ToolRuns runs, Hit hit) {
    if (hit.number(1) == EMULATOR_MAJOR) {
      runs.head(hit).fail(Cause.NO_DEVICE, "deviceQuery found no CUDA device, only the emulator.");
    } else {
      Sighting gpu = runs.lacking(hit, last -> last.architecture);
      runs.current(hit).setArchitecture(gpu, hit.number(1) + "." + hit.number(2));
    }
  }

  /** The last line repeats the name, and is often all that is pasted. */
  private static void readSummaryName(ToolRuns runs, Hit hit) {
    Sighting gpu = runs.last().orElseGet(() -> runs.add(hit, 0));
    if (gpu.name == null) {
      gpu.name = hit.rest("Result =", "PASSED", "[deviceQuery");
    }
  }

  private static void readError(ToolRuns runs, Hit hit, Api api) {
    Optional<ErrorCodes.Code> code = ErrorCodes.atStart(hit.number(1), api);
    Cause cause = code.map(ErrorCodes.Code::cause).orElse(Cause.DRIVER_NOT_READY);
    String meaning = code.flatMap(ErrorCodes.Code::text).map(text -> ": " + text).orElse("");
    runs.head(hit)
        .fail(
            cause,
            "deviceQuery failed with CUDA error "
                + hit.number(1)
                + meaning
                + ". kernelfit explain gives the fixes.");
  }

  private static void setMultiprocessors(Sighting gpu, Hit hit) {
    gpu.multiprocessors = hit.number(1);
  }

  private static void setWindows(ToolRuns runs, Sighting gpu, Hit hit) {
    gpu.driverModel = hit.group(1);
    runs.current(hit).os = HostOs.WINDOWS;
  }
}

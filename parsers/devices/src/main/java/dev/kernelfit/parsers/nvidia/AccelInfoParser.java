package dev.kernelfit.parsers.nvidia;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.names.GpuCatalog;
import dev.kernelfit.parsers.text.Hit;
import dev.kernelfit.parsers.text.KernelModule;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.Scan;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.ToolRuns;
import dev.kernelfit.parsers.text.Values;
import java.util.List;

/** Reads pgaccelinfo, and nvaccelinfo as it is called since the NVIDIA HPC SDK. */
public final class AccelInfoParser implements ReportParser {
  @Override
  public List<ToolRun> parse(Paste paste) {
    if (!paste.contains(
        "Device Revision Number", "Device Number", "No accelerators found", "accelinfo")) {
      return List.of();
    }
    ToolRuns runs = new ToolRuns("nvaccelinfo", Vendor.NVIDIA);
    new Scan(paste)
        .field(
            "CUDA Driver Version",
            "(\\d{4,5})(?!\\d)",
            hit -> readCuda(runs.start(hit.position()), hit))
        .on(KernelModule.LABEL, KernelModule.PATTERN, hit -> readModule(runs, hit))
        .on("No accelerators found", "", hit -> readFailure(runs.head(hit)))
        .on("Device Number", " ?: ?(\\d{1,4})\\b", hit -> runs.add(hit, hit.number(1)))
        .on("Device Name", " ?:", hit -> readName(runs, hit))
        .field(
            "Device Revision Number",
            Values.MAJOR_MINOR,
            hit -> {
              Sighting gpu = runs.lacking(hit, last -> last.architecture);
              // OpenCL devices are listed too, with their OpenCL version as the revision.
              if (gpu.vendor == Vendor.NVIDIA) {
                runs.current(hit).setArchitecture(gpu, hit.group(1));
              }
            })
        .field(
            "Global Memory Size",
            "(\\d{1,15})",
            runs.set((gpu, hit) -> gpu.memoryBytes = Values.bytes(hit.group(1), "")))
        .field(
            "Number of Multiprocessors",
            "(\\d{1,4})",
            runs.set((gpu, hit) -> gpu.multiprocessors = hit.number(1)))
        .field(
            "Execution Timeout",
            "(Yes|No)",
            runs.set((gpu, hit) -> gpu.watchdog = Values.flag(hit.group(1))))
        .field(
            "Compute Mode",
            "(default|prohibited|exclusive(?:[- _]process)?)",
            runs.set((gpu, hit) -> gpu.computeMode = Values.computeMode(hit.group(1))))
        .run();
    return runs.withoutStrangers().finish();
  }

  /** The number is 1000 times the major plus 10 times the minor. */
  private static void readCuda(ToolRun listing, Hit hit) {
    listing.setCuda(hit.number(1) / 1000 + "." + hit.number(1) % 1000 / 10);
  }

  private static void readModule(ToolRuns runs, Hit hit) {
    ToolRun listing = runs.head(hit);
    KernelModule.read(hit, listing.driver == null ? listing : runs.start(hit.position()));
  }

  private static void readName(ToolRuns runs, Hit hit) {
    Sighting gpu = runs.lacking(hit, last -> last.name);
    gpu.name = hit.rest("Device Revision", "Global Memory", "Device Number", "Device Name");
    gpu.vendor = GpuCatalog.vendorOf(gpu.name).orElse(Vendor.NVIDIA);
  }

  private static void readFailure(ToolRun listing) {
    listing.fail(
        Cause.NO_DEVICE,
        listing.driver == null
            ? "No accelerators were found: there is no NVIDIA GPU, or no driver for it."
            : "No accelerators were found, although NVIDIA's kernel module "
                + listing.driver
                + " is loaded: the driver's library, libcuda.so, is probably missing from the"
                + " library path or of another version.");
  }
}

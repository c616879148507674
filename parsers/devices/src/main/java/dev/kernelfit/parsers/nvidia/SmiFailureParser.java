package dev.kernelfit.parsers.nvidia;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.parsers.text.Hit;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.Scan;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.ToolRuns;
import dev.kernelfit.parsers.text.Values;
import java.util.List;
import java.util.function.Consumer;

/** Reads what nvidia-smi prints, in any mode, when it cannot reach the driver or a GPU. */
public final class SmiFailureParser implements ReportParser {
  static final Machine.Failure LOST_GPU =
      Machine.Failure.of(
          Cause.NO_DEVICE,
          "nvidia-smi could not reach one of the GPUs. Reset that GPU, or reboot the machine.");

  @Override
  public List<ToolRun> parse(Paste paste) {
    if (!paste.contains(
        "NVML",
        "NVIDIA-SMI",
        "nvidia-smi",
        "No devices were found",
        "device handle",
        "GPU is lost",
        "GPU requires reset")) {
      return List.of();
    }
    ToolRuns runs = new ToolRuns("nvidia-smi", Vendor.NVIDIA);
    Consumer<Hit> notInstalled =
        hit -> {
          ToolRun listing = runs.head(hit);
          listing.isToolMissing = true;
          listing.fail(
              Cause.NO_DRIVER,
              "nvidia-smi was not found: NVIDIA's driver is not installed, or not passed into this"
                  + " container. Older Jetson systems have a driver but no nvidia-smi.");
        };
    Consumer<Hit> lost = hit -> runs.current(hit).missingGpus.add(LOST_GPU);
    new Scan(paste)
        .on(
            "Failed to initialize NVML",
            ": ?(?:(Driver/library version mismatch)(?:.{1,80}?NVML library version: ?"
                + Values.DRIVER
                + ")?)?",
            hit -> readNvmlFailure(runs.head(hit), hit))
        .on(
            "NVIDIA-SMI ",
            "(?:has failed because it )?couldn'?t (?:communicate|find)",
            runs.fail(
                Cause.NO_DRIVER,
                "nvidia-smi could not reach NVIDIA's driver: it is not installed in full, or its"
                    + " kernel module is not loaded."))
        .on(
            "No devices were found",
            "",
            runs.fail(Cause.NO_DEVICE, "nvidia-smi reached the driver, which sees no GPU."))
        .on(
            "nvidia-smi",
            "(?:: (?:command )?not found|' not found|' is not recognized)",
            notInstalled)
        .on("Unable to determine the device handle for ", "", lost)
        // In place of a value: in CSV, in the log and in XML.
        .on("GPU is lost", "(?<=(?:\\[|: |>)GPU is lost)", lost)
        .on("GPU requires reset", "(?<=(?:\\[|: |>)GPU requires reset)", lost)
        .on("command not found: nvidia-smi", "", notInstalled)
        .run();
    return runs.finish();
  }

  private static void readNvmlFailure(ToolRun listing, Hit hit) {
    if (hit.group(1).isEmpty()) {
      listing.fail(
          Cause.NO_DRIVER, "nvidia-smi could not reach NVIDIA's driver (" + hit.rest() + ").");
      return;
    }
    // The version printed is the library's, and so exactly not that of the running driver.
    String library = hit.group(2).isEmpty() ? "" : " (" + hit.group(2) + ")";
    listing.fail(
        Cause.DRIVER_MISMATCH,
        "The driver's library"
            + library
            + " and the loaded kernel module are of different versions, as after an update"
            + " without a reboot. Reboot, or reload the kernel module.");
  }
}

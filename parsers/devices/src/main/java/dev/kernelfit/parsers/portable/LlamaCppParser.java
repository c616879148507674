package dev.kernelfit.parsers.portable;

import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.names.GpuCatalog;
import dev.kernelfit.parsers.text.Hit;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.Scan;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.ToolRuns;
import dev.kernelfit.parsers.text.Values;
import java.util.List;

/** Reads the device lines that llama.cpp, and all else built on ggml, logs at start. */
public final class LlamaCppParser implements ReportParser {
  @Override
  public List<ToolRun> parse(Paste paste) {
    if (!paste.contains("compute capability", ", gfx", "ggml")) {
      return List.of();
    }
    return new Reader().read(paste);
  }

  private static final class Reader {
    private final ToolRuns runs = new ToolRuns("llama.cpp", null);
    private final ToolRuns vulkanRuns = new ToolRuns("llama.cpp with Vulkan", null);
    private String backend = "CUDA";

    List<ToolRun> read(Paste paste) {
      new Scan(paste)
          .on("found ", "(\\d{1,4}) (CUDA|ROCm|MUSA) devices", this::readCount)
          .on(
              "Device ",
              "(\\d{1,4}): ([^,:\"]{1,100}), (?:compute capability "
                  + Values.MAJOR_MINOR
                  + "|"
                  + Values.GFX
                  + ")(?:[^:]{0,20}VMM: \\w+(?:, Wave Size: \\d+)?, VRAM: (\\d{1,7}) MiB)?",
              this::readDevice)
          .on(
              "ggml_vulkan: ",
              "(\\d{1,4}) = (?!llvmpipe)([^|]{1,120}) \\([^()]{1,60}\\) \\| uma",
              hit -> vulkanRuns.add(hit, hit.number(1)).name = hit.group(2))
          .on(
              "ggml_metal",
              "\\w{0,20}: GPU name: (?:MTL\\d \\()?(Apple \\w{1,4}(?: Pro| Max| Ultra)?)",
              this::readMetal)
          .run();
      List<ToolRun> listings = runs.finish();
      // Vulkan lists the same GPUs again, in another order and with less to say.
      return listings.isEmpty() ? vulkanRuns.finish() : listings;
    }

    private void readCount(Hit hit) {
      runs.start(hit.position()).announced = hit.number(1);
      backend = hit.group(2);
    }

    private void readDevice(Hit hit) {
      Sighting gpu = runs.add(hit, hit.number(1));
      gpu.name = hit.group(2);
      gpu.memoryBytes = Values.bytes(hit.group(5), "MiB");
      if (!hit.group(4).isEmpty()) {
        gpu.vendor = Vendor.AMD;
        runs.current(hit).setArchitecture(gpu, hit.group(4));
      } else if (!backend.equals("CUDA")) {
        // The "compute capability" of other makers' GPUs is not NVIDIA's.
        gpu.vendor = backend.equals("ROCm") ? Vendor.AMD : Vendor.OTHER;
      } else if (GpuCatalog.vendorOf(gpu.name).orElse(Vendor.NVIDIA) == Vendor.NVIDIA) {
        runs.current(hit).setArchitecture(gpu, hit.group(3));
      }
    }

    private void readMetal(Hit hit) {
      if (runs.last().filter(gpu -> hit.group(1).equals(gpu.name)).isEmpty()) {
        runs.add(hit, 0).name = hit.group(1);
        runs.current(hit).os = HostOs.MACOS;
      }
    }
  }
}

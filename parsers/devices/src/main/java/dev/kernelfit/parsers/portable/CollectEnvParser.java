package dev.kernelfit.parsers.portable;

import com.google.common.base.Ascii;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.RocmVersion;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.parsers.text.Hit;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.Scan;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.ToolRuns;
import dev.kernelfit.parsers.text.Values;
import java.util.List;

/** Reads PyTorch's collect_env, and the variants of it that other projects ship. */
public final class CollectEnvParser implements ReportParser {
  private static final String MODELS = "GPU models and configuration";
  private static final String[] AFTER_NAME = {
    "Nvidia driver", "cuDNN version", " MIG ", "NoGCNArchName", " (gfx", " (UUID"
  };

  @Override
  public List<ToolRun> parse(Paste paste) {
    return paste.contains(MODELS) ? new Reader().read(paste) : List.of();
  }

  private static final class Reader {
    private final ToolRuns runs = new ToolRuns("collect_env", null);
    private boolean inModels;
    private boolean hadModels;

    List<ToolRun> read(Paste paste) {
      new Scan(paste)
          .on("PyTorch version", " ?:", this::above)
          .on("OS", " ?: ?(Microsoft Windows|macOS|Mac OSX|[A-Z])", this::readSystem)
          .on(
              "Python platform",
              " ?: ?(Linux|Windows|macOS)-(?:\\S*-(x86_64|aarch64|arm64|ppc64le)\\b)?",
              this::readPlatform)
          .on(MODELS, " ?:", this::readModels)
          .on("GPU ", "(\\d{1,4}) ?:", this::readGpu)
          .on(" (", Values.GFX + "\\)", this::readTarget)
          .on(
              "MIG ",
              "\\S{1,30} Device \\d",
              runs.set((gpu, hit) -> gpu.mig = inModels ? Boolean.TRUE : gpu.mig))
          .on("Nvidia driver version", " ?: ?(\\S{1,20})", this::readDriver)
          .on("cuDNN version", "", hit -> inModels = false)
          .on(
              "HIP runtime version",
              " ?: ?([1-9]\\d?\\.\\d{1,2})\\b",
              hit -> runs.current(hit).rocm = RocmVersion.parse(hit.group(1)))
          .on("CPU", " ?: ?(Apple M\\d{1,2}(?: Pro| Max| Ultra)?)", this::readAppleChip)
          .run();
      return runs.finish();
    }

    /** Returns the run that a line above the GPUs belongs to. */
    private ToolRun above(Hit hit) {
      if (hadModels) {
        runs.start(hit.position());
        hadModels = false;
        inModels = false;
      }
      return runs.current(hit);
    }

    private void readSystem(Hit hit) {
      String name = hit.group(1) + hit.rest("GCC version", "Python version");
      ToolRun listing = above(hit);
      if (name.startsWith("Microsoft Windows")) {
        listing.os = HostOs.WINDOWS;
      } else if (name.startsWith("mac") || name.startsWith("Mac")) {
        listing.os = HostOs.MACOS;
      } else if (name.matches(".*(Linux|Ubuntu|Debian|CentOS|SUSE|Fedora|NixOS).*")) {
        listing.os = HostOs.LINUX;
      }
      int open = name.lastIndexOf('(');
      if (open >= 0 && name.endsWith(")")) {
        listing.cpu = Values.cpu(name.substring(open + 1, name.length() - 1));
      }
    }

    private void readPlatform(Hit hit) {
      ToolRun listing = above(hit);
      listing.os = HostOs.valueOf(Ascii.toUpperCase(hit.group(1)));
      listing.cpu = hit.group(2).isEmpty() ? listing.cpu : Values.cpu(hit.group(2));
    }

    private void readModels(Hit hit) {
      ToolRun listing = above(hit);
      inModels = true;
      hadModels = true;
      // With ROCm, or without nvidia-smi, the first GPU's name stands here alone.
      String name = hit.rest(AFTER_NAME);
      if (name.startsWith("Could not collect") || name.startsWith("No CUDA")) {
        listing.fail(Cause.NO_DEVICE, "PyTorch's collect_env found no GPU.");
        inModels = false;
      } else if (!name.isEmpty() && !name.startsWith("GPU ")) {
        runs.add(hit, 0).name = name;
      }
    }

    private void readGpu(Hit hit) {
      if (inModels) {
        Sighting gpu = runs.add(hit, hit.number(1));
        gpu.vendor = Vendor.NVIDIA;
        // "Laptop GPU" is part of a name, and "GPU 1:" is not.
        gpu.name = hit.rest(AFTER_NAME).replaceFirst(" GPU \\d+ ?:.*", "");
      }
    }

    private void readTarget(Hit hit) {
      if (inModels) {
        Sighting gpu = runs.lacking(hit, last -> last.architecture);
        gpu.vendor = Vendor.AMD;
        runs.current(hit).setArchitecture(gpu, hit.group(1));
      }
    }

    private void readDriver(Hit hit) {
      inModels = false;
      runs.current(hit).setDriver(hit.group(1));
    }

    private void readAppleChip(Hit hit) {
      ToolRun listing = runs.current(hit);
      if (listing.gpus.isEmpty()) {
        listing.cause = null;
        listing.explanation = null;
        runs.add(hit, 0).name = hit.group(1);
      }
    }
  }
}

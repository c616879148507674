package dev.kernelfit.parsers.nvidia;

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

/** Reads the table that nvidia-smi prints without arguments, in every layout since 2011. */
public final class SmiTableParser implements ReportParser {
  // The index, the name and a mode in one cell, then the PCI address. In the process and MIG tables
  // a number or N/A follows the index.
  private static final String FIRST_LINE =
      " ?(\\d{1,3})\\.? ((?!N/A)[A-Za-z][^|]{0,80}?)(?: (On|Off|N/A|WDDM|TCC|MCDM|ERR!))? ?\\| ?(?:"
          + Values.BUS_ID
          + ")?";

  // The memory and the compute mode, on the second line, and the MIG mode on the third.
  private static final String SECOND_LINE =
      " ?[^|]{0,30}?(?:(?:/ ?(\\d{1,7}) ?Mi?B)|Not Supported|N/A) ?\\|[^|]{0,30}?"
          + "(Default|Prohibited|E\\. ?Process|E\\. ?Thread) ?\\|"
          + "(?:[^|]{0,80}\\| ?\\| ?\\| ?(Enabled|Disabled)\\*? ?\\|)?";

  @Override
  public List<ToolRun> parse(Paste paste) {
    if (!paste.contains("|", "NVIDIA-SMI")) {
      return List.of();
    }
    ToolRuns runs = new ToolRuns("nvidia-smi", Vendor.NVIDIA);
    new Scan(paste)
        .on(
            "NVIDIA-SMI ",
            "(\\S{1,20}) (?:Driver|KMD) Version: ?(\\S{1,20}?)(?=[ |])"
                + "(?: CUDA (?:UMD )?Version: ?"
                + Values.MAJOR_MINOR
                + ")?",
            hit -> readHeader(runs.start(hit.position()), hit))
        // Each build has its own column here. WSL runs the Linux build.
        .on("Name Persistence-M", "", hit -> runs.head(hit).os = HostOs.LINUX)
        .on("Name ", "(?:TCC/WDDM|Driver-Model)", hit -> runs.head(hit).os = HostOs.WINDOWS)
        .on("|", FIRST_LINE, hit -> readFirstLine(runs, hit))
        .on("|", SECOND_LINE, runs.set(SmiTableParser::readSecondLine))
        .run();
    return runs.finish();
  }

  private static void readHeader(ToolRun listing, Hit hit) {
    listing.setDriver(hit.group(2));
    if (!hit.group(3).isEmpty()) {
      listing.setCuda(hit.group(3));
    }
  }

  private static void readFirstLine(ToolRuns runs, Hit hit) {
    // A Jetson has no address, and people blank it out. Then the rest must tell this from any
    // table.
    if (hit.group(4).isEmpty()
        && (hit.group(3).isEmpty() || GpuCatalog.find(hit.group(2)).isEmpty())) {
      return;
    }
    Sighting gpu = runs.add(hit, hit.number(1));
    gpu.name = hit.group(2).strip();
    gpu.driverModel = Values.driverModel(hit.group(3));
    gpu.busId = hit.group(4).isEmpty() ? null : hit.group(4);
    if (gpu.driverModel != null) {
      runs.current(hit).os = HostOs.WINDOWS;
    }
  }

  private static void readSecondLine(Sighting gpu, Hit hit) {
    if (gpu.computeMode == null) {
      gpu.memoryBytes = Values.bytes(hit.group(1), "MiB");
      gpu.computeMode = Values.computeMode(hit.group(2));
      gpu.mig = Values.flag(hit.group(3));
    }
  }
}

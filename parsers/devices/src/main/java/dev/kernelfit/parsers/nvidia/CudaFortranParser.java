package dev.kernelfit.parsers.nvidia;

import dev.kernelfit.core.Vendor;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.Scan;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.ToolRuns;
import dev.kernelfit.parsers.text.Values;
import java.util.List;

/** Reads the line that CUDA Fortran's samples print: "Device:name, clock, memory." */
public final class CudaFortranParser implements ReportParser {
  @Override
  public List<ToolRun> parse(Paste paste) {
    if (!paste.contains("MHz clock")) {
      return List.of();
    }
    ToolRuns runs = new ToolRuns("CUDA Fortran", Vendor.NVIDIA);
    new Scan(paste)
        .on(
            "Device:",
            " ?([^,:]{2,80}), ?[\\d.*]{1,10} MHz clock(?:, ?([\\d.]{1,12}) MB)?",
            hit -> {
              Sighting gpu = runs.add(hit, null);
              gpu.name = hit.group(1).strip();
              gpu.memoryBytes = Values.bytes(hit.group(2), "MB");
            })
        .run();
    return runs.finish();
  }
}

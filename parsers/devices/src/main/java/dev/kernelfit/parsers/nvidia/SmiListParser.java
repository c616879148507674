package dev.kernelfit.parsers.nvidia;

import dev.kernelfit.core.Vendor;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.Scan;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.ToolRuns;
import java.util.List;

/** Reads {@code nvidia-smi -L}. */
public final class SmiListParser implements ReportParser {
  @Override
  public List<ToolRun> parse(Paste paste) {
    if (!paste.contains("(UUID", "(S/N")) {
      return List.of();
    }
    ToolRuns runs = new ToolRuns("nvidia-smi -L", Vendor.NVIDIA);
    new Scan(paste)
        .on(
            "GPU ",
            "(\\d{1,4}): ([^:]{1,100}?) \\((?:UUID|S/N)(?:: ?(GPU-[\\w-]{1,70})\\))?",
            hit -> {
              Sighting gpu = runs.add(hit, hit.number(1));
              gpu.name = hit.group(2);
              gpu.uuid = hit.group(3).isEmpty() ? null : hit.group(3);
            })
        .on("MIG ", "\\S{1,30} Device \\d{1,3}: \\(UUID", runs.set((gpu, hit) -> gpu.mig = true))
        .run();
    return runs.finish();
  }
}

package dev.kernelfit.parsers.amd;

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

/** Reads the HIP sample hipInfo. Its major and minor are no compute capability, and are ignored. */
public final class HipInfoParser implements ReportParser {
  @Override
  public List<ToolRun> parse(Paste paste) {
    if (!paste.contains("device# ", "gcnArch")) {
      return List.of();
    }
    // HIP also runs on NVIDIA's GPUs, so the vendor is left to the name.
    ToolRuns runs = new ToolRuns("hipInfo", null);
    new Scan(paste)
        .on(
            "device# ",
            "(\\d{1,4})(?: \\S{1,40}){0,3}? Name:",
            hit ->
                runs.add(hit, hit.number(1)).name = hit.rest("pciBusID", "gcnArch", "totalGlobal"))
        .on(
            "pciBusID: ",
            "(\\d{1,3}) pciDeviceID: (\\d{1,2})(?: pciDomainID: (\\d{1,5}))?",
            runs.set(
                (gpu, hit) ->
                    gpu.busId =
                        Values.busId(
                            hit.group(3).isEmpty() ? 0 : hit.number(3),
                            hit.number(1),
                            hit.number(2))))
        .on(
            "multiProcessorCount: ",
            "(\\d{1,4})",
            runs.set((gpu, hit) -> gpu.multiprocessors = hit.number(1)))
        .on(
            "totalGlobalMem: ",
            "([\\d.]{1,9}) GB",
            runs.set((gpu, hit) -> gpu.memoryBytes = Values.bytes(hit.group(1), "GB")))
        .on(
            "computeMode: ",
            "(\\d)",
            runs.set((gpu, hit) -> gpu.computeMode = Values.computeMode(hit.group(1))))
        // PyTorch prints its device properties with "=" after the same word.
        .on("gcnArchName: ", Values.GFX, hit -> readTarget(runs, hit, hit.group(1)))
        .on(
            "gcnArch: ",
            "([6-9]0\\d|10\\d\\d)\\b",
            hit -> readTarget(runs, hit, "gfx" + hit.group(1)))
        .run();
    return runs.finish();
  }

  private static void readTarget(ToolRuns runs, Hit hit, String target) {
    Sighting gpu = runs.lacking(hit, last -> last.architecture);
    gpu.vendor = Vendor.AMD;
    runs.current(hit).setArchitecture(gpu, target);
  }
}

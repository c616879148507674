package dev.kernelfit.parsers.portable;

import dev.kernelfit.parsers.text.Hit;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.Scan;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.ToolRuns;
import dev.kernelfit.parsers.text.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the lines in which TensorFlow and XLA name a GPU. A log repeats them many times. */
public final class TensorFlowParser implements ReportParser {
  private static final String NAME = "([^,:]{1,100}?)";

  @Override
  public List<ToolRun> parse(Paste paste) {
    if (!paste.contains("pci bus id", "with properties", "StreamExecutor")) {
      return List.of();
    }
    return new Reader().read(paste);
  }

  private static final class Reader {
    private final ToolRuns runs = new ToolRuns("TensorFlow", null);
    private final Map<Integer, Sighting> byIndex = new HashMap<>();

    List<ToolRun> read(Paste paste) {
      new Scan(paste)
          .on(
              "device: ",
              "(\\d{1,4}), name: "
                  + NAME
                  + ", pci bus id: (?:"
                  + Values.BUS_ID
                  + "|<undefined>)?(?:, compute capability: "
                  + Values.MAJOR_MINOR
                  + ")?",
              hit -> read(hit, hit.group(2), hit.group(4), hit.group(3)))
          .on(
              "Found device ",
              "(\\d{1,4}) with properties: name: " + NAME + " major: (\\d{1,2}) minor: (\\d)",
              hit -> read(hit, hit.group(2), hit.group(3) + "." + hit.group(4), ""))
          .on(
              "Found device ",
              "(\\d{1,4}) with properties: pciBusID: "
                  + Values.BUS_ID
                  + " name: "
                  + NAME
                  + " (?:computeCapability: "
                  + Values.MAJOR_MINOR
                  + "|ROCm AMDGPU Arch: "
                  + Values.GFX
                  + ")",
              hit -> read(hit, hit.group(3), hit.group(4) + hit.group(5), hit.group(2)))
          .on(
              "StreamExecutor device (",
              "(\\d{1,4})\\): "
                  + NAME
                  + ", (?:Compute Capability "
                  + Values.MAJOR_MINOR
                  + "|AMDGPU ISA version: "
                  + Values.GFX
                  + ")",
              hit -> read(hit, hit.group(2), hit.group(3) + hit.group(4), ""))
          .run();
      return runs.finish();
    }

    private void read(Hit hit, String printedName, String architecture, String busId) {
      String name = printedName.equals("METAL") ? "Apple GPU (METAL)" : printedName;
      Sighting gpu = byIndex.get(hit.number(1));
      if (gpu != null && !name.equals(gpu.name)) {
        runs.start(hit.position());
        byIndex.clear();
        gpu = null;
      }
      if (gpu == null) {
        gpu = runs.add(hit, null);
        gpu.index = hit.number(1);
        gpu.name = name;
        byIndex.put(gpu.index, gpu);
      }
      if (!architecture.isEmpty()) {
        runs.current(hit).setArchitecture(gpu, architecture);
      }
      // Apple's and Intel's plug-ins leave the address undefined.
      gpu.busId = busId.isEmpty() ? gpu.busId : busId;
    }
  }
}

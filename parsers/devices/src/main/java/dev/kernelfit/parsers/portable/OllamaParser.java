package dev.kernelfit.parsers.portable;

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

/** Reads the line that Ollama logs at start for each CUDA or ROCm GPU. */
public final class OllamaParser implements ReportParser {
  private static final String LABEL = "msg=\"inference compute\" ";
  private static final String START = "id=(\\S{1,80}) (?:\\w{1,20}=\\S{0,80} )?library=";

  // Newer releases number the GPU in "name", and put the driver after the description.
  private static final String CUDA =
      START
          + "(?i:cuda) (?:variant=\\S{1,9} )?compute="
          + Values.MAJOR_MINOR
          + " (?:driver=(\\S{1,9}) name|name=\\w{1,9} description)=\"([^\"]{1,100})\""
          + "(?: (?:libdirs=\\S{1,80} )?driver=(\\S{1,9}))?";
  private static final String ROCM =
      START
          + "(?i:rocm) (?:variant=\\S{1,9} )?compute="
          + Values.GFX
          + "(?: (?:driver=\\S{1,9} name|name=\\w{1,9} description)=\"([^\"]{1,100})\")?";

  @Override
  public List<ToolRun> parse(Paste paste) {
    if (!paste.contains(LABEL)) {
      return List.of();
    }
    ToolRuns runs = new ToolRuns("Ollama", null);
    new Scan(paste)
        .on("Listening on ", "", hit -> runs.head(hit))
        .on(LABEL, CUDA, hit -> readCuda(runs, hit))
        .on(LABEL, ROCM, hit -> add(runs, hit, hit.group(3), Vendor.AMD))
        .run();
    return runs.finish();
  }

  private static void readCuda(ToolRuns runs, Hit hit) {
    add(runs, hit, hit.group(4), Vendor.NVIDIA);
    // Its "driver" is the CUDA version of the driver, or 0.0 where it could not ask.
    String cuda = hit.group(3) + hit.group(5);
    if (!cuda.isEmpty() && !cuda.startsWith("0")) {
      runs.current(hit).setCuda(cuda);
    }
  }

  private static void add(ToolRuns runs, Hit hit, String name, Vendor vendor) {
    String uuid = hit.group(1).startsWith("GPU-") ? hit.group(1) : null;
    // Lines picked with grep have nothing between two starts of the server.
    List<Sighting> listed = runs.current(hit).gpus;
    if (uuid != null && !listed.isEmpty() && uuid.equals(listed.get(0).uuid)) {
      runs.start(hit.position());
    }
    Sighting gpu = runs.add(hit, null);
    gpu.name = name;
    gpu.vendor = vendor;
    gpu.uuid = uuid;
    runs.current(hit).setArchitecture(gpu, hit.group(2));
  }
}

package dev.kernelfit.parsers.amd;

import com.google.common.base.Ascii;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.parsers.text.Hit;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.Scan;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.ToolRuns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads rocm-smi: its tables, its "GPU[0] : label: value" lines, and its JSON. */
public final class RocmSmiParser implements ReportParser {
  private static final String FORMAT = "rocm-smi";
  private static final String BANNER = "ROCm System Management Interface";

  @Override
  public List<ToolRun> parse(Paste paste) {
    boolean present = paste.contains(BANNER, "GPU[", "\"card", "GUID)");
    return present ? new Reader().read(paste) : List.of();
  }

  private static final class Reader {
    private final ToolRuns runs = new ToolRuns(FORMAT, Vendor.AMD);

    /** Each section lists all GPUs again. */
    private final Map<Integer, Sighting> byIndex = new HashMap<>();

    private final ToolRuns jsonRuns = new ToolRuns(FORMAT + " --json", Vendor.AMD);
    private final List<Integer> objects = new ArrayList<>();
    private final List<Integer> objectIndexes = new ArrayList<>();

    List<ToolRun> read(Paste paste) {
      Scan scan =
          new Scan(paste)
              .on(BANNER, "", this::readBanner)
              .on("GPU[", "(\\d{1,4})] ?: ?([\\w ()]{1,40}):", this::readLine)
              .on("\"card", "(\\d{1,4})\" ?: ?(?=\\{)", hit -> addObject(hit, hit.number(1)))
              .on("\"system\"", " ?: ?(?=\\{)", hit -> addObject(hit, -1));
      if (paste.contains(BANNER)) {
        scan.on("Driver version: ", "(\\S{1,40})", this::readDriver);
      }
      if (paste.contains("GUID")) {
        // A row of the concise table, or of --showhw: index, node, device id, GUID, target.
        scan.on(
            " ",
            "(\\d{1,3}) \\d{1,3} (0x\\p{XDigit}{4}),? \\d{1,6}(?: (gfx\\w{3,5}))?",
            this::readRow);
      }
      scan.run();
      List<Map<String, String>> fields = JsonFields.read(paste.flat(), objects);
      for (int i = 0; i < fields.size(); i++) {
        readJson(fields.get(i), objectIndexes.get(i), objects.get(i));
      }
      List<ToolRun> listings = new ArrayList<>(runs.finish());
      listings.addAll(jsonRuns.finish());
      listings.forEach(listing -> listing.os = HostOs.LINUX);
      if (listings.isEmpty() && paste.contains(BANNER)) {
        ToolRun listing = new ToolRun(FORMAT, paste.flat().indexOf(BANNER));
        listing.fail(
            Cause.UNKNOWN_DEVICE,
            "This output of rocm-smi names no GPU; give that of rocminfo or rocm-smi --showproductname.");
        listings.add(listing);
      }
      return listings;
    }

    private void readBanner(Hit hit) {
      runs.start(hit.position());
      byIndex.clear();
    }

    private void readDriver(Hit hit) {
      // AMD's clinfo has the same label, for its runtime's build.
      if (runs.current(hit).amdDriver == null && !hit.rest().startsWith("(")) {
        AmdFields.setDriver(runs.current(hit), hit.group(1));
      }
    }

    private Sighting gpu(Hit hit) {
      return byIndex.computeIfAbsent(
          hit.number(1),
          index -> {
            Sighting gpu = runs.add(hit, null);
            gpu.index = index;
            return gpu;
          });
    }

    private void readLine(Hit hit) {
      String label = Ascii.toLowerCase(hit.group(2));
      String value = hit.rest("GPU[", "====");
      Sighting gpu = gpu(hit);
      if (isAnotherMachine(gpu, label, value)) {
        readBanner(hit);
        gpu = gpu(hit);
      }
      AmdFields.setRocmSmiField(gpu, label, value);
    }

    /** Lines picked with grep have no banner between two machines. */
    private static boolean isAnotherMachine(Sighting gpu, String label, String value) {
      return label.equals("gfx version")
          ? gpu.architecture != null && !gpu.architecture.toString().equals(value)
          : label.equals("card series") && gpu.otherName != null && !gpu.otherName.equals(value);
    }

    private void readRow(Hit hit) {
      AmdFields.setId(gpu(hit), hit.group(2));
      AmdFields.setTarget(gpu(hit), hit.group(3));
    }

    private void addObject(Hit hit, int index) {
      objects.add(hit.end());
      objectIndexes.add(index);
    }

    private void readJson(Map<String, String> fields, int index, int position) {
      if (index < 0) {
        AmdFields.setDriver(jsonRuns.current(position), fields.getOrDefault("driver version", ""));
      } else {
        Sighting gpu = jsonRuns.add(position, index);
        new TreeMap<>(fields)
            .forEach((label, value) -> AmdFields.setRocmSmiField(gpu, label, value));
      }
    }
  }
}

package dev.kernelfit.parsers.clusters.dcgm;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.Scan;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.ToolRuns;
import dev.kernelfit.parsers.text.Values;
import java.util.ArrayList;
import java.util.List;

/** Reads {@code dcgmi discovery -l}, and the head of {@code dcgmi diag}. */
public final class DcgmiParser implements ReportParser {
  private static final Splitter IDS = Splitter.on(CharMatcher.anyOf(", |")).omitEmptyStrings();

  @Override
  public List<ToolRun> parse(Paste paste) {
    List<ToolRun> listings = new ArrayList<>();
    if (paste.contains("| Device Information", "| Device UUID: GPU-")) {
      listings.addAll(discovery(paste));
    }
    if (paste.contains("GPU Device IDs Detected")) {
      listings.addAll(diagnostic(paste));
    }
    return listings;
  }

  private static List<ToolRun> discovery(Paste paste) {
    ToolRuns runs = new ToolRuns("dcgmi discovery", Vendor.NVIDIA);
    new Scan(paste)
        .on(
            " GPU",
            "s? found(?: \\(Active\\))?\\.",
            hit -> {
              String before = hit.before(4);
              String count =
                  before.substring(CharMatcher.inRange('0', '9').negate().lastIndexIn(before) + 1);
              if (count.equals("0")) {
                runs.start(hit.position()).fail(Cause.NO_DEVICE, "dcgmi found no GPU.");
              } else if (!count.isEmpty()) {
                runs.start(hit.position()).announced = Integer.parseInt(count);
              }
            })
        .on(
            "| ",
            "(\\d{1,4}) \\| Name: ([^|]{1,100}?) \\|",
            hit -> runs.add(hit, hit.number(1)).name = hit.group(2))
        .field("| PCI Bus ID", Values.BUS_ID, runs.set((gpu, hit) -> gpu.busId = hit.group(1)))
        .field(
            "| Device UUID", "(GPU-[\\w-]{1,70}) ", runs.set((gpu, hit) -> gpu.uuid = hit.group(1)))
        .run();
    return runs.finish();
  }

  private static List<ToolRun> diagnostic(Paste paste) {
    ToolRuns runs = new ToolRuns("dcgmi diag", Vendor.NVIDIA);
    new Scan(paste)
        .on(
            "Driver Version Detected | ",
            Values.DRIVER,
            hit -> runs.head(hit).setDriver(hit.group(1)))
        .on(
            "GPU Device IDs Detected | ",
            // A long list goes on in rows whose first cell is empty.
            "((?:\\p{XDigit}{4}\\b,? ?(?:\\| \\| \\| )?){1,64})",
            hit -> {
              runs.head(hit);
              IDS.split(hit.group(1)).forEach(id -> runs.add(hit, null).nameByPciId(id));
            })
        .run();
    return runs.finish();
  }
}

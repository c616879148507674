package dev.kernelfit.parsers.amd;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.text.CsvCells;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.ToolRuns;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what {@code rocm-smi} and {@code amd-smi static} print with {@code --csv}. */
public final class AmdCsvParser implements ReportParser {
  private static final Set<String> OWN_COLUMNS =
      Set.of("card series", "gfx version", "device rev", "market_name", "target_graphics_version");
  private static final Pattern FIRST_CELL = Pattern.compile("(?:card)?(\\d{1,4})");
  private static final Pattern HEADER_START = Pattern.compile("(?i)\"?(?:device|gpu)\"? ?[,;\t]");

  @Override
  public List<ToolRun> parse(Paste paste) {
    if (!paste.contains(
        "card0", "card1", "market_name", "MARKET_NAME", "target_graphics_version")) {
      return List.of();
    }
    ToolRuns runs = new ToolRuns("rocm-smi --csv", Vendor.AMD);
    List<String> header = List.of();
    int position = 0;
    for (String line : Splitter.on('\n').split(paste.lines())) {
      Cancellation.stopIfInterrupted();
      if (HEADER_START.matcher(line).lookingAt()) {
        header = CsvCells.of(Ascii.toLowerCase(line));
        if (Collections.disjoint(OWN_COLUMNS, header)) {
          header = List.of();
        } else {
          runs.start(position, header.get(0).equals("gpu") ? "amd-smi --csv" : "rocm-smi --csv");
        }
      } else if (!header.isEmpty()) {
        List<String> cells = CsvCells.of(line);
        // rocm-smi prints its warnings between the rows, but amd-smi's rows look like any table's.
        if (!readRow(header, cells, runs, position) && header.get(0).equals("gpu")) {
          if (cells.size() == header.size()) {
            runs.current(position)
                .warnings
                .add("amd-smi --csv: a row without a GPU's number is left out");
          } else {
            header = List.of();
          }
        }
      }
      position += line.length() + 1;
    }
    return runs.finish();
  }

  private static boolean readRow(
      List<String> header, List<String> cells, ToolRuns runs, int position) {
    Matcher first = FIRST_CELL.matcher(cells.isEmpty() ? "" : cells.get(0));
    if (!first.matches() || cells.get(0).startsWith("card") == header.get(0).equals("gpu")) {
      return false;
    }
    Sighting gpu = runs.add(position, Integer.valueOf(first.group(1)));
    // The last cell of a row that was cut short may be cut itself.
    int whole = cells.size() < header.size() ? cells.size() - 1 : header.size();
    for (int i = 1; i < whole; i++) {
      String value = cells.get(i);
      switch (header.get(i)) {
        case "market_name" -> AmdFields.setName(gpu, value);
        case "device_id" -> AmdFields.setId(gpu, value);
        case "target_graphics_version" -> AmdFields.setTarget(gpu, value);
        case "num_compute_units" -> gpu.multiprocessors = Ints.tryParse(value);
        case "bdf" -> gpu.busId = value;
        default -> AmdFields.setRocmSmiField(gpu, header.get(i), value);
      }
    }
    return true;
  }
}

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
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lspci, with or without -nn, -k and -v. */
public final class LspciParser implements ReportParser {
  private static final List<String> CLASSES =
      List.of(
          "VGA compatible controller",
          "3D controller",
          "Display controller",
          "Processing accelerators");

  // Servers' management chips and virtual displays are in these classes too, from other makers.
  private static final String MAKER =
      "(?: \\[\\p{XDigit}{4}])?: (NVIDIA|nVidia|Advanced Micro Devices|ATI|Intel)"
          + "(?: Corporation|, Inc\\.| Technologies Inc)?(?: \\[AMD/ATI]| \\[AMD] nee ATI| \\[(AMD)])?";

  private static final Pattern ADDRESS_BEFORE =
      Pattern.compile("(?<![\\w:.])" + Values.BUS_ID + " $");
  private static final Pattern ADDRESS_AFTER = Pattern.compile(" " + Values.BUS_ID + "(?: |$)");
  private static final Pattern UP_TO_REVISION =
      Pattern.compile(" ([^:]{1,160}?(?:\\[\\w{4}:\\w{4}])?) \\((?:rev|prog-if) ");
  private static final Pattern ID =
      Pattern.compile(" ?\\[\\p{XDigit}{4}:(\\p{XDigit}{4})]|(?<=^Device )(\\p{XDigit}{4})\\b");

  @Override
  public List<ToolRun> parse(Paste paste) {
    if (!paste.contains(" controller", "Processing accelerators")) {
      return List.of();
    }
    ToolRuns runs = new ToolRuns("lspci", null);
    Scan scan = new Scan(paste);
    CLASSES.forEach(label -> scan.on(label, MAKER, hit -> read(runs, hit)));
    scan.run();
    return runs.finish();
  }

  private static void read(ToolRuns runs, Hit hit) {
    Vendor vendor = GpuWords.vendor(hit.group(1)).orElse(Vendor.OTHER);
    // Of the accelerators only AMD's Instinct are GPUs. NPUs are from "[AMD]" or Intel.
    if (!hit.group(2).isEmpty()
        || (vendor == Vendor.INTEL && hit.label().startsWith("Processing"))) {
      return;
    }
    String description = description(hit);
    Matcher address = ADDRESS_BEFORE.matcher(hit.before(20));
    String busId = address.find() ? address.group(1) : null;
    // Addresses rise within a machine.
    String previous = runs.last().map(gpu -> gpu.busId).orElse(null);
    if (busId != null && previous != null && busId.compareTo(previous) <= 0) {
      runs.start(hit.position());
    }
    Sighting gpu = runs.add(hit, null);
    gpu.vendor = vendor;
    gpu.busId = busId;
    gpu.name = description;
    Matcher id = ID.matcher(description);
    if (id.find()) {
      gpu.pciId = id.group(1) != null ? id.group(1) : id.group(2);
      String name = description.substring(0, id.start()).strip();
      gpu.name = name.equals("Device") || name.isEmpty() ? "Device " + gpu.pciId : name;
    }
  }

  private static String description(Hit hit) {
    // These long lines are often wrapped. The revision shows where one really ends.
    Matcher whole = UP_TO_REVISION.matcher(hit.after(200));
    String text =
        whole.lookingAt()
            ? whole.group(1)
            : hit.rest(" Subsystem:", " Kernel ", " Flags:", " DeviceName:", " (rev ", " (prog-if");
    Matcher next = ADDRESS_AFTER.matcher(text);
    return next.find() ? text.substring(0, next.start()) : text;
  }
}

package dev.kernelfit.parsers.clusters.dcgm;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the samples of dcgm-exporter, which repeat each GPU for every metric. */
public final class DcgmExporterParser implements ReportParser {
  private static final String FORMAT = "dcgm-exporter";
  private static final Pattern SAMPLE = Pattern.compile("(?:DCGM|dcgm)_\\w{1,99}+\\{");
  private static final Pattern LABEL =
      Pattern.compile("\\G[, ]{0,3}+(\\w{1,99}+)=\"((?:[^\"\\\\]++|\\\\.){0,99}+)\"");
  private static final Machine.Failure CUT =
      Machine.Failure.of(Cause.UNKNOWN_DEVICE, FORMAT + ": a sample is cut short or damaged.");

  @Override
  public List<ToolRun> parse(Paste paste) {
    if (!paste.contains("DCGM_", "dcgm_")
        || !paste.contains("UUID=\"", "uuid=\"", "modelName=\"")) {
      return List.of();
    }
    Map<String, ToolRun> hosts = new LinkedHashMap<>();
    Map<String, Sighting> gpus = new HashMap<>();
    boolean isCut = false;
    for (String sample : Splitter.on(SAMPLE).split(paste.flat() + " ")) {
      Cancellation.stopIfInterrupted();
      Map<String, String> labels = new HashMap<>();
      int end = 0;
      for (Matcher label = LABEL.matcher(sample); label.find(); end = label.end()) {
        labels.put(label.group(1), label.group(2));
      }
      String uuid = first(labels, "UUID", "uuid");
      if (end > 0 && !sample.startsWith("}", end) && !sample.startsWith(",}", end)) {
        isCut = true;
      } else if (labels.containsKey("modelName") || (uuid != null && labels.containsKey("gpu"))) {
        // Prometheus adds the node. The exporter's own host name may be that of its pod.
        String host = first(labels, "node", "kubernetes_node", "Hostname", "hostname", "instance");
        ToolRun listing = hosts.computeIfAbsent(String.valueOf(host), it -> new ToolRun(FORMAT, 0));
        listing.host = host;
        String key = host + " " + (uuid != null ? uuid : labels.get("gpu"));
        describe(gpus.computeIfAbsent(key, it -> listing.add(Vendor.NVIDIA)), labels);
        listing.setDriver(labels.getOrDefault("DCGM_FI_DRIVER_VERSION", ""));
        ToolRun.checkCount(gpus.size());
      }
    }
    if (isCut) {
      hosts.values().stream().reduce((a, b) -> b).ifPresent(last -> last.missingGpus.add(CUT));
    }
    return List.copyOf(hosts.values());
  }

  private static void describe(Sighting gpu, Map<String, String> labels) {
    if (gpu.name == null) {
      gpu.nameByPciId("");
      gpu.index = Ints.tryParse(labels.getOrDefault("gpu", ""));
      gpu.uuid = first(labels, "UUID", "uuid");
      gpu.busId = first(labels, "pci_bus_id");
    }
    String model = first(labels, "modelName");
    gpu.name = model != null ? model : gpu.name;
    if (first(labels, "GPU_I_PROFILE") != null) {
      gpu.mig = true;
    }
  }

  private static @Nullable String first(Map<String, String> labels, String... keys) {
    for (String key : keys) {
      if (!labels.getOrDefault(key, "").isEmpty()) {
        return labels.get(key);
      }
    }
    return null;
  }
}

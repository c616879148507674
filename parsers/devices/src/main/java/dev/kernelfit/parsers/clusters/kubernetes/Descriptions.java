package dev.kernelfit.parsers.clusters.kubernetes;

import com.google.common.base.Ascii;
import dev.kernelfit.parsers.text.Paste;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads what is no whole document, line by line: kubectl describe, --show-labels, -L, and labels
 * alone, as grep leaves them or GPU feature discovery writes them.
 */
final class Descriptions {
  private static final int MAX_LINE = 1 << 16;
  private static final int MAX_FACTS = 10_000;

  // key=value, key: value and "key": "value", in a list or not.
  private static final Pattern LABEL =
      Pattern.compile(
          "\\G(?:Labels: |Annotations: |map\\[)?[{ ,]*+[\"']?([\\w.-]{1,253}+/[\\w.-]{1,99}+|[\\w.-]{1,63}+(?==))[\"']?"
              + "(?:=|: ?)[\"']?([\\w.-]{0,99}+)[\"']?");
  private static final Pattern NAME = Pattern.compile("(?:Name: |\"?name\"?: \"?)([\\w.-]+)\"?,?");
  private static final Pattern NODE_ROW =
      Pattern.compile("([a-z0-9][\\w.-]*+) (?:[^ =]++ ){0,30}+([\\w./=,-]++)");
  private static final Pattern HEADING = Pattern.compile("([A-Za-z][\\w ./-]{0,60}):(?: (.*))?");
  private static final List<String> VALUE_TYPES = List.of("String", "Version", "Int", "Value");
  private static final List<String> BELOW_LABELS = List.of("annotations", "taints", "allocatable");
  private static final Pattern OF_POD = Pattern.compile(".*selectors?|tolerations|limits|requests");
  // Unlike a label, a resource is listed several times for one node.
  private static final Pattern RESOURCE = Pattern.compile(".*(?:gb|\\.me|\\.shared)");

  private final Cluster cluster;
  private final LabelColumns columns;
  private final LostLines lost;
  private String name = "";
  private Map<String, String> facts = new LinkedHashMap<>();
  private String heading = "";

  private List<Map<String, String>> devices = new ArrayList<>();
  private String driver = "";

  Descriptions(Cluster cluster, LostLines lost) {
    this.lost = lost;
    this.cluster = cluster;
    this.columns = new LabelColumns(cluster);
  }

  void read(Reader text) throws IOException {
    StringBuilder line = new StringBuilder();
    char[] chunk = new char[1 << 13];
    for (int count = text.read(chunk); count >= 0; count = text.read(chunk)) {
      for (int i = 0; i < count; i++) {
        if (chunk[i] == '\n') {
          readLine(line.toString());
          line.setLength(0);
        } else if (line.length() < MAX_LINE) {
          line.append(chunk[i]);
        }
      }
    }
    readLine(line.toString());
    endNode();
    endSlice("");
  }

  private void readLine(String raw) {
    lost.read(raw);
    if (columns.read(raw)) {
      return;
    }
    if (raw.indexOf(':') < 0 && raw.indexOf('=') < 0) {
      return;
    }
    String line = Paste.words(raw);
    Matcher named = NAME.matcher(line);
    Matcher section = HEADING.matcher(line);
    if (named.matches()) {
      if (devices.isEmpty()) {
        endNode();
        name = named.group(1);
        heading = "";
      }
    } else if (section.matches() && (section.group(2) == null || !section.group(1).contains("/"))) {
      readHeading(section.group(1), section.group(2) == null ? "" : section.group(2));
      readLabels(line);
    } else if (!readLabels(line) && line.contains("=") && line.contains(",")) {
      Matcher row = NODE_ROW.matcher(line);
      if (row.matches() && row.group(2).contains("/")) {
        endNode();
        name = row.group(1);
        heading = "";
        readLabels(row.group(2));
        endNode();
      }
    }
  }

  private void readHeading(String title, String value) {
    if (VALUE_TYPES.contains(title) && !devices.isEmpty()) {
      devices.get(devices.size() - 1).put(heading, value);
      return;
    }
    heading = SliceDevices.key(title);
    if (title.equals("Attributes") && devices.size() < MAX_FACTS) {
      devices.add(new HashMap<>());
    } else if (title.equals("Driver")) {
      driver = value;
    } else if (title.equals("Node Name") || title.equals("Pool")) {
      endSlice(value);
    }
  }

  private boolean readLabels(String line) {
    boolean found = false;
    for (Matcher label = LABEL.matcher(line); label.find(); found = true) {
      String key = label.group(1);
      boolean isLabel =
          (NodeLabels.isKnown(key) || key.startsWith("nvidia.com/cuda."))
              && !RESOURCE.matcher(key).matches();
      // grep may have dropped the headings above the next node's labels.
      if (isLabel && label.group().contains("=") && BELOW_LABELS.contains(heading)) {
        heading = "";
      }
      if (heading.equals("annotations")
          && GpuSigns.isSign(key, "true")
          && facts.size() < MAX_FACTS) {
        // A long value stands on the next line.
        facts.putIfAbsent(key, label.group(2).isEmpty() ? "true" : label.group(2));
      }
      if (BELOW_LABELS.contains(heading) || OF_POD.matcher(heading).matches()) {
        continue;
      }
      if (isLabel && facts.containsKey(key)) {
        endNode();
      }
      if (facts.size() < MAX_FACTS) {
        facts.put(key, label.group(2));
      }
    }
    return found;
  }

  private void endNode() {
    boolean hasSign =
        facts.entrySet().stream()
            .anyMatch(
                it -> it.getKey().contains("/") && GpuSigns.isSign(it.getKey(), it.getValue()));
    if (facts.keySet().stream().anyMatch(NodeLabels::isKnown) || (hasSign && !name.isEmpty())) {
      cluster.addNode(name, facts);
    }
    name = "";
    facts = new LinkedHashMap<>();
  }

  private void endSlice(String node) {
    if (devices.stream().anyMatch(device -> !device.isEmpty())) {
      cluster.addSlice(node, Ascii.toLowerCase(driver), devices);
    }
    devices = new ArrayList<>();
    driver = "";
  }
}

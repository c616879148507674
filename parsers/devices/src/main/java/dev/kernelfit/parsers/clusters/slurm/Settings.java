package dev.kernelfit.parsers.clusters.slurm;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.kernelfit.core.tasks.Cancellation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the KEY=VALUE records of {@code scontrol show node}, slurm.conf and gres.conf. */
final class Settings {
  private static final Pattern SETTING =
      Pattern.compile("(?<!\\S)([A-Za-z_]{1,40}+)=(?:\"([^\"]*+)\"(?!\\S)|(\\S*+))");
  // A quote without its partner, or a word processor's, is no part of a value.
  private static final CharMatcher QUOTES = CharMatcher.anyOf("\"'\u201c\u201d\u2018\u2019");
  // Lines of other programs may have the same keys further on.
  private static final Pattern START = Pattern.compile("\\s*+(?:slurmd: Gres )?[A-Za-z_/]{1,40}+=");
  // A last line that ends before it can be told whether, or which, GPUs the node has.
  private static final Pattern CUT =
      Pattern.compile(
          "No?d?e?N?a?m?e?|NodeName=\\S*(?: +(?:Gr?e?s?|Na?m?e?(?:=g?p?u?)?)?)?|[^#]*Gres=(?:g?p?u?|gpu:(?:[^:\\s]*[^\\d\\s:][^:\\s]*)?)(?<![)])|[^#]*Name=gpu (?:Ty?p?e?|Type=\\S*)?");
  private static final List<String> OTHER_RECORDS = List.of("partitionname", "jobid", "nodeset");

  private final SlurmNodes nodes;
  private final Map<String, String> defaults = new HashMap<>();
  private Map<String, String> record = new HashMap<>();
  private boolean inOtherRecord;

  /** scontrol gives each node a line for its resources, even if it has none. */
  private boolean hasGresLines;

  Settings(SlurmNodes nodes) {
    this.nodes = nodes;
  }

  void read(String text) {
    boolean followsNode = false;
    for (String line : Splitter.on('\n').split(text.replace("\\\n", " "))) {
      Cancellation.stopIfInterrupted();
      if (START.matcher(line).lookingAt()) {
        readLine(line);
      } else if (followsNode
          && !SlurmParser.INCLUDE.matcher(line).matches()
          && !line.contains("GRES")) {
        nodes.stray(line);
      }
      followsNode = line.startsWith("NodeName=") || line.stripLeading().startsWith("Gres=");
    }
    String unended = text.substring(text.lastIndexOf('\n') + 1);
    if ((hasGresLines
            && record.containsKey("nodename")
            && !record.containsKey("gres")
            && !record.containsKey("cfgtres"))
        || ((!nodes.isEmpty() || !record.isEmpty()) && CUT.matcher(unended).matches())) {
      nodes.lose("Slurm's last node is cut short.");
    }
    endRecord();
  }

  private void readLine(String line) {
    // scontrol prints the kernel as "OS=Linux 5.14.0 #1 SMP".
    String uncommented = line.contains("OS=") ? line : line.replaceFirst("#.*", "");
    Map<String, String> settings = new HashMap<>();
    for (Matcher setting = SETTING.matcher(uncommented); setting.find(); ) {
      settings.putIfAbsent(
          Ascii.toLowerCase(setting.group(1)),
          QUOTES.trimFrom(Objects.requireNonNullElse(setting.group(2), setting.group(3))));
    }
    boolean startsNode = Ascii.toLowerCase(line.stripLeading()).startsWith("nodename=");
    if (settings.containsKey("name")) {
      readDevice(settings);
    } else if (OTHER_RECORDS.stream().anyMatch(settings::containsKey)) {
      endRecord();
      inOtherRecord = true;
    } else if (startsNode || !inOtherRecord) {
      // grep may have left only the Gres lines.
      if (startsNode || (settings.containsKey("gres") && record.containsKey("gres"))) {
        endRecord();
      }
      inOtherRecord = false;
      hasGresLines |= !startsNode && settings.containsKey("gres") && record.containsKey("nodename");
      settings.forEach(record::putIfAbsent);
    }
  }

  /** Reads a line of gres.conf. Those without a node are of the machine that has the file. */
  private void readDevice(Map<String, String> settings) {
    String files = settings.getOrDefault("file", "");
    String type = settings.getOrDefault("type", "");
    boolean isGres = settings.containsKey("count") || settings.containsKey("multiplefiles");
    if ("gpu".equalsIgnoreCase(settings.get("name"))
        && (isGres || !files.isEmpty() || nodes.isModel(type))) {
      Integer count = Ints.tryParse(settings.getOrDefault("count", ""));
      Gres gres = new Gres(type, count != null ? count : HostLists.expand(files).size(), false);
      String node = settings.getOrDefault("nodename", "");
      (node.isEmpty() ? List.of(nodes.local()) : nodes.get(node))
          .forEach(it -> it.configured.add(gres));
    }
  }

  private void endRecord() {
    String name = record.getOrDefault("nodename", "");
    if (name.equalsIgnoreCase("DEFAULT")) {
      defaults.putAll(record);
    } else if (!name.isEmpty() || record.containsKey("gres")) {
      defaults.forEach(record::putIfAbsent);
      List<Gres> offered = Gres.parse(gres(), Gres.Source.SETTING);
      for (SlurmNodes.Node node : nodes.get(name)) {
        node.offered = offered.isEmpty() ? node.offered : offered;
        node.features = first("availablefeatures", "features", "feature", "activefeatures");
        node.arch = first("arch");
        node.resources = first("gres");
      }
    }
    record = new HashMap<>();
  }

  /** CfgTRES counts all GPUs as "gres/gpu=4", and those of a type again as "gres/gpu:a100=4". */
  private String gres() {
    String tracked = first("cfgtres");
    if (tracked.contains("gres/gpu:")) {
      tracked = tracked.replaceAll("gres/gpu=\\d+", "");
    }
    // In gres.conf, this says that there are GPUs without naming them.
    boolean detects =
        record.containsKey("nodename") && first("autodetect").matches("(?i)nvml|nvidia|rsmi");
    return record.getOrDefault("gres", detects ? "gpu" : tracked.replace('=', ':'));
  }

  private String first(String... keys) {
    for (String key : keys) {
      if (record.containsKey(key)) {
        return record.get(key);
      }
    }
    return "";
  }
}

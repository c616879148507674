package dev.kernelfit.parsers.clusters.kubernetes;

import dev.kernelfit.parsers.clusters.kubernetes.Kubernetes.Damage;
import dev.kernelfit.parsers.text.ToolRun;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Watches the lines of kubectl's descriptions and tables for a node that would go unnoticed. */
final class LostLines {
  private static final Pattern TABLE = Pattern.compile("NAME +STATUS +(?:ROLES|AGE) .*");
  private static final Pattern ROW =
      Pattern.compile(
          "([a-z0-9][a-z0-9.-]*+)(?: *+| +(?:Ready|NotReady|Unknown)\\b.*| +[RNU][a-zA-Z]*)");
  private static final Pattern DOCUMENT =
      Pattern.compile(
          "(?:apiVersion|items):.*| {0,4}\"(?:apiVersion|items)\":.*|\\{ ?\"(?:apiVersion|kind)\".*");
  private static final Pattern SECTION =
      Pattern.compile(
          "(?:Name|Namespace|Roles|Labels|Annotations|CreationTimestamp|Taints|Unschedulable|Lease|Conditions|Addresses"
              + "|Capacity|Allocatable|System Info|PodCIDRs?|ProviderID|ExternalID|Non-terminated Pods|Allocated resources"
              + "|Node-Local ResourceSlices|Events|API Version|Kind|Metadata|Spec):.*|\\s.*|");

  private final boolean standsAlone;
  private final Map<String, Integer> rows = new LinkedHashMap<>();
  private Optional<Damage> damage = Optional.empty();
  private int number;
  private String name = "";
  private boolean inTable;
  private boolean isInRow;
  private boolean describesResources;
  private int describedFrom;

  /**
   * @param standsAlone whether no other parser will see the text
   */
  LostLines(boolean standsAlone) {
    this.standsAlone = standsAlone;
  }

  void read(String line) {
    number++;
    Matcher row = ROW.matcher(line);
    isInRow = inTable && row.matches();
    if (isInRow) {
      name = row.group(1);
      rows.putIfAbsent(name, number);
      ToolRun.checkCount(rows.size());
      return;
    }
    inTable = TABLE.matcher(line).matches();
    if (line.startsWith("Name: ") || (!line.isEmpty() && "Name:".startsWith(line))) {
      describedFrom = number;
      name = line.substring(line.indexOf(':') + 1).strip();
    } else if (line.startsWith("Allocatable:")
        || line.startsWith("Spec:")
        || line.matches("Namespace: +\\S+")) {
      describesResources |= describedFrom > 0;
      describedFrom = 0;
    }
    if (damage.isEmpty()
        && (DOCUMENT.matcher(line).matches()
            || (standsAlone
                && !inTable
                && !SECTION.matcher(line).matches()
                && !line.contains("kubernetes.io/")))) {
      damage = Optional.of(new Damage(number, Kubernetes.FOREIGN));
    }
  }

  /**
   * Returns what is wrong, once the text has ended. Its last line is what follows its last line
   * end.
   */
  Optional<Damage> find(Cluster cluster) {
    if (isInRow && !cluster.showsGpu(name)) {
      return Optional.of(
          new Damage(
              number, "the last row has no line end and shows no GPU, so it may be cut short"));
    }
    if (describesResources && describedFrom > 0 && !cluster.showsGpu(name)) {
      return Optional.of(
          new Damage(describedFrom, "the description of the last node is cut short"));
    }
    rows.keySet().removeAll(cluster.names());
    return damage.or(
        () ->
            rows.values().stream()
                .findFirst()
                .map(
                    line ->
                        new Damage(
                            line,
                            "the text has no labels of this node; give the output of kubectl get nodes -o json")));
  }
}

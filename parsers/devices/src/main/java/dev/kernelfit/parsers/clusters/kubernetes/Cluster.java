package dev.kernelfit.parsers.clusters.kubernetes;

import com.google.common.collect.Maps;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gathers nodes and resource slices. A slice names each GPU, so it wins over its node's labels. */
final class Cluster {
  static final String FORMAT = "Kubernetes";

  private final List<ToolRun> nodes = new ArrayList<>();
  private final Map<String, ToolRun> slices = new LinkedHashMap<>();
  private int gpus;

  boolean isEmpty() {
    return nodes.isEmpty() && slices.isEmpty();
  }

  /**
   * Adds a node, its metadata, its labels or a slice. Other kinds of object are ignored. Returns
   * whether it shows a GPU.
   */
  boolean add(ApiObject object) {
    int before = gpus;
    ApiObject spec = object.at("spec");
    String kind = object.text("kind");
    if (kind.equals("ResourceSlice") || !spec.list("devices").isEmpty()) {
      String node = spec.text("nodeName");
      addSlice(
          node.isEmpty() ? spec.at("pool").text("name") : node,
          spec.text("driver"),
          spec.list("devices").stream().map(SliceDevices::attributesOf).toList());
    } else if (kind.equalsIgnoreCase("Node")
        || (kind.isEmpty() && !spec.json().has("containers"))) {
      ApiObject metadata = object.json().has("metadata") ? object.at("metadata") : object;
      ApiObject labels = metadata.json().has("labels") ? metadata.at("labels") : metadata;
      Map<String, String> facts = new LinkedHashMap<>(object.at("status").at("capacity").texts());
      facts.put(NodeLabels.ARCH, object.at("status").at("nodeInfo").text("architecture"));
      facts.putAll(
          Maps.filterEntries(
              metadata.at("annotations").texts(),
              it -> GpuSigns.isSign(it.getKey(), it.getValue())));
      object.at("status").at("allocatable").texts().forEach(facts::putIfAbsent);
      facts.putAll(labels.texts());
      if (kind.equalsIgnoreCase("Node")
          || object.at("status").json().has("capacity")
          || labels.texts().keySet().stream().anyMatch(NodeLabels::isKnown)) {
        addNode(metadata.text("name"), facts);
      }
    }
    return gpus > before;
  }

  /** Adds a node, given its labels and capacities in one map. Its name may be empty. */
  void addNode(String name, Map<String, String> facts) {
    ToolRun node = NodeLabels.read(name, facts);
    nodes.add(node);
    count(node.gpus.size());
    ToolRun.checkCount(nodes.size());
  }

  void addSlice(String node, String driver, List<Map<String, String>> devices) {
    ToolRun listing = slices.computeIfAbsent(node, Cluster::node);
    int before = listing.gpus.size();
    devices.forEach(attributes -> SliceDevices.add(listing, driver, attributes));
    count(listing.gpus.size() - before);
    ToolRun.checkCount(slices.size());
  }

  boolean showsGpu(String name) {
    return nodes.stream().anyMatch(it -> name.equals(it.host) && !it.gpus.isEmpty());
  }

  Set<@Nullable String> names() {
    Set<@Nullable String> names = new HashSet<>(slices.keySet());
    nodes.forEach(node -> names.add(node.host));
    return names;
  }

  private void count(int more) {
    gpus += more;
    // A GPU may be seen twice, in a label and in a slice.
    ToolRun.checkCount(gpus / 2);
  }

  static ToolRun node(String name) {
    ToolRun listing = new ToolRun(FORMAT, 0);
    listing.host = name.isEmpty() ? null : name;
    listing.isNode = true;
    return listing;
  }

  List<ToolRun> listings() {
    Map<String, ToolRun> unmatched = new HashMap<>(slices);
    for (ToolRun node : nodes) {
      ToolRun slice = node.host == null ? null : unmatched.remove(node.host);
      if (slice != null) {
        Set<@Nullable Vendor> vendors =
            slice.gpus.stream().map((Sighting gpu) -> gpu.vendor).collect(Collectors.toSet());
        node.gpus.removeIf(gpu -> vendors.contains(gpu.vendor));
        node.gpus.addAll(slice.gpus);
        if (!slice.gpus.isEmpty()) {
          node.missingGpus.clear();
        }
        node.driver = slice.driver != null ? slice.driver : node.driver;
        node.cuda = slice.driver != null ? slice.cuda : node.cuda;
        node.warnings.addAll(slice.warnings);
      }
    }
    List<ToolRun> all = new ArrayList<>(nodes);
    slices.forEach(
        (name, slice) -> {
          if (unmatched.containsKey(name)) {
            all.add(slice);
          }
        });
    return all;
  }
}

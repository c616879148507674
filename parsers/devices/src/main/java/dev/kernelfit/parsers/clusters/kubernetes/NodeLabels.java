package dev.kernelfit.parsers.clusters.kubernetes;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.names.CloudInstance;
import dev.kernelfit.core.names.GpuCatalog;
import dev.kernelfit.core.names.GpuIdentity;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * From a node's labels and capacities to its GPUs. The vendors' labels come first, then the clouds'
 * accelerator labels, then the instance type. See docs/fleets.md.
 */
final class NodeLabels {
  static final String ARCH = "kubernetes.io/arch";

  private static final String NVIDIA = "nvidia.com/";
  private static final List<String> AMD = List.of("amd.com/gpu.", "beta.amd.com/gpu.");
  private static final List<String> CLOUD_MODELS =
      List.of(
          "cloud.google.com/gke-accelerator",
          "karpenter.k8s.aws/instance-gpu-name",
          "eks.amazonaws.com/instance-gpu-name",
          "karpenter.azure.com/sku-gpu-name",
          "k8s.amazonaws.com/accelerator",
          "cluster-api/accelerator");
  private static final List<String> CLOUD_COUNTS =
      List.of(
          "karpenter.k8s.aws/instance-gpu-count",
          "eks.amazonaws.com/instance-gpu-count",
          "karpenter.azure.com/sku-gpu-count");
  private static final List<String> CLOUD_VENDORS =
      List.of(
          "karpenter.k8s.aws/instance-gpu-manufacturer",
          "eks.amazonaws.com/instance-gpu-manufacturer",
          "karpenter.azure.com/sku-gpu-manufacturer",
          "kubernetes.azure.com/accelerator",
          "accelerator");
  private static final Pattern SUFFIXES = Pattern.compile("-MIG-.*|-SHARED$");

  private final Map<String, String> facts;
  private final ToolRun node;

  private NodeLabels(String name, Map<String, String> facts) {
    this.facts = facts;
    this.node = Cluster.node(name.isEmpty() ? get("kubernetes.io/hostname") : name);
  }

  /** Returns whether a key shows that its map is a node's labels. */
  static boolean isKnown(String key) {
    return key.startsWith(NVIDIA + "gpu.")
        || key.startsWith(NVIDIA + "mig-")
        || key.contains("amd.com/gpu.")
        || key.endsWith(ARCH)
        || key.endsWith("kubernetes.io/hostname")
        || key.endsWith("kubernetes.io/instance-type")
        || CLOUD_MODELS.contains(key)
        || (CLOUD_VENDORS.contains(key) && key.contains("/"));
  }

  static ToolRun read(String name, Map<String, String> facts) {
    return new NodeLabels(name, facts).read();
  }

  private ToolRun read() {
    String type = get("node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type");
    Optional<CloudInstance> instance = CloudInstance.find(type);
    readNvidia();
    readAmd();
    if (node.gpus.isEmpty()) {
      readCloud(instance);
    }
    if (node.gpus.isEmpty()) {
      GpuSigns.read(facts, node);
    }
    for (Vendor vendor : List.of(Vendor.NVIDIA, Vendor.AMD)) {
      if (node.gpus.stream().noneMatch(gpu -> gpu.vendor == vendor) && showsGpuOf(vendor)) {
        add(vendor, 0, gpu -> gpu.nameByPciId(""));
        node.missingGpus.clear();
      }
    }
    if (node.gpus.isEmpty()
        && type.matches("(?i)(?:[gp]\\d[\\w-]*\\.|standard_n[cdvg]\\d|[bv]m\\.gpu).*")) {
      node.missingGpus.add(
          Machine.Failure.of(
              Cause.UNKNOWN_DEVICE,
              "The GPU of "
                  + type
                  + " is not known; give the output of nvidia-smi or rocminfo on this node."));
    }
    node.cpu = Values.cpu(get(ARCH, "beta." + ARCH));
    if (node.cpu == null) {
      node.cpu = instance.map(CloudInstance::cpu).orElse(null);
    }
    String os = get("kubernetes.io/os", "beta.kubernetes.io/os");
    if (!os.isEmpty()) {
      node.os = os.equals("windows") ? HostOs.WINDOWS : HostOs.LINUX;
    }
    return node;
  }

  private void readNvidia() {
    String driver = version("cuda.driver", "major", "minor", "revision", "rev");
    if (!driver.isEmpty()) {
      node.setDriverOrBranch(driver);
    }
    // This is the driver's CUDA version, whatever the label's name says.
    String cuda = version("cuda.runtime", "major", "minor");
    if (cuda.contains(".")) {
      node.setCuda(cuda);
    }
    // The strategy "mixed" labels each MIG profile apart.
    String slice =
        facts.keySet().stream()
            .filter(key -> key.startsWith(NVIDIA + "mig-") && key.endsWith(".product"))
            .findFirst()
            .orElse("");
    String product = get(NVIDIA + "gpu.product", slice);
    String major = get(NVIDIA + "gpu.compute.major");
    String minor = get(NVIDIA + "gpu.compute.minor");
    boolean hasCapability = !major.isEmpty() && !minor.isEmpty();
    if (product.isEmpty() && !hasCapability) {
      return;
    }
    if (product.contains("-MIG-INVALID")) {
      node.warnings.add(product + " means that the node's MIG setup is invalid; pods get no GPU");
    }
    add(
        Vendor.NVIDIA,
        number(NVIDIA + "gpu.count"),
        gpu -> {
          gpu.name = SUFFIXES.matcher(product).replaceFirst("");
          gpu.mig = (product.contains("-MIG-") || !slice.isEmpty()) ? true : null;
          gpu.memoryBytes = Values.bytes(get(NVIDIA + "gpu.memory"), "MiB");
          if (hasCapability) {
            node.setArchitecture(gpu, major + "." + minor);
          }
          if (gpu.name.isEmpty() && gpu.architecture == null) {
            gpu.nameByPciId("");
          }
        });
  }

  /** Joins the parts of a version, which has keys of two generations. */
  private String version(String prefix, String... parts) {
    String full = get(NVIDIA + prefix + "-version.full");
    StringBuilder joined = new StringBuilder();
    for (int i = 0; i < Math.min(parts.length, 3); i++) {
      String older = parts[i == 2 ? 3 : i];
      String part = get(NVIDIA + prefix + "-version." + parts[i], NVIDIA + prefix + "." + older);
      if (part.isEmpty()) {
        break;
      }
      joined.append(i == 0 ? "" : ".").append(part);
    }
    return full.isEmpty() ? joined.toString() : full;
  }

  private void readAmd() {
    Map<String, Integer> ids = amdValues("device-id");
    Map<String, Integer> names = amdValues("product-name");
    // With several models, nothing says which name goes with which id.
    boolean byName = names.size() > ids.size();
    (byName ? names : ids)
        .forEach(
            (value, count) ->
                add(
                    Vendor.AMD,
                    count > 0 || names.size() + ids.size() <= 2 ? count : 1,
                    gpu -> {
                      gpu.nameByPciId(byName ? "" : value);
                      if (byName || (names.size() == 1 && ids.size() == 1)) {
                        gpu.name =
                            (byName ? value : names.keySet().iterator().next()).replace('_', ' ');
                      }
                      if (ids.size() <= 1 && names.size() <= 1) {
                        gpu.memoryBytes = Values.bytesWithUnit(get("amd.com/gpu.vram"), "");
                      }
                    }));
    node.amdDriver = amdValues("driver-version").keySet().stream().findFirst().orElse(null);
  }

  /** Reads "device-id=74a1" and "device-id.74a1=8". A count of 0 is "not said". */
  private Map<String, Integer> amdValues(String property) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    for (String domain : AMD) {
      String prefix = domain + property;
      facts.forEach(
          (key, value) -> {
            if (key.equals(prefix) && !value.isEmpty()) {
              counts.putIfAbsent(value, 0);
            } else if (key.startsWith(prefix + ".")) {
              counts.put(key.substring(prefix.length() + 1), number(key));
            }
          });
    }
    return counts;
  }

  private void readCloud(Optional<CloudInstance> instance) {
    List<String> labels = CLOUD_MODELS.stream().map(this::get).filter(it -> !it.isEmpty()).toList();
    List<String> names =
        Stream.of(
                labels.stream(),
                instance.stream().map(CloudInstance::gpu),
                Stream.of(get("accelerator")))
            .flatMap(stream -> stream)
            .filter(name -> !name.isEmpty())
            .toList();
    for (String name : names) {
      Optional<GpuIdentity> known = GpuCatalog.find(name).filter(GpuIdentity::hasArchitecture);
      if (known.isPresent()) {
        addCloudGpus(known.get().vendor(), name);
        return;
      }
    }
    // These labels also name Inferentia and other accelerators that are no GPU.
    for (String name : labels) {
      GpuCatalog.vendorOf(name + " " + get(CLOUD_VENDORS.toArray(String[]::new)))
          .filter(vendor -> node.gpus.isEmpty())
          .ifPresent(vendor -> addCloudGpus(vendor, name));
    }
  }

  private void addCloudGpus(Vendor vendor, String name) {
    boolean isSliced = !get("cloud.google.com/gke-gpu-partition-size").isEmpty();
    add(
        vendor,
        number(CLOUD_COUNTS.toArray(String[]::new)),
        gpu -> {
          gpu.name = name;
          gpu.mig = isSliced ? true : null;
        });
  }

  /** Returns whether there is a GPU, though nothing may say which. */
  private boolean showsGpuOf(Vendor vendor) {
    boolean isNvidia = vendor == Vendor.NVIDIA;
    if (CLOUD_VENDORS.stream().anyMatch(key -> get(key).equalsIgnoreCase(vendor.name()))) {
      return true;
    }
    return facts.keySet().stream()
        .filter(key -> !get(key).isEmpty() && !get(key).equals("0") && !get(key).equals("false"))
        .anyMatch(
            key ->
                isNvidia
                    ? (key.startsWith(NVIDIA + "gpu") && !key.startsWith(NVIDIA + "gpu.deploy"))
                        || key.startsWith(NVIDIA + "mig-")
                        || key.endsWith("10de.present")
                    : key.contains("amd.com/gpu") || key.endsWith("kubernetes.io/amd-gpu"));
  }

  /** Adds as many GPUs as a label counts, or else as the node offers, and at least one. */
  private void add(Vendor vendor, int labelled, Consumer<Sighting> describe) {
    int offered =
        vendor == Vendor.AMD
            ? number("amd.com/gpu")
            : number(NVIDIA + "gpu")
                / Math.max(
                    1,
                    number(
                        NVIDIA + "gpu.replicas",
                        "cloud.google.com/gke-max-shared-clients-per-gpu"));
    node.addAlike(vendor, labelled > 0 ? labelled : offered, describe);
  }

  /** Returns the first of these that has a value, or "". */
  private String get(String... keys) {
    for (String key : keys) {
      String value = facts.get(key);
      if (value != null && !value.isEmpty()) {
        return value;
      }
    }
    return "";
  }

  private int number(String... keys) {
    return Objects.requireNonNullElse(
        Ints.tryParse(CharMatcher.whitespace().trimFrom(get(keys))), 0);
  }
}

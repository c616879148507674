package dev.kernelfit.parsers.clusters.kubernetes;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.names.GpuCatalog;
import dev.kernelfit.core.names.GpuIdentity;
import dev.kernelfit.parsers.text.ToolRun;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds GPUs in labels, annotations and resources that a site or a scheduler names as it likes. */
final class GpuSigns {
  // The vendors also make network cards, and the GPU operator labels the nodes that it stays off.
  private static final Pattern KEY =
      Pattern.compile(
          "(?i)(?!.*(?:gpu\\.deploy|non?-?gpu|rdma|mlnx|mofed|sriov|hostdev|network\\.nvidia|nic-))"
              + "(?:.*(?:gpu|nvidia|cuda|rocm|pci-\\w*10de).*)");
  private static final Pattern KIND_OF_NODE =
      Pattern.compile(
          "(?i).*(?:pool|group|role|type|class|accelerator|model|product|gpu)(?:-?name)?");
  private static final Pattern ABSENT =
      Pattern.compile("(?i)0|false|no|none|off|disabled|non?-?gpu.*");
  private static final Pattern MODEL = Pattern.compile("(?i)(?=.*[a-z]).*\\d.*");
  private static final Pattern IN_AKASH_KEY = Pattern.compile("\\.model\\.([^.]+)$");
  private static final Pattern IN_HAMI_VALUE =
      Pattern.compile("[,\"](NVIDIA[- ][^,\"]{1,80})[,\"]");
  private static final Pattern WELL_KNOWN_MODEL =
      Pattern.compile("(?i)(?:[abhv][12]00|mi[23]\\d\\dx?|t4|l4|l40s?|a10g?|rtx.*)(?:[-_].*)?");

  private GpuSigns() {}

  static boolean isSign(String key, String value) {
    // Only a role is a label without a value.
    if (ABSENT.matcher(value).matches() || (value.isEmpty() && !key.startsWith("node-role."))) {
      return false;
    }
    return KEY.matcher(key).matches()
        || WELL_KNOWN_MODEL.matcher(lastPart(key)).matches()
        || (KIND_OF_NODE.matcher(key).matches()
            && (KEY.matcher(value).matches() || WELL_KNOWN_MODEL.matcher(value).matches()));
  }

  /** Adds the GPUs that the signs name, or else says that the node has some. */
  static void read(Map<String, String> facts, ToolRun node) {
    Map<String, String> signs =
        new TreeMap<>(Maps.filterEntries(facts, it -> isSign(it.getKey(), it.getValue())));
    Map<Object, String> models = new HashMap<>();
    signs.forEach(
        (key, value) ->
            names(key, value)
                .forEach(
                    name ->
                        GpuCatalog.find(name)
                            .filter(GpuIdentity::hasArchitecture)
                            .ifPresent(
                                known -> {
                                  if (models.putIfAbsent(known.architectures(), name) == null) {
                                    Integer count =
                                        IN_AKASH_KEY.matcher(key).find()
                                            ? Ints.tryParse(value)
                                            : null;
                                    node.addAlike(
                                        known.vendor(),
                                        count == null ? 1 : count,
                                        gpu -> gpu.name = name);
                                  }
                                })));
    if (models.isEmpty() && !signs.isEmpty()) {
      node.missingGpus.add(
          Machine.Failure.of(
              Cause.UNKNOWN_DEVICE,
              Ascii.truncate(signs.keySet().iterator().next(), 100, "...")
                  + " shows a GPU without its model; give the output of nvidia-smi or rocminfo on this node."));
    }
  }

  private static Stream<String> names(String key, String value) {
    return Stream.of(
            IN_AKASH_KEY.matcher(key).results().map(it -> it.group(1)),
            IN_HAMI_VALUE
                .matcher(value)
                .results()
                .map(it -> it.group(1).replaceFirst("^NVIDIA-", "")),
            Stream.of(lastPart(key), KIND_OF_NODE.matcher(key).matches() ? value : ""))
        .flatMap(names -> names)
        .filter(name -> name.length() < 100 && MODEL.matcher(name).matches());
  }

  private static String lastPart(String key) {
    return key.substring(key.indexOf('/') + 1);
  }
}

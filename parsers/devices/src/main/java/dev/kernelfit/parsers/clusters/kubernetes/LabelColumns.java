package dev.kernelfit.parsers.clusters.kubernetes;

import com.google.common.base.Ascii;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Reads {@code kubectl get nodes -L}, which heads a label's column with its key, less the domain.
 */
final class LabelColumns {
  static final Pattern HEADER =
      Pattern.compile(
          "(?m)^ *+NAME +STATUS .{0,999} (?:GPU\\.PRODUCT|GPU\\.COMPUTE\\.MAJOR|INSTANCE-TYPE|GKE-ACCELERATOR"
              + "|INSTANCE-GPU-NAME|GPU\\.DEVICE-ID)\\b");

  private static final Pattern TITLE = Pattern.compile("\\S+");
  private static final Map<String, String> DOMAINS =
      Map.of(
          "instance-type", "node.kubernetes.io/",
          "arch", "kubernetes.io/",
          "os", "kubernetes.io/",
          "gke-accelerator", "cloud.google.com/",
          "instance-gpu-name", "karpenter.k8s.aws/",
          "instance-gpu-count", "karpenter.k8s.aws/",
          "gpu.device-id", "amd.com/",
          "gpu.product-name", "amd.com/",
          "gpu.vram", "amd.com/",
          "gpu.driver-version", "amd.com/");

  private final Cluster cluster;
  private List<MatchResult> titles = List.of();

  LabelColumns(Cluster cluster) {
    this.cluster = cluster;
  }

  /**
   * Returns whether the line belongs to such a table. Cells may be empty, so their place counts.
   */
  boolean read(String line) {
    if (line.contains("NAME ") && HEADER.matcher(line).lookingAt() && !line.contains(" LABELS")) {
      titles = TITLE.matcher(line).results().toList();
      return true;
    }
    if (titles.isEmpty() || !(line.contains("Ready") || line.contains(" Unknown "))) {
      return false;
    }
    List<String> words = TITLE.matcher(line).results().map(MatchResult::group).toList();
    Map<String, String> labels = new HashMap<>();
    for (int i = 1; i < titles.size(); i++) {
      String key = Ascii.toLowerCase(titles.get(i).group());
      int end = i + 1 < titles.size() ? titles.get(i + 1).start() : line.length();
      String cell =
          words.size() == titles.size()
              ? words.get(i)
              : line.substring(
                      Math.min(titles.get(i).start(), line.length()), Math.min(end, line.length()))
                  .strip();
      labels.put(
          DOMAINS.getOrDefault(key, key.matches("(gpu|cuda|mig).*") ? "nvidia.com/" : "") + key,
          cell);
    }
    cluster.addNode(words.get(0), labels);
    return true;
  }
}

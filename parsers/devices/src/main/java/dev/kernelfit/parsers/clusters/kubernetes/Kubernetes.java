package dev.kernelfit.parsers.clusters.kubernetes;

import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ToolRun;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what kubectl prints about nodes and resource slices, as a stream. */
public final class Kubernetes {
  /** Where and why a listing stops making sense. The nodes above it are kept. */
  public record Damage(int line, String reason) {}

  /** A listing for each node with GPUs. A text that lists no node has neither, nor damage. */
  public record Result(List<ToolRun> listings, Optional<Damage> damage) {}

  static final String FOREIGN =
      "this is no part of the listing above; give each listing in a file of its own";

  private static final Pattern KIND =
      Pattern.compile("kind\"?: ?\"?(?:Node|ResourceSlice)(?:List)?\\b");
  private static final Pattern DESCRIPTION =
      Pattern.compile("(?m)^Name: +\\S+\\s+Roles: |^NAME .* LABELS\\s|^Kind: +ResourceSlice");
  private static final List<String> DOMAINS =
      List.of(
          "kubernetes.io/",
          "nvidia.com",
          "amd.com/",
          "cloud.google.com/",
          "karpenter.",
          "amazonaws.com/",
          "kubernetes.azure.com/");
  private static final Pattern DOCUMENT =
      Pattern.compile(
          "(?m)^[ >]{0,40}+(?:([\\[{])\\s{0,99}+[\"{]"
              + "|(?:- )?(?:apiVersion|kind|items|metadata|spec|labels):(?:\\s|$)"
              + "|(?:- )?name: \\S+\\s+labels:)");

  private Kubernetes() {}

  /** Returns whether a text that starts so is a listing of Kubernetes, and nothing else. */
  public static boolean startsListing(String head) {
    return mentionsKubernetes(head)
        && (KIND.matcher(head).find() || DESCRIPTION.matcher(head).find());
  }

  /**
   * Reads the nodes in a text, and leaves the stream open.
   *
   * @param head the start of the text, or all of it, which decides the format
   * @param text the text from its start
   * @param standsAlone whether no other parser will see the text, so that all else in it is damage
   */
  public static Result read(String head, Reader text, boolean standsAlone) throws IOException {
    if (!mentionsKubernetes(head)) {
      return new Result(List.of(), Optional.empty());
    }
    Cluster cluster = new Cluster();
    Matcher document = DOCUMENT.matcher(head);
    Optional<Damage> damage = Optional.empty();
    LostLines lost = new LostLines(standsAlone);
    // A description may hold JSON in an annotation.
    if (document.find() && !DESCRIPTION.matcher(head).region(0, document.start()).find()) {
      new Descriptions(cluster, lost)
          .read(new PastedLines(new StringReader(head.substring(0, document.start())), 0));
      Reader lines = new PastedLines(text, document.start());
      ObjectTrees trees = new ObjectTrees(cluster);
      damage =
          document.group(1) != null ? Tokens.readJson(lines, trees) : Tokens.readYaml(lines, trees);
      // The document may have been another program's.
      Matcher below = DESCRIPTION.matcher(head);
      if (cluster.isEmpty()
          && !standsAlone
          && !KIND.matcher(head).find()
          && (below.find() || below.usePattern(LabelColumns.HEADER).find(0))) {
        damage = Optional.empty();
        lost = new LostLines(standsAlone);
        new Descriptions(cluster, lost)
            .read(new PastedLines(new StringReader(head), below.start()));
      }
    } else {
      new Descriptions(cluster, lost).read(new PastedLines(text, 0));
    }
    boolean isListing = !cluster.isEmpty() || KIND.matcher(head).find();
    return new Result(
        cluster.listings(),
        (damage.isPresent() ? damage : lost.find(cluster)).filter(it -> isListing));
  }

  private static boolean mentionsKubernetes(String head) {
    return DOMAINS.stream().anyMatch(head::contains)
        || (head.contains("STATUS") && LabelColumns.HEADER.matcher(Paste.clean(head)).find())
        || (head.contains("Roles:") && DESCRIPTION.matcher(head).find())
        || (head.contains("apiVersion") && KIND.matcher(head).find());
  }
}

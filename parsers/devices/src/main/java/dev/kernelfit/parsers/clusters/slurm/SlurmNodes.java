package dev.kernelfit.parsers.clusters.slurm;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.names.GpuCatalog;
import dev.kernelfit.core.names.GpuIdentity;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.devices.names.DeviceDescriptions;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gathers what Slurm says of each node, and finds the models behind a site's names. */
final class SlurmNodes {
  private static final Pattern MIG_PROFILE = Pattern.compile("(?:^|[_-])[1-7]g(?:[._]\\d+gb.*)?$");
  // What sites add to a model: a prefix in a feature, and memory or packaging without a unit.
  private static final Pattern FITTINGS =
      Pattern.compile(
          "^gpu(?:_sku|_model|_type)?[:_-]?|[_-](?:12|16|24|32|40|48|80|94|96|141)$"
              + "|(?<=\\d)[_-]?(?:nvlink|nv|sxm\\d?|pcie?)\\b");

  private static final Pattern SIGN =
      Pattern.compile(
          "(?i)(?:^|,)(?!non?[-_]?gpu)(?:[^,:]*(?:gpu|nvidia|cuda)[^,:]*|shard|mps)(?:,|$|:(?!0))");
  private static final Pattern NO_FEATURE = Pattern.compile("\\(null\\)|N/A|");

  static final class Node {
    /** From Gres=, or a column of sinfo. */
    List<Gres> offered = List.of();

    /** From the lines of gres.conf. */
    final List<Gres> configured = new ArrayList<>();

    /** The list of resources as it is spelled. */
    String resources = "";

    boolean isListCut;
    String features = "";
    String arch = "";
  }

  private record Model(String name, GpuIdentity identity) {}

  private final Map<String, Node> named = new LinkedHashMap<>();
  private final List<Node> unnamed = new ArrayList<>();
  private final Map<String, Optional<Model>> models = new HashMap<>();
  private @Nullable Node local;
  private final Set<Machine.Failure> lost = new LinkedHashSet<>();
  private final Set<Machine.Failure> strays = new LinkedHashSet<>();
  private int mentions;

  boolean isEmpty() {
    return mentions == 0;
  }

  /** Records why the text may lack a node. */
  void lose(String why) {
    lost.add(Machine.Failure.of(Cause.UNKNOWN_DEVICE, why));
  }

  /** Records a line that follows a node's, and is not Slurm's. */
  void stray(String line) {
    if (strays.size() < 100
        && !line.isBlank()
        && !Paste.isRemark(line)
        && !DeviceDescriptions.namesGpu(line)) {
      strays.add(
          Machine.Failure.of(
              Cause.UNKNOWN_DEVICE,
              "The line "
                  + quoted(line)
                  + " of Slurm's listing is not understood, and may be a node."));
    }
  }

  boolean has(String node) {
    return named.containsKey(node);
  }

  static String quoted(String text) {
    return "\"" + Ascii.truncate(text.strip(), 100, "...") + "\"";
  }

  /** Returns the machine that the text is from. */
  Node local() {
    if (local == null) {
      local = get("").get(0);
    }
    return local;
  }

  /** Returns the nodes of a folded list, or a new one without a name for "". */
  List<Node> get(String hostList) {
    Cancellation.stopIfInterrupted();
    List<Node> nodes = new ArrayList<>();
    for (String name : HostLists.expand(hostList)) {
      nodes.add(named.computeIfAbsent(name, it -> new Node()));
    }
    if (nodes.isEmpty()) {
      nodes.add(new Node());
      unnamed.addAll(nodes);
    }
    // A node is listed once for each of its partitions, or of its GPUs.
    mentions += nodes.size();
    ToolRun.checkCount(Math.max(named.size() + unnamed.size(), mentions / 32));
    return nodes;
  }

  List<ToolRun> listings() {
    List<ToolRun> listings = new ArrayList<>();
    int gpus = 0;
    List<Map.Entry<String, Node>> all = new ArrayList<>(named.entrySet());
    unnamed.forEach(node -> all.add(Map.entry("", node)));
    for (Map.Entry<String, Node> entry : all) {
      Node node = entry.getValue();
      ToolRun listing = new ToolRun("Slurm", 0);
      listing.isNode = true;
      listing.host = entry.getKey().isEmpty() ? null : entry.getKey();
      listing.cpu = Values.cpu(node.arch);
      boolean isConfigured =
          !hasType(node.offered) && (hasType(node.configured) || node.offered.isEmpty());
      List<Gres> resources = isConfigured ? node.configured : node.offered;
      boolean isOneType = resources.stream().map(Gres::type).distinct().count() == 1;
      resources.forEach(gres -> add(gres, isOneType ? node.features : "", listing));
      if (resources.isEmpty()
          && !node.resources.contains("gpu:0")
          && SIGN.matcher(node.resources + "," + node.features).find()) {
        add(new Gres("", 1, false), node.features, listing);
      }
      listing.features =
          Splitter.on(',')
              .splitToStream(node.features)
              .filter(NO_FEATURE.asMatchPredicate().negate())
              .toList();
      if (node.isListCut) {
        listing.warnings.add(
            "sinfo cut a list of GPUs short, so a node may have more types; give %G no width");
      }
      listings.add(listing);
      gpus += listing.gpus.size();
      ToolRun.checkCount(gpus);
    }
    for (boolean isLeftOver : List.of(false, true)) {
      ToolRun rest = new ToolRun("Slurm", 0);
      rest.isNode = true;
      rest.isLeftOver = isLeftOver;
      if (rest.missingGpus.addAll(isLeftOver ? strays : lost)) {
        listings.add(rest);
      }
    }
    return listings;
  }

  private static boolean hasType(List<Gres> resources) {
    return resources.stream().anyMatch(gres -> !gres.type().isEmpty());
  }

  boolean isModel(String type) {
    return model(type).isPresent();
  }

  private void add(Gres gres, String features, ToolRun listing) {
    Optional<Model> byType = gres.isCut() ? Optional.empty() : model(gres.type());
    Optional<Model> model = byType.or(() -> modelAmong(features));
    Optional<Vendor> vendor =
        model
            .map(it -> it.identity().vendor())
            .or(() -> gres.isCut() ? Optional.empty() : GpuCatalog.vendorOf(gres.type()))
            .or(
                () ->
                    GpuCatalog.ofGeneration(gres.type()).isEmpty()
                        ? Optional.empty()
                        : Optional.of(Vendor.NVIDIA));
    if (vendor.isEmpty()) {
      listing.missingGpus.add(Machine.Failure.of(Cause.UNKNOWN_DEVICE, whyUnknown(gres)));
      return;
    }
    listing.addAlike(
        vendor.get(),
        gres.count(),
        gpu -> {
          gpu.name = model.map(Model::name).orElse(gres.type());
          gpu.mig = MIG_PROFILE.matcher(Ascii.toLowerCase(gres.type())).find() ? true : null;
        });
  }

  private static String whyUnknown(Gres gres) {
    String type = Ascii.truncate(gres.type(), 60, "...");
    if (gres.isCut()) {
      return "sinfo cut the GPU's type at \"gpu:" + type + "\"; run sinfo -N -o \"%N %G %f\".";
    }
    return (type.isEmpty()
            ? "Slurm names no GPU model"
            : "Slurm's type \"" + type + "\" is no known GPU")
        + "; give the output of nvidia-smi or rocminfo on this node.";
  }

  /** Features name processors and servers too, so they count only if they agree. */
  private Optional<Model> modelAmong(String features) {
    List<Model> found =
        Splitter.on(',')
            .splitToStream(features)
            .filter(
                feature -> feature.length() < 64 && feature.matches("(?i).*[a-z].*\\d.*|.*\\dti"))
            .flatMap(feature -> model(feature).stream())
            .toList();
    return found.stream().map(it -> it.identity().architectures()).distinct().count() == 1
        ? Optional.of(found.get(0))
        : Optional.empty();
  }

  private Optional<Model> model(String type) {
    return models.computeIfAbsent(type, SlurmNodes::lookUp);
  }

  private static Optional<Model> lookUp(String type) {
    Cancellation.stopIfInterrupted();
    String whole = MIG_PROFILE.matcher(Ascii.toLowerCase(type)).replaceFirst("");
    String bare = FITTINGS.matcher(whole).replaceAll("");
    for (String name : List.of(whole, bare)) {
      // A generation such as "ampere", or a chip's family, is no model.
      if (CharMatcher.inRange('0', '9').matchesAnyOf(name) || name.contains("titan")) {
        Optional<GpuIdentity> known = GpuCatalog.find(name).filter(GpuIdentity::hasArchitecture);
        if (known.isPresent()) {
          return Optional.of(new Model(name.equalsIgnoreCase(type) ? type : name, known.get()));
        }
      }
    }
    return Optional.empty();
  }
}

package dev.kernelfit.parsers.inventory;

import static dev.kernelfit.core.Unread.Kind.BAD_INPUT;
import static dev.kernelfit.core.Unread.Kind.NOT_EXAMINED;

import dev.kernelfit.core.Location;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.paths.LinkedTree;
import dev.kernelfit.core.paths.MemberPaths;
import dev.kernelfit.parsers.files.Entry;
import dev.kernelfit.parsers.files.UnreadableException;
import dev.kernelfit.parsers.files.image.ImageDocuments;
import dev.kernelfit.parsers.files.image.ImageIndex;
import dev.kernelfit.parsers.files.image.LoaderConfig;
import dev.kernelfit.parsers.files.image.Manifest;
import dev.kernelfit.parsers.files.image.MergedTree;
import dev.kernelfit.parsers.inventory.Listing.Item;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Makes container images of what a tree held. Manifests often come last, so every layer has been
 * read by then as a tar archive of its own. Here those findings give way to the merged tree's.
 */
final class Images implements ImageIndex.Parts {

  /** A file of a layer, and the name of that layer. */
  private record Source(String layerName, String path, Findings findings) {}

  private final NavigableMap<String, Item> items;
  private final String folder;
  private final UnaryOperator<String> naming;
  private final Findings out;
  private final Set<String> used = new HashSet<>();
  private final Map<String, IOException> problems = new LinkedHashMap<>();

  private Images(
      NavigableMap<String, Item> items, String folder, UnaryOperator<String> naming, String root) {
    this.items = items;
    this.folder = folder;
    this.naming = naming;
    this.out = new Findings(root);
  }

  /** Replaces the parts of each image in the listing of a tree that has this name. */
  static void assemble(Listing listing, String name, UnaryOperator<String> naming)
      throws IOException {
    Map<String, Item> starts = new LinkedHashMap<>();
    NavigableMap<String, Item> items = new TreeMap<>();
    for (Item item : listing.items()) {
      String path = item.entry().path();
      if (item.findings().document != null && ImageDocuments.isStart(MemberPaths.fileName(path))) {
        starts.putIfAbsent(MemberPaths.folder(path), item);
      }
    }
    if (!starts.isEmpty()) {
      listing.items().forEach(item -> items.put(item.entry().path(), item));
    }
    Set<String> used = new HashSet<>();
    for (Map.Entry<String, Item> start : starts.entrySet()) {
      String folder = start.getKey();
      String root = folder.isEmpty() ? name : naming.apply(MemberPaths.clean(folder));
      Images images = new Images(items, folder, naming, root);
      images.read();
      start.getValue().findings().addAll(images.out);
      used.addAll(images.used);
    }
    listing.items().removeIf(item -> used.contains(item.entry().path()));
    listing.items().forEach(item -> item.findings().document = null);
  }

  private void read() throws IOException {
    ImageIndex index = ImageIndex.read(this);
    problems.putAll(index.problems());
    List<String> labels = labels(index.manifests());
    for (int i = 0; i < labels.size(); i++) {
      Location root = Location.parse(out.name);
      merge(index.manifests().get(i), labels.size() == 1 ? root : root.member(labels.get(i)));
    }
    problems.forEach((path, problem) -> out.addFailure(naming.apply(folder + path), problem));
    for (String path : inFolder().keySet()) {
      if (index.isBlob(path.substring(folder.length()))
          || (!used.isEmpty() && used.contains(follow(path)))) {
        used.add(path);
      }
    }
  }

  /** Tells several images apart by as little as does so: platform, tag, both, or a number. */
  private static List<String> labels(List<Manifest> all) {
    boolean byTag = all.stream().map(Manifest::tag).distinct().count() > 1;
    boolean byPlatform = !byTag || all.stream().map(Manifest::platform).distinct().count() > 1;
    List<String> labels = new ArrayList<>();
    for (Manifest it : all) {
      String label = ((byTag ? it.tag() : "") + " " + (byPlatform ? it.platform() : "")).strip();
      boolean isTaken = label.isEmpty() || labels.contains(label);
      labels.add(isTaken ? label + "#" + (labels.size() + 1) : label);
    }
    return labels;
  }

  private void merge(Manifest manifest, Location root) throws IOException {
    MergedTree<Source> tree = new MergedTree<>();
    for (Manifest.Layer layer : manifest.layers()) {
      used.add(follow(folder + layer.path()));
      try {
        Findings file = find(layer.path()).orElseGet(() -> new Findings(""));
        MergedTree<Source> into = tree;
        Listing listing = checked(layer, file);
        into.startLayer();
        listing.replay(
            (entry, item) ->
                into.add(
                    entry,
                    item == null ? null : new Source(file.name, entry.path(), item.findings())));
      } catch (UnreadableException e) {
        problems.put(layer.path(), e);
        tree = new MergedTree<>(); // this layer may delete or replace anything below it
      }
    }
    addFiles(tree, root);
    out.images.add(
        manifest.config().toBuilder()
            .root(root)
            .loaderFolders(LoaderConfig.folders(tree, it -> it.findings().loaderLines))
            .build());
  }

  private static Listing checked(Manifest.Layer layer, Findings file) throws UnreadableException {
    Findings.Layer read = file.layer;
    if (layer.obstacle().isPresent()) {
      throw new UnreadableException(NOT_EXAMINED, layer.obstacle().get());
    } else if (read != null) {
      layer.check(read.digest(), read.diffId());
      return read.listing();
    }
    for (Unread it : file.unread) {
      if (it.name().equals(file.name)) {
        throw new UnreadableException(
            it.kind() == NOT_EXAMINED ? NOT_EXAMINED : BAD_INPUT, it.reason());
      }
    }
    throw new UnreadableException(
        BAD_INPUT, "is missing or corrupt: the image needs it as a layer, a tar archive");
  }

  /**
   * A file with several names is reported under its first, or else under the first that is left.
   */
  private void addFiles(MergedTree<Source> tree, Location root) {
    Map<Source, String> owners = new HashMap<>();
    tree.nodes()
        .forEach(
            (path, node) -> {
              Source file = node.value();
              if (file != null && (file.path().equals(path) || !owners.containsKey(file))) {
                owners.put(file, path);
              }
            });
    for (Map.Entry<String, MergedTree.Node<Source>> node : tree.nodes().entrySet()) {
      String path = node.getKey();
      String name = root.member(path).toString();
      String target = node.getValue().target();
      Source file = node.getValue().value();
      if (target != null) {
        out.addLink(name, target);
      } else if (file != null && !path.equals(owners.get(file))) {
        out.addLink(name, MemberPaths.relative(path, owners.getOrDefault(file, path)));
      } else if (file != null && !ForeignFiles.isMountPoint(path, file.findings())) {
        String old = file.findings().name;
        out.addName(name);
        // An image within the image lies beside the file that carries its findings.
        out.addAll(
            file.findings(),
            it ->
                it.startsWith(old)
                    ? name + it.substring(old.length())
                    : root + it.substring(file.layerName().length()));
      }
    }
  }

  private Map<String, Item> inFolder() {
    return items.subMap(folder, folder + Character.MAX_VALUE);
  }

  /** Docker and skopeo store a layer once, and link to it. */
  private String follow(String path) {
    return LinkedTree.ofPaths(this::targetAt).resolve("", path).orElse(path);
  }

  private @Nullable String targetAt(String path) {
    Item item = items.get(path);
    Entry entry = item == null ? null : item.entry();
    if (entry instanceof Entry.HardLink link && !link.target().equals(path)) {
      return "/" + link.target();
    }
    return entry instanceof Entry.Link link ? link.target() : null;
  }

  private Optional<Findings> find(String path) {
    return Optional.ofNullable(items.get(follow(folder + path))).map(Item::findings);
  }

  @Override
  public Optional<byte[]> document(String path) {
    return find(path).map(it -> it.document);
  }

  @Override
  public boolean has(String path) {
    return find(path).isPresent();
  }

  @Override
  public boolean hasLayers() {
    return inFolder().entrySet().stream()
        .anyMatch(
            it ->
                it.getValue().findings().layer != null
                    && ImageDocuments.isLayerPath(it.getKey().substring(folder.length())));
  }
}

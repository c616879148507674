package dev.kernelfit.parsers.inventory;

import static dev.kernelfit.core.Unread.Kind.BAD_INPUT;
import static dev.kernelfit.core.Unread.Kind.NOT_EXAMINED;

import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.paths.LinkedTree;
import dev.kernelfit.core.paths.MemberPaths;
import dev.kernelfit.parsers.files.Entry;
import dev.kernelfit.parsers.files.UnreadableException;
import dev.kernelfit.parsers.files.image.ImageDocuments;
import dev.kernelfit.parsers.files.image.ImageIndex;
import dev.kernelfit.parsers.files.image.Manifest;
import dev.kernelfit.parsers.files.image.MergedTree;
import dev.kernelfit.parsers.inventory.ImageFiles.LayerFile;
import dev.kernelfit.parsers.inventory.TreeScanner.Scanned;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Makes container images of what a tree held. Manifests often come last, so every layer has been
 * read by then as a tar archive of its own. Here those results give way to the merged tree's.
 */
final class Images implements ImageIndex.Parts {

  private final NavigableMap<String, Scanned> items;
  private final String folder;
  private final Function<String, Location> naming;
  private final ScanResult out;
  private final Set<String> used = new HashSet<>();
  private final Map<String, IOException> problems = new LinkedHashMap<>();

  private Images(
      NavigableMap<String, Scanned> items,
      String folder,
      Function<String, Location> naming,
      Location root) {
    this.items = items;
    this.folder = folder;
    this.naming = naming;
    this.out = new ScanResult(root);
  }

  /** Replaces the parts of each image in the listing of a tree that has this name. */
  static void assemble(
      Collection<Scanned> listing, Location name, Function<String, Location> naming)
      throws IOException {
    Map<String, Scanned> starts = new LinkedHashMap<>();
    NavigableMap<String, Scanned> items = new TreeMap<>();
    for (Scanned item : listing) {
      String path = item.entry().path();
      if (item.result().document != null && ImageDocuments.isStart(MemberPaths.fileName(path))) {
        starts.putIfAbsent(MemberPaths.folder(path), item);
      }
    }
    if (!starts.isEmpty()) {
      listing.forEach(item -> items.put(item.entry().path(), item));
    }
    Set<String> used = new HashSet<>();
    for (Map.Entry<String, Scanned> start : starts.entrySet()) {
      String folder = start.getKey();
      Location root = folder.isEmpty() ? name : naming.apply(MemberPaths.clean(folder));
      Images images = new Images(items, folder, naming, root);
      images.read();
      start.getValue().result().addAll(images.out.toInventory(), images.out.excerpts, it -> it);
      used.addAll(images.used);
    }
    listing.removeIf(item -> used.contains(item.entry().path()));
  }

  private void read() throws IOException {
    ImageIndex index = ImageIndex.read(this);
    problems.putAll(index.problems());
    List<String> labels = labels(index.manifests());
    for (int i = 0; i < labels.size(); i++) {
      Location root = out.location;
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
    ImageFiles files = new ImageFiles();
    boolean isComplete = true;
    for (Manifest.Layer layer : manifest.layers()) {
      used.add(follow(folder + layer.path()));
      try {
        ScanResult file = find(layer.path()).orElseGet(() -> new ScanResult(out.location));
        files.add(file.location, checked(layer, file));
      } catch (UnreadableException e) {
        problems.put(layer.path(), e);
        isComplete = false;
        files = new ImageFiles(); // this layer may delete or replace anything below it
      }
    }
    addFiles(files.tree, root);
    out.images.add(files.describe(manifest.config(), isComplete).root(root).build());
  }

  private static Listing checked(Manifest.Layer layer, ScanResult file) throws UnreadableException {
    PartResult.Layer read = file.layer;
    if (layer.obstacle().isPresent()) {
      throw new UnreadableException(NOT_EXAMINED, layer.obstacle().get());
    } else if (read != null) {
      layer.check(read.digest(), read.diffId());
      return read.listing();
    }
    for (Unread it : file.unread) {
      if (it.location().equals(file.location)) {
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
  private void addFiles(MergedTree<LayerFile> tree, Location root) {
    IdentityHashMap<LayerFile, String> owners = new IdentityHashMap<>();
    tree.nodes()
        .forEach(
            (path, node) -> {
              LayerFile file = node.value();
              if (file != null && (file.path().equals(path) || !owners.containsKey(file))) {
                owners.put(file, path);
              }
            });
    for (Map.Entry<String, MergedTree.Node<LayerFile>> node : tree.nodes().entrySet()) {
      String path = node.getKey();
      Location name = root.member(path);
      String target = node.getValue().target();
      LayerFile file = node.getValue().value();
      if (target != null) {
        out.addLink(name, target);
      } else if (file != null && !path.equals(owners.get(file))) {
        out.addLink(name, MemberPaths.relative(path, owners.getOrDefault(file, path)));
      } else if (file != null) {
        addFile(file, path, root);
      }
    }
  }

  private void addFile(LayerFile file, String path, Location root) {
    Location old = file.layer().member(file.path());
    Inventory found = file.item().inventory();
    if (!ForeignFiles.isMountPoint(path, old, found.unread())) {
      UnaryOperator<Location> within = ScanResult.moving(old, root.member(path));
      // An image within the image lies beside the file that carries its result.
      UnaryOperator<Location> beside = ScanResult.moving(file.layer(), root);
      out.addName(root.member(path));
      out.addAll(
          found,
          file.item().excerpts(),
          it ->
              (Collections.indexOfSubList(it.parts(), old.parts()) == 0 ? within : beside)
                  .apply(it));
    }
  }

  private Map<String, Scanned> inFolder() {
    return items.subMap(folder, folder + Character.MAX_VALUE);
  }

  /** Docker and skopeo store a layer once, and link to it. */
  private String follow(String path) {
    return LinkedTree.ofPaths(this::targetAt).resolve("", path).orElse(path);
  }

  private @Nullable String targetAt(String path) {
    Scanned item = items.get(path);
    Entry entry = item == null ? null : item.entry();
    if (entry instanceof Entry.HardLink link && !link.target().equals(path)) {
      return "/" + link.target();
    }
    return entry instanceof Entry.Link link ? link.target() : null;
  }

  private Optional<ScanResult> find(String path) {
    return Optional.ofNullable(items.get(follow(folder + path))).map(Scanned::result);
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
                it.getValue().result().layer != null
                    && ImageDocuments.isLayerPath(it.getKey().substring(folder.length())));
  }
}

package dev.kernelfit.parsers.files.image;

import dev.kernelfit.core.paths.LinkedTree;
import dev.kernelfit.core.paths.MemberPaths;
import dev.kernelfit.parsers.files.Entry;
import java.util.Collections;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What is left when an image's layers are laid on one another. It keeps links and the files that
 * were given a value; all other entries only take the place of what was there before.
 *
 * @param <T> what is known of a file's content
 */
public final class MergedTree<T> {
  private static final String WHITEOUT = ".wh.";
  private static final String OPAQUE = ".wh..wh..opq";

  /** A symbolic link's target, or else a file's value, which its hard links share. */
  public record Node<T>(int layer, @Nullable String target, @Nullable T value) {}

  private final NavigableMap<String, Node<T>> nodes = new TreeMap<>();
  private final LinkedTree<String> links = LinkedTree.ofPaths(this::targetAt);
  private int layer;

  // Entries come folder by folder, so the last answer usually holds for the next.
  private String lastFolder = "";
  private String lastResolved = "";

  /** Returns true for the name of a file that deletes something from the layers below. */
  public static boolean isWhiteout(String fileName) {
    return fileName.startsWith(WHITEOUT);
  }

  public void startLayer() {
    layer++;
  }

  public void add(Entry entry, @Nullable T value) {
    String name = MemberPaths.fileName(entry.path());
    String folder = resolveFolder(MemberPaths.folder(entry.path()));
    String path = folder + name;
    if (name.isEmpty()) {
      return;
    } else if (name.equals(OPAQUE)) {
      removeOlder(below(folder));
    } else if (isWhiteout(name)) {
      String hidden = folder + name.substring(WHITEOUT.length());
      removeOlder(nodes.subMap(hidden, true, hidden, true));
      removeOlder(below(hidden + "/"));
    } else if (entry instanceof Entry.Folder) {
      forget(nodes.remove(path));
    } else if (entry instanceof Entry.Link link) {
      replace(path, new Node<>(layer, link.target(), null));
    } else if (entry instanceof Entry.HardLink link) {
      String target = link.target();
      Node<T> it =
          nodes.get(resolveFolder(MemberPaths.folder(target)) + MemberPaths.fileName(target));
      replace(path, it == null ? null : new Node<>(layer, it.target(), it.value()));
    } else {
      replace(path, value == null ? null : new Node<>(layer, null, value));
    }
  }

  /** Returns what is left, by path. */
  public SortedMap<String, Node<T>> nodes() {
    return Collections.unmodifiableSortedMap(nodes);
  }

  /** Returns what lies below a folder whose path is "" or ends in a slash. */
  public SortedMap<String, Node<T>> below(String folder) {
    return folder.isEmpty()
        ? nodes
        : nodes.subMap(folder, folder.substring(0, folder.length() - 1) + (char) ('/' + 1));
  }

  /** Follows the links in a path as if the image were all there is. Nothing, if they loop. */
  public Optional<String> resolve(String path) {
    return links.resolve("", path);
  }

  private @Nullable String targetAt(String path) {
    Node<T> node = nodes.get(path);
    return node == null ? null : node.target();
  }

  String resolveFolder(String folder) {
    if (!folder.equals(lastFolder)) {
      lastFolder = folder;
      lastResolved = resolve(folder).map(it -> it.isEmpty() ? "" : it + "/").orElse(folder);
    }
    return lastResolved;
  }

  private void replace(String path, @Nullable Node<T> node) {
    forget(node == null ? nodes.remove(path) : nodes.put(path, node));
    forget(node);
    SortedMap<String, Node<T>> inside = below(path + "/");
    inside.values().forEach(this::forget);
    inside.clear();
  }

  /** A whiteout hides only what lower layers brought, wherever in its own layer it stands. */
  private void removeOlder(SortedMap<String, Node<T>> some) {
    some.values().forEach(this::forget);
    some.values().removeIf(it -> it.layer() < layer);
  }

  /** Drops the remembered folder when a link comes or goes. */
  private void forget(@Nullable Node<T> changed) {
    if (changed != null && changed.target() != null) {
      lastFolder = "";
      lastResolved = "";
    }
  }
}

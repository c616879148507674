package dev.kernelfit.rules.loader;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.paths.LinkedTree;
import dev.kernelfit.core.paths.SealedPaths;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A file, link or folder of the inputs. This machine, each archive and each image has a root. */
final class Node {
  private static final Splitter STEPS = Splitter.on('/').omitEmptyStrings();
  private static final LinkedTree<Node> EXACT = new Tree(false);
  private static final LinkedTree<Node> IN_ANY_CASE = new Tree(true);

  final String name;
  final Node parent;
  final Node root;
  @Nullable GpuBinary binary;
  @Nullable Unread unread;
  @Nullable String link;

  /** The root of its members, if it is an archive. */
  @Nullable Node members;

  /** Set on the root of an image, and of each archive in it. */
  @Nullable ContainerImage image;

  /** Set on a package cache, whose files nothing loads. */
  boolean isCache;

  private Map<String, Node> children = Map.of();
  private @Nullable Map<String, Node> childrenInAnyCase;

  // Once one child is known only by its seal, all are kept by theirs.
  private boolean isSealed;

  // Set on a working folder whose place no scan told, and on each folder above it.
  private @Nullable String relativePath;
  private @Nullable Node above;

  Node() {
    this.name = "";
    this.parent = this;
    this.root = this;
  }

  private Node(String name, Node parent) {
    this.name = name;
    this.parent = parent;
    this.root = parent.root;
  }

  /** Returns the node at a path below this one, and adds it if it is new. Follows no link. */
  Node add(String path) {
    Node at = this;
    for (String step : STEPS.split(path)) {
      at = step.equals(".") ? at : step.equals("..") ? at.up() : at.addChild(step);
    }
    return at;
  }

  /** Returns a folder somewhere below this root, which only this relative path leads to. */
  Node unplacedFolder(String path) {
    Node folder = new Node("", this);
    folder.relativePath = path;
    return folder;
  }

  private Node up() {
    if (above == null && relativePath != null) {
      above = root.unplacedFolder(relativePath + "/..");
    }
    return above == null ? parent : above;
  }

  private Node addChild(String step) {
    if (children.isEmpty()) {
      children = new LinkedHashMap<>();
    }
    if (!isSealed && SealedPaths.isSealed(step)) {
      isSealed = true;
      children = new LinkedHashMap<>(Maps.uniqueIndex(children.values(), it -> key(it.name)));
    }
    return children.computeIfAbsent(key(step), it -> new Node(step, this));
  }

  private String key(String step) {
    return isSealed ? SealedPaths.step(step) : step;
  }

  boolean isInCache() {
    Node at = this;
    while (!at.isCache && !at.equals(root)) {
      at = at.parent;
    }
    return at.isCache;
  }

  Collection<Node> children() {
    return children.values();
  }

  @Nullable Node child(String step, boolean inAnyCase) {
    Node exact = children.get(key(step));
    if (exact != null || !inAnyCase) {
      return exact;
    }
    if (childrenInAnyCase == null) {
      childrenInAnyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      childrenInAnyCase.putAll(Maps.uniqueIndex(children.values(), it -> it.name));
    }
    return childrenInAnyCase.get(step);
  }

  /** Returns what this is another name for: itself, unless it is a link. */
  @Nullable Node target() {
    return link == null ? this : parent.resolve(link, false);
  }

  /** Follows a path from this folder, through links and never out of its root. */
  @Nullable Node resolve(String path, boolean inAnyCase) {
    return (inAnyCase ? IN_ANY_CASE : EXACT).resolve(this, path).orElse(null);
  }

  static boolean isAbsolute(String path) {
    return path.startsWith("/") || path.startsWith(":/", 1);
  }

  /** Returns its path: from its root if that is known, or else from the working folder. */
  String path() {
    Deque<String> steps = new ArrayDeque<>();
    Node at = this;
    for (; at.relativePath == null && !at.equals(root); at = at.parent) {
      steps.push(at.name);
    }
    return Strings.nullToEmpty(at.relativePath) + "/" + String.join("/", steps);
  }

  private static final class Tree extends LinkedTree<Node> {
    private final boolean inAnyCase;

    Tree(boolean inAnyCase) {
      this.inAnyCase = inAnyCase;
    }

    @Override
    protected Node start(Node folder, String path) {
      return isAbsolute(path) ? folder.root : folder;
    }

    @Override
    protected Node parent(Node node) {
      return node.up();
    }

    @Override
    protected @Nullable Node child(Node folder, String name) {
      return folder.child(name, inAnyCase);
    }

    @Override
    protected @Nullable String target(Node node) {
      return node.link;
    }
  }
}

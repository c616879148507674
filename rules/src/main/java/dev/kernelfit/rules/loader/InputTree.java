package dev.kernelfit.rules.loader;

import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.core.tasks.Cancellation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The files of all inputs, put back into their folders. */
final class InputTree {
  private final Node host = new Node();
  private final Node workingFolder = host.unplacedFolder(".");
  private final Map<String, String> realPaths = new HashMap<>();
  private final List<Node> links = new ArrayList<>();
  private final Set<Node> packages = new LinkedHashSet<>();
  private final IdentityHashMap<GpuBinary, Node> nodes = new IdentityHashMap<>();
  private final Map<String, List<Node>> byLowerCaseName = new HashMap<>();

  InputTree(List<Inventory> inventories) {
    for (Inventory inventory : inventories) {
      String realPath = inventory.linkTargets().get(Location.of(inventory.name()));
      if (realPath != null) {
        realPaths.put(tidy(inventory.name()), slashed(realPath));
      }
    }
    for (Inventory inventory : inventories) {
      for (ContainerImage image : inventory.containerImages()) {
        Node root = membersOf(add(image.root()));
        root.image = image;
        packages.remove(root);
      }
      addFiles(inventory);
      inventory.dataFiles().stream()
          .flatMap(it -> KnownFiles.cacheAround(it.toString()).stream())
          .map(this::resolve)
          .filter(Objects::nonNull)
          .forEach(it -> it.isCache = true);
    }
    realPaths.forEach(this::addOtherNames);
    // ldconfig lists a link under the soname of its file, whatever the link is called.
    for (Node link : links) {
      Optional.ofNullable(link.target())
          .map(it -> it.binary)
          .flatMap(GpuBinary::libraryName)
          .filter(it -> !it.equals(link.name))
          .ifPresent(it -> index(it, link));
    }
  }

  private void addFiles(Inventory inventory) {
    for (GpuBinary binary : inventory.binaries()) {
      Node node = add(binary.location());
      nodes.put(binary, node);
      if (node.binary == null) {
        node.binary = binary;
        index(node.name, node);
        binary.libraryName().filter(it -> !it.equals(node.name)).ifPresent(it -> index(it, node));
      }
    }
    for (Unread unread : inventory.unread()) {
      if (unread.kind() != Unread.Kind.HARMLESS) {
        add(unread.location()).unread = unread;
      }
    }
    inventory
        .linkTargets()
        .forEach(
            (name, target) -> {
              if (!name.equals(Location.of(inventory.name()))) {
                addLink(add(name), slashed(target));
              }
            });
  }

  /** Search paths may lead to an input by the name that it was given, as to /usr/local/cuda. */
  private void addOtherNames(String name, String realPath) {
    if (Node.isAbsolute(name)) {
      addLink(host.add(name), realPath);
    }
    Node real = host.add(realPath);
    if (real.binary != null) {
      addLink(real.parent.add(Location.of(name).fileName()), realPath);
    }
  }

  private void addLink(Node node, String target) {
    if (node.link == null && node.binary == null && node.children().isEmpty()) {
      node.link = target;
      links.add(node);
      index(node.name, node);
    }
  }

  private void index(String name, Node node) {
    byLowerCaseName
        .computeIfAbsent(name.toLowerCase(Locale.ROOT), it -> new ArrayList<>(1))
        .add(node);
  }

  Node add(Location location) {
    Cancellation.stopIfInterrupted();
    List<String> parts = location.parts();
    String path = onHost(parts.get(0));
    Node node = (Node.isAbsolute(path) ? host : workingFolder).add(path);
    for (String member : parts.subList(1, parts.size())) {
      node = membersOf(node).add(slashed(member));
    }
    return node;
  }

  private Node membersOf(Node archive) {
    if (archive.members == null) {
      archive.members = new Node();
      archive.members.image = archive.root.image;
      if (archive.root.equals(host)) {
        packages.add(archive.members);
      }
    }
    return archive.members;
  }

  /** Returns the real path of a file of this machine, if the input that it is in tells that. */
  private String onHost(String name) {
    String path = tidy(name);
    for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
      String real = realPaths.get(path.substring(0, end));
      if (real != null) {
        return real + path.substring(end);
      }
    }
    return Node.isAbsolute(path) ? path : realPaths.getOrDefault("", ".") + "/" + path;
  }

  private static String tidy(String name) {
    String path = slashed(name);
    while (path.startsWith("./")) {
      path = path.substring(2);
    }
    while (path.length() > 1 && path.endsWith("/")) {
      path = path.substring(0, path.length() - 1);
    }
    return path.equals(".") ? "" : path;
  }

  static String slashed(String path) {
    return path.replace('\\', '/');
  }

  /** Returns what a name leads to, as a user typed it: "!/" may or may not lead into an archive. */
  @Nullable Node resolve(String name) {
    Node plain = resolve(Location.of(name));
    return plain == null ? resolve(Location.parse(name)) : plain;
  }

  private @Nullable Node resolve(Location location) {
    List<String> parts = location.parts();
    Node node = workingFolder.resolve(onHost(parts.get(0)), false);
    for (String member : parts.subList(1, parts.size())) {
      node =
          node == null || node.members == null
              ? null
              : node.members.resolve(slashed(member), false);
    }
    return node;
  }

  /** Returns the folder that a name leads to. An archive stands for its root. */
  @Nullable Node folder(String name) {
    return opened(resolve(name));
  }

  @Nullable Node folder(Location location) {
    return opened(resolve(location));
  }

  private static @Nullable Node opened(@Nullable Node node) {
    return node == null || node.members == null ? node : node.members;
  }

  /** Returns the place of a binary. One that no inventory has is placed by its name. */
  Node nodeOf(GpuBinary binary) {
    return nodes.computeIfAbsent(binary, it -> add(it.location()));
  }

  /** Returns the files and links with this name or soname, in any letter case. */
  List<Node> named(String name) {
    return byLowerCaseName.getOrDefault(name.toLowerCase(Locale.ROOT), List.of());
  }

  /**
   * Returns what a path means to a file below this root. Packages that are checked together are
   * taken to be installed together, so the path may lead into each of them.
   */
  List<Node> resolveFor(Node root, String path, boolean inAnyCase) {
    List<Node> found = new ArrayList<>(1);
    ContainerImage image = root.image;
    if (!Node.isAbsolute(path)) {
      addIfAny(
          found,
          image == null
              ? resolve(Location.of(path))
              : systemOf(root).resolve(image.workingFolder().orElse("") + "/" + path, inAnyCase));
      return found;
    }
    addIfAny(found, root.resolve(path, inAnyCase));
    if (image == null) {
      packages.forEach(other -> addIfAny(found, other.resolve(path, inAnyCase)));
      addIfAny(found, host.resolve(path, inAnyCase));
    } else {
      addIfAny(found, systemOf(root).resolve(path, inAnyCase));
    }
    return found;
  }

  /** Returns the root of the image that a file is in, if only by way of a jar, or else its own. */
  Node systemOf(Node file) {
    ContainerImage image = file.root.image;
    return image == null ? file.root : membersOf(add(image.root()));
  }

  private static void addIfAny(List<Node> nodes, @Nullable Node node) {
    if (node != null && !nodes.contains(node)) {
      nodes.add(node);
    }
  }
}

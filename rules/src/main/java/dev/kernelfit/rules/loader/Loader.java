package dev.kernelfit.rules.loader;

import com.google.common.base.Splitter;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.facts.KnownFiles;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds files among inventories. The package's page shows how. Not thread-safe. */
public final class Loader {
  // What Docker and containerd give an image that sets none.
  private static final String DEFAULT_PATH =
      "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

  /** All that a process's search paths depend on. */
  private record Start(Node folder, Optional<HostOs> os, Optional<HostCpu> cpu) {}

  private final InputTree tree;
  private final List<Node> libraryPath;
  private final Map<Start, SearchPaths> searchPaths = new HashMap<>();

  private Loader(InputTree tree, List<Node> libraryPath) {
    this.tree = tree;
    this.libraryPath = libraryPath;
  }

  /** Takes the library path as the names of folders that lie in these inventories. */
  public static Loader over(List<Inventory> inventories, List<String> libraryPath) {
    InputTree tree = new InputTree(inventories);
    return new Loader(
        tree, libraryPath.stream().map(tree::folder).filter(Objects::nonNull).toList());
  }

  /** Returns the binary that a name leads to through links, such as {@code app.tar!/bin/app}. */
  public Optional<GpuBinary> file(String name) {
    return binaryAt(tree.resolve(name));
  }

  /** Returns the program that an image starts, unless that is a script or is not there. */
  public Optional<GpuBinary> entryPoint(ContainerImage image) {
    List<String> words = image.command();
    while (words.size() > 1 && KnownFiles.isLauncher(words.get(0))) {
      // Some of its options take a value, so only "--" shows where they end.
      int command = words.get(1).startsWith("-") ? words.indexOf("--") + 1 : 1;
      words = command == 0 ? List.of() : words.subList(command, words.size());
    }
    return words.stream().findFirst().flatMap(command -> program(image, command));
  }

  /** Returns the program that a command means in an image: by its path, or on the image's PATH. */
  public Optional<GpuBinary> program(ContainerImage image, String command) {
    Node root = tree.folder(image.root());
    if (root == null) {
      return Optional.empty();
    }
    String path =
        command.contains("/") ? "" : image.environment().getOrDefault("PATH", DEFAULT_PATH);
    return Splitter.on(':')
        .splitToStream(path)
        .map(folder -> folder.isEmpty() ? command : folder + "/" + command)
        .flatMap(file -> tree.resolveFor(root, file, false).stream())
        .flatMap(node -> binaryAt(node).stream())
        .findFirst();
  }

  /** Returns the image that a binary lies in. */
  public Optional<ContainerImage> imageOf(GpuBinary binary) {
    return Optional.ofNullable(tree.nodeOf(binary).root.image);
  }

  /** Returns the image that any other file lies in. */
  public Optional<ContainerImage> imageAt(Location file) {
    return Optional.ofNullable(tree.add(file).root.image);
  }

  /** Loads a program, or a library as if it were one. */
  public Loading start(GpuBinary program) {
    return new Loading(pathsOf(program), program, tree.nodeOf(program).parent);
  }

  /**
   * Returns every library for this file's system and processor that has a name as that of its file,
   * of a link, or as its soname. The nearest comes first. Of the images, only the given one counts.
   */
  public List<GpuBinary> anywhere(GpuBinary user, String name, Optional<ContainerImage> image) {
    String fileName = Location.parse(name).fileName();
    Set<Node> files = new LinkedHashSet<>();
    for (Node node : tree.named(fileName)) {
      Node file = node.target();
      if (file != null
          && file.binary != null
          && Search.fits(user, file.binary)
          && (file.root.image == null || image.equals(Optional.of(file.root.image)))
          && (SearchPaths.isWindows(user)
              || node.name.equals(fileName)
              || file.binary.libraryName().equals(Optional.of(fileName)))) {
        files.add(file);
      }
    }
    return files.stream()
        .flatMap(file -> binaryAt(file).stream())
        .sorted(Comparator.comparingInt(library -> -commonStart(user.name(), library.name())))
        .toList();
  }

  private static int commonStart(String a, String b) {
    int first = Arrays.mismatch(a.toCharArray(), b.toCharArray());
    return a.lastIndexOf('/', first < 0 ? a.length() : first - 1);
  }

  private SearchPaths pathsOf(GpuBinary program) {
    return searchPaths.computeIfAbsent(
        new Start(tree.nodeOf(program).parent, program.os(), program.cpu()),
        start -> new SearchPaths(tree, program, libraryPath));
  }

  private static Optional<GpuBinary> binaryAt(@Nullable Node node) {
    return Optional.ofNullable(node == null ? null : node.binary);
  }
}

package dev.kernelfit.rules.loader;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import dev.kernelfit.core.CommandStep;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Linkage;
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

  /** All that a process's search paths depend on. */
  private record Start(
      Node folder,
      Optional<HostOs> os,
      Optional<HostCpu> cpu,
      Optional<String> interpreter,
      Optional<CommandStep> step) {}

  private final InputTree tree;
  private final List<Node> libraryPath;
  private final boolean refreshesCache;
  private final Map<Start, SearchPaths> searchPaths = new HashMap<>();

  private Loader(InputTree tree, List<Node> libraryPath, boolean refreshesCache) {
    this.refreshesCache = refreshesCache;
    this.tree = tree;
    this.libraryPath = libraryPath;
  }

  /** Takes the library path as the names of folders that lie in these inventories. */
  public static Loader over(List<Inventory> inventories, List<String> libraryPath) {
    InputTree tree = new InputTree(inventories);
    return new Loader(
        tree, libraryPath.stream().map(tree::folder).filter(Objects::nonNull).toList(), true);
  }

  /**
   * Returns it for a machine that does not run ldconfig as a container starts, as NVIDIA's hook
   * does.
   */
  public Loader withoutHook() {
    return new Loader(tree, libraryPath, false);
  }

  /** Returns the binary that a name leads to through links, such as {@code app.tar!/bin/app}. */
  public Optional<GpuBinary> file(String name) {
    return binaryAt(tree.resolve(name));
  }

  /** Returns the program that an image's command ends in, as far as that is known. */
  public Optional<GpuBinary> entryPoint(ContainerImage image) {
    if (!image.steps().isEmpty()) {
      return lastStart(image)
          .filter(it -> it.kind() == CommandStep.Kind.RUNS)
          .flatMap(it -> program(image, it.subject()));
    }
    // An inventory in format 1 knows no scripts.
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
    String path = command.contains("/") ? "" : image.path();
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

  /**
   * Loads a program, or a library as if it were one. In an image it gets the variables that the
   * command has set.
   */
  public Loading start(GpuBinary program) {
    return start(program, imageOf(program).flatMap(Loader::lastStart));
  }

  /** Loads a program as this step of an image's command does. */
  public Loading start(GpuBinary program, Optional<CommandStep> step) {
    Node folder = tree.nodeOf(program).parent;
    // A script may run ldconfig where it was not followed.
    boolean isCacheFresh =
        refreshesCache
            || step.isEmpty()
            || imageOf(program).orElseThrow().steps().stream()
                .anyMatch(it -> it.kind() == CommandStep.Kind.NOT_FOLLOWED);
    SearchPaths paths =
        searchPaths.computeIfAbsent(
            new Start(
                folder,
                program.os(),
                program.cpu(),
                program.linkage().flatMap(Linkage::interpreter),
                step),
            unused -> new SearchPaths(tree, program, libraryPath, step, isCacheFresh));
    return new Loading(paths, program, folder);
  }

  private static Optional<CommandStep> lastStart(ContainerImage image) {
    return Streams.findLast(image.steps().stream().filter(CommandStep::startsProgram));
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
          && (image.isEmpty() || !node.isInCache() || tree.nodeOf(user).isInCache())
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

  private static Optional<GpuBinary> binaryAt(@Nullable Node node) {
    return Optional.ofNullable(node == null ? null : node.binary);
  }
}

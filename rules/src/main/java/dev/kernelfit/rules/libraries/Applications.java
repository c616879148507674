package dev.kernelfit.rules.libraries;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.RunningProcess;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.rules.loader.Loader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Sorts the files of a check into applications: each container image, each process, and all the
 * rest.
 */
public final class Applications {
  private final Loader loader;
  private final Supplier<Applications> withoutHook;
  private final Packages packages;
  private final List<RunningProcess> processes;
  private final List<Inventory> inventories;
  private final Map<Optional<Location>, Application> byImage = new LinkedHashMap<>();

  /** Throws an {@link InvalidInputException} if the entry names no program, or several. */
  public Applications(List<Inventory> inputs, Workload workload) {
    this(inputs, workload, true);
  }

  private Applications(List<Inventory> inputs, Workload workload, boolean hasHook) {
    inventories = ImmutableList.copyOf(Iterables.concat(inputs, workload.libraryPath()));
    Loader hooked =
        Loader.over(inventories, workload.libraryPath().stream().map(Inventory::name).toList());
    loader = hasHook ? hooked : hooked.withoutHook();
    withoutHook = Suppliers.memoize(() -> new Applications(inputs, workload, false));
    processes = inputs.stream().flatMap(it -> it.processes().stream()).toList();
    Map<Optional<Location>, List<GpuBinary>> files = new HashMap<>();
    List<Optional<ContainerImage>> images = new ArrayList<>(List.of(Optional.empty()));
    for (Inventory input : inputs) {
      input.containerImages().forEach(image -> images.add(Optional.of(image)));
      input
          .binaries()
          .forEach(
              file -> files.computeIfAbsent(rootOf(file), root -> new ArrayList<>()).add(file));
    }
    packages = new Packages(inventories, workload.packages());
    List<GpuBinary> entries = new ArrayList<>();
    List<Location> scripts = new ArrayList<>();
    for (String entry : workload.entries()) {
      List<Location> named = scripts(inputs, entry);
      scripts.addAll(named);
      entries.addAll(named.isEmpty() ? entries(inputs, entry) : List.of());
    }
    for (Optional<ContainerImage> image : images) {
      Optional<Location> root = image.map(ContainerImage::root);
      List<GpuBinary> own = files.getOrDefault(root, List.of());
      Resolver resolver = new Resolver(loader, inputs, workload, image);
      Command command = new Command(loader, resolver);
      List<Optional<GpuBinary>> wrapped =
          scripts.stream()
              .filter(it -> loader.imageAt(it).equals(image))
              .map(command::follow)
              .toList();
      List<GpuBinary> programs =
          Stream.concat(
                  entries.stream().filter(it -> rootOf(it).equals(root)),
                  wrapped.stream().flatMap(Optional::stream))
              .distinct()
              .toList();
      image.ifPresent(it -> command.follow(it, programs.isEmpty()));
      // An application that has no part of the workload is another one, and is judged whole. So is
      // one whose script may start anything.
      Optional<Predicate<GpuBinary>> selected =
          !wrapped.contains(Optional.<GpuBinary>empty())
                  && (!programs.isEmpty()
                      || packages.isAnyNamed(it -> loader.imageAt(it).equals(image)))
              ? Optional.of(packages::isInWorkload)
              : Optional.empty();
      byImage.put(
          root,
          new Application(
              resolver,
              packages,
              new Compilers(loader, packages, own),
              image,
              command,
              Optional.empty(),
              own,
              programs.isEmpty() ? image.flatMap(loader::entryPoint).stream().toList() : programs,
              selected,
              dataFiles(image)));
    }
    for (RunningProcess process : processes) {
      Optional<Location> root = Optional.of(process.root());
      Resolver resolver = new Resolver(loader, inputs, workload, Optional.empty());
      byImage.put(
          root,
          new Application(
              resolver,
              packages,
              new Compilers(loader, packages, List.of()),
              Optional.empty(),
              new Command(loader, resolver),
              Optional.of(process),
              files.getOrDefault(root, List.of()),
              List.of(),
              Optional.empty(),
              List.of()));
    }
  }

  /**
   * Returns them as they start on this vendor's machines. Only NVIDIA's toolkit refreshes an
   * image's ld.so.cache.
   */
  public Applications on(Vendor vendor) {
    return vendor == Vendor.NVIDIA || byImage.values().stream().allMatch(it -> it.image().isEmpty())
        ? this
        : withoutHook.get();
  }

  public Packages packages() {
    return packages;
  }

  public Loader loader() {
    return loader;
  }

  /** Returns the inputs, and the folders of the library path. */
  public List<Inventory> inventories() {
    return inventories;
  }

  /** Returns the application of a file of the inputs, or of the image that it stands for. */
  public Application of(GpuBinary file) {
    return byImage.getOrDefault(
        Optional.of(file.location()),
        byImage.getOrDefault(rootOf(file), requireNonNull(byImage.get(Optional.empty()))));
  }

  /**
   * Returns whether a file that was not read is of a package that the named workload does not use.
   */
  public boolean isOutOfReach(Unread file, Inventory input) {
    SoftwarePackage owner = input.owners().get(file.location());
    return owner != null
        && packages.isAnyNamed(it -> loader.imageAt(it).equals(loader.imageAt(file.location())))
        && !packages.isInWorkload(owner)
        && !isNeeded(file);
  }

  /** Returns whether some file needs this one, which could not be read. */
  public boolean isNeeded(Unread file) {
    return byImage.values().stream()
        .flatMap(it -> it.reached().stream().flatMap(user -> it.dependencies(user).stream()))
        .anyMatch(need -> need.unread().equals(Optional.of(file)));
  }

  private Optional<Location> rootOf(GpuBinary file) {
    return loader
        .imageOf(file)
        .map(ContainerImage::root)
        .or(
            () ->
                processes.stream()
                    .map(RunningProcess::root)
                    .filter(root -> root.parts().get(0).equals(file.location().parts().get(0)))
                    .findFirst());
  }

  private List<String> dataFiles(Optional<ContainerImage> image) {
    return inventories.stream()
        .flatMap(inventory -> inventory.dataFiles().stream())
        .filter(file -> loader.imageAt(file).equals(image))
        .map(Location::toString)
        .toList();
  }

  private static String withinInput(String entry) {
    return entry.replace('\\', '/').replaceFirst("^(?:\\.?/)+", "");
  }

  /** Returns the uppermost scripts that a path may mean, unless it means a program. */
  private List<Location> scripts(List<Inventory> inputs, String entry) {
    boolean isProgramsName =
        inputs.stream()
                .flatMap(it -> it.binaries().stream())
                .filter(it -> it.location().fileName().equals(entry))
                .count()
            == 1;
    if (isProgramsName || !atPath(inputs, entry).isEmpty()) {
      return List.of();
    }
    String end = "/" + withinInput(entry);
    TreeMap<Integer, List<Location>> byDepth =
        inputs.stream()
            .flatMap(it -> it.scripts().stream())
            .filter(it -> ("/" + it).replace('\\', '/').endsWith(end))
            .collect(
                groupingBy(
                    it -> CharMatcher.is('/').countIn(it.toString()),
                    TreeMap::new,
                    Collectors.toList()));
    return byDepth.values().stream().findFirst().orElse(List.of());
  }

  private List<GpuBinary> atPath(List<Inventory> inputs, String entry) {
    String inner = withinInput(entry);
    Set<GpuBinary> ofInputs = Sets.newIdentityHashSet();
    inputs.forEach(input -> ofInputs.addAll(input.binaries()));
    Stream<Optional<GpuBinary>> byPath =
        inputs.stream()
            .flatMap(
                input ->
                    input.containerImages().isEmpty()
                        ? Stream.of(entry, input.name() + "/" + inner, input.name() + "!/" + inner)
                            .map(loader::file)
                        : input.containerImages().stream().map(it -> loader.program(it, entry)));
    return byPath.flatMap(Optional::stream).filter(ofInputs::contains).distinct().toList();
  }

  /** Returns the program that a path means, once for each image that has it. */
  private List<GpuBinary> entries(List<Inventory> inputs, String entry) {
    String inner = withinInput(entry);
    List<GpuBinary> found = atPath(inputs, entry);
    if (found.isEmpty()) {
      found =
          inputs.stream()
              .flatMap(input -> input.binaries().stream())
              .filter(file -> file.name().replace('\\', '/').endsWith("/" + inner))
              .toList();
    }
    if (found.isEmpty()) {
      throw new InvalidInputException(
          inputs.stream()
              .flatMap(
                  input ->
                      input.unread().stream()
                          .filter(
                              it ->
                                  it.name().equals(input.name())
                                      || it.name().replace('\\', '/').endsWith(inner)))
              .findFirst()
              .map(Unread::toString)
              .orElse("the entry " + entry + " is no program, library or script of the inputs"));
    }
    if (Set.copyOf(found.stream().map(this::rootOf).toList()).size() < found.size()) {
      throw new InvalidInputException(
          "the entry %s may be %s or %s; give its whole path"
              .formatted(entry, found.get(0).name(), found.get(1).name()));
    }
    return found;
  }
}

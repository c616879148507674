package dev.kernelfit.rules.libraries;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Unread;
import dev.kernelfit.rules.loader.Loader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Sorts the files of a check into applications: each container image, and all the rest. */
public final class Applications {
  private final Loader loader;
  private final List<Inventory> inventories;
  private final Map<Optional<Location>, Application> byImage = new HashMap<>();

  /** Throws an {@link InvalidInputException} if the entry names no program, or several. */
  public Applications(List<Inventory> inputs, Deployment deployment) {
    inventories =
        ImmutableList.<Inventory>builder().addAll(inputs).addAll(deployment.libraryPath()).build();
    loader =
        Loader.over(inventories, deployment.libraryPath().stream().map(Inventory::name).toList());
    Map<Optional<Location>, List<GpuBinary>> files = new LinkedHashMap<>();
    for (Inventory input : inputs) {
      for (GpuBinary file : input.binaries()) {
        files.computeIfAbsent(rootOf(file), root -> new ArrayList<>()).add(file);
      }
    }
    Set<String> libraryPath =
        deployment.libraryPath().stream()
            .flatMap(folder -> folder.binaries().stream())
            .map(GpuBinary::name)
            .collect(toSet());
    List<GpuBinary> entries = deployment.entry().map(it -> entries(inputs, it)).orElse(List.of());
    files.forEach(
        (root, own) -> {
          Optional<ContainerImage> image = loader.imageOf(own.get(0));
          Resolver resolver =
              new Resolver(
                  loader,
                  inventories,
                  libraryPath,
                  image,
                  deployment.isSelfContained() || image.isPresent());
          Optional<GpuBinary> program =
              deployment.entry().isPresent()
                  ? entries.stream().filter(it -> rootOf(it).equals(root)).findFirst()
                  : image.flatMap(loader::entryPoint);
          boolean isNarrowed = deployment.entry().isPresent();
          byImage.put(root, new Application(resolver, own, program, isNarrowed, dataFiles(root)));
        });
  }

  public Loader loader() {
    return loader;
  }

  /** Returns the inputs, and the folders of the library path. */
  public List<Inventory> inventories() {
    return inventories;
  }

  /** Returns the application of one file that is taken on its own. */
  public static Application ofOnly(GpuBinary file) {
    return new Applications(List.of(Inventory.of(file)), Deployment.OPEN).of(file);
  }

  /** Returns the application that a file of the inputs belongs to. Any other is on its own. */
  public Application of(GpuBinary file) {
    Application application = byImage.get(rootOf(file));
    return application != null && application.has(file) ? application : ofOnly(file);
  }

  /** Returns the ruling for each of these files on a device. */
  public List<Ruling> rule(List<GpuBinary> files, Device device, Stakes stakes) {
    IdentityHashMap<Application, Chains> chains = new IdentityHashMap<>();
    return files.stream()
        .map(
            file ->
                chains.computeIfAbsent(of(file), it -> new Chains(it, device, stakes)).rule(file))
        .toList();
  }

  /** Returns whether some file needs this one, which could not be read. */
  public boolean isNeeded(Unread file) {
    return byImage.values().stream()
        .flatMap(it -> it.reached().stream().flatMap(user -> it.dependencies(user).stream()))
        .anyMatch(
            need -> need.state() == Dependency.State.UNREAD && Resolver.mayBe(file, need.name()));
  }

  private Optional<Location> rootOf(GpuBinary file) {
    return loader.imageOf(file).map(ContainerImage::root);
  }

  private List<String> dataFiles(Optional<Location> root) {
    String start = root.map(it -> it.member("").toString()).orElse("");
    return inventories.stream()
        .flatMap(inventory -> inventory.dataFiles().stream())
        .map(Location::toString)
        .filter(name -> name.startsWith(start))
        .toList();
  }

  /** Returns the program that a path means, once for each image that has it. */
  private List<GpuBinary> entries(List<Inventory> inputs, String entry) {
    String inner = entry.replace('\\', '/').replaceFirst("^(?:\\.?/)+", "");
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
    List<GpuBinary> found =
        byPath.flatMap(Optional::stream).filter(ofInputs::contains).distinct().toList();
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
              .orElse(
                  "the entry "
                      + entry
                      + " is no program or library of the inputs; a script cannot be followed"));
    }
    if (Set.copyOf(found.stream().map(this::rootOf).toList()).size() < found.size()) {
      throw new InvalidInputException(
          "the entry %s may be %s or %s; give its whole path"
              .formatted(entry, found.get(0).name(), found.get(1).name()));
    }
    return found;
  }
}

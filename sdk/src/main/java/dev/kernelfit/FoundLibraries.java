package dev.kernelfit;

import dev.kernelfit.SystemLoader.User;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.rules.libraries.DeclaredNeeds;
import dev.kernelfit.rules.libraries.DeclaredNeeds.Declared;
import dev.kernelfit.rules.libraries.DeclaredNeeds.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Collects the files that this process would load with a library, breadth first as ld.so does. The
 * engine gets them as one folder with a link for each name.
 */
final class FoundLibraries {
  private static final String FOLDER = "/the system's loader";
  private static final String LIBCUDA = "libcuda.so.1";
  private static final String MANAGEMENT = "libnvidia-ml.so.1";

  /** Gives the files that travel with a library, by name. */
  @FunctionalInterface
  interface Neighbours {
    Optional<Inventory> named(String name) throws IOException;
  }

  private final SystemLoader loader = new SystemLoader();
  private final DeclaredNeeds needs = new DeclaredNeeds();
  private final Inventory.Builder found = Inventory.builder(FOLDER);
  private final List<User> users = new ArrayList<>();
  private final Set<String> names = new HashSet<>();
  private final Set<Path> files = new HashSet<>();
  private final Neighbours neighbours;
  private final Machine machine;
  private boolean lacksDriver;

  FoundLibraries(Inventory library, Optional<Path> folder, Neighbours neighbours, Machine machine)
      throws IOException {
    this.neighbours = neighbours;
    this.machine = machine;
    for (GpuBinary file : library.binaries()) {
      users.add(loader.user(file, folder));
      file.libraryName().ifPresent(names::add);
      names.add(file.location().fileName());
    }
    for (int i = 0; i < users.size(); i++) {
      for (Declared need : needs.of(users.get(i).binary())) {
        add(users.get(i), need.name(), need.kind() != Kind.LINKED);
      }
    }
    // The CUDA runtime opens the driver's library, from wherever that runtime is linked in.
    Optional<User> opener =
        first(it -> it.libraryName().orElse("").startsWith("libcudart"))
            .or(() -> first(GpuBinary::mayHaveGpuCode))
            .filter(it -> it.binary().os().equals(Optional.of(HostOs.LINUX)));
    if (opener.isPresent()) {
      // A container with only the "utility" capability has what nvidia-smi needs, and no more.
      lacksDriver =
          !add(opener.get(), LIBCUDA, false)
              && (Files.exists(Path.of("/dev/nvidiactl"))
                  || loader.search(opener.get(), MANAGEMENT, false).isPresent());
    }
  }

  Inventory inventory() {
    return found.build();
  }

  /** Returns the machine without the GPUs whose driver the library cannot reach. */
  Machine machine() {
    List<Device> others =
        machine.devices().stream().filter(it -> it.vendor() != Vendor.NVIDIA).toList();
    return !lacksDriver || others.equals(machine.devices())
        ? machine
        : machine.toBuilder()
            .devices(others)
            .addFailures(
                Machine.Failure.of(
                    Cause.NO_DRIVER,
                    "The loader finds no libcuda.so.1. Put the driver's folder on the library path or, in a container, add compute to NVIDIA_DRIVER_CAPABILITIES."))
            .build();
  }

  private Optional<User> first(Predicate<GpuBinary> isWanted) {
    return users.stream().filter(it -> isWanted.test(it.binary())).findFirst();
  }

  /** Returns whether the name leads to a file. */
  private boolean add(User user, String name, boolean isOpened) throws IOException {
    if (names.contains(name)) {
      return true;
    }
    Optional<Path> file = loader.loaded(name);
    Optional<Inventory> neighbour =
        file.isPresent() || user.folder().isPresent() ? Optional.empty() : neighbours.named(name);
    if (neighbour.isPresent()) {
      add(user, name, neighbour.get(), Optional.empty());
      return true;
    }
    file = file.or(() -> loader.search(user, name, isOpened));
    if (file.isPresent()) {
      Path real = SystemLoader.real(file.get());
      Inventory read =
          files.add(real) ? read(user, name, real) : Inventory.builder(real.toString()).build();
      add(
          user,
          name.contains("*") ? String.valueOf(file.get().getFileName()) : name,
          read,
          file.map(Path::getParent));
    } else if (SystemLoader.IS_WINDOWS && !isOpened) {
      String path = FOLDER + "/" + name;
      names.add(name);
      // Windows makes up its API sets, and does not tell Java which DLLs are loaded.
      found
          .from(
              name.matches("(?i)(api|ext)-ms-.*")
                  ? Inventory.of(taken(user, path))
                  : Inventory.of(
                      Unread.of(
                          Location.of(path),
                          Unread.Kind.NOT_EXAMINED,
                          "is not on the PATH, so it is missing unless it is already loaded")))
          .name(FOLDER);
    }
    return file.isPresent();
  }

  private void add(User user, String name, Inventory file, Optional<Path> folder) {
    names.add(name);
    found.addAllBinaries(file.binaries()).addAllUnread(file.unread());
    if (!name.contains("/")) {
      found.putLinkTargets(Location.of(FOLDER + "/" + name), file.name());
    }
    for (GpuBinary binary : file.binaries()) {
      binary.libraryName().ifPresent(names::add);
      users.add(loader.user(binary, folder, user.rpath()));
    }
  }

  /** The system's libraries have no kernels, and the driver's own are judged by its version. */
  private Inventory read(User user, String name, Path file) throws IOException {
    String path = file.toString();
    if (name.equals(LIBCUDA)
        ? isOfThisDriver(file)
        : KnownFiles.isOfDriver(name) || path.matches("(?i).:.Windows.System32.*")) {
      return Inventory.of(taken(user, path));
    } else if (!Files.exists(file)) {
      return KnownFiles.isOfSystem(name)
          ? Inventory.of(taken(user, path))
          : Inventory.of(
              Unread.of(
                  Location.of(path), Unread.Kind.NOT_EXAMINED, "was deleted after it was loaded"));
    }
    Optional<GpuBinary> ofSystem =
        KnownFiles.isOfSystem(name) ? SystemLoader.headers(file, true) : Optional.empty();
    return ofSystem.isPresent() ? Inventory.of(ofSystem.get()) : Inventories.scan(file);
  }

  /** Under WSL the driver's file has no version in its name. */
  private boolean isOfThisDriver(Path libcuda) {
    String version = String.valueOf(libcuda.getFileName()).replaceFirst("^libcuda\\.so\\.?", "");
    return version.matches("\\d{3,4}(\\.\\d{1,3}){1,2}")
        ? machine.devices().stream()
            .anyMatch(it -> it.driver().equals(Optional.of(DriverVersion.parse(version))))
        : Files.exists(libcuda.resolveSibling(MANAGEMENT))
            && !KnownFiles.isStub(libcuda.toString());
  }

  /** Returns a library that is taken to do for its user, unread. */
  private static GpuBinary taken(User user, String path) {
    return GpuBinary.builder(Location.of(path))
        .os(user.binary().os())
        .cpu(user.binary().cpu())
        .linkage(Linkage.builder().build())
        .build();
  }
}

package dev.kernelfit.rules.oci;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.rules.ContainerMode;
import dev.kernelfit.rules.libraries.Applications;
import dev.kernelfit.rules.loader.Loader;
import dev.kernelfit.rules.loader.Loading;
import dev.kernelfit.rules.loader.Lookup;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds the libcuda of the inputs that a file would run over. */
public final class LibcudaSearch {
  private static final String SONAME = "libcuda.so.1";
  private static final String COMPAT_FOLDER = "usr/local/cuda/compat/";

  private static final String ORIN_COMPAT_FOLDER = "usr/local/cuda/compat_orin/";
  private static final Architecture ORIN = Architecture.parse("8.7");

  private final Applications applications;
  private final Loader loader;
  private final List<GpuBinary> libraries;
  private final IdentityHashMap<GpuBinary, Optional<Lookup>> byProcess = new IdentityHashMap<>();

  public LibcudaSearch(Applications applications) {
    this.applications = applications;
    this.loader = applications.loader();
    this.libraries =
        applications.inventories().stream()
            .flatMap(inventory -> inventory.binaries().stream())
            .filter(file -> file.driverLibrary().isPresent())
            // A process has its host's, which stays behind when it moves.
            .filter(file -> applications.of(file).process().isEmpty())
            .toList();
  }

  public static boolean isLinkedBy(GpuBinary file) {
    return needs(file, SONAME::equals);
  }

  /**
   * Returns the one that a file gets. The toolkit's entry comes first in ld.so.conf, but after the
   * other search paths.
   */
  public Optional<Libcuda> usedBy(
      GpuBinary file, Device host, Optional<GpuBinary> compat, ContainerMode mode) {
    Optional<Libcuda> enabled =
        compat.map(it -> new Libcuda(it, host, false)).filter(it -> it.isUsed(mode));
    return foundFirst(file)
        .filter(found -> enabled.isEmpty() || found.source() != Lookup.Source.LD_SO_CONF)
        .map(found -> new Libcuda(found.library().orElseThrow(), host, true))
        .map(forced -> Optional.of(forced).filter(it -> it.isUsed(mode)))
        .orElse(enabled);
  }

  /** Returns the one that the loader finds before the host's. */
  private Optional<Lookup> foundFirst(GpuBinary file) {
    if (libraries.isEmpty() || applications.of(file).process().isPresent()) {
      return Optional.empty();
    }
    return byProcess.computeIfAbsent(
        applications.of(file).programOf(file).orElse(file),
        first -> search(loader.start(withHostCode(first))));
  }

  /** Loose GPU code is loaded by some program beside it. */
  private GpuBinary withHostCode(GpuBinary file) {
    if (file.linkage().isPresent()) {
      return file;
    }
    Optional<ContainerImage> image = loader.imageOf(file);
    GpuBinary near =
        first(libraries, it -> loader.imageOf(it).equals(image)).orElse(libraries.get(0));
    return GpuBinary.builder(file.location())
        .os(near.os())
        .cpu(image.flatMap(ContainerImage::cpu).or(near::cpu))
        .linkage(Linkage.builder().build())
        .build();
  }

  /** It is the search paths of the file that links to libcuda or opens it that count. */
  private Optional<Lookup> search(Loading process) {
    List<GpuBinary> loaded = process.loaded();
    GpuBinary opener =
        first(loaded, LibcudaSearch::isLinkedBy)
            .or(() -> first(loaded, it -> isRuntime(it.libraryName().orElse(""))))
            .or(() -> first(loaded, GpuBinary::mayHaveGpuCode))
            .orElse(loaded.get(0));
    Lookup lookup = process.searchBeforeHost(opener, SONAME);
    // A runtime that lies elsewhere opens it, and does not inherit a RUNPATH.
    boolean isOutOfReach =
        lookup.source() == Lookup.Source.RUNPATH
            && !isLinkedBy(opener)
            && needs(opener, LibcudaSearch::isRuntime);
    return Optional.of(lookup).filter(it -> it.library().isPresent() && !isOutOfReach);
  }

  /** Returns the one that NVIDIA's container toolkit would put first, if it saw a reason to. */
  public Optional<GpuBinary> ofCompatFolder(ContainerImage image, Device host) {
    String folder = host.architectures().equals(List.of(ORIN)) ? ORIN_COMPAT_FOLDER : COMPAT_FOLDER;
    return libraries.stream()
        .filter(
            library ->
                loader
                    .file(image.root().member(folder + library.location().fileName()).toString())
                    .filter(it -> it.name().equals(library.name()))
                    .isPresent())
        .findFirst();
  }

  private static boolean isRuntime(String soname) {
    return soname.startsWith("libcudart");
  }

  private static boolean needs(GpuBinary file, Predicate<String> isWanted) {
    return file.linkage().stream().flatMap(it -> it.needed().stream()).anyMatch(isWanted);
  }

  private static Optional<GpuBinary> first(List<GpuBinary> files, Predicate<GpuBinary> isWanted) {
    return files.stream().filter(isWanted).findFirst();
  }
}

package dev.kernelfit.core.facts;

import dev.kernelfit.core.Vendor;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * NVIDIA's own libraries, whose host code chooses kernels by architecture: cuBLAS, cuDNN, cuSPARSE
 * and NCCL all have containers that leave out GPUs which NVIDIA supports.
 */
public final class DispatchingLibraries {
  private static final Map<String, Table.Row> BY_STEM = new HashMap<>();

  static {
    for (Table.Row row : Table.load("dispatching-libraries.tsv")) {
      BY_STEM.put(LibraryName.stemOf(row.get("name")), row);
    }
  }

  private DispatchingLibraries() {}

  /** Returns whether this SONAME or export name is one of them. */
  public static boolean contains(String libraryName) {
    return GpuLibrary.named(libraryName)
        .filter(it -> it.hasGpuCode() && it.vendor().equals(Optional.of(Vendor.NVIDIA)))
        .isPresent();
  }

  /** Returns whether it is one that has separate containers for each GPU, and none for all. */
  public static boolean hasKernelsForEachGpu(String libraryName) {
    return find(libraryName).isPresent();
  }

  private static Optional<Table.Row> find(String libraryName) {
    return LibraryName.parse(libraryName).map(name -> BY_STEM.get(name.stem()));
  }
}

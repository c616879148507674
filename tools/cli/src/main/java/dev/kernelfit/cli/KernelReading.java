package dev.kernelfit.cli;

import dev.kernelfit.Inventories;
import dev.kernelfit.ScanOptions;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Row;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Role;
import dev.kernelfit.rules.Verdict;
import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads again, with their kernels, the few files of which only some kernels load. */
final class KernelReading {
  /** An archive has to be read whole, and reading kernels unpacks all GPU code. */
  private static final long MOST_BYTES = 600L << 20;

  private KernelReading() {}

  /**
   * Returns the inputs with the kernels of those files, or empty if none is at hand and small
   * enough.
   */
  static Optional<List<Inventory>> of(
      GateResult result, List<Inventory> inputs, ScanOptions options) throws IOException {
    List<String> paths =
        result.rows().stream()
            .map(Row::verdict)
            .filter(
                it ->
                    it.outcome() == Outcome.PARTIAL
                        || (it.role() == Role.SPECIALISED && it.loads()))
            .map(Verdict::binary)
            .filter(file -> file.containers().stream().allMatch(it -> it.kernels().isEmpty()))
            .map(it -> it.location().parts().get(0))
            .distinct()
            .toList();
    Map<Location, GpuBinary> read = new HashMap<>();
    long left = MOST_BYTES;
    for (String path : paths) {
      File file = new File(path);
      if (file.isFile() && file.length() <= left) {
        left -= file.length();
        Inventories.scan(file.toPath(), options.withName(path).withKernels())
            .binaries()
            .forEach(it -> read.put(it.location(), it));
      }
    }
    return read.isEmpty()
        ? Optional.empty()
        : Optional.of(
            inputs.stream()
                .map(
                    input ->
                        input.toBuilder()
                            .binaries(
                                input.binaries().stream()
                                    .map(
                                        it -> withKernels(it, read.getOrDefault(it.location(), it)))
                                    .toList())
                            .build())
                .toList());
  }

  /** A saved inventory may name a file that has changed since. */
  private static GpuBinary withKernels(GpuBinary file, GpuBinary again) {
    boolean isSame =
        file.containers().size() == again.containers().size()
            && file.bytesByTarget().equals(again.bytesByTarget());
    return isSame ? file.toBuilder().containers(again.containers()).build() : file;
  }
}

package dev.kernelfit.gate;

import static java.util.Comparator.naturalOrder;

import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.engine.FileVerdict;
import java.util.List;
import java.util.Optional;

/**
 * One package of one input on one group of like devices. An input's files that are in no package
 * share a row.
 *
 * @param input the name of the input
 * @param owner the package
 * @param devices the GPUs that it holds for
 * @param rows the row of each of its files
 */
public record PackageRow(
    String input, Optional<SoftwarePackage> owner, DeviceGroup devices, List<Row> rows) {
  /**
   * Returns the worst outcome of the files that count. It is {@code PARTIAL} if only some of a
   * package's files lack code for the GPU.
   */
  public Outcome outcome() {
    List<FileVerdict> all = rows.stream().map(row -> (FileVerdict) row.verdict()).toList();
    List<FileVerdict> counted = all.stream().filter(it -> it.standing().counts()).toList();
    return FileVerdict.outcomeOfAll(counted.isEmpty() ? all : counted);
  }

  /** Returns the strictest action for any of its files. */
  public Action action() {
    return rows.stream().map(Row::action).max(naturalOrder()).orElseThrow();
  }
}

package dev.kernelfit.reports.check;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.gate.Row;
import dev.kernelfit.reports.format.Groups;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Finds the binaries that a check met twice, as when a repackaged jar holds a dependency again. */
final class Copies {

  private Copies() {}

  /** Returns the rows without those that repeat the answer for a less deeply packed copy. */
  static List<Row> leftOut(List<Row> rows) {
    IdentityHashMap<GpuBinary, Integer> contents = new IdentityHashMap<>();
    Map<GpuBinary, Integer> numbers = new HashMap<>();
    Function<Row, List<Object>> key =
        row ->
            List.of(
                contents.computeIfAbsent(
                    row.verdict().binary(),
                    binary -> numbers.computeIfAbsent(anywhere(binary), unused -> numbers.size())),
                DeviceKind.position(row),
                row.action());
    List<Row> kept = new ArrayList<>();
    for (List<Row> copies : Groups.by(rows, key)) {
      int least = copies.stream().mapToInt(Copies::depth).min().orElseThrow();
      Groups.by(
              copies.stream().filter(it -> depth(it) == least).toList(), it -> it.verdict().input())
          .forEach(ofOneInput -> kept.add(ofOneInput.get(0)));
    }
    return kept;
  }

  /** What flags describe has no size, and two such that look alike are still two. */
  private static GpuBinary anywhere(GpuBinary binary) {
    boolean isRead =
        binary.containers().stream()
            .flatMap(container -> container.images().stream())
            .anyMatch(image -> image.storedBytes() > 0);
    return isRead ? binary.toBuilder().name(binary.location().fileName()).build() : binary;
  }

  private static int depth(Row row) {
    return row.verdict().binary().location().parts().size();
  }
}

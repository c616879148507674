package dev.kernelfit.reports.check;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.gate.Action;
import dev.kernelfit.gate.Row;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the binaries that a check met twice, as when a repackaged jar holds a dependency again. */
final class Copies {
  private record Key(int content, int devices, Action action) {}

  private Copies() {}

  /** Returns the rows without those that repeat the answer for a less deeply packed copy. */
  static List<Row> leftOut(List<Row> rows) {
    IdentityHashMap<GpuBinary, Integer> contents = new IdentityHashMap<>();
    Map<GpuBinary, Integer> numbers = new HashMap<>();
    Map<Key, Row> kept = new LinkedHashMap<>();
    for (Row row : rows) {
      int content =
          contents.computeIfAbsent(
              row.verdict().binary(),
              binary -> numbers.computeIfAbsent(anywhere(binary), unused -> numbers.size()));
      kept.merge(
          new Key(content, DeviceKind.position(row), row.action()),
          row,
          (first, again) -> depth(again) < depth(first) ? again : first);
    }
    return List.copyOf(kept.values());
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

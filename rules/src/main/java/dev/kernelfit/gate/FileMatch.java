package dev.kernelfit.gate;

import dev.kernelfit.core.GpuBinary;
import java.util.Optional;

/**
 * One binary in two releases, or in only one if it was added or removed.
 *
 * @param before it in the earlier release
 * @param after it in the later release
 */
public record FileMatch(Optional<GpuBinary> before, Optional<GpuBinary> after) {
  /** Returns the bytes that its GPU code took in the earlier release. */
  public long bytesBefore() {
    return bytes(before);
  }

  /** Returns the bytes that its GPU code takes in the later release. */
  public long bytesAfter() {
    return bytes(after);
  }

  private static long bytes(Optional<GpuBinary> binary) {
    return binary.stream()
        .flatMap(it -> it.bytesByTarget().values().stream())
        .mapToLong(Long::longValue)
        .sum();
  }

  @Override
  public String toString() {
    return before.map(GpuBinary::name).orElse("-")
        + " -> "
        + after.map(GpuBinary::name).orElse("-");
  }
}

package dev.kernelfit.gate;

import dev.kernelfit.core.GpuBinary;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One binary in two releases, or in only one if it was added or removed. Immutable. */
public final class FileMatch {
  private final Optional<GpuBinary> before;
  private final Optional<GpuBinary> after;

  FileMatch(Optional<GpuBinary> before, Optional<GpuBinary> after) {
    this.before = before;
    this.after = after;
  }

  /** Returns it in the earlier release. */
  public Optional<GpuBinary> before() {
    return before;
  }

  /** Returns it in the later release. */
  public Optional<GpuBinary> after() {
    return after;
  }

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
  public boolean equals(@Nullable Object other) {
    return other instanceof FileMatch that
        && before.equals(that.before)
        && after.equals(that.after);
  }

  @Override
  public int hashCode() {
    return Objects.hash(before.map(GpuBinary::name), after.map(GpuBinary::name));
  }

  @Override
  public String toString() {
    return before.map(GpuBinary::name).orElse("-")
        + " -> "
        + after.map(GpuBinary::name).orElse("-");
  }
}

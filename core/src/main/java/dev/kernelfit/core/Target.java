package dev.kernelfit.core;

import java.util.Comparator;
import java.util.Locale;

/**
 * What one image is compiled for: a {@link GencodeTarget} or a {@link GfxTarget}.
 *
 * <p>Do not implement this interface: the rules know only those two, and an {@link Image} refuses
 * any other.
 */
public interface Target {
  /** Reads {@code sm_86}, {@code compute_90a}, {@code gfx90a:xnack-} and the like. */
  static Target parse(String text) {
    String name = text.stripLeading().toLowerCase(Locale.ROOT);
    return name.startsWith("gfx") || name.startsWith("amdgcn")
        ? GfxTarget.parse(text)
        : GencodeTarget.parse(text);
  }

  /** Returns the order in which targets are listed: NVIDIA's, then AMD's, each in its own order. */
  static Comparator<Target> order() {
    return (left, right) -> {
      if (left instanceof GencodeTarget a && right instanceof GencodeTarget b) {
        return a.compareTo(b);
      }
      if (left instanceof GfxTarget a && right instanceof GfxTarget b) {
        return a.compareTo(b);
      }
      return left.vendor().compareTo(right.vendor());
    };
  }

  /** Returns whose GPUs can run it. */
  Vendor vendor();

  /** Returns true for code that runs as it is, false for code that must be compiled first. */
  boolean isMachineCode();
}

package dev.kernelfit.rules;

import java.util.Comparator;
import java.util.List;

/** What happens when a binary is loaded. Only containers with kernels or variables count. */
public enum Outcome {
  /** Every container has machine code for the device. */
  NATIVE,
  /** Every container loads, and the driver compiles at least one, which slows the first start. */
  JIT,
  /** Some containers load and others do not: using a kernel of the latter fails. */
  PARTIAL,
  /** No container loads or, where the toolkit or the GPU is not known, at best some do. */
  FAILS,
  /** The facts given do not decide it. The verdict says which fact would. */
  UNKNOWN;

  private static final List<Outcome> BEST_FIRST = List.of(NATIVE, JIT, UNKNOWN, PARTIAL, FAILS);

  /** Orders outcomes from the best to the worst: NATIVE, JIT, UNKNOWN, PARTIAL, FAILS. */
  public static final Comparator<Outcome> BY_SEVERITY =
      Comparator.comparingInt(BEST_FIRST::indexOf);

  /** Returns the worse of two, which is the outcome of a whole that needs both. */
  public static Outcome worst(Outcome one, Outcome other) {
    return BY_SEVERITY.compare(one, other) >= 0 ? one : other;
  }

  /** Returns true for {@link #NATIVE} and {@link #JIT}. */
  public boolean loads() {
    return this == NATIVE || this == JIT;
  }
}

package dev.kernelfit.parsers.binary.io;

/** The limits that docs/inputs.md states. */
public final class Limits {
  public static final int SECTIONS = 1_000_000;
  public static final int CONTAINERS = 100_000;
  public static final int IMAGES = 400_000;
  public static final int FILES = 1_000_000;
  public static final int SYMBOL_LENGTH = 1 << 16;

  private Limits() {}

  /** Returns the most heap that one decompressed image, or all kernel names, may take. */
  public static long heapShare() {
    return Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 3);
  }

  public static void check(long count, int limit, String things) {
    if (count > limit) {
      throw new BadBinaryException("has more than " + limit + " " + things + ", the limit");
    }
  }
}

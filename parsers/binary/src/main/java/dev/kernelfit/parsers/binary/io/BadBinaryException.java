package dev.kernelfit.parsers.binary.io;

/** A file is damaged or past a limit. The message is the cause; the catcher adds the file. */
public final class BadBinaryException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final String DAMAGE = "truncated or corrupt at offset ";

  public BadBinaryException(String message) {
    super(message);
  }

  public static BadBinaryException damaged(long offset, String what) {
    return new BadBinaryException(DAMAGE + offset + ": " + what);
  }

  /** Returns false for a limit, which also stops a search that passes over look-alikes. */
  public boolean isDamage() {
    return String.valueOf(getMessage()).startsWith(DAMAGE);
  }
}

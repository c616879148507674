package dev.kernelfit.parsers.files;

import static dev.kernelfit.core.Unread.Kind.BAD_INPUT;

import dev.kernelfit.core.Unread;
import java.io.IOException;

/** A file was reached and cannot be used. The message is the reason, without the file's name. */
public final class UnreadableException extends IOException {
  private static final long serialVersionUID = 1L;

  private final Unread.Kind kind;

  public UnreadableException(Unread.Kind kind, String reason) {
    super(reason);
    this.kind = kind;
  }

  static UnreadableException damaged(long offset, String what) {
    return new UnreadableException(
        BAD_INPUT, "truncated or corrupt at offset " + offset + ": " + what);
  }

  public static void checkEntries(long count, int most, String things) throws UnreadableException {
    if (count > most) {
      throw new UnreadableException(
          BAD_INPUT, "has more than " + most + " " + things + ", the limit");
    }
  }

  public Unread.Kind kind() {
    return kind;
  }
}

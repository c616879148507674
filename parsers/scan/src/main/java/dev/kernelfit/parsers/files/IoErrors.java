package dev.kernelfit.parsers.files;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Gives I/O errors a message with the file and the cause. The JDK's have one or the other. */
public final class IoErrors {
  private IoErrors() {}

  public static String cause(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file";
    } else if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    String reason = e instanceof FileSystemException failure ? failure.getReason() : e.getMessage();
    return reason == null ? "cannot be read" : reason;
  }

  /** Stops work that does not go through a channel, which would notice an interrupt itself. */
  public static void stopIfInterrupted() throws InterruptedIOException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("interrupted");
    }
  }

  public static InterruptedIOException interrupted(String name) {
    return new InterruptedIOException(name + ": reading was interrupted");
  }

  /** Keeps the types that callers catch. */
  public static IOException naming(String name, IOException e) {
    IOException named;
    if (e instanceof NoSuchFileException) {
      named = new NoSuchFileException(name, null, cause(e));
    } else if (e instanceof AccessDeniedException) {
      named = new AccessDeniedException(name, null, cause(e));
    } else {
      named = new IOException(name + ": " + cause(e));
    }
    named.initCause(e);
    return named;
  }
}

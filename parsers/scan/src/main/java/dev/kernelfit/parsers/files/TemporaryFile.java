package dev.kernelfit.parsers.files;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A file in {@code java.io.tmpdir} that is deleted when it is closed or the JVM is told to end. */
public final class TemporaryFile implements Closeable {
  private final Path path;

  // Unlike File.deleteOnExit, a hook can be taken back, so a long-lived process keeps nothing.
  private final Thread cleaner;

  TemporaryFile() throws IOException {
    Path created = create();
    this.path = created;
    this.cleaner = new Thread(() -> created.toFile().delete(), "kernelfit-cleaner");
    try {
      Runtime.getRuntime().addShutdownHook(cleaner);
    } catch (IllegalStateException shuttingDown) {
      Files.delete(created);
      throw new IOException("was not read, since the JVM is ending", shuttingDown);
    }
  }

  /** Returns an empty file that is gone once its channel is closed or the process is killed. */
  static FileChannel nameless() throws IOException {
    return FileChannel.open(create(), READ, WRITE, DELETE_ON_CLOSE);
  }

  private static Path create() throws IOException {
    try {
      return Files.createTempFile("kernelfit-", ".tmp");
    } catch (IOException e) {
      throw new IOException(
          "needs a temporary file, but the folder "
              + System.getProperty("java.io.tmpdir")
              + " (java.io.tmpdir) "
              + (e instanceof NoSuchFileException
                  ? "does not exist"
                  : "cannot be written: " + IoErrors.cause(e)),
          e);
    }
  }

  public Path path() {
    return path;
  }

  @Override
  public void close() throws IOException {
    try {
      Files.deleteIfExists(path);
    } finally {
      try {
        Runtime.getRuntime().removeShutdownHook(cleaner);
      } catch (IllegalStateException shuttingDown) {
        // The hook runs, and finds nothing to delete.
      }
    }
  }
}

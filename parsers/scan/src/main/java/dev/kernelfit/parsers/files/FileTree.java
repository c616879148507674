package dev.kernelfit.parsers.files;

import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;

/**
 * The files of a folder, an archive or a package. It is listed once, from start to end, so that an
 * archive which can only be streamed is a tree too. Not thread-safe.
 */
public interface FileTree extends Closeable {
  /** The most entries that a tree may have. */
  int MOST_ENTRIES = 2_000_000;

  /** Returns the next entry, or nothing at the end. */
  Optional<Entry> next() throws IOException;

  @Override
  default void close() throws IOException {}
}

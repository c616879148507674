package dev.kernelfit.parsers.inventory;

import java.util.function.LongConsumer;

/**
 * Reports the offsets reached in one file: never backwards, in steps worth drawing, and only once
 * the file has proved to be a binary or an archive.
 */
final class FileProgress implements LongConsumer {
  private static final long STEP = 4 << 20;

  private final Scanner.Progress listener;
  private final String name;
  private long total = -1;
  private long reported;
  private long read;

  FileProgress(Scanner.Progress listener, String name) {
    this.listener = listener;
    this.name = name;
  }

  /** Does nothing for a file of unknown size, or the second time. */
  synchronized void start(long size) {
    if (total < 0 && size >= 0) {
      total = size;
      listener.update(name, 0, total);
    }
  }

  synchronized void advance(long bytes) {
    read += bytes;
    accept(read);
  }

  @Override
  public synchronized void accept(long offset) {
    if (offset - reported >= STEP && offset < total) {
      reported = offset;
      listener.update(name, offset, total);
    }
  }

  synchronized void finish() {
    if (total >= 0) {
      listener.update(name, total, total);
    }
  }
}

package dev.kernelfit.parsers.inventory;

import dev.kernelfit.parsers.files.BlockInput;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Lets a thread that has nothing else to do decompress a long stream, while the stream's reader
 * hashes and parses it. Without such a thread the reader takes from the source itself.
 */
final class ReadAhead extends BlockInput {
  private static final int CHUNK = 256 << 10;
  private static final int MOST_CHUNKS = 16;
  private static final long SHORTEST_TO_SHARE = 4 << 20;

  @SuppressWarnings("ArrayRecordComponent") // a buffer that is handed over, and never compared
  private record Chunk(byte[] bytes, int length) {}

  private final InputStream source;
  private final Workers workers;
  private final Workers.Group group;
  private final Queue<Chunk> full = new ArrayDeque<>();
  private final Queue<byte[]> spare = new ArrayDeque<>();
  private boolean isAsked;
  private boolean isWanted;
  private boolean isSourceInUse;
  private boolean isOver;
  private @Nullable IOException failure;

  // The reader's own.
  private Chunk current = new Chunk(new byte[0], 0);
  private int used;
  private long done;

  ReadAhead(InputStream source, Workers workers) {
    this.source = source;
    this.workers = workers;
    this.group = workers.new Group(Integer.MAX_VALUE);
  }

  @Override
  protected int readBlock(byte[] into, int offset, int length) throws IOException {
    if (used == current.length() && !nextChunk()) {
      try {
        int count = source.read(into, offset, length);
        done = count < 0 ? 0 : done + count;
        return count;
      } finally {
        release();
        askForHelp();
      }
    }
    int count = Math.min(length, current.length() - used);
    System.arraycopy(current.bytes(), used, into, offset, count);
    used += count;
    return count;
  }

  /** Returns false if nothing was read ahead, and the source is now the reader's to use. */
  private boolean nextChunk() throws IOException {
    synchronized (this) {
      while (full.isEmpty() && (isSourceInUse || isWanted)) {
        try {
          wait();
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
          throw new InterruptedIOException("interrupted");
        }
      }
      Chunk next = full.poll();
      if (next == null && failure != null) {
        throw failure;
      } else if (next == null) {
        isSourceInUse = true;
        return false;
      } else if (current.length() > 0) {
        spare.add(current.bytes());
      }
      current = next;
      used = 0;
    }
    workers.stopIfFailed();
    askForHelp();
    return true;
  }

  private void askForHelp() {
    if (done < SHORTEST_TO_SHARE || !workers.hasIdle()) {
      return;
    }
    synchronized (this) {
      if (isAsked || isOver || full.size() > MOST_CHUNKS / 2) {
        return;
      }
      isAsked = true;
    }
    group.fork(0, this::fill);
  }

  /** Gives the thread back as soon as enough lies ready, since there may be other work by then. */
  private void fill() {
    boolean hasSource = false;
    try {
      hasSource = acquire();
      for (boolean goesOn = hasSource; goesOn; ) {
        goesOn = readChunk();
      }
    } catch (RuntimeException | Error e) {
      workers.fail(e); // before the reader can go on from a gap
    } finally {
      synchronized (this) {
        isAsked = false;
        if (hasSource) {
          release();
        }
      }
    }
  }

  /** Waits for the one block that the reader may be taking. */
  private synchronized boolean acquire() {
    isWanted = true;
    try {
      while (isSourceInUse) {
        wait();
      }
      isSourceInUse = !isOver;
      return isSourceInUse;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } finally {
      isWanted = false;
      notifyAll();
    }
  }

  private synchronized void release() {
    isSourceInUse = false;
    notifyAll();
  }

  private boolean readChunk() {
    byte[] bytes;
    synchronized (this) {
      bytes = spare.isEmpty() ? new byte[CHUNK] : spare.remove();
    }
    int length = 0;
    IOException failed = null;
    try {
      for (int count;
          length < CHUNK && (count = source.read(bytes, length, CHUNK - length)) >= 0; ) {
        length += count;
      }
    } catch (IOException e) {
      failed = e;
    }
    synchronized (this) {
      if (length > 0) {
        full.add(new Chunk(bytes, length));
      }
      failure = failed;
      isOver |= length < CHUNK;
      notifyAll();
      return !isOver && full.size() < MOST_CHUNKS;
    }
  }

  /** Waits until no other thread uses the source, which stays open. */
  @Override
  public void close() {
    synchronized (this) {
      isOver = true;
    }
    group.close();
  }
}

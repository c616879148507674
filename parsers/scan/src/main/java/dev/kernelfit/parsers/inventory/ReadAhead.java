package dev.kernelfit.parsers.inventory;

import dev.kernelfit.parsers.files.BlockInput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Lets another thread decompress the next chunk of a long stream, while the stream's reader hashes
 * and parses this one. If none is free, the reader fills the chunk itself.
 */
final class ReadAhead extends BlockInput {
  private static final int CHUNK = 1 << 20;
  private static final long SHORTEST_TO_SHARE = 4 << 20;

  private final InputStream source;
  private final Workers workers;
  private final Workers.Group filling;
  private long readDirectly;
  private ByteBuffer current = ByteBuffer.allocate(0);

  // The filling thread's, until the group is closed.
  private ByteBuffer next = ByteBuffer.allocate(0);
  private @Nullable IOException failure;

  ReadAhead(InputStream source, Workers workers) {
    this.source = source;
    this.workers = workers;
    this.filling = workers.new Group(Integer.MAX_VALUE);
  }

  @Override
  protected int readBlock(byte[] into, int offset, int length) throws IOException {
    if (readDirectly < SHORTEST_TO_SHARE) {
      int count = source.read(into, offset, length);
      readDirectly += workers.threads > 1 ? Math.max(0, count) : 0;
      if (readDirectly >= SHORTEST_TO_SHARE) {
        filling.fork(CHUNK, this::fill);
      }
      return count;
    } else if (!current.hasRemaining() && !nextChunk()) {
      return -1;
    }
    int count = Math.min(length, current.remaining());
    current.get(into, offset, count);
    return count;
  }

  /** Gives all that came before a failure, and then the failure. */
  private boolean nextChunk() throws IOException {
    filling.close();
    workers.stopIfFailed();
    ByteBuffer used = current;
    current = next;
    next = used;
    if (current.remaining() == CHUNK) {
      filling.fork(CHUNK, this::fill);
    } else if (!current.hasRemaining() && failure != null) {
      throw failure;
    }
    return current.hasRemaining();
  }

  private void fill() {
    byte[] bytes = next.capacity() == CHUNK ? next.array() : new byte[CHUNK];
    int length = 0;
    try {
      for (int count;
          length < CHUNK && (count = source.read(bytes, length, CHUNK - length)) >= 0; ) {
        length += count;
      }
    } catch (IOException e) {
      failure = e;
    }
    next = ByteBuffer.wrap(bytes, 0, length);
  }

  /** Waits until no other thread uses the source, which stays open. */
  @Override
  public void close() {
    filling.close();
  }
}

package dev.kernelfit.parsers.files;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file that can be read only once, from start to end. */
public final class StreamedFile implements Content {
  private final InputStream in;
  private final long size;
  private final Closeable resource;
  private byte[] head = {};
  private @Nullable IOException failure;

  /** Takes a stream that stays its owner's to close. */
  public StreamedFile(InputStream in, long size) {
    this(in, size, () -> {});
  }

  public StreamedFile(InputStream in, long size, Closeable resource) {
    this.in = in;
    this.size = size;
    this.resource = resource;
  }

  @Override
  public long size() {
    return size;
  }

  /** Stops short where the stream fails, since what came before still tells what the file is. */
  @Override
  public byte[] head(int most) {
    int done = head.length;
    int wanted = (int) (size < 0 ? most : Math.min(size, most));
    if (done < wanted && failure == null) {
      head = Arrays.copyOf(head, wanted);
      try {
        for (int count; done < wanted && (count = in.read(head, done, wanted - done)) >= 0; ) {
          done += count;
        }
      } catch (IOException e) {
        failure = e;
      }
      head = done < wanted ? Arrays.copyOf(head, done) : head;
    }
    return head.length > most ? Arrays.copyOf(head, most) : head;
  }

  /** Returns how it has failed so far. What cut the head short, the stream throws in its turn. */
  public Optional<IOException> failure() {
    return Optional.ofNullable(failure);
  }

  @Override
  public InputStream stream() {
    return new BlockInput() {
      private int replayed;

      @Override
      protected int readBlock(byte[] into, int offset, int length) throws IOException {
        if (replayed < head.length) {
          int count = Math.min(length, head.length - replayed);
          System.arraycopy(head, replayed, into, offset, count);
          replayed += count;
          return count;
        } else if (failure != null) {
          throw failure;
        }
        try {
          return in.read(into, offset, length);
        } catch (IOException e) {
          failure = e;
          throw e;
        }
      }
    };
  }

  @Override
  public void close() throws IOException {
    resource.close();
  }
}

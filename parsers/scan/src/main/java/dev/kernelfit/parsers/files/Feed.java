package dev.kernelfit.parsers.files;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of an archive on their way to a parser: buffered, counted, and open to a look ahead.
 * Once its source has failed it keeps failing, so a parser that swallows errors cannot hide one.
 */
final class Feed extends BlockInput {
  private static final int BUFFER = 64 << 10;

  private static final int LONGEST_LOOK = 512;

  // Enough for the headers of a few small members, and little to waste before a seek.
  private static final int BUFFER_OF_A_FILE = 8 << 10;

  // Parsers keep a member's name and attributes in memory, whatever size they claim.
  private static final int LARGEST_HEADER = 1 << 20;

  /** A call into a library's parser or decoder. */
  @FunctionalInterface
  interface Call<T> {
    T run() throws IOException;
  }

  private final InputStream in;
  private final boolean canSeek;
  private final byte[] buffer;
  private int start;
  private int end;
  private long position;
  private long fence = Long.MAX_VALUE;
  private @Nullable IOException failure;

  Feed(Content content) {
    this.in = content.stream();
    this.canSeek = content instanceof RandomFile;
    this.buffer = new byte[bufferFor(content, canSeek ? BUFFER_OF_A_FILE : BUFFER)];
  }

  /** Manual pages come by the thousand, and need no large buffer. */
  static int bufferFor(Content content, int most) {
    return content.size() < 0 ? most : (int) Math.min(most, content.size() + LONGEST_LOOK);
  }

  long position() {
    return position;
  }

  /** Returns the next few bytes without using them up. They are fewer only at the end. */
  byte[] peek(int count) throws IOException {
    if (end - start < count) {
      System.arraycopy(buffer, start, buffer, 0, end - start);
      end -= start;
      start = 0;
      for (int got; end < count && (got = pull(buffer, end, buffer.length - end)) >= 0; ) {
        end += got;
      }
    }
    return Arrays.copyOfRange(buffer, start, Math.min(end, start + count));
  }

  @Override
  protected int readBlock(byte[] into, int offset, int length) throws IOException {
    if (position > fence) {
      throw new IOException("a header is larger than " + LARGEST_HEADER + " bytes");
    }
    int count;
    if (start == end && length >= buffer.length) {
      count = pull(into, offset, length);
    } else if (start < end || refill()) {
      count = Math.min(length, end - start);
      System.arraycopy(buffer, start, into, offset, count);
      start += count;
    } else {
      return -1;
    }
    position += Math.max(0, count);
    return count;
  }

  /** Skips less than is asked for only at the end. */
  @Override
  public long skip(long count) throws IOException {
    long done = 0;
    while (done < count) {
      if (start == end && canSeek) {
        done += in.skip(count - done);
        break;
      } else if (start == end && !refill()) {
        break;
      }
      int step = (int) Math.min(count - done, end - start);
      start += step;
      done += step;
    }
    position += done;
    return done;
  }

  /** Reads to the end, where checksums are compared. Returns true if it met only zeros. */
  boolean drain() throws IOException {
    int bits = 0;
    while (start < end || refill()) {
      position += end - start;
      for (; start < end && bits == 0; start++) {
        bits = buffer[start];
      }
      start = end;
    }
    return bits == 0;
  }

  /** Runs a parser that reads from here, and words its failure unless the source has failed. */
  <T> T parse(String what, Call<T> call) throws IOException {
    try {
      return call.run();
    } catch (UnreadableException e) {
      throw e;
    } catch (IOException | RuntimeException | StackOverflowError e) {
      // Libraries report bad data with several kinds, and some recurse once for each header.
      if (failure != null) {
        throw failure;
      }
      boolean isCut = e instanceof EOFException || peek(1).length == 0;
      UnreadableException damage =
          UnreadableException.damaged(
              position, what + (isCut ? " is cut short or ends wrongly" : " cannot be read"));
      damage.initCause(e);
      throw damage;
    }
  }

  /** Like {@link #parse}, for a parser that must not read much. */
  <T> T parseHeader(String what, Call<T> call) throws IOException {
    fence = position + LARGEST_HEADER;
    try {
      return parse(what, call);
    } finally {
      fence = Long.MAX_VALUE;
    }
  }

  /** Returns the next {@code size} bytes of a parser that reads from here, as a file. */
  StreamedFile member(InputStream parser, long size, String what) {
    InputStream exact =
        new BlockInput() {
          private long left = size;

          @Override
          protected int readBlock(byte[] into, int offset, int length) throws IOException {
            if (left == 0) {
              return -1;
            }
            int count = parse(what, () -> parser.read(into, offset, (int) Math.min(length, left)));
            if (count < 0) {
              throw UnreadableException.damaged(size - left, what + " ends within this member");
            }
            left -= count;
            return count;
          }
        };
    return new StreamedFile(exact, size);
  }

  private boolean refill() throws IOException {
    start = 0;
    end = 0;
    end = Math.max(0, pull(buffer, 0, buffer.length));
    return end > 0;
  }

  private int pull(byte[] into, int offset, int length) throws IOException {
    if (failure != null) {
      throw failure;
    }
    try {
      IoErrors.stopIfInterrupted();
      return in.read(into, offset, length);
    } catch (IOException e) {
      failure = e;
      throw e;
    }
  }
}

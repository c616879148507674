package dev.kernelfit.parsers.files;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file that is read by position: on disk, a part of an archive there, or a spooled stream. */
public final class RandomFile implements Content {
  private static final int LARGEST_IN_MEMORY = 2 << 20;

  // The JDK keeps a native buffer as large as a thread's largest read or write.
  private static final int BUFFER = 256 << 10;

  private final byte[] array;
  private final @Nullable FileChannel channel;

  private final long start;
  private final long size;
  private final boolean ownsChannel;

  private RandomFile(byte[] array) {
    this.array = array;
    this.channel = null;

    this.start = 0;
    this.size = array.length;
    this.ownsChannel = false;
  }

  private RandomFile(FileChannel channel, long start, long size, boolean ownsChannel) {
    this.array = new byte[0];
    this.channel = channel;

    this.start = start;
    this.size = size;
    this.ownsChannel = ownsChannel;
  }

  public static RandomFile open(Path path) throws IOException {
    FileChannel channel = FileChannel.open(path);
    return new RandomFile(channel, 0, channel.size(), true);
  }

  /**
   * Reads a stream to its end and leaves it open. A large one goes into a temporary file that has
   * no name, so that not even a killed process leaves it behind.
   */
  public static RandomFile spool(Content content) throws IOException {
    InputStream in = content.stream();
    long size = content.size();
    byte[] buffer;
    int count;
    if (size > LARGEST_IN_MEMORY) {
      buffer = new byte[BUFFER];
      count = in.readNBytes(buffer, 0, BUFFER);
    } else if (size >= 0) {
      buffer = new byte[(int) size];
      ByteStreams.readFully(in, buffer);
      ByteStreams.exhaust(in); // the end is where a checksum is compared
      return new RandomFile(buffer);
    } else {
      buffer = in.readNBytes(LARGEST_IN_MEMORY + 1);
      count = buffer.length;
      if (count <= LARGEST_IN_MEMORY) {
        return new RandomFile(buffer);
      }
    }
    FileChannel channel = temporaryFile();
    try {
      for (; count > 0; count = in.readNBytes(buffer, 0, BUFFER)) {
        for (int done = 0; done < count; ) {
          done += channel.write(ByteBuffer.wrap(buffer, done, Math.min(BUFFER, count - done)));
        }
      }
      return new RandomFile(channel, 0, channel.size(), true);
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  /** Returns an empty file that is gone once its channel is closed or the process is killed. */
  private static FileChannel temporaryFile() throws IOException {
    try {
      return FileChannel.open(
          Files.createTempFile("kernelfit-", ".tmp"), READ, WRITE, DELETE_ON_CLOSE);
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

  /** Returns a part that lies within this file, valid while this is open. */
  public RandomFile slice(long position, long length) throws IOException {
    return channel == null
        ? new RandomFile(read(position, (int) length))
        : new RandomFile(channel, start + position, length, false);
  }

  /** Returns where in its {@link #channel} it starts. */
  public long start() {
    return start;
  }

  /** Returns its channel, or nothing if it is all in {@link #array}. */
  public Optional<FileChannel> channel() {
    return Optional.ofNullable(channel);
  }

  /** Returns its bytes, not copied, if it has no {@link #channel}. */
  public byte[] array() {
    return array;
  }

  /** Returns up to {@code most} bytes from a position that is within the file. */
  public byte[] read(long position, int most) throws IOException {
    byte[] bytes = new byte[(int) Math.min(most, size - position)];
    copy(position, bytes, 0, bytes.length);
    return bytes;
  }

  private void copy(long position, byte[] into, int offset, int length) throws IOException {
    if (channel == null) {
      System.arraycopy(array, (int) position, into, offset, length);
      return;
    }
    for (int done = 0; done < length; ) {
      ByteBuffer buffer = ByteBuffer.wrap(into, offset + done, Math.min(BUFFER, length - done));
      int count = channel.read(buffer, start + position + done);
      if (count < 0) {
        throw UnreadableException.damaged(position + done, "the file shrank while it was read");
      }
      done += count;
    }
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public byte[] head(int most) throws IOException {
    return read(0, most);
  }

  /** Returns a stream of its own at each call, which skips without reading. */
  @Override
  public InputStream stream() {
    return new BlockInput() {
      private long position;

      @Override
      protected int readBlock(byte[] into, int offset, int length) throws IOException {
        int count = (int) Math.min(length, size - position);
        copy(position, into, offset, count);
        position += count;
        return count == 0 ? -1 : count;
      }

      @Override
      public long skip(long count) {
        long step = Math.max(0, Math.min(count, size - position));
        position += step;
        return step;
      }
    };
  }

  @Override
  public void close() throws IOException {
    if (channel != null && ownsChannel) {
      channel.close();
    }
  }
}

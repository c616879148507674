package dev.kernelfit.parsers.files;

import com.google.common.base.Preconditions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;

/** The end of a file as a channel, for a parser that reads a few bytes at a time. */
final class BufferedChannel implements SeekableByteChannel {
  private static final int BUFFER = 64 << 10;

  private final RandomFile file;
  private final long start;
  private byte[] buffer = {};
  private long bufferAt;
  private long position;

  BufferedChannel(RandomFile file, long start) {
    this.file = file;
    this.start = start;
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    if (position >= size()) {
      return -1;
    } else if (position < bufferAt || position >= bufferAt + buffer.length) {
      // Aligned, since the search for a zip archive's end goes backwards.
      bufferAt = position - position % BUFFER;
      buffer = file.read(start + bufferAt, BUFFER);
    }
    int offset = (int) (position - bufferAt);
    int count = Math.min(into.remaining(), buffer.length - offset);
    into.put(buffer, offset, count);
    position += count;
    return count;
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public SeekableByteChannel position(long to) {
    Preconditions.checkArgument(to >= 0, "an offset is negative");
    position = to;
    return this;
  }

  @Override
  public long size() {
    return file.size() - start;
  }

  @Override
  public int write(ByteBuffer from) {
    throw new NonWritableChannelException();
  }

  @Override
  public SeekableByteChannel truncate(long size) {
    throw new NonWritableChannelException();
  }

  @Override
  public boolean isOpen() {
    return true;
  }

  @Override
  public void close() {}
}

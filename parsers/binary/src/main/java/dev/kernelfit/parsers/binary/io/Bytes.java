package dev.kernelfit.parsers.binary.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.nio.channels.FileChannel;

/**
 * A range of a file, read by position. Reading outside it throws {@link BadBinaryException}, so a
 * parser that trusts a bad offset still gives a clear error. I/O errors are unchecked here.
 */
public final class Bytes {
  private final Storage storage;
  private final long base;
  private final long size;
  private final boolean bigEndian;

  private Bytes(Storage storage, long base, long size, boolean bigEndian) {
    this.storage = storage;
    this.base = base;
    this.size = size;
    this.bigEndian = bigEndian;
  }

  /** Returns a file that is this part of a channel, valid while the channel is open. */
  public static Bytes of(FileChannel channel, long start, long size) {
    return new Bytes(new FileStorage(channel, start, size), 0, size, false);
  }

  public static Bytes of(byte[] file) {
    return new Bytes(new ArrayStorage(file, ArrayStorage.WHOLE_FILE), 0, file.length, false);
  }

  /** Wraps what this range decompressed to. Errors in it name this range's offset. */
  public Bytes decompressedTo(byte[] data) {
    return new Bytes(new ArrayStorage(data, fileOffset(0)), 0, data.length, false);
  }

  /** Returns the same range with big-endian numbers. Its slices inherit that. */
  public Bytes bigEndian() {
    return new Bytes(storage, base, size, true);
  }

  public long size() {
    return size;
  }

  public long fileOffset(long position) {
    return storage.fileOffset(base + position);
  }

  public boolean has(long position, long length) {
    return position >= 0 && length >= 0 && position <= size && length <= size - position;
  }

  /** Returns a part of this range, which an error calls {@code what}. */
  public Bytes slice(long position, long length, String what) {
    if (!has(position, length)) {
      throw pastEnd(position, length, what);
    }
    return new Bytes(storage, base + position, length, bigEndian);
  }

  /** Returns a table of {@code count} rows. */
  public Bytes table(long position, long count, int rowSize, String what) {
    boolean overflows = count < 0 || count > Long.MAX_VALUE / rowSize;
    return slice(position, overflows ? Long.MAX_VALUE : count * rowSize, what);
  }

  public Bytes from(long position) {
    return slice(position, Math.max(0, size - position), "a structure");
  }

  public int u8(long position) {
    return (int) number(position, 1);
  }

  public int u16(long position) {
    return (int) number(position, 2);
  }

  public long u32(long position) {
    return number(position, 4);
  }

  /** Returns eight bytes. A value of 2^63 or more is negative, and so within no bounds. */
  public long u64(long position) {
    return number(position, 8);
  }

  public long number(long position, int width) {
    if (!has(position, width)) {
      throw pastEnd(position, width, "a header");
    }
    long value = storage.number(base + position, width);
    return bigEndian ? Long.reverseBytes(value) >>> (64 - 8 * width) : value;
  }

  public void copy(long position, byte[] into, int length) {
    if (!has(position, length)) {
      throw pastEnd(position, length, "data");
    }
    storage.copy(base + position, into, length);
  }

  /** Returns up to {@code most} bytes from the start. */
  public byte[] head(int most) {
    byte[] bytes = new byte[(int) Math.min(size, most)];
    copy(0, bytes, bytes.length);
    return bytes;
  }

  /** Returns the range as a stream, which needs no closing. */
  public InputStream stream() {
    return new InputStream() {
      private long at;

      @Override
      public int read() {
        return at < size ? u8(at++) : -1;
      }

      @Override
      public int read(byte[] into, int offset, int length) {
        byte[] part = from(at).head(length);
        System.arraycopy(part, 0, into, offset, part.length);
        at += part.length;
        return part.length == 0 && length > 0 ? -1 : part.length;
      }
    };
  }

  /** Returns whether these bytes, one to a character, stand at a position. */
  public boolean matches(long position, String magic) {
    if (!has(position, magic.length())) {
      return false;
    }
    for (int i = 0; i < magic.length(); i++) {
      if (storage.number(base + position + i, 1) != magic.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** Returns up to {@code most} bytes from the start, one to a character, for searching. */
  public String latin1(int most) {
    return new String(head(most), ISO_8859_1);
  }

  /** Returns the text up to a NUL, the end or {@code most} bytes, fit for a one-line message. */
  public String string(long position, int most) {
    Bytes rest = from(position);
    for (int guess = Math.min(64, most); ; guess = (int) Math.min(4L * guess, most)) {
      byte[] text = rest.head(guess);
      int length = 0;
      for (; length < text.length && text[length] != 0; length++) {
        if (text[length] > 0 && text[length] < ' ') {
          text[length] = '?';
        }
      }
      if (length < guess || guess == most) {
        return new String(text, 0, length, UTF_8);
      }
    }
  }

  /** Returns the first position from here on that holds no zero, or the size. */
  public long skipZeros(long position) {
    long at = position;
    while (has(at, 8) && u64(at) == 0) {
      at += 8;
    }
    while (at < size && u8(at) == 0) {
      at++;
    }
    return at;
  }

  public BadBinaryException damaged(long position, String what) {
    return BadBinaryException.damaged(fileOffset(position), what);
  }

  private BadBinaryException pastEnd(long position, long length, String what) {
    return has(position, 0)
        ? damaged(
            position,
            what
                + " needs "
                + Long.toUnsignedString(length)
                + " bytes, and "
                + (size - position)
                + " remain")
        : damaged(size, what + " lies past the end");
  }
}

package dev.kernelfit.parsers.files;

import com.google.common.io.ByteStreams;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;

/**
 * One member of a zip file. It is read by position, so that threads share no lock. It gives exactly
 * the stated size, and compares the checksum when asked for more.
 */
final class ZipMember extends BlockInput {
  private static final int HEADER = 30;
  private static final int HEADER_MAGIC = 0x04034b50;
  private static final int BUFFER = 16 << 10;

  private final ZipEntry entry;
  private final InputStream in;
  private final CRC32 checksum = new CRC32();
  private long done;

  private ZipMember(ZipEntry entry, InputStream in) {
    this.entry = entry;
    this.in = in;
  }

  static StreamedFile open(RandomFile zip, long headerAt, ZipEntry entry) throws IOException {
    boolean fits = headerAt >= 0 && headerAt <= zip.size() - HEADER;
    ByteBuffer header =
        ByteBuffer.wrap(fits ? zip.read(headerAt, HEADER) : new byte[HEADER])
            .order(ByteOrder.LITTLE_ENDIAN);
    InputStream stored = InputStream.nullInputStream();
    if (header.getInt(0) == HEADER_MAGIC) {
      stored = zip.stream();
      long unused = stored.skip(headerAt + HEADER + header.getChar(26) + header.getChar(28));
    }
    InputStream packed = ByteStreams.limit(stored, entry.getCompressedSize());
    if (entry.getMethod() == ZipEntry.STORED) {
      return new StreamedFile(new ZipMember(entry, packed), entry.getSize());
    }
    Inflater inflater = new Inflater(true);
    int buffer = (int) Math.min(BUFFER - 1, entry.getCompressedSize()) + 1;
    InputStream in = new InflaterInputStream(packed, inflater, buffer);
    return new StreamedFile(new ZipMember(entry, in), entry.getSize(), inflater::end);
  }

  @Override
  protected int readBlock(byte[] into, int offset, int length) throws IOException {
    IoErrors.stopIfInterrupted();
    if (done >= entry.getSize()) {
      if (checksum.getValue() != entry.getCrc()) {
        throw UnreadableException.damaged(
            0, "the member does not match its checksum in the archive");
      }
      return -1;
    }
    try {
      int count = in.read(into, offset, (int) Math.min(length, entry.getSize() - done));
      if (count < 0) {
        throw new EOFException();
      }
      checksum.update(into, offset, count);
      done += count;
      return count;
    } catch (ZipException | EOFException e) {
      throw UnreadableException.damaged(done, "the member cannot be unpacked from here on");
    }
  }
}

package dev.kernelfit.parsers.files;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/**
 * One member of a zip file. Unlike {@link ZipFile} it gives exactly the stated size, and compares
 * the checksum when asked for more.
 */
final class ZipMember extends BlockInput {
  private final ZipEntry entry;
  private final InputStream in;
  private final CRC32 checksum = new CRC32();
  private long done;

  private ZipMember(ZipEntry entry, InputStream in) {
    this.entry = entry;
    this.in = in;
  }

  static StreamedFile open(ZipFile zip, ZipEntry entry) throws IOException {
    InputStream in = zip.getInputStream(entry);
    return new StreamedFile(new ZipMember(entry, in), Math.max(0, entry.getSize()), in);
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

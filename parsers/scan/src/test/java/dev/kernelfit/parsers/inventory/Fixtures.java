package dev.kernelfit.parsers.inventory;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.testing.Needs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** The binary reader's fixtures, and ways to pack them. */
final class Fixtures {
  private Fixtures() {}

  static byte[] bytes(String name) {
    try {
      return Files.readAllBytes(Needs.project("parsers/binary/src/test/resources/" + name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static byte[] latin1(String text) {
    return text.getBytes(ISO_8859_1);
  }

  static ByteBuffer littleEndian(byte[] content) {
    return ByteBuffer.wrap(content).order(ByteOrder.LITTLE_ENDIAN);
  }

  static int find(byte[] content, String text) {
    int at = new String(content, ISO_8859_1).indexOf(text);
    assertThat(at).as("offset of " + text).isNotNegative();
    return at;
  }

  static byte[] gzip(byte[] content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(content);
    }
    return bytes.toByteArray();
  }

  /** Takes a name, then a content, and so on. */
  static byte[] zip(Object... members) {
    return archive(ZipEntry.DEFLATED, members);
  }

  /** Like {@link #zip}, without compression, as Spring Boot stores its libraries. */
  static byte[] stored(Object... members) {
    return archive(ZipEntry.STORED, members);
  }

  private static byte[] archive(int method, Object[] members) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (int i = 0; i < members.length; i += 2) {
        byte[] content = (byte[]) members[i + 1];
        CRC32 checksum = new CRC32();
        checksum.update(content);
        ZipEntry entry = new ZipEntry((String) members[i]);
        entry.setMethod(method);
        entry.setSize(content.length);
        entry.setCrc(checksum.getValue());
        zip.putNextEntry(entry);
        zip.write(content);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}

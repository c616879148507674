package dev.kernelfit.parsers.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.kernelfit.core.paths.MemberPaths;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/** The files that PyInstaller packs into a program: their data, a table, and a closing cookie. */
public final class PyInstallerTree implements FileTree {
  private static final String WHAT = "the PyInstaller archive";
  private static final String MAGIC = "MEI\014\013\012\013\016";
  // The magic number, the archive's size, the table's offset and size, and Python's version and
  // library.
  private static final int COOKIE = 88;
  private static final int LIBRARY_NAME = 24;
  // Section headers or a signature may follow the cookie.
  private static final int LONGEST_TRAILER = 64 << 10;
  // A row's size, the file's offset, packed size and size, whether it is compressed, and its type.
  private static final int ROW = 18;
  private static final int LONGEST_NAME = 4096;

  private final RandomFile program;
  private final long start;
  private final long table;
  private final long cookie;
  private long next;

  private PyInstallerTree(RandomFile program, long cookie) throws IOException {
    ByteBuffer numbers = ByteBuffer.wrap(program.read(cookie, COOKIE));
    this.program = program;
    this.cookie = cookie;
    this.start = cookie + COOKIE - unsigned(numbers, 8);
    this.table = start + unsigned(numbers, 12);
    this.next = table;
    if (start < 0 || table + unsigned(numbers, 16) != cookie) {
      throw UnreadableException.damaged(cookie, WHAT + " has its table in the wrong place");
    }
  }

  /** Opens the archive of a program that has one. The program stays the caller's to close. */
  public static Optional<FileTree> in(RandomFile program) throws IOException {
    long from = Math.max(0, program.size() - LONGEST_TRAILER);
    String tail = new String(program.read(from, LONGEST_TRAILER), ISO_8859_1);
    int at = tail.lastIndexOf(MAGIC, tail.length() - COOKIE);
    // A program that reads such archives has the magic number too.
    return at >= 0
            && tail.substring(at + LIBRARY_NAME, at + COOKIE).matches("(?si)[\\w./]*python.*\0")
        ? Optional.of(new PyInstallerTree(program, from + at))
        : Optional.empty();
  }

  @Override
  public Optional<Entry> next() throws IOException {
    if (next == cookie) {
      return Optional.empty();
    }
    ByteBuffer row = ByteBuffer.wrap(program.read(next, ROW));
    long length = unsigned(row, 0);
    long at = start + unsigned(row, 4);
    long packed = unsigned(row, 8);
    long size = unsigned(row, 12);
    if (length <= ROW || length > Math.min(cookie - next, LONGEST_NAME) || at + packed > table) {
      throw UnreadableException.damaged(next, WHAT + " has a malformed row in its table");
    }
    String name = text(program.read(next + ROW, (int) length - ROW));
    String path = MemberPaths.clean(name.replace('\\', '/'));
    next += length;
    Entry.Opener opener =
        () ->
            row.get(16) == 0
                ? program.slice(at, packed)
                : inflated(program.slice(at, packed), size);
    return Optional.of(
        switch (row.get(17)) {
          case 'o', 'd' -> new Entry.Other(path); // an option, and a file of another program
          case 'n' -> link(path, opener);
          default -> new Entry.File(path, size, false, opener);
        });
  }

  private static Entry link(String path, Entry.Opener opener) throws IOException {
    try (Content target = opener.open()) {
      return new Entry.Link(path, text(target.stream().readNBytes(LONGEST_NAME)));
    }
  }

  private static Content inflated(RandomFile packed, long size) {
    Feed feed = new Feed(packed);
    Inflater inflater = new Inflater();
    InputStream plain = new InflaterInputStream(feed, inflater, Feed.bufferFor(packed, 16 << 10));
    InputStream exact =
        new BlockInput() {
          private long done;

          @Override
          protected int readBlock(byte[] into, int offset, int length) throws IOException {
            int count = feed.parse("the packed file", () -> plain.read(into, offset, length));
            done += Math.max(0, count);
            if (count < 0 ? done < size : done > size) {
              throw UnreadableException.damaged(done, "its size is not the one in " + WHAT);
            }
            return count;
          }
        };
    return new StreamedFile(exact, size, inflater::end);
  }

  private static String text(byte[] padded) {
    return CharMatcher.is('\0').trimTrailingFrom(new String(padded, UTF_8));
  }

  private static long unsigned(ByteBuffer numbers, int at) {
    return Integer.toUnsignedLong(numbers.getInt(at));
  }
}

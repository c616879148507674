package dev.kernelfit.parsers.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kernelfit.core.paths.MemberPaths;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarUtils;
import org.jspecify.annotations.Nullable;

/**
 * The members of a tar archive, in its own order. Those of an archive on disk are read where they
 * lie. Commons Compress parses each header; it would take a cut archive for a whole one, and read
 * what can be sought over, so the steps between headers are made here.
 */
public final class TarTree implements FileTree {
  private static final String WHAT = "the tar archive";
  private static final int BLOCK = 512;
  private static final int CHECKSUM_AT = 148;
  private static final int MAGIC_AT = 257;
  private static final int LONGEST_PATH = 4096;
  private static final byte[] ZEROS = new byte[BLOCK];
  private static final Pattern CHECKSUM = Pattern.compile(" *[0-7]{3,7}[ \\x00]{1,2}");

  private final Content content;
  private final Feed feed;
  private final InputStream filling;
  private String lastPath = "";
  private long endOfData;
  private @Nullable TarArchiveInputStream sparse;
  private @Nullable UnreadableException flaw;

  /** Opens an archive, which stays the caller's to close. */
  public TarTree(Content content) {
    this.content = content;
    this.feed = new Feed(content);
    // In a sparse file the parser takes a short read for the start of a hole.
    this.filling =
        new FilterInputStream(feed) {
          @Override
          public int read(byte[] into, int offset, int length) throws IOException {
            int count = in.readNBytes(into, offset, length);
            return count == 0 && length > 0 ? -1 : count;
          }
        };
  }

  /** Returns true if a file with these first bytes, one to a character, is a tar archive. */
  public static boolean matches(String head) {
    if (head.startsWith("ustar\0", MAGIC_AT) || head.startsWith("ustar  \0", MAGIC_AT)) {
      return true;
    }
    // The oldest format has no magic number, only a checksum in octal.
    return head.length() >= BLOCK
        && head.charAt(99) == '\0'
        && CHECKSUM.matcher(head).region(CHECKSUM_AT, CHECKSUM_AT + 8).matches()
        && hasRightChecksum(head.substring(0, BLOCK).getBytes(ISO_8859_1));
  }

  private static boolean hasRightChecksum(byte[] header) {
    try {
      return TarUtils.verifyCheckSum(header);
    } catch (IllegalArgumentException notOctal) {
      return false;
    }
  }

  /**
   * Returns what was wrong with the archive's end, once that is reached. Members may be missing,
   * unless a digest says otherwise: umoci writes layers without an end, and runtimes take them.
   */
  public Optional<UnreadableException> flaw() {
    return Optional.ofNullable(flaw);
  }

  @Override
  public Optional<Entry> next() throws IOException {
    skipToHeader();
    byte[] block = feed.peek(BLOCK);
    long at = feed.position();
    if (Arrays.equals(block, 0, block.length, ZEROS, 0, block.length)) {
      if (!feed.drain()) {
        flaw = UnreadableException.damaged(at, WHAT + " goes on after its end");
      } else if (block.length < BLOCK) {
        flaw = UnreadableException.damaged(at, WHAT + " stops without its end mark");
      }
      return Optional.empty();
    } else if (block.length < BLOCK) {
      throw UnreadableException.damaged(at + block.length, WHAT + " ends within a header");
    } else if (!hasRightChecksum(block)) {
      throw UnreadableException.damaged(at, "a header of " + WHAT + " fails its checksum");
    }
    TarArchiveInputStream parser = new TarArchiveInputStream(filling, BLOCK, BLOCK, "UTF-8", true);
    Optional<TarArchiveEntry> header =
        feed.parseHeader(WHAT, () -> Optional.ofNullable(parser.getNextEntry()));
    Entry entry = entry(parser, header.orElseThrow(() -> cut("a header")));
    boolean isExecutable = (header.get().getMode() & 0111) != 0;
    return Optional.of(entry instanceof Entry.File file ? file.executableIf(isExecutable) : entry);
  }

  private void skipToHeader() throws IOException {
    TarArchiveInputStream holes = sparse;
    sparse = null;
    if (holes != null) {
      feed.parse(WHAT, () -> skipSparse(holes));
    }
    long left = Math.max(0, endOfData - feed.position());
    if (feed.skip(left) < left) {
      throw cut("its member " + lastPath);
    }
    long unused = feed.skip(-feed.position() & (BLOCK - 1));
  }

  private static long skipSparse(TarArchiveInputStream parser) throws IOException {
    long skipped = parser.skip(Long.MAX_VALUE);
    if (parser.available() > 0) {
      throw new EOFException();
    }
    return skipped;
  }

  private UnreadableException cut(String where) {
    return UnreadableException.damaged(feed.position(), WHAT + " ends within " + where);
  }

  private Entry entry(TarArchiveInputStream parser, TarArchiveEntry header) throws IOException {
    long start = feed.position();
    long size = header.getRealSize();
    if (Math.max(header.getName().length(), header.getLinkName().length()) > LONGEST_PATH) {
      throw UnreadableException.damaged(start, "a name in " + WHAT + " is longer than any path");
    } else if (size < 0 || size > Long.MAX_VALUE - start) {
      throw UnreadableException.damaged(start, "a member of " + WHAT + " has an impossible size");
    }
    String path = MemberPaths.clean(header.getName());
    lastPath = path;
    endOfData = start;
    if (header.isSymbolicLink()) {
      return new Entry.Link(path, header.getLinkName());
    } else if (header.isLink()) {
      return new Entry.HardLink(path, MemberPaths.clean(header.getLinkName()));
    } else if (header.isCharacterDevice() || header.isBlockDevice() || header.isFIFO()) {
      return new Entry.Other(path);
    } else if (header.isDirectory()) {
      // GNU tar's incremental archives keep a folder's listing as its data.
      endOfData += header.getLinkFlag() == 'D' ? size : 0;
      return new Entry.Folder(path);
    } else if (header.isSparse()) {
      sparse = parser;
      return new Entry.File(path, header.getSize(), true, () -> feed.member(parser, size, WHAT));
    }
    endOfData += size;
    if (content instanceof RandomFile file) {
      if (endOfData > file.size()) {
        return new Entry.Missing(
            path,
            UnreadableException.damaged(file.size() - start, WHAT + " ends within this member"));
      }
      return new Entry.File(path, size, false, () -> file.slice(start, size));
    }
    return new Entry.File(path, size, true, () -> feed.member(feed, size, WHAT));
  }
}

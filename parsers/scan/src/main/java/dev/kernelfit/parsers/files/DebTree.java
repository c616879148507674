package dev.kernelfit.parsers.files;

import java.io.IOException;
import java.util.Optional;
import org.apache.commons.compress.archivers.ar.ArArchiveEntry;
import org.apache.commons.compress.archivers.ar.ArArchiveInputStream;

/** The members of a Debian package, of which {@code data.tar} holds the files. */
public final class DebTree implements FileTree {
  private static final String WHAT = "the Debian package";

  private final Feed feed;
  private final ArArchiveInputStream parser;
  private long endOfData;
  private boolean hasData;

  /** Opens a package, which stays the caller's to close. */
  public DebTree(Content content) {
    this.feed = new Feed(content);
    this.parser = new ArArchiveInputStream(feed);
  }

  /** Returns true if a file with these first bytes, one to a character, is a Debian package. */
  public static boolean matches(String head) {
    return head.startsWith("!<arch>\ndebian-binary");
  }

  @Override
  public Optional<Entry> next() throws IOException {
    long left = endOfData - feed.position();
    if (left > 0 && feed.parse(WHAT, () -> parser.skip(left)) < left) {
      throw UnreadableException.damaged(feed.position(), WHAT + " ends within a member");
    }
    Optional<ArArchiveEntry> header =
        feed.parseHeader(WHAT, () -> Optional.ofNullable(parser.getNextEntry()));
    if (header.isEmpty()) {
      if (!hasData) {
        throw UnreadableException.damaged(feed.position(), WHAT + " ends before its data.tar");
      }
      return Optional.empty();
    }
    String name = header.get().getName();
    long size = header.get().getLength();
    endOfData = feed.position() + size;
    hasData |= name.startsWith("data.tar");
    return Optional.of(new Entry.File(name, size, true, () -> feed.member(parser, size, WHAT)));
  }
}

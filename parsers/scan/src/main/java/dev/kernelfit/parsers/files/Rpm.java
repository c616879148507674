package dev.kernelfit.parsers.files;

import java.io.IOException;
import java.nio.ByteBuffer;

/** An RPM package: a lead, two headers, and a cpio archive that is usually compressed. */
public final class Rpm {
  private static final int LEAD = 96;
  private static final int HEADER_MAGIC = 0x8eade801;
  private static final int HEADER_START = 16;
  private static final int INDEX_ENTRY = 16;

  private Rpm() {}

  /** Returns true if a file with these first bytes, one to a character, is an RPM package. */
  public static boolean matches(String head) {
    return head.startsWith("\355\253\356\333");
  }

  /** Returns what follows the headers. The package stays the caller's to close. */
  public static StreamedFile payload(Content rpm) throws IOException {
    Feed feed = new Feed(rpm);
    skip(feed, LEAD);
    skipHeader(feed);
    skip(feed, -feed.position() & 7);
    skipHeader(feed);
    return new StreamedFile(feed, Content.UNKNOWN_SIZE);
  }

  private static void skipHeader(Feed feed) throws IOException {
    ByteBuffer start = ByteBuffer.wrap(feed.peek(HEADER_START));
    skip(feed, HEADER_START);
    if (start.getInt(0) != HEADER_MAGIC) {
      throw UnreadableException.damaged(
          feed.position() - HEADER_START, "a header of the RPM package should start here");
    }
    long entries = Integer.toUnsignedLong(start.getInt(8));
    skip(feed, entries * INDEX_ENTRY + Integer.toUnsignedLong(start.getInt(12)));
  }

  private static void skip(Feed feed, long count) throws IOException {
    if (feed.skip(count) < count) {
      throw UnreadableException.damaged(feed.position(), "the RPM package ends within its headers");
    }
  }
}

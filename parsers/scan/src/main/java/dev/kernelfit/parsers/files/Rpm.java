package dev.kernelfit.parsers.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** An RPM package: a lead, two headers, and a cpio archive that is usually compressed. */
public final class Rpm {
  private static final int LEAD = 96;
  private static final int HEADER_MAGIC = 0x8eade801;
  private static final int HEADER_START = 16;
  private static final int INDEX_ENTRY = 16;

  private static final int LARGEST_HEADER = 16 << 20;
  private static final int MOST_TEXTS = 10_000;
  private static final String DIGEST = "digest";

  // From RPM's rpmtag.h.
  private static final Map<Integer, String> TAGS =
      Map.of(
          1000,
          "name",
          1001,
          "version",
          1002,
          "release",
          1021,
          "os",
          1022,
          "arch",
          1049,
          "requires",
          5046,
          "recommends",
          5049,
          "suggests",
          5092,
          DIGEST);

  /** What follows the headers, and the SHA-256 that RPM gives it from 4.14 on. */
  public record Payload(InputStream bytes, Optional<String> sha256) {}

  private Rpm() {}

  /** Returns true if a file with these first bytes, one to a character, is an RPM package. */
  public static boolean matches(String head) {
    return head.startsWith("\355\253\356\333");
  }

  /** Returns what follows the headers, and gives what they say. The caller closes the package. */
  public static Payload payload(Content rpm, Consumer<ListMultimap<String, String>> fields)
      throws IOException {
    Feed feed = new Feed(rpm);
    skip(feed, LEAD);
    readHeader(feed);
    skip(feed, -feed.position() & 7);
    ListMultimap<String, String> header = readHeader(feed);
    Optional<String> digest =
        header.removeAll(DIGEST).stream().filter(it -> it.length() == 64).findFirst();
    if (header.containsKey("name")) {
      fields.accept(header);
    }
    return new Payload(feed, digest);
  }

  private static ListMultimap<String, String> readHeader(Feed feed) throws IOException {
    ByteBuffer start = ByteBuffer.wrap(feed.peek(HEADER_START));
    skip(feed, HEADER_START);
    if (start.getInt(0) != HEADER_MAGIC) {
      throw UnreadableException.damaged(
          feed.position() - HEADER_START, "a header of the RPM package should start here");
    }
    long entries = Integer.toUnsignedLong(start.getInt(8));
    long size = entries * INDEX_ENTRY + Integer.toUnsignedLong(start.getInt(12));
    byte[] header = feed.readNBytes(size > LARGEST_HEADER ? 0 : (int) size);
    skip(feed, size - header.length);
    return texts(header, header.length == 0 ? 0 : (int) entries);
  }

  /** An entry of the index is a tag, a type, an offset into what follows the index, and a count. */
  private static ListMultimap<String, String> texts(byte[] header, int entries) {
    ListMultimap<String, String> fields = ArrayListMultimap.create();
    ByteBuffer index = ByteBuffer.wrap(header);
    for (int entry = 0; entry < entries * INDEX_ENTRY; entry += INDEX_ENTRY) {
      String field = TAGS.get(index.getInt(entry));
      long at = (long) entries * INDEX_ENTRY + Integer.toUnsignedLong(index.getInt(entry + 8));
      if (field != null && at < header.length && !fields.containsKey(field)) {
        String rest = new String(header, (int) at, header.length - (int) at, UTF_8);
        fields.putAll(
            field,
            Iterables.limit(
                Splitter.on('\0').split(rest),
                Ints.constrainToRange(index.getInt(entry + 12), 0, MOST_TEXTS)));
      }
    }
    return fields;
  }

  private static void skip(Feed feed, long count) throws IOException {
    if (feed.skip(count) < count) {
      throw UnreadableException.damaged(feed.position(), "the RPM package ends within its headers");
    }
  }
}

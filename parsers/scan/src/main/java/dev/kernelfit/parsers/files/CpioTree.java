package dev.kernelfit.parsers.files;

import static dev.kernelfit.core.Unread.Kind.NOT_EXAMINED;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import dev.kernelfit.core.paths.MemberPaths;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.cpio.CpioArchiveEntry;
import org.apache.commons.compress.archivers.cpio.CpioArchiveInputStream;
import org.apache.commons.compress.archivers.cpio.CpioConstants;

/** The members of a cpio archive, such as an RPM package's, in its own order. */
public final class CpioTree implements FileTree {
  private static final String WHAT = "the cpio archive";
  private static final Pattern START = Pattern.compile("07070[127][0-9A-Fa-f]{70}");
  private static final int LONGEST_LINK = 4096;

  private final Feed feed;
  private final CpioArchiveInputStream parser;
  private final Deque<Entry> ready = new ArrayDeque<>();

  // Of the names of one file, only the last comes with its data.
  private final ListMultimap<Long, String> waitingForData = LinkedListMultimap.create();

  /** Opens an archive, which stays the caller's to close. */
  public CpioTree(Content content) {
    this.feed = new Feed(content);
    this.parser = new CpioArchiveInputStream(feed, 1, "UTF-8");
  }

  /** Returns true if a file with these first bytes, one to a character, is a cpio archive. */
  public static boolean matches(String head) {
    return head.startsWith("07070") && START.matcher(head).lookingAt();
  }

  @Override
  public Optional<Entry> next() throws IOException {
    if (!ready.isEmpty()) {
      return Optional.of(ready.remove());
    }
    feed.parse(WHAT, this::skipMember);
    Optional<CpioArchiveEntry> header =
        feed.parseHeader(WHAT, () -> Optional.ofNullable(parser.getNextEntry()));
    if (header.isEmpty() && !feed.drain()) {
      throw new UnreadableException(
          NOT_EXAMINED,
          "has more data after its first cpio archive; unpack it and give the folder");
    }
    return header.isEmpty() ? Optional.empty() : Optional.of(entry(header.get()));
  }

  private long skipMember() throws IOException {
    long skipped = 0;
    for (long step = feed.position(); step > 0; skipped += step) {
      step = parser.skip(Integer.MAX_VALUE);
    }
    return skipped;
  }

  private Entry entry(CpioArchiveEntry header) throws IOException {
    String path = MemberPaths.clean(header.getName());
    long size = header.getSize();
    if (header.isSymbolicLink()) {
      byte[] target = feed.parse(WHAT, () -> parser.readNBytes(LONGEST_LINK));
      return new Entry.Link(path, new String(target, UTF_8));
    } else if (!header.isRegularFile()) {
      return header.isDirectory() ? new Entry.Folder(path) : new Entry.Other(path);
    }
    if (header.getNumberOfLinks() > 1 && header.getFormat() != CpioConstants.FORMAT_OLD_ASCII) {
      List<String> names = waitingForData.get(header.getInode());
      if (size == 0 && names.size() + 1 < header.getNumberOfLinks()) {
        names.add(path);
        return new Entry.Other(path);
      }
      names.forEach(name -> ready.add(new Entry.HardLink(name, path)));
      names.clear();
    }
    return new Entry.File(path, size, true, () -> feed.member(parser, size, WHAT));
  }
}

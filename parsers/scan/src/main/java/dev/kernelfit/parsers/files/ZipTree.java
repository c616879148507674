package dev.kernelfit.parsers.files;

import static dev.kernelfit.core.Unread.Kind.NOT_EXAMINED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** The members of a zip archive, in its own order. */
public final class ZipTree implements FileTree {
  private static final int LONGEST_LINK = 4096;
  private static final int HEAP_FOR_A_MEMBER = 600;
  private static final int HEAP_FOR_A_DIRECTORY_BYTE = 5;

  private final RandomFile file;
  private final long start;
  private final Iterator<ZipArchiveEntry> members;

  /**
   * Opens the archive that ends a file, which stays the caller's to close.
   *
   * @param mostMemory the most heap that its directory may take
   */
  public ZipTree(RandomFile file, long mostMemory) throws IOException {
    ZipLayout.Extent extent =
        ZipLayout.last(file).orElseThrow(() -> badDirectory(file, "its end is missing"));
    UnreadableException.checkEntries(extent.members(), MOST_ENTRIES, "members");
    if (extent.members() > mostMemory / HEAP_FOR_A_MEMBER
        || extent.directorySize() > mostMemory / HEAP_FOR_A_DIRECTORY_BYTE) {
      throw notExamined("is a zip archive with too many members for this JVM's heap");
    }
    List<ZipArchiveEntry> all = directory(file, extent.start());
    if (all.size() < extent.members()) {
      throw badDirectory(file, "an entry is malformed"); // the parser stops there in silence
    }
    for (ZipArchiveEntry it : all) {
      if (it.getGeneralPurposeBit().usesEncryption()) {
        throw notExamined("is an encrypted zip archive");
      } else if (it.getMethod() != ZipEntry.STORED && it.getMethod() != ZipEntry.DEFLATED) {
        throw notExamined(
            "is a zip archive that uses another compression than deflate, such as bzip2 or LZMA");
      }
    }
    this.file = file;
    this.start = extent.start();
    this.members = all.stream().filter(it -> !it.isDirectory()).iterator();
  }

  private static List<ZipArchiveEntry> directory(RandomFile file, long start) throws IOException {
    try (ZipFile zip =
        ZipFile.builder()
            .setSeekableByteChannel(new BufferedChannel(file, start))
            // Names that are UTF-8 say so in a flag. This charset takes any other without failing.
            .setCharset(ISO_8859_1)
            .setIgnoreLocalFileHeader(true)
            .get()) {
      return Collections.list(zip.getEntries());
    } catch (IOException | RuntimeException e) {
      throw badDirectory(file, String.valueOf(Throwables.getRootCause(e).getMessage()));
    }
  }

  private static UnreadableException notExamined(String why) {
    return new UnreadableException(NOT_EXAMINED, why + "; unpack it and give the folder");
  }

  private static UnreadableException badDirectory(RandomFile file, String why) {
    return UnreadableException.damaged(
        file.size(), "the zip archive's directory cannot be read (" + why + ")");
  }

  @Override
  public Optional<Entry> next() {
    return members.hasNext() ? Optional.of(entry(members.next())) : Optional.empty();
  }

  private Entry entry(ZipArchiveEntry member) {
    String name = member.getName();
    Entry.Opener opener = () -> ZipMember.open(file, start + member.getLocalHeaderOffset(), member);
    if (!member.isUnixSymlink() || member.getSize() > LONGEST_LINK) {
      return new Entry.File(name, member.getSize(), false, opener);
    }
    try (Content target = opener.open()) {
      return new Entry.Link(name, new String(target.stream().readAllBytes(), UTF_8));
    } catch (IOException e) {
      return new Entry.Missing(name, e);
    }
  }
}

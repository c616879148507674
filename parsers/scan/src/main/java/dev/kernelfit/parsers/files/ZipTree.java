package dev.kernelfit.parsers.files;

import static dev.kernelfit.core.Unread.Kind.NOT_EXAMINED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Enumeration;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** The members of a zip archive, in its own order. */
public final class ZipTree implements FileTree {
  private static final int LONGEST_LINK = 4096;

  private final ZipFile zip;
  private final Enumeration<? extends ZipEntry> entries;
  private final long size;
  private final BitSet links;
  private final @Nullable TemporaryFile copy;
  private int index = -1;

  private ZipTree(Path path, RandomFile file, @Nullable TemporaryFile copy) throws IOException {
    this.size = file.size();
    this.links = ZipLayout.links(file);
    this.copy = copy;
    this.zip = zipFile(path, size);
    this.entries = zip.entries();
  }

  /** Opens the archive that ends a file, which stays the caller's to close. */
  public static ZipTree open(RandomFile file) throws IOException {
    Optional<Path> path = file.path().filter(ZipTree::survivesAsText);
    long prefix = ZipLayout.prefixToDrop(file);
    if (path.isPresent() && prefix == 0) {
      return new ZipTree(path.get(), file, null);
    }
    TemporaryFile copy = file.copyToNamedFile(prefix);
    try {
      return new ZipTree(copy.path(), file, copy);
    } catch (IOException | RuntimeException e) {
      copy.close();
      throw e;
    }
  }

  /** ZipFile takes a name as text, which loses bytes that the locale's charset does not have. */
  private static boolean survivesAsText(Path path) {
    try {
      return Path.of(path.toString()).equals(path);
    } catch (InvalidPathException e) {
      return false;
    }
  }

  private static ZipFile zipFile(Path path, long size) throws IOException {
    try {
      // Names that are UTF-8 say so in a flag. This charset takes any other without failing.
      return new ZipFile(path.toFile(), ISO_8859_1);
    } catch (ZipException | EOFException e) {
      // Only the message tells a sound archive that the JDK cannot read from a damaged one.
      String message = String.valueOf(e.getMessage());
      if (message.contains("encrypted")) {
        throw new UnreadableException(
            NOT_EXAMINED, "is an encrypted zip archive; unpack it and give the folder");
      } else if (message.contains("compression method")) {
        throw new UnreadableException(
            NOT_EXAMINED,
            "is a zip archive that uses another compression than deflate, such as bzip2 or LZMA; unpack it and give the folder");
      }
      throw badDirectory(size, message);
    }
  }

  private static UnreadableException badDirectory(long size, String why) {
    return UnreadableException.damaged(
        size, "the zip archive's directory cannot be read (" + why + ")");
  }

  @Override
  public Optional<Entry> next() throws IOException {
    UnreadableException.checkEntries(zip.size(), MOST_ENTRIES, "members");
    try {
      while (entries.hasMoreElements()) {
        ZipEntry entry = entries.nextElement();
        index++;
        if (!entry.isDirectory()) {
          return Optional.of(entry(entry));
        }
      }
      return Optional.empty();
    } catch (IllegalArgumentException e) {
      throw badDirectory(size, "an entry is malformed");
    }
  }

  private Entry entry(ZipEntry entry) {
    String name = entry.getName();
    if (!links.get(index) || entry.getSize() > LONGEST_LINK) {
      return new Entry.File(name, entry.getSize(), false, () -> ZipMember.open(zip, entry));
    }
    try (Content target = ZipMember.open(zip, entry)) {
      return new Entry.Link(name, new String(target.stream().readAllBytes(), UTF_8));
    } catch (IOException e) {
      return new Entry.Missing(name, e);
    }
  }

  @Override
  public void close() throws IOException {
    try (copy) {
      zip.close();
    }
  }
}

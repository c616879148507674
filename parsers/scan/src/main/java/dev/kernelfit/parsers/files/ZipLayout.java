package dev.kernelfit.parsers.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Where in a file a zip archive lies. {@code ZipFile} takes the last directory that it finds and
 * ignores all else, so it would read a cut jar as the last whole jar that is stored in it.
 */
public final class ZipLayout {
  private static final String MEMBER = "PK\3\4";
  private static final String DIRECTORY = "PK\1\2";
  private static final String END = "PK\5\6";
  private static final String END_64 = "PK\6\6";
  private static final int END_SIZE = 22;
  private static final int END_64_AND_LOCATOR_SIZE = 76;
  private static final int LONGEST_COMMENT = 0xffff;
  private static final int LONGEST_LAUNCH_SCRIPT = 256 << 10;

  // A version, flags, a method, 16 bytes, a name's length, 2 bytes, and the name's first letter.
  private static final Pattern MEMBER_HEADER =
      Pattern.compile(
          "PK\\x03\\x04[\\x00-\\x3f]...[\\x00-\\x63]\\x00.{17}[\\x00-\\x03]..[^\\x00-\\x1f]",
          Pattern.DOTALL);

  /** The last archive of a file, from where its offsets count to the end of its comment. */
  record Extent(long start, long end, long members, long directorySize) {}

  private ZipLayout() {}

  /** Like {@link #hasMember(String)}, and quick on text, which most files of a folder are. */
  public static boolean hasMember(byte[] head) {
    // Of the magic number's last two bytes, 3 and 4, one stands at an even offset.
    for (int at = 2; at < head.length; at += 2) {
      if ((char) (head[at] - 3) < 2 && (head[at - 1] == 'K' || head[at - 2] == 'K')) {
        return hasMember(new String(head, ISO_8859_1));
      }
    }
    return false;
  }

  /** Returns true if these first bytes of a file hold the header of a zip archive's member. */
  private static boolean hasMember(String head) {
    for (int at = head.indexOf(MEMBER); at >= 0; at = head.indexOf(MEMBER, at + 1)) {
      if (MEMBER_HEADER.matcher(head).region(at, head.length()).lookingAt()) {
        return true;
      }
    }
    return false;
  }

  /** Returns true if a zip archive starts behind a launch script, whether or not it is whole. */
  public static boolean startsBehindScript(RandomFile file) throws IOException {
    return hasMember(text(file, 0, LONGEST_LAUNCH_SCRIPT));
  }

  /** Returns true if the file's last bytes are those of a zip archive. */
  public static boolean endsFile(RandomFile file) throws IOException {
    return last(file).filter(extent -> extent.end() == file.size()).isPresent();
  }

  /** Throws if the file has members that its last directory does not list. */
  public static void checkIsOneArchive(RandomFile file) throws IOException {
    Extent extent = last(file).orElse(null);
    if (extent == null) {
      return; // opening it says so
    }
    int before = (int) Math.min(extent.start(), LONGEST_LAUNCH_SCRIPT);
    if (hasMember(text(file, 0, before))
        || (extent.end() < file.size() && hasMember(text(file, extent.end(), LONGEST_COMMENT)))) {
      throw UnreadableException.damaged(
          file.size(),
          "the zip archive's directory lists only a part of the file, which was cut short or"
              + " joined to another");
    }
  }

  static Optional<Extent> last(RandomFile file) throws IOException {
    long from = Math.max(0, file.size() - END_64_AND_LOCATOR_SIZE - END_SIZE - LONGEST_COMMENT);
    byte[] bytes = file.read(from, Integer.MAX_VALUE);
    ByteBuffer numbers = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    String tail = new String(bytes, ISO_8859_1);
    for (int at = tail.lastIndexOf(END, bytes.length - END_SIZE);
        at >= 0;
        at = tail.lastIndexOf(END, at - 1)) {
      int at64 = at - END_64_AND_LOCATOR_SIZE;
      boolean is64 = tail.startsWith(END_64, at64);
      long size =
          is64 ? numbers.getLong(at64 + 40) : Integer.toUnsignedLong(numbers.getInt(at + 12));
      long offset =
          is64 ? numbers.getLong(at64 + 48) : Integer.toUnsignedLong(numbers.getInt(at + 16));
      long directory = from + (is64 ? at64 : at) - size;
      long end = from + at + END_SIZE + numbers.getChar(at + 20);
      boolean fits = size >= 0 && offset >= 0 && directory >= offset;
      if (fits && (size == 0 ? end == file.size() : text(file, directory, 4).equals(DIRECTORY))) {
        long members = is64 ? numbers.getLong(at64 + 32) : numbers.getChar(at + 10);
        return Optional.of(new Extent(directory - offset, end, members, size));
      }
    }
    return Optional.empty();
  }

  private static String text(RandomFile file, long position, int most) throws IOException {
    return new String(file.read(position, most), ISO_8859_1);
  }
}

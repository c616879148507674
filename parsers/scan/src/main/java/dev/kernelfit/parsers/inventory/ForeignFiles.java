package dev.kernelfit.parsers.inventory;

import static dev.kernelfit.core.Unread.Kind.BAD_INPUT;
import static dev.kernelfit.core.Unread.Kind.HARMLESS;
import static dev.kernelfit.core.Unread.Kind.NOT_EXAMINED;

import com.google.common.base.CharMatcher;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.parsers.binary.Format;
import dev.kernelfit.parsers.files.Content;
import dev.kernelfit.parsers.files.IoErrors;
import dev.kernelfit.parsers.files.StreamedFile;
import dev.kernelfit.parsers.files.UnreadableException;
import dev.kernelfit.parsers.files.image.ImageDocuments;
import dev.kernelfit.parsers.files.image.MergedTree;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Decides what it means that a file is neither a binary nor an archive that can be opened. */
final class ForeignFiles {
  private static final int LARGEST_TEST_DATA = 64 << 10;
  private static final String EMPTY = "is empty";
  private static final int TEXT_SAMPLE = 512;

  // The end mark alone, and the same padded as GNU tar pads it.
  private static final Set<Long> SIZES_OF_EMPTY_TAR = Set.of(1024L, 10240L);

  // Larger files that start with MZ and have no PE header are programs for DOS.
  private static final int SMALLEST_WINDOWS_BINARY = 1024;

  private static final Pattern ONE_PATH = Pattern.compile("[^\\s<>{}\"\\x00-\\x1f]{1,1024}\\R?");

  private ForeignFiles() {}

  /** Judges a file that the user named, and so expects an answer about. */
  static Unread named(Location name, String head) {
    return Signature.PACKAGE
        .describe(head)
        .or(() -> Signature.COMPRESSED.describe(head))
        .map(what -> notExamined(name, what))
        .orElseGet(() -> Unread.of(name, BAD_INPUT, whyNot(head)));
  }

  /** Judges a member of a folder or archive. Most are ordinary files, which are not listed. */
  static Optional<Unread> member(Location name, String fileName, String head) {
    Ending ending = Ending.of(fileName);
    if (Signature.PACKAGE.matches(head)) {
      return Optional.of(named(name, head));
    } else if (Signature.INVENTORY.matches(head)) {
      return Optional.of(
          Unread.of(
              name,
              NOT_EXAMINED,
              "is a saved inventory, which counts only as an input of its own; name it, or move it out"));
    } else if (Signature.COMPRESSED.matches(head)) {
      boolean isData =
          Ending.of(Ending.uncompressed(fileName)) == Ending.DATA
              || KnownFiles.isIndex(name.toString());
      return isData ? Optional.empty() : Optional.of(named(name, head));
    } else if (head.isEmpty() && MergedTree.isWhiteout(fileName)) {
      return Optional.empty();
    } else if (ending == Ending.COMPRESSED) {
      ending =
          Ending.of(Ending.uncompressed(fileName)).isPromise() ? Ending.ARCHIVE : Ending.UNKNOWN;
    }
    if ((!ending.isPromise() && ending != Ending.AMBIGUOUS) || isLookAlike(head)) {
      return Optional.empty();
    } else if (ending == Ending.PACKAGE && !isText(head) && !isBlank(head)) {
      return Optional.of(notExamined(name, "named like a package"));
    } else if (ending.isPromise()
        || isBlank(head)
        || Signature.PLACEHOLDER.matches(head)
        || isCutWindowsBinary(head)) {
      return Optional.of(Unread.of(name, BAD_INPUT, whyNot(head)));
    }
    return isText(head)
        ? Optional.empty()
        : Optional.of(
            Unread.of(name, HARMLESS, "is data in no format of programs, libraries or objects"));
  }

  static Unread notExamined(Location name, String what) {
    return Unread.of(
        name,
        NOT_EXAMINED,
        "is " + what + ", which kernelfit cannot open; unpack it and check the result");
  }

  /** Judges a compressed member that fails before it shows what it holds. Its name must tell. */
  static Optional<Unread> undecodable(Location name, String innerName, IOException failure) {
    Ending ending = Ending.of(innerName);
    String reason = IoErrors.cause(failure);
    if (failure instanceof UnreadableException known && known.kind() == NOT_EXAMINED) {
      return Optional.of(Unread.of(name, NOT_EXAMINED, reason)).filter(it -> ending != Ending.DATA);
    }
    boolean isPromised = ending.isPromise() || ending == Ending.AMBIGUOUS;
    boolean isDamage = failure instanceof UnreadableException;
    return Optional.of(Unread.of(name, isPromised || !isDamage ? BAD_INPUT : HARMLESS, reason));
  }

  /** Returns true for a small archive that could not be read, and showed no binary. */
  static boolean mayBeTestData(ScanResult file, long size) {
    return size <= LARGEST_TEST_DATA
        && file.binaries.isEmpty()
        && file.unread.stream().anyMatch(it -> it.kind() != HARMLESS)
        && Stream.concat(Stream.of(file.location), file.unread.stream().map(Unread::location))
            .map(it -> Ending.of(Ending.uncompressed(it.fileName())))
            .noneMatch(it -> it == Ending.BINARY || it == Ending.AMBIGUOUS);
  }

  /** Returns true for what a mount of the host's driver left behind at this path of an image. */
  static boolean isMountPoint(String path, Location file, List<Unread> unread) {
    return unread.equals(List.of(Unread.of(file, BAD_INPUT, EMPTY))) && KnownFiles.isMounted(path);
  }

  /** A tar archive without members is all zeros, and images have such layers. */
  static boolean isEmptyTar(String fileName, String head, Content content) {
    if (!isBlank(head) || (content instanceof StreamedFile it && it.failure().isPresent())) {
      return false;
    }
    boolean isBlob =
        ImageDocuments.isNamedByDigest(fileName) && Ending.of(fileName) == Ending.UNKNOWN;
    if (head.isEmpty()) {
      return isBlob;
    }
    return (isBlob || fileName.endsWith(".tar") || fileName.endsWith(".tgz"))
        && (content.size() < 0 || SIZES_OF_EMPTY_TAR.contains(content.size()));
  }

  /** PTX may come behind a comment that is longer than the head. */
  static boolean mayStartLate(String fileName, String head, boolean isInput) {
    return Format.mayStartLate(fileName) || (isInput && isText(head));
  }

  private static String whyNot(String head) {
    if (head.isEmpty()) {
      return EMPTY;
    } else if (head.startsWith("MZ") && !isText(head)) {
      return "truncated or corrupt at offset 0: it starts like a Windows binary, with no PE header";
    }
    return Signature.PLACEHOLDER
        .describe(head)
        .map(what -> "is " + what)
        .orElse(
            (isText(head) ? "is text, not" : "is not")
                + " a program, library, object, GPU module, archive or image");
  }

  /** Zip files, and Git on Windows, store a link as a file that holds the target's path. */
  private static boolean isLookAlike(String head) {
    return Signature.LOOK_ALIKE.matches(head)
        || (ONE_PATH.matcher(head).matches()
            && (head.indexOf('/') > 0 || Ending.of(head.strip()) != Ending.UNKNOWN));
  }

  /** A download that failed leaves nothing, or the zeros that were set aside for it. */
  private static boolean isBlank(String head) {
    return CharMatcher.is('\0').matchesAllOf(head);
  }

  private static boolean isCutWindowsBinary(String head) {
    return head.startsWith("MZ") && head.length() < SMALLEST_WINDOWS_BINARY && !isText(head);
  }

  private static boolean isText(String head) {
    return head.chars()
        .limit(TEXT_SAMPLE)
        .allMatch(c -> c != 0x7f && (c >= ' ' || Character.isWhitespace(c)));
  }
}

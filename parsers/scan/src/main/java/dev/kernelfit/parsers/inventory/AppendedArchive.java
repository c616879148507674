package dev.kernelfit.parsers.inventory;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kernelfit.parsers.binary.io.Bytes;
import dev.kernelfit.parsers.files.Compression;
import dev.kernelfit.parsers.files.CpioTree;
import dev.kernelfit.parsers.files.DebTree;
import dev.kernelfit.parsers.files.Entry;
import dev.kernelfit.parsers.files.FileTree;
import dev.kernelfit.parsers.files.RandomFile;
import dev.kernelfit.parsers.files.Rpm;
import dev.kernelfit.parsers.files.TarTree;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds an archive behind a script or a program, with only text or padding between them. */
final class AppendedArchive {
  private static final String NAME = "archive.appended";
  private static final int LATEST_START = 4 << 20;
  private static final int HEAD = 2048;
  // Every archive has a control character this early: a tar archive, after its first name.
  private static final int LONGEST_TEXT = 128;
  // A script may have a few of its own. Further into unknown data, a match would be chance.
  private static final int MOST_CONTROLS = 16;
  private static final Pattern CONTROL =
      Pattern.compile("\\x00++|[\\x01-\\x06\\x0e-\\x1a\\x1c-\\x1f]");
  private static final Pattern SCRIPT = Pattern.compile("(?i)\\.(?:sh|bash|run|bat|cmd)$");

  private AppendedArchive() {}

  static boolean isScript(String fileName, String head) {
    return (head.startsWith("#!") || SCRIPT.matcher(fileName).find())
        && !Signature.PACKAGE.matches(head);
  }

  /** Returns a tree whose one file is the archive, if one follows this offset. */
  static Optional<FileTree> after(long offset, RandomFile file) throws IOException {
    if (offset < 0 || offset >= file.size()) {
      return Optional.empty();
    }
    String rest = new String(file.read(offset, LATEST_START), ISO_8859_1);
    Matcher control = CONTROL.matcher(rest);
    for (int seen = 0, from = 0;
        seen < MOST_CONTROLS && control.find();
        seen++, from = control.end()) {
      for (int at = Math.max(from, control.start() - LONGEST_TEXT); at <= control.start(); at++) {
        if (isArchive(rest.substring(at, Math.min(rest.length(), at + HEAD)))) {
          long start = offset + at;
          long size = file.size() - start;
          Iterator<Entry> only =
              List.<Entry>of(new Entry.File(NAME, size, false, () -> file.slice(start, size)))
                  .iterator();
          return Optional.of(() -> only.hasNext() ? Optional.of(only.next()) : Optional.empty());
        }
      }
    }
    return Optional.empty();
  }

  private static boolean isArchive(String head) {
    return Compression.of(head).isPresent()
        || TarTree.matches(head)
        || CpioTree.matches(head)
        || DebTree.matches(head)
        || Rpm.matches(head)
        || Stream.of(Signature.ZIP, Signature.PACKAGE, Signature.COMPRESSED)
            .anyMatch(it -> it.matches(head));
  }

  /**
   * Returns where a program's headers say that it ends. Only 64-bit ELF and PE files say so here.
   */
  static long endOfProgram(Bytes program) {
    long end = 0;
    if (program.matches(0, "\177ELF\2\1") && program.has(0, 64)) {
      end = program.u64(40) + (long) program.u16(58) * program.u16(60);
      for (long at = program.u64(32), left = program.u16(56);
          left > 0 && program.has(at, 56);
          at += 56, left--) {
        end = Math.max(end, program.u64(at + 8) + program.u64(at + 32));
      }
    } else if (program.matches(0, "MZ") && program.has(program.u32(60), 24)) {
      long header = program.u32(60);
      for (long at = header + 24 + program.u16(header + 20), left = program.u16(header + 6);
          left > 0 && program.has(at, 40);
          at += 40, left--) {
        end = Math.max(end, program.u32(at + 20) + program.u32(at + 16));
      }
    }
    return end > 0 ? end : program.size();
  }
}

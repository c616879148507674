package dev.kernelfit.parsers.flags.buildsystems.cmake.language;

import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Span;
import dev.kernelfit.parsers.flags.source.Word;
import dev.kernelfit.parsers.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The files of a project, each parsed once. Every character has an address: those of the file that
 * was asked about, the <em>buffer</em>, are its offsets, and other files follow it.
 */
public final class Sources {
  private static final int MAX_FILE_BYTES = 1 << 20;
  private static final int MAX_CHARS_IN_ALL = 8 << 20;

  /** {@code entry} is the call of the buffer that leads to it, or -1. */
  private record Source(Path path, String text, int entry) {}

  private final Optional<Path> file;
  private final String buffer;
  final boolean isPresets;
  private final NavigableMap<Integer, Source> byAddress = new TreeMap<>();
  private final Map<Path, List<Call>> parsed = new HashMap<>();
  private int nextAddress;

  /** Without a file, the text was pasted, and nothing is read from disk. */
  public Sources(Optional<Path> file, String buffer, boolean isPresets) {
    this.isPresets = isPresets;
    this.file = file.map(path -> path.toAbsolutePath().normalize());
    this.buffer = buffer;
    this.nextAddress = buffer.length() + 1;
    byAddress.put(0, new Source(bufferPath(), buffer, -1));
  }

  Path bufferPath() {
    return file.orElse(Path.of("CMakeLists.txt").toAbsolutePath());
  }

  String buffer() {
    return buffer;
  }

  boolean isPasted() {
    return file.isEmpty();
  }

  boolean isInBuffer(int address) {
    return address <= buffer.length();
  }

  /** Returns whether the buffer is well-formed CMake. */
  public boolean isWellFormed() {
    try {
      return !calls(bufferPath(), 0).isEmpty();
    } catch (NotFollowed malformed) {
      return false;
    }
  }

  boolean exists(Path path) {
    return !isPasted() && (path.equals(bufferPath()) || Files.isRegularFile(path));
  }

  /** Returns a file's calls, or throws {@link NotFollowed}. */
  List<Call> calls(Path path, int namedAt) {
    List<Call> calls = parsed.get(path);
    if (calls == null) {
      calls = path.equals(bufferPath()) ? Syntax.parse(buffer, 0) : load(path, namedAt);
      parsed.put(path, calls);
    }
    return calls;
  }

  private List<Call> load(Path path, int namedAt) {
    try {
      if (!exists(path)) {
        throw new NotFollowed(
            namedAt,
            isPasted()
                ? "names a file that is not part of the text"
                : "names a file that was not found");
      } else if (Files.size(path) > MAX_FILE_BYTES || nextAddress > MAX_CHARS_IN_ALL) {
        throw new NotFollowed(
            namedAt, "leads past the limit of 1 MiB for a file and 8 MiB for all");
      }
      String text = TextFiles.read(path);
      int base = nextAddress;
      nextAddress += text.length() + 1;
      byAddress.put(base, new Source(path, text, namedAt < 0 ? -1 : inBuffer(namedAt)));
      return Syntax.parse(text, base);
    } catch (IOException | InvalidInputException unreadable) {
      throw new NotFollowed(namedAt, "names a file that cannot be read");
    }
  }

  /** Returns the buffer's address that is or leads to this one, or -1 for the project around it. */
  int inBuffer(int address) {
    return isInBuffer(address) ? address : sourceAt(address).getValue().entry();
  }

  private Map.Entry<Integer, Source> sourceAt(int address) {
    return Objects.requireNonNull(byAddress.floorEntry(Math.max(0, address)));
  }

  /** Returns a value as a word of the buffer, placed where it comes from. */
  Word word(Value value) {
    Value part = value.writtenPart();
    int address = part.isEmpty() ? value.address() : part.address();
    if (part.isEmpty() || !isInBuffer(address)) {
      return word(value.text(), address);
    }
    Word written = Word.of(buffer, address, address + part.length());
    return part.length() == value.length()
        ? written
        : Word.of(value.text(), 0, value.length()).placedAt(written);
  }

  /** Returns a word that stands at the name of a call. */
  Word word(String text, int call) {
    int start = Math.max(0, inBuffer(call));
    int end = start;
    while (inBuffer(call) >= 0
        && end < buffer.length()
        && Character.isJavaIdentifierPart(buffer.charAt(end))) {
      end++;
    }
    return Word.of(text, 0, text.length()).placedAt(Word.of(buffer, start, end));
  }

  /** Returns "line 3", or "line 3 of cmake/Gpus.cmake". */
  String line(int address) {
    Map.Entry<Integer, Source> source = sourceAt(address);
    String line =
        "line " + Span.at(Math.max(0, address) - source.getKey()).lineIn(source.getValue().text());
    Path path = source.getValue().path();
    Path folder = bufferPath().resolveSibling("");
    return isInBuffer(address)
        ? line
        : line
            + " of "
            + (Objects.equals(path.getRoot(), folder.getRoot()) ? folder.relativize(path) : path);
  }

  /** Returns the {@link #line}, and what is written on it. */
  String quote(int address) {
    Map.Entry<Integer, Source> source = sourceAt(address);
    String text = source.getValue().text();
    int at = Math.max(0, address) - source.getKey();
    int end = text.indexOf('\n', at);
    String written =
        text.substring(text.lastIndexOf('\n', at - 1) + 1, end < 0 ? text.length() : end);
    return line(address) + ", " + FlagProblem.quote(written.strip());
  }
}

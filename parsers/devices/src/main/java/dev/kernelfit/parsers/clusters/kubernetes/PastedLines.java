package dev.kernelfit.parsers.clusters.kubernetes;

import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.text.Paste;
import java.io.IOException;
import java.io.Reader;

/**
 * A stream without what stands above its document, prompts, code fences, colours and quote marks.
 * Lines keep their numbers, and may be of any length.
 */
final class PastedLines extends Reader {
  private final Reader in;
  private final char[] buffer = new char[1 << 14];
  private int start;
  private int end;
  private long toBlank;
  private boolean atLineStart = true;
  private String piece = "";
  private int at;

  PastedLines(Reader in, int documentStart) {
    this.in = in;
    this.toBlank = documentStart;
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    int count = 0;
    while (count < length && (at < piece.length() || nextPiece())) {
      int more = Math.min(length - count, piece.length() - at);
      piece.getChars(at, at + more, into, offset + count);
      at += more;
      count += more;
    }
    return count == 0 && length > 0 ? -1 : count;
  }

  /** Takes a line, or as much of it as the buffer holds. */
  private boolean nextPiece() throws IOException {
    int stop = start;
    while (stop == start || buffer[stop - 1] != '\n') {
      if (stop == end) {
        stop -= start;
        if (!refill()) {
          break;
        }
      }
      stop++;
    }
    String text = new String(buffer, start, stop - start);
    boolean endsLine = text.endsWith("\n");
    if (toBlank > 0) {
      piece = endsLine ? "\n" : "";
    } else {
      piece = atLineStart && text.length() < buffer.length ? tidy(text) : text;
    }
    toBlank -= text.length();
    atLineStart = endsLine;
    start = stop;
    at = 0;
    return !text.isEmpty();
  }

  private boolean refill() throws IOException {
    Cancellation.stopIfInterrupted();
    System.arraycopy(buffer, start, buffer, 0, end - start);
    end -= start;
    start = 0;
    int count = end == buffer.length ? -1 : in.read(buffer, end, buffer.length - end);
    end += Math.max(count, 0);
    return count > 0;
  }

  private static String tidy(String line) {
    // Between plain quotes, a typographic one is part of a value. Zeros are damage.
    if ((line.contains("\"") && (line.contains("\u201c") || line.contains("\u201d")))
        || line.contains("\0")) {
      return line;
    }
    String clean = Paste.clean(line);
    return !clean.isEmpty() && " -\"{[".indexOf(clean.charAt(0)) < 0 && Paste.isRemark(clean)
        ? "\n"
        : clean;
  }

  @Override
  public void close() {}
}

package dev.kernelfit.parsers.errors;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.io.CharSource;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.text.TextFiles;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Cuts a long log down, in one pass and in little memory, to its beginning, its end and the
 * passages around each {@linkplain Cues cue}. Passages that repeat themselves are left out.
 */
public final class Excerpt {
  /** A text up to this long is kept whole. */
  private static final int BUFFER = 256 << 10;

  /** How much is kept of both ends, and how far a line is followed from a cue. */
  private static final int MARGIN = 16 << 10;

  // A cue may stand in a device report, so the first few of each get room for one.
  private static final int WIDE = 4 << 10;
  private static final int MOST_WIDE = 4;
  private static final int NARROW = 200;
  private static final int MOST_WORDINGS = 128;
  private static final int MOST_WORDINGS_OF_A_NUMBER = 8;
  private static final int MOST_CHARS = 4 << 20;

  // The letters this near to the end of a cue are its wording, and a number is its value.
  private static final int BEFORE = 48;
  private static final int AFTER = 24;
  private static final int NUMBERS = 1000;
  private static final char ESCAPE = 0x1b;

  private static final Supplier<Cues> CUES = Suppliers.memoize(Cues::new);

  private final char[] buffer = new char[BUFFER];
  private final StringBuilder kept = new StringBuilder();
  private final Set<Long> wordings = new HashSet<>();
  private final Multiset<Integer> passages = HashMultiset.create();
  private final Multiset<Integer> widePassages = HashMultiset.create();
  private int length;
  private int keptUntil;
  private int lastCall;
  private int state;

  private Excerpt() {}

  /** Returns what matters of a text. */
  public static String of(CharSequence text) {
    try {
      return text.length() < BUFFER ? text.toString() : of(CharSource.wrap(text).openStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Reads a text to its end, and returns what matters of it.
   *
   * @throws dev.kernelfit.core.InvalidInputException if it is past the limit for text
   */
  public static String of(Reader in) throws IOException {
    return new Excerpt().read(in);
  }

  private String read(Reader in) throws IOException {
    long total = fill(in);
    if (length < BUFFER) {
      return new String(buffer, 0, length);
    }
    keep(0, MARGIN);
    int at = 0;
    while (length == BUFFER) {
      Cancellation.stopIfInterrupted();
      at = scan(at, BUFFER - 2 * MARGIN);
      int dropped = BUFFER - 4 * MARGIN;
      length -= dropped;
      System.arraycopy(buffer, dropped, buffer, 0, length);
      at -= dropped;
      keptUntil -= dropped;
      lastCall -= dropped;
      total += fill(in);
      TextFiles.checkSize(total);
    }
    scan(at, length - MARGIN);
    keep(length - MARGIN, length);
    return kept.toString();
  }

  private int fill(Reader in) throws IOException {
    int before = length;
    for (int count = 0; count >= 0 && length < BUFFER; length += Math.max(count, 0)) {
      count = in.read(buffer, length, BUFFER - length);
    }
    return length - before;
  }

  /** Returns where it stopped, which a colour code can put a little past the end. */
  private int scan(int start, int end) {
    Cues cues = CUES.get();
    char[] text = buffer;
    int now = state;
    int at = start;
    while (at < end) {
      char c = text[at++];
      if (c == ESCAPE) {
        at = afterColour(at);
        continue;
      }
      int before = now;
      now = cues.step(now, c);
      if (cues.ended(now) != 0 && now != before) {
        Cues.Role role = cues.role(cues.ended(now));
        if (role == Cues.Role.CALL) {
          lastCall = at;
        } else if (role == Cues.Role.SIGN || at - lastCall < NARROW) {
          consider(cues.ended(now), at);
        }
      }
    }
    state = now;
    return at;
  }

  private int afterColour(int start) {
    int at = start + 1;
    while (at < start + AFTER && buffer[at] >= '0' && buffer[at] <= ';') {
      at++;
    }
    return buffer[start] == '[' ? at + 1 : start;
  }

  private void consider(int cue, int at) {
    int number = numberAfter(at);
    int subject = cue * NUMBERS + number;
    int most = number == 0 ? MOST_WORDINGS : MOST_WORDINGS_OF_A_NUMBER;
    if (passages.count(subject) < most
        && kept.length() < MOST_CHARS
        && wordings.add(wording(subject, at))) {
      passages.add(subject);
      int reach = widePassages.add(cue, 1) < MOST_WIDE ? WIDE : NARROW;
      keep(at - reach, at + reach);
    }
  }

  /** Returns the first number of up to three digits after a cue, or 0: a code or a target. */
  private int numberAfter(int cueEnd) {
    int at = cueEnd;
    while (at < cueEnd + AFTER && !isDigit(buffer[at]) && !isLineEnd(buffer[at])) {
      at++;
    }
    int number = 0;
    while (number < NUMBERS && at < cueEnd + 2 * AFTER && isDigit(buffer[at])) {
      number = 10 * number + buffer[at++] - '0';
    }
    return number < NUMBERS ? number : 0;
  }

  private long wording(int subject, int cueEnd) {
    long hash = subject;
    char[] text = buffer;
    for (int at = Math.max(0, cueEnd - BEFORE); at < cueEnd + AFTER; at++) {
      hash = text[at] >= 'A' ? 31 * hash + text[at] : hash;
    }
    return hash;
  }

  /** Keeps whole lines, since half a compile line would give half its targets. */
  private void keep(int start, int end) {
    int to = boundary(Math.min(end, length), 1);
    if (to > keptUntil) {
      int from = start <= Math.max(keptUntil, 0) ? Math.max(keptUntil, 0) : boundary(start, -1);
      if (from > keptUntil) {
        kept.append('\n');
      }
      from = Math.max(from, keptUntil);
      kept.append(buffer, from, to - from);
      keptUntil = to;
    }
  }

  /** Returns the nearest line end in a direction or, within a very long line, the nearest space. */
  private int boundary(int start, int step) {
    int space = -1;
    for (int at = start; Math.abs(at - start) < MARGIN; at += step) {
      if (at <= 0 || at >= length || isLineEnd(buffer[at])) {
        return at;
      }
      space = space < 0 && buffer[at] == ' ' ? at : space;
    }
    return space < 0 ? start : space;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isLineEnd(char c) {
    return c == '\n' || c == '\r';
  }
}

package dev.kernelfit.parsers.errors;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.ImmutableIntArray;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.text.Paste;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntConsumer;

/**
 * Text prepared for searching, and the parts of it that a message has already claimed. Every run of
 * white space is one character, so that a message matches however it was wrapped or indented.
 */
final class Log {
  /** How far along a line a message is taken to reach. It keeps one long line linear. */
  private static final int REACH = 160;

  private static final int LETTERS = 26;

  private final String text;
  private final String folded;
  private final ImmutableIntArray[] wordStarts;
  private final BitSet claimed = new BitSet();

  Log(CharSequence pasted) {
    this.text = collapse(Paste.clean(pasted));
    this.folded = fold(text);
    this.wordStarts = indexWords();
  }

  /**
   * Unlike the report parsers, this keeps a log whole and in order, whichever host wrote a line.
   */
  private static String collapse(String clean) {
    StringBuilder text = new StringBuilder(clean.length());
    boolean inSpace = false;
    for (int i = 0; i < clean.length(); i++) {
      char c = clean.charAt(i);
      if (c > ' ') {
        text.append(c);
      } else if (!inSpace) {
        text.append(c == '\n' ? c : ' ');
      } else if (c == '\n') {
        text.setCharAt(text.length() - 1, c);
      }
      inSpace = c <= ' ';
    }
    return text.toString();
  }

  /** Returns text of the same length in lower case, on one line, with one kind of quote. */
  static String fold(String text) {
    char[] chars = text.toCharArray();
    for (int i = 0; i < chars.length; i++) {
      char c = chars[i];
      chars[i] = c == '\n' ? ' ' : c == '"' || c == '`' ? '\'' : Ascii.toLowerCase(c);
    }
    return new String(chars);
  }

  /** Returns the text in its own letter case, with its line ends. */
  String text() {
    return text;
  }

  /** Returns {@link #text}, {@linkplain #fold folded}. Positions are the same in both. */
  String folded() {
    return folded;
  }

  /** Calls back with each unclaimed position where these folded words start a word. */
  void forEachStart(String words, IntConsumer action) {
    Cancellation.stopIfInterrupted();
    IntConsumer ifUnclaimed =
        at -> {
          if (folded.startsWith(words, at) && !claimed.get(at)) {
            action.accept(at);
          }
        };
    int initials = initials(words, 0);
    if (initials >= 0) {
      wordStarts[initials].forEach(ifUnclaimed);
      return;
    }
    for (int at = folded.indexOf(words); at >= 0; at = folded.indexOf(words, at + 1)) {
      if (startsWord(at) || !Character.isLetterOrDigit(words.charAt(0))) {
        ifUnclaimed.accept(at);
      }
    }
  }

  /** Sorts the words by their first two letters, so that no message needs a pass of its own. */
  private ImmutableIntArray[] indexWords() {
    ImmutableIntArray.Builder[] starts = new ImmutableIntArray.Builder[LETTERS * LETTERS];
    Arrays.setAll(starts, initials -> ImmutableIntArray.builder());
    for (int at = 0; at < folded.length(); at++) {
      int initials = initials(folded, at);
      if (initials >= 0 && startsWord(at)) {
        starts[initials].add(at);
      }
    }
    return Arrays.stream(starts)
        .map(ImmutableIntArray.Builder::build)
        .toArray(ImmutableIntArray[]::new);
  }

  /** Returns a number for the two letters at a position, or -1 if they are not two letters. */
  private static int initials(String folded, int at) {
    if (at + 1 >= folded.length()) {
      return -1;
    }
    char first = folded.charAt(at);
    char second = folded.charAt(at + 1);
    return Ascii.isLowerCase(first) && Ascii.isLowerCase(second)
        ? (first - 'a') * LETTERS + (second - 'a')
        : -1;
  }

  private boolean startsWord(int at) {
    // Inside a JSON log, the line before ends in the two characters \n.
    return at == 0
        || !(Character.isLetterOrDigit(folded.charAt(at - 1)) || folded.charAt(at - 1) == '_')
        || folded.startsWith("\\n", at - 2);
  }

  void claim(int start, int end) {
    claimed.set(start, end);
  }

  String quote(int start, int end) {
    return CharMatcher.javaIsoControl().replaceFrom(text.substring(start, end), ' ').strip();
  }

  /** Returns where the line around a position starts, or its reach ends. */
  int lineStart(int at) {
    int start = at;
    while (start > 0 && at - start < REACH && text.charAt(start - 1) != '\n') {
      start--;
    }
    return start;
  }

  /** Returns where the line around a position ends, or its reach does. */
  int lineEnd(int at) {
    int end = at;
    while (end < text.length() && end - at < REACH && text.charAt(end) != '\n') {
      end++;
    }
    return end;
  }

  /** Returns where the last claimed text between two positions ends, or else the first of them. */
  int afterClaims(int start, int end) {
    return start + claimed.get(start, end).length();
  }

  /** Returns whether a message was recognised on the line around a position. */
  boolean isLineClaimed(int at) {
    return !claimed.get(lineStart(at), lineEnd(at)).isEmpty();
  }
}

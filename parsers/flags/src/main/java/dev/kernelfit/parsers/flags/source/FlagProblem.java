package dev.kernelfit.parsers.flags.source;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.Optional;

/**
 * Something wrong with a word of the text.
 *
 * @param correction what was probably meant in its place
 * @param cure edits that do more than replace the word
 */
public record FlagProblem(
    Word word, Level level, String message, Optional<String> correction, List<Edit> cure) {
  /** What it means for the build. */
  public enum Level {
    /** The compiler would stop. */
    ERROR,
    WARNING,
    /** Nothing is known to be wrong, but the text does not tell the answer. */
    UNDECIDED
  }

  private static final int MAX_QUOTED_CHARS = 80;

  public static FlagProblem error(Word word, String message) {
    return new FlagProblem(word, Level.ERROR, message, Optional.empty(), List.of());
  }

  public static FlagProblem warning(Word word, String message) {
    return new FlagProblem(word, Level.WARNING, message, Optional.empty(), List.of());
  }

  public static FlagProblem undecided(Word word, String message) {
    return new FlagProblem(word, Level.UNDECIDED, message, Optional.empty(), List.of());
  }

  public boolean isError() {
    return level == Level.ERROR;
  }

  public boolean isUndecided() {
    return level == Level.UNDECIDED;
  }

  public FlagProblem curedBy(List<Edit> edits) {
    return new FlagProblem(word, level, message, correction, edits);
  }

  /** Quotes a word for a message of one short line. */
  public static String quote(Object word) {
    return "'" + oneLine(word.toString(), MAX_QUOTED_CHARS) + "'";
  }

  public static String oneLine(String text, int maxChars) {
    return Ascii.truncate(
        CharMatcher.whitespace().or(CharMatcher.javaIsoControl()).collapseFrom(text, ' '),
        maxChars,
        "...");
  }

  public FlagProblem suggesting(Optional<String> meant) {
    return meant
        .filter(text -> !text.equals(word.text()))
        .map(
            text ->
                new FlagProblem(word, level, message + "; write " + text, Optional.of(text), cure))
        .orElse(this);
  }

  public FlagProblem noting(String note) {
    return note.isEmpty() ? this : new FlagProblem(word, level, message + note, correction, cure);
  }

  public FlagProblem asWarning() {
    return isError() ? new FlagProblem(word, Level.WARNING, message, correction, cure) : this;
  }

  /** Returns the correction, if the word is written out in the source, and otherwise the cure. */
  public List<Edit> edits(String source) {
    Span span = word.span();
    return correction
        .filter(text -> source.substring(span.start(), span.end()).equals(word.text()))
        .map(text -> List.of(new Edit(span, text)))
        .orElse(cure);
  }
}

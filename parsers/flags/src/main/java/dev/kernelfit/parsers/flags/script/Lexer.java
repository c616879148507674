package dev.kernelfit.parsers.flags.script;

import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits text into lines of words, as a shell would. It accepts anything: a quote that is never
 * closed is dropped, and a backslash that escapes nothing is part of a Windows path.
 */
public final class Lexer {

  // A line that begins with an option continues the one above, whose backslash a paste lost.
  private static final Pattern LEADING_OPTION = Pattern.compile("\\n?[ \\t>]{0,200}--?[A-Za-z]");
  private static final Pattern LINE_END = Pattern.compile("[ \\t]{0,80}(\\r\\n?|\\n)");
  private static final Pattern ENDS_IN_TARGET =
      Pattern.compile("([-\\w,=]{0,80}=)?(sm_|compute_|gfx|cc)\\w{1,9}");
  // CMake's command that only prints, which a log may quote.
  private static final String MESSAGE = "message(";
  private static final Set<String> DOCKER = Set.of("RUN", "ENV", "ARG");
  private static final char ESCAPE = 0x1b;
  private static final Pattern COLOUR_CODE = Pattern.compile("\\e\\[[\\d;]{0,20}[mK]");

  private static final String ESCAPABLE = "\"'\\;[]$,";
  private static final int MAX_SUBSTITUTION_CHARS = 256;
  private static final int MAX_WORDS_PER_LINE = 200_000;

  private final String source;
  private int at;

  private boolean lineEnded;

  Lexer(String source) {
    this.source = source;
  }

  /** Returns every word of a text, such as an options file. */
  public static List<Word> words(String text) {
    List<Word> words = new ArrayList<>();
    new Lexer(text).forEachCommand(words::addAll);
    return words;
  }

  void forEachCommand(Consumer<List<Word>> action) {
    while (at < source.length()) {
      List<Word> words = new ArrayList<>();
      lineEnded = false;
      while (at < source.length() && !lineEnded && words.size() < MAX_WORDS_PER_LINE) {
        Cancellation.stopIfInterrupted();
        if (!skipBetweenWords(words)) {
          readWord(words);
        }
      }
      action.accept(words);
    }
  }

  private boolean skipBetweenWords(List<Word> words) {
    char c = peek(0);
    if (isNewline(c)) {
      at++;
      lineEnded = !matcher(LEADING_OPTION, at).lookingAt();
    } else if (isBlank(c) || c == '>') {
      at++;
    } else if (c == ESCAPE) {
      Matcher colour = matcher(COLOUR_CODE, at);
      at = colour.lookingAt() ? colour.end() : at + 1;
    } else if (c == '#'
        || (words.isEmpty() && source.regionMatches(true, at, MESSAGE, 0, MESSAGE.length()))) {
      skipComment(words);
    } else if (c == '\\' || c == '^' || c == '`') {
      if (!skipContinuation()) {
        if (c != '`' && !isBlank(peek(1))) {
          return false;
        }
        at++;
      }
    } else if (c == '|' || c == ';' || (c == '&' && peek(1) == '&')) {
      at += c == '&' ? 2 : 1;
      lineEnded = true;
    } else {
      return false;
    }
    return true;
  }

  private void skipComment(List<Word> words) {

    // Make continues a comment that ends in a backslash, and no shell would run the options below
    // it. Only Docker takes a comment out of the middle of a command.
    boolean mayContinue = words.isEmpty() || !DOCKER.contains(words.get(0).text());
    while (at < source.length() && !isNewline(peek(0))) {
      at = mayContinue && peek(0) == '\\' ? pastBackslashInComment() : at + 1;
    }
  }

  private int pastBackslashInComment() {
    Matcher end = matcher(LINE_END, at + 1);
    return end.lookingAt() && matcher(LEADING_OPTION, end.end()).lookingAt() ? end.end() : at + 1;
  }

  private boolean skipContinuation() {
    Matcher end = matcher(LINE_END, at + 1);
    boolean continues = end.lookingAt();
    at = continues ? end.end() : at;
    return continues;
  }

  private void readWord(List<Word> words) {
    Word.Builder word = new Word.Builder();
    boolean quoted = false;
    while (at < source.length() && !endsWord(word.text())) {
      char c = peek(0);
      if (opensQuote(c)) {
        quoted |= word.text().isEmpty();
        readQuoted(word);
        if (quoted && (peek(0) == ':' || closesElement(peek(0)))) {
          endListElement(word.build(at, true), words);
          return;
        }
      } else if (c == '$' && (peek(1) == '(' || peek(1) == '{')) {
        readSubstitution(word);
      } else if (c == '\\' && ESCAPABLE.indexOf(peek(1)) >= 0) {
        word.add(peek(1), at + 1);
        at += 2;
      } else {
        word.add(c == '`' ? '$' : c, at++);
      }
    }
    boolean isFunction = !quoted && endsWith(word.text(), "("); // Python's flags.append("-dlto")
    if (quoted || !(word.text().isEmpty() || isFunction)) {
      words.add(word.build(at, quoted));
    }
  }

  private boolean endsWord(CharSequence word) {
    char c = peek(0);
    char last = word.isEmpty() ? ' ' : word.charAt(word.length() - 1);
    if (word.isEmpty() && !isBlank(c)) {
      return false;
    }
    return switch (c) {
      case ESCAPE -> true;
      case ')' -> ENDS_IN_TARGET.matcher(word).matches();

      case ';' -> isBlank(peek(1)) || peek(1) == ';' || at + 1 == source.length();
      case '`' -> last != '=' && last != '_';
      case '\\' -> matcher(LINE_END, at + 1).lookingAt();
      // The first element of a Python or JSON list, unlike nvcc's code=["sm_80"].
      case '"', '\'' -> "[({".indexOf(last) >= 0 && !endsWith(word, "code=[");
      default -> isBlank(c);
    };
  }

  private static boolean endsWith(CharSequence text, String suffix) {
    int start = text.length() - suffix.length();
    return start >= 0 && suffix.contentEquals(text.subSequence(start, text.length()));
  }

  private void endListElement(Word element, List<Word> words) {
    words.add(element);
    if (peek(0) == ':') {
      words.add(Word.of(source, at, ++at));
    }
    while (closesElement(peek(0))) {
      at++;
    }
  }

  private boolean closesElement(char c) {
    return c == ',' || c == ']' || c == '}' || c == ')';
  }

  private boolean opensQuote(char c) {
    boolean isApostrophe = at > 0 && Character.isLetterOrDigit(source.charAt(at - 1));
    return isDoubleQuote(c) || (isSingleQuote(c) && !isApostrophe);
  }

  private void readQuoted(Word.Builder word) {
    boolean isDouble = isDoubleQuote(source.charAt(at++));
    int close = closingQuote(isDouble);
    if (close < 0) {
      return;
    }
    while (at < close) {
      if (peek(0) == '\\' && skipContinuation()) {
        continue;
      }
      at += isDouble && peek(0) == '\\' && ESCAPABLE.indexOf(peek(1)) >= 0 ? 1 : 0;
      word.add(peek(0), at++);
    }
    at = close + 1;
  }

  private int closingQuote(boolean isDouble) {
    for (int i = at; i < source.length(); i++) {
      char c = source.charAt(i);
      if (isDouble ? isDoubleQuote(c) : isSingleQuote(c)) {
        return i;
      } else if (c == '\\') {
        Matcher end = matcher(LINE_END, i + 1);
        i = end.lookingAt() ? end.end() - 1 : isDouble ? i + 1 : i;
      } else if (isNewline(c)) {
        break;
      }
    }
    return -1;
  }

  private void readSubstitution(Word.Builder word) {
    int limit = Math.min(source.length(), at + MAX_SUBSTITUTION_CHARS);
    int depth = 0;
    do {
      char c = peek(0);
      depth += c == '(' || c == '{' ? 1 : c == ')' || c == '}' ? -1 : 0;
      word.add(c, at++);
    } while (at < limit && !isNewline(peek(0)) && (depth > 0 || source.charAt(at - 1) == '$'));
  }

  private Matcher matcher(Pattern pattern, int from) {
    return pattern.matcher(source).region(from, source.length());
  }

  private char peek(int ahead) {
    return at + ahead < source.length() ? source.charAt(at + ahead) : '\0';
  }

  private static boolean isNewline(char c) {
    return c == '\n' || c == '\r';
  }

  private static boolean isBlank(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF';
  }

  private static boolean isDoubleQuote(char c) {
    return c == '"' || c == '“' || c == '”';
  }

  private static boolean isSingleQuote(char c) {
    return c == '\'' || c == '‘' || c == '’';
  }
}

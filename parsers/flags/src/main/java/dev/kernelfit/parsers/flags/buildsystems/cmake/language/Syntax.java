package dev.kernelfit.parsers.flags.buildsystems.cmake.language;

import com.google.common.base.Ascii;
import dev.kernelfit.parsers.flags.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Splits a CMake file into calls, by the grammar of cmake-language(7). */
final class Syntax {
  private static final int MAX_NESTING = 100;
  private static final Set<String> BLOCKS =
      Set.of("if", "foreach", "while", "function", "macro", "block");

  private final String text;
  private final int base;
  private int at;
  private int callStart;

  private Syntax(String text, int base) {
    this.text = text;
    this.base = base;
    this.at = text.startsWith("\uFEFF") ? 1 : 0;
  }

  /** Parses a file whose addresses start at {@code base}, or throws {@link NotFollowed}. */
  static List<Call> parse(String text, int base) {
    Syntax syntax = new Syntax(text, base);
    List<Call> calls = new ArrayList<>();
    Call stray = syntax.readBody(calls, 0);
    if (stray != null) {
      throw new NotFollowed(stray.address(), "closes no block");
    }
    return calls;
  }

  /** Reads calls up to one that ends a body, which it returns. */
  private @Nullable Call readBody(List<Call> body, int depth) {
    for (skipSpace(); at < text.length(); skipSpace()) {
      Call call = readCall();
      String name = call.name();
      if (name.equals("else")
          || name.equals("elseif")
          || (name.startsWith("end") && BLOCKS.contains(name.substring(3)))) {
        return call;
      }
      body.add(BLOCKS.contains(name) ? readBlock(call, name, depth + 1) : call);
    }
    return null;
  }

  private Call readBlock(Call opening, String kind, int depth) {
    if (depth > MAX_NESTING) {
      throw new NotFollowed(
          opening.address(), "is nested more than " + MAX_NESTING + " deep, the limit");
    }
    List<Call> body = new ArrayList<>();
    Call next = readBody(body, depth);
    if (next != null && kind.equals("if") && next.name().startsWith("else")) {
      next = readBlock(next, kind, depth + 1);
    } else if (next == null || !next.name().equals("end" + kind)) {
      throw new NotFollowed(opening.address(), "lacks its end" + kind + "()");
    }
    return new Call(opening.name(), opening.span(), opening.arguments(), body, Optional.of(next));
  }

  private Call readCall() {
    callStart = at;
    while (Character.isLetterOrDigit(peek()) || peek() == '_') {
      at++;
    }
    String name = Ascii.toLowerCase(text.substring(callStart, at));
    while (peek() == ' ' || peek() == '\t') {
      at++;
    }
    if (name.isEmpty() || peek() != '(') {
      throw malformed();
    }
    at++;
    List<Call.Argument> arguments = new ArrayList<>();
    int depth = 0;
    for (skipSpace(); peek() != ')' || depth > 0; skipSpace()) {
      depth += peek() == '(' ? 1 : peek() == ')' ? -1 : 0;
      arguments.add(readArgument());
    }
    return new Call(
        name, new Span(base + callStart, base + ++at), arguments, List.of(), Optional.empty());
  }

  private Call.Argument readArgument() {
    int start = at;
    int bracket = skipBrackets();
    if (bracket > 0) {
      return argument(start + bracket, at - bracket, Call.Quoting.BRACKETS);
    } else if (peek() == '"') {
      skipQuoted();
      return argument(start + 1, at - 1, Call.Quoting.QUOTES);
    } else if (peek() == '(' || peek() == ')') {
      return argument(start, ++at, Call.Quoting.NONE);
    }
    while (at < text.length() && !Character.isWhitespace(peek()) && "()#".indexOf(peek()) < 0) {
      if (peek() == '"') { // the old form -Da="b c"
        skipQuoted();
      } else {
        at += peek() == '\\' ? 2 : 1;
      }
    }
    if (at >= text.length()) {
      throw malformed();
    } else if (text.substring(start, at).contains("\u00A0")) {
      throw new NotFollowed(base + callStart, "has a no-break space, which to CMake is no space");
    }
    return argument(start, at, Call.Quoting.NONE);
  }

  private Call.Argument argument(int start, int end, Call.Quoting quoting) {
    return new Call.Argument(Value.written(text.substring(start, end), base + start), quoting);
  }

  private void skipQuoted() {
    for (at++; peek() != '"'; at += peek() == '\\' ? 2 : 1) {
      if (at >= text.length()) {
        throw malformed();
      }
    }
    at++;
  }

  /** Passes over {@code [=[ ... ]=]} if that starts here, and returns the length of its opening. */
  private int skipBrackets() {
    if (peek() != '[') {
      return 0;
    }
    int second = at + 1;
    while (text.startsWith("=", second)) {
      second++;
    }
    if (!text.startsWith("[", second)) {
      return 0;
    }
    String closing = "]" + text.substring(at + 1, second) + "]";
    int end = text.indexOf(closing, second);
    if (end < 0) {
      callStart = at;
      throw malformed();
    }
    at = end + closing.length();
    return closing.length();
  }

  private void skipSpace() {
    while (Character.isWhitespace(peek()) || peek() == '#') {
      if (text.charAt(at++) == '#' && skipBrackets() == 0) {
        while (at < text.length() && peek() != '\n') {
          at++;
        }
      }
    }
  }

  private char peek() {
    return at < text.length() ? text.charAt(at) : '\0';
  }

  private NotFollowed malformed() {
    return new NotFollowed(base + callStart, "is no complete CMake command");
  }
}

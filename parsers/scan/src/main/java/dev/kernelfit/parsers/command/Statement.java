package dev.kernelfit.parsers.command;

import com.google.common.base.CharMatcher;
import dev.kernelfit.parsers.flags.script.Lexer;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One command of a shell script.
 *
 * @param words as they are written, with their quotes
 * @param next the operator that follows, such as {@code &&}, or ""
 * @param isPlain false if it has more syntax than words, quotes and redirected output
 */
record Statement(List<String> words, int line, String next, boolean isPlain) {
  private static final Pattern GAP = Pattern.compile("(?:[ \\t\\n>;|]|&&|\\\\\\n|#[^\\n]*+)*+");
  private static final Pattern IGNORED = Pattern.compile("\\\\\\n|#[^\\n]*|[ \\t]");
  private static final Pattern ENCLOSED =
      Pattern.compile("'[^']*'|\"[^\"]*\"|\\$\\([^()]*\\)|\\$\\{[^{}]*}|(?:^\\d?>*)&\\d$");
  private static final int DEEPEST = 4;
  private static final CharMatcher SYNTAX = CharMatcher.anyOf("'\"`();&|< \t\r\n");

  /**
   * The lexer accepts anything and drops operators, so what lies between its words is read here.
   */
  static List<Statement> of(String script) {
    List<Statement> statements = new ArrayList<>();
    List<String> words = new ArrayList<>();
    int at = 0;
    int line = 1;
    for (Word word : Lexer.words(script + "\nend")) {
      Matcher gap = GAP.matcher(script).region(at, script.length());
      int start = gap.lookingAt() ? gap.end() : at;
      int end = Math.max(start, Math.min(word.end(), script.length()));
      String operator = IGNORED.matcher(script.substring(at, start)).replaceAll("");
      String text = script.substring(start, end);
      if (!words.isEmpty() && start == at && start < end) {
        text = words.remove(words.size() - 1) + text;
      } else if (operator.startsWith(">") && start < end) {
        text = words.isEmpty() ? "(" : ">" + text;
      } else if (!words.isEmpty() && (!operator.isEmpty() || start == end)) {
        String next = CharMatcher.anyOf(";\n").removeFrom(operator);
        statements.add(
            new Statement(
                List.copyOf(words), line, next, words.stream().allMatch(Statement::isPlain)));
        words.clear();
      }
      line = words.isEmpty() ? 1 + CharMatcher.is('\n').countIn(script.substring(0, start)) : line;
      if (!text.isEmpty()) {
        words.add(text);
      }
      at = end;
    }
    if (!words.isEmpty()) {
      statements.add(new Statement(words, line, "", false));
    }
    return statements;
  }

  private static boolean isPlain(String word) {
    String outside = word;
    for (int depth = 0; depth < DEEPEST; depth++) {
      outside = ENCLOSED.matcher(outside).replaceAll("");
    }
    return SYNTAX.matchesNoneOf(outside);
  }

  /** Returns whether it may write to a file, which a later statement could run. */
  boolean writesFile() {
    return words.get(0).equals("tee")
        || words.stream()
            .anyMatch(it -> it.matches("[^\"']*>.*") && !it.matches(".*>(?:&\\d|/dev/\\w+)"));
  }
}

package dev.kernelfit.parsers.flags.files;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.flags.BuildLanguage;
import dev.kernelfit.parsers.flags.source.Comments;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells which strings a program in Python, Meson or Gradle is certain to pass to a call. */
final class ProgramText {
  private static final int MAX_VARIABLE_CHAIN = 4;
  private static final Pattern STRING = Pattern.compile("([\"'])(?:(?!\\1)[^\\\\\\n]|\\\\.)*+\\1");
  private static final String LITERALS = "(?:\"_*+\"|'_*+')(?:\\s*+,\\s*+(?:\"_*+\"|'_*+'))*+";
  private static final String ARGUMENT_END =
      "(?=\\s*+[,)\\]}]|[ \\r;]*+(?:\\z|\\n(?!\\s*+[-+.*%\"'])))";
  private static final Pattern VALUE =
      Pattern.compile(
          "\\s*+(?:(?:\\[|listOf\\()\\s*+"
              + LITERALS
              + "[\\s,]*+[\\])]"
              + "|"
              + LITERALS
              + "(?!\\s*+,\\s*+(?!language:|\\))))"
              + ARGUMENT_END);
  private static final Pattern NAME = Pattern.compile("\\s*+(\\w++)" + ARGUMENT_END);
  // In f(flags=flags), only the second is the variable.
  private static final Pattern WORD = Pattern.compile("\\b(\\w++)(?!=\\1\\b)");
  private static final Pattern STATEMENT = Pattern.compile("(?m)^[^\\s)\\]}]");
  private static final Pattern ASSIGNMENT = Pattern.compile("(?:val |var |def )?(\\w++) *+=");
  private static final Pattern CONTROL =
      Pattern.compile(
          "\\b(?:if(?! __name__)|elif|else|and|or|for|foreach|forEach|each|while|when|switch|match|try|except"
              + "|catch|onlyIf|enabled|select|class|lambda|fun|void)\\b|\\bdef \\w++ ?\\(| \\? ");
  private static final Pattern MESON_BLOCK = Pattern.compile("(?:end)?(?:if|foreach)\\b");

  private final String code;
  // The code with _ for each character of a string, in which no name or keyword can be found.
  private final String shape;
  // Whether each outermost statement, by its start, is sure to run all that it holds.
  private final NavigableMap<Integer, Boolean> statements = new TreeMap<>();

  private final ListMultimap<String, Integer> mentions = ArrayListMultimap.create();

  ProgramText(String text, BuildLanguage language) {
    code = (language == BuildLanguage.GRADLE ? Comments.SLASHES : Comments.HASH).blank(text);
    char[] hidden = code.toCharArray();
    find(STRING).forEach(string -> Arrays.fill(hidden, string.start() + 1, string.end() - 1, '_'));
    shape = new String(hidden);
    int start = shape.startsWith("\uFEFF") ? 1 : 0;
    int openBlocks = 0;
    for (Matcher next = STATEMENT.matcher(shape); start < shape.length(); ) {
      int end = next.find(start + 1) ? next.start() : shape.length();
      // Meson's blocks need not be indented.
      if (language == BuildLanguage.MESON && at(MESON_BLOCK, start).isPresent()) {
        openBlocks += shape.startsWith("end", start) ? -1 : 1;
      }
      statements.put(start, openBlocks == 0 && !CONTROL.matcher(shape).region(start, end).find());
      start = end;
    }
    for (Matcher name = WORD.matcher(shape); name.find(); ) {
      mentions.put(name.group(1), name.start(1));
    }
  }

  List<MatchResult> find(Pattern pattern) {
    return pattern.matcher(code).results().toList();
  }

  /** Returns every string, without its quotes. */
  List<Word> strings() {
    return stringsIn(0, code.length());
  }

  /**
   * Returns the plain strings that are the whole argument at this place, or the value of a variable
   * that is used only there. Returns none for anything else, or if the call may not take effect.
   */
  List<Word> stringsPassedAt(int position) {
    Cancellation.stopIfInterrupted();
    return at(VALUE, position)
        .or(() -> at(NAME, position).flatMap(this::valueOf))
        .filter(any -> takesEffect(position, MAX_VARIABLE_CHAIN))
        .map(value -> stringsIn(value.start(), value.end()))
        .orElse(List.of());
  }

  private Optional<MatchResult> valueOf(MatchResult name) {
    return otherMention(name)
        .filter(mention -> mention < name.start() && isCertain(mention))
        .flatMap(mention -> assignmentAround(mention).filter(it -> it.start(1) == mention))
        .flatMap(assignment -> at(VALUE, assignment.end()));
  }

  /** What is kept in a variable takes effect only if that is passed on, unchanged. */
  private boolean takesEffect(int position, int chain) {
    Optional<MatchResult> assignment = assignmentAround(position);
    return isCertain(position)
        && (assignment.isEmpty()
            || assignment
                .flatMap(this::otherMention)
                .filter(
                    use -> chain > 0 && at(NAME, use).isPresent() && takesEffect(use, chain - 1))
                .isPresent());
  }

  private boolean isCertain(int position) {
    return statements.floorEntry(position).getValue();
  }

  private Optional<MatchResult> assignmentAround(int position) {
    return at(ASSIGNMENT, statements.floorKey(position));
  }

  /** Returns where else the name in group 1 stands, if that is one place. */
  private Optional<Integer> otherMention(MatchResult name) {
    List<Integer> all = mentions.get(name.group(1));
    return all.size() == 2
        ? all.stream().filter(start -> start != name.start(1)).findFirst()
        : Optional.empty();
  }

  private List<Word> stringsIn(int start, int end) {
    return STRING
        .matcher(code)
        .region(start, end)
        .results()
        .map(string -> Word.of(code, string.start() + 1, string.end() - 1))
        .toList();
  }

  private Optional<MatchResult> at(Pattern pattern, int position) {
    Matcher match = pattern.matcher(shape).region(position, shape.length());
    return match.lookingAt() ? Optional.of(match) : Optional.empty();
  }
}

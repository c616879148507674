package dev.kernelfit.parsers.flags.script;

import com.google.common.base.CharMatcher;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.flags.script.Statement.Kind;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns lines of a shell script, Makefile, Dockerfile, YAML file or log into statements. */
final class ShellLines {
  /**
   * An assignment up to its value, which starts with {@code first} and may go on at {@code next}.
   *
   * @param takesLine whether the rest of the line belongs to the value, as in a Makefile
   */
  private record Head(String name, String operator, Word first, int next, boolean takesLine) {}

  private static final Pattern NAME =
      Pattern.compile(
          "(-D|\\$env:|--\\w{1,20}_env=|[\\w.=-]{1,60}\\.)?([A-Za-z_]\\w{0,80})(?::[A-Z]{4,13}(?==))?"
              + "(?:(:{0,2}=|[+?]=|:$)|$)");
  private static final Pattern OPERATOR = Pattern.compile(":{0,2}=|[+?]=|:$");
  private static final Pattern LIST_ENTRY =
      Pattern.compile(
          "(\\d|gfx|Kepler|Maxwell|Pascal|Volta|Turing|Ampere|Ada|Hopper|Blackwell)[\\w.:;+-]*");
  private static final Set<String> DECLARING =
      Set.of("export", "override", "ENV", "ARG", "set", "setenv", "local", "readonly");

  private final List<Word> words;
  private final List<Statement> statements = new ArrayList<>();

  private ShellLines(List<Word> words) {
    this.words = words;
  }

  static List<Statement> read(List<Word> line) {
    return new ShellLines(line).read(/* isNested= */ false);
  }

  private List<Statement> read(boolean isNested) {
    List<Word> command = new ArrayList<>();
    boolean inCompiler = false;
    for (int i = 0; i < words.size(); ) {
      Word word = words.get(i);
      Cancellation.stopIfInterrupted();
      int next = inCompiler ? i : readAssignment(i);
      if (next == i) {
        inCompiler |= GpuVocabulary.isCompiler(word.text());
        command.add(word);
        next++;
      }
      if (!isNested && !inCompiler && CharMatcher.whitespace().matchesAnyOf(word.text())) {
        readSettingsInside(word);
      }
      i = next;
    }
    if (!command.isEmpty()) {
      statements.add(Statement.command(command));
    }
    return statements;
  }

  /** Finds the setting in {@code CMAKE_ARGS="-DA=on -DCMAKE_CUDA_ARCHITECTURES=86"}. */
  private void readSettingsInside(Word word) {
    List<Word> pieces = word.pieces(CharMatcher.whitespace());
    if (!statements.isEmpty() && GpuVocabulary.isSetting(last().name()) && !word.isQuoted()) {
      return;
    }
    new ShellLines(pieces)
        .read(/* isNested= */ true).stream()
            .filter(inner -> GpuVocabulary.isSetting(inner.name()))
            .forEach(statements::add);
  }

  private Statement last() {
    return statements.get(statements.size() - 1);
  }

  /** Reads an assignment that starts at this word, and returns the index after it. */
  private int readAssignment(int index) {
    Optional<Head> found = head(index);
    if (found.isEmpty()) {
      return index;
    }
    Head head = found.get();
    boolean isSetting = GpuVocabulary.isSetting(head.name());
    int end = isSetting ? endOfList(head) : head.takesLine() ? words.size() : head.next();
    List<Word> value = new ArrayList<>(words.subList(head.next(), end));
    if (head.first().length() > 0 || value.isEmpty()) {
      value.add(0, head.first());
    }
    Kind kind =
        switch (head.operator()) {
          case "+=" -> Kind.APPEND;
          case "?=" -> Kind.SET_IF_ABSENT;
          default ->
              isSetting
                  ? Kind.PASS_TO_BUILD
                  : words.get(0).text().equals("ARG") ? Kind.SET_IF_ABSENT : Kind.SET;
        };
    statements.add(new Statement(kind, head.name(), value));
    if (!isSetting) {
      value.stream().filter(part -> part.text().startsWith("-D")).forEach(this::readDefinition);
    }
    return end;
  }

  private Optional<Head> head(int index) {
    Word word = words.get(index);
    Matcher match = NAME.matcher(word.text());
    if (!match.lookingAt() || GpuVocabulary.isFlag(word.text())) {
      return Optional.empty();
    }
    String name = match.group(2);
    boolean isSetting = GpuVocabulary.isSetting(name);
    boolean isDeclared = index > 0 && DECLARING.contains(words.get(index - 1).text());
    boolean leads = match.group(1) == null && (index == 0 || isDeclared);
    int next = index + 1;
    Head head;
    if (match.group(3) != null) {
      Word first = word.slice(match.end(), word.length());
      boolean isMake = !match.group(3).equals("=") || continuesAsFlags(first, next);
      head = new Head(name, match.group(3), first, next, leads && isMake);
    } else if (next < words.size() && (leads || isSetting)) {
      Word following = words.get(next);
      Matcher operator = OPERATOR.matcher(following.text());
      if (operator.lookingAt()) {
        head = new Head(name, operator.group(), following.slice(operator.end()), next + 1, true);
      } else if (isSetting && isDeclared) { // Dockerfile's ENV NAME value
        head = new Head(name, "=", following, next + 1, false);
      } else {
        return Optional.empty();
      }
    } else {
      return Optional.empty();
    }
    return Optional.of(head).filter(any -> isSetting || !any.operator().equals(":"));
  }

  /** A list goes on while words look like entries, as its quotes are often lost on the way. */
  private int endOfList(Head head) {
    int end = head.next();
    boolean valueFollows = head.takesLine() || head.operator().equals(":");
    if (head.first().length() == 0 && valueFollows && end < words.size()) {
      end++;
    }
    while (end < words.size()
        && (LIST_ENTRY.matcher(words.get(end).text()).matches()
            || (head.takesLine() && words.get(end).text().startsWith("$")))) {
      end++;
    }
    return end;
  }

  private void readDefinition(Word word) {
    Matcher match = NAME.matcher(word.text());
    if (match.lookingAt()
        && match.group(3) != null
        && GpuVocabulary.isSetting(match.group(2))
        && CharMatcher.whitespace().matchesNoneOf(word.text())) {
      statements.add(
          new Statement(Kind.PASS_TO_BUILD, match.group(2), List.of(word.slice(match.end()))));
    }
  }

  // Make gives FLAGS=-O3 -arch=sm_80 the whole line, where a shell would run the second word.
  private boolean continuesAsFlags(Word first, int next) {
    if (next == words.size()) {
      return false;
    }
    String following = words.get(next).text();
    return following.startsWith("-")
        || GpuVocabulary.isFlag(following)
        || (following.startsWith("$(") && (first.length() == 0 || first.text().matches("[-$].*")));
  }
}

package dev.kernelfit.parsers.flags.script;

import com.google.common.base.CharMatcher;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The variables that a text defines. A reference to any other stays as it is written. */
final class ScriptVariables {
  private static final Pattern REFERENCE =
      Pattern.compile("\\$(?:(?:ENV)?[({](\\w+)(?::?[-=]([^${}]*))?[)}]|(\\w+))");
  private static final int MAX_DEPTH = 8;
  // Variables that double each other would otherwise fill the heap.
  private static final int MAX_EXPANDED_CHARS = 1 << 20;

  private final Map<String, List<Word>> values = new LinkedHashMap<>();
  private final Set<String> used = new HashSet<>();
  private int budget = MAX_EXPANDED_CHARS;

  static List<String> namesIn(Word word) {
    return word.text().indexOf('$') < 0
        ? List.of()
        : REFERENCE
            .matcher(word.text())
            .results()
            .map(match -> match.group(match.group(1) != null ? 1 : 3))
            .toList();
  }

  void assign(Statement statement) {
    String name = statement.name();
    if (statement.kind() == Statement.Kind.SET_IF_ABSENT && values.containsKey(name)) {
      return;
    }
    List<Word> value = expand(statement.words(), 1);
    used.remove(name);
    if (statement.kind() == Statement.Kind.APPEND) {
      values.computeIfAbsent(name, absent -> new ArrayList<>()).addAll(value);
    } else {
      values.put(name, value);
    }
  }

  /** Returns every variable's last value. Make lets one refer to another that is defined later. */
  Map<String, List<Word>> finalValues() {
    Map<String, List<Word>> expanded = new LinkedHashMap<>();
    values.forEach(
        (name, value) -> {
          boolean wasUsed = used.contains(name);
          boolean refersToItself = value.stream().anyMatch(word -> namesIn(word).contains(name));
          expanded.put(name, refersToItself ? value : expand(value));
          if (!wasUsed) {
            used.remove(name);
          }
        });
    return expanded;
  }

  /** Returns whether a command or another variable has taken this one's value. */
  boolean isUsed(String name) {
    return used.contains(name);
  }

  List<Word> expand(List<Word> words) {
    return expand(words, MAX_DEPTH);
  }

  private List<Word> expand(List<Word> words, int depth) {
    List<Word> expanded = new ArrayList<>();
    for (Word word : words) {
      if (depth == 0 || word.text().indexOf('$') < 0) {
        expanded.add(word);
        continue;
      }
      Matcher reference = REFERENCE.matcher(word.text());
      if (reference.matches()) {
        List<Word> value = resolve(word, reference, depth);
        // More flags can follow flags in their variable, but not the value in -arch $ARCH.
        boolean isValue = value.size() == 1 && !value.get(0).text().startsWith("-");
        expanded.addAll(isValue ? List.of(value.get(0).endingLike(word)) : value);
      } else {
        expanded.add(splice(word, reference.reset(), depth));
      }
    }
    return expanded;
  }

  private Word splice(Word word, Matcher reference, int depth) {
    Word.Builder spliced = new Word.Builder();
    int from = 0;
    while (reference.find()) {
      spliced.add(word.slice(from, reference.start()));
      List<Word> value = resolve(word, reference, depth);
      for (int i = 0; i < value.size(); i++) {
        if (i > 0) {
          spliced.add(' ', value.get(i - 1).end());
        }
        spliced.add(value.get(i));
      }
      from = reference.end();
    }
    spliced.add(word.slice(from));
    Word result = spliced.build(word.end(), word.isQuoted());
    return result.trimmed(CharMatcher.whitespace());
  }

  private List<Word> resolve(Word word, Matcher reference, int depth) {
    String name = reference.group(reference.group(1) != null ? 1 : 3);
    List<Word> value = values.get(name);
    if (value == null && reference.group(2) != null) {
      return List.of(word.slice(reference.start(2), reference.end(2)).unquoted());
    }
    if (value != null && budget > 0) {
      budget -= value.stream().mapToInt(part -> part.length() + 1).sum();
      used.add(name);
      return expand(value, depth - 1);
    }
    return List.of(word.slice(reference.start(), reference.end()));
  }
}

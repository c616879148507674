package dev.kernelfit.parsers.errors;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import dev.kernelfit.core.facts.Table;
import dev.kernelfit.diagnosis.symptoms.Detail;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One row of messages.tsv, whose head describes the notation. */
final class Message {
  private static final String GAP = "…";
  private static final Pattern PART = Pattern.compile("\\{([a-z-]+)}| ?… ?|[a-z\\d_]+|.");
  // Where a template stops being plain words that indexOf can find.
  private static final CharMatcher ENDS_ANCHOR = CharMatcher.anyOf("{…':(,;=");
  private static final Pattern BETWEEN_WORDS = Pattern.compile("\\{[a-z-]+}|[…=']");
  private static final CharMatcher AROUND_WORDS = CharMatcher.anyOf(" :.,()[]-");

  private static final List<Message> ALL =
      Table.read(Message.class.getResourceAsStream("messages.tsv")).stream()
          .map(Message::new)
          .toList();

  private record Compiled(Pattern pattern, List<Placeholder> groups) {}

  private final Symptom.Kind kind;
  private final String tool;
  private final String template;
  private final String anchor;
  private final boolean startsWithValue;
  // Most messages never occur, and compiling them all would double the command's start.
  private final Supplier<Compiled> compiled = Suppliers.memoize(this::compile);

  private Message(Table.Row row) {
    this.kind = Symptom.Kind.valueOf(row.get("kind"));
    this.tool = row.get("tool");
    this.template = Log.fold(row.get("message"));
    this.startsWithValue = template.startsWith("{");
    String words = startsWithValue ? template.substring(template.indexOf('}') + 1) : template;
    int end = ENDS_ANCHOR.indexIn(words);
    this.anchor = (end < 0 ? words : words.substring(0, end)).stripTrailing();
  }

  /** Returns the messages in the order in which they may claim text. */
  static List<Message> all() {
    return ALL;
  }

  /** Returns the longest run of plain words, which every occurrence has. */
  Optional<String> longestWords() {
    return BETWEEN_WORDS
        .splitAsStream(template)
        .map(AROUND_WORDS::trimFrom)
        // A drive's letter would be found at the end of any word.
        .filter(words -> words.length() > 2 && !words.matches("\\w:\\\\"))
        .max(Comparator.comparingInt(String::length));
  }

  private Compiled compile() {
    StringBuilder regex = new StringBuilder();
    List<Placeholder> groups = new ArrayList<>();
    for (Matcher part = PART.matcher(template); part.find(); ) {
      if (part.group(1) != null) {
        Placeholder placeholder = Placeholder.named(part.group(1));
        groups.add(placeholder);
        regex.append('(').append(placeholder.regex()).append(')');
      } else {
        regex.append(literal(part.group()));
      }
    }
    if (Character.isLetter(template.charAt(template.length() - 1))) {
      regex.append("(?![a-z])");
    }
    return new Compiled(Pattern.compile(regex.toString()), List.copyOf(groups));
  }

  private static String literal(String part) {
    return switch (part.strip()) {
      case GAP -> ".{0,200}?";
      case "" -> " ?";
      case "'" -> "\\\\?'?";
      case ":", "=" -> " ?" + part + " ?";
      case "," -> " ?,";
      default -> Pattern.quote(part);
    };
  }

  /** Adds each occurrence of this message, and claims its text unless it is only context. */
  void findIn(Log log, Symptoms found) {
    log.forEachStart(
        anchor,
        at -> {
          int start = startsWithValue ? log.folded().lastIndexOf(' ', at - 1) + 1 : at;
          Matcher match = compiled.get().pattern().matcher(log.folded());
          if (match.region(start, log.folded().length()).lookingAt()) {
            found.add(new Symptom(kind, tool, log.quote(start, match.end()), details(match)));
            if (kind.role() != Symptom.Role.CONTEXT) {
              log.claim(start, match.end());
            }
          }
        });
  }

  private Map<Detail<?>, Object> details(Matcher match) {
    Map<Detail<?>, Object> details = new HashMap<>();
    List<Placeholder> groups = compiled.get().groups();
    for (int i = 0; i < groups.size(); i++) {
      groups.get(i).read(match.group(i + 1), details);
    }
    return details;
  }
}

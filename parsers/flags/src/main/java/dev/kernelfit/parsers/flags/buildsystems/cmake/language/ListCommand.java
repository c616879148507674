package dev.kernelfit.parsers.flags.buildsystems.cmake.language;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** CMake's {@code list}. An operation that is not followed leaves a gap in its result. */
final class ListCommand {
  private static final Set<String> WITH_RESULT = Set.of("LENGTH", "GET", "JOIN", "SUBLIST", "FIND");

  private ListCommand() {}

  static void run(List<Value> arguments, Variables variables) {
    String operation = arguments.get(0).text();
    String name = arguments.get(1).text();
    Value list = variables.valueOf(name);
    List<Value> rest = arguments.subList(2, arguments.size());
    if (operation.equals("APPEND") || operation.equals("PREPEND")) {
      if (!rest.isEmpty()) {
        List<Value> all = new ArrayList<>(rest);
        all.addAll(
            operation.equals("APPEND") ? 0 : all.size(),
            list.isEmpty() ? List.of() : List.of(list));
        variables.set(name, Value.join(all, ";"));
      }
      return;
    }
    Value gap = Value.gapFrom(Lists.asList(list, rest.toArray(Value[]::new)), variables.call);
    List<Value> items = new ArrayList<>(list.items());
    if (operation.startsWith("POP_")) {
      pop(
          operation.equals("POP_BACK"),
          items,
          rest,
          list.isKnown() ? Optional.empty() : Optional.of(gap),
          variables);
      variables.set(name, list.isKnown() ? Value.join(items, ";") : gap);
      return;
    }
    boolean isRedirected = rest.size() > 1 && rest.get(rest.size() - 2).is("OUTPUT_VARIABLE");
    String output = name;
    if (isRedirected || WITH_RESULT.contains(operation)) {
      output = rest.get(rest.size() - 1).text();
      rest = rest.subList(0, rest.size() - (isRedirected ? 2 : 1));
    } else if (variables.get(name).isEmpty() && rest.size() < 2) {
      return;
    }
    boolean canFollow =
        (list.isKnown() && rest.stream().allMatch(Value::isKnown))
            || operation.matches("JOIN|REMOVE_DUPLICATES");
    variables.set(
        output,
        (canFollow ? result(operation, items, rest, variables) : Optional.<List<Value>>empty())
            .map(result -> Value.join(result, ";"))
            .orElse(gap));
  }

  private static void pop(
      boolean fromBack,
      List<Value> items,
      List<Value> outputs,
      Optional<Value> gap,
      Variables variables) {
    for (int i = 0; i < Math.max(1, outputs.size()); i++) {
      Optional<Value> item =
          items.isEmpty()
              ? Optional.empty()
              : Optional.of(items.remove(fromBack ? items.size() - 1 : 0));
      if (!outputs.isEmpty()) {
        variables.store.put(variables.scope, outputs.get(i).text(), gap.or(() -> item));
      }
    }
  }

  private static Optional<List<Value>> result(
      String operation, List<Value> items, List<Value> rest, Variables variables) {
    List<String> words = rest.stream().map(Value::text).toList();
    Set<String> seen = new HashSet<>();
    return Optional.ofNullable(
        switch (operation) {
          case "LENGTH" -> List.of(variables.made(String.valueOf(items.size())));
          case "GET" -> words.stream().map(index -> items.get(index(index, items))).toList();
          case "JOIN" -> List.of(Value.join(items, words.get(0)));
          case "FIND" ->
              List.of(
                  variables.made(
                      String.valueOf(Iterables.indexOf(items, item -> item.is(words.get(0))))));
          case "REVERSE" -> Lists.reverse(items);
          case "REMOVE_DUPLICATES" ->
              items.stream().filter(item -> !item.isKnown() || seen.add(item.text())).toList();
          case "REMOVE_ITEM" ->
              items.stream().filter(item -> !words.contains(item.text())).toList();
          case "REMOVE_AT" -> {
            List<Integer> gone = words.stream().map(index -> index(index, items)).toList();
            yield IntStream.range(0, items.size())
                .filter(i -> !gone.contains(i))
                .mapToObj(items::get)
                .toList();
          }
          case "INSERT" -> {
            items.addAll(index(words.get(0), items), rest.subList(1, rest.size()));
            yield items;
          }
          case "SORT" -> sorted(items, String.join(" ", words));
          case "FILTER" ->
              words.get(1).equals("REGEX")
                  ? filter(items, words.get(0).equals("INCLUDE"), rest.get(2), variables)
                  : null;
          case "TRANSFORM" -> transform(items, rest, variables);
          case "SUBLIST" -> null;
          default -> throw NotFollowed.form(variables.call);
        });
  }

  /** The natural order is followed for items such as 90 and 100a-real. */
  private static @Nullable List<Value> sorted(List<Value> items, String options) {
    boolean isNatural = options.contains("COMPARE NATURAL");
    if (!options.matches("( ?(COMPARE (STRING|NATURAL)|ORDER (A|DE)SCENDING))*")
        || (isNatural && !items.stream().allMatch(item -> item.text().matches("[1-9]\\d*\\D*")))) {
      return null;
    }
    Comparator<Value> order =
        Comparator.<Value>comparingInt(
                item -> isNatural ? CharMatcher.inRange('0', '9').countIn(item.text()) : 0)
            .thenComparing(Value::text);
    return items.stream()
        .sorted(options.contains("DESCENDING") ? order.reversed() : order)
        .toList();
  }

  private static int index(String text, List<Value> items) {
    int index = Integer.parseInt(text);
    return index < 0 ? index + items.size() : index;
  }

  private static @Nullable List<Value> filter(
      List<Value> items, boolean keepsMatches, Value pattern, Variables variables) {
    List<Value> kept = new ArrayList<>();
    for (Value item : items) {
      Optional<List<MatchResult>> found = Regex.matches(pattern, item, 1, variables);
      if (found.isEmpty()) {
        return null;
      } else if (found.get().isEmpty() != keepsMatches) {
        kept.add(item);
      }
    }
    return kept;
  }

  // One with a selector, such as AT, is not followed.
  private static @Nullable List<Value> transform(
      List<Value> items, List<Value> how, Variables variables) {
    UnaryOperator<Value> change =
        switch (how.get(0) + "/" + how.size()) {
          case "APPEND/2" -> item -> Value.join(List.of(item, how.get(1)), "");
          case "PREPEND/2" -> item -> Value.join(List.of(how.get(1), item), "");
          case "REPLACE/3" ->
              item -> StringCommand.replaceMatches(how.get(1), how.get(2), item, variables);
          default -> null;
        };
    return change == null ? null : items.stream().map(change).toList();
  }
}

package dev.kernelfit.parsers.flags.buildsystems.cmake.language;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** CMake's {@code string} and {@code math}. What is not followed leaves a gap in the result. */
final class StringCommand {
  private static final Pattern SUM = Pattern.compile("([-+]?)(\\d{1,9}(?:[*/%]\\d{1,9}){0,9})");
  private static final Pattern FACTOR = Pattern.compile("([*/%]?)(\\d+)");
  private static final Pattern IN_REPLACEMENT = Pattern.compile("\\\\(\\d|\\\\)");

  private StringCommand() {}

  static void run(List<Value> arguments, Variables variables) {
    String operation =
        arguments.get(0).text() + (arguments.get(0).is("REGEX") ? " " + arguments.get(1) : "");
    int output =
        switch (operation) {
          case "APPEND",
              "PREPEND",
              "CONCAT",
              "JSON",
              "TIMESTAMP",
              "UUID",
              "MD5",
              "SHA1",
              "SHA256",
              "SHA512" ->
              1;
          case "JOIN", "CONFIGURE" -> 2;
          case "REPLACE", "FIND", "REGEX MATCH", "REGEX MATCHALL" -> 3;
          case "REGEX REPLACE" -> 4;
          case "STRIP",
              "TOUPPER",
              "TOLOWER",
              "LENGTH",
              "SUBSTRING",
              "COMPARE",
              "REPEAT",
              "ASCII",
              "HEX",
              "RANDOM",
              "GENEX_STRIP",
              "MAKE_C_IDENTIFIER" ->
              arguments.size() - 1;
          default -> throw NotFollowed.form(variables.call);
        };
    String name = arguments.get(output).text();
    List<Value> inputs = arguments.subList(output + 1, arguments.size());
    Value input = Value.join(inputs, "");
    Value first = arguments.get(1);
    Value gap =
        operation.equals("CONFIGURE")
            ? Value.gap(variables.call)
            : Value.gapFrom(arguments, variables.call);
    Value result =
        switch (operation) {
          case "APPEND" -> Value.join(List.of(variables.valueOf(name), input), "");
          case "PREPEND" -> Value.join(List.of(input, variables.valueOf(name)), "");
          case "CONCAT" -> input;
          case "JOIN" -> Value.join(inputs, first.text());
          case "REPLACE" -> first.isKnown() ? replace(first.text(), arguments.get(2), input) : gap;
          case "REGEX REPLACE" ->
              replaceMatches(arguments.get(2), arguments.get(3), input, variables);
          case "REGEX MATCH" -> matches(arguments.get(2), input, 1, variables);
          case "REGEX MATCHALL" -> matches(arguments.get(2), input, Integer.MAX_VALUE, variables);
          case "STRIP" -> {
            int start = first.length() - first.text().stripLeading().length();
            yield first.slice(start, start + first.text().strip().length());
          }
          default -> gap;
        };
    boolean isKnown = arguments.stream().allMatch(Value::isKnown);
    variables.set(
        name, isKnown ? ofKnownText(operation, arguments, variables).orElse(result) : result);
  }

  private static Optional<Value> ofKnownText(
      String operation, List<Value> arguments, Variables variables) {
    Value text = arguments.get(1);
    return Optional.ofNullable(
        switch (operation) {
          case "TOUPPER" -> variables.made(Ascii.toUpperCase(text.text()));
          case "TOLOWER" -> variables.made(Ascii.toLowerCase(text.text()));
          case "LENGTH" -> variables.made(String.valueOf(text.length()));
          case "FIND" -> {
            String part = arguments.get(2).text();
            yield variables.made(
                String.valueOf(
                    arguments.size() > 4
                        ? text.text().lastIndexOf(part)
                        : text.text().indexOf(part)));
          }
          case "SUBSTRING" -> {
            Value rest = text.slice(Integer.parseInt(arguments.get(2).text()));
            int length = Integer.parseInt(arguments.get(3).text());
            yield length < 0 ? rest : rest.slice(0, Math.min(length, rest.length()));
          }
          default -> null;
        });
  }

  private static Value replace(String old, Value replacement, Value input) {
    List<Value> parts = new ArrayList<>();
    int from = 0;
    for (int at = input.text().indexOf(old);
        at >= 0 && !old.isEmpty();
        at = input.text().indexOf(old, from)) {
      parts.add(input.slice(from, at));
      parts.add(replacement);
      from = at + old.length();
    }
    parts.add(input.slice(from));
    return Value.join(parts, "");
  }

  private static Value matches(Value pattern, Value input, int limit, Variables variables) {
    return Regex.matches(pattern, input, limit, variables)
        .map(
            found ->
                Value.join(found.stream().map(match -> Regex.group(match, 0, input)).toList(), ";"))
        .orElseGet(() -> unknownMatch(List.of(input, pattern), variables));
  }

  static Value replaceMatches(Value pattern, Value replacement, Value input, Variables variables) {
    Optional<List<MatchResult>> found = Regex.matches(pattern, input, Integer.MAX_VALUE, variables);
    // Before 4.1, ^ also matches where the last match ended, and an empty match is an error.
    if (found.isEmpty()
        || found.get().stream()
            .anyMatch(match -> match.end() == match.start() && match.end() < input.length())
        || (pattern.text().startsWith("^")
            && !found.get().isEmpty()
            && matchesAgain(pattern, input.slice(found.get().get(0).end()), variables))) {
      return unknownMatch(List.of(input, pattern, replacement), variables);
    }
    List<Value> parts = new ArrayList<>();
    int from = 0;
    for (MatchResult match : found.get()) {
      if (match.start() == input.length() && from > 0 && from == input.length()) {
        break;
      }
      parts.add(input.slice(from, match.start()));
      int copied = 0;
      for (Matcher escape = IN_REPLACEMENT.matcher(replacement.text());
          escape.find();
          copied = escape.end()) {
        int group = Character.digit(escape.group(1).charAt(0), 10);
        parts.add(replacement.slice(copied, escape.start()));
        parts.add(group < 0 ? variables.made("\\") : Regex.group(match, group, input));
      }
      parts.add(replacement.slice(copied));
      from = match.end();
    }
    parts.add(input.slice(from));
    return Value.join(parts, "");
  }

  private static boolean matchesAgain(Value pattern, Value rest, Variables variables) {
    return !rest.isEmpty()
        && Regex.matches(pattern, rest, 1, variables).filter(List::isEmpty).isEmpty();
  }

  private static Value unknownMatch(List<Value> inputs, Variables variables) {
    Value gap = Value.gapFrom(inputs, variables.call);
    Regex.forgetGroups(gap, variables);
    return gap;
  }

  /** Follows sums of products of whole numbers, as in {@code ${major} * 10 + ${minor}}. */
  static void math(List<Value> arguments, Variables variables) {
    String expression = CharMatcher.whitespace().removeFrom(arguments.get(2).text());
    Matcher term = SUM.matcher(expression);
    long sum = 0;
    int at = 0;
    for (; term.region(at, expression.length()).lookingAt(); at = term.end()) {
      long product = 1;
      for (Matcher factor = FACTOR.matcher(term.group(2)); factor.find(); ) {
        long number = Long.parseLong(factor.group(2));
        product =
            factor.group(1).equals("/")
                ? product / number
                : factor.group(1).equals("%") ? product % number : product * number;
      }
      sum += term.group(1).equals("-") ? -product : product;
    }
    boolean isFollowed = at == expression.length() && arguments.size() == 3;
    variables.set(
        arguments.get(1).text(),
        isFollowed
            ? variables.made(String.valueOf(sum))
            : Value.gapFrom(arguments, variables.call));
  }
}

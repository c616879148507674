package dev.kernelfit.parsers.command;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import dev.kernelfit.core.paths.MemberPaths;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The variables and working folder of a process or a shell. A value may be unknown in part. */
final class Environment {
  /** Stands in a text for what only a run would tell. */
  static final String UNKNOWN = "\0";

  private static final Pattern DECISIVE = Pattern.compile("(?:LD|CUDA|HIP|HSA|ROCR)_.*");
  private static final Pattern INNERMOST =
      Pattern.compile(
          "\\$(?<plain>\\d|\\w+)"
              + "|\\$\\{(?<name>\\w+)(?:\\[0])?(?<form>:[-+]|%/\\*)?(?<other>(?<=[-+])[^${}]*)?}"
              + "|\\$\\((?<tool>dirname|readlink -f|realpath|cd) (?:-- )?(?<path>[^\\s$()]+)(?: && pwd)?\\)");
  private static final CharMatcher LEFT_TO_THE_SHELL = CharMatcher.anyOf("$`\\*?[{~>");

  final Map<String, String> values = new LinkedHashMap<>();
  final Set<String> exported = new HashSet<>();
  String folder;

  /** Whether a variable that is not set stops the shell. */
  boolean isStrict;

  Environment(Map<String, String> variables, String folder) {
    this.folder = folder;
    variables.forEach(this::export);
  }

  void export(String name, String value) {
    values.put(name, value);
    exported.add(name);
  }

  /** Returns what a program gets that is started from here. */
  Environment inherited() {
    return new Environment(Maps.filterKeys(values, exported::contains), folder);
  }

  /** Returns those that decide what a program loads. */
  Map<String, String> decisive() {
    return Maps.filterKeys(values, name -> DECISIVE.matcher(name).matches());
  }

  String absolute(String path) {
    return path.startsWith("/") ? path : folder.replaceFirst("/?$", "/") + path;
  }

  /** Returns a word as the shell would hand it on. The function follows a path's links. */
  String expand(String word, UnaryOperator<String> real) {
    if (word.contains("'")) {
      // Nothing within single quotes is expanded, and an assignment may start before them.
      return word.matches("(?:\\w+=)?'[^']*'") ? word.replace("'", "") : unknown(word);
    }
    String text = word.replace("\"", "");
    for (Matcher it = INNERMOST.matcher(text); it.find(); it = INNERMOST.matcher(text)) {
      String value = it.group("tool") == null ? variable(it) : path(it, real);
      text =
          text.substring(0, it.start())
              + (value.contains("$") || text.length() + value.length() > Follower.LARGEST
                  ? UNKNOWN
                  : value)
              + text.substring(it.end());
    }
    return LEFT_TO_THE_SHELL.matchesAnyOf(text) ? unknown(word) : text;
  }

  private static String unknown(String word) {
    return word.replaceFirst("(?s)^(\\w+=)?.*", "$1") + UNKNOWN;
  }

  private String variable(Matcher use) {
    String name = use.group(use.group("plain") == null ? "name" : "plain");
    String form = Strings.nullToEmpty(use.group("form"));
    // Whoever starts the container may set any other, but hardly the loader's.
    boolean isEmpty = !form.isEmpty() || (name.startsWith("LD_") && !isStrict);
    String value = name.equals("PWD") ? folder : values.getOrDefault(name, isEmpty ? "" : UNKNOWN);
    return switch (form) {
      case ":-" -> value.isEmpty() ? use.group("other") : value;
      case ":+" -> value.isEmpty() || value.equals(UNKNOWN) ? value : use.group("other");
      case "%/*" -> value.contains("/") ? value.substring(0, value.lastIndexOf('/')) : UNKNOWN;
      default -> value;
    };
  }

  private String path(Matcher use, UnaryOperator<String> real) {
    String path = use.group("path");
    if (path.contains(UNKNOWN)) {
      return UNKNOWN;
    }
    return switch (use.group("tool")) {
      case "dirname" ->
          path.contains("/") ? path.replaceFirst("(?<=.)/[^/]*$|(?<=^/)[^/]*$", "") : ".";
      case "cd" -> "/" + MemberPaths.clean(absolute(path));
      default -> real.apply(absolute(path));
    };
  }
}

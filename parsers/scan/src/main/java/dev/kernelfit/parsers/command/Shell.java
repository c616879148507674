package dev.kernelfit.parsers.command;

import static dev.kernelfit.parsers.command.Environment.UNKNOWN;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.kernelfit.core.CommandStep.Kind;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads a plain wrapper: statements that set variables, source files and start a program. It stops
 * at the first condition, loop or other program, since anything may follow from those.
 */
final class Shell {
  private static final Pattern ASSIGNMENT = Pattern.compile("(?s)[A-Za-z_]\\w*=.*");
  private static final Pattern ALL_ARGUMENTS = Pattern.compile("\"?\\$(?:@|\\{@})\"?");
  private static final Pattern OPTIONS = Pattern.compile("[-+][aceuvxEo]+|pipefail");
  private static final Pattern HARMLESS =
      Pattern.compile("echo|printf|:|true|umask|ulimit|trap|mkdir|sleep|date|tee");
  private static final Pattern OTHER_BUILT_IN =
      Pattern.compile(
          "if|for|while|until|case|select|function|time|!|alias|builtin|command|declare|eval|exit"
              + "|false|getopts|hash|kill|let|local|mapfile|popd|pushd|pwd|read|readonly|return"
              + "|shift|shopt|test|type|typeset|wait");

  private final Follower follower;
  private final Environment environment;
  private final boolean isDash;
  private final Set<Character> options = new HashSet<>();
  private List<String> arguments = List.of();
  private boolean hasHandedOver;

  Shell(Follower follower, Environment environment, boolean isDash) {
    this.follower = follower;
    this.environment = environment;
    this.isDash = isDash;
  }

  /** Follows the shell with this command line. */
  void start(List<String> command) {
    List<String> rest = afterOptions(command.subList(1, command.size()));
    boolean readsMore = !isDash && environment.values.containsKey("BASH_ENV");
    if (rest.isEmpty()
        || rest.get(0).matches("(?s)[-+].*|.*\0.*")
        || rest.get(0).length() > Follower.LARGEST
        || readsMore) {
      follower.stop(Kind.NOT_FOLLOWED, command.get(0));
      return;
    }
    boolean isInline = options.contains('c');
    List<String> all = rest.subList(isInline ? 1 : 0, rest.size());
    for (int i = 0; i < all.size(); i++) {
      environment.values.put(String.valueOf(i), all.get(i));
    }
    arguments = all.stream().skip(1).toList();
    if (isInline) {
      read(rest.get(0), command.get(0) + " -c", true);
    } else {
      source(rest.get(0), true);
    }
  }

  private List<String> afterOptions(List<String> words) {
    int count = 0;
    for (; count < words.size() && OPTIONS.matcher(words.get(count)).matches(); count++) {
      String word = words.get(count);
      if (word.startsWith("-")) {
        options.addAll(Lists.charactersOf(word));
      } else if (word.startsWith("+")) {
        options.removeAll(Lists.charactersOf(word));
      }
    }
    environment.isStrict = options.contains('u');
    return words.subList(count, words.size());
  }

  private void source(String path, boolean isLast) {
    environment.values.put("BASH_SOURCE", path);
    follower.text(environment.absolute(path)).ifPresent(it -> read(it, path, isLast));
  }

  private void read(String script, String name, boolean isLast) {
    List<Statement> statements = Statement.of(script);
    for (int i = 0; i < statements.size() && follower.goesOn() && !hasHandedOver; i++) {
      Statement statement = statements.get(i);
      boolean endsScript =
          isLast
              && statements.stream()
                  .skip(i + 1)
                  .allMatch(it -> it.isPlain() && HARMLESS.matcher(it.words().get(0)).matches());
      // The script does not get past a failure here, unless more follows the chain that it is in.
      boolean isDecisive =
          statement.next().equals("&&")
              ? isLast
                  && statements.subList(i, statements.size() - 1).stream()
                      .allMatch(it -> it.next().equals("&&"))
              : options.contains('e');
      if (!statement.isPlain()
          || statement.next().equals("||")
          || !follow(statement, endsScript, endsScript || isDecisive)) {
        follower.stop(Kind.NOT_FOLLOWED, "line " + statement.line() + " of " + name);
      }
    }
  }

  /** Returns false if it is not known what the statement leads to. */
  private boolean follow(Statement statement, boolean isLast, boolean isDecisive) {
    List<String> written = statement.words();
    int first = Iterables.indexOf(written, it -> !ASSIGNMENT.matcher(it).matches());
    if (first < 0) {
      written.forEach(it -> assign(environment, expand(it), options.contains('a')));
      return true;
    }
    List<String> words = written.stream().skip(first).flatMap(this::fields).toList();
    String name = words.isEmpty() ? ":" : words.get(0);
    List<String> rest = words.stream().skip(1).toList();
    boolean isKnown = rest.stream().noneMatch(it -> it.contains(UNKNOWN));

    switch (name.equals("source") && !isDash ? "." : name) {
      case "set" -> {
        return afterOptions(rest).isEmpty();
      }
      case "export" -> {
        rest.forEach(it -> assign(environment, it, true));
        return rest.stream().allMatch(it -> it.matches("(?s)\\w+(?:=.*)?"));
      }
      case "unset" -> rest.forEach(environment.values::remove);
      case "cd" -> {
        isKnown &= rest.size() == 1 && follower.hasFolder(environment.absolute(rest.get(0)));
        environment.folder = isKnown ? environment.absolute(rest.get(0)) : UNKNOWN;
      }
      case "." -> {
        isKnown &= rest.size() == 1 && rest.get(0).contains("/");
        // Bash goes on without the file.
        isKnown =
            isKnown && (isDash || isDecisive || follower.has(environment.absolute(rest.get(0))));
        if (isKnown) {
          source(rest.get(0), isLast);
        }
      }
      default -> {
        boolean isExec = name.equals("exec");
        List<String> command = isExec ? rest : words;
        if (command.isEmpty() || HARMLESS.matcher(name).matches()) {
          return isLast || !statement.writesFile();
        } else if (OTHER_BUILT_IN.matcher(name).matches()
            || command.get(0).matches("(?s)-.*|.*\0.*")
            || !(isExec || isDecisive)) {
          return false;
        }
        Environment inner = environment.inherited();
        written.subList(0, first).forEach(it -> assign(inner, expand(it), true));
        follower.execute(command, inner);
        // What a program does to the files or to the statements after it is not known.
        hasHandedOver = isExec || isLast;
        return hasHandedOver;
      }
    }
    return isKnown;
  }

  private static void assign(Environment to, String word, boolean isExported) {
    List<String> parts = Splitter.on('=').limit(2).splitToList(word);
    if (parts.size() == 2) {
      to.values.put(parts.get(0), parts.get(1));
    }
    if (isExported) {
      to.exported.add(parts.get(0));
    }
  }

  private Stream<String> fields(String word) {
    if (ALL_ARGUMENTS.matcher(word).matches()) {
      return arguments.stream();
    }
    return CharMatcher.anyOf("\"'").matchesAnyOf(word) || ASSIGNMENT.matcher(word).matches()
        ? Stream.of(expand(word))
        : Splitter.on(' ').omitEmptyStrings().splitToStream(expand(word));
  }

  private String expand(String word) {
    return environment.expand(word, follower::real);
  }
}

package dev.kernelfit.parsers.flags.script;

import dev.kernelfit.parsers.flags.source.Word;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The statements of a text under its conditionals, whose conditions are never evaluated. */
final class Branches {
  private static final int MAX_NESTING = 32;
  private static final int MAX_PATHS = 64;
  private static final int MAX_WORDS_OF_ALL_PATHS = 500_000;

  private static final Set<String> BEFORE_A_LINE = Set.of("RUN", "-", "run:");

  private interface Node {}

  private record Plain(Statement statement) implements Node {}

  private static final class Conditional implements Node {
    final List<List<Node>> branches = new ArrayList<>(List.of(new ArrayList<>()));
    final boolean isCase;
    boolean hasElse;

    Conditional(boolean isCase) {
      this.isCase = isCase;
    }
  }

  private final List<Node> top = new ArrayList<>();
  private final Deque<Conditional> open = new ArrayDeque<>();

  /** Follows a line's if, else or endif, and returns true if the line holds nothing more. */
  boolean follow(List<Word> line) {
    // Docker and YAML put a word of their own before a shell's line.
    List<Word> words =
        line.stream().dropWhile(word -> BEFORE_A_LINE.contains(word.text())).toList();
    String keyword = words.isEmpty() ? "" : words.get(0).text();
    switch (keyword) {
      case "if", "ifeq", "ifneq", "ifdef", "ifndef", "case" -> {
        if (open.size() < MAX_NESTING) {
          Conditional conditional = new Conditional(keyword.equals("case"));
          current().add(conditional);
          open.push(conditional);
        }
      }
      case "elif", "elseif" -> nextBranch(false);
      case "else", "else:" -> {
        boolean isElseIf = words.size() > 1 && words.get(1).text().startsWith("if");
        nextBranch(!isElseIf);
        return isElseIf;
      }
      case "endif", "fi", "esac" -> open.poll();
      default -> {
        if (!open.isEmpty()
            && open.peek().isCase
            && keyword.endsWith(")")
            && !current().isEmpty()) {
          nextBranch(false);
        }
        return false;
      }
    }
    return true;
  }

  private void nextBranch(boolean isElse) {
    Conditional conditional = open.peek();
    if (conditional != null) {
      conditional.branches.add(new ArrayList<>());
      conditional.hasElse |= isElse;
    }
  }

  void add(Statement statement) {
    current().add(new Plain(statement));
  }

  private List<Node> current() {
    Conditional conditional = open.peek();
    return conditional == null ? top : conditional.branches.get(conditional.branches.size() - 1);
  }

  /** Returns every statement, as if all branches were taken. */
  List<Statement> all() {
    return flatten(top);
  }

  private static List<Statement> flatten(List<Node> nodes) {
    List<Statement> statements = new ArrayList<>();
    for (Node node : nodes) {
      if (node instanceof Plain plain) {
        statements.add(plain.statement());
      } else if (node instanceof Conditional conditional) {
        conditional.branches.forEach(branch -> statements.addAll(flatten(branch)));
      }
    }
    return statements;
  }

  /** Returns each way through the conditionals that matter, or empty if there are too many. */
  Optional<List<List<Statement>>> paths(Predicate<Statement> matters) {
    int words = all().stream().mapToInt(statement -> statement.words().size()).sum();
    int limit = Math.max(1, Math.min(MAX_PATHS, MAX_WORDS_OF_ALL_PATHS / Math.max(1, words)));
    return Optional.of(paths(top, matters, limit)).filter(paths -> !paths.isEmpty());
  }

  private static List<List<Statement>> paths(
      List<Node> nodes, Predicate<Statement> matters, int limit) {
    List<List<Statement>> paths = List.of(new ArrayList<>());
    for (Node node : nodes) {
      List<Statement> inside = flatten(List.of(node));
      if (!(node instanceof Conditional conditional) || inside.stream().noneMatch(matters)) {
        paths.forEach(path -> path.addAll(inside));
        continue;
      }
      List<List<Statement>> choices = new ArrayList<>();
      for (List<Node> branch : conditional.branches) {
        List<List<Statement>> ways = paths(branch, matters, limit);
        choices.addAll(ways);
        if (ways.isEmpty() || choices.size() > limit) {
          return List.of();
        }
      }
      if (!conditional.hasElse && !conditional.isCase) {
        choices.add(List.of());
      }
      if (paths.size() * choices.size() > limit) {
        return List.of();
      }
      paths = product(paths, choices);
    }
    return paths;
  }

  private static List<List<Statement>> product(
      List<List<Statement>> heads, List<List<Statement>> tails) {
    List<List<Statement>> paths = new ArrayList<>();
    for (List<Statement> head : heads) {
      for (List<Statement> tail : tails) {
        List<Statement> path = new ArrayList<>(head);
        path.addAll(tail);
        paths.add(path);
      }
    }
    return paths;
  }
}

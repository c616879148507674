package dev.kernelfit.core.facts;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A way in which the loaders of some NVIDIA drivers differ. The table says what each means. */
public enum LoaderRule {
  SHARES_MACHINE_CODE,
  PASSED_OVER,
  PICKED_AS_PLAIN;

  private record Range(LoaderRule rule, String subject, int first, int last) {}

  private static final List<Range> RANGES =
      Table.load("loader-rules.tsv").stream()
          .map(
              row ->
                  new Range(
                      valueOf(row.get("rule").toUpperCase(Locale.ROOT).replace('-', '_')),
                      row.get("subject"),
                      row.number("first_branch"),
                      row.find("last_branch").map(Integer::valueOf).orElse(Integer.MAX_VALUE)))
          .toList();

  private static final List<Integer> CHANGES =
      RANGES.stream()
          .flatMap(
              it ->
                  it.last == Integer.MAX_VALUE
                      ? Stream.of(it.first)
                      : Stream.of(it.first, it.last + 1))
          .distinct()
          .sorted()
          .toList();

  /** Returns whether drivers of this branch follow the rule for a capability or a target. */
  public boolean holds(Object subject, int branch) {
    for (Range range : RANGES) {
      if (range.rule == this
          && range.first <= branch
          && branch <= range.last
          && range.subject.equals(subject.toString())) {
        return true;
      }
    }
    return false;
  }

  /** Returns the first branch that follows the rule for a capability or a target, if any does. */
  public Optional<Integer> firstBranch(Object subject) {
    String name = subject.toString();
    return RANGES.stream()
        .filter(it -> it.rule == this && it.subject.equals(name))
        .map(Range::first)
        .findFirst();
  }

  /** Returns each branch that may pick otherwise than the one before it, oldest first. */
  public static List<Integer> changes() {
    return CHANGES;
  }
}

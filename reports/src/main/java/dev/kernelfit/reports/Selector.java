package dev.kernelfit.reports;

import dev.kernelfit.core.Fleet;
import dev.kernelfit.gate.Matrix;
import dev.kernelfit.gate.Status;
import dev.kernelfit.reports.selectors.DeviceSelector;
import dev.kernelfit.reports.selectors.NodeAffinity;
import dev.kernelfit.reports.selectors.Rule;
import dev.kernelfit.reports.selectors.SlurmConstraint;
import java.util.ArrayList;
import java.util.List;

/**
 * A {@link Matrix} as a scheduler's rule, which admits the machines on which a check passes.
 * Immutable.
 *
 * <pre>{@code
 * Selector selector = Selector.forKubernetes(matrix);
 * selector.warnings().forEach(System.err::println);
 * System.out.println(selector.toJson());
 * }</pre>
 */
public final class Selector {
  private final Rule rule;
  private final Status completeness;

  private Selector(Rule rule, Status completeness) {
    this.rule = rule;
    this.completeness = completeness;
  }

  /** Returns a pod's affinity. Its text is YAML, and its JSON is the value of {@code affinity}. */
  public static Selector forKubernetes(Matrix matrix) {
    return new Selector(NodeAffinity.of(matrix), matrix.status());
  }

  /**
   * Returns a CEL expression for Dynamic Resource Allocation. Its JSON is one of a request's {@code
   * selectors}.
   */
  public static Selector forDra(Matrix matrix) {
    return new Selector(DeviceSelector.of(matrix), matrix.status());
  }

  /** Returns the value of sbatch's {@code --constraint}, for the nodes of a site's listing. */
  public static Selector forSlurm(Matrix matrix, Fleet listing) {
    return new Selector(
        SlurmConstraint.of(matrix.check(listing)),
        matrix.status().and(listing.unread().isEmpty() ? Status.PASSED : Status.BAD_INPUT));
  }

  /**
   * Returns {@link Status#UNKNOWN} if the rule is not exact, and {@link Status#FAILED} if the input
   * loads on no machine.
   */
  public Status status() {
    if (completeness != Status.PASSED || !rule.gaps().isEmpty()) {
      return completeness.and(Status.UNKNOWN);
    }
    return rule.admitsAny() ? Status.PASSED : Status.FAILED;
  }

  /** Returns where the rule is not exact and what it takes for granted, a line each. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(rule.gaps());
    if (completeness != Status.PASSED) {
      warnings.add("not everything could be read or judged; the matrix says why");
    }
    warnings.addAll(rule.admitsAny() ? rule.notes() : List.of("the rule admits no machine"));
    return warnings;
  }

  /** Returns the rule as one JSON object. */
  public String toJson() {
    return rule.json().toString();
  }

  /** Returns the rule as text. */
  @Override
  public String toString() {
    return rule.text();
  }
}

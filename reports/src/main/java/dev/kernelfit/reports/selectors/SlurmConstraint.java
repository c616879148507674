package dev.kernelfit.reports.selectors;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.names.GpuCatalog;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.reports.format.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The value of sbatch's --constraint, in the words of a site's own features. */
public final class SlurmConstraint {
  // Any other character may be an operator, of Slurm or of a shell.
  private static final Pattern PLAIN = Pattern.compile("\\w[\\w.:-]*");
  // Slurm refuses a feature that no node has, while an empty constraint admits all.
  private static final String NO_NODE = "no-node-fits";

  private final SetMultimap<String, String> features = LinkedHashMultimap.create();
  private final Set<String> passing = new LinkedHashSet<>();
  private final Set<String> failing = new LinkedHashSet<>();
  private final Set<Set<String>> featuresOfFailing = new HashSet<>();

  /** Several reports may describe one node, and each has to pass. */
  private SlurmConstraint(GateResult result) {
    Set<Device> admitted = Admitted.in(result);
    for (Machine machine : result.fleet().machines()) {
      String name = machine.name().orElse("");
      machine.features().stream()
          .filter(PLAIN.asMatchPredicate())
          .forEach(it -> features.put(name, it));
      (machine.failures().isEmpty() && admitted.containsAll(machine.devices()) ? passing : failing)
          .add(name);
    }
    passing.removeAll(failing);
    failing.forEach(node -> featuresOfFailing.add(features.get(node)));
  }

  public static Rule of(GateResult result) {
    return new SlurmConstraint(result).rule(result);
  }

  private Rule rule(GateResult result) {
    List<Set<String>> terms = new ArrayList<>();
    List<String> leftOut = new ArrayList<>();
    for (String node : passing) {
      Set<String> own = features.get(node);
      if (!excludesFailing(own)) {
        leftOut.add(node);
      } else if (terms.stream().noneMatch(own::containsAll)) {
        Set<String> term = fewest(own);
        terms.removeIf(wider -> wider.containsAll(term));
        terms.add(term);
      }
    }
    // Slurm reads "a|b&c" from left to right.
    String constraint =
        terms.isEmpty()
            ? NO_NODE
            : terms.stream()
                .map(
                    it ->
                        it.size() > 1 && terms.size() > 1
                            ? "(" + String.join("&", it) + ")"
                            : String.join("&", it))
                .collect(joining("|"));
    List<String> gaps = new ArrayList<>();
    if (!leftOut.isEmpty()) {
      gaps.add(
          "the constraint leaves out "
              + Words.firstOf(leftOut, 10)
              + ", where the input loads, as no features tell them from nodes where it does not"
              + (failing.stream().allMatch(PLAIN.asMatchPredicate())
                  ? "; in its place, --exclude="
                      + String.join(",", failing)
                      + " is exact for the nodes listed"
                  : ""));
    }
    if (result.fleet().machines().stream()
        .anyMatch(it -> it.devices().isEmpty() && it.features().isEmpty())) {
      gaps.add(
          "the listing is incomplete, so the constraint may admit a node that was not judged; kernelfit devices says why");
    }
    boolean lacksDrivers =
        result.fleet().devices().stream()
            .anyMatch(it -> it.driver().isEmpty() && it.rocm().isEmpty());
    List<String> notes =
        lacksDrivers
            ? List.of(
                "where the listing gives no driver, it is taken to be new enough; see the matrix")
            : List.of();
    Json json =
        new Json().put("constraint", constraint).put("exclude", failing).put("leftOut", leftOut);
    return new Rule(constraint, json, !passing.isEmpty(), gaps, notes);
  }

  private boolean excludesFailing(Set<String> term) {
    return featuresOfFailing.stream().noneMatch(other -> other.containsAll(term));
  }

  /**
   * Drops the features that change nothing. One that names a GPU goes last, as it also suits nodes
   * that are added later.
   */
  private Set<String> fewest(Set<String> own) {
    Set<String> term = new LinkedHashSet<>(own);
    for (String feature :
        own.stream().sorted(comparing(it -> GpuCatalog.find(it).isPresent())).toList()) {
      if (term.size() > 1 && excludesFailing(Sets.difference(term, Set.of(feature)))) {
        term.remove(feature);
      }
    }
    return term;
  }
}

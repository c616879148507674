package dev.kernelfit.reports.selectors;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Range;
import com.google.common.math.LongMath;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.gate.Matrix;
import dev.kernelfit.reports.format.Json;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The affinity of a pod, on the labels of NVIDIA's GPU feature discovery and AMD's node labeller.
 */
public final class NodeAffinity {
  /** The keys of a driver's three numbers, and the one for its CUDA version. */
  private record Keys(List<String> driver, String cuda) {}

  // GPU feature discovery renamed them in its release 0.15.
  private static final List<Keys> GENERATIONS =
      List.of(
          new Keys(
              List.of(
                  "cuda.driver-version.major",
                  "cuda.driver-version.minor",
                  "cuda.driver-version.revision"),
              "cuda.runtime-version.major"),
          new Keys(
              List.of("cuda.driver.major", "cuda.driver.minor", "cuda.driver.rev"),
              "cuda.runtime.major"));
  private static final String NVIDIA = "nvidia.com/";

  private NodeAffinity() {}

  public static Rule of(Matrix matrix) {
    GpuKinds kinds = new GpuKinds(matrix);
    List<List<Json>> terms = new ArrayList<>();
    kinds
        .processors()
        .forEach(
            (fit, processors) -> {
              List<Json> host =
                  GpuKinds.areAll(processors)
                      ? List.of()
                      : List.of(test("kubernetes.io/arch", "In", processors));
              fit.nvidia()
                  .forEach(
                      (drivers, gpus) ->
                          terms.addAll(
                              both(List.of(host), both(capabilities(gpus), drivers(drivers)))));
              if (!fit.amd().isEmpty()) {
                terms.addAll(
                    both(
                        List.of(host),
                        List.of(List.of(test("amd.com/gpu.device-id", "In", fit.amd())))));
              }
            });
    StringBuilder yaml =
        new StringBuilder(
            "affinity:\n  nodeAffinity:\n    requiredDuringSchedulingIgnoredDuringExecution:\n      nodeSelectorTerms:");
    for (List<Json> term : terms) {
      yaml.append("\n      - matchExpressions:");
      term.forEach(test -> yaml.append("\n        - ").append(test));
    }
    // An empty term matches no node, while an empty list is refused.
    List<Json> json =
        terms.isEmpty()
            ? List.of(new Json())
            : terms.stream().map(it -> new Json().put("matchExpressions", it)).toList();
    Json affinity =
        new Json()
            .put(
                "nodeAffinity",
                Map.of(
                    "requiredDuringSchedulingIgnoredDuringExecution",
                    Map.of("nodeSelectorTerms", json)));
    List<String> notes = new ArrayList<>(kinds.notes());
    notes.add(
        "a node is admitted only if NVIDIA's GPU feature discovery or AMD's node labeller has labelled it");
    return new Rule(
        yaml + (terms.isEmpty() ? " [{}]" : ""), affinity, !terms.isEmpty(), kinds.gaps(), notes);
  }

  private static List<List<Json>> capabilities(List<ComputeCapability> gpus) {
    return Multimaps.index(gpus, ComputeCapability::major).asMap().entrySet().stream()
        .map(
            major ->
                List.of(
                    test(NVIDIA + "gpu.compute.major", "In", List.of(major.getKey())),
                    test(
                        NVIDIA + "gpu.compute.minor",
                        "In",
                        major.getValue().stream().map(ComputeCapability::minor).toList())))
        .toList();
  }

  private static List<List<Json>> drivers(Drivers drivers) {
    List<List<Json>> terms = new ArrayList<>();
    for (Keys keys : GENERATIONS) {
      List<List<Json>> statesCuda =
          List.of(List.of(test(NVIDIA + keys.cuda(), "Exists", List.of())));
      for (Range<Long> range : drivers.always().asRanges()) {
        terms.addAll(
            between(
                range.lowerEndpoint(),
                range.upperEndpoint(),
                keys.driver(),
                Drivers.MAJOR,
                Drivers.END));
      }
      for (Range<Long> range : drivers.previews().asRanges()) {
        terms.addAll(
            both(
                between(
                    range.lowerEndpoint(),
                    range.upperEndpoint(),
                    keys.driver(),
                    Drivers.MAJOR,
                    Drivers.END),
                statesCuda));
      }
    }
    return terms;
  }

  /**
   * Returns the terms for the versions from one up to another. Labels compare only as single
   * integers, so a range has a middle, in which the first number decides, and two ragged ends.
   *
   * @param unit what one of the first key's number counts for
   * @param end the bound of all that these keys can spell
   */
  private static List<List<Json>> between(
      long from, long to, List<String> keys, long unit, long end) {
    String key = NVIDIA + keys.get(0);
    long first = LongMath.divide(from, unit, RoundingMode.CEILING);
    long last = to / unit;
    List<List<Json>> terms = new ArrayList<>();
    if (first < last) {
      terms.add(numbers(key, first, last, end / unit));
    }
    if (unit == 1 && from == 0) {
      terms.add(List.of(test(key, "In", List.of("")))); // driver 570.26 has an empty revision
    }
    for (long ragged : ImmutableSet.of(from / unit, last)) {
      long low = Math.max(from - ragged * unit, 0);
      long high = Math.min(to - ragged * unit, unit);
      if (low < high && high - low < unit) {
        terms.addAll(
            both(
                List.of(numbers(key, ragged, ragged + 1, end / unit)),
                between(low, high, keys.subList(1, keys.size()), unit / Drivers.PART, unit)));
      }
    }
    return terms;
  }

  /** "In" compares text, and would miss the label "03". "Gt -1" is refused. */
  private static List<Json> numbers(String key, long from, long to, long end) {
    List<Json> tests = new ArrayList<>();
    if (from > 0) {
      tests.add(test(key, "Gt", List.of(from - 1)));
    }
    if (to < end) {
      tests.add(test(key, "Lt", List.of(to)));
    }
    return tests;
  }

  private static List<List<Json>> both(List<List<Json>> some, List<List<Json>> others) {
    return some.stream()
        .flatMap(
            one ->
                others.stream().map(other -> Stream.concat(one.stream(), other.stream()).toList()))
        .toList();
  }

  private static Json test(String key, String operator, List<?> values) {
    Json test = new Json().put("key", key).put("operator", operator);
    return values.isEmpty()
        ? test
        : test.put("values", values.stream().map(Object::toString).toList());
  }
}

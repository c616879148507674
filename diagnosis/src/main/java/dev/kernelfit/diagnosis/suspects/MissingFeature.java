package dev.kernelfit.diagnosis.suspects;

import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.ComputeCapability.Feature;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.facts.Table;
import dev.kernelfit.diagnosis.evidence.Evidence;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import dev.kernelfit.rules.Build;
import dev.kernelfit.rules.Planner;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A feature that the program uses and its GPU lacks, by features.tsv. */
public record MissingFeature(Feature feature, String name, ComputeCapability gpu) {
  private static final List<Table.Row> FEATURES =
      Table.read(MissingFeature.class.getResourceAsStream("features.tsv"));

  public static Optional<MissingFeature> of(Evidence evidence) {
    return FEATURES.stream()
        .filter(row -> evidence.clues().has(Symptom.Kind.valueOf(row.get("symptom"))))
        .flatMap(
            row ->
                evidence.capability().stream()
                    .map(
                        gpu ->
                            new MissingFeature(
                                Feature.valueOf(row.get("feature")), row.get("name"), gpu)))
        .filter(used -> !used.gpu.features().contains(used.feature))
        .findFirst();
  }

  /** Adds the plan of one binary for the GPU's generation and for the first with the feature. */
  public Hypothesis addPlan(Hypothesis finding) {
    ComputeCapability oldest = first(each -> each.major() == gpu.major());
    ComputeCapability able = first(each -> each.features().contains(feature));
    List<Device> fleet = Stream.of(oldest, gpu, able).map(Device::of).toList();
    List<Build> builds = Planner.forFleet(fleet).withFeature(feature).plan().builds();
    if (builds.size() != 1) {
      return finding;
    }
    return finding
        .and(
            ("Code that uses %1$s needs %2$s, so a build for that alone has nothing for this GPU."
                    + " One binary can serve both %3$s and %2$s, with %1$s where the GPU has it:"
                    + " %4$s.")
                .formatted(name, able, oldest, builds.get(0)))
        .tryFirst(
            new Fix.Steps(builds.get(0).targets().stream().<Fix>map(Fix.AddTarget::new).toList()));
  }

  private ComputeCapability first(Predicate<ComputeCapability> test) {
    return ComputeCapability.known().stream().filter(test).findFirst().orElse(gpu);
  }
}

package dev.kernelfit.diagnosis;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.diagnosis.evidence.Clues;
import dev.kernelfit.diagnosis.evidence.Evidence;
import dev.kernelfit.diagnosis.evidence.Phrases;
import dev.kernelfit.diagnosis.refinements.BuildErrors;
import dev.kernelfit.diagnosis.refinements.DriverSuspicions;
import dev.kernelfit.diagnosis.refinements.MissingCode;
import dev.kernelfit.diagnosis.refinements.NvhpcCuda;
import dev.kernelfit.diagnosis.suspects.Check;
import dev.kernelfit.diagnosis.suspects.Hypothesis;
import dev.kernelfit.diagnosis.suspects.Situation;
import dev.kernelfit.diagnosis.suspects.Suspect;
import dev.kernelfit.diagnosis.symptoms.Detail;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import dev.kernelfit.rules.Finding.Certainty;
import dev.kernelfit.rules.Outcome;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What one symptom means, given the rest of the evidence. */
record Interpretation(Symptom symptom, Evidence evidence) {
  List<Suspect> suspects() {
    return Suspect.of(symptom.kind().name(), situation());
  }

  private Situation situation() {
    return new Situation(symptom, evidence);
  }

  /** Returns whether a refusal by Compat for this cause would produce the symptom. */
  boolean isExplainedBy(Cause refusal) {
    return suspects().stream().anyMatch(suspect -> suspect.check().isConfirmedBy(refusal))
        || (symptom.kind() == Symptom.Kind.BELOW_MINIMUM && refusal.equals(Cause.NO_IMAGE));
  }

  /** Returns its findings, the likeliest first. */
  List<Hypothesis> findings() {
    if (symptom.kind() == Symptom.Kind.GPU_NOT_LISTED && evidence.targetsFit()) {
      return quoted(needlessWarning());
    }
    List<Suspect> suspects = new ArrayList<>(suspects());
    Certainty usual = suspects.get(0).certainty();
    if (evidence.targetsFit() && suspects.removeIf(each -> each.check() == Check.TARGETS)) {
      boolean wasFirst = suspects().get(0).check() == Check.TARGETS;
      suspects.addAll(wasFirst ? 0 : suspects.size(), Suspect.of(Suspect.TARGETS_FIT, situation()));
    }
    List<Hypothesis> findings = new ArrayList<>();
    suspects.forEach(suspect -> weigh(suspect).ifPresent(findings::add));
    if (usual != Certainty.POSSIBLE
        && findings.stream().allMatch(each -> each.certainty() == Certainty.POSSIBLE)) {
      promoteFirstUndisputed(findings);
    }
    List<Hypothesis> refined = new ArrayList<>(byKind(findings));
    refined.sort(Comparator.comparing(Hypothesis::certainty));
    return quoted(refined);
  }

  /** The usual cause is out, or the facts speak against it, so the next in line takes its place. */
  private void promoteFirstUndisputed(List<Hypothesis> findings) {
    Cause usual = suspects().get(0).cause();
    int next = findings.size() > 1 && findings.get(0).cause().equals(usual) ? 1 : 0;
    findings.set(next, findings.get(next).with(Certainty.LIKELY));
  }

  private Optional<Hypothesis> weigh(Suspect suspect) {
    Vendor vendor = evidence.vendor(symptom, suspect.check() == Check.TARGETS);
    if (!suspect.isFor(vendor)) {
      return Optional.empty();
    }
    Hypothesis finding = suspect.hypothesis(vendor, situation());
    if (suspect.check() == Check.TARGETS) {
      return Optional.of(MissingCode.refine(finding, evidence, vendor));
    }
    return DriverSuspicions.weigh(finding, suspect.check(), evidence);
  }

  private List<Hypothesis> byKind(List<Hypothesis> findings) {
    return switch (symptom.kind()) {
      case TARGET_REJECTED, COMPILER_LACKS_TARGET ->
          BuildErrors.rejectedTarget(findings, symptom, evidence);
      case INSTRUCTION_REJECTED -> BuildErrors.rejectedInstruction(findings, symptom);
      default -> withFirst(refine(findings.get(0)), findings);
    };
  }

  private Hypothesis refine(Hypothesis first) {
    return switch (symptom.kind()) {
      case TOOLKIT_MISSING ->
          symptom.tool().equals(Symptom.NVHPC)
              ? NvhpcCuda.proposeDrivers(first, symptom, evidence)
              : first;
      case DRIVER_IGNORES_GPU ->
          symptom
              .get(Detail.LEGACY_DRIVER)
              .map(
                  last ->
                      first
                          .with(Certainty.CERTAIN)
                          .withFixes(List.of(new Fix.UseLegacyDriver(last))))
              .orElse(first);
      case CONTAINER_NEEDS_NEWER_DRIVER -> withDriverOfImage(first);
      default -> first;
    };
  }

  private Hypothesis withDriverOfImage(Hypothesis finding) {
    HostOs os = evidence.device().flatMap(Device::os).orElse(HostOs.LINUX);
    return symptom
        .get(Detail.WANTED_CUDA)
        .flatMap(cuda -> cuda.firstDriver(os))
        .map(
            driver ->
                finding.withFixes(
                    List.of(
                        new Fix.UpdateDriver(
                            driver, evidence.capability().flatMap(gpu -> gpu.lastDriver())),
                        Suspect.advice("older-image", Vendor.NVIDIA))))
        .orElse(finding);
  }

  /** PyTorch warns about a GPU that is not in its list, though the list may serve it. */
  private List<Hypothesis> needlessWarning() {
    if (evidence.targetVerdicts().stream().allMatch(each -> each.outcome() == Outcome.NATIVE)) {
      Clues printed = evidence.clues().withoutProse();
      boolean isOwnList =
          !printed.all(Detail.BUILT_FOR).isEmpty() || !printed.all(Detail.MAXIMUM).isEmpty();
      return List.of(
          new Hypothesis(
              Cause.FALSE_ALARM,
              isOwnList ? Certainty.CERTAIN : Certainty.LIKELY,
              "PyTorch's warning is a false alarm."));
    }
    String libraries =
        "PyTorch's own kernels load only from PTX, so the build is older than this GPU, and the"
            + " cuBLAS, cuDNN or NVRTC that come with it may have nothing for it.";
    Hypothesis older = new Hypothesis(Cause.OTHER_BINARY, Certainty.POSSIBLE, libraries);
    return List.of(
        MissingCode.inTheUsersTools(older, evidence.devices().get(0), evidence)
            .withCommand(Suspect.command("check-folder", Vendor.NVIDIA)),
        new Hypothesis(
            Cause.FALSE_ALARM,
            Certainty.POSSIBLE,
            "If no error follows, the warning is a false alarm, apart from a slow first start."));
  }

  private List<Hypothesis> quoted(List<Hypothesis> findings) {
    Optional<String> reading = symptom.get(Detail.READING);
    Hypothesis first = findings.get(0).and(Phrases.quote(symptom));
    // A number alone may still be another library's.
    return withFirst(
        reading.map(sentence -> first.and(sentence).atMost(Certainty.LIKELY)).orElse(first),
        findings);
  }

  private static List<Hypothesis> withFirst(Hypothesis first, List<Hypothesis> findings) {
    List<Hypothesis> replaced = new ArrayList<>(findings);
    replaced.set(0, first);
    return replaced;
  }
}

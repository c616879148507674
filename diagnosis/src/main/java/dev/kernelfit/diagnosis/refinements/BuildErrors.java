package dev.kernelfit.diagnosis.refinements;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.diagnosis.evidence.Evidence;
import dev.kernelfit.diagnosis.suspects.Hypothesis;
import dev.kernelfit.diagnosis.suspects.Suspect;
import dev.kernelfit.diagnosis.symptoms.Detail;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import dev.kernelfit.rules.Finding.Certainty;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Narrows a compiler's complaint about a target by the table of toolkits. */
public final class BuildErrors {
  /** Nobody is suspected of a toolkit from before this, unless the text says so. */
  private static final int OLDEST_MAJOR_IN_USE = 8;

  private BuildErrors() {}

  private static Optional<GencodeTarget> target(Symptom symptom) {
    return symptom
        .get(Detail.TARGET)
        .filter(GencodeTarget.class::isInstance)
        .map(GencodeTarget.class::cast);
  }

  /** Decides whether the compiler is too old for the target, or has dropped it. */
  public static List<Hypothesis> rejectedTarget(
      List<Hypothesis> suspects, Symptom symptom, Evidence evidence) {
    boolean isToolkit = symptom.kind() == Symptom.Kind.TARGET_REJECTED;
    boolean isNvrtc = symptom.tool().equals(Symptom.NVRTC);
    if (isToolkit && !isNvrtc && symptom.get(Detail.TARGET).isEmpty()) {
      return List.of(mistyped("No GPU has this target."));
    }
    Optional<GencodeTarget> asked = isNvrtc ? askedOfNvrtc(evidence) : target(symptom);
    Hypothesis tooOld = withCause(Cause.TOOLKIT_TOO_OLD, suspects);
    if (asked.isEmpty()) {
      return isToolkit ? suspects : List.of(tooOld);
    }
    GencodeTarget target = asked.get();
    String range = ToolkitRange.thatBuild(target);
    if (ToolkitRange.able(target).isEmpty()) {
      return List.of(
          mistyped(range + " It is mistyped, or very new."), tooOld.with(Certainty.POSSIBLE));
    }
    Optional<Toolkit> last = target.capability().lastToolkit();
    Toolkit first = ToolkitRange.able(target).get(0);
    tooOld = tooOld.and(range);
    Hypothesis dropped = withCause(Cause.DEVICE_DROPPED, suspects).and(range);
    if (isToolkit) {
      tooOld = tooOld.tryFirst(new Fix.UseToolkit(first));
      if (last.isPresent()) {
        dropped =
            dropped.withFixes(List.of(dropped.fixes().get(0), new Fix.UseToolkit(last.get())));
      }
    }
    Optional<Toolkit> used = evidence.toolkit().filter(toolkit -> isToolkit);
    if (used.isPresent() && !used.get().canBuild(target)) {
      return List.of(
          (used.get().compareTo(first) < 0 ? tooOld : dropped)
              .and("This is CUDA " + used.get() + ".")
              .with(Certainty.CERTAIN)
              .withCommand(Optional.empty()));
    }
    List<Hypothesis> ranked = rank(target, isToolkit, tooOld, dropped);
    return used.isEmpty()
        ? ranked
        : ranked.stream()
            .map(each -> each.and("So the build runs another copy than CUDA " + used.get() + "'s."))
            .toList();
  }

  /** A suffix can supply a missing instruction only if the target has one to add. */
  public static List<Hypothesis> rejectedInstruction(List<Hypothesis> suspects, Symptom symptom) {
    Optional<GencodeTarget> target = target(symptom);
    if (target.isEmpty()) {
      return suspects;
    }
    GencodeTarget specific =
        GencodeTarget.of(
            GencodeTarget.Kind.CUBIN, target.get().capability(), GencodeTarget.Scope.ARCHITECTURE);
    boolean hasNoSuffixToAdd =
        target.get().scope() == GencodeTarget.Scope.ARCHITECTURE
            || (specific.capability().isKnown() && ToolkitRange.able(specific).isEmpty());
    if (hasNoSuffixToAdd) {
      return List.of(withCause(Cause.MISSING_FEATURE, suspects).with(Certainty.CERTAIN));
    }
    List<Hypothesis> refined = new ArrayList<>(suspects);
    String advice =
        "Build this file for %s in place of %s, if that GPU has the instruction."
            .formatted(specific, target.get());
    refined.set(0, suspects.get(0).withFixes(List.of(new Fix.Advice("suffixed-target", advice))));
    return refined;
  }

  /** Orders the two causes when the compiler's version is not known. */
  private static List<Hypothesis> rank(
      GencodeTarget target, boolean isToolkit, Hypothesis tooOld, Hypothesis dropped) {
    if (target.capability().lastToolkit().isEmpty()) {
      return List.of(tooOld);
    }
    Hypothesis likelyDropped = dropped.with(Certainty.LIKELY);
    if (ToolkitRange.able(target).get(0).major() < OLDEST_MAJOR_IN_USE) {
      return List.of(likelyDropped);
    }
    // Other compilers learn new targets later than nvcc, and keep old ones longer.
    return isToolkit
        ? List.of(likelyDropped, tooOld.with(Certainty.POSSIBLE))
        : List.of(tooOld, dropped);
  }

  /** NVRTC names no target. Its caller may print one; if not, it asked for the GPU's own. */
  private static Optional<GencodeTarget> askedOfNvrtc(Evidence evidence) {
    return evidence.clues().withRole(Symptom.Role.CONTEXT).stream()
        .flatMap(fact -> target(fact).stream())
        .findFirst()
        .map(target -> target.withKind(GencodeTarget.Kind.CUBIN))
        .or(() -> evidence.capability().map(GencodeTarget::cubin));
  }

  private static Hypothesis mistyped(String explanation) {
    return new Hypothesis(Cause.INVALID_FLAGS, Certainty.LIKELY, explanation)
        .withFixes(List.of(Suspect.advice("plan-flags", Vendor.NVIDIA)));
  }

  private static Hypothesis withCause(Cause cause, List<Hypothesis> suspects) {
    return suspects.stream().filter(each -> each.cause().equals(cause)).findFirst().orElseThrow();
  }
}

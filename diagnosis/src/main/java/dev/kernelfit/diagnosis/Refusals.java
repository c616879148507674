package dev.kernelfit.diagnosis;

import dev.kernelfit.core.Cause;
import dev.kernelfit.diagnosis.evidence.Clues;
import dev.kernelfit.diagnosis.evidence.Evidence;
import dev.kernelfit.diagnosis.evidence.Phrases;
import dev.kernelfit.diagnosis.evidence.SuspectedBinaries;
import dev.kernelfit.diagnosis.refinements.MissingCode;
import dev.kernelfit.diagnosis.refinements.OtherCompiler;
import dev.kernelfit.diagnosis.suspects.Check;
import dev.kernelfit.diagnosis.suspects.Hypothesis;
import dev.kernelfit.diagnosis.suspects.Suspect;
import dev.kernelfit.diagnosis.symptoms.Detail;
import dev.kernelfit.rules.Compat;
import dev.kernelfit.rules.Finding.Certainty;
import dev.kernelfit.rules.Verdict;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The findings that {@link Compat} proves: what it refuses to load, whatever the messages say. */
final class Refusals {
  private static final int MOST = 10;

  private Refusals() {}

  static List<Hypothesis> of(Evidence evidence) {
    List<Verdict> refused = new ArrayList<>(evidence.verdicts());
    refused.removeIf(verdict -> !Evidence.refuses(verdict));
    if (refused.isEmpty() && !evidence.targetsFit()) {
      evidence
          .ownCodeVerdicts()
          .filter(Evidence::refuses)
          .filter(verdict -> Check.GPU.isConfirmedBy(verdict.cause().orElseThrow()))
          .forEach(refused::add);
    }
    List<Hypothesis> outOfReach =
        OtherCompiler.mentionedIn(evidence.clues()).stream()
            .flatMap(compiler -> compiler.cannotReachGpu(evidence).stream())
            .toList();
    if (!outOfReach.isEmpty()) {
      return outOfReach;
    }
    Set<List<?>> told = new HashSet<>();
    return refused.stream()
        .filter(each -> told.add(List.of(each.binary().name(), Phrases.device(each.device()))))
        .limit(MOST)
        .map(verdict -> finding(verdict, evidence))
        .toList();
  }

  private static Hypothesis finding(Verdict verdict, Evidence evidence) {
    boolean isAboutGpu = Check.GPU.isConfirmedBy(verdict.cause().orElseThrow());
    // A report lists every GPU of the machine, and the program may have used one that it loads on.
    boolean loadsOnAnother =
        evidence.verdicts().stream()
            .anyMatch(other -> other.loads() && other.binary().equals(verdict.binary()));
    boolean isSure = !loadsOnAnother && (isAboutGpu ? evidence.isSureOfGpu() : evidence.isSure());
    String device = Phrases.device(verdict.device());
    String subject =
        isAboutGpu
            ? "No CUDA program runs on " + device + "."
            : "Checked " + Phrases.binary(verdict.binary()) + " on " + device + ".";
    Hypothesis finding =
        new Hypothesis(
                verdict.cause().orElseThrow(),
                isSure ? Certainty.CERTAIN : Certainty.LIKELY,
                subject + " " + outsideRange(verdict, evidence).orElseGet(verdict::explanation))
            .withFixes(verdict.fixes());
    if (Check.TARGETS.isConfirmedBy(finding.cause())) {
      finding = MissingCode.inTheUsersTools(finding, verdict.device(), evidence);
    }
    return loadsOnAnother
        ? finding
            .and("It loads on another of the GPUs.")
            .tryFirst(Suspect.advice("choose-gpu", verdict.device().vendor()))
        : finding;
  }

  /** Where PyTorch gives only its lowest and highest target, they are not its only two. */
  private static Optional<String> outsideRange(Verdict verdict, Evidence evidence) {
    Clues clues = evidence.clues().withoutProse();
    boolean isRange =
        verdict.cause().orElseThrow().equals(Cause.NO_IMAGE)
            && clues.all(Detail.BUILT_FOR).isEmpty()
            && verdict.binary().name().equals(SuspectedBinaries.PYTORCH_BUILD);
    return clues
        .only(Detail.MINIMUM)
        .filter(lowest -> isRange)
        .flatMap(
            lowest ->
                clues
                    .only(Detail.MAXIMUM)
                    .map(
                        highest ->
                            "It is built for capabilities " + lowest + " to " + highest + "."));
  }
}

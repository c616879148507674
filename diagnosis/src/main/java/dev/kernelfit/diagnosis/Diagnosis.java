package dev.kernelfit.diagnosis;

import static java.util.Comparator.comparing;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.diagnosis.evidence.Clues;
import dev.kernelfit.diagnosis.evidence.Evidence;
import dev.kernelfit.diagnosis.evidence.Observations;
import dev.kernelfit.diagnosis.evidence.Phrases;
import dev.kernelfit.diagnosis.refinements.PackageFixes;
import dev.kernelfit.diagnosis.refinements.SeveralGpus;
import dev.kernelfit.diagnosis.suspects.Hypothesis;
import dev.kernelfit.diagnosis.symptoms.Detail;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import dev.kernelfit.diagnosis.symptoms.Symptom.Role;
import dev.kernelfit.rules.Finding;
import dev.kernelfit.rules.Finding.Certainty;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Verdict;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Turns what was seen of a failure into ranked findings. */
public final class Diagnosis {
  private static final Set<Symptom.Kind> ONLY_WITH_A_DRIVER =
      Set.of(
          Symptom.Kind.NO_IMAGE,
          Symptom.Kind.MISSING_FUNCTION,
          Symptom.Kind.PTX_TOO_NEW,
          Symptom.Kind.KERNEL_FAULT);
  private static final Set<Symptom.Kind> OF_OTHER_LIBRARIES =
      Set.of(Symptom.Kind.OTHER_LIBRARY_MISSING, Symptom.Kind.OTHER_LIBRARY_FAILED);
  private static final Set<Symptom.Kind> NOISE =
      Set.of(Symptom.Kind.HARMLESS, Symptom.Kind.TENSORRT_SKIPPED);

  private final Evidence evidence;
  private final List<Interpretation> errors;
  private final boolean isBinaryGiven;

  private Diagnosis(Evidence evidence, boolean isBinaryGiven) {
    this.isBinaryGiven = isBinaryGiven;
    this.evidence = evidence;
    this.errors =
        errors(evidence).stream().map(each -> new Interpretation(each, evidence)).toList();
  }

  /**
   * Explains a log or a paste. Binaries or devices, if any are given, replace what the text says.
   *
   * @return at least one finding, the likeliest first
   */
  public static List<Finding> of(CharSequence text, Inventory application, List<Device> devices) {
    Evidence evidence = Evidence.of(Observations.of(text, application, devices));
    return List.copyOf(new Diagnosis(evidence, !application.binaries().isEmpty()).findings());
  }

  /**
   * Returns the symptoms worth explaining: not those that merely follow from a more telling one.
   */
  private static List<Symptom> errors(Evidence evidence) {
    Clues clues = evidence.clues();
    List<Symptom> errors = new ArrayList<>(clues.withRole(Role.FAILURE));
    if (errors.stream().anyMatch(each -> each.tool().equals(Symptom.LOADER))) {
      // The loader has said why the framework's library did not load.
      errors.removeIf(each -> each.kind() == Symptom.Kind.BINDING_NOT_LOADED);
    }
    // One finding names all the libraries of a kind.
    Set<Symptom.Kind> kinds = new HashSet<>();
    errors.removeIf(each -> each.get(Detail.LIBRARY).isPresent() && !kinds.add(each.kind()));
    errors.addAll(clues.withRole(Role.BUILD_FAILURE));
    boolean failed = !errors.isEmpty();
    clues.withRole(Role.UNRELATED).stream()
        .filter(
            each ->
                !failed
                    || each.kind() != Symptom.Kind.OTHER_ERROR
                    || each.get(Detail.READING).isPresent())
        .forEach(errors::add);
    if (errors.isEmpty()) {
      clues.withRole(Role.VAGUE).stream()
          .filter(each -> !new Interpretation(each, evidence).suspects().isEmpty())
          .forEach(errors::add);
    }
    // Start-up noise is no answer to someone whose program failed, or warned of something real.
    List<Symptom> warnings = clues.withRole(Role.WARNING);
    warnings.stream().filter(each -> !NOISE.contains(each.kind())).forEach(errors::add);
    if (errors.isEmpty() && !clues.has(Symptom.Kind.PROGRAM_FAILED)) {
      errors.addAll(warnings);
    }
    return errors;
  }

  private List<Hypothesis> findings() {
    List<Hypothesis> refusals = Refusals.of(evidence);
    List<Hypothesis> findings = new ArrayList<>();
    refusals.stream().filter(this::explainsAnError).forEach(findings::add);
    findings.addAll(interpret(findings));
    refusals.stream()
        .filter(each -> !explainsAnError(each))
        .map(this::asAside)
        .forEach(findings::add);
    if (findings.isEmpty()) {
      findings.add(nothingWrongSeen());
    }
    findings.sort(comparing(this::rank));
    findings.replaceAll(new PackageFixes(evidence)::reword);
    findings.set(0, SeveralGpus.refine(withVerdict(findings.get(0)), evidence));
    return findings;
  }

  private boolean explainsAnError(Hypothesis refusal) {
    return errors.stream().anyMatch(error -> error.isExplainedBy(refusal.cause()));
  }

  /** A refusal that no message shows may be about a GPU that the program does not use. */
  private Hypothesis asAside(Hypothesis refusal) {
    if (errors.isEmpty()) {
      return refusal;
    }
    boolean otherGpuServes = evidence.devices().size() > 1 || !evidence.isSureOfGpu();
    // Flags that stand somewhere in a log do not outweigh the error that ended it.
    boolean failedOtherwise =
        !isBinaryGiven
            && errors.stream().allMatch(each -> each.symptom().kind().role() == Role.UNRELATED);
    return refusal.atMost(
        otherGpuServes || failedOtherwise ? Certainty.POSSIBLE : Certainty.LIKELY);
  }

  /** Returns the findings of the errors that neither a refusal nor a surer error accounts for. */
  private List<Hypothesis> interpret(List<Hypothesis> refusals) {
    List<Interpretation> open = new ArrayList<>(errors);
    open.removeIf(error -> refusals.stream().anyMatch(each -> error.isExplainedBy(each.cause())));
    List<Reading> readings = new ArrayList<>();
    Set<String> numbers = new HashSet<>();
    for (Interpretation error : open) {
      Cancellation.stopIfInterrupted();
      Symptom symptom = error.symptom();
      boolean isSecondMeaning =
          symptom.get(Detail.READING).isPresent() && !numbers.add(symptom.quote());
      Certainty ceiling =
          isSecondMeaning || isDisproved(symptom) || isBesideThePoint(symptom)
              ? Certainty.POSSIBLE
              : Certainty.CERTAIN;
      readings.add(
          new Reading(
              symptom, error.findings().stream().map(each -> each.atMost(ceiling)).toList()));
    }
    readings.sort(comparing(reading -> reading.findings().get(0).certainty()));

    List<Hypothesis> findings = new ArrayList<>();
    Set<List<?>> told = new HashSet<>();
    Set<List<?>> settled = new HashSet<>();
    for (Reading reading : readings) {
      if (reading.findings().stream()
          .noneMatch(each -> each.isProblem() && settled.contains(reading.key(each)))) {
        for (Hypothesis finding : reading.findings()) {
          if (told.add(reading.key(finding))) {
            findings.add(finding);
          }
          if (finding.certainty() == Certainty.CERTAIN) {
            settled.add(reading.key(finding));
          }
        }
      }
    }
    return findings;
  }

  /** Programs probe for drivers that they can do without, such as NVIDIA's on an AMD machine. */
  private boolean isDisproved(Symptom symptom) {
    return symptom.kind() == Symptom.Kind.NO_DRIVER
        && ONLY_WITH_A_DRIVER.stream().anyMatch(evidence.clues()::has);
  }

  /** Programs also try to load libraries that they can do without. */
  private boolean isBesideThePoint(Symptom symptom) {
    return OF_OTHER_LIBRARIES.contains(symptom.kind())
        && errors.stream()
            .map(each -> each.symptom().kind())
            .anyMatch(kind -> kind.role() != Role.WARNING);
  }

  private record Reading(Symptom symptom, List<Hypothesis> findings) {
    /** One cause is told once, unless its findings name different targets. */
    List<?> key(Hypothesis finding) {
      return List.of(
          finding.cause(),
          symptom.get(Detail.TARGET).filter(it -> finding.explanation().contains(it.toString())));
    }
  }

  /** Problems come first, except mere possibilities; a harmless warning never hides an error. */
  private int rank(Hypothesis finding) {
    boolean isOnlyPossible = finding.certainty() == Certainty.POSSIBLE;
    if (finding.isProblem()) {
      return isOnlyPossible ? 3 : finding.certainty() == Certainty.CERTAIN ? 0 : 1;
    }
    if (finding.cause().equals(Cause.FALSE_ALARM)) {
      boolean hasError =
          errors.stream().anyMatch(each -> each.symptom().kind().role() != Role.WARNING);
      return isOnlyPossible || hasError ? 4 : 2;
    }
    return isOnlyPossible ? 3 : 2;
  }

  private Hypothesis nothingWrongSeen() {
    String unknown = "The text holds no error message that kernelfit knows.";
    if (evidence.isSure()
        && evidence.targetsFit()
        && evidence.verdicts().stream().allMatch(Verdict::loads)) {
      return new Hypothesis(
          Cause.NOT_COMPATIBILITY, Certainty.LIKELY, unknown + " What failed is something else.");
    }
    String advice =
        "Give the first error in full, with the output of nvidia-smi or rocminfo and the compile"
            + " line. Write a number alone as \"CUDA error 209\".";
    return new Hypothesis(Cause.UNRECOGNISED, Certainty.CERTAIN, unknown)
        .withFixes(List.of(new Fix.Advice("give-more", advice)));
  }

  /** Says that the targets fit, or why that could not be told. */
  private Hypothesis withVerdict(Hypothesis first) {
    if (!evidence.clues().withRole(Role.BUILD_FAILURE).isEmpty()) {
      return first;
    }
    Optional<Verdict> withCode =
        evidence.targetVerdicts().stream().filter(each -> !each.chosen().isEmpty()).findFirst();
    if (evidence.targetsFit() && withCode.isPresent()) {
      Verdict verdict = withCode.get();
      boolean isOne = evidence.verdicts().size() == 1;
      boolean needsPtx =
          verdict.outcome() == Outcome.JIT
              || Set.of(Cause.PTX_TOO_NEW, Cause.INVALID_PTX, Cause.JIT_MISSING, Cause.JIT_DISABLED)
                  .contains(first.cause());
      return first.after(
          "The targets fit: %s has %s for %s%s%s."
              .formatted(
                  Phrases.binary(verdict.binary()),
                  Words.joined(" ", verdict.chosen()),
                  Phrases.device(
                      evidence.verdicts().get(evidence.targetVerdicts().indexOf(verdict)).device()),
                  isOne ? "" : ", and the rest load too",
                  needsPtx ? "" : ", so other architecture flags will not help"));
    }
    Optional<Verdict> open =
        evidence.verdicts().stream().filter(each -> each.outcome() == Outcome.UNKNOWN).findFirst();
    boolean wouldMatter =
        Set.of(Cause.UNRECOGNISED, Cause.NO_IMAGE, Cause.KERNEL_NOT_RUN).contains(first.cause());
    return open.isPresent()
            && wouldMatter
            && evidence.verdicts().stream().noneMatch(Evidence::refuses)
        ? first.and(
            "Whether "
                + Phrases.binary(open.get().binary())
                + " loads is open. "
                + open.get().explanation())
        : first;
  }
}

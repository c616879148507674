package dev.kernelfit.diagnosis.refinements;

import dev.kernelfit.core.Fix;
import dev.kernelfit.core.PtxVersion;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.diagnosis.evidence.DriverProbe;
import dev.kernelfit.diagnosis.evidence.Evidence;
import dev.kernelfit.diagnosis.suspects.Check;
import dev.kernelfit.diagnosis.suspects.Hypothesis;
import dev.kernelfit.diagnosis.suspects.Suspect;
import dev.kernelfit.diagnosis.symptoms.Detail;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import dev.kernelfit.rules.Finding.Certainty;
import dev.kernelfit.rules.Verdict;
import java.util.List;
import java.util.Optional;

/** Weighs the suspicion that the driver is too old against the versions that the text gives. */
public record DriverSuspicions(DriverProbe driver, Evidence evidence) {
  private static final int UNSUPPORTED_PTX_VERSION = 222;
  private static final Toolkit FIRST_TO_WRITE_ZSTD = Toolkit.of(12, 8);

  /** Returns the finding with what the versions add, or nothing if they rule it out. */
  public static Optional<Hypothesis> weigh(Hypothesis finding, Check check, Evidence evidence) {
    boolean cannotCompress =
        OtherCompiler.mentionedIn(evidence.clues()).stream().anyMatch(OtherCompiler::emitsOnlyPtx)
            || evidence
                .toolkit()
                .filter(used -> used.compareTo(FIRST_TO_WRITE_ZSTD) < 0)
                .isPresent();
    if (check == Check.COMPRESSION && cannotCompress) {
      return Optional.empty();
    }
    Optional<DriverProbe> known = DriverProbe.of(evidence);
    if (known
        .or(() -> evidence.capability().flatMap(DriverProbe::oldest))
        .filter(driver -> isTooNewFor(check, driver))
        .isPresent()) {
      return Optional.empty();
    }
    return known.isEmpty()
        ? Optional.of(finding)
        : new DriverSuspicions(known.get(), evidence).weigh(finding, check);
  }

  /** Returns whether this is a failing of older drivers only. */
  private static boolean isTooNewFor(Check check, DriverProbe driver) {
    return switch (check) {
      case COMPRESSION -> driver.compressedCode().loads();
      case OLD_PTX -> {
        PtxVersion tooNew = PtxVersion.of(driver.cuda().ptxVersion().major() + 1, 0);
        yield driver.ptx(tooNew).errorCode().equals(Optional.of(UNSUPPORTED_PTX_VERSION));
      }
      default -> false;
    };
  }

  private Optional<Hypothesis> weigh(Hypothesis finding, Check check) {
    return switch (check) {
      case DRIVER -> Optional.of(forToolkit(finding.and(driver.describe())));
      case PTX, OLD_PTX -> Optional.of(forPtx(finding.and(driver.describe())));
      case COMPRESSION -> forCompression(finding);
      default -> Optional.of(finding);
    };
  }

  private Hypothesis forToolkit(Hypothesis finding) {
    Optional<Toolkit> toolkit = evidence.toolkit();
    if (toolkit.isEmpty()) {
      return forUnknownProgram(finding);
    }
    return judge(finding, driver.machineCode(toolkit.get()), Check.DRIVER, "CUDA " + toolkit.get());
  }

  private Hypothesis forPtx(Hypothesis finding) {
    Optional<PtxVersion> version =
        evidence.clues().only(Detail.PTX).or(() -> evidence.toolkit().map(Toolkit::ptxVersion));
    if (version.isEmpty()) {
      return forUnknownProgram(finding);
    }
    String code = "PTX %s (CUDA %s)".formatted(version.get(), version.get().firstCuda());
    return judge(finding, driver.ptx(version.get()), Check.PTX, code);
  }

  /** With the driver known, what is left to find out is the program's side. */
  private Hypothesis forUnknownProgram(Hypothesis finding) {
    boolean isPytorch = evidence.clues().mentions(Symptom.PYTORCH);
    return withPytorchBuild(finding)
        .withCommand(Suspect.command(isPytorch ? "pytorch-cuda" : "check", Vendor.NVIDIA));
  }

  private Hypothesis withPytorchBuild(Hypothesis finding) {
    String text = "Install a PyTorch build for CUDA " + driver.cuda() + " or older.";
    return evidence.clues().mentions(Symptom.PYTORCH)
        ? finding.tryFirst(new Fix.Advice("install-pytorch-build", text))
        : finding;
  }

  private Hypothesis judge(Hypothesis finding, Verdict verdict, Check check, String code) {
    if (verdict.loads()) {
      // The version in the text may be that of another part of the program, so this is no proof.
      return finding.certainty() == Certainty.CERTAIN
          ? finding.and("That is enough for " + code + ", so some part of the program is newer.")
          : finding.with(Certainty.POSSIBLE).and("That is enough for " + code + ", though.");
    }
    if (verdict.cause().filter(check::isConfirmedBy).isEmpty()) {
      return finding;
    }
    List<Fix> fixes = driver.fixes(verdict);
    return withPytorchBuild(finding.withFixes(fixes.isEmpty() ? finding.fixes() : fixes))
        .atLeast(Certainty.LIKELY)
        .and("That is too old for the program's " + code + ".")
        .withCommand(Optional.empty());
  }

  private Optional<Hypothesis> forCompression(Hypothesis finding) {
    Verdict verdict = driver.compressedCode();
    if (verdict.cause().filter(Check.COMPRESSION::isConfirmedBy).isEmpty()) {
      return Optional.of(finding);
    }
    // A driver that cannot even start such a toolkit's programs fails before it reads their code.
    if (Evidence.refuses(driver.machineCode(FIRST_TO_WRITE_ZSTD))) {
      return Optional.empty();
    }
    return Optional.of(
        finding.and(driver.describe() + " It cannot read zstd.").withFixes(driver.fixes(verdict)));
  }
}

package dev.kernelfit.diagnosis.refinements;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GfxArchitecture;
import dev.kernelfit.core.GfxTarget;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.facts.Toolkits;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.diagnosis.evidence.Evidence;
import dev.kernelfit.diagnosis.evidence.Phrases;
import dev.kernelfit.diagnosis.suspects.Hypothesis;
import dev.kernelfit.diagnosis.suspects.MissingFeature;
import dev.kernelfit.diagnosis.suspects.Suspect;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import java.util.List;
import java.util.Optional;

/** What to build when the code for a GPU is missing, or is suspected to be. */
public final class MissingCode {
  private MissingCode() {}

  /** Adds what is known of the GPU and the build to a suspicion that no verdict has settled. */
  public static Hypothesis refine(Hypothesis finding, Evidence evidence, Vendor vendor) {
    List<OtherCompiler> tools = OtherCompiler.mentionedIn(evidence.clues());
    if (evidence.device().isEmpty()
        && vendor == Vendor.NVIDIA
        && !tools.isEmpty()
        && !evidence.isInstalled()) {
      finding = tools.get(0).addFix(finding, Optional.empty());
    }
    if (evidence.devices().isEmpty() && !evidence.binaries().isEmpty()) {
      return finding
          .and("Its targets are " + Words.joined(" ", evidence.binaries().get(0).targets()) + ".")
          .withCommand(Suspect.command("gpu", vendor));
    }
    if (evidence.clues().mentions(Symptom.PYTORCH) && evidence.binaries().isEmpty()) {
      finding = finding.withCommand(Suspect.command("check-pytorch", vendor));
    }
    if (evidence.device().isEmpty()) {
      boolean isAmbiguousName =
          evidence.devices().size() == 1 && evidence.devices().get(0).architectures().size() > 1;
      return isAmbiguousName
          ? finding
              .and(Phrases.introduce(evidence.devices().get(0)))
              .withCommand(Suspect.command("gpu", vendor))
          : finding;
    }
    Device device = evidence.device().get();
    finding = finding.and(Phrases.introduce(device));
    Architecture gpu = device.architectures().get(0);
    if (gpu instanceof GfxArchitecture gfx) {
      return finding
          .withFixes(
              finding.fixes().stream().filter(fix -> fix.id().equals("set-variable")).toList())
          .tryFirst(new Fix.AddTarget(GfxTarget.parse(gfx.processor())));
    }
    GencodeTarget target = GencodeTarget.cubin((ComputeCapability) gpu);
    finding =
        finding.and(ToolkitRange.thatBuild(target)).withFixes(List.of(new Fix.AddTarget(target)));
    if (evidence.toolkit().filter(used -> used.isKnown() && !used.canBuild(target)).isPresent()) {
      finding = finding.and("The program's toolkit is CUDA " + evidence.toolkit().get() + ".");
      finding =
          finding.withFixes(
              Toolkits.nearest(ToolkitRange.able(target), evidence.toolkit()).stream()
                  .map(
                      able ->
                          new Fix.Steps(
                              List.of(new Fix.UseToolkit(able), new Fix.AddTarget(target))))
                  .toList());
    }
    return inTheUsersTools(finding, device, evidence);
  }

  /**
   * Puts first the fix for the compiler or framework that the text shows, which may not be nvcc.
   */
  public static Hypothesis inTheUsersTools(Hypothesis finding, Device device, Evidence evidence) {
    if (evidence.isInstalled()
        || device.architectures().size() != 1
        || !(device.architectures().get(0) instanceof ComputeCapability gpu)) {
      return finding;
    }
    List<OtherCompiler> compilers = OtherCompiler.mentionedIn(evidence.clues());
    return compilers.isEmpty()
        ? MissingFeature.of(evidence).map(feature -> feature.addPlan(finding)).orElse(finding)
        : compilers.get(0).addFix(finding, Optional.of(gpu));
  }
}

package dev.kernelfit.rules.fixes;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.rules.judgement.Check;
import dev.kernelfit.rules.wording.NamedPackages;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Words fixes for a reader who cannot rebuild the file, as it is a vendor's or a package's. */
public final class OtherBuilds {
  private OtherBuilds() {}

  /**
   * What to get another build of.
   *
   * @param owner the package, if its metadata was read
   */
  public record Maker(String name, Optional<SoftwarePackage> owner) {
    /**
     * Returns a check's fixes for someone who installs. A build that is known to fit comes first.
     */
    public List<Fix> fixes(Check check, Device device) {
      List<Fix> fixes = new ArrayList<>(inPlaceOfRebuilds(check.fixes().get(), name));
      boolean mayHelp =
          check.fails()
              && !check.isForAnotherPlatform()
              && check
                  .cause()
                  .filter(
                      it -> it.fault() == Cause.Fault.BINARY || it.fault() == Cause.Fault.DRIVER)
                  .isPresent();
      NamedPackages.newest(check.file()).filter(unused -> mayHelp).ifPresent(fixes::add);
      return owner
          .filter(unused -> mayHelp)
          .flatMap(it -> SiblingBuilds.inPlaceOf(check.file(), it, List.of(device)))
          .map(
              sibling ->
                  Stream.concat(Stream.of(sibling), fixes.stream().filter(it -> !isAskedFor(it)))
                      .toList())
          .orElse(fixes);
    }
  }

  public static List<Fix> inPlaceOfRebuilds(List<Fix> fixes, String supplier) {
    return fixes.stream().map(fix -> reworded(fix, supplier)).distinct().toList();
  }

  /** Returns true if the fix, or a step of it, is to use another build. */
  public static boolean isAskedFor(Fix fix) {
    return JointFixes.steps(fix).stream().anyMatch(it -> it.id().equals(JointFixes.OTHER_BUILD));
  }

  private static Fix reworded(Fix fix, String supplier) {
    List<Fix> steps = new ArrayList<>();
    List<String> qualities = new ArrayList<>();
    for (Fix step : JointFixes.steps(fix)) {
      quality(step).ifPresentOrElse(qualities::add, () -> steps.add(step));
    }
    if (!qualities.isEmpty()) {
      String text = "Use another version or build of %s: one that %s.";
      steps.add(
          0,
          new Fix.Advice(JointFixes.OTHER_BUILD, text.formatted(supplier, Words.list(qualities))));
    }
    return JointFixes.asOne(steps);
  }

  private static Optional<String> quality(Fix step) {
    if (step instanceof Fix.AddTarget add) {
      return Optional.of("has code for " + add.target());
    } else if (step instanceof Fix.UseToolkit use) {
      return Optional.of("is for CUDA " + use.toolkit());
    } else if (step instanceof Fix.UseCodeObjectVersion use) {
      return Optional.of("has code objects of version " + use.version());
    }
    if (step.id().equals("regenerate-ptx")) {
      return Optional.of("has valid PTX for this GPU");
    }
    return step instanceof Fix.AvoidZstd || step instanceof Fix.AvoidBundleCompression
        ? Optional.of("does without the newer compression")
        : Optional.empty();
  }
}

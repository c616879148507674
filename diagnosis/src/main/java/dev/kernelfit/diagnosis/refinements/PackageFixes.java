package dev.kernelfit.diagnosis.refinements;

import com.google.common.collect.Lists;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.diagnosis.evidence.Evidence;
import dev.kernelfit.diagnosis.suspects.Hypothesis;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import dev.kernelfit.parsers.errors.InstalledPackages;
import dev.kernelfit.rules.fixes.OtherBuilds;
import dev.kernelfit.rules.fixes.SiblingBuilds;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Words the fixes for someone who installed a package, and names the build that fits. */
public record PackageFixes(Evidence evidence) {
  private static final Set<Cause> CURED_BY_A_BUILD =
      Set.of(Cause.NO_IMAGE, Cause.ARCH_SPECIFIC, Cause.DRIVER_TOO_OLD, Cause.PTX_TOO_NEW);
  private static final String SOME_PACKAGE = "the package whose code failed";
  private static final Pattern WHEEL = Pattern.compile("\\+cu(\\d\\d)(\\d)");

  public Hypothesis reword(Hypothesis finding) {
    if (!evidence.isInstalled()) {
      return finding;
    }
    InstalledPackages packages = evidence.packages();
    String supplier =
        evidence.verdicts().stream()
            .filter(Evidence::refuses)
            .flatMap(it -> it.owner().stream())
            .map(SoftwarePackage::toString)
            .findFirst()
            .or(packages::suspect)
            .orElse(SOME_PACKAGE);
    Optional<Fix> sibling = Optional.empty();
    for (SoftwarePackage each :
        CURED_BY_A_BUILD.contains(finding.cause()) ? candidates() : List.<SoftwarePackage>of()) {
      Optional<Fix> other = fitting(each, cudaOf(each));
      if (other.isPresent() || !hasBuildThatFits(each)) {
        sibling = sibling.or(() -> other).or(() -> otherRelease(each));
      } else if (finding.cause().equals(Cause.NO_IMAGE) && evidence.binaries().isEmpty()) {
        finding =
            finding.and(
                each + " has code for this GPU, so another package or an extension lacks it.");
        supplier = supplier.equals(each.name()) ? SOME_PACKAGE : supplier;
      }
    }
    finding = finding.withFixes(OtherBuilds.inPlaceOfRebuilds(finding.fixes(), supplier));
    return sibling.map(finding::tryFirst).orElse(finding);
  }

  /**
   * The table of builds is for x86-64. A package that the text only shows at work has no version.
   */
  private List<SoftwarePackage> candidates() {
    boolean isArm =
        evidence.clues().mentions("Arm")
            || evidence.devices().stream()
                .anyMatch(device -> device.cpu().filter(cpu -> cpu != HostCpu.X86_64).isPresent())
            || evidence.capability().filter(ComputeCapability::isTegra).isPresent();
    List<SoftwarePackage> versioned = evidence.packages().versioned();
    Stream<SoftwarePackage> unversioned =
        evidence
            .packages()
            .atWork()
            .filter(
                name ->
                    evidence.clues().has(Symptom.Kind.GPU_NOT_LISTED)
                        && versioned.stream().noneMatch(it -> it.name().equals(name)))
            .map(
                name ->
                    SoftwarePackage.builder(SoftwarePackage.Kind.PIP, name, "", Location.of(""))
                        .build())
            .stream();
    return isArm
        ? List.of()
        : Stream.concat(versioned.stream(), unversioned)
            // The table knows builds of PyTorch by their CUDA.
            .filter(
                it ->
                    !it.name().equals("torch")
                        || cudaOf(it).isPresent()
                        || !evidence.binaries().isEmpty()
                        || !hasBuildThatFits(it))
            .toList();
  }

  private static Optional<Toolkit> cudaOf(SoftwarePackage installed) {
    Matcher wheel = WHEEL.matcher(installed.version());
    return wheel.find()
        ? Optional.of(
            Toolkit.of(Integer.parseInt(wheel.group(1)), Integer.parseInt(wheel.group(2))))
        : Optional.empty();
  }

  private Optional<Fix> fitting(SoftwarePackage installed, Optional<Toolkit> cuda) {
    return SiblingBuilds.fitting(installed, cuda, evidence.devices());
  }

  /** Returns whether any build of its release loads. */
  private boolean hasBuildThatFits(SoftwarePackage installed) {
    String release = installed.version().replaceFirst("\\+.*", "");
    return fitting(installed.toBuilder().version(release).build(), Optional.empty()).isPresent();
  }

  /** An earlier release is offered only if this one's CUDA has dropped the GPU. */
  private Optional<Fix> otherRelease(SoftwarePackage installed) {
    boolean isDropped =
        evidence
            .capability()
            .flatMap(ComputeCapability::lastToolkit)
            .flatMap(last -> cudaOf(installed).filter(cuda -> cuda.compareTo(last) > 0))
            .isPresent();
    List<String> releases = InstalledPackages.releasesOf(installed.name());
    return (isDropped ? Lists.reverse(releases) : releases)
        .stream()
            .filter(
                release ->
                    isDropped || Arrays.compare(numbers(release), numbers(installed.version())) > 0)
            .flatMap(
                release ->
                    fitting(installed.toBuilder().version(release).build(), Optional.empty())
                        .stream())
            .findFirst();
  }

  private static int[] numbers(String version) {
    return Pattern.compile("\\d{1,4}")
        .matcher(version)
        .results()
        .limit(2)
        .mapToInt(it -> Integer.parseInt(it.group()))
        .toArray();
  }
}

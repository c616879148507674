package dev.kernelfit.diagnosis.evidence;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.facts.GpuLibrary;
import dev.kernelfit.diagnosis.symptoms.Detail;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import dev.kernelfit.parsers.errors.InstalledPackages;
import dev.kernelfit.rules.ApplicationVerdict;
import dev.kernelfit.rules.Compat;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that is known of one failure, with {@link Compat}'s verdict for each binary on each GPU.
 *
 * @param isInstalled whether the code that failed came in a package, which its user does not build
 * @param otherDevices the GPUs that the text shows beside those in question, or among them
 * @param targetVerdicts the verdicts, judged by targets alone where only versions left them open
 * @param isSureOfGpu false when the GPUs may not be those of the failure
 * @param isSure whether the verdicts are about the very code and GPU that failed
 */
public record Evidence(
    Clues clues,
    InstalledPackages packages,
    boolean isInstalled,
    List<GpuBinary> binaries,
    List<Device> devices,
    List<Device> otherDevices,
    List<Verdict> verdicts,
    List<Verdict> targetVerdicts,
    boolean isSureOfGpu,
    boolean isSure) {

  public static Evidence of(Observations seen) {
    Clues clues = new Clues(seen.symptoms());
    SuspectedBinaries code = SuspectedBinaries.of(seen, clues);
    SuspectedDevices gpus = SuspectedDevices.of(seen, clues);
    List<Verdict> verdicts = new ArrayList<>();
    gpus.devices().stream()
        .filter(any -> !seen.givenBinaries().isEmpty())
        .forEach(device -> verdicts.addAll(judge(seen.application(), device, clues)));
    verdicts.addAll(
        Compat.checkBundle(
            code.binaries().subList(seen.givenBinaries().size(), code.binaries().size()),
            gpus.devices()));
    // Prose may name an NVIDIA GPU of another machine. Beside an AMD one it is more often the
    // integrated one.
    Stream<Device> mentioned =
        seen.mentionedDevices().stream().filter(device -> device.vendor() == Vendor.AMD);
    return new Evidence(
        clues,
        seen.packages(),
        isInstalled(seen, clues, verdicts),
        code.binaries(),
        gpus.devices(),
        Stream.concat(seen.reportedDevices().stream(), mentioned).toList(),
        verdicts,
        verdicts.stream().map(Evidence::byTargetsAlone).toList(),
        gpus.isSure(),
        code.isSure() && gpus.isSure());
  }

  /** Kernels that the application can do without are to blame if it has asked for one. */
  private static List<Verdict> judge(Inventory application, Device device, Clues clues) {
    ApplicationVerdict whole = Compat.check(application, device);
    boolean lacksCode =
        clues.has(Symptom.Kind.NO_IMAGE) || clues.has(Symptom.Kind.MISSING_FUNCTION);
    return Stream.concat(
            whole.verdicts().stream(),
            whole.warnings().stream().filter(any -> lacksCode && whole.loads()))
        .distinct()
        .toList();
  }

  private static boolean isInstalled(Observations seen, Clues clues, List<Verdict> verdicts) {
    if (!seen.givenBinaries().isEmpty()) {
      return verdicts.stream().filter(Evidence::refuses).anyMatch(it -> it.owner().isPresent());
    }
    // Triton and NVRTC compile while the program runs.
    boolean isBuilding =
        clues.withRole(Symptom.Role.BUILD_FAILURE).stream()
            .anyMatch(it -> !it.tool().equals(Symptom.NVRTC) && !clues.mentions("Triton"));
    return seen.packages().exist()
        && !isBuilding
        && (seen.fromFlags().isEmpty() || clues.has(Symptom.Kind.GPU_NOT_LISTED));
  }

  private static Verdict byTargetsAlone(Verdict verdict) {
    if (verdict.outcome() != Outcome.UNKNOWN) {
      return verdict;
    }
    Device anyDriver =
        verdict.device().toBuilder().driver(Optional.empty()).cuda(Optional.empty()).build();
    return Compat.check(verdict.binary(), anyDriver);
  }

  public static boolean refuses(Verdict verdict) {
    return verdict.outcome() == Outcome.FAILS || verdict.outcome() == Outcome.PARTIAL;
  }

  /** Returns whether every binary has code for every GPU, and nothing is known to refuse it. */
  public boolean targetsFit() {
    return !verdicts.isEmpty() && targetVerdicts.stream().allMatch(Verdict::loads);
  }

  /** Returns the GPU, if all that are in question are of one known architecture. */
  public Optional<Device> device() {
    boolean isOne =
        devices.stream().flatMap(d -> d.architectures().stream()).distinct().count() == 1;
    return devices.stream().filter(each -> isOne && !each.architectures().isEmpty()).findFirst();
  }

  Optional<Architecture> architecture() {
    return device().map(device -> device.architectures().get(0));
  }

  public Optional<ComputeCapability> capability() {
    return architecture()
        .filter(ComputeCapability.class::isInstance)
        .map(ComputeCapability.class::cast);
  }

  public Optional<Toolkit> toolkit() {
    List<Toolkit> runtimes =
        binaries.stream()
            .filter(binary -> binary.possibilities().isEmpty())
            .flatMap(binary -> binary.runtime().stream())
            .distinct()
            .toList();
    return runtimes.size() == 1 ? Optional.of(runtimes.get(0)) : clues.toolkit();
  }

  /** Returns whose tools to advise. Programs ported to HIP often still say "CUDA error". */
  public Vendor vendor(Symptom symptom, boolean isAboutTargets) {
    boolean allAmd =
        !devices.isEmpty() && devices.stream().allMatch(each -> each.vendor() == Vendor.AMD);
    boolean isPortable = isAboutTargets || symptom.tool().equals(Symptom.CUDA);
    Optional<GpuLibrary> library = symptom.get(Detail.LIBRARY).flatMap(GpuLibrary::spelled);
    return symptom.tool().equals(Symptom.HIP)
            || library.flatMap(GpuLibrary::vendor).equals(Optional.of(Vendor.AMD))
            || (isPortable && (allAmd || (devices.isEmpty() && clues.mentions(Symptom.HIP))))
        ? Vendor.AMD
        : Vendor.NVIDIA;
  }

  /** Returns the verdicts on code built for each GPU, which only the driver can refuse. */
  public Stream<Verdict> ownCodeVerdicts() {
    return devices.stream()
        .filter(device -> device.vendor() == Vendor.NVIDIA && !device.architectures().isEmpty())
        .map(device -> Compat.check(ownCode(device), device));
  }

  private static GpuBinary ownCode(Device device) {
    List<GencodeTarget> targets =
        device.architectures().stream()
            .map(each -> GencodeTarget.cubin((ComputeCapability) each))
            .toList();
    // Every driver runs the oldest toolkit's programs.
    return GpuBinary.of(targets, Toolkit.known().get(0));
  }
}

package dev.kernelfit.rules.fixes;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.Toolkits;
import dev.kernelfit.rules.code.Platform;
import dev.kernelfit.rules.code.Possibilities;
import dev.kernelfit.rules.cuda.CudaDriver;
import dev.kernelfit.rules.cuda.CudaEnvironment;
import dev.kernelfit.rules.cuda.CudaFit;
import dev.kernelfit.rules.cuda.ForwardCompatibility;
import dev.kernelfit.rules.cuda.VendorLibrary;
import dev.kernelfit.rules.judgement.Answer;
import dev.kernelfit.rules.judgement.Judgement;
import dev.kernelfit.rules.wording.Advice;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The changes worth trying against a failure on an NVIDIA GPU, cheapest first. */
final class CudaFixes {
  private final Device device;
  private final GpuBinary binary;
  private final Judgement judgement;
  private final Cause cause;
  private final boolean toolkitIsOpen;
  private final List<Fix> fixes = new ArrayList<>();

  CudaFixes(Device device, Possibilities.Case failing, boolean toolkitIsOpen) {
    this.toolkitIsOpen = toolkitIsOpen;
    this.device = device;
    this.binary = failing.binary();
    this.judgement = failing.judgement();
    this.cause = judgement.problem().orElseThrow().cause();
  }

  /** Returns the only advice for a library that NVIDIA does not support on this GPU. */
  static Optional<Fix> otherRelease(GpuBinary binary, Device device) {
    if (device.architectures().size() != 1
        || !(device.architectures().get(0) instanceof ComputeCapability gpu)
        || new Platform(binary, device).mismatch().isPresent()) {
      return Optional.empty();
    }
    return new VendorLibrary(binary, gpu)
        .excludingSupport()
        .map(support -> Advice.otherRelease(support, gpu));
  }

  private boolean causeIs(Cause... causes) {
    return List.of(causes).contains(cause);
  }

  List<Fix> candidates(ComputeCapability gpu) {
    CudaEnvironment environment = CudaEnvironment.of(device.environment());
    CudaDriver driver = new CudaDriver(device, gpu, binary.os());
    if (causeIs(Cause.JIT_DISABLED, Cause.JIT_FORCED, Cause.PTX_TOO_NEW, Cause.NO_DEVICE)) {
      for (Optional<String> variable :
          List.of(
              environment.hidingDevices(), environment.forcingJit(), environment.disablingJit())) {
        variable.ifPresent(name -> fixes.add(new Fix.UnsetVariable(name)));
      }
    }
    if (causeIs(Cause.WRONG_HOST)) {
      fixes.add(new Fix.BuildForHost(binary.os(), Optional.of(HostCpu.X86_64)));
    }
    if (causeIs(Cause.COMPRESSION)) {
      fixes.add(new Fix.AvoidZstd());
    }
    if (device.forwardCompatibility().isPresent()
        && (causeIs(Cause.DEVICE_DROPPED)
            || new ForwardCompatibility(device, gpu, binary.os()).problem().isPresent())) {
      fixes.add(new Fix.RemoveForwardCompatibility());
    }
    if (causeIs(Cause.DEVICE_DROPPED)) {
      fixes.add(new Fix.UseLegacyDriver(gpu.lastDriver().orElseThrow()));
    }
    if (causeIs(
        Cause.NO_IMAGE,
        Cause.ARCH_SPECIFIC,
        Cause.JIT_DISABLED,
        Cause.JIT_FORCED,
        Cause.PTX_TOO_NEW,
        Cause.INVALID_PTX,
        Cause.UNDOCUMENTED)) {
      addTarget(gpu, driver, environment.forcingJit().isPresent());
    }
    List<Fix> ofDriver =
        new DriverFixes(device, gpu, binary, judgement)
            .candidates(!toolkitIsOpen || driver.isJetson());
    List<Fix> ofToolkit =
        causeIs(Cause.DRIVER_TOO_OLD, Cause.PTX_TOO_NEW)
            ? olderToolkit(gpu, driver, ofDriver.isEmpty())
            : List.of();
    // Where no toolkit is settled yet, choosing one costs nothing.
    fixes.addAll(toolkitIsOpen ? ofToolkit : ofDriver);
    fixes.addAll(toolkitIsOpen ? ofDriver : ofToolkit);
    return fixes;
  }

  private void addTarget(ComputeCapability gpu, CudaDriver driver, boolean jitForced) {
    GencodeTarget target = jitForced ? GencodeTarget.ptx(gpu) : GencodeTarget.cubin(gpu);
    // With a doubt no target makes the answer a yes, and bare PTX has no room for a second one.
    if (binary.doubt().isPresent() || Rebuilds.isBarePtx(binary)) {
      return;
    }
    fixes.add(new Fix.AddTarget(target));
    // A toolkit older than the GPU may still reach it through a lower target, or through PTX.
    Toolkits.newestIn(binary)
        .filter(toolkit -> !toolkit.canBuild(target))
        .flatMap(toolkit -> nearestTarget(toolkit, gpu))
        // More PTX does not settle a doubt about whether PTX is used at all.
        .filter(nearest -> nearest.isMachineCode() || !causeIs(Cause.UNDOCUMENTED))
        .ifPresent(nearest -> fixes.add(new Fix.AddTarget(nearest)));
    toolkitFor(target, driver).ifPresent(toolkit -> fixes.add(rebuild(toolkit, target)));
  }

  private static Fix rebuild(Toolkit toolkit, GencodeTarget target) {
    return new Fix.Steps(List.of(new Fix.UseToolkit(toolkit), new Fix.AddTarget(target)));
  }

  private static Optional<GencodeTarget> nearestTarget(Toolkit toolkit, ComputeCapability gpu) {
    // A Jetson's PTX would load on a later GPU too, but nobody builds it for one.
    List<ComputeCapability> capabilities =
        toolkit.capabilities().stream().filter(it -> gpu.isTegra() || !it.isTegra()).toList();
    return highestFitting(capabilities.stream().map(GencodeTarget::cubin).toList(), gpu)
        .or(() -> highestFitting(capabilities.stream().map(GencodeTarget::ptx).toList(), gpu));
  }

  private static Optional<GencodeTarget> highestFitting(
      List<GencodeTarget> ascending, ComputeCapability gpu) {
    return ascending.stream()
        .filter(target -> CudaFit.of(target, gpu) == Answer.YES)
        .reduce((lower, higher) -> higher);
  }

  private List<Fix> olderToolkit(ComputeCapability gpu, CudaDriver driver, boolean lastResort) {
    GencodeTarget target = GencodeTarget.cubin(gpu);
    List<Toolkit> able = building(target);
    Optional<Toolkit> older =
        able.stream()
            .filter(toolkit -> driver.reaches(toolkit) == Answer.YES)
            .reduce((earlier, later) -> later)
            .or(() -> able.stream().filter(unused -> lastResort).findFirst());
    // The driver also runs the machine code of later toolkits, which may keep more of the targets.
    older =
        older.map(
            first ->
                able.stream()
                    .filter(
                        it -> causeIs(Cause.DRIVER_TOO_OLD) && !Rebuilds.mayKeepZstd(binary, it))
                    .filter(it -> it.compareTo(first) > 0 && driver.runs(it) == Answer.YES)
                    .reduce(
                        first,
                        (best, it) ->
                            Rebuilds.targetsKept(binary, it) > Rebuilds.targetsKept(binary, best)
                                ? it
                                : best));
    return older.map(it -> List.of(new Fix.UseToolkit(it), rebuild(it, target))).orElse(List.of());
  }

  /**
   * Returns the toolkits that have this target, and also have some target for each other
   * architecture that the device may have.
   */
  private List<Toolkit> building(GencodeTarget target) {
    return Toolkits.able(target).stream()
        .filter(
            toolkit ->
                device.architectures().stream()
                    .allMatch(it -> nearestTarget(toolkit, (ComputeCapability) it).isPresent()))
        .toList();
  }

  /**
   * Returns the able toolkit nearest to the binary's own, preferring those that the driver runs.
   */
  private Optional<Toolkit> toolkitFor(GencodeTarget target, CudaDriver driver) {
    List<Toolkit> able = building(target);
    List<Toolkit> run =
        able.stream().filter(toolkit -> driver.runs(toolkit) == Answer.YES).toList();
    return Toolkits.nearest(run.isEmpty() ? able : run, Toolkits.newestIn(binary));
  }
}

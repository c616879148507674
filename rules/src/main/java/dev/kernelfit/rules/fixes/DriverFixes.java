package dev.kernelfit.rules.fixes;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.JetPack;
import dev.kernelfit.core.facts.Toolkits;
import dev.kernelfit.rules.code.Possibilities;
import dev.kernelfit.rules.cuda.CudaDriver;
import dev.kernelfit.rules.cuda.CudaRules;
import dev.kernelfit.rules.cuda.ForwardCompatibility;
import dev.kernelfit.rules.judgement.Answer;
import dev.kernelfit.rules.judgement.Judgement;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The newer NVIDIA drivers worth trying: a compatibility package, a driver or a JetPack. */
final class DriverFixes {
  private final Device device;
  private final ComputeCapability gpu;
  private final GpuBinary binary;
  private final Judgement judgement;
  private final CudaDriver driver;

  DriverFixes(Device device, ComputeCapability gpu, GpuBinary binary, Judgement judgement) {
    this.device = device;
    this.gpu = gpu;
    this.binary = binary;
    this.judgement = judgement;
    this.driver = new CudaDriver(device, gpu, binary.os());
  }

  /** Returns none if the failure has nothing to do with the driver's age. */
  List<Fix> candidates(boolean withPackage) {
    Cause cause = judgement.problem().orElseThrow().cause();
    boolean tooOld = CudaRules.isCuredByNewerDriver(judgement);
    Optional<Toolkit> loader =
        driver
            .laterLoaderFor(binary)
            .filter(unused -> List.of(Cause.NO_IMAGE, Cause.ARCH_SPECIFIC).contains(cause));
    if (!tooOld
        && loader.isEmpty()
        && !List.of(Cause.DRIVER_PREDATES_GPU, Cause.UNDOCUMENTED, Cause.UNKNOWN_DRIVER)
            .contains(cause)) {
      return List.of();
    }
    Optional<Fix> compatibility =
        withPackage && (tooOld || loader.isPresent())
            ? compatibilityPackage(loader)
            : Optional.empty();
    Optional<Fix> update = driver.isJetson() ? jetPack(loader) : update(loader);
    return Stream.concat(compatibility.stream(), update.stream()).toList();
  }

  /** NVIDIA's advice is the package of the binary's own toolkit, so this takes the nearest. */
  private Optional<Fix> compatibilityPackage(Optional<Toolkit> loader) {
    List<Toolkit> enough =
        new ForwardCompatibility(device, gpu, binary.os())
            .offered().stream()
                .filter(cuda -> isNewEnough(cuda, loader))
                .filter(cuda -> curesDriver(new Fix.InstallForwardCompatibility(cuda)))
                .toList();
    return Toolkits.nearest(enough, Toolkits.newestIn(binary))
        .map(Fix.InstallForwardCompatibility::new);
  }

  /** Where no JetPack is enough, the last may still be, with a compatibility package on top. */
  private Optional<Fix> jetPack(Optional<Toolkit> loader) {
    List<Fix> newer =
        JetPack.of(gpu).stream()
            .filter(release -> isNewEnough(release.cuda(), loader))
            .<Fix>map(release -> new Fix.UpdateJetPack(release.name(), release.cuda()))
            .toList();
    return newer.stream()
        .filter(this::curesDriver)
        .findFirst()
        .or(() -> newer.stream().reduce((older, later) -> later));
  }

  private boolean isNewEnough(Toolkit cuda, Optional<Toolkit> loader) {
    return driver.reaches(cuda) != Answer.YES
        && loader.filter(first -> cuda.compareTo(first) < 0).isEmpty();
  }

  private boolean curesDriver(Fix fix) {
    Device changed = new Situation(binary, device).after(fix).orElseThrow().device();
    return Possibilities.judge(binary, changed.toBuilder().architectures(List.of(gpu)).build())
        .problem()
        .filter(problem -> problem.cause().fault() == Cause.Fault.DRIVER)
        .isEmpty();
  }

  private Optional<Fix> update(Optional<Toolkit> loader) {
    if (!driver.isGiven() && driver.cuda().isEmpty()) {
      return Optional.empty();
    }
    // With nothing that fits, there is no minimum yet; the runtime's and the GPU's are a start.
    Optional<DriverVersion> needed =
        Toolkits.newer(
            judgement
                .minimumDriver()
                .or(() -> binary.runtime().flatMap(it -> it.minimumDriver(driver.numbering()))),
            loader.flatMap(it -> it.firstDriver(driver.numbering())));
    Optional<DriverVersion> ofGpu =
        gpu.firstToolkit().flatMap(it -> it.firstDriver(driver.numbering()));
    return needed
        .filter(it -> gpu.lastDriver().filter(last -> last.branch() < it.branch()).isEmpty())
        .flatMap(unused -> Toolkits.newer(needed, ofGpu))
        .map(minimum -> new Fix.UpdateDriver(minimum, gpu.lastDriver()));
  }
}

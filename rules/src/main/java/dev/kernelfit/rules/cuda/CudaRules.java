package dev.kernelfit.rules.cuda;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.FirstDrivers;
import dev.kernelfit.core.facts.JetPack;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Choice;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.Judgement;
import dev.kernelfit.rules.judgement.LoadError;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Judges one binary on one NVIDIA architecture: first whether CUDA starts, then its containers. */
public final class CudaRules {
  private static final int FIRST_MAJOR_WITHOUT_32_BIT = 9;

  private final GpuBinary binary;
  private final Device device;
  private final ComputeCapability gpu;
  private final CudaDriver driver;
  private final CudaEnvironment environment;
  private final CudaImageChecks checks;
  private final VendorLibrary library;
  private final Optional<Toolkit> runtime;

  public CudaRules(GpuBinary binary, Device device, ComputeCapability gpu) {
    this.binary = binary;
    this.device = device;
    this.gpu = gpu;
    this.driver = new CudaDriver(device, gpu, binary.os());
    this.environment = CudaEnvironment.of(device.environment());
    this.library = new VendorLibrary(binary, gpu);
    this.runtime = library.runtime();
    this.checks = new CudaImageChecks(binary, runtime, gpu, driver);
  }

  public Judgement judge() {
    Judgement judgement = load(driver.branch());
    Optional<DriverNeeds> floor = floor(judgement.choices());
    judgement =
        judgement.withMinimumDriver(floor.flatMap(it -> it.driver(gpu, driver.numbering())));
    Optional<Problem> startUp = startUpProblem();
    if (startUp.isPresent()) {
      judgement = judgement.overruledBy(startUp.get());
    }
    Optional<Toolkit> early =
        floor.stream().flatMap(it -> it.reaches().stream()).filter(driver::mayPrecede).findFirst();
    if (early.isPresent() && judgement.outcome().loads()) {
      judgement =
          judgement.overruledBy(
              Problem.of(
                  Cause.UNKNOWN_DRIVER,
                  Reason.MAY_BE_PREVIEW.of(early.get(), Reason.AND_VAGUE_DRIVER.of(driver))));
    }
    return judgement.assuming(assumptions(judgement, floor));
  }

  private Judgement load(int branch) {
    CudaLoader loader = new CudaLoader(gpu, environment, checks, branch);
    return new DeviceLinking(binary, gpu, loader, library).judge().assuming(loader.assumptions());
  }

  private ForwardCompatibility forwardCompatibility() {
    return new ForwardCompatibility(device, gpu, binary.os());
  }

  /** Returns the first refusal in the order that a program meets them, or else the first doubt. */
  private Optional<Problem> startUpProblem() {
    List<Problem> problems = new ArrayList<>();
    unsupported32BitProgram().ifPresent(problems::add);
    runtime
        .flatMap(it -> checks.toolkitProblem(it, LoadError.INSUFFICIENT_DRIVER))
        .ifPresent(problems::add);
    if (device.forwardCompatibility().isPresent()) {
      forwardCompatibility().problem().ifPresent(problems::add);
    }
    droppedGpu().or(driver::olderThanGpu).or(this::unusableGpu).ifPresent(problems::add);
    return problems.stream()
        .filter(problem -> !problem.isDoubt())
        .findFirst()
        .or(() -> problems.stream().findFirst());
  }

  private Optional<Problem> unsupported32BitProgram() {
    return binary.cpu().equals(Optional.of(HostCpu.X86))
            && gpu.major() >= FIRST_MAJOR_WITHOUT_32_BIT
        ? Optional.of(Problem.of(Cause.WRONG_HOST, Reason.PROGRAM_32_BIT.of()))
        : Optional.empty();
  }

  private Optional<Problem> droppedGpu() {
    return driver.hasDropped()
        ? Optional.of(
            Problem.of(
                Cause.DEVICE_DROPPED,
                LoadError.NO_DEVICE,
                Reason.GPU_DROPPED.of(gpu, gpu.lastDriver().orElseThrow(), driver)))
        : Optional.empty();
  }

  private Optional<Problem> unusableGpu() {
    if (device.computeMode().filter("Prohibited"::equalsIgnoreCase).isPresent()) {
      return Optional.of(
          Problem.of(
              Cause.COMPUTE_PROHIBITED,
              LoadError.DEVICE_UNAVAILABLE,
              Reason.COMPUTE_PROHIBITED.of()));
    }
    return environment
        .hidingDevices()
        .map(
            name ->
                Problem.of(Cause.NO_DEVICE, LoadError.NO_DEVICE, Reason.HIDES_EVERY_GPU.of(name)));
  }

  /** Returns what the oldest driver that loads it needs. That one may pick other images. */
  private Optional<DriverNeeds> floor(List<Choice> choices) {
    Set<GencodeTarget> picked = new HashSet<>();
    choices.forEach(
        it -> it.picked().ifPresent(image -> picked.add((GencodeTarget) image.target())));
    if (picked.isEmpty()) {
      return Optional.empty();
    }
    DriverNeeds floor = DriverNeeds.of(choices, runtime, gpu, checks);
    Optional<Integer> since =
        CudaFit.laterBranchTaking(picked, gpu, 0).filter(branch -> branch <= driver.branch());
    if (since.isEmpty()) {
      return Optional.of(floor);
    }
    Judgement older = load(since.get() - 1);
    return Optional.of(
        older.outcome().loads()
            ? DriverNeeds.of(older.choices(), runtime, gpu, checks)
            : floor.reaching(CudaDriver.cudaOf(since.get())));
  }

  private Detail assumedDriver() {
    Optional<Integer> sharing = driver.firstBranchSharingCode();
    if (sharing.isPresent()) {
      Optional<Detail> jetPack =
          JetPack.withCuda(gpu, CudaDriver.cudaOf(sharing.get()))
              .map(release -> Reason.COMES_WITH_JETPACK.of(sharing.get(), release.name()));
      return Assumption.DRIVER_BEFORE_SHARING.of(sharing.get(), gpu, jetPack);
    }
    if (driver.isJetson()) {
      return (driver.cuda().isPresent() ? Assumption.LAST_JETPACK : Assumption.NEWEST_JETPACK)
          .of(driver);
    }
    return driver.version().map(Assumption.LAST_DRIVER::of).orElse(Assumption.NEWEST_DRIVER.of());
  }

  private List<Detail> assumptions(Judgement judgement, Optional<DriverNeeds> floor) {
    List<Detail> assumptions = new ArrayList<>();
    if (!driver.isGiven()) {
      assumptions.add(assumedDriver());
      floor
          .filter(unused -> driver.isJetson() && judgement.outcome().loads())
          .flatMap(it -> it.minimumJetPack(gpu, driver))
          .ifPresent(assumptions::add);
    }
    device
        .driver()
        .filter(unused -> driver.numbering() == HostOs.LINUX && judgement.outcome().loads())
        .flatMap(version -> FirstDrivers.after(version, device.name()))
        .map(Assumption.PRODUCT_NOT_LISTED::of)
        .ifPresent(assumptions::add);
    if (!gpu.isKnown()) {
      assumptions.add(Assumption.BEYOND_TABLES.of(gpu));
    }
    driver
        .version()
        .filter(version -> !version.isKnown())
        .ifPresent(version -> assumptions.add(Assumption.BEYOND_TABLES.of(version)));
    for (Optional<Toolkit> cuda : List.of(binary.runtime(), driver.cuda())) {
      cuda.filter(it -> !it.isKnown())
          .ifPresent(it -> assumptions.add(Assumption.BEYOND_TABLES.of(it)));
    }
    boolean hasPackage = device.forwardCompatibility().isPresent();
    if (hasPackage && judgement.outcome().loads()) {
      assumptions.add(Assumption.FORWARD_COMPATIBILITY.of(driver));
    } else if (!hasPackage
        && isCuredByNewerDriver(judgement)
        && !forwardCompatibility().offered().isEmpty()) {
      assumptions.add(Assumption.NO_FORWARD_COMPATIBILITY.of());
    }
    return assumptions;
  }

  public static boolean isCuredByNewerDriver(Judgement judgement) {
    return judgement
        .problem()
        .map(Problem::cause)
        .filter(Set.of(Cause.DRIVER_TOO_OLD, Cause.PTX_TOO_NEW, Cause.COMPRESSION)::contains)
        .isPresent();
  }
}

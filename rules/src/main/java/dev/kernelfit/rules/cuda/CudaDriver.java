package dev.kernelfit.rules.cuda;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.PtxVersion;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.CudaRelease;
import dev.kernelfit.core.facts.JetPack;
import dev.kernelfit.core.facts.LoaderRule;
import dev.kernelfit.rules.judgement.Answer;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.LoadError;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import java.util.Optional;

/** What a device's driver can do, from whichever of its version and its CUDA version is known. */
public final class CudaDriver {
  private static final int FIRST_MAJOR_WITH_MINOR_COMPATIBILITY = 11;

  private final ComputeCapability gpu;
  private final Optional<DriverVersion> version;
  private final Optional<Toolkit> compatibilityPackage;
  private final Optional<Toolkit> printedCuda;

  /** Empty when the driver is assumed to be the newest of all, which does everything. */
  private final Optional<Toolkit> cuda;

  private final Optional<JetPack> lastJetPack;
  private final boolean isGiven;
  private final boolean mayExceedCuda;
  private final HostOs numbering;

  public CudaDriver(Device device, ComputeCapability gpu, Optional<HostOs> binaryOs) {
    this.gpu = gpu;
    compatibilityPackage = device.forwardCompatibility();
    printedCuda = compatibilityPackage.or(device::cuda);
    isGiven = device.driver().isPresent() || printedCuda.isPresent();
    version = isGiven ? device.driver() : gpu.lastDriver();
    lastJetPack = gpu.isTegra() ? JetPack.last(gpu) : Optional.empty();
    Optional<JetPack> ofVersion =
        version.filter(unused -> gpu.isTegra()).flatMap(it -> JetPack.withDriver(gpu, it));
    cuda =
        printedCuda
            .or(() -> ofVersion.map(JetPack::cuda))
            .or(() -> lastJetPack.map(JetPack::cuda))
            .or(() -> version.map(DriverVersion::cuda))
            .or(() -> firstBranchSharingCode().map(branch -> cudaOf(branch - 1)));
    // Jetson's drivers have branches of their own, each of which spans several CUDA releases.
    boolean spansReleases =
        gpu.isTegra()
            && version
                .filter(it -> !isListed(it) && (it.isBranch() || ofVersion.isEmpty()))
                .isPresent();
    mayExceedCuda =
        printedCuda.isEmpty()
            && lastJetPack.isEmpty()
            && (spansReleases || version.filter(it -> !it.isKnown()).isPresent());
    numbering = numbering(device, binaryOs);
  }

  /**
   * Returns the branch from which a Tegra GPU takes others' machine code. Most such boards have an
   * older driver, so that is assumed where none is given.
   */
  Optional<Integer> firstBranchSharingCode() {
    return gpu.isTegra() ? LoaderRule.SHARES_MACHINE_CODE.firstBranch(gpu) : Optional.empty();
  }

  static Toolkit cudaOf(int branch) {
    CudaRelease release = CudaRelease.ofDriver(branch);
    return Toolkit.of(release.major(), release.minor());
  }

  static int branchOf(Toolkit cuda) {
    return CudaRelease.find(cuda.major(), cuda.minor())
        .map(CudaRelease::branch)
        .orElse(Integer.MAX_VALUE);
  }

  static boolean isListed(DriverVersion driver) {
    return CudaRelease.ofDriver(driver.branch()).branch() == driver.branch();
  }

  /**
   * Under WSL a Linux machine has a Windows driver, so the version decides before the machine does:
   * Linux's may have three parts, and Windows' need not begin with their branch.
   */
  private static HostOs numbering(Device device, Optional<HostOs> binaryOs) {
    if (device.driver().isPresent()) {
      DriverVersion driver = device.driver().get();
      String text = driver.toString();
      if (text.indexOf('.') != text.lastIndexOf('.')) {
        return HostOs.LINUX;
      }
      if (!text.startsWith(Integer.toString(driver.branch()))) {
        return HostOs.WINDOWS;
      }
    }
    return device.os().or(() -> binaryOs).orElse(HostOs.LINUX);
  }

  public boolean isGiven() {
    return isGiven;
  }

  Optional<DriverVersion> version() {
    return version;
  }

  public Optional<Toolkit> cuda() {
    return cuda;
  }

  /** Returns the branch of its loader, which is part of libcuda and so goes by the CUDA version. */
  int branch() {
    return cuda.map(CudaDriver::branchOf).orElse(Integer.MAX_VALUE);
  }

  /** Returns the first later CUDA release whose loader takes more of the binary's targets. */
  public Optional<Toolkit> laterLoaderFor(GpuBinary binary) {
    return CudaFit.laterBranchTaking(
            ToolkitPossibilities.cudaTargets(binary.targets()), gpu, branch())
        .map(CudaDriver::cudaOf);
  }

  /** Returns whether it comes with a JetPack, and cannot be updated by itself. */
  public boolean isJetson() {
    return gpu.isTegra() && !JetPack.of(gpu).isEmpty();
  }

  Optional<JetPack> jetPack() {
    return cuda.filter(unused -> isJetson()).flatMap(it -> JetPack.withCuda(gpu, it));
  }

  /** Returns the last CUDA release of a Jetson that gets no more. */
  Optional<Toolkit> lastCudaOfBoard() {
    return lastJetPack.map(JetPack::newestCuda);
  }

  boolean isBeyondBoard(Toolkit release) {
    return lastCudaOfBoard().filter(last -> last.compareTo(release) < 0).isPresent();
  }

  /** Returns whether this driver's version is one of Linux or of Windows, whose numbers differ. */
  public HostOs numbering() {
    return numbering;
  }

  /** Returns whether it is at least the driver of this CUDA release. */
  public Answer reaches(Toolkit release) {
    return mayPrecede(release)
        ? Answer.OPEN
        : atLeast(
            !isBeyondBoard(release) && (cuda.isEmpty() || cuda.get().compareTo(release) >= 0));
  }

  /**
   * A branch's previews come before its release's first driver. Only they can say what they
   * support.
   */
  boolean mayPrecede(Toolkit release) {
    return printedCuda.isEmpty()
        && !isJetson()
        && version
            .filter(it -> !it.isBranch() && it.cuda().equals(release))
            .filter(
                it ->
                    release
                        .firstDriver(numbering)
                        .filter(first -> it.compareTo(first) < 0)
                        .isPresent())
            // 520.06 is early for Linux, and the first for Windows.
            .filter(it -> !release.firstDriver(HostOs.WINDOWS).equals(Optional.of(it)))
            .isPresent();
  }

  Answer compiles(PtxVersion ptx) {
    return mayPrecede(ptx.firstCuda())
        ? Answer.OPEN
        : atLeast(
            lastCudaOfBoard().filter(last -> last.ptxVersion().compareTo(ptx) < 0).isEmpty()
                && (cuda.isEmpty() || cuda.get().ptxVersion().compareTo(ptx) >= 0));
  }

  private Answer atLeast(boolean byTables) {
    return !byTables && mayExceedCuda ? Answer.OPEN : Answer.of(byTables);
  }

  /** Returns whether it runs this toolkit's runtime and machine code. */
  public Answer runs(Toolkit toolkit) {
    if (cuda.isEmpty()) {
      return Answer.YES;
    }
    Toolkit supported = cuda.get();
    boolean coversToolkit = supported.compareTo(toolkit) >= 0;
    if (!covers(supported, toolkit) || isBeyondBoard(toolkit)) {
      return atLeast(false);
    }
    Optional<DriverVersion> floor = toolkit.minimumDriver(numbering);
    if (floor.isEmpty() || isJetson() || (coversToolkit && printedCuda.isPresent())) {
      return Answer.YES;
    }
    // A printed CUDA version that the number does not explain comes from a compatibility package.
    Optional<DriverVersion> exact =
        version.filter(it -> !it.isBranch() && it.cuda().equals(supported));
    if (exact.isPresent()) {
      if (exact.get().compareTo(floor.get()) >= 0) {
        return Answer.YES;
      }
      return isDisputed(exact.get(), toolkit) ? Answer.OPEN : Answer.NO;
    }
    boolean floorIsInsideBranch =
        supported.firstDriver(numbering).filter(it -> it.compareTo(floor.get()) < 0).isPresent();
    return !coversToolkit && floorIsInsideBranch ? Answer.OPEN : Answer.YES;
  }

  /** Returns whether the driver of one release runs another's machine code, by their numbers. */
  static boolean covers(Toolkit supported, Toolkit toolkit) {
    return supported.compareTo(toolkit) >= 0
        || (supported.major() == toolkit.major()
            && toolkit.major() >= FIRST_MAJOR_WITH_MINOR_COMPATIBILITY);
  }

  private boolean isDisputed(DriverVersion driver, Toolkit toolkit) {
    return numbering == HostOs.WINDOWS
        && CudaRelease.find(toolkit.major(), toolkit.minor())
            .flatMap(CudaRelease::disputedWindowsFloor)
            .filter(lower -> driver.compareTo(lower) >= 0)
            .isPresent();
  }

  /** Returns why it does not see the GPU yet, or may not. */
  Optional<Problem> olderThanGpu() {
    Optional<Toolkit> first = gpu.firstToolkit();
    if (first.isEmpty() || reaches(first.get()) != Answer.NO) {
      return Optional.empty();
    }
    // A driver whose PTX can name the GPU may have had support before any toolkit did.
    Detail older = Reason.DRIVER_PREDATES_GPU.of(gpu, first.get(), this);
    return Optional.of(
        compiles(gpu.firstPtxVersion().orElseThrow()) == Answer.YES
            ? Problem.of(Cause.UNDOCUMENTED, Reason.SEE_RELEASE_NOTES.of(older))
            : Problem.of(Cause.DRIVER_PREDATES_GPU, LoadError.NO_DEVICE, older));
  }

  /** Returns whether it is newer than the last branch that supports this GPU. */
  public boolean hasDropped() {
    Optional<DriverVersion> last = gpu.lastDriver();
    if (last.isEmpty()) {
      return false;
    }
    return version.filter(it -> it.branch() > last.get().branch()).isPresent()
        || ((version.isEmpty() || compatibilityPackage.isPresent())
            && branch() > last.get().branch());
  }

  /** Returns the end of a sentence that says why this driver is too old. */
  Detail asKnown() {
    if (isGiven) {
      return Reason.AND_THIS_DRIVER.of(this);
    }
    return firstBranchSharingCode().isPresent()
        ? Reason.AND_ASSUMED_DRIVER.of(this)
        : Reason.AND_LAST_DRIVER.of(gpu, this);
  }

  /** Returns, for the middle of a sentence, "driver 535.104.05 (CUDA 12.2)" or what is known. */
  @Override
  public String toString() {
    if (cuda.isEmpty()) {
      return "the newest driver";
    }
    if (compatibilityPackage.isPresent()) {
      return ForwardCompatibility.name(compatibilityPackage.get());
    }
    Optional<JetPack> jetPack =
        jetPack().filter(it -> it.cuda().equals(cuda.get()) && !mayExceedCuda);
    if (jetPack.isPresent()) {
      return "JetPack " + jetPack.get().major() + " (CUDA " + cuda.get() + ")";
    }
    return version.isPresent()
        ? "driver " + version.get() + " (CUDA " + cuda.get() + (mayExceedCuda ? " or later)" : ")")
        : "a driver for CUDA " + cuda.get();
  }
}

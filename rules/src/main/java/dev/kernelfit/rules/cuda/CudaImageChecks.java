package dev.kernelfit.rules.cuda;

import com.google.common.collect.ObjectArrays;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.PtxVersion;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.rules.judgement.Answer;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.LoadError;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What can still go wrong with an image that fits the GPU: it is too new, or it is invalid. */
final class CudaImageChecks {
  private static final Toolkit FIRST_WITH_ZSTD = Toolkit.of(12, 4);
  private static final Toolkit FIRST_WITH_ERROR_222 = Toolkit.of(11, 0);
  private static final Toolkit LAST_SEEN_TO_TAKE_32_BIT = Toolkit.of(12, 0);
  private static final Toolkit FIRST_SEEN_TO_REFUSE_32_BIT = Toolkit.of(12, 9);

  private final GpuBinary binary;
  private final Optional<Toolkit> runtime;
  private final ComputeCapability gpu;
  private final CudaDriver driver;
  private final Map<Toolkit, Optional<Problem>> cubinProblems = new HashMap<>();
  private final Map<List<Object>, Optional<Problem>> ptxProblems = new HashMap<>();

  CudaImageChecks(
      GpuBinary binary, Optional<Toolkit> runtime, ComputeCapability gpu, CudaDriver driver) {
    this.runtime = runtime;
    this.binary = binary;
    this.gpu = gpu;
    this.driver = driver;
  }

  /** Returns the toolkit behind a cubin. Readers may have noted it on just one of a container's. */
  static Optional<Toolkit> machineCodeToolkit(Image image, Container container) {
    if (!image.target().isMachineCode()) {
      return Optional.empty();
    }
    if (image.toolkit().isEmpty()) {
      for (Image other : container.images()) {
        if (other.target().isMachineCode() && other.toolkit().isPresent()) {
          return other.toolkit();
        }
      }
    }
    return image.toolkit();
  }

  /**
   * Returns the CUDA release whose driver the image needs. PTX and zstd need one, as minor-version
   * compatibility covers neither.
   */
  Optional<Toolkit> releaseNeeded(Image image) {
    Optional<Toolkit> forPtx = image.ptxVersion().map(PtxVersion::firstCuda);
    return image.compression() == Image.Compression.ZSTD
        ? forPtx
            .filter(it -> it.compareTo(FIRST_WITH_ZSTD) > 0)
            .or(() -> Optional.of(FIRST_WITH_ZSTD))
        : forPtx;
  }

  Optional<Problem> problem(Image image, Container container) {
    if (image.compression() == Image.Compression.ZSTD) {
      Answer reads = driver.reaches(FIRST_WITH_ZSTD);
      if (reads != Answer.YES) {
        return refusal(
            reads,
            Cause.COMPRESSION,
            LoadError.INVALID_IMAGE,
            Reason.ZSTD,
            image.target(),
            FIRST_WITH_ZSTD);
      }
    }
    if (image.target().isMachineCode()) {
      return machineCodeToolkit(image, container)
          .flatMap(
              toolkit ->
                  cubinProblems.computeIfAbsent(
                      toolkit, it -> toolkitProblem(it, errorForCubinOf(it))));
    }
    return image
        .ptxVersion()
        .flatMap(
            version ->
                ptxProblems.computeIfAbsent(
                    List.of(image.target(), version),
                    unused -> ptxProblem((GencodeTarget) image.target(), version)))
        .or(() -> image.is32Bit() ? addressSizeProblem() : Optional.empty());
  }

  /** A runtime as new as the cubin fails on the old driver before the cubin is loaded. */
  private LoadError errorForCubinOf(Toolkit toolkit) {
    return runtime.filter(it -> it.major() == toolkit.major()).isPresent()
        ? LoadError.INSUFFICIENT_DRIVER
        : LoadError.INVALID_IMAGE;
  }

  Optional<Problem> toolkitProblem(Toolkit toolkit, LoadError error) {
    Answer runs = driver.runs(toolkit);
    if (runs == Answer.YES) {
      return Optional.empty();
    }
    if (driver.isBeyondBoard(toolkit)) {
      return Optional.of(
          Problem.of(
              Cause.DRIVER_TOO_OLD,
              error,
              Reason.BEYOND_BOARD.of(toolkit, gpu, driver.lastCudaOfBoard().orElseThrow())));
    }
    Detail needs =
        toolkit
            .minimumDriver(driver.numbering())
            .filter(unused -> !driver.isJetson())
            .map(Reason.DRIVER_OR_LATER::of)
            .orElse((toolkit.major() > 10 ? Reason.DRIVER_OF_MAJOR : Reason.ITS_OWN_DRIVER).of());
    return refusal(runs, Cause.DRIVER_TOO_OLD, error, Reason.NEWER_TOOLKIT, toolkit, needs);
  }

  private Optional<Problem> ptxProblem(GencodeTarget target, PtxVersion version) {
    Answer compiles = driver.compiles(version);
    LoadError unsupported =
        driver.reaches(FIRST_WITH_ERROR_222) == Answer.NO
            ? LoadError.INVALID_PTX
            : LoadError.UNSUPPORTED_PTX;
    if (compiles != Answer.YES) {
      return refusal(
          compiles,
          Cause.PTX_TOO_NEW,
          unsupported,
          Reason.PTX_TOO_NEW,
          target,
          version,
          version.firstCuda());
    }
    // PTX 1.5 existed, but no toolkit's row has it.
    if (version.major() > 1 && !version.firstCuda().ptxVersion().equals(version)) {
      return Optional.of(
          Problem.of(Cause.INVALID_PTX, unsupported, Reason.NO_SUCH_PTX.of(version)));
    }
    PtxVersion first = firstVersionWith(target);
    return version.compareTo(first) >= 0
        ? Optional.empty()
        : Optional.of(
            Problem.of(
                Cause.INVALID_PTX,
                LoadError.INVALID_PTX,
                Reason.PTX_TOO_OLD.of(version, target, first)));
  }

  private static PtxVersion firstVersionWith(GencodeTarget target) {
    PtxVersion withSuffix =
        switch (target.scope()) {
          case PORTABLE -> PtxVersion.of(1, 0);
          case ARCHITECTURE -> PtxVersion.of(8, 0);
          case FAMILY -> PtxVersion.of(8, 8);
        };
    return target
        .capability()
        .firstPtxVersion()
        .filter(version -> version.compareTo(withSuffix) > 0)
        .orElse(withSuffix);
  }

  private Optional<Problem> addressSizeProblem() {
    boolean is32BitProgram =
        binary.cpu().filter(cpu -> cpu == HostCpu.X86 || cpu == HostCpu.ARM).isPresent();
    if (gpu.major() >= 9
        || (!is32BitProgram && driver.reaches(FIRST_SEEN_TO_REFUSE_32_BIT) == Answer.YES)) {
      return Optional.of(
          Problem.of(Cause.INVALID_PTX, LoadError.INVALID_PTX, Reason.PTX_32_BIT.of(driver, gpu)));
    }
    return driver.cuda().filter(cuda -> cuda.compareTo(LAST_SEEN_TO_TAKE_32_BIT) <= 0).isPresent()
        ? Optional.empty()
        : Optional.of(Problem.of(Cause.UNDOCUMENTED, Reason.PTX_32_BIT_DOUBTED.of(driver)));
  }

  /** The need's last value is what is known of the driver. */
  private Optional<Problem> refusal(
      Answer answer, Cause cause, LoadError error, Reason need, Object... values) {
    if (answer == Answer.NO) {
      return Optional.of(
          Problem.of(cause, error, need.of(ObjectArrays.concat(values, driver.asKnown()))));
    }
    boolean isDisputed =
        driver.version().filter(it -> it.isKnown() && !it.isBranch()).isPresent()
            && !gpu.isTegra()
            && need == Reason.NEWER_TOOLKIT;
    Detail open = (isDisputed ? Reason.BUT_DISPUTED_DRIVER : Reason.AND_VAGUE_DRIVER).of(driver);
    return Optional.of(
        Problem.of(
            isDisputed ? Cause.UNDOCUMENTED : Cause.UNKNOWN_DRIVER,
            need.of(ObjectArrays.concat(values, open))));
  }
}

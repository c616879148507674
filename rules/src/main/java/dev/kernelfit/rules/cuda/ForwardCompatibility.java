package dev.kernelfit.rules.cuda;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.CompatibilityPackage;
import dev.kernelfit.core.facts.DataCentreGpus;
import dev.kernelfit.core.facts.JetPack;
import dev.kernelfit.rules.judgement.Answer;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.LoadError;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import java.util.List;
import java.util.Optional;

/** Which cuda-compat packages a device can use. Each is a newer libcuda over the host's driver. */
public final class ForwardCompatibility {
  private final Device device;
  private final ComputeCapability gpu;
  private final CudaDriver host;

  public ForwardCompatibility(Device device, ComputeCapability gpu, Optional<HostOs> binaryOs) {
    this.device = device;
    this.gpu = gpu;
    Device.Builder alone = device.toBuilder().forwardCompatibility(Optional.empty());
    // Beside a driver's version, a printed CUDA version may already be that of a package.
    if (device.driver().isPresent()) {
      alone.cuda(Optional.empty());
    }
    this.host = new CudaDriver(alone.build(), gpu, binaryOs);
  }

  /** Returns the packages that NVIDIA offers for this GPU and driver, oldest first. */
  public List<Toolkit> offered() {
    if (host.isJetson()) {
      return host.jetPack().map(JetPack::packages).orElse(List.of());
    }
    if (!host.isGiven() || isWindows() || !DataCentreGpus.contains(device.name())) {
      return List.of();
    }
    return CompatibilityPackage.all().stream()
        .filter(it -> it.branches().contains(hostBranch()))
        .map(CompatibilityPackage::cuda)
        .filter(cuda -> gpu.lastDriver().filter(it -> it.cuda().compareTo(cuda) < 0).isEmpty())
        .toList();
  }

  /** Returns why CUDA does not start, or may not, over the package that the device has. */
  public Optional<Problem> problem() {
    // A package replaces libcuda only: the host's kernel driver still has to know the GPU.
    return device.forwardCompatibility().flatMap(cuda -> problem(cuda).or(host::olderThanGpu));
  }

  private Optional<Problem> problem(Toolkit cuda) {

    if (host.isJetson()) {
      return onJetson(cuda);
    }
    if (isWindows()) {
      return doubt(Reason.PACKAGE_FOR_LINUX.of(name(cuda)));
    }
    int own = CudaDriver.branchOf(cuda);
    if (host.isGiven() && own < hostBranch()) {
      return mismatch(Reason.PACKAGE_TOO_OLD.of(name(cuda), host));
    }
    boolean isOwnBranch = host.isGiven() && own == hostBranch();
    if (DataCentreGpus.isConsumer(device.name())) {
      return isOwnBranch
          ? doubt(Reason.PACKAGE_MUST_MATCH.of(name(cuda)))
          : Optional.of(
              Problem.of(
                  Cause.DRIVER_TOO_OLD,
                  LoadError.COMPAT_NOT_SUPPORTED,
                  Reason.PACKAGE_ON_GEFORCE.of(name(cuda))));
    }
    Optional<CompatibilityPackage> known = CompatibilityPackage.of(cuda);
    if (!host.isGiven()
        || isOwnBranch
        || known.filter(it -> it.branches().contains(hostBranch())).isPresent()) {
      return Optional.empty();
    }
    return known.filter(it -> it.refuses(hostBranch())).isPresent()
        ? mismatch(Reason.PACKAGE_FOR_OTHER_BRANCHES.of(name(cuda), known.get().branches(), host))
        : doubt(Reason.PACKAGE_UNTRIED.of(name(cuda), host));
  }

  private Optional<Problem> onJetson(Toolkit cuda) {
    List<JetPack> possible = host.isGiven() ? host.jetPack().stream().toList() : JetPack.of(gpu);
    if (possible.stream().anyMatch(it -> it.cuda().equals(cuda) || it.packages().contains(cuda))) {
      return Optional.empty();
    }
    return host.isBeyondBoard(cuda) || (host.isGiven() && host.reaches(cuda) == Answer.YES)
        ? mismatch(Reason.PACKAGE_NOT_FOR_BOARD.of(name(cuda), host))
        : doubt(Reason.PACKAGE_UNTRIED_ON_BOARD.of(name(cuda)));
  }

  private boolean isWindows() {
    return host.numbering() == HostOs.WINDOWS;
  }

  private int hostBranch() {
    return host.version().map(DriverVersion::branch).orElseGet(host::branch);
  }

  static String name(Toolkit cuda) {
    return "cuda-compat-" + cuda.major() + "-" + cuda.minor();
  }

  private static Optional<Problem> mismatch(Detail detail) {
    return Optional.of(Problem.of(Cause.DRIVER_MISMATCH, LoadError.DRIVER_MISMATCH, detail));
  }

  private static Optional<Problem> doubt(Detail detail) {
    return Optional.of(Problem.of(Cause.UNDOCUMENTED, detail));
  }
}

package dev.kernelfit.rules.oci;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverLibrary;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.CompatibilityPackage;
import dev.kernelfit.core.facts.CudaRelease;
import dev.kernelfit.rules.ContainerMode;
import dev.kernelfit.rules.cuda.CudaDriver;
import dev.kernelfit.rules.judgement.Answer;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Check;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.LoadError;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A libcuda that an input brings, in place of the host's on one device. */
public final class Libcuda {

  private static final Pattern VERSIONED =
      Pattern.compile("libcuda\\.so\\.([1-9]\\d{2,3}(?:\\.\\d{1,3}){1,2})");

  private final GpuBinary file;
  private final DriverLibrary library;
  private final Device host;
  private final Optional<Integer> hostBranch;
  private final Optional<DriverVersion> version;
  private final Optional<Toolkit> cuda;
  private final Optional<Integer> branch;
  private final boolean isForced;

  /** It is forced if the loader finds it first, and not if it waits for the container toolkit. */
  Libcuda(GpuBinary file, Device host, boolean isForced) {
    this.file = file;
    this.library = file.driverLibrary().orElse(DriverLibrary.builder().build());
    this.host = host;
    this.isForced = isForced;
    this.hostBranch = new HostValues(host).branch();
    Matcher name = VERSIONED.matcher(file.location().fileName());
    this.version =
        name.matches() ? Optional.of(DriverVersion.parse(name.group(1))) : Optional.empty();
    this.cuda = library.cuda().or(() -> version.map(DriverVersion::cuda));
    this.branch =
        version
            .map(DriverVersion::branch)
            .or(
                () ->
                    cuda.flatMap(it -> CudaRelease.find(it.major(), it.minor()))
                        .map(CudaRelease::branch));
  }

  /** The toolkit puts a package of a later branch on the path. Under CDI it heeds the note. */
  boolean isUsed(ContainerMode mode) {
    if (isForced) {
      // A Jetson mounts its own files over those of an image, and a driver's own is no change.
      return isJetson()
          ? library.isStub() || library.cuda().isPresent()
          : version.isEmpty() || !version.equals(host.driver());
    }
    if (isJetson()) { // there it goes by the CUDA version in the note
      CudaDriver driver =
          new CudaDriver(host, (ComputeCapability) host.architectures().get(0), file.os());
      return driver.isGiven()
          && library.cuda().filter(it -> driver.reaches(it) == Answer.NO).isPresent();
    }
    return hostBranch.isPresent()
        && version.filter(it -> it.branch() > hostBranch.get()).isPresent()
        && (mode == ContainerMode.LEGACY || !noteRefusesHost());
  }

  private boolean isJetson() {
    return new HostValues(host).isJetson();
  }

  private boolean noteRefusesHost() {
    return !library.hostBranches().isEmpty()
        && hostBranch.filter(it -> !library.hostBranches().contains(it)).isPresent();
  }

  /** Returns the device as programs see it over this library, if that works at all. */
  public Device device() {
    if (cuda.isEmpty() || check().filter(Check::fails).isPresent()) {
      return host;
    }
    // The rules check a package against their table, and its own note knows better.
    boolean tableAgrees =
        library.hostBranches().isEmpty()
            || isJetson()
            || CompatibilityPackage.of(cuda.get())
                .filter(it -> hostBranch.filter(it.branches()::contains).isPresent())
                .isPresent();
    return tableAgrees
        ? host.toBuilder().forwardCompatibility(cuda).build()
        : host.toBuilder().forwardCompatibility(Optional.empty()).cuda(cuda).build();
  }

  /**
   * Returns a check of the rules on {@link #device}, whose notes on packages guess at what is known
   * here.
   */
  public Check noted(Check check) {
    List<Detail> notes = new ArrayList<>(check.judgement().assumptions());
    notes.removeIf(
        note ->
            note.kind() == Assumption.NO_FORWARD_COMPATIBILITY
                || (note.kind() == Assumption.FORWARD_COMPATIBILITY
                    && !library.brands().isEmpty()));
    if (check().isEmpty()) {
      notes.add(Assumption.OWN_LIBCUDA.of(subject()));
    }
    return check.with(check.judgement().withAssumptions(notes));
  }

  private Detail subject() {
    return (isForced ? Reason.LOADER_TAKES : Reason.TOOLKIT_LOADS).of(file.location());
  }

  /** Returns why CUDA does not start over it, or may not. */
  public Optional<Check> check() {
    if (library.isStub()) {
      return refusal(Cause.NO_DRIVER, LoadError.STUB_LIBRARY, Reason.LIBCUDA_IS_STUB.of(subject()));
    } else if (isJetson()) {
      return Optional.empty(); // the rules know which package suits which board
    } else if (cuda.isEmpty()) {
      return doubt(Cause.UNKNOWN_DRIVER, Reason.LIBCUDA_WITHOUT_VERSION.of(subject()));
    } else if (hostBranch.isEmpty()) {
      return doubt(Cause.UNKNOWN_DRIVER, Reason.LIBCUDA_NEEDS_DRIVER.of(subject()));
    }
    String driver = host.driver().map(Object::toString).orElse(hostBranch.get().toString());
    Optional<DriverVersion> exact = host.driver().filter(it -> !it.isBranch());
    boolean isSameBranch = branch.equals(hostBranch);
    if (isSameBranch && (exact.isEmpty() || version.isEmpty())) {
      return doubt(Cause.UNKNOWN_DRIVER, Reason.LIBCUDA_OF_SAME_BRANCH.of(subject()));
    } else if (isSameBranch
        ? exact.get().compareTo(version.get()) > 0
        : branch.filter(own -> own < hostBranch.get()).isPresent()) {
      return refusal(
          Cause.DRIVER_MISMATCH,
          LoadError.DRIVER_MISMATCH,
          Reason.LIBCUDA_TOO_OLD.of(subject(), driver));
    }
    Set<Brand> brands = Brand.of(host);
    if (brands.stream().noneMatch(this::supports)) {
      return refusal(
          Cause.DRIVER_MISMATCH,
          LoadError.COMPAT_NOT_SUPPORTED,
          (brands.stream().allMatch(Brand::isConsumer)
                  ? Reason.LIBCUDA_ON_GEFORCE
                  : Reason.LIBCUDA_ON_OTHER_BRAND)
              .of(subject()));
    } else if (noteRefusesHost()) {
      return refusal(
          Cause.DRIVER_MISMATCH,
          LoadError.DRIVER_MISMATCH,
          Reason.LIBCUDA_FOR_OTHER_BRANCHES.of(subject(), library.hostBranches(), driver));
    }
    // GRID is what old drivers call the other virtual brands.
    return brands.stream().allMatch(it -> supports(it) || it == Brand.GRID)
        ? Optional.empty()
        : doubt(Cause.UNKNOWN_DEVICE, Reason.LIBCUDA_NEEDS_GPU_NAME.of(subject()));
  }

  private boolean supports(Brand brand) {
    return library.brands().isEmpty()
        ? !brand.isConsumer()
        : library.brands().contains(brand.number);
  }

  private Optional<Check> refusal(Cause cause, LoadError error, Detail detail) {
    Fix remove =
        new Fix.Advice(
            "use-host-libcuda",
            isForced
                ? "Take the folder of "
                    + file.name()
                    + " off the library path, or delete that file and its links."
                : "Remove the cuda-compat package, or /usr/local/cuda/compat, from the image.");
    List<Fix> fixes = new ArrayList<>(List.of(remove));
    Optional<DriverVersion> last = new HostValues(host).lastDriver();
    version
        .filter(own -> !isForced && last.stream().allMatch(it -> it.branch() >= own.branch()))
        .ifPresent(own -> fixes.add(new Fix.UpdateDriver(own, last)));
    return Optional.of(Check.atStart(file, Problem.of(cause, error, detail), fixes));
  }

  private Optional<Check> doubt(Cause cause, Detail detail) {
    return Optional.of(Check.atStart(file, Problem.of(cause, detail), List.of()));
  }
}

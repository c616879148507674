package dev.kernelfit.core;

import dev.kernelfit.core.facts.CudaRelease;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A CUDA release, such as 12.4: the toolkit that built a binary, or the newest one that a driver
 * supports. Ordered by major, then minor.
 *
 * <p>A release newer than kernelfit's tables is a valid value. {@link #isKnown} is false for it,
 * and it is taken to continue the newest known one.
 */
public final class Toolkit implements Comparable<Toolkit> {
  // Since CUDA 11.0 (PTX 7.0) the two majors have moved together.
  private static final int PTX_MAJOR_LAG = 4;
  private static final int FIRST_MAJOR_WITH_LTO = 11;

  private static final List<Toolkit> RELEASED =
      CudaRelease.all().stream().filter(CudaRelease::hasToolkit).map(Toolkit::from).toList();

  private final MajorMinor number;

  private Toolkit(MajorMinor number) {
    this.number = number;
  }

  static Toolkit from(CudaRelease release) {
    return new Toolkit(new MajorMinor(release.major(), release.minor()));
  }

  /**
   * Returns the release {@code major.minor}.
   *
   * @throws InvalidInputException if it is older than the newest known and never existed
   */
  public static Toolkit of(int major, int minor) {
    Toolkit toolkit = new Toolkit(new MajorMinor(major, minor));
    if (!toolkit.isKnown() && toolkit.compareTo(from(CudaRelease.newest())) < 0) {
      throw new InvalidInputException("there is no CUDA " + toolkit);
    }
    return toolkit;
  }

  /** Reads {@code 12.4} or {@code cuda12.4}. A patch level, as in 12.4.131, is dropped. */
  public static Toolkit parse(String text) {
    MajorMinor number = MajorMinor.parse(text, "cuda", "a CUDA version; write it like 12.4");
    return of(number.major(), number.minor());
  }

  /** Returns the toolkits that NVIDIA has released, oldest first. */
  public static List<Toolkit> known() {
    return RELEASED;
  }

  static Toolkit firstWith(PtxVersion ptx) {
    for (CudaRelease release : CudaRelease.all()) {
      if (release.ptxIsa().compareTo(ptx) >= 0) {
        return from(release);
      }
    }
    return new Toolkit(new MajorMinor(Math.min(999, ptx.major() + PTX_MAJOR_LAG), ptx.minor()));
  }

  /** Returns 12 for 12.4. */
  public int major() {
    return number.major();
  }

  /** Returns 4 for 12.4. */
  public int minor() {
    return number.minor();
  }

  /** Returns false for a release newer than kernelfit's tables. */
  public boolean isKnown() {
    return release().isPresent();
  }

  /** Returns the ISA version that its nvcc writes, and the newest that its driver compiles. */
  public PtxVersion ptxVersion() {
    return release()
        .map(CudaRelease::ptxIsa)
        .orElseGet(() -> PtxVersion.of(major() - PTX_MAJOR_LAG, minor()));
  }

  /** Returns whether its nvcc compiles for this target. */
  public boolean canBuild(GencodeTarget target) {
    ComputeCapability capability = target.capability();
    if (!capability.isKnown()) {
      return !isKnown();
    }
    return (target.kind() != GencodeTarget.Kind.LTO || major() >= FIRST_MAJOR_WITH_LTO)
        && target.firstToolkit().filter(first -> compareTo(first) >= 0).isPresent()
        && capability.lastToolkit().filter(last -> compareTo(last) > 0).isEmpty();
  }

  /** Returns the known capabilities that its nvcc compiles for, lowest first. */
  public List<ComputeCapability> capabilities() {
    List<ComputeCapability> capabilities = new ArrayList<>(ComputeCapability.known());
    capabilities.removeIf(capability -> !canBuild(GencodeTarget.cubin(capability)));
    return List.copyOf(capabilities);
  }

  /** Returns the machine code that its nvcc builds, beside that target's PTX, when given none. */
  public Optional<GencodeTarget> defaultTarget() {
    return release().flatMap(CudaRelease::defaultTarget).map(GencodeTarget::parse);
  }

  /** Returns the first driver of this release, which is also the first to compile its PTX. */
  public Optional<DriverVersion> firstDriver(HostOs os) {
    return release().map(release -> release.firstDriver(os));
  }

  /**
   * Returns the oldest driver that runs its machine code. From CUDA 11 on that is one floor for the
   * whole major, by minor-version compatibility. Empty for a major newer than the tables.
   */
  public Optional<DriverVersion> minimumDriver(HostOs os) {
    CudaRelease release = release().orElse(CudaRelease.newest());
    if (release.major() != major()) {
      return Optional.empty();
    }
    DriverVersion first = release.firstDriver(os);
    return Optional.of(
        release
            .minorCompatibilityFloor(os)
            .filter(floor -> floor.compareTo(first) < 0)
            .orElse(first));
  }

  private Optional<CudaRelease> release() {
    return CudaRelease.find(major(), minor());
  }

  @Override
  public int compareTo(Toolkit other) {
    return number.compareTo(other.number);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Toolkit that && compareTo(that) == 0;
  }

  @Override
  public int hashCode() {
    return number.hashCode();
  }

  /** Returns {@code 12.4}. */
  @Override
  public String toString() {
    return number.toString();
  }
}

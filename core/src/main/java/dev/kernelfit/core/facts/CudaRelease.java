package dev.kernelfit.core.facts;

import com.google.common.base.Suppliers;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.PtxVersion;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** One row of the table of CUDA releases. Cells are parsed on use, to keep start-up short. */
public final class CudaRelease {
  private static final List<CudaRelease> ALL =
      Table.load("toolkits.tsv").stream().map(CudaRelease::new).toList();

  private final Table.Row row;
  private final int major;
  private final int minor;
  private final int branch;
  private final PtxVersion ptxIsa;
  private final Supplier<Drivers> linux;
  private final Supplier<Drivers> windows;

  private record Drivers(DriverVersion first, Optional<DriverVersion> floor) {}

  private CudaRelease(Table.Row row) {
    this.row = row;
    String version = row.get("toolkit");
    this.major = beforeDot(version);
    this.minor = afterDot(version);
    this.branch = row.number("driver_branch");
    String ptx = row.get("ptx_isa");
    this.ptxIsa = PtxVersion.of(beforeDot(ptx), afterDot(ptx));
    this.linux = Suppliers.memoize(() -> parseDrivers("linux"));
    this.windows = Suppliers.memoize(() -> parseDrivers("windows"));
  }

  private static int beforeDot(String version) {
    return Integer.parseInt(version.substring(0, version.indexOf('.')));
  }

  private static int afterDot(String version) {
    return Integer.parseInt(version.substring(version.indexOf('.') + 1));
  }

  private Drivers parseDrivers(String os) {
    return new Drivers(
        DriverVersion.parse(row.find(os + "_driver").orElse(Integer.toString(branch))),
        row.find("min_" + os + "_minor_compat").map(DriverVersion::parse));
  }

  private Drivers drivers(HostOs os) {
    return (os == HostOs.WINDOWS ? windows : linux).get();
  }

  /** Returns every release, oldest first. */
  public static List<CudaRelease> all() {
    return ALL;
  }

  public static CudaRelease newest() {
    return ALL.get(ALL.size() - 1);
  }

  public static Optional<CudaRelease> find(int major, int minor) {
    for (CudaRelease release : ALL) {
      if (release.major == major && release.minor == minor) {
        return Optional.of(release);
      }
    }
    return Optional.empty();
  }

  /** Returns the newest release whose driver branch is at most this driver's leading number. */
  public static CudaRelease ofDriver(int leadingNumber) {
    CudaRelease found = ALL.get(0);
    for (CudaRelease release : ALL) {
      if (release.branch <= leadingNumber) {
        found = release;
      }
    }
    return found;
  }

  public int major() {
    return major;
  }

  public int minor() {
    return minor;
  }

  public int branch() {
    return branch;
  }

  public int lastDriverNumber() {
    return row.number("last_driver_number");
  }

  /** Returns false for a level that drivers report, but no toolkit was released for. */
  public boolean hasToolkit() {
    return row.isYes("released");
  }

  public PtxVersion ptxIsa() {
    return ptxIsa;
  }

  public Optional<String> defaultTarget() {
    return row.find("default_arch");
  }

  /** Returns the first driver of this release, or its branch where none is published. */
  public DriverVersion firstDriver(HostOs os) {
    return drivers(os).first();
  }

  /** Returns the floor that minor-version compatibility sets, from CUDA 11 on. */
  public Optional<DriverVersion> minorCompatibilityFloor(HostOs os) {
    return drivers(os).floor();
  }

  /** Returns the lower Windows floor that some of NVIDIA's documents give. */
  public Optional<DriverVersion> disputedWindowsFloor() {
    return row.find("windows_doubt_from").map(DriverVersion::parse);
  }
}

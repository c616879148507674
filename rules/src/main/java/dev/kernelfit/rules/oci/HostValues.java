package dev.kernelfit.rules.oci;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.facts.CudaRelease;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the host's NVML may say of a device: one map for each case that could matter. */
final class HostValues {
  private static final String LATER_CUDA = "99";
  private static final int MOST_VERSIONS_TRIED = 16;

  private record Driver(String cuda, String version) {}

  private final Device device;

  HostValues(Device device) {
    this.device = device;
  }

  /** Returns the branch of the host's driver, unless nothing is known of that. */
  Optional<Integer> branch() {
    return device
        .driver()
        .map(DriverVersion::branch)
        .or(
            () ->
                device
                    .cuda()
                    .map(
                        it -> CudaRelease.find(it.major(), it.minor()).orElse(CudaRelease.newest()))
                    .map(CudaRelease::branch));
  }

  boolean isJetson() {
    return !device.architectures().isEmpty()
        && device.architectures().stream()
            .allMatch(it -> it instanceof ComputeCapability gpu && gpu.isTegra());
  }

  Optional<DriverVersion> lastDriver() {
    return device.architectures().stream()
        .flatMap(
            it -> it instanceof ComputeCapability gpu ? gpu.lastDriver().stream() : Stream.empty())
        .min(Comparator.naturalOrder());
  }

  /** As everywhere, a device without a driver is taken to have the newest that supports it. */
  List<Map<String, String>> likely(Constraint constraint) {
    return on(likelyDrivers(constraint));
  }

  List<Map<String, String>> possible(Constraint constraint) {
    return branch().isPresent()
        ? likely(constraint)
        : on(
            CudaRelease.all().stream()
                .flatMap(it -> drivers(it.branch(), constraint).stream())
                .toList());
  }

  List<Map<String, String>> onOneDriver(Constraint constraint) {
    return on(likelyDrivers(constraint).subList(0, 1));
  }

  private List<Driver> likelyDrivers(Constraint constraint) {
    return drivers(
        branch()
            .or(() -> lastDriver().map(DriverVersion::branch))
            .orElse(CudaRelease.newest().branch()),
        constraint);
  }

  private List<Driver> drivers(int branch, Constraint constraint) {
    CudaRelease release = CudaRelease.ofDriver(branch);
    List<String> cudas = new ArrayList<>();
    cudas.add(device.cuda().map(Object::toString).orElse(release.major() + "." + release.minor()));
    if (device.cuda().isEmpty() && device.driver().filter(it -> !it.isKnown()).isPresent()) {
      cudas.add(LATER_CUDA);
    }
    List<String> versions =
        device
            .driver()
            .filter(it -> !it.isBranch())
            .map(it -> List.of(it.toString()))
            .orElseGet(() -> versionsOf(branch, release, constraint));
    return cudas.stream()
        .flatMap(cuda -> versions.stream().map(it -> new Driver(cuda, it)))
        .toList();
  }

  /** Returns a branch's two ends, and its versions that the constraint names. */
  private static List<String> versionsOf(int branch, CudaRelease release, Constraint constraint) {
    String first = release.firstDriver(HostOs.LINUX).toString();
    List<String> versions = new ArrayList<>();
    versions.add(first.startsWith(branch + ".") ? first : branch + ".0.1");
    versions.add(branch + ".999");
    Pattern.compile("\\b" + branch + "\\.[1-9]\\d{0,2}(?:\\.\\d{1,3})?")
        .matcher(constraint.expression())
        .results()
        .map(MatchResult::group)
        .limit(MOST_VERSIONS_TRIED)
        .forEach(versions::add);
    return versions;
  }

  private List<Map<String, String>> on(List<Driver> drivers) {
    List<String> gpus = device.architectures().stream().map(Architecture::toString).toList();
    List<Map<String, String>> cases = new ArrayList<>();
    for (Driver driver : drivers) {
      for (String gpu : gpus.isEmpty() ? List.of("1.0", LATER_CUDA) : gpus) {
        for (Brand brand : Brand.of(device)) {
          cases.add(
              Map.of(
                  "cuda",
                  driver.cuda(),
                  "driver",
                  driver.version(),
                  "arch",
                  gpu,
                  "brand",
                  brand.name()));
        }
      }
    }
    return cases;
  }
}

package dev.kernelfit.rules.engine;

import com.google.common.base.Strings;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GfxArchitecture;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.RocmVersion;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.facts.GpuLibrary;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.core.facts.LibraryName;
import dev.kernelfit.rules.hip.GfxOverride;
import dev.kernelfit.rules.judgement.Check;
import dev.kernelfit.rules.judgement.Reason;
import dev.kernelfit.rules.libraries.Application;
import dev.kernelfit.rules.libraries.DeclaredNeeds;
import dev.kernelfit.rules.libraries.Dependency;
import dev.kernelfit.rules.libraries.Dependency.State;
import java.util.List;
import java.util.Optional;

/** What ROCm's libraries need beyond code for the GPU. */
final class RocmLibraries {
  private static final String ROCBLAS_FOLDER = "ROCBLAS_TENSILE_LIBPATH";

  private RocmLibraries() {}

  /** The HIP runtime's number is its ROCm's major, so a machine has that of its own ROCm only. */
  static Optional<Check> runtime(GpuBinary file, List<Dependency> needs, Device device) {
    for (Dependency need : device.rocm().isPresent() ? needs : List.<Dependency>of()) {
      RocmVersion rocm = device.rocm().orElseThrow();
      Optional<Integer> major =
          need.known()
              .map(GpuLibrary::name)
              .filter(name -> name.stem().equals("amdhip"))
              .flatMap(LibraryName::major);
      if (need.state() == State.ELSEWHERE && major.isPresent() && major.get() != rocm.major()) {

        return Optional.of(
            Check.stopped(
                file,
                major.get() > rocm.major() ? Cause.DRIVER_TOO_OLD : Cause.MISSING_LIBRARY,
                Reason.OTHER_ROCM.of(need.name(), major.get(), rocm),
                new Fix.Advice("use-other-build", "Use a build for ROCm " + rocm.major() + "."),
                new Fix.Advice("install-library", "Install ROCm " + major.get() + ".")));
      }
    }
    return Optional.empty();
  }

  /** rocBLAS aborts without a file for the processor, whatever code the library itself has. */
  static Optional<Check> rocblas(GpuBinary file, Application application, Device device) {
    if (device.vendor() != Vendor.AMD
        || DeclaredNeeds.nameOf(file).filter(name -> name.stem().equals("rocblas")).isEmpty()) {
      return Optional.empty();
    }
    List<String> served = processorsNear(file, application.dataFiles());
    List<String> wanted =
        device.architectures().stream()
            .map(gpu -> GfxOverride.effectiveProcessor(device, (GfxArchitecture) gpu))
            .distinct()
            .toList();
    List<String> lacking = wanted.stream().filter(it -> !served.contains(it)).toList();
    boolean mayBeElsewhere =
        !application.isSelfContained()
            && (served.isEmpty() || device.environment().containsKey(ROCBLAS_FOLDER));
    if (lacking.isEmpty() || served.contains("") || mayBeElsewhere) {
      return Optional.empty();
    }

    return Optional.of(
        Check.stopped(
            file,
            lacking.size() < wanted.size() ? Cause.UNKNOWN_DEVICE : Cause.MISSING_LIBRARY,
            (served.isEmpty() ? Reason.NO_TENSILE_FILES : Reason.OTHER_TENSILE_FILES)
                .of(lacking.get(0), served),
            new Fix.Advice(
                "install-library",
                "Use a rocBLAS whose folder rocblas/library has the files for "
                    + lacking.get(0)
                    + ".")));
  }

  /** Distributions move the folder, so it is the nearest one that is not another library's. */
  private static List<String> processorsNear(GpuBinary library, List<String> dataFiles) {
    List<String> files =
        dataFiles.stream()
            .filter(name -> KnownFiles.rocblasProcessor(name).isPresent())
            .filter(name -> !KnownFiles.isOfOtherTensileUser(name))
            .toList();
    int nearest = files.stream().mapToInt(it -> sharedFolder(library.name(), it)).max().orElse(0);
    return files.stream()
        .filter(name -> sharedFolder(library.name(), name) == nearest)
        .flatMap(name -> KnownFiles.rocblasProcessor(name).stream())
        .distinct()
        .sorted()
        .toList();
  }

  private static int sharedFolder(String a, String b) {
    return Strings.commonPrefix(a, b).replace('\\', '/').lastIndexOf('/');
  }
}

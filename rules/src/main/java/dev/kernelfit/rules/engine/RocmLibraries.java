package dev.kernelfit.rules.engine;

import static java.util.Comparator.naturalOrder;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GfxArchitecture;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.RocmVersion;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.core.facts.LibraryName;
import dev.kernelfit.rules.Need;
import dev.kernelfit.rules.hip.GfxOverride;
import dev.kernelfit.rules.hip.RocmNeeds;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Check;
import dev.kernelfit.rules.judgement.Choice;
import dev.kernelfit.rules.judgement.Reason;
import dev.kernelfit.rules.libraries.Application;
import dev.kernelfit.rules.libraries.DeclaredNeeds;
import dev.kernelfit.rules.libraries.Dependency;
import dev.kernelfit.rules.libraries.Dependency.State;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What ROCm's libraries need beyond code for the GPU. */
public final class RocmLibraries {
  private static final String ROCBLAS_FOLDER = "ROCBLAS_TENSILE_LIBPATH";

  // The HIP runtime's number was its ROCm's major until ROCm 10, which followed 7.14 and kept it.
  private static final int LAST_HIP = 7;
  private static final int LAST_KNOWN_ROCM = 10;

  private RocmLibraries() {}

  /** Returns the HIP runtime of the inputs that runs a file. Loose code has that of its image. */
  static Optional<GpuBinary> ownRuntime(GpuBinary file, Application application) {
    Stream<GpuBinary> candidates =
        file.linkage().isEmpty() && application.image().isPresent()
            ? application.reached().stream()
            : application.dependencies(file).stream().flatMap(need -> need.found().stream());
    return candidates
        .filter(it -> it.libraryName().filter(name -> name.startsWith("libamdhip64")).isPresent())
        .findFirst();
  }

  /** Returns the device as it is under that runtime, whose file name may tell its release. */
  static Device under(GpuBinary runtime, Device device) {
    return device.toBuilder()
        .rocm(
            LibraryName.parse(runtime.location().fileName())
                .map(LibraryName::version)
                .filter(version -> version.size() > 1)
                .map(version -> RocmVersion.of(version.get(0), version.get(1))))
        .build();
  }

  /**
   * Returns the oldest ROCm that the machine needs for this verdict's files, if one is known to do.
   */
  public static Optional<RocmVersion> minimum(FileVerdict verdict) {
    if (verdict.allChecks().get(0).judgement().assumptions().stream()
        .anyMatch(it -> it.kind() == Assumption.OWN_ROCM)) {
      return Optional.empty();
    }
    List<Choice> choices =
        verdict.checks().stream().flatMap(it -> it.judgement().choices().stream()).toList();
    Stream<RocmVersion> ofCode =
        Streams.stream(Iterables.filter(verdict.device().architectures(), GfxArchitecture.class))
            .flatMap(gpu -> RocmNeeds.of(choices, gpu.processor()).stream());
    Stream<RocmVersion> ofRuntime =
        verdict.needs().stream()
            .filter(need -> need.source() == Need.Source.MACHINE)
            .flatMap(need -> hipNumber(need.name()).stream())
            .map(number -> RocmVersion.of(number, 0));
    return Stream.concat(ofCode, ofRuntime).max(naturalOrder());
  }

  private static Optional<Integer> hipNumber(String library) {
    return LibraryName.parse(library)
        .filter(name -> name.stem().equals("amdhip"))
        .flatMap(LibraryName::major);
  }

  /** A machine has the HIP runtime of its own ROCm only, and that ROCm has to know the GPU. */
  static Optional<Check> runtime(GpuBinary file, List<Dependency> needs, Device device) {
    for (Dependency need : needs) {
      int number = need.state() == State.ELSEWHERE ? hipNumber(need.name()).orElse(0) : 0;
      Optional<RocmVersion> other =
          device.rocm().filter(rocm -> number > 0 && !mayHave(rocm, number));
      if (other.isPresent()) {
        return Optional.of(
            Check.stopped(
                file,
                number > Math.min(other.get().major(), LAST_HIP)
                    ? Cause.DRIVER_TOO_OLD
                    : Cause.MISSING_LIBRARY,
                Reason.OTHER_ROCM.of(need.name(), number, other.get()),
                new Fix.Advice(
                    "use-other-build", "Use a build for ROCm " + other.get().major() + "."),
                new Fix.Advice("install-library", "Install ROCm " + number + ".")));
      }
      if (number > 0 && number < LAST_HIP && device.rocm().isEmpty()) {
        return laterGpu(file, need.name(), number, device);
      }
    }
    return Optional.empty();
  }

  /**
   * Where no ROCm is given, the last of the runtime's major is the best that the machine can have.
   */
  private static Optional<Check> laterGpu(
      GpuBinary file, String runtime, int major, Device device) {
    return Streams.stream(Iterables.filter(device.architectures(), GfxArchitecture.class))
        .limit(device.architectures().size() == 1 ? 1 : 0)
        .map(gpu -> GfxOverride.effectiveProcessor(device, gpu))
        .flatMap(
            gpu ->
                RocmNeeds.processorProblem(gpu, Optional.of(RocmVersion.of(major, 99))).stream()
                    .map(
                        it ->
                            Check.stopped(
                                file,
                                it.cause(),
                                Reason.ROCM_PREDATES_GPU.of(runtime, major, gpu),
                                new Fix.Advice(
                                    "use-other-build",
                                    "Use a build for a ROCm after " + major + "."))))
        .findFirst();
  }

  private static boolean mayHave(RocmVersion rocm, int number) {
    return rocm.major() > LAST_KNOWN_ROCM
        ? number >= LAST_HIP
        : number == Math.min(rocm.major(), LAST_HIP);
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

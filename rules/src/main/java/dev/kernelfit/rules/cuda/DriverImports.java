package dev.kernelfit.rules.cuda;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.DriverFunctions;
import dev.kernelfit.core.facts.JetPack;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.judgement.Check;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.Judgement;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import dev.kernelfit.rules.libraries.Imports;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What the functions that a file imports from libcuda ask of the driver. */
public final class DriverImports {
  private DriverImports() {}

  /** Judges the newest of these functions, if any sets a floor. */
  public static Optional<Check> judge(
      GpuBinary file, List<String> functions, Optional<Detail> when, Device device) {
    return functions.stream()
        .flatMap(it -> DriverFunctions.firstRelease(it).stream())
        .max(naturalOrder())
        .flatMap(
            release ->
                Streams.stream(Iterables.filter(device.architectures(), ComputeCapability.class))
                    .map(gpu -> judge(file, functions, release, when, device, gpu))
                    .min(comparing(Check::outcome, Outcome.BY_SEVERITY)));
  }

  private static Check judge(
      GpuBinary file,
      List<String> functions,
      Toolkit release,
      Optional<Detail> when,
      Device device,
      ComputeCapability gpu) {
    CudaDriver driver = new CudaDriver(device, gpu, file.os());
    Optional<DriverVersion> minimum =
        new DriverNeeds(Set.of(), Set.of(release)).driver(gpu, driver.numbering());
    List<String> newest =
        functions.stream()
            .filter(it -> DriverFunctions.firstRelease(it).equals(Optional.of(release)))
            .toList();
    String named = Words.firstOf(newest, Imports.MOST_NAMED);
    Judgement judgement =
        switch (driver.reaches(release)) {
          case YES -> Judgement.loading();
          case NO ->
              Judgement.stoppedBy(
                  Problem.of(
                      Cause.DRIVER_TOO_OLD,
                      Reason.NEWER_DRIVER_FUNCTION.of(named, release, driver.asKnown(), when)));
          case OPEN ->
              Judgement.stoppedBy(
                  Problem.of(
                      Cause.UNKNOWN_DRIVER,
                      Reason.NEWER_DRIVER_FUNCTION.of(
                          named, release, Reason.AND_VAGUE_DRIVER.of(driver), Optional.empty())));
        };
    List<Fix> fixes = new ArrayList<>();
    if (driver.isJetson()) {
      JetPack.of(gpu).stream()
          .filter(it -> it.cuda().compareTo(release) >= 0)
          .limit(1)
          .forEach(it -> fixes.add(new Fix.UpdateJetPack(it.name(), it.cuda())));
    } else {
      minimum.ifPresent(it -> fixes.add(new Fix.UpdateDriver(it, gpu.lastDriver())));
    }
    new ForwardCompatibility(device, gpu, file.os())
        .offered().stream()
            .filter(it -> it.compareTo(release) >= 0)
            .limit(1)
            .forEach(it -> fixes.add(new Fix.InstallForwardCompatibility(it)));
    fixes.add(new Fix.Advice("use-other-build", "Use a build for a CUDA before " + release + "."));
    return Check.of(file, judgement.withMinimumDriver(minimum), () -> fixes);
  }
}

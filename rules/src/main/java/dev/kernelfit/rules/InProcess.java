package dev.kernelfit.rules;

import static java.util.Comparator.comparing;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.rules.code.DeviceProfiles;
import dev.kernelfit.rules.engine.Engine;
import dev.kernelfit.rules.engine.FileVerdict;
import dev.kernelfit.rules.judgement.Check;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import dev.kernelfit.rules.libraries.ImmutableWorkload;
import java.util.List;
import java.util.Optional;

/** The way from {@code Preflight} to the engine. Not API, and left out of the Javadoc. */
public final class InProcess {
  private InProcess() {}

  /**
   * Returns the worst verdict of a library on the GPUs that it is for.
   *
   * @param found all that the system's loader finds for it, with a link for each name that it asks
   *     for
   */
  public static ApplicationVerdict check(Inventory library, Inventory found, Machine machine) {
    boolean isOneLibrary =
        library.binaries().stream()
            .anyMatch(it -> it.name().equals(library.name()) && it.linkage().isPresent());
    Engine engine =
        new Engine(
            List.of(library),
            ImmutableWorkload.builder()
                .addLibraryPath(found)
                .isSelfContained(true)
                .hasSystem(true)
                .entries(isOneLibrary ? List.of(library.name()) : List.of())
                .build());
    List<Unread> unread =
        engine.skipped().stream()
            .map(Engine.Skipped::file)
            .filter(it -> it.kind() != Unread.Kind.HARMLESS)
            .toList();
    List<ApplicationVerdict> verdicts =
        machine.devices().stream()
            .map(DeviceProfiles::of)
            .distinct()
            .map(gpu -> new ApplicationVerdict(library.name(), engine.judge(gpu), unread))
            .toList();
    return verdicts.stream()
        .filter(it -> !it.cause().equals(Optional.of(Cause.WRONG_VENDOR)))
        .max(comparing(ApplicationVerdict::outcome, Outcome.BY_SEVERITY))
        .or(() -> machine.failures().stream().findFirst().map(it -> without(library.name(), it)))
        .orElseGet(() -> verdicts.get(0));
  }

  private static ApplicationVerdict without(String name, Machine.Failure gpu) {
    GpuBinary file = GpuBinary.builder(Location.of(name)).build();
    List<Check> failure =
        List.of(
            Check.atStart(
                file,
                Problem.of(gpu.cause(), Reason.MACHINE_REPORTS.of(gpu.explanation())),
                List.of()));
    FileVerdict verdict = Engine.alone(file, Device.builder("no GPU", Vendor.OTHER).build());
    return new ApplicationVerdict(name, List.of(verdict.about(failure, failure)), List.of());
  }
}

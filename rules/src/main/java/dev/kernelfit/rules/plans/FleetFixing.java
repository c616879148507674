package dev.kernelfit.rules.plans;

import static java.util.Comparator.comparingInt;

import com.google.common.collect.Maps;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.facts.GpuLibrary;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.rules.Build;
import dev.kernelfit.rules.FleetFix;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Verdict;
import dev.kernelfit.rules.code.DeviceProfiles;
import dev.kernelfit.rules.code.Platform;
import dev.kernelfit.rules.code.Possibilities;
import dev.kernelfit.rules.engine.Engine;
import dev.kernelfit.rules.fixes.FixSearch;
import dev.kernelfit.rules.fixes.JointFixes;
import dev.kernelfit.rules.fixes.Rebuilds;
import dev.kernelfit.rules.hip.GfxModes;
import dev.kernelfit.rules.judgement.Problem;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Plans one rebuild of a binary for a whole fleet, and tries it out on every device. */
public final class FleetFixing {

  private static final Set<Cause> DOUBTS_THAT_A_BUILD_SETTLES =
      Set.of(Cause.UNKNOWN_TOOLKIT, Cause.UNKNOWN_DEVICE);

  private final GpuBinary binary;
  private final List<Device> fleet;
  private final List<Device> kinds;
  private final Wishes wishes;

  /** Devices of another vendor or host need another binary, and play no part. */
  public FleetFixing(GpuBinary binary, List<Device> fleet, Wishes wishes) {
    this.binary = FixSearch.withoutRepeats(binary);
    this.fleet = fleet;
    this.wishes = wishes;
    this.kinds =
        fleet.stream()
            .map(DeviceProfiles::of)
            .distinct()
            .filter(device -> new Platform(this.binary, device).mismatch().isEmpty())
            .toList();
  }

  public Optional<FleetFix> fix() {
    if (binary.doubt().isPresent()
        || Rebuilds.isBarePtx(binary)
        || kinds.stream().noneMatch(this::needsFix)) {
      return Optional.empty();
    }

    FleetToolkit choice = FleetToolkit.choose(binary, ofVendor(Vendor.NVIDIA), wishes);
    Optional<Toolkit> change =
        choice.toolkit().filter(it -> !FleetToolkit.of(binary).equals(Optional.of(it)));
    List<Target> added = missingTargets(rebuilt(change, List.of()), choice.toolkit());

    // A toolkit that was never named stays unnamed if any will do.
    if (rebuilt(Optional.empty(), added).filter(this::loadsEverywhere).isPresent()
        && wishes.toolkit().isEmpty()) {
      return result(Optional.empty(), added, List.of());
    }
    Optional<FleetFix> planned = result(change, added, choice.separateBuilds());
    if (choice.separateBuilds().isEmpty() || wishes.toolkit().isPresent()) {
      return planned;
    }

    // Drivers have to change either way, and the binary's PTX may already serve the newest GPUs.
    List<Target> ownAdded = missingTargets(Optional.of(binary), FleetToolkit.of(binary));
    return Stream.of(result(Optional.empty(), ownAdded, choice.separateBuilds()), planned)
        .flatMap(Optional::stream)
        .min(
            comparingInt((FleetFix it) -> it.unserved().size())
                .thenComparingInt(FleetFixing::changedDevices));
  }

  private static int changedDevices(FleetFix result) {
    return result.furtherSteps().values().stream().mapToInt(List::size).sum();
  }

  private boolean needsFix(Device device) {
    Cancellation.stopIfInterrupted();
    Optional<Problem> problem = Possibilities.judge(binary, device).problem();
    return problem
        .filter(it -> !it.isDoubt() || DOUBTS_THAT_A_BUILD_SETTLES.contains(it.cause()))
        .isPresent();
  }

  private List<Device> ofVendor(Vendor vendor) {
    return kinds.stream().filter(device -> device.vendor() == vendor).toList();
  }

  private Optional<GpuBinary> rebuilt(Optional<Toolkit> toolkit, List<Target> added) {
    // A new toolkit may have none of the old targets, so it gets the new ones at once.
    List<Target> cuda = added.stream().filter(it -> it.vendor() == Vendor.NVIDIA).toList();
    Optional<GpuBinary> rebuilt =
        toolkit.isPresent()
            ? Rebuilds.withToolkit(binary, toolkit.get(), cuda)
            : Optional.of(binary);
    for (Target target : added) {
      if (toolkit.isEmpty() || !cuda.contains(target)) {
        rebuilt = rebuilt.flatMap(it -> Rebuilds.withTarget(it, target));
      }
    }
    return rebuilt;
  }

  /** A device that has machine code, and only an unfit driver or setting, needs no more. */
  private List<Target> missingTargets(Optional<GpuBinary> base, Optional<Toolkit> toolkit) {
    List<Device> lacking = new ArrayList<>();
    for (Device device : kinds.stream().flatMap(FleetFixing::eachArchitecture).toList()) {
      Device ideal =
          FleetToolkit.withoutDriver(device).toBuilder()
              .rocm(Optional.empty())
              .environment(Maps.filterKeys(device.environment(), GfxModes.XNACK_VARIABLE::equals))
              .earlierGpus(List.of())
              .build();
      boolean isServed =
          base.filter(it -> loads(it, device) || outcome(it, ideal) == Outcome.NATIVE).isPresent();
      if (!isServed) {
        lacking.add(ideal);
      }
    }
    return new FleetPlanning(lacking, FleetToolkit.with(wishes, toolkit))
        .plan().builds().stream().flatMap(build -> build.targets().stream()).toList();
  }

  private static Stream<Device> eachArchitecture(Device device) {
    return device.architectures().stream()
        .map(it -> device.toBuilder().architectures(List.of(it)).build());
  }

  private Optional<FleetFix> result(
      Optional<Toolkit> toolkit, List<Target> added, List<Build> separateBuilds) {
    Optional<GpuBinary> rebuilt = rebuilt(toolkit, added);
    if (rebuilt.isEmpty()) {
      return Optional.empty();
    }

    Map<Device, Optional<Fix>> stepByKind = new LinkedHashMap<>();
    for (Device kind : kinds) {
      // Another toolkit brings other libraries. Without one, their driver floors stay.
      if (toolkit.isEmpty() && binary.linkage().isPresent()) {
        Verdict withNeeds = Engine.alone(rebuilt.get(), kind);
        if (!withNeeds.loads()) {
          stepByKind.put(kind, JointFixes.firstWithoutRebuild(withNeeds.fixes()));
        }
      } else if (!loads(rebuilt.get(), kind)) {
        stepByKind.put(kind, JointFixes.firstWithoutRebuild(FixSearch.find(rebuilt.get(), kind)));
      }
    }
    Map<Fix, List<Device>> steps = new LinkedHashMap<>();
    List<Device> unserved = new ArrayList<>();
    for (Device device : fleet) {
      Optional<Fix> step = stepByKind.get(DeviceProfiles.of(device));
      if (step != null) {
        step.map(it -> steps.computeIfAbsent(it, unused -> new ArrayList<>()))
            .orElse(unserved)
            .add(device);
      }
    }

    boolean helpsNone =
        kinds.stream()
            .filter(this::needsFix)
            .allMatch(kind -> stepByKind.containsKey(kind) && stepByKind.get(kind).isEmpty());
    return helpsNone || (toolkit.isEmpty() && added.isEmpty() && steps.isEmpty())
        ? Optional.empty()
        : Optional.of(
            new FleetFix(
                rebuilt.get().targets(),
                added.stream().sorted(Target.order()).toList(),
                binary.targets().stream()
                    .filter(it -> !rebuilt.get().targets().contains(it))
                    .toList(),
                toolkit.map(it -> alike(it, added, rebuilt.get())).orElse(List.of()),
                steps,
                unserved,
                separateBuilds,
                binary
                    .libraryName()
                    .flatMap(GpuLibrary::named)
                    .flatMap(GpuLibrary::vendor)
                    .isPresent()));
  }

  /** Where none was named, every toolkit that does as well as the chosen one is an answer. */
  private List<Toolkit> alike(Toolkit chosen, List<Target> added, GpuBinary rebuilt) {
    if (FleetToolkit.of(binary).isPresent()
        || wishes.toolkit().isPresent()
        || !loadsEverywhere(rebuilt)) {
      return List.of(chosen);
    }
    return Toolkit.known().stream()
        .filter(
            toolkit ->
                rebuilt(Optional.of(toolkit), added)
                    .filter(it -> it.targets().equals(rebuilt.targets()) && loadsEverywhere(it))
                    .isPresent())
        .toList();
  }

  private boolean loadsEverywhere(GpuBinary rebuilt) {
    return kinds.stream().allMatch(device -> loads(rebuilt, device));
  }

  private static boolean loads(GpuBinary binary, Device device) {
    return outcome(binary, device).loads();
  }

  private static Outcome outcome(GpuBinary binary, Device device) {
    Cancellation.stopIfInterrupted();
    return Possibilities.judge(binary, device).outcome();
  }
}

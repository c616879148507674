package dev.kernelfit.rules.plans;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.Toolkits;
import dev.kernelfit.rules.Build;
import dev.kernelfit.rules.fixes.Rebuilds;
import java.util.List;
import java.util.Optional;

/**
 * The toolkit with which to rebuild a binary for a fleet of NVIDIA GPUs.
 *
 * @param separateBuilds the plan, if no one toolkit suits the fleet's present drivers
 */
record FleetToolkit(Optional<Toolkit> toolkit, List<Build> separateBuilds) {
  /** Keeps the binary's own toolkit if that will do, and else as many of its targets as can be. */
  static FleetToolkit choose(GpuBinary binary, List<Device> devices, Wishes wishes) {
    // A driver that no build suits has to change anyway, so it limits nothing.
    List<Device> hopeless = new FleetPlanning(devices, wishes).plan().unserved();
    List<Device> fleet =
        devices.stream().map(it -> hopeless.contains(it) ? withoutDriver(it) : it).toList();
    List<Build> builds = new FleetPlanning(fleet, wishes).plan().builds();
    if (builds.isEmpty()) {
      return new FleetToolkit(Optional.empty(), List.of());
    }

    boolean isSplit = builds.size() > 1;
    List<Build> single =
        isSplit
            ? new FleetPlanning(fleet.stream().map(FleetToolkit::withoutDriver).toList(), wishes)
                .plan()
                .builds()
            : builds;
    List<Toolkit> able = single.get(single.size() - 1).toolkits();
    int most = able.stream().mapToInt(it -> Rebuilds.targetsKept(binary, it)).max().orElse(0);
    List<Toolkit> best =
        able.stream().filter(it -> Rebuilds.targetsKept(binary, it) == most).toList();

    // The newest writes the PTX that fewest drivers take, so what it needs is enough for any.
    Optional<Toolkit> own = of(binary);
    Optional<Toolkit> chosen =
        own.isEmpty() && !isSplit
            ? best.stream().reduce((older, newer) -> newer)
            : Toolkits.nearest(best, own);
    boolean ownWillDo =
        own.isPresent()
            && wishes.toolkit().isEmpty()
            && new FleetPlanning(fleet, with(wishes, own)).plan().unserved().isEmpty();
    return ownWillDo
        ? new FleetToolkit(own, List.of())
        : new FleetToolkit(chosen, isSplit ? builds : List.of());
  }

  /** Returns the binary's toolkit, unless its flags leave that open. */
  static Optional<Toolkit> of(GpuBinary binary) {
    return binary.possibilities().stream().map(Toolkits::newestIn).distinct().count() > 1
        ? Optional.empty()
        : Toolkits.newestIn(binary);
  }

  /** Returns the wishes for machine code from this toolkit. */
  static Wishes with(Wishes wishes, Optional<Toolkit> toolkit) {
    return new Wishes(toolkit, false, wishes.exactTargets(), wishes.features());
  }

  static Device withoutDriver(Device device) {
    return device.toBuilder()
        .driver(Optional.empty())
        .cuda(Optional.empty())
        .forwardCompatibility(Optional.empty())
        .build();
  }
}

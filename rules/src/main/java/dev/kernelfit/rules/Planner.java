package dev.kernelfit.rules;

import com.google.common.collect.Sets;
import dev.kernelfit.core.ComputeCapability.Feature;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.rules.plans.Auditing;
import dev.kernelfit.rules.plans.FleetFixing;
import dev.kernelfit.rules.plans.FleetPlanning;
import dev.kernelfit.rules.plans.Wishes;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Chooses what to build for a fleet: by default the smallest set of targets that runs as machine
 * code on every device, plus PTX for future GPUs.
 *
 * <pre>{@code
 * Plan plan = Planner.forFleet(devices).withToolkit(Toolkit.parse("12.4")).plan();
 * }</pre>
 *
 * <p>Immutable: each {@code with} method returns a new planner.
 */
public final class Planner {
  private final List<Device> fleet;
  private final Wishes wishes;

  private Planner(List<Device> fleet, Wishes wishes) {
    this.fleet = fleet;
    this.wishes = wishes;
  }

  /** Starts a plan for these devices. Their drivers, where known, limit the toolkits. */
  public static Planner forFleet(List<Device> fleet) {
    return new Planner(List.copyOf(fleet), new Wishes(Optional.empty(), true, false, Set.of()));
  }

  /** Uses only this toolkit. Devices that it cannot serve end up in {@link Plan#unserved}. */
  public Planner withToolkit(Toolkit toolkit) {
    return new Planner(
        fleet,
        new Wishes(
            Optional.of(toolkit), wishes.futurePtx(), wishes.exactTargets(), wishes.features()));
  }

  /** Leaves out the PTX for future GPUs. */
  public Planner withoutPtx() {
    return new Planner(
        fleet, new Wishes(wishes.toolkit(), false, wishes.exactTargets(), wishes.features()));
  }

  /** Gives each GPU machine code for its own architecture, where a lower one would do. */
  public Planner withExactTargets() {
    return new Planner(
        fleet, new Wishes(wishes.toolkit(), wishes.futurePtx(), true, wishes.features()));
  }

  /** Gives each NVIDIA GPU that has this feature code that can use it. */
  public Planner withFeature(Feature feature) {
    Set<Feature> features = Sets.union(wishes.features(), Set.of(feature)).immutableCopy();
    return new Planner(
        fleet, new Wishes(wishes.toolkit(), wishes.futurePtx(), wishes.exactTargets(), features));
  }

  /**
   * Returns the fewest builds that serve the fleet.
   *
   * @throws java.util.concurrent.CancellationException if the thread is interrupted
   */
  public Plan plan() {
    return new FleetPlanning(fleet, wishes).plan();
  }

  /**
   * Returns one rebuild that makes the binary load on the whole fleet, whether or not its toolkit
   * is known. Empty if it loads already, or if no rebuild is known to help. Devices of another
   * vendor or host are ignored.
   *
   * @throws java.util.concurrent.CancellationException if the thread is interrupted
   */
  public Optional<FleetFix> fix(GpuBinary binary) {
    return new FleetFixing(binary, fleet, wishes).fix();
  }

  /**
   * Compares an existing binary's targets with what the fleet needs. Drivers and hosts play no part
   * in that; {@link Compat} judges them.
   *
   * @throws java.util.concurrent.CancellationException if the thread is interrupted
   */
  public TargetAudit audit(GpuBinary binary) {
    return Auditing.audit(binary, fleet, wishes);
  }
}

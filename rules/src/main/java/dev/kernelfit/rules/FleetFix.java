package dev.kernelfit.rules;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.rules.wording.FleetAdvice;
import java.util.List;
import java.util.Map;

/**
 * One rebuild that makes a binary load on a whole fleet, from {@link Planner#fix}. It keeps what it
 * can of the binary's toolkit and targets, and has been tried out on every device.
 *
 * <pre>{@code
 * Planner.forFleet(devices).fix(binary).ifPresent(fix -> buildFor(fix.targets()));
 * }</pre>
 *
 * @param targets all that the binary is to be compiled for, old and new, in {@link Target#order}
 * @param addedTargets those that the binary, or a part of it, does not have yet
 * @param removedTargets the binary's targets that have to go, such as those that the new toolkit
 *     lacks
 * @param toolkits the toolkits to build with, oldest first; any one will do. Empty if the binary's
 *     own will do or, where that is not known, any that accepts the targets.
 * @param furtherSteps what some devices need beside the rebuild, such as a newer driver
 * @param unserved the devices on which this build is not known to load, whatever else changes
 * @param separateBuilds the builds that serve the fleet in place of this one, with its drivers as
 *     they are. Empty unless no one toolkit suits all the GPUs and drivers.
 * @param isOtherBuild whether someone else builds the binary, so that the reader has to find such a
 *     build
 */
public record FleetFix(
    List<Target> targets,
    List<Target> addedTargets,
    List<Target> removedTargets,
    List<Toolkit> toolkits,
    Map<Fix, List<Device>> furtherSteps,
    List<Device> unserved,
    List<Build> separateBuilds,
    boolean isOtherBuild)
    implements Fix {

  /** Copies the devices. */
  public FleetFix {
    furtherSteps = ImmutableMap.copyOf(Maps.transformValues(furtherSteps, List::copyOf));
    unserved = List.copyOf(unserved);
  }

  /** Returns {@code rebuild-for-fleet}. */
  @Override
  public String id() {
    return "rebuild-for-fleet";
  }

  @Override
  public boolean changesTargetsOrToolkit() {
    return !toolkits.isEmpty() || !addedTargets.isEmpty();
  }

  /** Returns what to do, in sentences on one line. */
  @Override
  public String toString() {
    return String.join(" ", FleetAdvice.parts(this));
  }
}

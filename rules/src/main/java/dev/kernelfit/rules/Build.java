package dev.kernelfit.rules;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.wording.Words;
import java.util.List;

/**
 * One compilation of a {@link Plan}. {@code Flags.spell} turns its targets into flags.
 *
 * @param targets what to compile for, in {@link Target#order}
 * @param toolkits the toolkits that build these targets and that every device's driver runs, oldest
 *     first. Empty for AMD.
 * @param devices the devices that it is for, in the fleet's order
 */
public record Build(List<Target> targets, List<Toolkit> toolkits, List<Device> devices) {
  /** Copies the lists, and sorts the targets. */
  public Build {
    targets = targets.stream().sorted(Target.order()).toList();
    toolkits = List.copyOf(toolkits);
    devices = List.copyOf(devices);
  }

  /** Returns the targets and toolkits, for people. */
  @Override
  public String toString() {
    return Words.list(targets) + (toolkits.isEmpty() ? "" : ", with CUDA " + Words.range(toolkits));
  }
}

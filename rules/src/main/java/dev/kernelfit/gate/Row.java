package dev.kernelfit.gate;

import dev.kernelfit.rules.Verdict;

/**
 * One binary on one group of like devices.
 *
 * @param verdict what the engine says, for the first device of the group
 * @param devices the GPUs that it holds for
 * @param action what the policy makes of the verdict's outcome
 */
public record Row(Verdict verdict, DeviceGroup devices, Action action) {
  /** Returns the status of a check that has only this row. */
  public Status status() {
    return Status.of(verdict.outcome(), action);
  }
}

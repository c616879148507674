package dev.kernelfit.gate;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Machine;
import dev.kernelfit.rules.Outcome;

/**
 * A machine that reported a failure in place of a GPU, so that nothing loads there.
 *
 * @param machine the machine, which may have other GPUs that work
 * @param failure what it reported
 * @param action what the policy makes of it
 */
public record FailedMachine(Machine machine, Machine.Failure failure, Action action) {
  /** Returns {@link Outcome#FAILS}, or {@link Outcome#UNKNOWN} if its report says too little. */
  public Outcome outcome() {
    return outcomeOf(failure);
  }

  /** Returns the status of a check that has only this failure. */
  public Status status() {
    return Status.of(outcome(), action);
  }

  static Outcome outcomeOf(Machine.Failure failure) {
    return failure.cause().fault() == Cause.Fault.NONE ? Outcome.UNKNOWN : Outcome.FAILS;
  }

  @Override
  public String toString() {
    return machine.name().orElse("a machine") + ": " + failure.explanation();
  }
}

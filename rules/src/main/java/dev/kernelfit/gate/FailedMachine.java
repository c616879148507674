package dev.kernelfit.gate;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Machine;
import dev.kernelfit.rules.Outcome;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A machine that reported a failure in place of a GPU, so that nothing loads there. Immutable. */
public final class FailedMachine {
  private final Machine machine;
  private final Machine.Failure failure;
  private final Action action;

  FailedMachine(Machine machine, Machine.Failure failure, Action action) {
    this.machine = machine;
    this.failure = failure;
    this.action = action;
  }

  /** Returns the machine, which may have other GPUs that work. */
  public Machine machine() {
    return machine;
  }

  /** Returns what it reported. */
  public Machine.Failure failure() {
    return failure;
  }

  /** Returns what the policy makes of it. */
  public Action action() {
    return action;
  }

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
  public boolean equals(@Nullable Object other) {
    return other instanceof FailedMachine that
        && machine.equals(that.machine)
        && failure.equals(that.failure)
        && action == that.action;
  }

  @Override
  public int hashCode() {
    return Objects.hash(machine, failure, action);
  }

  @Override
  public String toString() {
    return machine.name().orElse("a machine") + ": " + failure.explanation();
  }
}

package dev.kernelfit.gate;

import dev.kernelfit.rules.Verdict;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One binary on one group of like devices. Immutable. */
public final class Row {
  private final Verdict verdict;
  private final DeviceGroup devices;
  private final Action action;

  Row(Verdict verdict, DeviceGroup devices, Action action) {
    this.verdict = verdict;
    this.devices = devices;
    this.action = action;
  }

  /** Returns what the rules say, for the first device of the group. */
  public Verdict verdict() {
    return verdict;
  }

  /** Returns the GPUs that it holds for. */
  public DeviceGroup devices() {
    return devices;
  }

  /** Returns what the policy makes of the verdict's outcome. */
  public Action action() {
    return action;
  }

  /** Returns the status of a check that has only this row. */
  public Status status() {
    return Status.of(verdict.outcome(), action);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row that
        && verdict.equals(that.verdict)
        && devices.equals(that.devices)
        && action == that.action;
  }

  @Override
  public int hashCode() {
    return Objects.hash(verdict, devices, action);
  }

  @Override
  public String toString() {
    return verdict.outcome() + ": " + verdict.binary().name() + " on " + devices;
  }
}

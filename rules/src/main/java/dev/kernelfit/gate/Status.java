package dev.kernelfit.gate;

import dev.kernelfit.rules.Outcome;

/** The answer to a whole check. The constants go from the best to the worst. */
public enum Status {
  /** Everything was read, and loads or is accepted by the policy. */
  PASSED(0),
  /** Nothing is known to fail, but something is undecided or was not examined. */
  UNKNOWN(3),
  /** Something does not load, or the policy does not allow how it loads. */
  FAILED(1),
  /** A file or a machine's record is missing or damaged. */
  BAD_INPUT(2);

  private final int exitCode;

  Status(int exitCode) {
    this.exitCode = exitCode;
  }

  /** Returns the command's exit status for this. */
  public int exitCode() {
    return exitCode;
  }

  /** Returns the worse of this and another. */
  public Status and(Status other) {
    return compareTo(other) >= 0 ? this : other;
  }

  static Status of(Outcome outcome, Action action) {
    if (action != Action.FAIL) {
      return PASSED;
    }
    return outcome == Outcome.UNKNOWN ? UNKNOWN : FAILED;
  }
}

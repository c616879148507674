package dev.kernelfit.rules.judgement;

import dev.kernelfit.core.Cause;
import java.util.Optional;

/**
 * What stands between a container, or a whole file, and a yes. A problem is either a
 * <em>refusal</em>, which says that it does not load, or a <em>doubt</em>, which says that the
 * facts given do not decide it.
 *
 * @param error what the CUDA or HIP runtime reports, if that is known
 * @param behind for a fault of the driver, a fault of the binary that would remain with any driver
 */
public record Problem(
    Cause cause, Optional<LoadError> error, Detail detail, Optional<Problem> behind) {

  public static Problem of(Cause cause, LoadError error, Detail detail) {
    return new Problem(cause, Optional.of(error), detail, Optional.empty());
  }

  public static Problem of(Cause cause, Detail detail) {
    return new Problem(cause, Optional.empty(), detail, Optional.empty());
  }

  public static Problem noGpuCode() {
    return of(Cause.NO_GPU_CODE, Reason.NO_GPU_CODE.of());
  }

  public Problem withDetail(Detail other) {
    return new Problem(cause, error, other, behind);
  }

  /** Returns this problem, keeping the one that it hides if a new driver would not cure that. */
  Problem before(Optional<Problem> hidden) {
    return cause.fault() != Cause.Fault.DRIVER || behind.isPresent()
        ? this
        : new Problem(
            cause,
            error,
            detail,
            hidden.flatMap(
                it -> it.cause.fault() == Cause.Fault.BINARY ? Optional.of(it) : it.behind));
  }

  /** Returns true if this leaves the answer open, rather than making it no. */
  public boolean isDoubt() {
    return cause.fault() == Cause.Fault.NONE;
  }
}

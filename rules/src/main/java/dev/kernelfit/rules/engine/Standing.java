package dev.kernelfit.rules.engine;

import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.Reason;

/**
 * What a file is to its application on one device.
 *
 * @param evidence why it has this role
 */
public record Standing(Role role, Detail evidence) {
  static final Standing REQUIRED = Role.REQUIRED.because(Reason.NO_REASON_TO_SKIP);

  /** What it means if a file does not load. */
  public enum Role {
    /** The check fails. */
    REQUIRED,
    /** Nothing, as another file is loaded in its place. */
    ALTERNATIVE,
    /** A warning, as the application does without it. */
    OPTIONAL,
    /** Nothing, as it is never loaded. */
    BYSTANDER;

    Standing because(Reason reason) {
      return new Standing(this, reason.of());
    }
  }
}

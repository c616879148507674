package dev.kernelfit.rules.engine;

import dev.kernelfit.rules.Role;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.Reason;

/**
 * A file's role on one device.
 *
 * @param evidence why it has this role
 * @param counts whether the application fails if it does
 */
public record Standing(Role role, Detail evidence, boolean counts) {
  static final Standing REQUIRED = new Standing(Role.REQUIRED, Reason.NO_REASON_TO_SKIP.of(), true);

  static Standing excused(Role role, Reason evidence, Object... values) {
    return new Standing(role, evidence.of(values), false);
  }

  /** Returns whether the reader should hear of it if it does not load. */
  public boolean warns() {
    return role == Role.SPECIALISED || role == Role.OPTIONAL;
  }
}

package dev.kernelfit.gate;

import dev.kernelfit.core.InvalidInputException;

/**
 * What a {@link Policy} makes of an outcome. The constants go from the mildest to the strictest.
 */
public enum Action {
  /** It is accepted. */
  PASS,
  /** It is accepted, and shown as a warning. */
  WARN,
  /** It keeps the check from passing. */
  FAIL;

  /**
   * Reads {@code pass}, {@code warn} or {@code fail}, in any letter case.
   *
   * @throws InvalidInputException for any other text
   */
  public static Action parse(String text) {
    for (Action action : values()) {
      if (action.name().equalsIgnoreCase(text.strip())) {
        return action;
      }
    }
    throw new InvalidInputException("'" + text + "' is no action; write pass, warn or fail");
  }
}

package dev.kernelfit.gate;

import dev.kernelfit.core.Location;
import dev.kernelfit.rules.Need;
import dev.kernelfit.rules.Outcome;
import java.util.List;

/**
 * A file that was not judged, on some devices or on any.
 *
 * @param location where the file is
 * @param reason why it was not judged
 * @param explanation the reason for people, without the name. Later releases may reword it.
 * @param action what the policy makes of it
 * @param needs the needs of a file that {@linkplain Reason#LACKS_LIBRARY lacks a library}
 */
public record PassedOver(
    Location location, Reason reason, String explanation, Action action, List<Need> needs) {
  /** Why a file was not judged. Later releases may add reasons. */
  public enum Reason {
    /** It is missing or damaged. */
    BAD_INPUT,
    /** It is of a kind that kernelfit cannot open. */
    NOT_EXAMINED,
    /** The policy leaves it out. */
    EXCLUDED,
    /**
     * It is for another host, vendor or GPU than some device, for which its input has other code.
     */
    OTHER_PLATFORM,
    /** Nothing suggests that it holds GPU code: a dangling link, or damaged data. */
    HARMLESS,
    /**
     * It lacks a library, and its application can do without it: an optional part, or a binding.
     */
    LACKS_LIBRARY
  }

  PassedOver(Location location, Reason reason, String explanation, Action action) {
    this(location, reason, explanation, action, List.of());
  }

  /** Returns the status of a check that has only this file. */
  public Status status() {
    return reason == Reason.BAD_INPUT ? Status.BAD_INPUT : Status.of(Outcome.UNKNOWN, action);
  }

  @Override
  public String toString() {
    return location + ": " + explanation;
  }
}

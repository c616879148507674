package dev.kernelfit.gate;

import dev.kernelfit.core.Location;
import dev.kernelfit.rules.Need;
import dev.kernelfit.rules.Outcome;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A file that was not judged, on some devices or on any. Immutable. */
public final class PassedOver {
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

  private final Location location;
  private final Reason reason;
  private final String explanation;
  private final Action action;
  private final List<Need> needs;

  PassedOver(Location location, Reason reason, String explanation, Action action) {
    this(location, reason, explanation, action, List.of());
  }

  PassedOver(
      Location location, Reason reason, String explanation, Action action, List<Need> needs) {
    this.needs = needs;
    this.location = location;
    this.reason = reason;
    this.explanation = explanation;
    this.action = action;
  }

  /** Returns where the file is. */
  public Location location() {
    return location;
  }

  /** Returns why it was not judged. */
  public Reason reason() {
    return reason;
  }

  /** Returns the reason for people, without the name. Later releases may reword it. */
  public String explanation() {
    return explanation;
  }

  /** Returns what the policy makes of it. */
  public Action action() {
    return action;
  }

  /** Returns the needs of a file that {@linkplain Reason#LACKS_LIBRARY lacks a library}. */
  public List<Need> needs() {
    return needs;
  }

  /** Returns the status of a check that has only this file. */
  public Status status() {
    return reason == Reason.BAD_INPUT ? Status.BAD_INPUT : Status.of(Outcome.UNKNOWN, action);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PassedOver that
        && location.equals(that.location)
        && reason == that.reason
        && action == that.action;
  }

  @Override
  public int hashCode() {
    return Objects.hash(location, reason, action);
  }

  @Override
  public String toString() {
    return location + ": " + explanation;
  }
}

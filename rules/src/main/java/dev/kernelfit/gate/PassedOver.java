package dev.kernelfit.gate;

import dev.kernelfit.core.Location;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.rules.Need;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Verdict;
import java.util.List;
import java.util.Optional;

/**
 * A file that was not judged, on some devices or on any.
 *
 * @param location where the file is
 * @param reason why it was not judged
 * @param explanation the reason for people, without the name. Later releases may reword it.
 * @param action what the policy makes of it
 * @param input the name of the input that it lies in
 * @param owner its package, if that is known
 * @param verdict its verdict on the first device for which it was passed over, if it was judged
 */
public record PassedOver(
    Location location,
    Reason reason,
    String explanation,
    Action action,
    String input,
    Optional<SoftwarePackage> owner,
    Optional<Verdict> verdict) {
  /** Why a file was not judged. Later releases may add reasons. */
  public enum Reason {
    /** It is missing or damaged. */
    BAD_INPUT,
    /** It is of a kind that kernelfit cannot open. */
    NOT_EXAMINED,
    /** The policy leaves it out. */
    EXCLUDED,
    /** It is not loaded on some device: it is an alternative that is not chosen, or a bystander. */
    OTHER_PLATFORM,
    /** Nothing suggests that it holds GPU code: a dangling link, or damaged data. */
    HARMLESS,
    /**
     * It lacks a library, and its application can do without it: an optional part, or a binding.
     */
    LACKS_LIBRARY
  }

  /** Returns the needs of a file that {@linkplain Reason#LACKS_LIBRARY lacks a library}. */
  public List<Need> needs() {
    return verdict
        .filter(unused -> reason == Reason.LACKS_LIBRARY)
        .map(Verdict::needs)
        .orElse(List.of());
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

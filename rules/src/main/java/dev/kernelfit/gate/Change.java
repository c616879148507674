package dev.kernelfit.gate;

import dev.kernelfit.rules.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * How the answer for one platform, or for one file, differs between two releases.
 *
 * @param platform as {@link Support#byPlatform} names it
 * @param before the answer for its files in the earlier release
 * @param after the answer for its files in the later release
 * @param kinds what changed: the outcome, the minimum driver, or both, the worst news first
 * @param action what the policy makes of it. Good news passes.
 */
public record Change(
    String platform, Support before, Support after, List<Kind> kinds, Action action) {
  /** What changed, from the worst news to the least. Later releases may add kinds. */
  public enum Kind {
    /** Code that loaded no longer does. */
    LOST,
    /** It needs a newer driver, or a newer ROCm. */
    DRIVER_RAISED,
    /** Something may be lost, and one of the two answers is unknown. */
    MAYBE_LOST,
    /** Machine code became code that the driver must compile. */
    NOW_JIT,
    /** It loads, and did not or was not known to. */
    GAINED,
    /** It has machine code where the driver had to compile. */
    NOW_NATIVE,
    /** An older driver or ROCm does. */
    DRIVER_LOWERED,
    /** It loaded in neither release, and the outcome or the minimum driver differs. */
    OTHER,
    /** The GPU code changed for a Jetson's GPU, in files whose host code no Jetson runs. */
    WRONG_HOST
  }

  /** Returns the status of a diff that has only this change. */
  public Status status() {
    boolean isOpen = kinds().contains(Kind.MAYBE_LOST);
    return Status.of(isOpen ? Outcome.UNKNOWN : Outcome.FAILS, action);
  }

  static List<Kind> kinds(Support before, Support after) {
    List<Kind> kinds = new ArrayList<>();
    if (before.outcome() != after.outcome()) {
      kinds.add(kind(before.outcome(), after.outcome()));
    }
    int demand =
        compare(after.minimumDriver(), before.minimumDriver())
            + compare(after.minimumRocm(), before.minimumRocm());
    if (demand != 0 && loadsSome(before.outcome()) && loadsSome(after.outcome())) {
      kinds.add(demand > 0 ? Kind.DRIVER_RAISED : Kind.DRIVER_LOWERED);
    } else if (demand != 0 && kinds.isEmpty()) {
      kinds.add(Kind.OTHER);
    }
    return kinds.stream().sorted().toList();
  }

  private static <T extends Comparable<T>> int compare(Optional<T> one, Optional<T> other) {
    return one.isPresent() && other.isPresent() ? one.get().compareTo(other.get()) : 0;
  }

  private static Kind kind(Outcome before, Outcome after) {
    if (after.loads()) {
      return !before.loads() ? Kind.GAINED : after == Outcome.JIT ? Kind.NOW_JIT : Kind.NOW_NATIVE;
    } else if (before == Outcome.FAILS) {
      return Kind.OTHER;
    }
    return before == Outcome.UNKNOWN || after == Outcome.UNKNOWN ? Kind.MAYBE_LOST : Kind.LOST;
  }

  private static boolean loadsSome(Outcome outcome) {
    return outcome.loads() || outcome == Outcome.PARTIAL;
  }
}

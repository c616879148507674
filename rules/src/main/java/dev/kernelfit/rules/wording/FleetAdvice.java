package dev.kernelfit.rules.wording;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.wording.DeviceLabels;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.rules.FleetFix;
import dev.kernelfit.rules.Verdict;
import dev.kernelfit.rules.fixes.OtherBuilds;
import dev.kernelfit.rules.fixes.SiblingBuilds;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Puts the fix for a whole fleet into words. */
public final class FleetAdvice {
  private static final int MOST_NAMED = 3;

  private FleetAdvice() {}

  /** Returns what to do: the rebuild, each further step, and what may be done instead. */
  public static List<String> parts(FleetFix fix) {
    if (takesSeparateBuilds(fix)) {
      return List.of("No one toolkit serves the fleet, so " + severalBuilds(fix));
    }
    List<String> sentences = new ArrayList<>();
    rebuild(fix).ifPresent(sentences::add);
    // A step may be a compiler's flag, such as for another compression.
    fix.furtherSteps()
        .forEach(
            (step, devices) ->
                sentences.add(
                    "For "
                        + names(devices)
                        + ": "
                        + (fix.isOtherBuild()
                            ? OtherBuilds.inPlaceOfRebuilds(List.of(step), "it").get(0)
                            : step)));
    if (!fix.unserved().isEmpty()) {
      sentences.add("That leaves out " + names(fix.unserved()) + ".");
    }
    if (!fix.separateBuilds().isEmpty()) {
      sentences.add("To leave the drivers as they are, " + severalBuilds(fix));
    }
    return sentences;
  }

  /**
   * Returns the {@link #parts} for a package whose builds are known: the one that serves every
   * device, unless the failure's own fix names it already. Empty if its builds do not help.
   */
  public static Optional<List<String>> ofPackage(Verdict failure, List<Device> fleet) {
    Optional<Fix> own =
        failure.fixes().stream().filter(SiblingBuilds.Sibling.class::isInstance).findFirst();
    return own.map(
        named ->
            sibling(failure, fleet).filter(it -> !it.equals(named)).stream()
                .map(Object::toString)
                .toList());
  }

  /** Returns the known build of a failing file's package that serves these devices. */
  public static Optional<Fix> sibling(Verdict failure, List<Device> devices) {
    return failure
        .owner()
        .flatMap(owner -> SiblingBuilds.inPlaceOf(failure.binary(), owner, devices));
  }

  /** Returns a verdict's own fixes without those that the fleet's takes over or includes. */
  public static List<Fix> alternatives(FleetFix fix, Verdict verdict) {
    boolean isCovered =
        !verdict.causes().contains(Cause.WRONG_VENDOR)
            && !verdict.causes().contains(Cause.WRONG_HOST)
            && !(fix.unserved().contains(verdict.device()) && fix.separateBuilds().isEmpty());
    return verdict.fixes().stream()
        .filter(
            own ->
                !isCovered
                    || own instanceof SiblingBuilds.Sibling
                    || !(own.changesTargetsOrToolkit() || OtherBuilds.isAskedFor(own)))
        .filter(
            own ->
                takesSeparateBuilds(fix)
                    || !fix.furtherSteps().getOrDefault(own, List.of()).contains(verdict.device()))
        .toList();
  }

  private static boolean takesSeparateBuilds(FleetFix fix) {
    return !fix.separateBuilds().isEmpty() && !fix.unserved().isEmpty();
  }

  private static Optional<String> rebuild(FleetFix fix) {
    List<String> changes = new ArrayList<>();
    if (!fix.toolkits().isEmpty()) {
      changes.add("with CUDA " + Words.range(fix.toolkits()).replace(" and ", " or "));
    }
    if (!fix.addedTargets().isEmpty()) {
      changes.add(
          "with code for " + Words.list(fix.addedTargets()) + (fix.isOtherBuild() ? "" : " added"));
    }
    if (!fix.removedTargets().isEmpty() && !fix.isOtherBuild()) {
      changes.add("without " + Words.list(fix.removedTargets()));
    }
    String verb = fix.isOtherBuild() ? "Use another version or build: one made " : "Rebuild ";
    return changes.isEmpty()
        ? Optional.empty()
        : Optional.of(verb + String.join(", ", changes) + ".");
  }

  private static String severalBuilds(FleetFix fix) {
    List<String> builds =
        fix.separateBuilds().stream().map(it -> it + ", for " + names(it.devices())).toList();
    return (fix.isOtherBuild() ? "use " : "make ")
        + builds.size()
        + " builds: "
        + String.join("; ", builds)
        + ".";
  }

  private static String names(List<Device> devices) {
    return Words.firstOf(devices.stream().map(DeviceLabels::of).distinct().toList(), MOST_NAMED);
  }
}

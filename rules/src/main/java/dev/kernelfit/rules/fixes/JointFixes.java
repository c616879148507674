package dev.kernelfit.rules.fixes;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.HostOs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Joins the fixes of a file and of its libraries, as none of them is enough alone. */
public final class JointFixes {
  static final String OTHER_BUILD = "use-other-build";

  private JointFixes() {}

  /** Returns each fix of the first fault, completed by one for each of all the faults. */
  public static List<Fix> of(List<Fix> first, List<Supplier<List<Fix>>> all) {
    return first.stream().map(fix -> completed(fix, all)).distinct().toList();
  }

  /** Returns the cheapest of these fixes that changes only the machine. */
  public static Optional<Fix> firstWithoutRebuild(List<Fix> fixes) {
    return fixes.stream()
        .filter(fix -> !fix.changesTargetsOrToolkit())
        .filter(
            fix ->
                steps(fix).stream()
                    .noneMatch(
                        it ->
                            it instanceof Fix.Advice
                                || it instanceof Fix.BuildForHost
                                || it.id().equals(OTHER_BUILD)))
        .findFirst();
  }

  /** Returns one fix that does for a machine what all of these do. */
  public static Fix allOf(List<Fix> fixes) {
    List<Fix> all = fixes.stream().flatMap(fix -> steps(fix).stream()).toList();
    Optional<Fix.UpdateDriver> update =
        Streams.stream(Iterables.filter(all, Fix.UpdateDriver.class)).findFirst();
    List<Fix> steps = new ArrayList<>();
    for (Fix step : all) {
      // A package need not run on the updated driver, so that driver takes its place.
      if (update.isPresent() && step instanceof Fix.InstallForwardCompatibility compat) {
        compat
            .cuda()
            .firstDriver(HostOs.LINUX)
            .ifPresent(it -> add(steps, new Fix.UpdateDriver(it, update.get().lastBranch())));
      } else {
        add(steps, step);
      }
    }
    return asOne(steps);
  }

  private static Fix completed(Fix fix, List<Supplier<List<Fix>>> faults) {
    List<Fix> steps = new ArrayList<>(steps(fix));
    // Another build comes with other libraries, so nothing can be said of those.
    if (steps.stream()
        .anyMatch(it -> it instanceof Fix.UseToolkit || it.id().equals(OTHER_BUILD))) {
      return fix;
    }
    for (Supplier<List<Fix>> fault : faults) {
      List<Fix> choices = fault.get();
      if (choices.stream().noneMatch(it -> steps.containsAll(steps(it)))) {
        choices.stream()
            .filter(it -> steps(it).stream().anyMatch(step -> indexOfLike(steps, step) >= 0))
            .findFirst()
            .or(() -> choices.stream().filter(it -> !supersedes(it, fix)).findFirst())
            .or(() -> choices.stream().findFirst())
            .ifPresent(chosen -> steps(chosen).forEach(step -> add(steps, step)));
      }
    }
    return allOf(steps);
  }

  private static boolean supersedes(Fix update, Fix fix) {
    return update instanceof Fix.UpdateDriver && fix instanceof Fix.InstallForwardCompatibility;
  }

  /** A machine has one driver and one compatibility package, so the newer stands for both. */
  private static void add(List<Fix> steps, Fix step) {
    int like = indexOfLike(steps, step);
    if (like < 0) {
      steps.add(step);
    } else if (isNewer(step, steps.get(like))) {
      steps.set(like, step);
    }
  }

  private static int indexOfLike(List<Fix> steps, Fix step) {
    return step instanceof Fix.UpdateDriver
            || step instanceof Fix.InstallForwardCompatibility
            || step instanceof Fix.UpdateJetPack
            || step instanceof Fix.UpdateRocm
        ? steps.stream().map(Fix::id).toList().indexOf(step.id())
        : steps.indexOf(step);
  }

  private static boolean isNewer(Fix step, Fix than) {
    if (step instanceof Fix.UpdateDriver one && than instanceof Fix.UpdateDriver other) {
      return one.minimum().compareTo(other.minimum()) > 0;
    }
    if (step instanceof Fix.UpdateJetPack one && than instanceof Fix.UpdateJetPack other) {
      return one.cuda().compareTo(other.cuda()) > 0;
    }
    if (step instanceof Fix.UpdateRocm one && than instanceof Fix.UpdateRocm other) {
      return one.minimum().compareTo(other.minimum()) > 0;
    }
    return step instanceof Fix.InstallForwardCompatibility one
        && than instanceof Fix.InstallForwardCompatibility other
        && one.cuda().compareTo(other.cuda()) > 0;
  }

  public static List<Fix> steps(Fix fix) {
    return fix instanceof Fix.Steps several ? several.steps() : List.of(fix);
  }

  static Fix asOne(List<Fix> steps) {
    return steps.size() == 1 ? steps.get(0) : new Fix.Steps(steps);
  }
}

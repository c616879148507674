package dev.kernelfit.lsp;

import dev.kernelfit.BuildSettings;
import dev.kernelfit.FlagFinding;
import dev.kernelfit.TextEdit;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.wording.DeviceLabels;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Row;
import dev.kernelfit.lsp.Remark.QuickFix;
import dev.kernelfit.rules.Build;
import dev.kernelfit.rules.FleetFix;
import dev.kernelfit.rules.Planner;
import dev.kernelfit.rules.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Turns the planner's answers into edits. The SDK gives only edits that it has read again. */
final class QuickFixes {
  private QuickFixes() {}

  static Optional<QuickFix> correction(FlagFinding finding) {
    List<TextEdit> edits = finding.edits();
    String written = edits.size() == 1 ? edits.get(0).replacement().strip() : "";
    boolean isShort = !written.isEmpty() && written.lines().count() == 1;
    return QuickFix.of(isShort ? "Write " + written : "Correct the setting", edits);
  }

  /** Returns the one change of targets that serves all the rows' devices. */
  static Optional<QuickFix> forFleet(BuildSettings settings, List<Row> rows) {
    List<Device> kinds = rows.stream().map(row -> row.devices().device()).distinct().toList();
    Planner planner = Planner.forFleet(kinds);
    String whom =
        rows.stream().anyMatch(row -> row.verdict().causes().contains(Cause.WRONG_VENDOR))
            ? "the fleet's GPUs of this vendor"
            : "the whole fleet";
    // The best fix may need a toolkit other than the text's, which then rejects the new targets.
    return planned(planner, settings, whom)
        .or(() -> targetOfEach(settings, rows, whom))
        .or(
            () ->
                settings.toolkit().flatMap(it -> planned(planner.withToolkit(it), settings, whom)));
  }

  private static Optional<QuickFix> planned(Planner planner, BuildSettings settings, String whom) {
    return planner
        .fix(settings.binary())
        .flatMap(fix -> QuickFix.of(title(fix, whom), edits(fix, settings)));
  }

  /** A toolkit that is older than a GPU may still reach it through PTX, which no plan relies on. */
  private static Optional<QuickFix> targetOfEach(
      BuildSettings settings, List<Row> rows, String whom) {
    Set<Target> targets = new TreeSet<>(Target.order());
    for (Row row : rows) {
      Verdict verdict = row.verdict();
      if (!verdict.loads() && !verdict.causes().contains(Cause.WRONG_VENDOR)) {
        if (verdict.fixes().stream().findFirst().orElse(null) instanceof Fix.AddTarget fix) {
          targets.add(fix.target());
        } else {
          return Optional.empty();
        }
      }
    }
    List<Target> added = List.copyOf(targets);
    return QuickFix.of("Add " + Words.list(added) + " for " + whom, settings.editsToAdd(added));
  }

  /** Says what the edit does, and then what it leaves to the user. */
  private static String title(FleetFix fix, String whom) {
    List<String> changes = new ArrayList<>();
    if (!fix.addedTargets().isEmpty()) {
      changes.add("Add " + Words.list(fix.addedTargets()));
    }
    if (!fix.removedTargets().isEmpty()) {
      changes.add((changes.isEmpty() ? "Drop " : "drop ") + Words.list(fix.removedTargets()));
    }
    String edit = changes.isEmpty() ? "Change the flags" : String.join(", and ", changes);
    List<String> rest = new ArrayList<>(buildWith(fix.toolkits()));
    fix.furtherSteps().forEach((step, devices) -> rest.add("For " + names(devices) + ": " + step));
    return title(
        edit + " for " + (fix.unserved().isEmpty() ? whom : "a part of the fleet"),
        rest,
        fix.unserved());
  }

  private static String title(String edit, List<String> steps, List<Device> leftOut) {
    List<String> sentences = new ArrayList<>(steps);
    if (!leftOut.isEmpty()) {
      sentences.add("That leaves out " + names(leftOut) + ".");
    }
    return Words.printable(sentences.isEmpty() ? edit : edit + ". " + String.join(" ", sentences));
  }

  private static List<String> buildWith(List<Toolkit> toolkits) {
    String any =
        toolkits.size() > 2
            ? "any of CUDA " + Words.range(toolkits)
            : "CUDA " + Words.joined(" or ", toolkits);
    return toolkits.isEmpty() ? List.of() : List.of("Build with " + any + ".");
  }

  private static String names(List<Device> devices) {
    return Words.firstOf(devices.stream().map(DeviceLabels::of).distinct().toList(), 2);
  }

  private static List<TextEdit> edits(FleetFix fix, BuildSettings settings) {
    if (!fix.removedTargets().isEmpty()) {
      return settings.editsToSet(fix.targets());
    }
    List<Fix> steps = new ArrayList<>();
    fix.addedTargets().forEach(target -> steps.add(new Fix.AddTarget(target)));
    fix.furtherSteps().keySet().stream()
        .filter(Fix.AvoidZstd.class::isInstance)
        .forEach(steps::add);
    List<TextEdit> edits = settings.edits(new Fix.Steps(steps));
    return edits.isEmpty() ? settings.editsToAdd(fix.addedTargets()) : edits;
  }

  /** Returns the fleet's own targets, for a setting that names none. */
  static Optional<QuickFix> fleetsTargets(BuildSettings settings, Fleet fleet) {
    Planner planner = Planner.forFleet(fleet.devices()).withoutPtx();
    return settings.toolkit().map(planner::withToolkit).orElse(planner).plan().builds().stream()
        .sorted(Comparator.comparingInt(build -> -build.devices().size()))
        .flatMap(build -> setting(build, settings, fleet).stream())
        .findFirst();
  }

  private static Optional<QuickFix> setting(Build build, BuildSettings settings, Fleet fleet) {
    Set<Device> served = Set.copyOf(build.devices());
    String title =
        title(
            "Build for " + Words.list(build.targets()),
            settings.toolkit().isPresent() ? List.of() : buildWith(build.toolkits()),
            fleet.devices().stream().filter(it -> !served.contains(it)).toList());
    return QuickFix.of(title, settings.editsToSet(build.targets()));
  }
}

package dev.kernelfit.reports.check;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.wording.DeviceLabels;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Action;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.PackageRow;
import dev.kernelfit.gate.Row;
import dev.kernelfit.gate.Support;
import dev.kernelfit.reports.format.Grid;
import dev.kernelfit.reports.format.Groups;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A check as a grid of inputs and packages against kinds of device. */
final class CheckGrid {
  private static final int MOST_IN_A_HEADING = 2;
  private static final int MOST_NAMED = 20;

  private CheckGrid() {}

  /** Where there is only one input or package, its files are the rows. */
  static Grid of(GateResult result, boolean verbose) {
    List<DeviceKind> kinds = DeviceKind.of(result.rows());
    List<Part> inputs = Part.inputs(result);
    List<Part> parts = CheckTables.parts(inputs, verbose);
    boolean byFile = parts.size() == 1;
    List<Grid.Row> rows = new ArrayList<>();
    for (Part part : byFile ? parts.get(0).files() : parts) {
      Grid.Label label =
          byFile
              ? label(part.rows().get(0).verdict().binary())
              : inputs.size() > 1
                  ? new Grid.Label(part.input(), part.name())
                  : Grid.Label.of(part.name());
      rows.add(new Grid.Row(List.of(label), kinds.stream().map(kind -> cell(part, kind)).toList()));
    }
    return new Grid(
        "",
        List.of(byFile ? "BINARY" : inputs.size() > 1 ? "INPUT" : "PACKAGE"),
        kinds.stream().map(CheckGrid::label).toList(),
        rows);
  }

  private static Grid.Label label(DeviceKind kind) {
    String facts = String.join(", ", DeviceLabels.facts(kind.device()));
    String machines = Words.firstOf(kind.machines(), MOST_IN_A_HEADING);
    String between = facts.isEmpty() || machines.isEmpty() ? "" : "; ";
    return new Grid.Label(kind.counted(kind.device().name()), facts + between + machines);
  }

  private static Grid.Label label(GpuBinary binary) {
    String file = binary.location().fileName();
    return new Grid.Label(file, binary.name().substring(0, binary.name().length() - file.length()));
  }

  private static Grid.Cell cell(Part part, DeviceKind kind) {
    String name = part.name().isEmpty() ? part.input() : part.name();
    List<Row> rows = part.on(kind);
    if (rows.isEmpty()) {
      return new Grid.Cell(
          part.outcome(kind),
          "not judged",
          "Nothing in " + name + " was judged on " + kind.label() + ".",
          List.of());
    }
    PackageRow answer = Part.together(rows);
    Outcome outcome = part.outcome(kind).orElseThrow();
    Verdict verdict = rows.get(0).verdict();
    List<String> details =
        VerdictText.causeAndFixes(verdict.loads() ? "" : "Cause: ", verdict, verdict.fixes());
    if (!name.equals(verdict.binary().name())) {
      List<Location> files = rows.stream().map(it -> it.verdict().binary().location()).toList();
      details.add(0, "File: " + verdict.binary().name());
      Groups.by(rows, it -> it.verdict().outcome())
          .forEach(
              alike ->
                  details.add(
                      alike.get(0).verdict().outcome()
                          + ": "
                          + Words.firstOf(
                              alike.stream()
                                  .map(
                                      it ->
                                          FileNames.shortest(
                                              it.verdict().binary().location(), files))
                                  .toList(),
                              MOST_NAMED)));
    }
    Support.of(rows).minimumDriver().ifPresent(driver -> details.add("Minimum driver: " + driver));
    if (!kind.machines().isEmpty()) {
      details.add("Machines: " + Words.firstOf(kind.machines(), MOST_NAMED));
    }
    verdict.assumptions().forEach(note -> details.add("Note: " + note));
    String remark =
        outcome != answer.outcome()
            ? "not all read"
            : outcome.loads() && !verdict.loads()
                ? "warning"
                : outcome == Outcome.PARTIAL && rows.size() > 1
                    ? verdict.binary().location().fileName()
                    : verdict
                        .cause()
                        .map(Cause::id)
                        .orElse(Words.firstOf(verdict.chosen(), MOST_IN_A_HEADING));
    Action action = outcome == answer.outcome() ? answer.action() : Action.FAIL;
    return new Grid.Cell(
        Optional.of(outcome),
        remark + VerdictText.policyMark(outcome, action),
        VerdictText.headline(outcome, action, name, 1, kind.countedLabel()),
        details);
  }
}

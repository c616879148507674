package dev.kernelfit.reports.check;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.wording.DeviceLabels;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Action;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Row;
import dev.kernelfit.reports.format.Grid;
import dev.kernelfit.rules.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A check as a grid of binaries against kinds of device. */
final class CheckGrid {
  private static final int MOST_IN_A_HEADING = 2;
  private static final int MOST_NAMED = 20;

  private CheckGrid() {}

  static Grid of(GateResult result) {
    List<DeviceKind> kinds = DeviceKind.of(result.rows());
    Map<String, Map<Integer, Row>> byBinary = new HashMap<>();
    List<Grid.Label> columns = new ArrayList<>();
    for (DeviceKind kind : kinds) {
      for (Row row : kind.rows()) {
        byBinary
            .computeIfAbsent(row.verdict().binary().name(), unused -> new HashMap<>())
            .put(columns.size(), row);
      }
      columns.add(label(kind));
    }
    List<Grid.Row> rows = new ArrayList<>();
    for (GpuBinary binary : result.binaries()) {
      Map<Integer, Row> answers = byBinary.remove(binary.name());
      if (answers != null) {
        List<Grid.Cell> cells = new ArrayList<>();
        for (DeviceKind kind : kinds) {
          Row row = answers.get(cells.size());
          cells.add(row == null ? passedOver(binary, kind) : cell(row, kind));
        }
        rows.add(new Grid.Row(List.of(label(binary)), cells));
      }
    }
    return new Grid("", List.of("BINARY"), columns, rows);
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

  private static Grid.Cell cell(Row row, DeviceKind kind) {
    Verdict verdict = row.verdict();
    List<String> details =
        VerdictText.causeAndFixes(verdict.loads() ? "" : "Cause: ", verdict, verdict.fixes());
    verdict.minimumDriver().ifPresent(driver -> details.add("Minimum driver: " + driver));
    if (!kind.machines().isEmpty()) {
      details.add("Machines: " + Words.firstOf(kind.machines(), MOST_NAMED));
    }
    verdict.assumptions().forEach(note -> details.add("Note: " + note));
    String remark =
        verdict.cause().map(Cause::id).orElse(Words.firstOf(verdict.chosen(), MOST_IN_A_HEADING));
    if (verdict.loads() == (row.action() == Action.FAIL)) {
      remark += verdict.loads() ? ", refused" : ", accepted";
    }
    return new Grid.Cell(
        Optional.of(verdict.outcome()),
        remark,
        VerdictText.headline(
            verdict.outcome(), row.action(), verdict.binary().name(), 1, kind.countedLabel()),
        details);
  }

  private static Grid.Cell passedOver(GpuBinary binary, DeviceKind kind) {
    return new Grid.Cell(
        Optional.empty(),
        "not for it",
        binary.name()
            + " is for another platform than "
            + kind.label()
            + ", or is a part that lacks a library.",
        List.of());
  }
}

package dev.kernelfit.reports.check;

import static java.util.stream.Collectors.joining;

import dev.kernelfit.core.Location;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Row;
import dev.kernelfit.gate.Support;
import dev.kernelfit.reports.Report.Level;
import dev.kernelfit.reports.format.Groups;
import dev.kernelfit.reports.format.Page;
import dev.kernelfit.reports.listing.NeedsContent;
import dev.kernelfit.rules.Need;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A check for people: a row for each kind of device, each cause, then what was not judged. */
final class CheckText {
  private static final int MOST_NAMED = 3;

  private final GateResult result;
  private final Page page;
  private final boolean verbose;
  private final List<Row> rows;
  private final List<DeviceKind> kinds;

  CheckText(GateResult result, Page page, boolean verbose) {
    this.result = result;
    this.page = page;
    this.verbose = verbose;
    this.rows = verbose ? result.rows() : Copies.leftOut(result.rows());
    this.kinds = DeviceKind.of(rows);
  }

  void write() {
    Notices notices = new Notices(result, page, verbose);
    if (!verbose
        && kinds.size() == 1
        && kinds.get(0).rows().size() == 1
        && result.failedMachines().isEmpty()) {
      Row row = kinds.get(0).rows().get(0);
      VerdictText.alone(page, row.verdict(), row.action(), kinds.get(0).countedLabel());
      if (NeedsContent.inBrief(row.verdict().needs()).isEmpty()) {
        writeNeeds();
      }
    } else if (!kinds.isEmpty()) {
      writeTable();
      FailureText.writeAll(result, rows, page, verbose);
      FleetFixText.write(result, rows, page, verbose);
      notices.writeNotes(
          rows.stream().flatMap(row -> row.verdict().assumptions().stream()).distinct().toList());
      writeNeeds();
    }
    notices.write();
  }

  private void writeNeeds() {
    Map<Location, List<Need>> needs = NeedsContent.byFile(rows);
    if (verbose) {
      needs.forEach((file, ofFile) -> NeedsContent.writeAll(page, file + " needs:", ofFile));
    } else {
      NeedsContent.writeUnmet(page, needs);
    }
  }

  private void writeTable() {
    List<String> binaries =
        rows.stream().map(row -> row.verdict().binary().name()).distinct().toList();
    boolean byBinary = verbose || binaries.size() == 1;
    List<List<String>> table = new ArrayList<>();
    table.add(
        List.of(
            "BINARY",
            "DEVICE",
            "OUTCOME",
            byBinary ? "IMAGE OR CAUSE" : "BINARIES",
            "MINIMUM DRIVER",
            "MACHINES"));
    for (DeviceKind kind : kinds) {
      if (byBinary) {
        kind.rows().forEach(row -> table.add(cells(row.verdict(), kind)));
      } else {
        table.add(cells(kind));
      }
    }
    int first = verbose ? 0 : 1;
    int end =
        table.get(0).size() - (kinds.stream().allMatch(it -> it.machines().isEmpty()) ? 1 : 0);
    if (!verbose) {
      page.line(Level.INFO, title(binaries));
    }
    page.table(table.stream().map(cells -> cells.subList(first, end)).toList());
  }

  private String title(List<String> binaries) {
    List<String> inputs =
        result.inputs().stream().filter(input -> !binaries.contains(input)).distinct().toList();
    String what =
        binaries.size() == 1
            ? binaries.get(0)
            : binaries.size()
                + " binaries"
                + (inputs.size() < result.inputs().size()
                    ? ""
                    : " in " + Words.firstOf(inputs, MOST_NAMED));
    int gpus = kinds.stream().mapToInt(DeviceKind::gpus).sum();
    return "Checked " + what + " on " + Words.count(gpus, "GPU", "GPUs") + ".";
  }

  private List<String> cells(Verdict verdict, DeviceKind kind) {
    return List.of(
        verdict.binary().name(),
        kind.countedLabel(),
        verdict.outcome().toString(),
        verdict.loads()
            ? (verdict.chosen().isEmpty() ? "no kernels" : Words.joined(" ", verdict.chosen()))
            : Words.joined(", ", verdict.causes()),
        Words.orDash(verdict.minimumDriver()),
        machines(kind));
  }

  private List<String> cells(DeviceKind kind) {
    Support support = Support.of(kind.rows());
    List<Outcome> worstFirst =
        kind.rows().stream()
            .map(row -> row.verdict().outcome())
            .sorted(Outcome.BY_SEVERITY.reversed())
            .toList();
    return List.of(
        "",
        kind.countedLabel(),
        support.outcome().toString(),
        Groups.by(worstFirst, it -> it).stream()
            .map(it -> it.size() + " " + it.get(0))
            .collect(joining(", ")),
        Words.orDash(support.minimumDriver()),
        machines(kind));
  }

  private static String machines(DeviceKind kind) {
    return kind.machines().isEmpty() ? "-" : Words.firstOf(kind.machines(), MOST_NAMED - 1);
  }
}

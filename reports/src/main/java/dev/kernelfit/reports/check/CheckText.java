package dev.kernelfit.reports.check;

import static java.util.stream.Collectors.joining;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Action;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Row;
import dev.kernelfit.gate.Status;
import dev.kernelfit.reports.Report.Level;
import dev.kernelfit.reports.format.Groups;
import dev.kernelfit.reports.format.Page;
import dev.kernelfit.reports.listing.NeedsContent;
import dev.kernelfit.rules.Need;
import dev.kernelfit.rules.Role;
import java.util.List;
import java.util.Map;

/** A check for people: a summary, each problem, the answers, and then what was not judged. */
final class CheckText {
  private static final int MOST_NAMED = 3;

  private final GateResult result;
  private final Page page;
  private final boolean verbose;
  private final List<Row> rows;
  private final List<DeviceKind> kinds;
  private final List<Part> inputs;

  CheckText(GateResult result, Page page, boolean verbose) {
    this.result = result;
    this.page = page;
    this.verbose = verbose;
    this.rows = verbose ? result.rows() : Copies.leftOut(result.rows());
    this.kinds = DeviceKind.of(result.rows());
    this.inputs = Part.inputs(result);
  }

  void write() {
    boolean isOneAnswer =
        !verbose
            && !rows.isEmpty()
            && result.failedMachines().isEmpty()
            && rows.stream().map(it -> it.verdict().binary().location()).distinct().count() == 1;
    if (isOneAnswer
        && rows.stream().allMatch(it -> it.verdict().causes().contains(Cause.NO_GPU_CODE))) {
      FailureText.writeAll(result, rows, page, false);
    } else if (isOneAnswer
        && kinds.size() == 1
        && rows.get(0).verdict().role() != Role.SPECIALISED) {
      Row row = rows.get(0);
      VerdictText.alone(page, row.verdict(), row.action(), kinds.get(0).countedLabel());
      writeGuesses();
      if (NeedsContent.inBrief(row.verdict().needs()).isEmpty()) {
        writeNeeds();
      }
    } else {
      writeAround(() -> new CheckTables(inputs, kinds, page).write(verbose));
      return;
    }
    new Notices(result, page, verbose).write();
  }

  /** Writes all but the table of answers, which a web page has in its own form. */
  void writeAround(Runnable table) {
    Notices notices = new Notices(result, page, verbose);
    if (!kinds.isEmpty()) {
      page.line(Level.INFO, summary());
      FailureText.writeAll(result, rows, page, verbose);
      FleetFixText.write(result, rows, page, verbose);
    }
    writeGuesses();
    if (!kinds.isEmpty()) {
      table.run();
      if (verbose) {
        new CheckTables(inputs, kinds, page).writeFiles(result);
      }
      notices.writeNotes(Caveats.notes(result));
      writeNeeds();
    }
    notices.write();
  }

  private void writeGuesses() {
    if (result.restsOnGuess()) {
      Caveats.writeGuesses(result, page, it -> true);
    }
  }

  private void writeNeeds() {
    Map<Location, List<Need>> needs = NeedsContent.byFile(rows);
    if (verbose) {
      needs.forEach((file, ofFile) -> NeedsContent.writeAll(page, file + " needs:", ofFile));
    } else {
      NeedsContent.writeUnmet(page, needs);
    }
  }

  private String summary() {
    int gpus = kinds.stream().mapToInt(DeviceKind::gpus).sum();
    Part only = inputs.get(0);
    List<Part> packages = only.packages();
    String what =
        inputs.size() > 1
            ? inputs.size() + " inputs"
            : packages.size() == 1
                    && !packages.get(0).name().isEmpty()
                    && !only.input().equals(only.files().get(0).name())
                ? packages.get(0).name() + " in " + only.input()
                : only.input();
    return "Checked "
        + what
        + " on "
        + Words.count(gpus, "GPU", "GPUs")
        + ": "
        + conclusion()
        + ".";
  }

  private String conclusion() {
    Status status = result.status();
    if (inputs.size() > 1 && inputs.get(0).status() == status) {
      return Groups.by(inputs, Part::status).stream()
          .map(
              it ->
                  it.size()
                      + " "
                      + Words.id(it.get(0).status())
                          .replace("unknown", "undecided")
                          .replace("bad-input", "not readable"))
          .collect(joining(", "));
    }
    List<String> where =
        kinds.stream()
            .filter(kind -> kind.rows().stream().anyMatch(it -> it.status() == status))
            .map(it -> it.heading(kinds))
            .toList();
    String on =
        where.isEmpty()
            ? ""
            : " on "
                + (where.size() == kinds.size() && where.size() > 1
                    ? "all"
                    : Words.firstOf(where, MOST_NAMED));
    return switch (status) {
      case PASSED ->
          rows.stream().anyMatch(it -> it.action() == Action.WARN)
              ? "passed, with a warning"
              : "passed";
      case UNKNOWN -> "undecided" + on;
      case FAILED -> "failed" + on;
      case BAD_INPUT -> "something could not be read";
    };
  }
}

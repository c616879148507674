package dev.kernelfit.reports.releases;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.wording.DeviceLabels;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Action;
import dev.kernelfit.gate.Change;
import dev.kernelfit.gate.DeviceDiff;
import dev.kernelfit.gate.Diff;
import dev.kernelfit.gate.Status;
import dev.kernelfit.gate.Support;
import dev.kernelfit.reports.Report.Level;
import dev.kernelfit.reports.check.Notices;
import dev.kernelfit.reports.format.Content;
import dev.kernelfit.reports.format.Grid;
import dev.kernelfit.reports.format.Grid.Label;
import dev.kernelfit.reports.format.HtmlPage;
import dev.kernelfit.reports.format.Json;
import dev.kernelfit.reports.format.Page;
import dev.kernelfit.rules.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What an upgrade loses and gains. */
public record DiffContent(Diff diff) implements Content {
  @Override
  public String title() {
    boolean areAlike =
        Labels.inputs(diff.before(), false).equals(Labels.inputs(diff.after(), false));
    return "From "
        + Labels.inputs(diff.before(), areAlike)
        + " to "
        + Labels.inputs(diff.after(), areAlike);
  }

  @Override
  public void write(Page page, boolean verbose) {
    List<DiffRow> rows = DiffRow.of(diff, verbose);
    if (!diff.devices().isEmpty()) {
      page.line(level(), title() + ", " + conclusion(rows));
    }
    List<String> platforms = platforms(rows);
    for (String platform : platforms) {
      List<List<String>> table =
          table(rows.stream().filter(row -> row.change().platform().equals(platform)).toList());
      if (hasSeveralPlatforms()) {
        page.gap();
        page.table("On " + platform, table);
      } else {
        page.table(table);
      }
    }
    List<DiffRow> losses =
        rows.stream()
            .filter(row -> row.change().kinds().contains(Change.Kind.LOST))
            .limit(verbose ? Integer.MAX_VALUE : Labels.MOST_NAMED)
            .toList();
    for (DiffRow row : losses) {
      page.gap();
      page.paragraph(
          row.change().action() == Action.FAIL ? Level.ERROR : Level.WARNING,
          "Lost: "
              + row.devices()
              + (hasSeveralPlatforms() ? " on " + row.change().platform() : "")
              + ".",
          Labels.reasons(row.change().after()));
    }
    writeEnd(page, verbose);
  }

  @Override
  public void writeHtml(HtmlPage page, boolean verbose) {
    List<DiffRow> rows = DiffRow.of(diff, verbose);
    if (!diff.devices().isEmpty()) {
      page.line(level(), "In this upgrade, " + conclusion(rows));
    }
    for (String platform : platforms(rows)) {
      page.grid(
          new Grid(
              hasSeveralPlatforms() ? "On " + platform : "",
              List.of(diff.isByArchitecture() ? "ARCHITECTURE" : "DEVICE", "CHANGE"),
              List.of(Label.of("before"), Label.of("after")),
              rows.stream()
                  .filter(row -> row.change().platform().equals(platform))
                  .map(DiffContent::gridRow)
                  .toList()));
    }
    writeEnd(page, verbose);
  }

  private static List<String> platforms(List<DiffRow> rows) {
    return rows.stream().map(row -> row.change().platform()).distinct().toList();
  }

  private boolean hasSeveralPlatforms() {
    return diff.devices().stream()
            .flatMap(it -> Stream.of(it.before(), it.after()))
            .flatMap(it -> it.byPlatform().keySet().stream())
            .filter(platform -> !platform.equals("any"))
            .distinct()
            .count()
        > 1;
  }

  private Level level() {
    return diff.status() == Status.PASSED ? Level.INFO : Level.ERROR;
  }

  private String conclusion(List<DiffRow> rows) {
    List<Change.Kind> refused =
        rows.stream()
            .filter(row -> row.change().status() == Status.FAILED)
            .flatMap(row -> row.change().kinds().stream())
            .toList();
    if (refused.contains(Change.Kind.LOST)) {
      return "something that loaded no longer does.";
    } else if (refused.contains(Change.Kind.DRIVER_RAISED)) {
      return "something that loaded now needs a newer driver.";
    } else if (!refused.isEmpty()) {
      return "machine code became JIT, which the policy does not accept.";
    } else if (diff.status() != Status.PASSED) {
      return "not everything could be compared.";
    } else if (rows.stream().anyMatch(row -> row.change().action() == Action.WARN)) {
      return "nothing is lost but what the policy accepts.";
    }
    if (!unknownInBoth().isEmpty()) {
      return "nothing is known to be lost.";
    }
    return rows.isEmpty() ? "no outcome or minimum driver changes." : "nothing is lost.";
  }

  private List<List<String>> table(List<DiffRow> rows) {
    List<List<String>> table = new ArrayList<>();
    table.add(
        List.of(
            "CHANGE",
            diff.isByArchitecture() ? "ARCHITECTURE" : "DEVICE",
            diff.isByArchitecture() ? "GPUS" : "MACHINES",
            "OUTCOME",
            "MINIMUM DRIVER",
            "FILE"));
    for (DiffRow row : rows) {
      Support before = row.change().before();
      Support after = row.change().after();
      table.add(
          List.of(
              row.news(),
              row.devices(),
              row.examples(),
              fromTo(before.outcome(), after.outcome()),
              fromTo(row.sharesDrivers() ? driver(before) : "various", driver(after)),
              row.file()));
    }
    if (rows.stream().allMatch(row -> row.examples().equals("-"))) {
      table.replaceAll(
          cells -> Stream.concat(cells.stream().limit(2), cells.stream().skip(3)).toList());
    }
    return table;
  }

  static String fromTo(Object before, Object after) {
    return before.equals(after) ? before.toString() : before + " to " + after;
  }

  private static String driver(Support support) {
    return Labels.minimumDriver(support).orElse("none");
  }

  private static Grid.Row gridRow(DiffRow row) {
    return new Grid.Row(
        List.of(new Label(row.devices(), row.examples()), new Label(row.news(), row.file())),
        List.of(cell(row.change().before(), row), cell(row.change().after(), row)));
  }

  private static Grid.Cell cell(Support support, DiffRow row) {
    String remark =
        Labels.cause(support)
            .map(Cause::id)
            .or(
                () ->
                    Labels.minimumDriver(support)
                        .filter(it -> row.sharesDrivers())
                        .map(it -> "from " + it))
            .orElse("");
    return Labels.cell(support, remark, row.exampleLabel());
  }

  private List<DeviceDiff> unknownInBoth() {
    return diff.devices().stream()
        .filter(it -> it.before().outcome() == Outcome.UNKNOWN)
        .filter(it -> it.after().outcome() == Outcome.UNKNOWN)
        .toList();
  }

  private void writeEnd(Page page, boolean verbose) {
    new DiffFiles(diff).write(page, verbose);
    List<DeviceDiff> open = unknownInBoth();
    if (!open.isEmpty()) {
      page.gap();
      page.paragraph(
          Level.WARNING,
          "UNKNOWN in both releases: "
              + Words.firstOf(
                  open.stream().map(it -> DeviceLabels.of(it.devices().device())).toList(),
                  Labels.MOST_NAMED)
              + ".",
          List.of("Cause: " + Labels.explanation(open.get(0).after())));
    }
    new Notices(diff.before(), page, verbose).writeUnreadFiles();
    new Notices(diff.after(), page, verbose).write();
  }

  @Override
  public void jsonLines(Consumer<Json> lines, boolean verbose) {
    DiffJson.lines(diff, lines);
  }

  @Override
  public Json jsonSummary() {
    return DiffJson.summary(diff);
  }
}

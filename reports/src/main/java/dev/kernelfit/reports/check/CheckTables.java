package dev.kernelfit.reports.check;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.PassedOver;
import dev.kernelfit.gate.Row;
import dev.kernelfit.gate.Status;
import dev.kernelfit.gate.Support;
import dev.kernelfit.reports.format.Groups;
import dev.kernelfit.reports.format.Page;
import dev.kernelfit.rules.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The answers of a check as a table of text. */
record CheckTables(List<Part> inputs, List<DeviceKind> kinds, Page page) {
  private static final int MOST_COLUMNS = 8;
  private static final int MOST_MACHINES = 2;

  /**
   * Returns the packages of a single input. Several inputs each get a row, above those of their
   * packages that do not pass.
   */
  static List<Part> parts(List<Part> inputs, boolean verbose) {
    List<Part> parts = new ArrayList<>();
    for (Part input : inputs) {
      List<Part> packages = input.packages();
      if (packages.size() == 1 || packages.isEmpty()) {
        parts.add(
            new Part(
                input.input(),
                packages.isEmpty() ? "" : packages.get(0).name(),
                input.rows(),
                input.unread()));
      } else {
        parts.add(new Part(input.input(), "all packages", input.rows(), input.unread()));
        packages.stream()
            .filter(it -> verbose || inputs.size() == 1 || it.status() != Status.PASSED)
            .map(
                it ->
                    it.name().isEmpty()
                        ? new Part(it.input(), "other files", it.rows(), it.unread())
                        : it)
            .forEach(parts::add);
      }
    }
    return parts;
  }

  void write(boolean verbose) {
    List<Part> parts = parts(inputs, verbose);
    page.gap();
    table(parts.size() == 1 ? byDevice(parts.get(0)) : byPart(parts));
  }

  /** Writes a row for each file on each kind of device, and then each file's role. */
  void writeFiles(GateResult result) {
    List<List<String>> table =
        new ArrayList<>(
            List.of(
                List.of(
                    "BINARY",
                    "DEVICE",
                    "OUTCOME",
                    "IMAGE OR CAUSE",
                    "MINIMUM DRIVER",
                    "ROLE",
                    "EVIDENCE")));
    for (DeviceKind kind : kinds) {
      for (Row row : kind.rows()) {
        Verdict it = row.verdict();
        table.add(
            List.of(
                it.binary().name(),
                kind.countedLabel(),
                it.outcome().toString(),
                imageOrCause(it),
                Words.orDash(it.minimumDriver()),
                Words.id(it.role()),
                it.evidence()));
      }
    }
    for (PassedOver file : result.passedOver()) {
      table.add(
          List.of(
              file.location().toString(),
              "-",
              "-",
              "-",
              "-",
              Words.orDash(Notices.role(file).map(Words::id)),
              file.explanation()));
    }
    page.gap();
    table(table);
  }

  private List<List<String>> byDevice(Part part) {
    boolean isOneFile = part.files().size() == 1;
    List<List<String>> table =
        new ArrayList<>(
            List.of(
                List.of(
                    "DEVICE",
                    "OUTCOME",
                    isOneFile ? "IMAGE OR CAUSE" : "BINARIES",
                    "MINIMUM DRIVER",
                    "MACHINES")));
    for (DeviceKind kind : kinds) {
      String counts =
          Groups.by(part.on(kind), it -> it.verdict().outcome()).stream()
              .map(it -> it.size() + " " + it.get(0).verdict().outcome())
              .collect(joining(", "));
      table.add(
          List.of(
              kind.countedLabel(),
              part.cell(kind),
              isOneFile ? imageOrCause(kind.rows().get(0).verdict()) : counts,
              minimumDriver(kind),
              kind.machines().isEmpty() ? "-" : Words.firstOf(kind.machines(), MOST_MACHINES)));
    }
    return table;
  }

  private List<List<String>> byPart(List<Part> parts) {
    // In a large fleet, devices with the same answers share a column.
    List<List<DeviceKind>> columns =
        Groups.by(
            kinds,
            kind ->
                kinds.size() > MOST_COLUMNS
                    ? parts.stream().map(it -> it.cell(kind)).toList()
                    : kinds.indexOf(kind));
    List<List<String>> table = new ArrayList<>();
    table.add(
        row(
            "INPUT",
            "PACKAGE",
            columns.stream()
                .map(
                    alike ->
                        Words.firstOf(alike.stream().map(it -> it.heading(kinds)).toList(), 1)),
            "DOES NOT LOAD"));
    for (Part part : parts) {
      boolean isSum = part.packages().size() > 1;
      table.add(
          row(
              inputs.size() > 1 ? part.input() : "-",
              part.name().isEmpty() ? "-" : part.name(),
              columns.stream().map(it -> part.cell(it.get(0))),
              isSum || part.failingFiles().isEmpty()
                  ? "-"
                  : FileNames.few(part.failingFiles(), 1)));
    }
    if (inputs.size() == 1 && columns.size() == kinds.size()) {
      table.add(row("-", "minimum driver", kinds.stream().map(CheckTables::minimumDriver), "-"));
    }
    return table;
  }

  private static List<String> row(String input, String name, Stream<String> cells, String files) {
    return Streams.concat(Stream.of(input, name), cells, Stream.of(files)).toList();
  }

  /** Leaves out the columns that say nothing. */
  private void table(List<List<String>> rows) {
    List<Integer> kept =
        IntStream.range(0, rows.get(0).size())
            .filter(column -> rows.stream().skip(1).anyMatch(it -> !it.get(column).equals("-")))
            .boxed()
            .toList();
    page.table(rows.stream().map(row -> kept.stream().map(row::get).toList()).toList());
  }

  private static String minimumDriver(DeviceKind kind) {
    return Words.orDash(Support.of(kind.rows()).minimumDriver());
  }

  private static String imageOrCause(Verdict verdict) {
    return verdict.loads()
        ? (verdict.chosen().isEmpty() ? "no kernels" : Words.joined(" ", verdict.chosen()))
        : Words.joined(", ", verdict.causes());
  }
}

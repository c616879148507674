package dev.kernelfit.reports.check;

import static java.util.Comparator.comparing;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.PackageRow;
import dev.kernelfit.gate.Row;
import dev.kernelfit.gate.Status;
import dev.kernelfit.reports.format.Groups;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Verdict;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What gets an answer of its own: an input, one of its packages, or a file.
 *
 * @param name the package or file, or "" for the whole input and for its files that are in no
 *     package
 * @param rows those of its files, on every device
 * @param unread the worst status of its files that were not read
 */
record Part(String input, String name, List<Row> rows, Status unread) {
  /** Of equally bad files, one with kernels tells more than a binding to it. */
  static final Comparator<Row> TELLING_FIRST =
      comparing(Row::status)
          .thenComparing(Row::action)
          .thenComparing(it -> it.verdict().outcome(), Outcome.BY_SEVERITY)
          .thenComparing(it -> it.verdict().binary().containers().size())
          .reversed();

  /** Returns every input, the worst first. */
  static List<Part> inputs(GateResult result) {
    ListMultimap<String, Row> rows = Multimaps.index(result.rows(), it -> it.verdict().input());
    Map<String, Status> unread = new LinkedHashMap<>();
    result.inputs().forEach(it -> unread.put(it, Status.PASSED));
    result.passedOver().stream()
        .filter(it -> it.status() != Status.PASSED)
        .forEach(it -> unread.merge(it.input(), it.status(), Status::and));
    return worstFirst(
        unread.entrySet().stream()
            .map(it -> new Part(it.getKey(), "", rows.get(it.getKey()), it.getValue())));
  }

  /**
   * Returns the package of a file. Without metadata, its folder or an inner archive may show one.
   */
  static String packageOf(Verdict verdict) {
    return verdict
        .owner()
        .map(Object::toString)
        .or(
            () ->
                KnownFiles.packageOf(verdict.binary().name())
                    .filter(it -> !verdict.input().endsWith(it)))
        .orElse("");
  }

  List<Part> packages() {
    return split(Part::packageOf);
  }

  List<Part> files() {
    return split(it -> it.binary().name());
  }

  private List<Part> split(Function<Verdict, String> naming) {
    return worstFirst(
        Groups.by(rows, it -> naming.apply(it.verdict())).stream()
            .map(own -> new Part(input, naming.apply(own.get(0).verdict()), own, Status.PASSED)));
  }

  private static List<Part> worstFirst(Stream<Part> parts) {
    return parts
        .sorted(
            comparing(Part::status)
                .thenComparing(it -> it.rows.stream().anyMatch(row -> !row.verdict().loads()))
                .reversed())
        .toList();
  }

  Status status() {
    return rows.stream().map(Row::status).reduce(unread, Status::and);
  }

  /** Returns its rows on one kind of device, the one that decides first. */
  List<Row> on(DeviceKind kind) {
    int position = DeviceKind.position(kind.rows().get(0));
    return rows.stream()
        .filter(it -> DeviceKind.position(it) == position)
        .sorted(TELLING_FIRST)
        .toList();
  }

  /** Returns its answer on one kind of device, unless none of its files is for that. */
  Optional<PackageRow> answer(DeviceKind kind) {
    return Optional.of(on(kind)).filter(it -> !it.isEmpty()).map(Part::together);
  }

  static PackageRow together(List<Row> rows) {
    Row first = rows.get(0);
    return new PackageRow(first.verdict().input(), first.verdict().owner(), first.devices(), rows);
  }

  /** A file that was not read leaves open what would otherwise be a yes. */
  Optional<Outcome> outcome(DeviceKind kind) {
    Optional<Outcome> judged = answer(kind).map(PackageRow::outcome);
    return unread == Status.PASSED
        ? judged
        : judged.filter(it -> !it.loads()).or(() -> Optional.of(Outcome.UNKNOWN));
  }

  /** Returns "NATIVE" or "FAILS (accepted)", as a table's cell. */
  String cell(DeviceKind kind) {
    return Words.orDash(outcome(kind))
        + answer(kind).map(it -> VerdictText.policyMark(it.outcome(), it.action())).orElse("");
  }

  /** Returns the files that do not load somewhere, the one that decides first. */
  List<Location> failingFiles() {
    return rows.stream()
        .filter(it -> !it.verdict().loads() && !it.verdict().causes().contains(Cause.NO_GPU_CODE))
        .sorted(TELLING_FIRST)
        .map(it -> it.verdict().binary().location())
        .distinct()
        .toList();
  }
}

package dev.kernelfit.reports.check;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.wording.DeviceLabels;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Action;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Row;
import dev.kernelfit.reports.format.Groups;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Role;
import dev.kernelfit.rules.Verdict;
import dev.kernelfit.rules.wording.FleetAdvice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Rows of a check that fail for one cause, or that the policy does not simply accept. Every format
 * and the editor tell of failures by these groups, and differ only in what they keep apart. All
 * that a group says is derived from its rows.
 *
 * @param rows at least one, of which the first speaks for all
 */
public record FailureGroup(GateResult result, List<Row> rows) {
  private record Key(Outcome outcome, List<Cause> causes, Action action, Object apart) {}

  private record Said(Key key, List<Location> files, List<String> causeAndFixes) {}

  /**
   * Returns a group for each cause on each device. Devices of which the same is to be said share a
   * group.
   *
   * @param apart rows for which this differs never share a group
   */
  static List<FailureGroup> of(GateResult result, List<Row> rows, Function<Verdict, ?> apart) {
    List<FailureGroup> onOneDevice = new ArrayList<>();
    List<Row> failures = rows.stream().filter(it -> needsTelling(it, result)).toList();
    for (List<Row> ofDevice : Groups.by(DeviceKind.inFleetOrder(failures), DeviceKind::position)) {
      Groups.by(ofDevice, row -> key(row, apart))
          .forEach(alike -> onOneDevice.add(new FailureGroup(result, alike)));
    }
    return Groups.by(
            onOneDevice, it -> new Said(key(it.example(), apart), it.files(), it.causeAndFixes("")))
        .stream()
        .map(
            alike ->
                new FailureGroup(result, alike.stream().flatMap(it -> it.rows.stream()).toList()))
        .toList();
  }

  /**
   * Returns a group for each cause, whatever the device. However large the fleet, these are few,
   * and no fix is searched for.
   */
  public static List<FailureGroup> byCause(
      GateResult result, List<Row> failures, Function<Verdict, ?> apart) {
    return Groups.by(failures, row -> Map.entry(row.verdict().cause(), apart.apply(row.verdict())))
        .stream()
        .map(alike -> new FailureGroup(result, alike))
        .toList();
  }

  /** A yes that a strict policy warns of is told with the other guesses. */
  static boolean needsTelling(Row row, GateResult result) {
    return !row.verdict().loads()
        || row.action() == Action.FAIL
        || isSpecialised(row)
        || (row.action() == Action.WARN && !result.restsOnGuess());
  }

  static boolean isSpecialised(Row row) {
    return row.action() == Action.WARN && row.verdict().role() == Role.SPECIALISED;
  }

  private static Key key(Row row, Function<Verdict, ?> apart) {
    Verdict verdict = row.verdict();
    return new Key(verdict.outcome(), verdict.causes(), row.action(), apart.apply(verdict));
  }

  Row example() {
    return rows.get(0);
  }

  /** Returns the verdict that speaks for all. */
  public Verdict verdict() {
    return example().verdict();
  }

  /** Returns the id of the cause, or of the outcome where there is none. */
  public String rule() {
    return isSpecialised(example())
        ? Words.id(Role.SPECIALISED)
        : verdict().cause().map(Cause::id).orElse(Words.id(verdict().outcome()));
  }

  List<Location> files() {
    return rows.stream().map(row -> row.verdict().binary().location()).distinct().toList();
  }

  /** Returns the label of each kind of GPU. */
  public List<String> devices() {
    return rows.stream().map(row -> DeviceLabels.of(row.devices().device())).distinct().toList();
  }

  /** Returns the machines that have a name. */
  public List<String> machines() {
    return rows.stream().flatMap(row -> row.devices().machines().stream()).distinct().toList();
  }

  /** Returns false if the explanation holds only for the first row. */
  public boolean sharesExplanation() {
    String explanation = verdict().explanation();
    return rows.stream().skip(1).allMatch(row -> row.verdict().explanation().equals(explanation));
  }

  List<String> causeAndFixes(String label) {
    return isSpecialised(example())
        ? new ArrayList<>(List.of(label + "It " + verdict().evidence() + "."))
        : VerdictText.causeAndFixes(label, verdict(), fixes());
  }

  /** A rebuild for one device may break the others, so the fleet's fix takes its place. */
  List<Fix> fixes() {
    return result
        .fleetFix(verdict().binary())
        .map(fix -> FleetAdvice.alternatives(fix, verdict()))
        .orElseGet(verdict()::fixes);
  }

  /** Returns the cause and every fix, for a format in which each group stands alone. */
  List<String> inFull(String label) {
    List<String> lines = causeAndFixes(label);
    result
        .fleetFix(verdict().binary())
        .ifPresent(fix -> lines.add("Fix for the whole fleet: " + fix));
    return lines;
  }

  String headline(String subject, String devices) {
    return VerdictText.headline(
        verdict().outcome(), example().action(), subject, files().size(), devices);
  }
}

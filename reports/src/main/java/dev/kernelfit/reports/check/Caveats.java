package dev.kernelfit.reports.check;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.wording.DeviceLabels;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Action;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Row;
import dev.kernelfit.reports.Report.Level;
import dev.kernelfit.reports.format.Page;
import dev.kernelfit.rules.Need;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Role;
import dev.kernelfit.rules.Verdict;
import dev.kernelfit.rules.wording.Caveat;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a check takes for granted, and which of that a strict policy refuses. */
public final class Caveats {
  static final String REFUSED =
      "UNKNOWN: A strict check accepts no guess and no warning, and this one has some.";
  private static final int MOST_NAMED = 3;

  private Caveats() {}

  /** Returns the notes, but those on specialised code, which has a warning of its own. */
  static List<String> notes(GateResult result) {
    return texts(
        result,
        result.rows(),
        it -> !it.id().equals("specialised") && !(result.restsOnGuess() && it.isGuess()));
  }

  public static void writeGuesses(GateResult result, Page page, Predicate<Caveat> counts) {
    page.gap();
    page.paragraph(Level.ERROR, REFUSED, guesses(result, counts));
  }

  static List<String> guesses(GateResult result, Predicate<Caveat> counts) {
    List<Row> warned = result.rows().stream().filter(it -> it.action() == Action.WARN).toList();
    List<String> lines = new ArrayList<>();
    texts(result, warned, counts.and(it -> it.isGuess() && !it.id().equals("specialised")))
        .forEach(it -> lines.add("Guess: " + it));
    add(
        lines,
        "Guess: The machine has %s.",
        warned.stream()
            .flatMap(it -> it.verdict().needs().stream())
            .filter(it -> it.source() == Need.Source.MACHINE)
            .map(Need::name));
    add(
        lines,
        "Guess: The code for other GPUs in %s is not used.",
        files(warned, it -> it.role() == Role.SPECIALISED));
    add(
        lines,
        "Warning: %s may not load.",
        Stream.concat(
            files(warned, it -> !it.loads() && it.role() != Role.SPECIALISED),
            result.passedOver().stream()
                .filter(it -> it.action() == Action.WARN)
                .map(it -> it.location().fileName())));
    add(
        lines,
        "Warning: %s reported a failure.",
        result.failedMachines().stream()
            .filter(it -> it.action() == Action.WARN)
            .map(Notices::place));
    result.fleet().warnings().forEach(it -> lines.add("Warning: " + it));
    add(
        lines,
        "Warning: The policy warns of JIT, which %s would need.",
        files(warned, it -> it.outcome() == Outcome.JIT && lines.isEmpty()));
    return lines;
  }

  private static Stream<String> files(List<Row> rows, Predicate<Verdict> which) {
    return rows.stream()
        .map(Row::verdict)
        .filter(which)
        .map(it -> it.binary().location().fileName());
  }

  private static void add(List<String> lines, String sentence, Stream<String> names) {
    List<String> distinct = names.distinct().toList();
    if (!distinct.isEmpty()) {
      lines.add(sentence.formatted(Words.firstOf(distinct, MOST_NAMED)));
    }
  }

  /** One that holds for only some of the GPUs names them. */
  private static List<String> texts(GateResult result, List<Row> rows, Predicate<Caveat> which) {
    int all = labels(result.rows().stream().map(it -> it.verdict().device()).toList()).size();
    return Caveat.of(rows.stream().map(Row::verdict).toList()).stream()
        .filter(which)
        .map(
            it -> {
              List<String> some = labels(it.devices());
              return some.size() == all
                  ? it.text()
                  : "On " + Words.firstOf(some, MOST_NAMED) + ": " + it.text();
            })
        .toList();
  }

  private static List<String> labels(List<Device> devices) {
    return devices.stream().distinct().map(DeviceLabels::of).distinct().toList();
  }
}

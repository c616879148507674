package dev.kernelfit.reports.check;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Action;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Row;
import dev.kernelfit.parsers.flags.spelling.FixSpelling;
import dev.kernelfit.reports.Report.Level;
import dev.kernelfit.reports.format.Groups;
import dev.kernelfit.reports.format.Page;
import dev.kernelfit.rules.FleetFix;
import dev.kernelfit.rules.Verdict;
import dev.kernelfit.rules.wording.FleetAdvice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The fix for the whole fleet, as one paragraph. What binaries have in common is said once. */
final class FleetFixText {
  private static final int MOST_NAMED = 3;
  private static final int MOST_LINES = 8;

  private FleetFixText() {}

  static void write(GateResult result, List<Row> rows, Page page, boolean verbose) {
    Set<String> all = new LinkedHashSet<>();
    Map<String, Set<String>> namesByPart = new LinkedHashMap<>();

    List<Device> fleet = rows.stream().map(it -> it.verdict().device()).distinct().toList();
    List<Row> failures =
        rows.stream()
            .filter(
                it ->
                    !it.verdict().loads()
                        && it.action() == Action.FAIL
                        && result.fleetFix(it.verdict().binary()).isPresent())
            .toList();
    // A vendor's libraries are replaced with the package that brought them.
    boolean hasOwnPackage =
        failures.stream()
            .anyMatch(it -> !FailureText.isVendors(it) && !Part.packageOf(it.verdict()).isEmpty());
    for (List<Row> own :
        Groups.by(failures, it -> List.of(it.verdict().input(), name(it.verdict(), verbose)))) {
      Verdict verdict = Collections.min(own, Part.TELLING_FIRST).verdict();
      if (!hasOwnPackage || !own.stream().allMatch(FailureText::isVendors)) {
        List<String> parts =
            FleetAdvice.ofPackage(verdict, fleet)
                .orElseGet(
                    () ->
                        own.stream()
                            .map(it -> it.verdict().binary())
                            .distinct()
                            .flatMap(it -> parts(result.fleetFix(it).orElseThrow(), it).stream())
                            .toList());
        for (String part : parts) {
          all.add(name(verdict, verbose));
          namesByPart
              .computeIfAbsent(part, unused -> new LinkedHashSet<>())
              .add(name(verdict, verbose));
        }
      }
    }
    if (all.isEmpty()) {
      return;
    }

    List<String> lines = new ArrayList<>();
    Map<Set<String>, List<String>> ofSome = new LinkedHashMap<>();
    namesByPart.forEach(
        (part, names) ->
            (names.equals(all) ? lines : ofSome.computeIfAbsent(names, it -> new ArrayList<>()))
                .add(part));
    ofSome.forEach(
        (names, parts) -> lines.add("For " + few(names, verbose) + ": " + String.join(" ", parts)));
    if (!verbose && lines.size() > MOST_LINES) {
      lines.subList(MOST_LINES - 1, lines.size()).clear();
      lines.add("The verbose report has the rest.");
    }
    page.gap();
    page.paragraph(Level.ERROR, "Fix for the whole fleet (" + few(all, verbose) + "):", lines);
  }

  /** The rebuild comes first, and gets the build system's spelling. */
  private static List<String> parts(FleetFix fix, GpuBinary binary) {
    List<String> parts = new ArrayList<>(FleetAdvice.parts(fix));
    if (fix.changesTargetsOrToolkit()) {
      parts.set(0, parts.get(0) + FixSpelling.setting(fix.targets(), binary));
    }
    return parts;
  }

  private static String few(Set<String> names, boolean verbose) {
    return Words.firstOf(List.copyOf(names), verbose ? names.size() : MOST_NAMED);
  }

  private static String name(Verdict verdict, boolean verbose) {
    GpuBinary binary = verdict.binary();
    String owner = Part.packageOf(verdict);
    return !owner.isEmpty()
        ? owner
        : verbose || binary.os().isEmpty() ? binary.name() : binary.location().fileName();
  }
}

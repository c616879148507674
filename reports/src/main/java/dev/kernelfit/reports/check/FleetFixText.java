package dev.kernelfit.reports.check;

import com.google.common.collect.Comparators;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Action;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Row;
import dev.kernelfit.parsers.flags.spelling.FixSpelling;
import dev.kernelfit.reports.format.Page;
import dev.kernelfit.rules.FleetFix;
import dev.kernelfit.rules.wording.FleetAdvice;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The fix for the whole fleet, as one paragraph. What binaries have in common is said once. */
final class FleetFixText {
  private static final int MOST_NAMED = 3;
  private static final int MOST_LINES = 8;

  private FleetFixText() {}

  static void write(GateResult result, List<Row> rows, Page page, boolean verbose) {
    Set<String> all = new LinkedHashSet<>();
    Map<String, Set<String>> namesByPart = new LinkedHashMap<>();
    Action worst = Action.PASS;
    for (Row row : rows) {
      GpuBinary binary = row.verdict().binary();
      Optional<FleetFix> fix = row.verdict().loads() ? Optional.empty() : result.fleetFix(binary);
      if (fix.isPresent()) {
        worst = Comparators.max(worst, row.action());
        String name = name(binary, verbose);
        all.add(name);
        for (String part : parts(fix.get(), binary)) {
          namesByPart.computeIfAbsent(part, unused -> new LinkedHashSet<>()).add(name);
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
    page.paragraph(
        VerdictText.level(worst), "Fix for the whole fleet (" + few(all, verbose) + "):", lines);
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

  private static String name(GpuBinary binary, boolean verbose) {
    return verbose || binary.os().isEmpty() ? binary.name() : binary.location().fileName();
  }
}

package dev.kernelfit.reports.check;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Action;
import dev.kernelfit.parsers.flags.spelling.FixSpelling;
import dev.kernelfit.reports.Report.Level;
import dev.kernelfit.reports.format.Page;
import dev.kernelfit.reports.listing.NeedsContent;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Verdict;
import java.util.ArrayList;
import java.util.List;

/** The sentences of one verdict. */
public final class VerdictText {
  private VerdictText() {}

  /** Writes a verdict that is the whole answer: a yes in one line, anything else as a paragraph. */
  static void alone(Page page, Verdict verdict, Action action, String devices) {
    String headline = headline(verdict.outcome(), action, verdict.binary().name(), 1, devices);
    List<String> notes = new ArrayList<>(verdict.assumptions());
    Device device = verdict.device();
    if (device.driver().isEmpty() && device.cuda().isEmpty()) {
      verdict.minimumDriver().ifPresent(it -> notes.add("The minimum driver is " + it + "."));
    }
    NeedsContent.inBrief(verdict.needs()).ifPresent(notes::add);
    if (verdict.loads()) {
      notes.addAll(0, List.of(headline, verdict.explanation()));
      page.line(level(action), String.join(" ", notes));
      return;
    }
    List<String> details = causeAndFixes("Cause: ", verdict, verdict.fixes());
    notes.forEach(note -> details.add("Note: " + note));
    page.paragraph(level(action), headline, details);
  }

  public static List<String> causeAndFixes(String label, Verdict verdict, List<Fix> fixes) {
    List<String> lines = new ArrayList<>(List.of(label + verdict.explanation()));
    lines.addAll(Words.fixes(FixSpelling.of(fixes, verdict.binary())));
    return lines;
  }

  /** Returns "FAILS: 3 binaries do not load on Tesla T4 (7.5)." */
  static String headline(
      Outcome outcome, Action action, String subject, int count, String devices) {
    String load = count == 1 ? " loads " : " load ";
    String verb =
        switch (outcome) {
          case NATIVE, JIT -> load + "on ";
          case PARTIAL -> load + "only in part on ";
          case FAILS -> (count == 1 ? " does" : " do") + " not load on ";
          case UNKNOWN -> " may or may not run on ";
        };
    return outcome + ": " + subject + verb + devices + policy(outcome, action) + ".";
  }

  /** Returns what a table adds to an outcome that the policy does not treat as usual. */
  public static String policyMark(Outcome outcome, Action action) {
    return outcome.loads() != (action == Action.FAIL)
        ? ""
        : outcome.loads() ? " (refused)" : " (accepted)";
  }

  private static String policy(Outcome outcome, Action action) {
    if (outcome.loads()) {
      return action == Action.FAIL ? ", but the policy does not accept " + outcome : "";
    }
    return action == Action.FAIL ? "" : ", which is accepted";
  }

  static Level level(Action action) {
    return switch (action) {
      case PASS -> Level.INFO;
      case WARN -> Level.WARNING;
      case FAIL -> Level.ERROR;
    };
  }
}

package dev.kernelfit.lsp;

import dev.kernelfit.TextRange;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Support;
import dev.kernelfit.reports.check.FailureGroup;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Verdict;
import java.util.List;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DiagnosticSeverity;

/** Words a group of failures for an editor. */
final class FailureDiagnostics {
  private static final int MOST_NAMED = 5;

  private FailureDiagnostics() {}

  /** A mixed fleet has a build for each vendor, and no setting of one can serve the other. */
  static boolean needsOtherBuild(Verdict verdict) {
    return verdict.causes().contains(Cause.WRONG_VENDOR);
  }

  /** Returns a sentence with a few of these machines, or nothing if there is none. */
  static String machines(List<String> names) {
    return names.isEmpty() ? "" : " Machines: " + few(names) + ".";
  }

  static String few(List<String> names) {
    return Words.firstOf(names, MOST_NAMED);
  }

  /** Of several CMake targets, the message is about the first. */
  static Diagnostic of(FailureGroup all, Document document, TextRange range, String subject) {
    Verdict example = all.verdict();
    Location first = example.binary().location();
    FailureGroup group =
        new FailureGroup(
            all.result(),
            all.rows().stream()
                .filter(it -> it.verdict().binary().location().equals(first))
                .toList());
    boolean isPartial = Support.of(group.rows()).outcome() == Outcome.PARTIAL;
    String message =
        subject
            + (isPartial ? " loads only in part on " : " does not load on ")
            + few(group.devices())
            + "."
            + machines(group.machines())
            + (group.sharesExplanation()
                ? " Cause: "
                : " Cause, for " + group.devices().get(0) + ": ")
            + example.explanation()
            + advice(example);
    DiagnosticSeverity severity =
        needsOtherBuild(example) ? DiagnosticSeverity.Warning : DiagnosticSeverity.Error;
    Diagnostic diagnostic = document.diagnostic(range, severity, Words.printable(message));
    diagnostic.setCode(group.rule());
    return diagnostic;
  }

  /**
   * Returns the cure where it is more than a target, and so may have no quick fix. Without a
   * toolkit, the search would cost more than a keystroke may.
   */
  private static String advice(Verdict verdict) {
    if (verdict.binary().runtime().isEmpty() || needsOtherBuild(verdict)) {
      return "";
    }
    List<Fix> fixes = verdict.fixes();
    return fixes.isEmpty() || fixes.get(0) instanceof Fix.AddTarget
        ? ""
        : " Fix: " + Words.joined(" Or: ", fixes);
  }
}

package dev.kernelfit.lsp;

import static org.eclipse.lsp4j.DiagnosticSeverity.Error;
import static org.eclipse.lsp4j.DiagnosticSeverity.Warning;

import com.google.common.base.Suppliers;
import dev.kernelfit.BuildSettings;
import dev.kernelfit.Builds;
import dev.kernelfit.FlagFinding;
import dev.kernelfit.FlagOptions;
import dev.kernelfit.TextRange;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Target;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Row;
import dev.kernelfit.gate.Status;
import dev.kernelfit.lsp.Remark.QuickFix;
import dev.kernelfit.reports.check.BlamedSettings;
import dev.kernelfit.reports.check.FailureGroup;
import dev.kernelfit.rules.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** One version of a build file, judged on a fleet. */
final class Review {
  private final Document document;
  private final WorkspaceFleet fleet;
  private final List<Stamp> configuredFolder;
  private final Optional<Configured> configured;
  private final FlagOptions options;
  private final Map<String, BuildSettings> builds;
  private final List<Remark> remarks = new ArrayList<>();

  Review(Document document, WorkspaceFleet fleet, FlagOptions given) {
    this.document = document;
    this.fleet = fleet;
    this.configuredFolder = Configured.find(document);
    this.configured = Configured.read(configuredFolder);
    this.options = configured.flatMap(Configured::toolkit).map(given::withToolkit).orElse(given);
    this.builds = Builds.parseEach(document.file(), document.text(), options);
    builds.forEach(
        (name, settings) -> {
          settings.findings().forEach(finding -> remarkOn(finding, settings));
          judge(name, settings);
        });
  }

  Document document() {
    return document;
  }

  WorkspaceFleet fleet() {
    return fleet;
  }

  FlagOptions options() {
    return options;
  }

  List<BuildSettings> builds() {
    return List.copyOf(builds.values());
  }

  List<Remark> remarks() {
    return remarks;
  }

  /** Returns false once the fleet has been read again, or CMake has run. */
  boolean isCurrent(WorkspaceFleet now) {
    return fleet.equals(now) && configuredFolder.equals(Configured.find(document));
  }

  private void remarkOn(FlagFinding finding, BuildSettings settings) {
    TextRange range = finding.range();
    if (finding.isUndecided()) {
      // A variable that we cannot follow may be right. The builder's own GPU is seldom meant.
      if (document.textOf(range).contains("native")) {
        remarks.add(
            new Remark(
                range, Optional.empty(), () -> QuickFixes.fleetsTargets(settings, fleet.fleet())));
      }
      return;
    }
    // The folder may have been configured with variables that put the text's error out of reach.
    if (finding.isError()
        && configured.filter(it -> it.inventory().unread().isEmpty()).isPresent()) {
      return;
    }
    remarks.add(
        new Remark(
            range,
            Optional.of(
                document.diagnostic(range, finding.isError() ? Error : Warning, finding.message())),
            () -> QuickFixes.correction(finding)));
  }

  private void judge(String name, BuildSettings settings) {
    Optional<Inventory> planned =
        configured
            .map(Configured::inventory)
            .or(
                () ->
                    settings.hasBinary() && !settings.ranges().isEmpty()
                        ? Optional.of(Inventory.of(settings.binary()))
                        : Optional.empty());
    if (planned.isEmpty()) {
      return;
    }
    GateResult result = fleet.gate().check(List.of(planned.get()));
    List<Row> rows = result.rows();
    boolean isOverridden = configured.isPresent() && !describes(settings, planned.get());
    Supplier<Optional<QuickFix>> fix =
        isOverridden
            ? Optional::empty
            : Suppliers.memoize(() -> QuickFixes.forFleet(settings, rows));
    // An unknown outcome is no fault of the text.
    List<Row> failures = rows.stream().filter(row -> row.status() == Status.FAILED).toList();
    for (FailureGroup group : FailureGroup.byCause(result, failures, BlamedSettings::of)) {
      Verdict verdict = group.verdict();
      for (TextRange range : Underline.of(verdict, settings, document.lines())) {
        remarks.add(
            new Remark(
                range,
                Optional.of(FailureDiagnostics.of(group, document, range, subject(name, verdict))),
                FailureDiagnostics.needsOtherBuild(verdict) ? Optional::empty : fix));
      }
    }
  }

  /**
   * If not, the targets come from elsewhere, such as CMake's cache, and no edit here would help.
   */
  private static boolean describes(BuildSettings settings, Inventory folder) {
    Set<Target> built =
        folder.binaries().stream()
            .map(GpuBinary::targets)
            .flatMap(List::stream)
            .collect(Collectors.toSet());
    return settings.isDecided() && built.equals(Set.copyOf(settings.binary().targets()));
  }

  private String subject(String name, Verdict verdict) {
    if (configured.isEmpty()) {
      return name.isEmpty() ? "This build" : "The build '" + name + "'";
    }
    return "As configured in "
        + document.file().resolveSibling("").relativize(configured.get().folder())
        + ", "
        + verdict.binary().location().fileName();
  }
}

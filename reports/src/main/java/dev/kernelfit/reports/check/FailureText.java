package dev.kernelfit.reports.check;

import static java.util.Comparator.comparing;

import dev.kernelfit.core.Location;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Row;
import dev.kernelfit.reports.format.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A group of failures as a paragraph. */
record FailureText(FailureGroup group, boolean verbose) {
  private static final int MOST_NAMED = 3;

  /** Writes a paragraph for each cause, the gravest first. */
  static void writeAll(GateResult result, List<Row> rows, Page page, boolean verbose) {
    FailureGroup.of(result, rows, verdict -> verbose ? verdict.explanation() : "").stream()
        .sorted(comparing((FailureGroup it) -> it.example().status()).reversed())
        .forEach(group -> new FailureText(group, verbose).write(page));
  }

  private void write(Page page) {
    int most = verbose ? Integer.MAX_VALUE : MOST_NAMED;
    List<?> names = verbose ? group.files() : shortNames();
    List<String> details = new ArrayList<>();
    if (names.size() > 1) {
      details.add("Binaries: " + Words.firstOf(names, most));
    }
    if (!group.machines().isEmpty()) {
      details.add("Machines: " + Words.firstOf(group.machines(), most));
    }
    details.addAll(
        group.causeAndFixes(
            group.sharesExplanation() ? "Cause: " : "Cause, for " + names.get(0) + ": "));
    List<String> devices =
        DeviceKind.of(group.rows()).stream().map(DeviceKind::countedLabel).toList();
    page.gap();
    page.paragraph(
        VerdictText.level(group.example().action()),
        group.headline(subject(), Words.firstOf(devices, most)),
        details);
  }

  /** Names the archive that holds them all, if the check has other inputs too. */
  private String subject() {
    List<Location> files = group.files();
    if (files.size() == 1) {
      return files.get(0).toString();
    }
    boolean namesArchive = isInOneArchive() && group.result().inputs().size() > 1;
    return files.size() + " binaries" + (namesArchive ? " in " + outermost(files.get(0)) : "");
  }

  /** Returns file names, each with its outermost archive's if they are not all in the same. */
  private List<?> shortNames() {
    boolean isInOneArchive = isInOneArchive();
    List<String> names =
        group.files().stream()
            .map(
                file ->
                    isInOneArchive || file.parts().size() == 1
                        ? file.fileName()
                        : file.fileName() + " in " + outermost(file).fileName())
            .toList();
    return Set.copyOf(names).size() == names.size() ? names : group.files();
  }

  private boolean isInOneArchive() {
    return group.files().stream().map(FailureText::outermost).distinct().count() == 1;
  }

  private static Location outermost(Location file) {
    return Location.of(file.parts().get(0));
  }
}

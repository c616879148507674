package dev.kernelfit.reports.releases;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Matrix;
import dev.kernelfit.gate.Row;
import dev.kernelfit.gate.Support;
import dev.kernelfit.reports.Report.Level;
import dev.kernelfit.reports.check.Caveats;
import dev.kernelfit.reports.check.CheckJson;
import dev.kernelfit.reports.check.Notices;
import dev.kernelfit.reports.check.VerdictText;
import dev.kernelfit.reports.format.Content;
import dev.kernelfit.reports.format.Groups;
import dev.kernelfit.reports.format.HtmlPage;
import dev.kernelfit.reports.format.Json;
import dev.kernelfit.reports.format.Page;
import dev.kernelfit.reports.listing.NeedsContent;
import dev.kernelfit.rules.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** What inputs run on. */
public record MatrixContent(Matrix matrix) implements Content {
  /** Stands for the whole input where its platforms agree. */
  static final String WHOLE = "";

  private static final String JETSON = "host-not-judged";
  private static final String JETSON_NOTE =
      "For Jetson only the GPU code is judged. Its processor does not run x86_64 host code.";

  @Override
  public String title() {
    return "What " + Labels.inputs(matrix.result(), false) + " runs on";
  }

  @Override
  public void write(Page page, boolean verbose) {
    if (!matrix.rows().isEmpty()) {
      page.line(Level.INFO, title() + ":");
      for (String platform : platforms()) {
        List<List<String>> table = table(part(matrix, platform), verbose);
        if (platform.equals(WHOLE)) {
          page.table(table);
        } else {
          page.gap();
          page.table("On " + platform, table);
        }
      }
    }
    writeEnd(page, verbose);
  }

  @Override
  public void writeHtml(HtmlPage page, boolean verbose) {
    new MatrixGrids(matrix, verbose).of(platforms()).forEach(page::grid);
    writeEnd(page, verbose);
  }

  /** Returns what each yes takes for granted, with its architectures if they are few. */
  private List<String> notes() {
    SetMultimap<String, Architecture> notes = LinkedHashMultimap.create();
    for (Row row : matrix.result().rows()) {
      Verdict verdict = row.verdict();
      if (verdict.loads()) {
        boolean isHypothetical = verdict.notes().stream().anyMatch(it -> it.id().equals(JETSON));
        verdict.notes().stream()
            .filter(note -> !note.id().matches("(driver|rocm)-not-given"))
            .map(note -> isHypothetical ? JETSON_NOTE : note.text())
            .forEach(text -> notes.putAll(text, verdict.device().architectures()));
      }
    }
    return notes.keySet().stream()
        .sorted(comparing(text -> !text.equals(JETSON_NOTE)))
        .map(
            text ->
                text.equals(JETSON_NOTE) || notes.get(text).size() > Labels.MOST_NAMED
                    ? text
                    : "On " + Words.list(List.copyOf(notes.get(text))) + ": " + text)
        .toList();
  }

  private void writeEnd(Page page, boolean verbose) {
    NeedsContent.writeUnmet(page, NeedsContent.byFile(matrix.result().rows()));
    Notices notices = new Notices(matrix.result(), page, verbose);
    notices.writeNotes(notes());
    if (matrix.restsOnGuess()) {
      Caveats.writeGuesses(
          matrix.result(), page, it -> !it.isAboutTheDriver() && !it.id().equals(JETSON));
    }
    notices.write();
  }

  /** Windows numbers its drivers differently, so one table for two platforms would mislead. */
  private List<String> platforms() {
    boolean agree =
        matrix.rows().values().stream()
            .allMatch(
                whole ->
                    whole.byPlatform().values().stream()
                        .allMatch(
                            it ->
                                it.outcome() == whole.outcome()
                                    && it.minimumDriver().equals(whole.minimumDriver())));
    return agree
        ? List.of(WHOLE)
        : matrix.rows().values().stream()
            .flatMap(whole -> whole.byPlatform().keySet().stream())
            .distinct()
            .toList();
  }

  /** Returns the rows of the architectures that there is an answer for on this platform. */
  static Map<Architecture, Support> part(Matrix matrix, String platform) {
    Map<Architecture, Support> part = new LinkedHashMap<>();
    matrix
        .rows()
        .forEach(
            (architecture, whole) -> {
              Support support = platform.equals(WHOLE) ? whole : whole.byPlatform().get(platform);
              if (support != null) {
                part.put(architecture, support);
              }
            });
    return part;
  }

  private List<List<String>> table(Map<Architecture, Support> rows, boolean verbose) {
    Function<Architecture, List<String>> answer = it -> cells(requireNonNull(rows.get(it)));
    List<Architecture> all = List.copyOf(matrix.rows().keySet());
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("ARCHITECTURE", "GPUS", "OUTCOME", "MINIMUM DRIVER", "LIMITED BY"));
    for (List<Architecture> group :
        Groups.by(rows.keySet(), it -> verbose ? it : Map.entry(it.vendor(), answer.apply(it)))) {
      List<String> cells = new ArrayList<>(List.of(Labels.ranges(group, all), Labels.gpus(group)));
      cells.addAll(answer.apply(group.get(0)));
      table.add(cells);
    }
    return table;
  }

  private List<String> cells(Support support) {
    List<String> files =
        Labels.limits(support).stream().map(it -> Labels.shortName(it, matrix.result())).toList();
    String limit =
        files.isEmpty()
            ? "-"
            : files.get(0)
                + Labels.deepestCause(support).map(Cause::id).map(id -> " (" + id + ")").orElse("")
                + (files.size() > 1 ? "; driver: " + files.get(1) : "");
    return List.of(
        support.outcome() + VerdictText.policyMark(support.outcome(), support.action()),
        Words.orDash(Labels.minimumDriver(support)),
        limit);
  }

  @Override
  public void jsonLines(Consumer<Json> lines, boolean verbose) {
    CheckJson.errors(matrix.result(), lines);
    matrix
        .rows()
        .forEach(
            (architecture, support) -> {
              Map<String, Json> platforms = new LinkedHashMap<>();
              support
                  .byPlatform()
                  .forEach((name, part) -> platforms.put(name, answer(new Json(), part)));
              lines.accept(
                  answer(new Json().put("architecture", architecture), support)
                      .put("gpus", Matrix.familiarGpus(architecture))
                      .put("platforms", platforms));
            });
  }

  private static Json answer(Json json, Support support) {
    return json.put("outcome", support.outcome())
        .put("action", Words.id(support.action()))
        .put("minimumDriver", support.minimumDriver())
        .put("minimumRocm", support.minimumRocm())
        .put("limitedBy", Labels.limits(support).stream().findFirst())
        .put("driverLimitedBy", support.driverLimitedBy().map(Verdict::binary).map(it -> it.name()))
        .put("cause", Labels.cause(support))
        .put("explanation", Labels.explanation(support));
  }

  @Override
  public Json jsonSummary() {
    return CheckJson.summary(matrix.result(), matrix.status());
  }
}

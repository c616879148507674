package dev.kernelfit.reports.check;

import dev.kernelfit.gate.GateResult;
import dev.kernelfit.reports.format.Content;
import dev.kernelfit.reports.format.HtmlPage;
import dev.kernelfit.reports.format.Json;
import dev.kernelfit.reports.format.Page;
import java.util.function.Consumer;

/** The result of a check. */
public record CheckContent(GateResult result) implements Content {
  @Override
  public void write(Page page, boolean verbose) {
    new CheckText(result, page, verbose).write();
  }

  @Override
  public String title() {
    return switch (result.status()) {
      case PASSED -> "The check passed";
      case UNKNOWN -> "The check is undecided";
      case FAILED -> "The check failed";
      case BAD_INPUT -> "The check met a bad input";
    };
  }

  @Override
  public void writeHtml(HtmlPage page, boolean verbose) {
    new CheckText(result, page, verbose)
        .writeAround(() -> page.grid(CheckGrid.of(result, verbose)));
  }

  @Override
  public void jsonLines(Consumer<Json> lines, boolean verbose) {
    CheckJson.lines(result, lines);
  }

  @Override
  public Json jsonSummary() {
    return CheckJson.summary(result, result.status()).put("inputs", CheckJson.inputs(result));
  }
}

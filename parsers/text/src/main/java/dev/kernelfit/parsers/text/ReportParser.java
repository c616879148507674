package dev.kernelfit.parsers.text;

import java.util.List;

/** Reads one tool's output, wherever it stands in a text. */
public interface ReportParser {
  /**
   * Returns a listing for each run of the tool, in order, and none if the text holds no such
   * output. Takes time in proportion to the text, whatever that is.
   */
  List<ToolRun> parse(Paste paste);
}

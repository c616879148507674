package dev.kernelfit.parsers.flags.source;

import com.google.common.collect.Multimap;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Region;
import dev.kernelfit.core.Target;
import dev.kernelfit.parsers.text.LineIndex;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Turns offsets into lines and columns, for reports that are written without the text. */
public final class Regions {
  private static final int MOST = 100;

  private Regions() {}

  /**
   * Returns the first regions of these spans, in order. Spans that share a line are joined. An
   * empty one stands for a setting in another file, and is left out.
   */
  public static List<Region> of(
      Location name, List<Span> spans, Multimap<Span, Target> targets, String text) {
    LineIndex lines = new LineIndex(text);
    List<List<Span>> joined = new ArrayList<>();
    int lastLine = -1;
    for (Span span : spans.stream().sorted(Comparator.comparingInt(Span::start)).toList()) {
      if (span.start() < span.end()) {
        if (lines.lineOf(span.start()) > lastLine) {
          joined.add(new ArrayList<>());
        }
        joined.get(joined.size() - 1).add(span);
        lastLine = Math.max(lastLine, lines.lineOf(span.end()));
      }
    }
    return joined.stream().limit(MOST).map(line -> region(name, line, targets, lines)).toList();
  }

  private static Region region(
      Location name, List<Span> spans, Multimap<Span, Target> targets, LineIndex lines) {
    int start = spans.get(0).start();
    int end = spans.stream().mapToInt(Span::end).max().orElseThrow();
    return Region.builder(name)
        .startLine(lines.lineOf(start) + 1)
        .startColumn(lines.columnOf(start) + 1)
        .endLine(lines.lineOf(end) + 1)
        .endColumn(lines.columnOf(end) + 1)
        .targets(spans.stream().flatMap(span -> targets.get(span).stream()).distinct().toList())
        .build();
  }
}

package dev.kernelfit.reports.format;

import static java.util.stream.Collectors.joining;

import dev.kernelfit.core.wording.Words;
import dev.kernelfit.reports.Report.Level;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Lays content out as GitHub's Markdown. */
public final class MarkdownPage implements Page {
  // An underscore inside a word, as in sm_80, starts no emphasis. A list or heading needs the
  // start.
  private static final Pattern MARKUP =
      Pattern.compile(
          "[\\\\`*\\[\\]<>|~&$]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})|^[#+=-](?=.)|(?<=^\\d{1,9})[.)](?= )|:(?=//)");

  // GitHub makes links of these even if they are escaped, but not in a code span.
  private static final Pattern LINK_OR_MARKUP =
      Pattern.compile(
          "((?<![\\w.+-])[\\w.+-]++@[\\w-]++\\.[\\w.-]*[A-Za-z]|(?<!\\p{Alnum})(?i:www)\\.[\\w.@-]++)|"
              + MARKUP);

  private final Consumer<String> lines;
  private boolean isStarted;

  public MarkdownPage(Consumer<String> lines) {
    this.lines = lines;
  }

  @Override
  public void line(Level level, String text) {
    block(escaped(text));
  }

  @Override
  public void paragraph(Level level, String headline, List<String> details) {
    block("**" + escaped(headline) + "**");
    if (!details.isEmpty()) {
      lines.accept("");
    }
    details.forEach(detail -> lines.accept("- " + escaped(detail)));
  }

  @Override
  public void table(List<List<String>> rows) {
    block(row(rows.get(0)));
    lines.accept("|" + "---|".repeat(rows.get(0).size()));
    rows.subList(1, rows.size()).forEach(cells -> lines.accept(row(cells)));
  }

  @Override
  public void table(String title, List<List<String>> rows) {
    paragraph(Level.INFO, title, List.of());
    table(rows);
  }

  @Override
  public void gap() {} // blocks stand apart anyway

  private void block(String firstLine) {
    if (isStarted) {
      lines.accept("");
    }
    isStarted = true;
    lines.accept(firstLine);
  }

  private static String row(List<String> cells) {
    return cells.stream().map(MarkdownPage::escaped).collect(joining(" | ", "| ", " |"));
  }

  private static String escaped(String text) {
    return LINK_OR_MARKUP
        .matcher(Words.printable(text).strip())
        .replaceAll(it -> it.group(1) == null ? "\\\\$0" : "`$1`");
  }
}

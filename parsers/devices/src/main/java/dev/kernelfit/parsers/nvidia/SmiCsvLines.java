package dev.kernelfit.parsers.nvidia;

import com.google.common.base.Splitter;
import dev.kernelfit.parsers.nvidia.SmiFields.Field;
import dev.kernelfit.parsers.text.CsvCells;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Splits the lines of {@code --query-gpu} output into cells, also where the line ends are lost. */
final class SmiCsvLines {
  private static final String COLUMN = "[a-z_][\\w.]{0,99}(?: ?\\[[\\w%/]{1,9}])?";
  private static final Pattern ANY_COLUMN = Pattern.compile(COLUMN, Pattern.CASE_INSENSITIVE);
  private static final Pattern FIRST_COLUMN = Pattern.compile("(?:^| )(" + COLUMN + ")$");
  private static final Pattern LAST_COLUMN = Pattern.compile("(" + COLUMN + ") ([A-Z\\d\\[].*)");
  private static final Pattern LEADING_VALUE =
      Pattern.compile("(\\[.*?]|\\S+(?: (?:MiB|W|%|MHz)(?!\\S))?) ?(.*)");

  private static final Pattern NEXT_ROW = Pattern.compile("\\d{1,2}|[A-Z].*");

  // What a script or a container log puts before each line.
  private static final Pattern LINE_PREFIX =
      Pattern.compile("(?:[\\w.-]{1,60}: |\\[[^]]{1,60}] ){1,3}");

  private static final Pattern PREFIXED_HEADER =
      Pattern.compile("([^,]{0,200}[:|\\]\\d] )(" + COLUMN + "(?:, ?" + COLUMN + "){1,200})");

  private SmiCsvLines() {}

  /**
   * Returns what a log puts before each line, if this is a header behind such a prefix. Its
   * numbers, such as the time, may differ from line to line.
   */
  static Optional<Pattern> prefixOfHeader(String line) {
    Matcher header = PREFIXED_HEADER.matcher(line);
    if (!header.matches() || !isHeader(CsvCells.of(header.group(2)))) {
      return Optional.empty();
    }
    return Optional.of(
        Pattern.compile(
            Splitter.onPattern("\\d+")
                .splitToStream(header.group(1))
                .map(Pattern::quote)
                .collect(Collectors.joining("\\d++"))));
  }

  /** Returns the rows on a line: one, unless several were joined. */
  static List<List<String>> rows(String line) {
    Matcher prefix = LINE_PREFIX.matcher(line);
    List<String> cells = CsvCells.of(prefix.lookingAt() ? line.substring(prefix.end()) : line);
    if (isHeader(cells)) {
      return List.of(cells);
    }
    int first = -1;
    for (int i = 0; i < cells.size(); i++) {
      Matcher last = LAST_COLUMN.matcher(cells.get(i));
      if (first >= 0 && last.matches() && !ANY_COLUMN.matcher(cells.get(i)).matches()) {
        List<String> header = new ArrayList<>(cells.subList(first, i));
        header.set(0, lastWord(header.get(0)));
        header.add(last.group(1));
        if (isHeader(header)) {
          boolean endsInName = SmiColumns.named(last.group(1)) == Field.NAME;
          List<List<String>> rows =
              unjoin(header.size(), endsInName, last.group(2), cells.subList(i + 1, cells.size()));
          rows.add(0, header);
          return rows;
        }
      }
      if (first < 0 || !ANY_COLUMN.matcher(cells.get(i)).matches()) {
        first = lastWord(cells.get(i)).isEmpty() ? -1 : i;
      }
    }
    return unjoinWithoutHeader(cells);
  }

  /** The second row starts in the first cell that holds a value and then a name or an index. */
  private static List<List<String>> unjoinWithoutHeader(List<String> cells) {
    for (int i = 1; i < cells.size() - 1; i++) {
      Matcher value = LEADING_VALUE.matcher(cells.get(i));
      if (value.matches()
          && NEXT_ROW.matcher(value.group(2)).matches()
          && SmiColumns.isValue(value.group(1))) {
        boolean sameStart = SmiColumns.isValue(value.group(2)) == SmiColumns.isValue(cells.get(0));
        if (sameStart && (cells.size() - 1) % i == 0) {
          return unjoin(i + 1, false, cells.get(0), cells.subList(1, cells.size()));
        }
      }
    }
    return List.of(cells);
  }

  static boolean isHeader(List<String> cells) {
    return cells.stream().allMatch(cell -> cell.isEmpty() || ANY_COLUMN.matcher(cell).matches())
        && cells.stream().anyMatch(cell -> SmiColumns.named(cell) != null);
  }

  private static String lastWord(String cell) {
    Matcher column = FIRST_COLUMN.matcher(cell);
    return column.find() ? column.group(1) : "";
  }

  /** A row's last value and the next row's first share a cell. */
  private static List<List<String>> unjoin(
      int columns, boolean endsInName, String first, List<String> cells) {
    List<List<String>> rows = new ArrayList<>();
    List<String> row = new ArrayList<>(List.of(first));
    for (int i = 0; i < cells.size(); i++) {
      String cell = cells.get(i);
      Matcher value = LEADING_VALUE.matcher(cell);
      if (row.size() < columns - 1 || !value.matches()) {
        row.add(cell);
        continue;
      }
      int end = value.end(1);
      if (endsInName) {
        end = i == cells.size() - 1 ? cell.length() : Math.max(end, cell.lastIndexOf(' '));
      }
      row.add(cell.substring(0, end));
      rows.add(row);
      row = new ArrayList<>(List.of(cell.substring(end).replace("[...]", "").strip()));
    }
    if (row.size() > 1 || rows.isEmpty()) {
      rows.add(row);
    }
    return rows;
  }
}

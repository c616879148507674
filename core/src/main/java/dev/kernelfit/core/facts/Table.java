package dev.kernelfit.core.facts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a bundled fact table: tab-separated, a header, {@code #} comments, "-" for no value. */
public final class Table {
  private Table() {}

  /** One line of a table. */
  public static final class Row {
    private final Map<String, Integer> columns;
    private final List<String> cells;

    private Row(Map<String, Integer> columns, List<String> cells) {
      this.columns = columns;
      this.cells = cells;
    }

    public String get(String column) {
      return cells.get(requireNonNull(columns.get(column), column));
    }

    public Optional<String> find(String column) {
      String cell = get(column);
      return cell.equals("-") ? Optional.empty() : Optional.of(cell);
    }

    public int number(String column) {
      return Integer.decode(get(column));
    }

    public boolean isYes(String column) {
      return get(column).equals("yes");
    }

    /** Returns the comma-separated values of a cell. */
    public List<String> list(String column) {
      return find(column).isEmpty() ? List.of() : Splitter.on(',').splitToList(get(column));
    }
  }

  /** Reads a table of this package. */
  public static List<Row> load(String name) {
    return read(Table.class.getResourceAsStream(name));
  }

  /** Reads and closes a table that another module opened, as only it can see its resources. */
  public static List<Row> read(@Nullable InputStream resource) {
    try (InputStream in = requireNonNull(resource, "a fact table is missing from the jar")) {
      Map<String, Integer> columns = new HashMap<>();
      List<Row> rows = new ArrayList<>();
      String text = new String(in.readAllBytes(), UTF_8);
      for (String line : Splitter.on('\n').omitEmptyStrings().split(text)) {
        if (line.startsWith("#")) {
          continue;
        }
        List<String> cells = List.of(line.split("\t", -1));
        if (columns.isEmpty()) {
          for (String name : cells) {
            columns.put(name, columns.size());
          }
        } else {
          rows.add(new Row(columns, cells));
        }
      }
      return List.copyOf(rows);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

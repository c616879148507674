package dev.kernelfit.parsers.nvidia;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.facts.Chips;
import dev.kernelfit.core.names.GpuCatalog;
import dev.kernelfit.core.names.GpuIdentity;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.nvidia.SmiFields.Field;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.ToolRuns;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@code nvidia-smi --query-gpu=... --format=csv}: any columns, with or without a header. */
public final class SmiCsvParser implements ReportParser {
  private static final String FORMAT = "nvidia-smi --query-gpu";
  private static final CharMatcher SEPARATORS = CharMatcher.anyOf(",;\t");
  private static final Set<Field> OWN_COLUMNS =
      Set.of(Field.CAPABILITY, Field.DRIVER, Field.BUS_ID, Field.MEMORY);
  private static final Pattern COMMAND = Pattern.compile("--query-gpu[= ][\"']?([\\w.,]{1,9999})");

  // Older drivers leave out the maker, and some names are only a model.
  private static final Pattern PRODUCT_START =
      Pattern.compile(
          "(?i)(?:NVIDIA|GeForce|Tesla|Quadro|GRID|TITAN|RTX|NVS|Orin|Graphics Device|[ABHLPT]\\d)");
  private static final Pattern PRODUCT =
      Pattern.compile(PRODUCT_START.pattern() + "[\\w ()+./-]{0,80}");
  // No name that a driver prints has two words in lower case in a row.
  private static final Pattern PROSE = Pattern.compile(" [a-z]+ [a-z]");

  @Override
  public List<ToolRun> parse(Paste paste) {
    // A single column has no separator, but then no other tool's punctuation either, or a header.
    if (SEPARATORS.matchesNoneOf(paste.lines())
        && paste.contains("|", ": ")
        && !paste.contains("--query-gpu", "compute_cap", "driver_version")
        && !paste.lines().contains("name\n")) {
      return List.of();
    }
    return new Reader().read(paste);
  }

  private static final class Reader {
    private final ToolRuns runs = new ToolRuns(FORMAT, Vendor.NVIDIA);
    private final Map<String, Optional<GpuIdentity>> identities = new HashMap<>();
    private List<String> header = List.of();
    private boolean inTable;
    private boolean onlyRows = true;
    private Optional<Pattern> linePrefix = Optional.empty();

    /** The GPU's row just above, which a row that is cut short resembles. */
    private List<String> rowAbove = List.of();

    private final ToolRuns bareRuns = new ToolRuns(FORMAT, Vendor.NVIDIA);

    List<ToolRun> read(Paste paste) {
      int position = 0;
      for (String line : Splitter.on('\n').split(paste.lines())) {
        Cancellation.stopIfInterrupted();
        if (mayMatter(line)) {
          readLine(
              withoutPrefix(line),
              position,
              position + line.length() + 1 == paste.lines().length());
        }
        position += line.length() + 1;
      }
      // A name or a number alone on a line is a report only if the text holds nothing else.
      List<ToolRun> listings = new ArrayList<>(runs.finish());
      if (onlyRows) {
        listings.addAll(bareRuns.finish());
      }
      return listings;
    }

    /** Spares the lines of a long log the cost of being split. */
    private boolean mayMatter(String line) {
      return !line.isEmpty()
          && (onlyRows
              || inTable
              || !rowAbove.isEmpty()
              || line.contains("[Unknown Error]")
              || (SEPARATORS.matchesAnyOf(line)
                  && (!header.isEmpty() || namesColumnOrProduct(line)))
              || line.contains("--query-gpu")
              || SmiColumns.named(line.substring(line.lastIndexOf(' ') + 1)) != null);
    }

    private static boolean namesColumnOrProduct(String line) {
      Matcher product = PRODUCT_START.matcher(line);
      int start = 0;
      for (int end = 0; end <= line.length(); end++) {
        char c = end < line.length() ? line.charAt(end) : ' ';
        if (!Character.isLetterOrDigit(c) && c != '_' && c != '.') {
          if (end > start
              && Character.isLetter(line.charAt(start))
              && (SmiColumns.named(line.substring(start, end)) != null
                  || product.region(start, line.length()).lookingAt())) {
            return true;
          }
          start = end + 1;
        }
      }
      return false;
    }

    private String withoutPrefix(String line) {
      Optional<Matcher> known = linePrefix.map(it -> it.matcher(line)).filter(Matcher::lookingAt);
      if (known.isEmpty()) {
        linePrefix = SmiCsvLines.prefixOfHeader(line).or(() -> linePrefix);
        known = linePrefix.map(it -> it.matcher(line)).filter(Matcher::lookingAt);
      }
      return known.map(prefix -> line.substring(prefix.end())).orElse(line);
    }

    private void readLine(String line, int position, boolean isLast) {
      Matcher command = COMMAND.matcher(line);
      if (line.contains("--query-gpu") && command.find()) {
        startTable(Splitter.on(',').splitToList(command.group(1)), position);
      }
      for (List<String> cells : SmiCsvLines.rows(line)) {
        List<String> above = rowAbove;
        rowAbove = List.of();
        if (SmiCsvLines.isHeader(cells)) {
          startTable(cells, position);
        } else if (SmiColumns.isOfLostGpu(cells, this::isProduct)) {
          runs.current(position).missingGpus.add(SmiFailureParser.LOST_GPU);
        } else if (isLast && isCutBeforeNameEnds(cells, above)) {
          leaveOut("is cut short", cells, position);
        } else if (!cells.isEmpty() && !readUnderHeader(cells, position)) {
          readOtherRow(
              cells, above, position, line.contains("--query-gpu") || line.contains("..."));
        }
      }
    }

    /** The table goes on below its own command, an ellipsis and a damaged row. */
    private void readOtherRow(
        List<String> cells, List<String> above, int position, boolean commandOrEllipsis) {
      boolean read = readWithoutHeader(cells, cells.size() == above.size(), position);
      if (inTable && !commandOrEllipsis) {
        inTable = !read && cells.size() > 1 && cells.stream().anyMatch(SmiColumns::isValue);
        if (inTable && (!above.isEmpty() || hasOwnColumn())) {
          leaveOut("does not fit its header", cells, position);
        }
      }
    }

    private boolean hasOwnColumn() {
      return header.stream()
          .map(SmiColumns::named)
          .anyMatch(it -> it != null && OWN_COLUMNS.contains(it));
    }

    /** A name that is cut may be another product's: A100 starts with A10. */
    private boolean isCutBeforeNameEnds(List<String> cells, List<String> above) {
      if (cells.isEmpty() || cells.size() >= above.size()) {
        return false;
      }
      int name = Iterables.indexOf(above, Reader::looksLikeProduct);
      if (cells.size() > name + 1 || cells.stream().allMatch(String::isEmpty)) {
        return false;
      }
      for (int i = 0; i < Math.min(name, cells.size()); i++) {
        if (SmiColumns.isValue(cells.get(i)) != SmiColumns.isValue(above.get(i))) {
          return false;
        }
      }
      String last = cells.get(cells.size() - 1);
      return cells.size() <= name
          ? SmiColumns.isValue(last)
          : looksLikeProduct(last) || above.get(name).startsWith(last) || "NVIDIA".startsWith(last);
    }

    private void leaveOut(String problem, List<String> cells, int position) {
      String row = Ascii.truncate(String.join(", ", cells), 100, "...");
      String explanation = "%s: a row %s and is left out: \"%s\".".formatted(FORMAT, problem, row);
      runs.current(position).missingGpus.add(Machine.Failure.of(Cause.UNKNOWN_DEVICE, explanation));
    }

    private void startTable(List<String> columns, int position) {
      header = columns;
      inTable = true;
      runs.start(position);
    }

    private boolean readUnderHeader(List<String> cells, int position) {
      boolean cutShort = inTable && cells.size() > 1 && cells.size() < header.size();
      if (cells.size() != header.size() && !cutShort) {
        return false;
      }
      // The last cell of a row that was cut short may be cut itself.
      int whole = cutShort ? cells.size() - 1 : cells.size();
      Map<Field, String> fields = new EnumMap<>(Field.class);
      int values = 0;
      boolean misfit = false;
      for (int i = 0; i < whole; i++) {
        Field field = SmiColumns.named(header.get(i));
        boolean isValue = SmiColumns.isValue(cells.get(i).replace(',', '.'));
        values += isValue ? 1 : 0;
        if (field != null) {
          fields.put(field, cells.get(i));
          misfit |= isValue == (field == Field.NAME) && !cells.get(i).startsWith("[");
        }
      }
      boolean looksRight = !misfit && 2 * values >= whole - 1 && (whole > 1 || inTable);
      // "name" and "index" head many tables. The other columns are nvidia-smi's own.
      boolean ownColumns = !Collections.disjoint(fields.keySet(), OWN_COLUMNS);
      // People blank out cells, so in an unbroken table a product's name is enough.
      if (!(looksRight && ownColumns)
          && !((looksRight || inTable) && isProduct(fields.getOrDefault(Field.NAME, "")))) {
        return false;
      }
      rowAbove = cells;
      ToolRun listing = add(runs, fields, SmiColumns.host(header, cells, null), position);
      if (cutShort) {
        listing.warnings.add(FORMAT + ": a row is cut short");
      }
      return true;
    }

    private boolean readWithoutHeader(List<String> cells, boolean likeRowAbove, int position) {
      Map<Field, String> fields = SmiColumns.guess(cells, this::isProduct).orElse(Map.of());
      String name = fields.get(Field.NAME);
      boolean identified = fields.containsKey(Field.DRIVER) || fields.containsKey(Field.UUID);
      if (name == null) {
        onlyRows &= fields.containsKey(Field.CAPABILITY) || identified;
        if (onlyRows) {
          add(bareRuns, fields, null, position);
        }
      } else if (isProduct(name) || ((identified || likeRowAbove) && looksLikeProduct(name))) {
        List<String> doubts = dropImplausible(fields, name);
        if (cells.size() > 1 || onlyRows) {
          rowAbove = cells.size() > 1 ? cells : List.of();
          String host = SmiColumns.host(List.of(), cells, name);
          add(cells.size() > 1 ? runs : bareRuns, fields, host, position).warnings.addAll(doubts);
        }
        return true;
      } else {
        onlyRows = false;
      }
      return false;
    }

    /** Without a header, 12.1 may be a CUDA version and 120.35 a number of watts. */
    private List<String> dropImplausible(Map<Field, String> fields, String name) {
      List<Architecture> possible =
          identify(name).map(GpuIdentity::architectures).orElse(List.of());
      List<String> doubts = new ArrayList<>();
      String capability = fields.get(Field.CAPABILITY);
      if (capability != null
          && !possible.isEmpty()
          && possible.stream().noneMatch(known -> known.toString().equals(capability))) {
        doubts.add(doubt(fields.remove(Field.CAPABILITY), "the compute capability", name));
      }
      String driver = fields.getOrDefault(Field.DRIVER, "");
      if (CharMatcher.is('.').countIn(driver) == 1
          && !possible.isEmpty()
          && possible.stream()
              .noneMatch(known -> Chips.mayBeListedBy(known, DriverVersion.parse(driver)))) {
        doubts.add(doubt(fields.remove(Field.DRIVER), "the driver", name));
      }
      return doubts;
    }

    private static String doubt(@Nullable String value, String what, String name) {
      return "%s: %s cannot be %s of %s and is ignored; include the header"
          .formatted(FORMAT, value, what, name);
    }

    private boolean isProduct(String name) {
      return PRODUCT.matcher(name).matches()
          && (identify(name).isPresent()
              || (inTable && name.startsWith("NVIDIA ") && looksLikeProduct(name)));
    }

    private static boolean looksLikeProduct(String name) {
      return PRODUCT.matcher(name).matches() && !PROSE.matcher(name).find();
    }

    private Optional<GpuIdentity> identify(String name) {
      return identities.computeIfAbsent(name, GpuCatalog::find);
    }

    /** Each row names its driver, so rows that were gathered from several machines stay apart. */
    private static ToolRun add(
        ToolRuns runs, Map<Field, String> fields, @Nullable String host, int position) {
      ToolRun row = new ToolRun(FORMAT, position);
      Sighting gpu = new Sighting();
      SmiFields.record(fields, row, gpu);
      ToolRun listing = runs.current(position);
      if (!listing.gpus.isEmpty()
          && (!Objects.equals(listing.driver, row.driver)
              || listing.os != row.os
              || !Objects.equals(listing.host, host))) {
        runs.start(position);
      }
      gpu = runs.add(position, gpu.index);
      listing = runs.current(position);
      listing.host = host;
      SmiFields.record(fields, listing, gpu);
      return listing;
    }
  }
}

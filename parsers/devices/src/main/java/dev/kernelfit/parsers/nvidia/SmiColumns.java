package dev.kernelfit.parsers.nvidia;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import dev.kernelfit.parsers.nvidia.SmiFields.Field;
import dev.kernelfit.parsers.text.Values;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells what the cells of a {@code --query-gpu} row are: by a header, or else by their looks. */
final class SmiColumns {
  private static final Map<String, Field> BY_NAME =
      Map.ofEntries(
          Map.entry("index", Field.INDEX),
          Map.entry("count", Field.COUNT),
          Map.entry("name", Field.NAME),
          Map.entry("gpu_name", Field.NAME),
          Map.entry("compute_cap", Field.CAPABILITY),
          Map.entry("driver_version", Field.DRIVER),
          Map.entry("kmd_version", Field.DRIVER),
          Map.entry("uuid", Field.UUID),
          Map.entry("gpu_uuid", Field.UUID),
          Map.entry("pci.bus_id", Field.BUS_ID),
          Map.entry("gpu_bus_id", Field.BUS_ID),
          Map.entry("pci.device_id", Field.PCI_ID),
          Map.entry("memory.total", Field.MEMORY),
          Map.entry("compute_mode", Field.COMPUTE_MODE),
          Map.entry("mig.mode.current", Field.MIG),
          Map.entry("persistence_mode", Field.PERSISTENCE),
          Map.entry("driver_model.current", Field.DRIVER_MODEL));

  private static final Pattern DRIVER = Pattern.compile(Values.DRIVER);
  private static final Pattern CAPABILITY = Pattern.compile("(?:[35-9]|1\\d)\\.\\d");
  private static final Map<Field, Pattern> BY_LOOKS =
      Map.of(
          Field.UUID, Pattern.compile("GPU-[\\w-]{8,70}|\\p{XDigit}{8}-[\\p{XDigit}-]{27}"),
          Field.BUS_ID, Pattern.compile(Values.BUS_ID),
          Field.PCI_ID, Pattern.compile("0x\\p{XDigit}{4}10DE"),
          Field.COMPUTE_MODE, Pattern.compile("Default|Prohibited|Exclusive_\\w+"),
          Field.DRIVER_MODEL, Pattern.compile("WDDM|TCC|MCDM"));
  private static final Pattern OTHER_VALUE =
      Pattern.compile(
          "[\\d./: -]+(?:MiB|W|%|MHz|us|ms)?|0x\\p{XDigit}+|\\[.*]|N/A|P\\d{1,2}|Enabled|Disabled"
              + "|Yes|No|None|(?:Not )?Active|\\w{2,4}(?:\\.\\w{2,4}){3,4}");

  // The columns in which a script that gathers rows names each row's machine.
  private static final Pattern HOST_COLUMN =
      Pattern.compile("(?i)(?:host|node|machine|server)(?:_?name)?");
  private static final Pattern HOST = Pattern.compile("[A-Za-z][\\w.-]{0,99}");
  private static final Set<String> GPU_ERRORS =
      Set.of("[Unknown Error]", "[GPU is lost]", "[GPU requires reset]");

  private SmiColumns() {}

  /** Returns the machine that a row names: in such a column, or without a header as its start. */
  static @Nullable String host(List<String> header, List<String> cells, @Nullable String gpuName) {
    int column =
        header.isEmpty() ? 0 : Iterables.indexOf(header, HOST_COLUMN.asMatchPredicate()::test);
    String cell = column < 0 || column >= cells.size() ? "" : cells.get(column);
    boolean isHost =
        header.isEmpty()
            ? HOST.matcher(cell).matches() && !isValue(cell) && !cell.equals(gpuName)
            : !cell.isEmpty();
    return isHost ? cell : null;
  }

  /** Returns whether a row has errors where it should say which GPU it is. */
  static boolean isOfLostGpu(List<String> cells, Predicate<String> isProduct) {
    return cells.stream().anyMatch(GPU_ERRORS::contains)
        && cells.stream().noneMatch(isProduct.or(CAPABILITY.asMatchPredicate()));
  }

  /** Returns the field that a header cell such as "memory.total [MiB]" names. */
  static @Nullable Field named(String cell) {
    int unit = cell.indexOf('[');
    return BY_NAME.get(Ascii.toLowerCase(unit < 0 ? cell : cell.substring(0, unit)).strip());
  }

  /** Returns whether a cell is something other than a name that nvidia-smi prints. */
  static boolean isValue(String cell) {
    return cell.isEmpty()
        || OTHER_VALUE.matcher(cell).matches()
        || BY_LOOKS.values().stream().anyMatch(looks -> looks.matcher(cell).matches());
  }

  /**
   * Returns the fields of a row without a header, or nothing if it is not such a row. A field that
   * two cells could be is left out.
   */
  static Optional<Map<Field, String>> guess(List<String> cells, Predicate<String> isProduct) {
    Map<Field, String> fields = new EnumMap<>(Field.class);
    List<String> words =
        cells.stream()
            .filter(cell -> !isValue(cell))
            .collect(Collectors.toCollection(ArrayList::new));
    if (words.size() > 1) {
      // A script may have added a host's name. Other text is prose, as is a row without a driver.
      words.removeIf(cell -> !cell.contains(" ") && !isProduct.test(cell));
      if (words.size() != 1 || cells.stream().noneMatch(SmiColumns::isDriver)) {
        return Optional.empty();
      }
    }
    words.forEach(name -> fields.put(Field.NAME, name));
    BY_LOOKS.forEach((field, looks) -> putIfUnique(fields, field, cells, looks.asMatchPredicate()));
    putIfUnique(fields, Field.CAPABILITY, cells, CAPABILITY.asMatchPredicate());
    putIfUnique(fields, Field.DRIVER, cells, SmiColumns::isDriver);
    // Used and free memory look like the total, but are rarely asked for alone.
    putIfUnique(fields, Field.MEMORY, cells, cell -> cell.endsWith(" MiB"));
    if (cells.size() > 1 && cells.get(0).length() <= 2 && Ints.tryParse(cells.get(0)) != null) {
      fields.put(Field.INDEX, cells.get(0));
    }
    return Optional.of(fields);
  }

  /** With nounits, a power limit of 450.00 W looks like a driver. */
  private static boolean isDriver(String cell) {
    return DRIVER.matcher(cell).matches() && !cell.endsWith(".00");
  }

  private static void putIfUnique(
      Map<Field, String> fields, Field field, List<String> cells, Predicate<String> looks) {
    List<String> found = cells.stream().filter(looks).distinct().toList();
    if (found.size() == 1) {
      fields.put(field, found.get(0));
    }
  }
}

package dev.kernelfit.reports.listing;

import static java.util.stream.Collectors.toSet;

import dev.kernelfit.core.Location;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Row;
import dev.kernelfit.reports.Report.Level;
import dev.kernelfit.reports.format.Groups;
import dev.kernelfit.reports.format.Json;
import dev.kernelfit.reports.format.Page;
import dev.kernelfit.rules.Need;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The libraries that files need, and the packages that supply them. */
public final class NeedsContent {
  private static final int MOST_NAMED = 2;
  private static final List<String> INSTALLERS = List.of("pip", "conda", "apt");
  private static final List<String> FOR_JARS = List.of("pip", "conda", "apt", "maven");

  private NeedsContent() {}

  /** Adds the names as {@code needs}, and all that is known of each as {@code libraries}. */
  public static Json put(Json line, List<Need> needs) {
    return line.put("needs", needs)
        .put("libraries", needs.stream().map(NeedsContent::json).toList());
  }

  private static Json json(Need need) {
    return new Json()
        .put("name", need.name())
        .put("product", need.product())
        .put("minimumCuda", need.minimumCuda())
        .put("source", Words.id(need.source()))
        .put("found", need.found())
        .put("packages", need.packages());
  }

  /** Returns the needs of each file that these rows are about. */
  public static Map<Location, List<Need>> byFile(List<Row> rows) {
    Map<Location, List<Need>> needs = new LinkedHashMap<>();
    for (Row row : rows) {
      needs.computeIfAbsent(row.verdict().binary().location(), unused -> row.verdict().needs());
    }
    return needs;
  }

  /** Writes a row for each need of one file. */
  public static void writeAll(Page page, String title, List<Need> needs) {
    if (needs.isEmpty()) {
      return;
    }
    List<List<String>> table = new ArrayList<>(List.of(List.of("LIBRARY", "PRODUCT", "FROM")));
    needs.forEach(it -> table.add(List.of(it.name(), Words.orDash(it.product()), origin(it))));
    page.table(title, table);
    writeRemarks(page, needs);
  }

  private static String origin(Need need) {
    List<String> packages = new ArrayList<>();
    need.packages().forEach((installer, name) -> packages.add(installer + ": " + name));
    String install = packages.isEmpty() ? "" : " (" + String.join("; ", packages) + ")";
    return switch (need.source()) {
      case INPUT -> need.found().map(Location::toString).orElse("a file that was not read");
      case DRIVER -> "the driver";
      case MACHINE -> "the machine" + install;
      case MISSING -> "missing" + install;
    };
  }

  /** Returns a sentence on the needs that are left to the machine, if there is only one. */
  public static Optional<String> inBrief(List<Need> needs) {
    List<Need> unmet = from(Need.Source.MACHINE, needs);
    return unmet.size() == 1 && unmet.get(0).remark().isEmpty()
        ? Optional.of(unmet.get(0))
            .map(
                it ->
                    "It needs %s%s from %s."
                        .formatted(
                            it, it.product().map(name -> " (" + name + ")").orElse(""), origin(it)))
        : Optional.empty();
  }

  private static List<Need> from(Need.Source source, List<Need> needs) {
    return needs.stream().filter(need -> need.source() == source).toList();
  }

  /**
   * Writes the products that files leave to the machine, and those missing if no one cause has all.
   */
  public static void writeUnmet(Page page, Map<Location, List<Need>> byFile) {
    write(
        page,
        byFile,
        Need.Source.MACHINE,
        "libraries that the input lacks. The machine must have them:");
    List<Set<String>> missing =
        byFile.values().stream()
            .map(
                needs ->
                    from(Need.Source.MISSING, needs).stream()
                        .map(NeedsContent::product)
                        .collect(toSet()))
            .filter(products -> !products.isEmpty())
            .toList();
    if (missing.stream().anyMatch(products -> !missing.get(0).containsAll(products))) {
      write(page, byFile, Need.Source.MISSING, "these missing libraries:");
    }
  }

  private static String product(Need need) {
    return need.product().orElse(need.name());
  }

  private static void write(
      Page page, Map<Location, List<Need>> byFile, Need.Source source, String what) {
    List<String> users = new ArrayList<>();
    List<Need> unmet = new ArrayList<>();
    byFile.forEach(
        (file, needs) -> {
          if (unmet.addAll(from(source, needs))) {
            if (!users.contains(file.fileName())) {
              users.add(file.fileName());
            }
          }
        });
    if (unmet.isEmpty()) {
      return;
    }
    page.gap();
    page.table(
        Words.firstOf(users, MOST_NAMED) + (users.size() == 1 ? " needs " : " need ") + what,
        byProduct(
            unmet,
            byFile.keySet().stream().anyMatch(NeedsContent::isInJar) ? FOR_JARS : INSTALLERS));
    writeRemarks(page, unmet);
  }

  private static boolean isInJar(Location file) {
    return file.parts().stream()
        .limit(file.parts().size() - 1)
        .anyMatch(it -> it.endsWith(".jar") || it.startsWith("maven:"));
  }

  private static List<List<String>> byProduct(List<Need> needs, List<String> installers) {
    // A Linux name has more packages to show than its DLL.
    Comparator<Need> fullestFirst = Comparator.comparing(it -> !it.name().contains(".so"));
    List<List<String>> table = new ArrayList<>();
    table.add(
        Stream.concat(
                Stream.of("LIBRARY", "PRODUCT"),
                installers.stream().map(it -> it.toUpperCase(Locale.ROOT)))
            .toList());
    for (List<Need> alike :
        Groups.by(needs.stream().sorted(fullestFirst).toList(), NeedsContent::product)) {
      List<String> row = new ArrayList<>();
      row.add(Words.firstOf(alike.stream().map(Need::name).distinct().toList(), MOST_NAMED));
      row.add(Words.orDash(alike.get(0).product()));
      installers.forEach(it -> row.add(alike.get(0).packages().getOrDefault(it, "-")));
      table.add(row);
    }
    return table;
  }

  private static void writeRemarks(Page page, List<Need> needs) {
    needs.stream()
        .flatMap(need -> need.remark().stream())
        .distinct()
        .forEach(remark -> page.line(Level.WARNING, "  " + remark));
  }
}

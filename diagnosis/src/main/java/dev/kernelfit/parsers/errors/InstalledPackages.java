package dev.kernelfit.parsers.errors;

import com.google.common.base.Ascii;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.facts.Table;
import dev.kernelfit.core.tasks.Cancellation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The packages of packages.tsv that a text shows.
 *
 * @param versioned those whose version it gives, as pip, Maven or a program's banner does
 * @param atWork the last whose path or class it has, which in a traceback is the innermost
 */
public record InstalledPackages(List<SoftwarePackage> versioned, Optional<String> atWork) {
  private static final List<Table.Row> ROWS =
      Table.read(InstalledPackages.class.getResourceAsStream("packages.tsv"));
  private static final String VERSION =
      "(?:[ :|=@'-]{0,4}(?:__)?version(?:__)?)?[ :|=@'-]{1,5}v?(?<version>\\d{1,2}\\.\\d{1,2}[\\w.+]{0,40}(?<!\\.))";
  private static final String BUILT_HERE = "a0+";

  public static InstalledPackages in(CharSequence text) {
    String log = new Log(text).folded();
    List<SoftwarePackage> versioned = new ArrayList<>();
    NavigableMap<Integer, String> atWork = new TreeMap<>();
    for (Table.Row row : ROWS) {
      Cancellation.stopIfInterrupted();
      // Of several versions, the first is the one that failed, and the others are what was tried
      // next.
      Matcher named =
          Pattern.compile("(?<![\\w-])(?:" + row.get("names") + ")" + VERSION).matcher(log);
      boolean isNamed = named.find();
      if (isNamed && named.group("version").contains(BUILT_HERE)) {
        continue;
      } else if (isNamed && row.find("installer").isPresent()) {
        String build = row.get("names").contains("<build>") ? named.group("build") : null;
        versioned.add(
            SoftwarePackage.builder(
                    SoftwarePackage.Kind.valueOf(Ascii.toUpperCase(row.get("installer"))),
                    Objects.requireNonNullElse(build, row.get("package")),
                    named.group("version").replaceFirst("\\.jar$", ""),
                    Location.of(""))
                .build());
      }
      Pattern.compile(row.get("signs"))
          .matcher(log)
          .results()
          .forEach(sign -> atWork.put(sign.start(), row.get("package")));
    }
    return new InstalledPackages(
        List.copyOf(versioned), Optional.ofNullable(atWork.lastEntry()).map(Map.Entry::getValue));
  }

  /** Returns whether the program that failed was installed, as far as the text tells. */
  public boolean exist() {
    return atWork.isPresent() || !versioned.isEmpty();
  }

  /** Returns the package that most likely holds the code that failed. */
  public Optional<String> suspect() {
    return atWork.or(
        () ->
            versioned.stream()
                .map(SoftwarePackage::name)
                .findFirst()
                .filter(any -> versioned.size() == 1));
  }

  /** Returns the releases to offer in place of one that has no build that fits, oldest first. */
  public static List<String> releasesOf(String name) {
    return ROWS.stream()
        .filter(row -> row.get("package").equals(name))
        .flatMap(row -> row.list("releases").stream())
        .toList();
  }
}

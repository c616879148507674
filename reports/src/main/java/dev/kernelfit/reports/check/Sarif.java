package dev.kernelfit.reports.check;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.CaseFormat;
import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Region;
import dev.kernelfit.core.facts.Table;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Action;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Status;
import dev.kernelfit.reports.format.Json;
import dev.kernelfit.rules.Verdict;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A check as a SARIF 2.1.0 log, which code scanners show. Section numbers are the standard's. */
public final class Sarif {
  private static final String SCHEMA =
      "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
  private static final Escaper PATH = new PercentEscaper("-._~/", /* plusForSpace= */ false);
  private static final Pattern DRIVE = Pattern.compile("[A-Za-z]:[\\\\/]");
  private static final Map<String, String> TITLES =
      Table.read(Sarif.class.getResourceAsStream("rule-titles.tsv")).stream()
          .collect(toMap(row -> row.get("id"), row -> row.get("title")));

  private static final int MOST_NAMED = 10;

  private final GateResult result;
  private final UnaryOperator<String> paths;
  private final Map<String, List<Region>> regions;
  private final List<Unjudged> unjudged;

  public Sarif(GateResult result, UnaryOperator<String> paths) {
    this.result = result;
    this.paths = paths;
    this.unjudged =
        Stream.concat(Unjudged.machines(result).stream(), Unjudged.files(result).stream()).toList();
    this.regions = result.regions().stream().distinct().collect(groupingBy(Region::name));
  }

  public Json log() {
    List<FailureGroup> failures =
        FailureGroup.of(result, result.rows(), verdict -> verdict.binary().location());
    List<Unjudged> others = unjudged.stream().filter(it -> it.rule().isPresent()).toList();
    List<String> rules =
        Stream.concat(
                failures.stream().map(FailureGroup::rule),
                others.stream().flatMap(it -> it.rule().stream()))
            .distinct()
            .sorted()
            .toList();
    List<Json> results = new ArrayList<>();
    failures.forEach(it -> results.add(result(it, rules)));
    others.forEach(it -> results.add(result(it, rules)));
    Json driver = new Json().put("name", "kernelfit");
    Optional.ofNullable(Sarif.class.getPackage().getImplementationVersion())
        .ifPresent(version -> driver.put("version", version));
    driver.put("rules", rules.stream().map(Sarif::rule).toList());
    Json run =
        new Json()
            .put("tool", Map.of("driver", driver))
            .put("invocations", List.of(invocation()))
            .put("columnKind", "utf16CodeUnits")
            .put("results", results);
    return new Json().put("$schema", SCHEMA).put("version", "2.1.0").put("runs", List.of(run));
  }

  private static Json rule(String id) {
    String title = TITLES.getOrDefault(id, id);
    return new Json()
        .put("id", id)
        .put("name", CaseFormat.LOWER_HYPHEN.to(CaseFormat.UPPER_CAMEL, id))
        .put("shortDescription", Map.of("text", title))
        .put("fullDescription", Map.of("text", title))
        .put(
            "help",
            Map.of("text", title + " The message of each result has the details and any fixes."));
  }

  private Json invocation() {
    Stream<Json> warnings = result.fleet().warnings().stream().map(it -> notice("warning", it));
    Stream<Json> passedOver =
        unjudged.stream().filter(it -> it.rule().isEmpty()).map(it -> notice("note", it.text()));
    return new Json()
        .put("executionSuccessful", result.status() != Status.BAD_INPUT)
        .put("exitCode", result.status().exitCode())
        .put("toolExecutionNotifications", Stream.concat(warnings, passedOver).toList());
  }

  private static Json notice(String level, String text) {
    return new Json().put("level", level).put("message", message(List.of(text)));
  }

  private Json result(FailureGroup group, List<String> rules) {
    Location file = group.files().get(0);
    List<String> text = new ArrayList<>();
    text.add(group.headline(file.toString(), Words.firstOf(group.devices(), MOST_NAMED)));
    if (!group.machines().isEmpty()) {
      text.add("Machines: " + Words.firstOf(group.machines(), MOST_NAMED));
    }
    text.addAll(group.inFull("Cause: "));
    List<Json> places = places(file, blamed(group.verdict()).stream().map(Sarif::region).toList());
    return result(group.rule(), rules, group.example().action(), text, places)
        .put(
            "properties",
            new Json().put("devices", group.devices()).put("machines", group.machines()));
  }

  private Json result(Unjudged other, List<String> rules) {
    Location file = other.file().orElse(Location.of(""));
    List<Json> inFile = new ArrayList<>();
    other.line().ifPresent(line -> inFile.add(region(line)));
    regionsOf(file).forEach(region -> inFile.add(region(region)));
    return result(
            other.rule().orElseThrow(),
            rules,
            other.action(),
            List.of(other.text()),
            places(file, inFile))
        .put("properties", new Json().put("devices", List.of()).put("machines", other.machines()));
  }

  private static Json result(
      String rule, List<String> rules, Action action, List<String> text, List<Json> places) {
    String level =
        switch (action) {
          case FAIL -> "error";
          case WARN -> "warning";
          case PASS -> "note";
        };
    // Several locations would mean that all of them have to change (3.27.12).
    Json json =
        new Json()
            .put("ruleId", rule)
            .put("ruleIndex", rules.indexOf(rule))
            .put("level", level)
            .put("message", message(text))
            .put("locations", places.stream().limit(1).toList());
    return places.size() > 1
        ? json.put("relatedLocations", places.subList(1, places.size()))
        : json;
  }

  private List<Json> places(Location file, List<Json> inFile) {
    String outermost = file.parts().get(0);
    String path = paths.apply(outermost);
    if (path.isEmpty()) {
      return List.of();
    }
    // Another file that stands in for this one has other lines.
    boolean hasRegions =
        !inFile.isEmpty() && Location.of(path).fileName().equals(Location.of(outermost).fileName());
    List<Json> places = new ArrayList<>();
    for (int i = 0; i < (hasRegions ? inFile.size() : 1); i++) {
      Json physical = new Json().put("artifactLocation", artifact(path));
      Json place =
          new Json()
              .put(
                  "physicalLocation",
                  physical.put("region", hasRegions ? inFile.get(i) : region(1)));
      if (!outermost.isEmpty() && !file.equals(Location.of(path))) {
        Json member = new Json().put("fullyQualifiedName", file).put("kind", "module");
        place.put("logicalLocations", List.of(member));
      }
      places.add(place);
    }
    return places;
  }

  private List<Region> regionsOf(Location file) {
    return regions.getOrDefault(file.toString(), List.of());
  }

  /** Of a file's several settings, only some may be at fault. */
  private List<Region> blamed(Verdict verdict) {
    List<Region> all = regionsOf(verdict.binary().location());
    List<List<Region>> settings =
        BlamedSettings.of(verdict).among(all, Region::targets, verdict.binary());
    return settings.isEmpty() ? all : settings.stream().flatMap(List::stream).toList();
  }

  private static Json region(Region region) {
    return new Json()
        .put("startLine", region.startLine())
        .put("startColumn", region.startColumn())
        .put("endLine", region.endLine())
        .put("endColumn", region.endColumn());
  }

  /** GitHub requires all four numbers, even for a binary. */
  private static Json region(int line) {
    return new Json()
        .put("startLine", line)
        .put("startColumn", 1)
        .put("endLine", line)
        .put("endColumn", 2);
  }

  private static Json artifact(String path) {
    boolean hasDrive = DRIVE.matcher(path).lookingAt();
    boolean isOfWindows = hasDrive || path.startsWith("\\\\") || File.separatorChar == '\\';
    String uri = PATH.escape(isOfWindows ? path.replace('\\', '/') : path);
    if (hasDrive) {
      return new Json().put("uri", "file:///" + uri.replaceFirst("%3A", ":"));
    }
    if (uri.startsWith("/")) {
      return new Json()
          .put("uri", (isOfWindows && uri.startsWith("//") ? "file:" : "file://") + uri);
    }
    return new Json()
        .put("uri", uri.replaceFirst("^(\\./+)+(?=.)", ""))
        .put("uriBaseId", "%SRCROOT%");
  }

  /** Even in plain text, braces make a placeholder (3.11.5) and [a](b) makes a link (3.11.6). */
  private static Json message(List<String> lines) {
    String text = lines.stream().map(Words::printable).collect(joining("\n"));
    String unlinked = text.contains("](") ? text.replaceAll("[\\[\\]\\\\]", "\\\\$0") : text;
    return new Json().put("text", unlinked.replace("{", "{{").replace("}", "}}"));
  }
}

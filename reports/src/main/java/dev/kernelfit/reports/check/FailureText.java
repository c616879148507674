package dev.kernelfit.reports.check;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.facts.GpuLibrary;
import dev.kernelfit.core.wording.DeviceLabels;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Action;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Row;
import dev.kernelfit.parsers.flags.spelling.FixSpelling;
import dev.kernelfit.reports.Report.Level;
import dev.kernelfit.reports.format.Groups;
import dev.kernelfit.reports.format.Page;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Role;
import dev.kernelfit.rules.Verdict;
import dev.kernelfit.rules.wording.FleetAdvice;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * One problem as a paragraph, however many files and devices it hits.
 *
 * @param rows of which the first speaks for all
 */
record FailureText(GateResult result, List<Row> rows, boolean verbose) {
  private static final int MOST_NAMED = 3;

  private record Problem(Outcome outcome, Optional<Cause> cause, Action action, Role role) {}

  /** Writes a paragraph for each problem, the gravest first. */
  static void writeAll(GateResult result, List<Row> rows, Page page, boolean verbose) {
    IdentityHashMap<Row, Outcome> outcomes = new IdentityHashMap<>();
    for (List<Row> own : Groups.by(rows, it -> List.of(subject(it), DeviceKind.position(it)))) {
      Outcome whole = Part.together(own).outcome();
      own.forEach(
          it ->
              outcomes.put(
                  it,
                  whole == Outcome.PARTIAL && it.verdict().outcome() == Outcome.FAILS
                      ? whole
                      : it.verdict().outcome()));
    }
    Function<Row, Object> problem =
        it ->
            FailureGroup.isSpecialised(it)
                ? Role.SPECIALISED
                : new Problem(
                    requireNonNull(outcomes.get(it)),
                    it.verdict().cause(),
                    it.action(),
                    it.verdict().role() == Role.OPTIONAL ? Role.OPTIONAL : Role.REQUIRED);
    List<Row> told =
        DeviceKind.inFleetOrder(rows).stream()
            .filter(it -> FailureGroup.needsTelling(it, result))
            .toList();
    List<List<Row>> ofOneSubject =
        Groups.by(
            told,
            it ->
                List.of(subject(it), problem.apply(it), verbose ? it.verdict().explanation() : ""));
    Groups.by(
            ofOneSubject,
            own ->
                List.of(
                    problem.apply(own.get(0)),
                    own.stream().map(DeviceKind::position).distinct().toList(),
                    verbose ? own.get(0).verdict().explanation() : "",
                    standsAlone(own.get(0)) ? subject(own.get(0)) : ""))
        .stream()
        .map(
            alike ->
                new FailureText(
                    result,
                    alike.stream()
                        .flatMap(List::stream)
                        .sorted(
                            comparing(FailureText::isVendors)
                                .thenComparing(DeviceKind::position)
                                .thenComparing(it -> !isProgram(it))
                                .thenComparing(Part.TELLING_FIRST))
                        .toList(),
                    verbose))
        .sorted(
            comparing((FailureText it) -> it.rows.get(0).status())
                .reversed()
                .thenComparing(it -> isVendors(it.rows.get(0))))
        .forEach(it -> it.write(page, requireNonNull(outcomes.get(it.rows.get(0)))));
  }

  /** Returns what tells a row's package, or else its file, from the others. */
  private static List<String> subject(Row row) {
    String owner = Part.packageOf(row.verdict());
    return List.of(row.verdict().input(), owner.isEmpty() ? row.verdict().binary().name() : owner);
  }

  /**
   * Each package's code has its own fix, while one driver cures them all, and a vendor's libraries
   * come with a package.
   */
  private static boolean standsAlone(Row row) {
    return !Part.packageOf(row.verdict()).isEmpty()
        && !isVendors(row)
        && row.verdict()
            .cause()
            .map(it -> it.fault() == Cause.Fault.BINARY)
            .orElse(FailureGroup.isSpecialised(row));
  }

  /** A program's explanation has the whole chain to the library at fault. */
  private static boolean isProgram(Row row) {
    return row.verdict().binary().location().fileName().matches("[^.]+(\\.exe)?");
  }

  static boolean isVendors(Row row) {
    return GpuLibrary.named(row.verdict().binary().location().fileName())
        .filter(it -> it.vendor().isPresent())
        .isPresent();
  }

  private void write(Page page, Outcome outcome) {
    Row first = rows.get(0);
    FailureGroup group = new FailureGroup(result, rows);
    List<Location> files = group.files();
    List<String> subjects = subjects(files);
    String subject = Words.firstOf(subjects, most());
    int count = Part.packageOf(first.verdict()).isEmpty() ? files.size() : subjects.size();
    Level level = VerdictText.level(first.action());
    page.gap();
    if (first.verdict().causes().contains(Cause.NO_GPU_CODE)) {
      page.line(
          level,
          "%s: %s %s no GPU code%s. Kernels may be compiled at run time, or come from another file."
              .formatted(
                  outcome,
                  Words.firstOf(files, most()),
                  files.size() == 1 ? "has" : "have",
                  first.action() == Action.FAIL ? "" : ", which is accepted"));
      return;
    }
    if (FailureGroup.isSpecialised(first)) {
      page.paragraph(
          level,
          "Warning: "
              + subject
              + (count == 1 ? " has" : " have")
              + " code only for other GPUs. This assumes that it is not used on "
              + devices(rows)
              + ".",
          specialisedFiles(files));
      return;
    }
    List<String> details = new ArrayList<>();
    if (!subject.equals(files.get(0).toString())) {
      details.add(
          (files.size() == 1 ? "File: " : "Files: ")
              + (verbose
                      || (files.size() == 1 && first.verdict().binary().name().contains(".jar!/"))
                  ? Words.list(files)
                  : FileNames.few(files, most())));
    }
    if (!group.machines().isEmpty()) {
      details.add("Machines: " + Words.firstOf(group.machines(), most()));
    }
    if (first.verdict().role() == Role.OPTIONAL) {
      details.add("Optional: It " + first.verdict().evidence() + ".");
    }
    details.add(causeLabel(group) + first.verdict().explanation());
    details.addAll(fixes());
    details.addAll(buildsOfOtherPackages());
    page.paragraph(
        level,
        VerdictText.headline(outcome, first.action(), subject, count, devices(rows)),
        details);
  }

  /** Returns the packages, and what stands for the files that are in none. */
  private List<String> subjects(List<Location> files) {
    List<String> inputs = rows.stream().map(it -> it.verdict().input()).distinct().toList();
    boolean namesInput = result.inputs().size() > 1;
    if (Part.packageOf(rows.get(0).verdict()).isEmpty()) {
      return List.of(
          files.size() == 1
              ? files.get(0).toString()
              : files.size()
                  + " binaries"
                  + (namesInput && inputs.size() < files.size()
                      ? " in " + Words.firstOf(inputs, most())
                      : ""));
    }
    return rows.stream()
        .map(
            it ->
                subject(it).get(1)
                    + (namesInput && !isTheInput(it.verdict())
                        ? " in " + it.verdict().input()
                        : ""))
        .distinct()
        .toList();
  }

  /** A package's own archive has its version in its name. */
  private static boolean isTheInput(Verdict verdict) {
    return verdict
        .owner()
        .filter(
            it ->
                verdict.input().equals(it.name())
                    || (!it.version().isEmpty() && verdict.input().contains("-" + it.version())))
        .isPresent();
  }

  private String causeLabel(FailureGroup group) {
    if (group.sharesExplanation()) {
      return "Cause: ";
    }
    String file =
        group.files().size() == 1
            ? ""
            : " for " + FileNames.shortest(group.files().get(0), group.files());
    return "Cause,"
        + file
        + (group.devices().size() == 1 ? "" : " on " + devices(rows.subList(0, 1)))
        + ": ";
  }

  /** A fix that does not serve all of its devices names those that it does. */
  private List<String> fixes() {
    Map<String, List<Row>> served = new LinkedHashMap<>();
    List<List<Row>> byDevice = Groups.by(rows, DeviceKind::position);
    for (List<Row> own : byDevice) {
      new FailureGroup(result, own)
          .fixes()
          .forEach(
              fix ->
                  served
                      .computeIfAbsent(
                          FixSpelling.of(List.of(fix), own.get(0).verdict().binary())
                              .get(0)
                              .toString(),
                          unused -> new ArrayList<>())
                      .add(own.get(0)));
    }
    List<String> lines =
        Words.fixes(
            served.keySet().stream()
                .filter(it -> requireNonNull(served.get(it)).size() == byDevice.size())
                .toList());
    boolean isFirst = lines.isEmpty();
    Set<String> said = new HashSet<>();
    served.forEach(
        (fix, some) -> {
          if (some.size() < byDevice.size()) {
            lines.add(
                (isFirst && said.add(devices(some)) ? "Fix for " : "Or, for ")
                    + devices(some)
                    + ": "
                    + fix);
          }
        });
    return lines;
  }

  /** The fixes are those of the first package, and another may have a build that fits too. */
  private List<String> buildsOfOtherPackages() {
    if (rows.get(0).verdict().cause().filter(it -> it.fault() == Cause.Fault.DRIVER).isEmpty()) {
      return List.of();
    }
    return Groups.by(rows, FailureText::subject).stream()
        .skip(1)
        .flatMap(
            own ->
                FleetAdvice.sibling(
                        own.get(0).verdict(),
                        own.stream().map(it -> it.verdict().device()).distinct().toList())
                    .stream()
                    .map(it -> "For " + Part.packageOf(own.get(0).verdict()) + ": " + it))
        .distinct()
        .toList();
  }

  private List<String> specialisedFiles(List<Location> files) {
    List<String> lines =
        Groups.by(rows, it -> it.verdict().binary().location()).stream()
            .map(
                own ->
                    (devices(own).equals(devices(rows)) ? "" : "On " + devices(own) + ": ")
                        + FileNames.shortest(own.get(0).verdict().binary().location(), files)
                        + " "
                        + own.get(0).verdict().evidence()
                        + ".")
            .toList();
    return Notices.firstFew(lines, verbose ? lines.size() : 2 * MOST_NAMED);
  }

  private String devices(List<Row> some) {
    List<Row> oneEach =
        Groups.by(some, DeviceKind::position).stream().map(it -> it.get(0)).toList();
    return Words.firstOf(
        Groups.by(DeviceKind.inFleetOrder(oneEach), it -> DeviceLabels.of(it.devices().device()))
            .stream()
            .map(
                alike ->
                    new DeviceKind(alike.stream().map(Row::devices).toList(), alike).countedLabel())
            .toList(),
        most());
  }

  private int most() {
    return verbose ? Integer.MAX_VALUE : MOST_NAMED;
  }
}

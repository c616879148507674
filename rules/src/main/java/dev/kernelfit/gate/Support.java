package dev.kernelfit.gate;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;

import com.google.common.collect.Comparators;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.RocmVersion;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Verdict;
import dev.kernelfit.rules.code.Host;
import dev.kernelfit.rules.engine.FileVerdict;
import dev.kernelfit.rules.engine.RocmLibraries;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a check says of all its binaries together, on one kind of device. Immutable. */
public final class Support {

  // No driver at all is the highest demand.
  private static final Comparator<Verdict> BY_DRIVER =
      comparing(Verdict::minimumDriver, Comparators.<DriverVersion>emptiesLast(naturalOrder()));

  // Of equals, the file with the kernels is the limit, and not a binding to it.
  private static final Comparator<Verdict> BY_OUTCOME =
      comparing(Verdict::outcome, Outcome.BY_SEVERITY)
          .thenComparing(BY_DRIVER)
          .thenComparing(it -> it.binary().containers().size());

  private final List<Row> rows;
  private final List<PassedOver> unread;
  private final Optional<Verdict> worst;
  private final Optional<Verdict> mostDemanding;

  Support(List<Row> rows, List<PassedOver> unread) {
    this.rows = List.copyOf(rows);
    this.unread = unread;
    List<Verdict> counted =
        rows.stream()
            .map(Row::verdict)
            .filter(it -> ((FileVerdict) it).standing().counts())
            .toList();
    this.worst = counted.stream().max(BY_OUTCOME);
    this.mostDemanding = counted.stream().max(BY_DRIVER.thenComparing(BY_OUTCOME));
  }

  /** Returns what these rows say together. They are of one kind of device. */
  public static Support of(List<Row> rows) {
    return new Support(rows, List.of());
  }

  /** Returns one for each of these groups of the result's fleet, in their order. */
  static List<Support> of(GateResult result, List<DeviceGroup> groups) {
    Map<Integer, List<Row>> byGroup = new HashMap<>();
    for (Row row : result.rows()) {
      byGroup.computeIfAbsent(position(row.devices()), unused -> new ArrayList<>()).add(row);
    }
    List<PassedOver> unread =
        result.passedOver().stream().filter(file -> file.status() != Status.PASSED).toList();
    return groups.stream()
        .map(group -> new Support(byGroup.getOrDefault(position(group), List.of()), unread))
        .toList();
  }

  private static int position(DeviceGroup group) {
    return group.gpus().get(0).position();
  }

  /** Returns the row of each binary. */
  public List<Row> rows() {
    return rows;
  }

  /**
   * Returns the worst outcome of any binary, and {@link Outcome#FAILS} if there is none. If a file
   * was not read and the policy does not accept that, it is at best {@link Outcome#UNKNOWN}.
   */
  public Outcome outcome() {
    return unread().isPresent()
        ? Outcome.UNKNOWN
        : worst.map(Verdict::outcome).orElse(Outcome.FAILS);
  }

  /** Returns the strictest action of the policy for any binary. */
  public Action action() {
    return unread().isPresent()
        ? Action.FAIL
        : rows.stream().map(Row::action).max(naturalOrder()).orElse(Action.FAIL);
  }

  /** A failure that the policy accepts must not hide one that it does not. */
  Support withoutAcceptedFailures() {
    return action() != Action.FAIL
        ? this
        : new Support(
            rows.stream().filter(it -> it.verdict().loads() || it.action() == Action.FAIL).toList(),
            unread);
  }

  /** Returns the oldest NVIDIA driver that does for every binary, if there is one. */
  public Optional<DriverVersion> minimumDriver() {
    Stream<DriverVersion> floors =
        rows.stream().flatMap(row -> ((FileVerdict) row.verdict()).floorOfInput().stream());
    return mostDemanding
        .flatMap(Verdict::minimumDriver)
        .map(it -> floors.reduce(it, Comparators::max));
  }

  /** Returns the oldest ROCm that is known to do for every binary, on an AMD GPU where all load. */
  public Optional<RocmVersion> minimumRocm() {
    return outcome().loads()
        ? rows.stream()
            .map(row -> (FileVerdict) row.verdict())
            .filter(it -> it.standing().counts())
            .flatMap(it -> RocmLibraries.minimum(it).stream())
            .max(naturalOrder())
        : Optional.empty();
  }

  /** Returns the verdict that sets the outcome. Of several, it is one that needs the most. */
  public Optional<Verdict> limitedBy() {
    return unread().isPresent() ? Optional.empty() : worst;
  }

  /** Returns the verdict that sets the minimum driver. */
  public Optional<Verdict> driverLimitedBy() {
    return mostDemanding.filter(
        it -> it.minimumDriver().isPresent() && it.minimumDriver().equals(minimumDriver()));
  }

  /** Returns the first file that was not read, if that is what leaves the outcome open. */
  public Optional<PassedOver> unread() {
    return worst.map(Verdict::loads).orElse(true) ? unread.stream().findFirst() : Optional.empty();
  }

  /**
   * Returns the answer for each platform that there are binaries for, such as "linux x86_64", or
   * for "any" if none has host code. A jar may run on Linux where it does not on Windows.
   */
  public Map<String, Support> byPlatform() {
    Map<String, Support> platforms = new LinkedHashMap<>();
    Host.among(rows.stream().map(row -> row.verdict().binary()))
        .forEach(host -> platforms.put(host.toString(), on(host)));
    return Collections.unmodifiableMap(platforms);
  }

  Support on(Host host) {
    return where(verdict -> host.runs(Host.of(verdict.binary())));
  }

  Support where(Predicate<Verdict> counts) {
    return new Support(rows.stream().filter(row -> counts.test(row.verdict())).toList(), unread);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Support that && rows.equals(that.rows) && unread.equals(that.unread);
  }

  @Override
  public int hashCode() {
    return Objects.hash(rows, unread);
  }

  @Override
  public String toString() {
    return outcome() + minimumDriver().map(driver -> " from driver " + driver).orElse("");
  }
}

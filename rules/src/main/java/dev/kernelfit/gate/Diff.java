package dev.kernelfit.gate;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.rules.Need;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an upgrade loses and gains, on every architecture or on a fleet. Immutable.
 *
 * <pre>{@code
 * Inventory last = Inventories.scan(Path.of("app-1.0.inventory"));
 * Inventory next = Inventories.scan(Path.of("app-1.1.jar"));
 * Diff diff = Gate.forEveryArchitecture().diff(List.of(last), List.of(next));
 * System.out.print(Report.of(diff));
 * }</pre>
 */
public final class Diff {
  private final boolean isByArchitecture;
  private final GateResult before;
  private final GateResult after;
  private final List<FileMatch> files;
  private final List<DeviceDiff> devices = new ArrayList<>();

  Diff(Gate gate, boolean isByArchitecture, List<Inventory> earlier, List<Inventory> later) {
    this.isByArchitecture = isByArchitecture;
    this.before = gate.check(earlier);
    this.after = gate.check(later);
    if (isUnread(before) || isUnread(after)) {
      this.files = List.of();
      return;
    }
    this.files = FileMatching.of(before, after);
    List<DeviceGroup> groups = gate.groups();
    List<Support> was = Support.of(before, groups);
    List<Support> is = Support.of(after, groups);
    Comparison comparison = new Comparison(gate.policy(), after, files);
    for (int i = 0; i < groups.size(); i++) {
      devices.add(comparison.on(groups.get(i), was.get(i), is.get(i)));
    }
  }

  private static boolean isUnread(GateResult result) {
    return result.binaries().isEmpty()
        && result.passedOver().stream().anyMatch(file -> file.status() != Status.PASSED);
  }

  /** Returns true if no fleet was named, so that each device stands for an architecture. */
  public boolean isByArchitecture() {
    return isByArchitecture;
  }

  /** Returns the check of the earlier release. */
  public GateResult before() {
    return before;
  }

  /** Returns the check of the later release. */
  public GateResult after() {
    return after;
  }

  /**
   * Returns each architecture or group of like devices, changed or not, in the fleet's order. Empty
   * if nothing of one release could be read.
   */
  public List<DeviceDiff> devices() {
    return List.copyOf(devices);
  }

  /** Returns the binaries of both releases, paired across a change of version in their names. */
  public List<FileMatch> files() {
    return files;
  }

  /**
   * Returns the GPU libraries that the later release needs from outside, and the earlier did not.
   */
  public List<Need> needsAdded() {
    return needsOnlyOf(after, before);
  }

  /**
   * Returns the GPU libraries that the earlier release needed from outside, and the later does not.
   */
  public List<Need> needsRemoved() {
    return needsOnlyOf(before, after);
  }

  private List<Need> needsOnlyOf(GateResult one, GateResult other) {
    Map<String, Need> needs = needs(one);
    needs(other).keySet().forEach(needs::remove);
    return devices.isEmpty() ? List.of() : List.copyOf(needs.values());
  }

  private static Map<String, Need> needs(GateResult result) {
    Map<String, Need> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Stream.concat(
            result.rows().stream().flatMap(row -> row.verdict().needs().stream()),
            result.passedOver().stream().flatMap(file -> file.needs().stream()))
        .filter(need -> need.source() != Need.Source.INPUT)
        .forEach(need -> byName.putIfAbsent(need.name(), need));
    return byName;
  }

  /**
   * Returns {@link Status#FAILED} if something that loaded no longer does, and the policy does not
   * waive it. That includes a raised minimum driver, on a device whose driver is not known. It is
   * {@link Status#UNKNOWN} if a file, a machine or a device could not be compared.
   */
  public Status status() {
    Stream<Status> changes =
        devices.stream().flatMap(it -> it.changes().stream()).map(Change::status);
    Stream<Status> unread =
        Stream.of(before, after).flatMap(it -> it.passedOver().stream()).map(PassedOver::status);
    boolean isOpen =
        (before.foundNothingToCheck() && after.foundNothingToCheck())
            || after.failedMachines().stream().anyMatch(it -> it.action() == Action.FAIL)
            || devices.stream()
                .flatMap(it -> it.after().rows().stream())
                .anyMatch(Diff::cannotBeCompared);
    Status fleet = after.fleet().unread().isEmpty() ? Status.PASSED : Status.BAD_INPUT;
    return Stream.concat(changes, unread)
        .reduce(fleet.and(isOpen ? Status.UNKNOWN : Status.PASSED), Status::and);
  }

  private static boolean cannotBeCompared(Row row) {
    return Matrix.saysNothing(row)
        || (row.action() == Action.FAIL
            && row.verdict().cause().equals(Optional.of(Cause.UNKNOWN_DEVICE)));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Diff that
        && before.equals(that.before)
        && after.equals(that.after)
        && devices.equals(that.devices);
  }

  @Override
  public int hashCode() {
    return Objects.hash(before, after);
  }

  @Override
  public String toString() {
    return status() + ": " + devices.stream().filter(it -> !it.changes().isEmpty()).toList();
  }
}

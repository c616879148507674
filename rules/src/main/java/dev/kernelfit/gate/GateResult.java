package dev.kernelfit.gate;

import com.google.common.base.Suppliers;
import com.google.common.collect.Multimaps;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Region;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.rules.FleetFix;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a {@link Gate} found: what was judged, what was not, and one status. {@code Report.of}
 * renders it. Immutable.
 */
public final class GateResult {
  private final Fleet fleet;
  private final List<String> inputs;
  private final List<GpuBinary> binaries;
  private final List<Region> regions;
  private final List<Row> rows;
  private final List<FailedMachine> failedMachines;
  private final List<PassedOver> passedOver;
  private final Status emptiness;
  private final boolean refusesGuesses;
  private final Supplier<Map<GpuBinary, FleetFix>> fleetFixes =
      Suppliers.memoize(() -> FleetFixes.of(rows()));

  GateResult(
      Fleet fleet,
      List<String> inputs,
      List<GpuBinary> binaries,
      List<Region> regions,
      List<Row> rows,
      List<FailedMachine> failedMachines,
      List<PassedOver> passedOver,
      Status emptiness,
      boolean refusesGuesses) {
    this.refusesGuesses = refusesGuesses;
    this.fleet = fleet;
    this.inputs = List.copyOf(inputs);
    this.binaries = List.copyOf(binaries);
    this.regions = List.copyOf(regions);
    this.rows = List.copyOf(rows);
    this.failedMachines = List.copyOf(failedMachines);
    this.passedOver = List.copyOf(passedOver);
    this.emptiness = emptiness;
  }

  /**
   * Returns the fleet. Any record that it could not {@linkplain Fleet#unread read} is a bad input.
   */
  public Fleet fleet() {
    return fleet;
  }

  /** Returns the names of the inputs in which there was something to judge. */
  public List<String> inputs() {
    return inputs;
  }

  /** Returns the binaries that were to be judged, in the order of the inputs. */
  public List<GpuBinary> binaries() {
    return binaries;
  }

  /** Returns where the build files among the inputs set their targets. */
  public List<Region> regions() {
    return regions;
  }

  /** Returns a row for each binary and group of like devices, by binary and then by group. */
  public List<Row> rows() {
    return rows;
  }

  /** Returns the {@link #rows} by input and package, and then by group of devices. */
  public List<PackageRow> packages() {
    record Key(String input, Optional<Location> metadata, DeviceGroup devices) {}
    return Multimaps.index(
            rows,
            row ->
                new Key(
                    row.verdict().input(),
                    row.verdict().owner().map(SoftwarePackage::metadata),
                    row.devices()))
        .asMap()
        .values()
        .stream()
        .map(List::copyOf)
        .map(
            own ->
                new PackageRow(
                    own.get(0).verdict().input(),
                    own.get(0).verdict().owner(),
                    own.get(0).devices(),
                    own))
        .toList();
  }

  /**
   * Returns true if the policy {@linkplain Policy#withoutGuesses refuses guesses}, and there is a
   * guess or a warning.
   */
  public boolean restsOnGuess() {
    Stream<Action> actions =
        Stream.of(
                rows.stream().map(Row::action),
                failedMachines.stream().map(FailedMachine::action),
                passedOver.stream().map(PassedOver::action))
            .flatMap(it -> it);
    return refusesGuesses && (actions.anyMatch(Action.WARN::equals) || !fleet.warnings().isEmpty());
  }

  /**
   * Returns the one rebuild that makes this member of {@link #binaries} load on the whole fleet.
   * Failures that the policy accepts are left as they are. Empty if no rebuild is called for, or if
   * the fleet has one kind of GPU, for which the verdict's fixes say it all.
   */
  public Optional<FleetFix> fleetFix(GpuBinary binary) {
    return Optional.ofNullable(fleetFixes.get().get(binary));
  }

  /** Returns the failures that machines reported. */
  public List<FailedMachine> failedMachines() {
    return failedMachines;
  }

  /** Returns the files that were not judged, each with its reason. */
  public List<PassedOver> passedOver() {
    return passedOver;
  }

  /** Returns true if the check does not pass because it found no GPU code, or no device. */
  public boolean foundNothingToCheck() {
    return emptiness != Status.PASSED;
  }

  /** Returns the worst status of anything in it. */
  public Status status() {
    return Stream.of(
            rows.stream().map(Row::status),
            failedMachines.stream().map(FailedMachine::status),
            passedOver.stream().map(PassedOver::status),
            fleet.unread().stream().map(unread -> Status.BAD_INPUT))
        .flatMap(statuses -> statuses)
        .reduce(restsOnGuess() ? emptiness.and(Status.UNKNOWN) : emptiness, Status::and);
  }

  /** Returns true if the {@link #status} is {@link Status#PASSED}. */
  public boolean passed() {
    return status() == Status.PASSED;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof GateResult that
        && fleet.equals(that.fleet)
        && rows.equals(that.rows)
        && failedMachines.equals(that.failedMachines)
        && passedOver.equals(that.passedOver)
        && status() == that.status();
  }

  @Override
  public int hashCode() {
    return Objects.hash(fleet, rows, failedMachines, passedOver);
  }

  @Override
  public String toString() {
    return status() + ": " + rows.size() + " rows, " + passedOver.size() + " passed over";
  }
}

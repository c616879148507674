package dev.kernelfit.gate;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.rules.Compat;
import dev.kernelfit.rules.ContainerMode;
import dev.kernelfit.rules.Need;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.engine.Engine;
import dev.kernelfit.rules.libraries.ImmutableWorkload;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/**
 * Judges inventories on a fleet under a policy. The command and the build plugins are front ends of
 * this.
 *
 * <pre>{@code
 * Fleet fleet = Fleets.resolve(List.of("fleet.json", "T4@535"), Path.of(""));
 * GateResult result = Gate.forFleet(fleet).check(List.of(Inventories.scan(Path.of("app.jar"))));
 * System.out.print(Report.of(result));
 * System.exit(result.status().exitCode());
 * }</pre>
 *
 * <p>Immutable: each {@code with} method returns a new gate.
 */
public final class Gate {
  private final Optional<Fleet> fleet;
  private final Policy policy;
  private final ImmutableWorkload workload;
  // An editor checks each keystroke with one gate, and a fleet may have thousands of GPUs.
  private final Supplier<List<DeviceGroups.Selected>> groups;

  /** Without a fleet it stands for every architecture. */
  private Gate(Optional<Fleet> fleet, Policy policy, ImmutableWorkload workload) {
    this.fleet = fleet;
    this.policy = policy;
    this.workload = workload;
    this.groups = Suppliers.memoize(() -> DeviceGroups.of(fleet(), policy));
  }

  /** Returns a gate for these machines, with the {@linkplain Policy#strict strict} policy. */
  public static Gate forFleet(Fleet fleet) {
    return new Gate(Optional.of(fleet), Policy.strict(), ImmutableWorkload.of());
  }

  /**
   * Returns a gate for one GPU of each known architecture, with the newest driver that supports it.
   * It is for a {@link #matrix} or a {@link #diff} before there is a fleet.
   */
  public static Gate forEveryArchitecture() {
    return new Gate(Optional.empty(), Policy.strict(), ImmutableWorkload.of());
  }

  /** Uses this policy. */
  public Gate withPolicy(Policy policy) {
    return new Gate(fleet, policy, workload);
  }

  /**
   * Also judges these, the jars of others on a class path. They differ from inputs in two ways:
   * that one has no GPU code is no news and gives no row, and a fix is another version, not a
   * rebuild.
   */
  public Gate withDependencies(List<Inventory> dependencies) {
    return with(workload.withDependencies(dependencies));
  }

  /**
   * Also judges these, which the project builds. As with dependencies, one may have no GPU code.
   */
  public Gate withArtifacts(List<Inventory> artifacts) {
    return with(workload.withArtifacts(artifacts));
  }

  /**
   * Takes all inputs and the library path together for everything but the driver and the system's
   * libraries. A {@link Need} that is not among them then fails, instead of being left to the
   * machine. A container image is always taken so.
   */
  public Gate selfContained() {
    return with(workload.withIsSelfContained(true));
  }

  /** Also looks for libraries in these folders, in order. Only those that are needed are judged. */
  public Gate withLibraryPath(List<Inventory> folders) {
    return with(workload.withLibraryPath(folders));
  }

  /**
   * Judges only what this program, and any other entry or package, loads, and finds its libraries
   * as the system's loader would. The path is as the results name the file, or one within an input.
   * An image that does not have it is judged whole, and so are the other inputs if only images have
   * it.
   */
  public Gate withEntry(String program) {
    return with(workload.withEntries(Iterables.concat(workload.entries(), List.of(program))));
  }

  /**
   * Judges only this package, those that it depends on and what they link to, beside any other
   * entry or package. The name is as pip, conda, dpkg, Maven or npm has it.
   */
  public Gate withPackage(String name) {
    return with(workload.withPackages(Iterables.concat(workload.packages(), List.of(name))));
  }

  /**
   * Says how the machines give containers their NVIDIA GPUs. Without this, an image is judged under
   * both modes, and is {@link Outcome#UNKNOWN} where they differ.
   */
  public Gate withContainerMode(ContainerMode mode) {
    return with(workload.withContainerMode(mode));
  }

  private Gate with(ImmutableWorkload other) {
    return new Gate(fleet, policy, other);
  }

  /**
   * Judges each input on each device, as {@link Compat#check(Inventory, Device)} does, and applies
   * the policy. The libraries that a file needs may be in any input.
   *
   * @throws InvalidInputException if the {@linkplain #withEntry entry} or a package is not in the
   *     inputs
   * @throws CancellationException if the thread is interrupted
   */
  public GateResult check(List<Inventory> inputs) {
    return new GateRun(fleet(), groups.get(), policy, new Engine(inputs, workload)).result();
  }

  /**
   * Returns what the inputs run on: a check on every architecture, whatever this gate's fleet.
   *
   * @throws CancellationException if the thread is interrupted
   */
  public Matrix matrix(List<Inventory> inputs) {
    return new Matrix(withFleet(Architectures.forReleases(this, List.of(inputs))), inputs);
  }

  /**
   * Checks two releases, and returns what the later loses and gains.
   *
   * @throws CancellationException if the thread is interrupted
   */
  public Diff diff(List<Inventory> before, List<Inventory> after) {
    if (fleet.isPresent()) {
      return new Diff(this, false, before, after);
    }
    return new Diff(
        withFleet(Architectures.forReleases(this, List.of(before, after))), true, before, after);
  }

  Gate withFleet(Fleet other) {
    return new Gate(Optional.of(other), policy, workload);
  }

  private Fleet fleet() {
    return fleet.orElseGet(() -> Architectures.EVERY);
  }

  Policy policy() {
    return policy;
  }

  List<DeviceGroup> groups() {
    return groups.get().stream().map(DeviceGroups.Selected::group).toList();
  }
}

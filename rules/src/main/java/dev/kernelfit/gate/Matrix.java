package dev.kernelfit.gate;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.RocmVersion;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.facts.FamiliarGpus;
import dev.kernelfit.rules.Need;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Verdict;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.wording.Caveat;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What inputs run on: a check on every known architecture of the vendors that they are for.
 *
 * <pre>{@code
 * Matrix matrix = Gate.forEveryArchitecture().matrix(List.of(Inventories.scan(Path.of("app.jar"))));
 * matrix.rows().forEach((architecture, support) -> System.out.println(architecture + " " + support));
 * Report.of(matrix).save(Path.of("matrix.html"));
 * }</pre>
 *
 * <p>Immutable: each {@code with} method judges again, and returns a new matrix.
 */
public final class Matrix {
  private final Gate gate;
  private final List<Inventory> inputs;
  private final GateResult result;
  private final Map<Architecture, Support> rows = new LinkedHashMap<>();

  Matrix(Gate gate, List<Inventory> inputs) {
    this.gate = gate;
    this.inputs = List.copyOf(inputs);
    this.result = gate.check(inputs);
    List<DeviceGroup> groups = gate.groups();
    List<Support> supports = Support.of(result, groups);
    for (int i = 0; i < groups.size() && !result.rows().isEmpty(); i++) {
      rows.put(
          groups.get(i).device().architectures().get(0), supports.get(i).withoutAcceptedFailures());
    }
  }

  /** Returns a few well-known GPUs of an architecture, by names that kernelfit reads. */
  public static List<String> familiarGpus(Architecture architecture) {
    return FamiliarGpus.of(architecture);
  }

  /**
   * Returns the answer for each architecture, NVIDIA's and then AMD's, lowest first. Unless one is
   * given, each has the newest driver that supports it. Empty if there was nothing to judge.
   */
  public Map<Architecture, Support> rows() {
    return Collections.unmodifiableMap(rows);
  }

  /** Returns the check that this sums up, which also has the files that were passed over. */
  public GateResult result() {
    return result;
  }

  /** Returns the inputs that it is of. */
  public List<Inventory> inputs() {
    return inputs;
  }

  /** Returns the check of the same inputs, under the same policy, on these machines. */
  public GateResult check(Fleet fleet) {
    return gate.withFleet(fleet).check(inputs);
  }

  /** Returns the matrix with this driver on NVIDIA's architectures. */
  public Matrix withDriver(DriverVersion driver) {
    return with(Vendor.NVIDIA, device -> device.toBuilder().driver(driver).build());
  }

  /** Returns the matrix with this ROCm release on AMD's architectures. */
  public Matrix withRocm(RocmVersion rocm) {
    return with(Vendor.AMD, device -> device.toBuilder().rocm(rocm).build());
  }

  private Matrix with(Vendor vendor, UnaryOperator<Device> change) {
    List<Device> devices =
        result.fleet().devices().stream()
            .map(device -> device.vendor() == vendor ? change.apply(device) : device)
            .toList();
    return new Matrix(gate.withFleet(Fleet.of(devices)), inputs);
  }

  /**
   * Returns whether the matrix is complete. No release runs everywhere, so it is never {@link
   * Status#FAILED}. It is {@link Status#UNKNOWN} if a file was not examined, or if an input has no
   * GPU code or cannot be judged.
   */
  public Status status() {
    boolean isOpen = rows.isEmpty() || result.rows().stream().anyMatch(Matrix::saysNothing);
    return result.passedOver().stream()
        .map(PassedOver::status)
        .reduce(isOpen || restsOnGuess() ? Status.UNKNOWN : Status.PASSED, Status::and);
  }

  /**
   * Returns true if the policy {@linkplain Policy#withoutGuesses refuses guesses}, and there is a
   * guess or a warning. That no driver is given is none, as a matrix says which it takes.
   */
  public boolean restsOnGuess() {
    List<Verdict> warned =
        result.rows().stream().filter(it -> it.action() == Action.WARN).map(Row::verdict).toList();
    return result.restsOnGuess()
        && (warned.stream()
                .anyMatch(
                    it ->
                        !it.loads()
                            || it.needs().stream()
                                .anyMatch(need -> need.source() == Need.Source.MACHINE))
            || Caveat.of(
                    warned.stream()
                        .filter(
                            it ->
                                it.notes().stream()
                                    .noneMatch(
                                        note -> note.id().equals(Assumption.HOST_NOT_JUDGED.id())))
                        .toList())
                .stream()
                .anyMatch(it -> it.isGuess() && !it.isAboutTheDriver())
            || result.passedOver().stream().anyMatch(it -> it.action() == Action.WARN));
  }

  /** Unlike a doubt about one architecture, these leave open what an input runs on at all. */
  static boolean saysNothing(Row row) {
    Optional<Cause> cause = row.verdict().cause();
    return row.verdict().outcome() == Outcome.UNKNOWN
        && row.action() == Action.FAIL
        && cause.filter(it -> it == Cause.NO_GPU_CODE || it == Cause.UNKNOWN_BINARY).isPresent();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Matrix that && result.equals(that.result);
  }

  @Override
  public int hashCode() {
    return result.hashCode();
  }

  @Override
  public String toString() {
    return rows.toString();
  }
}

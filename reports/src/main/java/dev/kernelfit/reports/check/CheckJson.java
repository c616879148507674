package dev.kernelfit.reports.check;

import static java.util.Comparator.comparing;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.wording.DeviceLabels;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Action;
import dev.kernelfit.gate.FailedMachine;
import dev.kernelfit.gate.FleetGpu;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.PassedOver;
import dev.kernelfit.gate.PassedOver.Reason;
import dev.kernelfit.gate.Row;
import dev.kernelfit.gate.Status;
import dev.kernelfit.parsers.flags.spelling.FixSpelling;
import dev.kernelfit.reports.format.Json;
import dev.kernelfit.reports.listing.NeedsContent;
import dev.kernelfit.rules.FleetFix;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Role;
import dev.kernelfit.rules.Verdict;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** The JSON of a check: a line for each binary and GPU, and for what could not be judged. */
public final class CheckJson {
  private CheckJson() {}

  /**
   * Returns what a JSON document has beside the lines, for a result that is built on this check.
   */
  public static Json summary(GateResult result, Status status) {
    return new Json()
        .put("status", Words.id(status))
        .put("exitCode", status.exitCode())
        .put("passedOver", result.passedOver().stream().map(CheckJson::passedOver).toList())
        .put("warnings", result.fleet().warnings());
  }

  /** Returns the answer for each input, and for each of its packages. */
  static List<Json> inputs(GateResult result) {
    List<DeviceKind> kinds = DeviceKind.of(result.rows());
    return Part.inputs(result).stream()
        .map(
            input ->
                answers(new Json().put("input", input.input()), input, kinds)
                    .put(
                        "packages",
                        input.packages().stream()
                            .map(it -> answers(identity(it), it, kinds))
                            .toList()))
        .toList();
  }

  private static Json identity(Part part) {
    Optional<SoftwarePackage> owner = part.rows().get(0).verdict().owner();
    return new Json()
        .put(
            "package",
            owner
                .map(SoftwarePackage::name)
                .or(() -> Optional.of(part.name()).filter(it -> !it.isEmpty())))
        .put("packageVersion", owner.map(SoftwarePackage::version).filter(it -> !it.isEmpty()));
  }

  private static Json answers(Json json, Part part, List<DeviceKind> kinds) {
    List<Json> devices =
        kinds.stream()
            .map(
                kind ->
                    new Json()
                        .put("device", kind.device().name())
                        .put("driver", DeviceLabels.driver(kind.device()))
                        .put("machines", kind.machines())
                        .put("outcome", part.outcome(kind))
                        .put(
                            "failingBinaries",
                            part.on(kind).stream()
                                .map(Row::verdict)
                                .filter(it -> !it.loads())
                                .map(it -> it.binary().name())
                                .toList()))
            .toList();
    return json.put("status", Words.id(part.status())).put("devices", devices);
  }

  /** Gives a line for each file and record that could not be read. */
  public static void errors(GateResult result, Consumer<Json> lines) {
    for (PassedOver file : Notices.withReason(result, Reason.BAD_INPUT)) {
      lines.accept(about(file, new Json().put("binary", file.location()).put("error", file)));
    }
    for (Unread record : result.fleet().unread()) {
      lines.accept(new Json().put("device", record.name()).put("error", record));
    }
  }

  static void lines(GateResult result, Consumer<Json> lines) {
    errors(result, lines);
    IdentityHashMap<GpuBinary, List<Row>> rows = new IdentityHashMap<>();
    for (Row row : result.rows()) {
      rows.computeIfAbsent(row.verdict().binary(), unused -> new ArrayList<>()).add(row);
    }
    for (GpuBinary binary : result.binaries()) {
      List<Row> own = Objects.requireNonNullElse(rows.remove(binary), List.of());
      inFleetOrder(own, result.fleetFix(binary), lines);
      for (FailedMachine failed : result.failedMachines()) {
        Json line = line(binary, failed);
        own.stream()
            .findFirst()
            .map(Row::verdict)
            .ifPresent(it -> about(line, it.input(), it.owner(), Optional.empty()));
        lines.accept(line);
      }
    }
    for (PassedOver file : Notices.withReason(result, Reason.NOT_EXAMINED)) {
      Optional<Cause> cause = Optional.of(Cause.NOT_EXAMINED);
      Json line = blank(file.location().toString(), Outcome.UNKNOWN, cause, file.action());
      lines.accept(about(file, line).put("explanation", file));
    }
    for (PassedOver file : Notices.withReason(result, Reason.LACKS_LIBRARY)) {
      Optional<Cause> cause = Optional.of(Cause.MISSING_LIBRARY);
      Json line = blank(file.location().toString(), Outcome.FAILS, cause, file.action());
      lines.accept(NeedsContent.put(about(file, line), file.needs()).put("explanation", file));
    }
    Notices.withReason(result, Reason.EXCLUDED).forEach(file -> lines.accept(passedOver(file)));
  }

  private static void inFleetOrder(List<Row> rows, Optional<FleetFix> fix, Consumer<Json> lines) {
    record Line(FleetGpu gpu, Json shared) {}
    List<Line> all = new ArrayList<>();
    for (Row row : rows) {
      Json shared = line(row.verdict(), row.action());
      fix.filter(unused -> !row.verdict().loads())
          .ifPresent(
              it ->
                  shared
                      .put("fleetFix", it)
                      .put("fleetTargets", it.targets())
                      .put("fleetToolkits", it.toolkits()));
      row.devices().gpus().forEach(gpu -> all.add(new Line(gpu, shared)));
    }
    all.sort(comparing(line -> line.gpu().position()));
    for (Line line : all) {
      lines.accept(
          line.shared()
              .put("deviceIndex", line.gpu().device().index())
              .put("machines", line.gpu().machine().name().stream().toList()));
    }
  }

  static Json line(Verdict verdict, Action action) {
    Device device = verdict.device();
    boolean isAccepted = verdict.outcome() == Outcome.PARTIAL && action != Action.FAIL;
    Json blank = blank(verdict.binary().name(), verdict.outcome(), verdict.cause(), action);
    return NeedsContent.put(
            about(blank, verdict.input(), verdict.owner(), Optional.of(verdict.role())),
            verdict.needs())
        .put("device", device.name())
        .put("deviceIndex", device.index())
        .put("architectures", device.architectures())
        .put("driver", DeviceLabels.driver(device))
        .put("loads", verdict.loads() || isAccepted)
        .put("causes", verdict.causes())
        .put("errorCode", verdict.errorCode())
        .put("chosen", verdict.chosen())
        .put("minimumDriver", verdict.minimumDriver())
        .put("explanation", verdict.explanation())
        .put("fixes", FixSpelling.of(verdict.fixes(), verdict.binary()))
        .put("fixIds", verdict.fixes().stream().map(Fix::id).toList())
        .put("assumptions", verdict.assumptions())
        .put("failingKernels", verdict.failingKernels());
  }

  private static Json line(GpuBinary binary, FailedMachine failed) {
    Machine machine = failed.machine();
    return blank(
            binary.name(), failed.outcome(), Optional.of(failed.failure().cause()), failed.action())
        .put("device", machine.file().or(machine::name))
        .put("machines", machine.name().stream().toList())
        .put("explanation", failed.failure().explanation());
  }

  /** Returns a line that has every field, in order, so that all lines have the same. */
  private static Json blank(String binary, Outcome outcome, Optional<Cause> cause, Action action) {
    return new Json()
        .put("binary", binary)
        .put("device", Optional.empty())
        .put("deviceIndex", Optional.empty())
        .put("architectures", List.of())
        .put("driver", Optional.empty())
        .put("outcome", outcome)
        .put("loads", false)
        .put("cause", cause)
        .put("fault", cause.map(it -> Words.id(it.fault())))
        .put("errorCode", Optional.empty())
        .put("chosen", List.of())
        .put("minimumDriver", Optional.empty())
        .put("explanation", "")
        .put("fixes", List.of())
        .put("fixIds", List.of())
        .put("assumptions", List.of())
        .put("failingKernels", List.of())
        .put("machines", List.of())
        .put("action", Words.id(action))
        .put("causes", cause.stream().toList())
        .put("fleetFix", Optional.empty())
        .put("fleetTargets", List.of())
        .put("fleetToolkits", List.of())
        .put("needs", List.of())
        .put("libraries", List.of())
        .put("input", Optional.empty())
        .put("package", Optional.empty())
        .put("packageVersion", Optional.empty())
        .put("role", Optional.empty());
  }

  private static Json passedOver(PassedOver file) {
    Json line =
        new Json().put("binary", file.location()).put("passedOver", Words.id(file.reason()));
    return about(file, line.put("explanation", file));
  }

  private static Json about(PassedOver file, Json line) {
    return about(line, file.input(), file.owner(), Notices.role(file));
  }

  private static Json about(
      Json line, String input, Optional<SoftwarePackage> owner, Optional<Role> role) {
    return line.put("input", input)
        .put("package", owner.map(SoftwarePackage::name))
        .put("packageVersion", owner.map(SoftwarePackage::version).filter(it -> !it.isEmpty()))
        .put("role", role.map(Words::id));
  }
}

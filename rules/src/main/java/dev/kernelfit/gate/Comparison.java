package dev.kernelfit.gate;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.gate.Change.Kind;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Verdict;
import dev.kernelfit.rules.code.Host;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds what changed between two checks of one fleet, and applies the policy to it. */
final class Comparison {
  private static final Set<Kind> BAD_NEWS =
      Set.of(Kind.LOST, Kind.DRIVER_RAISED, Kind.MAYBE_LOST, Kind.NOW_JIT);

  private final Policy policy;
  private final GateResult later;
  private final Map<String, String> successors = new HashMap<>();

  Comparison(Policy policy, GateResult later, List<FileMatch> files) {
    this.policy = policy;
    this.later = later;
    for (FileMatch file : files) {
      if (file.before().isPresent() && file.after().isPresent()) {
        successors.put(file.before().get().name(), file.after().get().name());
      }
    }
  }

  DeviceDiff on(DeviceGroup devices, Support before, Support after) {
    Support earlier = before.where(Comparison::hasGpuCode);
    Support later = after.where(Comparison::hasGpuCode);
    List<Change> changes = new ArrayList<>();
    for (Host host :
        Host.among(
            Stream.concat(earlier.rows().stream(), later.rows().stream())
                .map(row -> row.verdict().binary()))) {
      Support was = earlier.on(host);
      Support is = later.on(host);
      List<Kind> kinds = Change.kinds(was, is);
      if (!host.mayHave(devices.device())) {
        if (!kinds.isEmpty()) {
          changes.add(new Change(host.toString(), was, is, List.of(Kind.WRONG_HOST), Action.PASS));
        }
        continue;
      }
      Action action = action(devices, was, is);
      if (!kinds.isEmpty()) {
        changes.add(new Change(host.toString(), was, is, kinds, action));
      }
      // One file that never loaded, or whose loss is waived, must not hide the loss of another.
      for (Change file : byFile(devices, host, was, is)) {
        boolean isTold = kinds.contains(Kind.LOST) || kinds.contains(file.kinds().get(0));
        if (!isTold || file.action().compareTo(action) > 0) {
          changes.add(file);
        }
      }
    }
    // A new file for another platform is no loss there, and still keeps the whole from loading
    // here.
    if (earlier.outcome().loads()
        && later.outcome() == Outcome.FAILS
        && changes.stream().noneMatch(it -> it.kinds().contains(Kind.LOST))
        && later.limitedBy().flatMap(Verdict::cause).equals(Optional.of(Cause.WRONG_HOST))) {
      changes.add(
          new Change(
              Host.of(devices.device()).toString(),
              earlier,
              later,
              List.of(Kind.LOST),
              action(devices, earlier, later)));
    }
    // Among the jars of a class path, that one has no GPU code is no news.
    return new DeviceDiff(
        devices,
        earlier.rows().isEmpty() ? before : earlier,
        later.rows().isEmpty() ? after : later,
        changes);
  }

  private List<Change> byFile(DeviceGroup devices, Host host, Support before, Support after) {
    Map<String, Row> byName = new HashMap<>();
    after.rows().forEach(row -> byName.put(row.verdict().binary().name(), row));
    List<Change> changes = new ArrayList<>();
    for (Row old : before.rows()) {
      Row successor = byName.get(successors.getOrDefault(old.verdict().binary().name(), ""));
      if (successor != null) {
        Support was = new Support(List.of(old), List.of());
        Support is = new Support(List.of(successor), List.of());
        List<Kind> kinds = Change.kinds(was, is);
        if (kinds.stream().anyMatch(BAD_NEWS::contains)) {
          changes.add(new Change(host.toString(), was, is, kinds, action(devices, was, is)));
        }
      }
    }
    // With a file for each architecture, the whole never loaded, and a loss is a removed file.
    Support loaded = before.where(Verdict::loads);
    if (changes.isEmpty()
        && loaded.outcome().loads()
        && after.rows().stream().allMatch(row -> row.verdict().outcome() == Outcome.FAILS)) {
      changes.add(
          new Change(
              host.toString(),
              loaded,
              after,
              Change.kinds(loaded, after),
              action(devices, loaded, after)));
    }
    return changes;
  }

  private Action action(DeviceGroup devices, Support before, Support after) {
    Device device = devices.device();
    // Where the driver is known, a floor that it still meets loses nothing.
    boolean hasDriver =
        device.driver().isPresent() || device.cuda().isPresent() || device.rocm().isPresent();
    List<Action> actions = new ArrayList<>();
    for (Kind kind : Change.kinds(before, after)) {
      if (kind == Kind.DRIVER_RAISED && !hasDriver) {
        after.rows().stream()
            .filter(
                row -> Change.kinds(before, new Support(List.of(row), List.of())).contains(kind))
            .forEach(row -> actions.add(action(Outcome.FAILS, row.verdict().binary(), devices)));
      } else if (kind == Kind.MAYBE_LOST) {
        Stream.concat(before.rows().stream(), after.rows().stream())
            .filter(row -> !row.verdict().loads())
            .forEach(row -> actions.add(action(Outcome.UNKNOWN, row.verdict().binary(), devices)));
      } else if (kind == Kind.LOST && after.rows().isEmpty()) {
        before
            .rows()
            .forEach(row -> actions.add(action(Outcome.FAILS, row.verdict().binary(), devices)));
      } else if (kind == Kind.LOST || kind == Kind.NOW_JIT) {
        after.rows().stream()
            .filter(row -> row.verdict().outcome() == after.outcome())
            .forEach(row -> actions.add(row.action()));
      }
    }
    return actions.stream().max(Comparator.naturalOrder()).orElse(Action.PASS);
  }

  private Action action(Outcome outcome, GpuBinary file, DeviceGroup devices) {
    FleetGpu gpu = devices.gpus().get(0);
    return policy.action(
        outcome,
        file.name(),
        FileMatching.inputOf(file.name(), later),
        policy.patternsOf(gpu.machine(), gpu.device()));
  }

  private static boolean hasGpuCode(Verdict verdict) {
    return !verdict.cause().equals(Optional.of(Cause.NO_GPU_CODE));
  }
}

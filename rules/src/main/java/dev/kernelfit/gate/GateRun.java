package dev.kernelfit.gate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Comparators;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.DeviceGroups.Selected;
import dev.kernelfit.gate.PassedOver.Reason;
import dev.kernelfit.rules.Need;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.engine.Engine;
import dev.kernelfit.rules.engine.FileVerdict;
import dev.kernelfit.rules.engine.Standing;
import dev.kernelfit.rules.engine.Subject;
import dev.kernelfit.rules.judgement.Check;
import dev.kernelfit.rules.wording.Sentences;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Applies a policy to the engine's verdicts. */
final class GateRun {
  private final Fleet fleet;
  private final List<Selected> groups;
  private final Policy policy;
  private final Engine engine;
  private final Map<Subject, List<Row>> rows = new IdentityHashMap<>();
  private final Set<PassedOver> passedOver = new LinkedHashSet<>();

  GateRun(Fleet fleet, List<Selected> groups, Policy policy, Engine engine) {
    this.fleet = fleet;
    this.groups = groups;
    this.policy = policy;
    this.engine = engine;
  }

  GateResult result() {
    engine.skipped().forEach(it -> passedOver.add(unread(it.file(), it.input())));
    engine
        .unused()
        .forEach(
            input ->
                passedOver.add(
                    new PassedOver(
                        Location.of(input),
                        Reason.EXCLUDED,
                        "has no GPU code that the entry loads",
                        Action.PASS)));
    List<Subject> judged = new ArrayList<>();
    for (Subject subject : engine.subjects()) {
      if (policy.excludes(subject.file().name(), subject.input())) {
        passedOver.add(excluded(subject.file().location()));
      } else {
        judged.add(subject);
        rows.put(subject, new ArrayList<>());
      }
    }
    for (Selected devices : groups) {
      Cancellation.stopIfInterrupted();
      engine.judge(devices.group().device()).stream()
          .filter(it -> rows.containsKey(it.subject()))
          .forEach(it -> add(it, devices));
    }
    List<Row> all = judged.stream().flatMap(it -> requireNonNull(rows.get(it)).stream()).toList();
    List<FailedMachine> failed = failedMachines();
    return new GateResult(
        fleet,
        judged.stream().map(Subject::input).distinct().toList(),
        judged.stream().map(Subject::file).toList(),
        engine.regions(),
        all,
        failed,
        List.copyOf(passedOver),
        emptiness(all, failed));
  }

  private void add(FileVerdict verdict, Selected devices) {
    Standing standing = verdict.standing();
    Location file = verdict.binary().location();
    if (standing.role() == Standing.Role.REQUIRED) {
      requireNonNull(rows.get(verdict.subject())).add(row(verdict, devices));
    } else if (standing.role() == Standing.Role.OPTIONAL) {
      List<Need> missing =
          verdict.needs().stream().filter(it -> it.source() == Need.Source.MISSING).toList();
      String why =
          Sentences.of(standing.evidence())
              + (missing.isEmpty()
                  ? ". " + verdict.explanation()
                  : ", and lacks " + Words.list(missing));
      passedOver.add(new PassedOver(file, Reason.LACKS_LIBRARY, why, Action.WARN, verdict.needs()));
    } else if (!verdict.worst().is(Cause.NO_GPU_CODE)) {
      passedOver.add(
          new PassedOver(
              file, Reason.OTHER_PLATFORM, Sentences.of(standing.evidence()), Action.PASS));
    }
  }

  /** A row tells of what the policy accepts least, so that an accepted fault hides no other. */
  private Row row(FileVerdict all, Selected devices) {
    FileVerdict verdict = all.without(file -> policy.excludes(file.name(), engine.inputOf(file)));
    // The policy holds for a library also where another file needs it.
    Function<Check, Action> action =
        check ->
            Comparators.min(
                policy.action(
                    check.outcome(),
                    verdict.binary().name(),
                    verdict.subject().input(),
                    devices.patterns()),
                check.via() == null
                    ? Action.FAIL
                    : policy.action(
                        check.outcome(),
                        check.file().name(),
                        engine.inputOf(check.file()),
                        devices.patterns()));
    Map<Action, List<Check>> byAction = verdict.checks().stream().collect(groupingBy(action));
    Action strictest = Collections.max(byAction.keySet());
    List<Check> unaccepted =
        verdict.checks().stream().filter(it -> action.apply(it) != Action.PASS).toList();
    return new Row(
        verdict.about(requireNonNull(byAction.get(strictest)), unaccepted),
        devices.group(),
        strictest);
  }

  private PassedOver unread(Unread file, String input) {
    if (policy.excludes(file.name(), input)) {
      return excluded(file.location());
    }
    return switch (file.kind()) {
      case BAD_INPUT ->
          new PassedOver(file.location(), Reason.BAD_INPUT, file.reason(), Action.FAIL);
      case HARMLESS -> new PassedOver(file.location(), Reason.HARMLESS, file.reason(), Action.PASS);
      case NOT_EXAMINED ->
          new PassedOver(
              file.location(), Reason.NOT_EXAMINED, file.reason(), notExamined(file, input));
    };
  }

  /** It is unknown on every device, so the strictest action for any of them holds. */
  private Action notExamined(Unread file, String input) {
    return groups.stream()
        .map(devices -> policy.action(Outcome.UNKNOWN, file.name(), input, devices.patterns()))
        .max(Comparator.naturalOrder())
        .orElse(Action.FAIL);
  }

  private static PassedOver excluded(Location file) {
    return new PassedOver(file, Reason.EXCLUDED, "is excluded", Action.PASS);
  }

  private List<FailedMachine> failedMachines() {
    List<FailedMachine> failed = new ArrayList<>();
    for (Machine machine : fleet.machines()) {
      for (Machine.Failure failure : machine.failures()) {
        failed.add(
            new FailedMachine(
                machine, failure, policy.action(FailedMachine.outcomeOf(failure), machine)));
      }
    }
    return failed;
  }

  /** A check that judged nothing must not pass, unless something else already keeps it from it. */
  private Status emptiness(List<Row> all, List<FailedMachine> failed) {
    boolean isExplained =
        !fleet.unread().isEmpty()
            || failed.stream().anyMatch(it -> it.action() == Action.FAIL)
            || passedOver.stream().anyMatch(it -> it.action() == Action.FAIL);
    if (isExplained) {
      return Status.PASSED;
    }
    if (policy.requiresGpuCode()) {
      return all.stream().allMatch(row -> row.verdict().causes().contains(Cause.NO_GPU_CODE))
          ? Status.FAILED
          : Status.PASSED;
    }
    return all.isEmpty() ? Status.UNKNOWN : Status.PASSED;
  }
}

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
import dev.kernelfit.rules.Role;
import dev.kernelfit.rules.engine.Engine;
import dev.kernelfit.rules.engine.FileVerdict;
import dev.kernelfit.rules.engine.Standing;
import dev.kernelfit.rules.engine.Subject;
import dev.kernelfit.rules.judgement.Check;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Applies a policy to the engine's verdicts. */
final class GateRun {
  private static final String EXCLUDED = "is excluded";

  private final Fleet fleet;
  private final List<Selected> groups;
  private final Policy policy;
  private final Engine engine;
  private final IdentityHashMap<Subject, List<Row>> rows = new IdentityHashMap<>();
  private final Map<Map.Entry<Location, Reason>, PassedOver> passedOver = new LinkedHashMap<>();

  GateRun(Fleet fleet, List<Selected> groups, Policy policy, Engine engine) {
    this.fleet = fleet;
    this.groups = groups;
    this.policy = policy;
    this.engine = engine;
  }

  GateResult result() {
    engine.skipped().forEach(this::addSkipped);
    List<Subject> judged = new ArrayList<>();
    for (Subject subject : engine.subjects()) {
      if (policy.excludes(subject.file().name(), subject.input())) {
        add(
            new PassedOver(
                subject.file().location(),
                Reason.EXCLUDED,
                EXCLUDED,
                Action.PASS,
                subject.input(),
                subject.owner(),
                Optional.empty()));
      } else {
        judged.add(subject);
        rows.put(subject, new ArrayList<>());
      }
    }
    for (Selected devices : groups) {
      Cancellation.stopIfInterrupted();
      FileVerdict.withFloorsOfInputs(
              engine.judge(devices.group().device()).stream()
                  .filter(it -> rows.containsKey(it.subject()))
                  .toList())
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
        List.copyOf(passedOver.values()),
        emptiness(all, failed),
        policy.refusesGuesses());
  }

  private void add(PassedOver file) {
    passedOver.putIfAbsent(Map.entry(file.location(), file.reason()), file);
  }

  private void add(FileVerdict verdict, Selected devices) {
    Standing standing = verdict.standing();
    if (standing.role() == Role.OPTIONAL
        && verdict.checks().stream().anyMatch(it -> it.is(Cause.MISSING_LIBRARY))) {
      List<Need> missing =
          verdict.needs().stream().filter(it -> it.source() == Need.Source.MISSING).toList();
      passOver(
          verdict,
          Reason.LACKS_LIBRARY,
          Action.WARN,
          missing.isEmpty() ? ". " + verdict.explanation() : ", and lacks " + Words.list(missing));
    } else if (standing.counts() || standing.warns()) {
      Row row = row(verdict, devices);
      boolean warns = standing.warns() || (policy.refusesGuesses() && verdict.restsOnGuess());
      Action action =
          !standing.counts()
              ? Action.WARN
              : Comparators.max(row.action(), warns ? Action.WARN : Action.PASS);
      requireNonNull(rows.get(verdict.subject()))
          .add(new Row(row.verdict(), row.devices(), action));
    } else if (!verdict.worst().is(Cause.NO_GPU_CODE)) {
      passOver(verdict, Reason.OTHER_PLATFORM, Action.PASS, "");
    }
  }

  private void passOver(FileVerdict verdict, Reason reason, Action action, String more) {
    add(
        new PassedOver(
            verdict.binary().location(),
            reason,
            verdict.evidence() + more,
            action,
            verdict.input(),
            verdict.owner(),
            Optional.of(verdict)));
  }

  /** A row tells of what the policy accepts least, so that an accepted fault hides no other. */
  private Row row(FileVerdict all, Selected devices) {
    FileVerdict verdict =
        all.without(check -> policy.excludes(check.file().name(), engine.inputOf(check.file())));
    // The policy holds for a library also where another file needs it.
    Function<Check, Action> action =
        check ->
            Comparators.min(
                policy.action(
                    FileVerdict.severity(check),
                    verdict.binary().name(),
                    verdict.subject().input(),
                    devices.patterns()),
                check.via() == null
                    ? Action.FAIL
                    : policy.action(
                        FileVerdict.severity(check),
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

  private void addSkipped(Engine.Skipped skipped) {
    Unread file = skipped.file();
    boolean isExcluded = policy.excludes(file.name(), skipped.input());
    Reason reason =
        isExcluded
            ? Reason.EXCLUDED
            : skipped.isBystander() ? Reason.OTHER_PLATFORM : Reason.valueOf(file.kind().name());
    Action action =
        switch (reason) {
          case BAD_INPUT -> Action.FAIL;
          case NOT_EXAMINED -> notExamined(file, skipped.input());
          default -> Action.PASS;
        };
    add(
        new PassedOver(
            file.location(),
            reason,
            isExcluded ? EXCLUDED : file.reason(),
            action,
            skipped.input(),
            skipped.owner(),
            Optional.empty()));
  }

  /** It is unknown on every device, so the strictest action for any of them holds. */
  private Action notExamined(Unread file, String input) {
    return groups.stream()
        .map(devices -> policy.action(Outcome.UNKNOWN, file.name(), input, devices.patterns()))
        .max(Comparator.naturalOrder())
        .orElse(Action.FAIL);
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
            || passedOver.values().stream().anyMatch(it -> it.action() == Action.FAIL);
    if (isExplained) {
      return Status.PASSED;
    }

    return all.isEmpty() ? Status.UNKNOWN : Status.PASSED;
  }
}

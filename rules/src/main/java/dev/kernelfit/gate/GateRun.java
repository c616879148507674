package dev.kernelfit.gate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Region;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.DeviceGroups.Selected;
import dev.kernelfit.gate.PassedOver.Reason;
import dev.kernelfit.rules.Need;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Verdict;
import dev.kernelfit.rules.containers.Hosts;
import dev.kernelfit.rules.libraries.Applications;
import dev.kernelfit.rules.libraries.Deployment;
import dev.kernelfit.rules.libraries.Ruling;
import dev.kernelfit.rules.libraries.Ruling.Excuse;
import dev.kernelfit.rules.verdicts.MemberRole;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Gathers the result of one check. */
final class GateRun {
  private static final String FOR_ANOTHER_HOST = "is for another operating system or processor";

  /** A binary that gets an answer, and whether it is news if its input has no GPU code. */
  private record Member(GpuBinary binary, Inventory input, boolean isExpectedToHaveGpuCode) {}

  private final Fleet fleet;
  private final Policy policy;
  private final Deployment deployment;
  private final Applications applications;
  private final Hosts hosts;
  private final List<Selected> groups;
  private final Origins origins;
  private final List<String> inputs = new ArrayList<>();
  private final List<Member> members = new ArrayList<>();
  private final List<Region> regions = new ArrayList<>();
  private final List<Row> rows = new ArrayList<>();
  private final Set<PassedOver> passedOver = new LinkedHashSet<>();

  GateRun(
      Fleet fleet,
      List<Selected> groups,
      Policy policy,
      Deployment deployment,
      List<Inventory> named,
      List<Inventory> artifacts,
      List<Inventory> dependencies) {
    this.fleet = fleet;
    this.policy = policy;
    this.deployment = deployment;
    this.groups = groups;
    List<Inventory> own = Stream.concat(named.stream(), artifacts.stream()).toList();
    this.applications =
        new Applications(Stream.concat(own.stream(), dependencies.stream()).toList(), deployment);
    this.hosts = new Hosts(applications, deployment.containerMode());
    this.origins = new Origins(policy, own, dependencies, deployment.libraryPath());
    named.forEach(input -> add(input, true));
    artifacts.forEach(artifact -> add(artifact, false));
    dependencies.forEach(dependency -> add(dependency, false));
    for (Inventory folder : deployment.libraryPath()) {
      folder.unread().stream()
          .filter(file -> file.name().equals(folder.name()) || applications.isNeeded(file))
          .forEach(file -> passedOver.add(unread(file, folder)));
    }
    judge();
  }

  private void add(Inventory input, boolean isExpectedToHaveGpuCode) {
    regions.addAll(input.regions());
    input.unread().forEach(unread -> passedOver.add(unread(unread, input)));
    List<GpuBinary> subjects =
        input.binaries().stream().filter(it -> applications.of(it).isSubject(it)).toList();
    if (isExpectedToHaveGpuCode && deployment.entry().isEmpty()) {
      subjects = hosts.orStandIns(input, subjects);
    }
    int before = members.size();
    for (GpuBinary binary : subjects) {
      if (policy.excludes(binary.name(), input.name())) {
        passedOver.add(excluded(binary.location()));
      } else {
        members.add(new Member(binary, input, isExpectedToHaveGpuCode));
      }
    }
    if (members.size() > before) {
      inputs.add(input.name());
    }
  }

  private List<GpuBinary> binaries() {
    return members.stream().map(Member::binary).toList();
  }

  private void judge() {
    IdentityHashMap<Member, List<Row>> byMember = new IdentityHashMap<>();
    members.forEach(member -> byMember.put(member, new ArrayList<>()));
    for (Selected devices : groups) {
      Cancellation.stopIfInterrupted();
      Device device = devices.group().device();
      List<Member> here = membersFor(device);
      List<Ruling> rulings =
          hosts.rule(here.stream().map(Member::binary).toList(), device, origins.stakes(devices));
      IdentityHashMap<Inventory, Set<MemberRole>> roles = new IdentityHashMap<>();
      boolean judgesSomething = false;
      for (int i = 0; i < here.size(); i++) {
        MemberRole role = rulings.get(i).role();
        roles.computeIfAbsent(here.get(i).input(), unused -> new HashSet<>()).add(role);
        judgesSomething |= role.isForThisDevice() && rulings.get(i).excuse() == Excuse.NONE;
      }
      for (int i = 0; i < here.size(); i++) {
        Member member = here.get(i);
        row(
                member,
                rulings.get(i),
                devices,
                requireNonNull(roles.get(member.input())),
                judgesSomething)
            .ifPresent(requireNonNull(byMember.get(member))::add);
      }
    }
    members.forEach(member -> rows.addAll(byMember.get(member)));
  }

  /** Of an image's several platforms, a device gets its own. */
  private List<Member> membersFor(Device device) {
    List<Member> own = new ArrayList<>();
    for (Member member : members) {
      hosts
          .otherPlatform(member.binary(), device)
          .ifPresentOrElse(
              image ->
                  passedOver.add(
                      new PassedOver(
                          image.root(), Reason.OTHER_PLATFORM, FOR_ANOTHER_HOST, Action.PASS)),
              () -> own.add(member));
    }
    return own;
  }

  /** Returns a member's row, unless what else is judged lets it be passed over. */
  private Optional<Row> row(
      Member member,
      Ruling ruling,
      Selected devices,
      Set<MemberRole> inInput,
      boolean judgesSomething) {
    Verdict verdict = ruling.verdict();
    MemberRole role = ruling.role();
    if (role == MemberRole.NO_GPU_CODE) {
      boolean isPartOfMore =
          judgesSomething && (deployment.isSelfContained() || deployment.entry().isPresent());
      if (role.isPassedOverAmong(inInput) || isPartOfMore || !member.isExpectedToHaveGpuCode()) {
        return Optional.empty();
      }
    } else if (role.isPassedOverAmong(inInput)
        || (role == MemberRole.FOREIGN_BINDING && judgesSomething)) {
      passedOver.add(forAnotherPlatform(verdict));
      return Optional.empty();
    } else if (ruling.excuse() == Excuse.UNCALLED && judgesSomething) {
      String why = "serves only a feature that some of the GPUs lack";
      passedOver.add(
          new PassedOver(member.binary().location(), Reason.OTHER_PLATFORM, why, Action.PASS));
      return Optional.empty();
    } else if (ruling.excuse() != Excuse.NONE && judgesSomething) {
      passedOver.add(lacksLibrary(verdict, ruling.excuse()));
      return Optional.empty();
    }
    Action action =
        Comparators.min(
            policy.action(
                verdict.outcome(),
                member.binary().name(),
                member.input().name(),
                devices.patterns()),
            origins.action(verdict.outcome(), ruling.culprit(), devices).orElse(Action.FAIL));
    boolean isOptional = ruling.excuse() == Excuse.OPTIONAL;
    return Optional.of(
        new Row(
            verdict, devices.group(), isOptional ? Comparators.min(action, Action.WARN) : action));
  }

  private static PassedOver lacksLibrary(Verdict verdict, Excuse excuse) {
    String why =
        switch (excuse) {
          case OPTIONAL -> "is optional";
          case OTHER_HOST -> "is for another host than the libraries given";
          default -> "has no kernels";
        };
    List<Need> missing =
        verdict.needs().stream().filter(it -> it.source() == Need.Source.MISSING).toList();
    return new PassedOver(
        verdict.binary().location(),
        Reason.LACKS_LIBRARY,
        why
            + (missing.isEmpty()
                ? ". " + verdict.explanation()
                : ", and lacks " + Words.list(missing)),
        Action.WARN,
        verdict.needs());
  }

  private PassedOver unread(Unread file, Inventory input) {
    if (policy.excludes(file.name(), input.name())) {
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
  private Action notExamined(Unread file, Inventory input) {
    return groups.stream()
        .map(
            devices ->
                policy.action(Outcome.UNKNOWN, file.name(), input.name(), devices.patterns()))
        .max(Comparator.naturalOrder())
        .orElse(Action.FAIL);
  }

  private static PassedOver excluded(Location file) {
    return new PassedOver(file, Reason.EXCLUDED, "is excluded", Action.PASS);
  }

  private static PassedOver forAnotherPlatform(Verdict verdict) {
    String why = "is for another vendor's GPUs";
    if (verdict.cause().equals(Optional.of(Cause.WRONG_HOST))) {
      why = FOR_ANOTHER_HOST;
    } else if (KnownFiles.isPerProcessor(verdict.binary().name())) {
      why = "is loaded only on the GPUs that it is for";
    }
    return new PassedOver(verdict.binary().location(), Reason.OTHER_PLATFORM, why, Action.PASS);
  }

  private static boolean hasGpuCode(Verdict verdict) {
    return !verdict.cause().equals(Optional.of(Cause.NO_GPU_CODE));
  }

  GateResult result() {
    List<FailedMachine> failed = new ArrayList<>();
    for (Machine machine : fleet.machines()) {
      for (Machine.Failure failure : machine.failures()) {
        Action action = policy.action(FailedMachine.outcomeOf(failure), machine);
        failed.add(new FailedMachine(machine, failure, action));
      }
    }
    return new GateResult(
        fleet,
        inputs,
        binaries(),
        regions,
        rows,
        failed,
        List.copyOf(passedOver),
        emptiness(failed));
  }

  /** A check that judged nothing must not pass, unless something else already keeps it from it. */
  private Status emptiness(List<FailedMachine> failed) {
    boolean isExplained =
        !fleet.unread().isEmpty()
            || failed.stream().anyMatch(it -> it.action() == Action.FAIL)
            || passedOver.stream().anyMatch(it -> it.action() == Action.FAIL);
    if (isExplained) {
      return Status.PASSED;
    }
    if (policy.requiresGpuCode()) {
      return rows.stream().map(Row::verdict).anyMatch(GateRun::hasGpuCode)
          ? Status.PASSED
          : Status.FAILED;
    }
    return rows.isEmpty() ? Status.UNKNOWN : Status.PASSED;
  }
}

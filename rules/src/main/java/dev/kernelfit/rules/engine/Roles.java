package dev.kernelfit.rules.engine;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.facts.GpuLibrary;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Role;
import dev.kernelfit.rules.Verdict;
import dev.kernelfit.rules.code.Host;
import dev.kernelfit.rules.code.Platform;
import dev.kernelfit.rules.cuda.SpecialisedCode;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Check;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.Reason;
import dev.kernelfit.rules.libraries.Application;
import dev.kernelfit.rules.libraries.DeclaredNeeds;
import dev.kernelfit.rules.libraries.Dependency;
import dev.kernelfit.rules.libraries.Packages;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Gives each file of one application its role on one device. docs/roles.md has the rules. */
final class Roles {
  /** The first rule that applies decides. A file that none applies to is required. */
  private static final List<BiFunction<Roles, FileVerdict, Optional<Standing>>> RULES =
      List.of(
          Roles::withoutKernels,
          Roles::bystander,
          Roles::feature,
          Roles::alternative,
          Roles::forOtherPlatform,
          Roles::specialised,
          Roles::optional);

  private final Application application;
  private final Packages packages;
  private final Bystanders bystanders;
  private final Counterparts counterparts;
  private final List<FileVerdict> verdicts;
  private final IdentityHashMap<GpuBinary, Standing> standings = new IdentityHashMap<>();
  private final ListMultimap<Optional<String>, FileVerdict> byUnit;
  private final Map<String, SpecialisedCode> codeByUnit = new HashMap<>();

  /**
   * The inputs and packages with code for this device that is no vendor's library, and those in
   * which some loads.
   */
  private final Set<String> withOwnCode = new HashSet<>();

  private final Set<String> withMoreThanLack = new HashSet<>();
  private final Set<Host> supplied = new HashSet<>();

  Roles(
      Application application,
      Packages packages,
      Bystanders bystanders,
      Counterparts counterparts,
      List<FileVerdict> verdicts) {
    this.application = application;
    this.packages = packages;
    this.bystanders = bystanders;
    this.counterparts = counterparts;
    this.verdicts = verdicts;
    this.byUnit = Multimaps.index(verdicts, it -> it.subject().unit());
    for (FileVerdict verdict : verdicts) {
      if (verdict.isForThisDevice()
          && !isVendors(verdict.binary())
          && !isOnlyDriverBinding(verdict)
          && bystanders.of(verdict.subject()).isEmpty()) {
        List<String> places =
            Stream.concat(Stream.of(verdict.input()), verdict.subject().unit().stream()).toList();
        withOwnCode.addAll(places);
        withMoreThanLack.addAll(
            verdict.subject().isBinding() && verdict.worst().is(Cause.MISSING_LIBRARY)
                ? List.of()
                : places);
      }
      application.dependencies(verdict.binary()).stream()
          .filter(need -> need.ofVendor().isPresent())
          .flatMap(need -> need.found().stream())
          .filter(library -> Platform.runsOnHost(library, verdict.device()))
          .forEach(library -> supplied.add(Host.of(library)));
    }
  }

  /** Returns the verdicts with their roles. */
  List<FileVerdict> assign() {
    for (FileVerdict verdict : verdicts) {
      standings.put(
          verdict.binary(),
          RULES.stream()
              .flatMap(rule -> rule.apply(this, verdict).stream())
              .findFirst()
              .orElse(Standing.REQUIRED));
    }
    untilSettled(this::neededOnlyBySkipped);
    untilSettled(this::neededAfterAll);
    Map<String, List<FileVerdict>> byInput = verdicts.stream().collect(groupingBy(Verdict::input));
    byInput.values().forEach(this::answerForInput);
    // A specialised library loads, and only its kernels would fail.
    return verdicts.stream()
        .map(it -> withHostNoted(it.without(this::isExcusedCode)).as(standing(it.binary())))
        .toList();
  }

  /** Most machines are x86-64, so a file that only an Arm one loads is a guess at the machine. */
  private FileVerdict withHostNoted(FileVerdict verdict) {
    Device device = verdict.device();
    boolean isJetson =
        device.architectures().stream()
            .allMatch(it -> it instanceof ComputeCapability gpu && gpu.isTegra());
    boolean isUnusual =
        device.cpu().isEmpty()
            && !isJetson
            && !Platform.runsOn(
                Host.of(verdict.binary()), new Host(Optional.empty(), Optional.of(HostCpu.X86_64)));
    return isUnusual
            && verdict.isForThisDevice()
            && !counterparts.hasOneFor(HostCpu.X86_64, verdict)
        ? verdict.assuming(Assumption.UNUSUAL_PLATFORM.of(Host.of(verdict.binary())))
        : verdict;
  }

  private boolean isExcusedCode(Check check) {
    Standing standing = standing(check.file());
    return standing.role() == Role.SPECIALISED
        && !standing.counts()
        && Chains.isAboutKernels(check);
  }

  private Standing standing(GpuBinary file) {
    return standings.getOrDefault(file, Standing.REQUIRED);
  }

  private void untilSettled(Function<FileVerdict, Optional<Standing>> rule) {
    for (boolean changed = true; changed; ) {
      changed = false;
      for (FileVerdict verdict : verdicts) {
        Optional<Standing> next = rule.apply(verdict);
        next.ifPresent(it -> standings.put(verdict.binary(), it));
        changed |= next.isPresent();
      }
    }
  }

  private Optional<Standing> withoutKernels(FileVerdict verdict) {
    return Optional.of(Standing.excused(Role.BYSTANDER, Reason.WITHOUT_GPU_CODE))
        .filter(
            unused ->
                !verdict.hasGpuCode()
                    || (isOnlyDriverBinding(verdict)
                        && (verdict.loads() || verdict.worst().is(Cause.WRONG_VENDOR))));
  }

  private boolean isOnlyDriverBinding(FileVerdict verdict) {
    GpuBinary file = verdict.binary();
    return !Platform.mayHaveKernels(file)
        && file.runtime().isEmpty()
        && verdict.allChecks().stream().allMatch(it -> it.via() == null)
        && application.needs(file).stream().anyMatch(Dependency::isCudaDriver)
        && application.needs(file).stream().allMatch(it -> it.ofVendor().isEmpty());
  }

  private Optional<Standing> bystander(FileVerdict verdict) {
    return bystanders
        .of(verdict.subject())
        .filter(
            it ->
                it.evidence().kind() == Reason.OF_THE_DRIVER
                    || !application.isRequired(verdict.binary()));
  }

  private Optional<Standing> feature(FileVerdict verdict) {
    List<GpuBinary> users = application.usersOf(verdict.binary());
    String name = verdict.binary().libraryName().orElse("");
    boolean isUncalled =
        Chains.isAboutKernels(verdict.worst())
            && (users.isEmpty() ? List.of(verdict.binary()) : users)
                .stream().allMatch(user -> DeclaredNeeds.isForAFeature(user, name));
    return Optional.of(Standing.excused(Role.BYSTANDER, Reason.FOR_A_FEATURE))
        .filter(unused -> isUncalled);
  }

  private Optional<Standing> alternative(FileVerdict verdict) {
    if (application.isRequired(verdict.binary()) || isOfPackageForOtherHost(verdict)) {
      return Optional.empty();
    }
    // rocBLAS has files that only some processors need.
    return KnownFiles.isPerProcessor(verdict.binary().name())
            && verdict
                .worst()
                .is(Cause.NO_IMAGE, Cause.MODE_MISMATCH, Cause.UNKNOWN_DEVICE, Cause.WRONG_VENDOR)
        ? Optional.of(Standing.excused(Role.BYSTANDER, Reason.FOR_OTHER_GPUS))
        : counterparts.of(verdict);
  }

  private static boolean isOfPackageForOtherHost(FileVerdict verdict) {
    return verdict
        .owner()
        .filter(
            it -> it.kind() != SoftwarePackage.Kind.NPM && it.kind() != SoftwarePackage.Kind.MAVEN)
        .filter(it -> !Platform.runsOn(new Host(it.os(), it.cpu()), Host.of(verdict.device())))
        .isPresent();
  }

  /** Decides on a file for another host or vendor that has no counterpart. */
  private Optional<Standing> forOtherPlatform(FileVerdict verdict) {
    GpuBinary file = verdict.binary();
    if (verdict.isForThisDevice()
        || application.isRequired(file)
        || verdict.worst().stage() == Check.Stage.START) {
      return Optional.empty();
    }
    if (!Platform.runsOnHost(file, verdict.device())) {
      // A profiler brings helpers for the machines that it profiles.
      return verdict
          .owner()
          .filter(
              it ->
                  it.cpu().isPresent()
                      && !isOfPackageForOtherHost(verdict)
                      && !Platform.runsOn(Host.of(file), new Host(it.os(), it.cpu())))
          .map(it -> Standing.excused(Role.BYSTANDER, Reason.NOT_FOR_ITS_PACKAGES_HOST, it));
    }
    boolean isBackEnd = verdict.subject().unit().filter(withOwnCode::contains).isPresent();
    boolean isUnused =
        withOwnCode.contains(verdict.input())
            && (isVendors(file)
                || verdict.subject().isBinding()
                || isPlugIn(file)
                || needsOptionalLibrary(verdict));
    return Optional.of(
            Standing.excused(
                isBackEnd ? Role.ALTERNATIVE : Role.BYSTANDER, Reason.OTHER_VENDORS_SIDE))
        .filter(unused -> isBackEnd || isUnused);
  }

  private boolean needsOptionalLibrary(FileVerdict verdict) {
    List<String> optional =
        verdict.owner().map(SoftwarePackage::optionalDependencies).orElse(List.of());
    return isPlugInName(verdict.binary())
        && application.needs(verdict.binary()).stream()
            .anyMatch(need -> Packages.supplies(optional, need));
  }

  private Optional<Standing> specialised(FileVerdict verdict) {
    Optional<Detail> kernels =
        verdict.allChecks().get(0).judgement().assumptions().stream()
            .filter(it -> it.kind() == Assumption.SPECIALISED_KERNELS)
            .findFirst();
    if (verdict.loads()) {
      return kernels.map(
          it ->
              new Standing(
                  Role.SPECIALISED, Reason.HAS_SPECIAL_KERNELS.of(it.values().toArray()), true));
    }
    Optional<String> unit = verdict.subject().unit();
    List<Architecture> gpus = verdict.device().architectures();
    if (unit.isEmpty()
        || gpus.size() != 1
        || !(gpus.get(0) instanceof ComputeCapability gpu)
        || !verdict.worst().is(Cause.NO_IMAGE, Cause.ARCH_SPECIFIC)) {
      return Optional.empty();
    }
    SpecialisedCode code =
        codeByUnit.computeIfAbsent(
            unit.get(),
            unused ->
                new SpecialisedCode(
                    byUnit.get(unit).stream()
                        .filter(
                            it ->
                                it.isForThisDevice()
                                    && !isVendors(it.binary())
                                    && bystanders.of(it.subject()).isEmpty())
                        .flatMap(it -> it.binary().containers().stream())
                        .toList(),
                    gpu));
    boolean isExcused =
        verdict.checks().stream()
            .filter(it -> !it.outcome().loads())
            .allMatch(
                check ->
                    !isVendors(check.file())
                        && packages.unitOf(check.file()).equals(unit)
                        && !check.judgement().choices().isEmpty()
                        && check.judgement().choices().stream()
                            .allMatch(it -> it.loads() || code.excuses(it)));
    return Optional.of(
            Standing.excused(
                Role.SPECIALISED,
                Reason.IS_SPECIAL_MODULE,
                verdict.worst().judgement().unserved().stream()
                    .flatMap(it -> it.targets().stream())
                    .distinct()
                    .sorted(Target.order())
                    .toList()))
        .filter(unused -> isExcused);
  }

  private Optional<Standing> optional(FileVerdict verdict) {
    GpuBinary file = verdict.binary();
    if (verdict.loads()
        || application.isRequired(file)
        || verdict.worst().stage() == Check.Stage.START) {
      return Optional.empty();
    }
    if (application.compilers().isOnlyForPyTorch(file)) {
      return Optional.of(Standing.excused(Role.OPTIONAL, Reason.ONLY_FOR_PYTORCH));
    }
    if (isPlugIn(file) && verdict.isForThisDevice()) {
      return Optional.of(
          Standing.excused(
              Role.OPTIONAL, Reason.PLUG_IN_OF_DEPENDENCY, verdict.owner().orElseThrow()));
    }
    List<Dependency> missing =
        verdict.checks().stream()
            .filter(it -> it.is(Cause.MISSING_LIBRARY))
            .flatMap(it -> application.needs(it.file()).stream())
            .filter(Dependency::isUnmet)
            .toList();
    if (missing.isEmpty()) {
      return Optional.empty();
    }
    Optional<SoftwarePackage> owner = verdict.owner();
    if (KnownFiles.isOptional(file.name())) {
      return Optional.of(Standing.excused(Role.OPTIONAL, Reason.KNOWN_OPTIONAL));
    } else if (!supplied.isEmpty() && !supplied.contains(Host.of(file))) {
      return Optional.of(Standing.excused(Role.OPTIONAL, Reason.FOR_UNSUPPLIED_HOST));
    } else if (owner
        .filter(it -> missing.stream().anyMatch(need -> Packages.supplies(it.dependencies(), need)))
        .isPresent()) {
      return Optional.empty();
    }
    // A package that loses all its GPU code with a library does not do without it.
    boolean hasMore = withMoreThanLack.contains(verdict.subject().unit().orElse(verdict.input()));
    if (owner
        .filter(
            it ->
                (hasMore || isPlugInName(file))
                    && missing.stream()
                        .allMatch(need -> Packages.supplies(it.optionalDependencies(), need)))
        .isPresent()) {
      return Optional.of(
          Standing.excused(Role.OPTIONAL, Reason.DECLARED_OPTIONAL, owner.orElseThrow()));
    }
    return Optional.of(Standing.excused(Role.OPTIONAL, Reason.WITHOUT_KERNELS))
        .filter(
            unused ->
                hasMore
                    && verdict.subject().isBinding()
                    && FileChecks.isLibrary(file)
                    && verdict.worst().is(Cause.MISSING_LIBRARY));
  }

  /** A package that needs a vendor's libraries is there for its GPU code, whoever brought it. */
  private boolean isPlugIn(GpuBinary file) {
    return packages.isOnlyDependency(file)
        && !isVendors(file)
        && (file.os().isEmpty() || isPlugInName(file))
        && (file.os().isEmpty()
            || packages.of(file).orElseThrow().dependencies().stream()
                .noneMatch(KnownFiles::isGpuPackage));
  }

  private static boolean isPlugInName(GpuBinary file) {
    return !KnownFiles.isModule(file.name());
  }

  private static boolean isVendors(GpuBinary file) {
    return GpuLibrary.named(file.libraryName().orElse(file.location().fileName()))
        .flatMap(GpuLibrary::vendor)
        .isPresent();
  }

  /** A library that nobody asked for shares the fate of its users. */
  private Optional<Standing> neededOnlyBySkipped(FileVerdict verdict) {
    GpuBinary file = verdict.binary();
    boolean isThereForOthers =
        isVendors(file)
            || packages.isOnlyDependency(file)
            || verdict.worst().is(Cause.WRONG_VENDOR);
    if (!standing(file).counts()
        || verdict.outcome() == Outcome.NATIVE
        || !isThereForOthers
        || application.isRequired(file)) {
      return Optional.empty();
    }
    List<GpuBinary> users = application.usersOf(file);
    return users.stream()
        .findFirst()
        .filter(unused -> users.stream().allMatch(this::isSkipped))
        .map(
            user -> Standing.excused(Role.BYSTANDER, Reason.ONLY_SKIPPED_NEED_IT, user.location()));
  }

  private boolean isSkipped(GpuBinary user) {
    Standing standing = standing(user);
    return !standing.counts()
        && standing.role() != Role.SPECIALISED
        && standing.evidence().kind() != Reason.WITHOUT_GPU_CODE;
  }

  /** No other version and no package's word helps a file that links to this very library. */
  private Optional<Standing> neededAfterAll(FileVerdict verdict) {
    Enum<?> evidence = standing(verdict.binary()).evidence().kind();
    if (!List.of(Reason.OTHER_IS_CHOSEN, Reason.PLUG_IN_OF_DEPENDENCY, Reason.OTHER_VENDORS_SIDE)
        .contains(evidence)) {
      return Optional.empty();
    }
    // Where all builds have one name, the search path chooses among them.
    boolean sharesName =
        evidence == Reason.OTHER_IS_CHOSEN
            && ((Location) standing(verdict.binary()).evidence().values().get(0))
                .fileName()
                .equals(verdict.binary().location().fileName());
    return application.usersOf(verdict.binary()).stream()
        .filter(
            user ->
                !sharesName && !isSkipped(user) && (application.isSubject(user) || !isPlugIn(user)))
        .findFirst()
        .map(user -> new Standing(Role.REQUIRED, Reason.NEEDED_BY.of(user.location()), true));
  }

  /** An input that was named is there for something. If nothing else counts, what is left does. */
  private void answerForInput(List<FileVerdict> files) {
    if (files.stream()
        .anyMatch(
            it ->
                standing(it.binary()).counts()
                    || standing(it.binary()).role() == Role.ALTERNATIVE)) {
      return;
    }
    List<FileVerdict> withCode = files.stream().filter(FileVerdict::hasGpuCode).toList();
    List<FileVerdict> live =
        withCode.stream()
            .filter(
                it -> it.loads() || standing(it.binary()).evidence().kind() != Reason.IN_A_CACHE)
            .toList();
    boolean isPartOfMore =
        !files.get(0).subject().isNamed()
            || (application.image().isEmpty()
                && (application.isSelfContained() || application.isNarrowed())
                && !withOwnCode.isEmpty());
    for (FileVerdict verdict : withCode.isEmpty() && !isPartOfMore ? files : live) {
      if (!isPartOfMore || !standing(verdict.binary()).warns()) {
        standings.put(verdict.binary(), Standing.REQUIRED);
      }
    }
  }
}

package dev.kernelfit.rules.engine;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Comparators;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.Target;
import dev.kernelfit.rules.Need;
import dev.kernelfit.rules.Note;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Role;
import dev.kernelfit.rules.Verdict;
import dev.kernelfit.rules.code.Platform;
import dev.kernelfit.rules.fixes.JointFixes;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Check;
import dev.kernelfit.rules.judgement.Choice;
import dev.kernelfit.rules.judgement.Coverage;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.Judgement;
import dev.kernelfit.rules.judgement.LoadError;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import dev.kernelfit.rules.wording.Explanations;
import dev.kernelfit.rules.wording.Sentences;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A verdict with every check that it rests on. It tells of the worst. */
public final class FileVerdict extends Verdict {
  private final Subject subject;
  private final Device device;
  private final Standing standing;
  private final List<Check> checks;
  private final Check worst;
  private final List<Check> told;
  private final List<Check> toFix;
  private final Optional<DriverVersion> floorOfInput;

  /** The first check is that of the file's code. */
  FileVerdict(Subject subject, Device device, List<Check> checks) {
    this(
        subject,
        device,
        Standing.REQUIRED,
        checks,
        counted(checks),
        counted(checks),
        Optional.empty());
  }

  private FileVerdict(
      Subject subject,
      Device device,
      Standing standing,
      List<Check> checks,
      List<Check> told,
      List<Check> toFix,
      Optional<DriverVersion> floorOfInput) {
    this.floorOfInput = floorOfInput;
    this.subject = subject;
    this.device = device;
    this.standing = standing;
    this.checks = checks;
    this.told = told;
    this.toFix = toFix;
    this.worst = told.size() == 1 ? told.get(0) : Collections.max(told, telling());
  }

  /**
   * Of equally bad checks, a program meets those of the start first, and then a missing library.
   */
  private Comparator<Check> telling() {
    Comparator<Check> byLack = comparing(it -> it.is(Cause.MISSING_LIBRARY));
    Comparator<Check> byNearness = comparing(it -> it.via() == null);
    // A binding that lacks its library would still have that library's driver floor.
    boolean isBinding = subject.isBinding();
    return comparing(Check::outcome, Outcome.BY_SEVERITY)
        .thenComparing(it -> it.stage() == Check.Stage.START)
        .thenComparing(
            isBinding
                ? byLack.reversed().thenComparing(byNearness)
                : byNearness.thenComparing(byLack));
  }

  public Subject subject() {
    return subject;
  }

  /** Returns what the file is to its application on this device. */
  public Standing standing() {
    return standing;
  }

  /** Returns the checks that count. That a file has no kernels is no news beside any other. */
  public List<Check> checks() {
    return counted(checks);
  }

  private static List<Check> counted(List<Check> checks) {
    Check code = checks.get(0);
    if (code.isForAnotherPlatform()) {
      return Stream.concat(
              Stream.of(code), checks.stream().filter(it -> it.stage() == Check.Stage.START))
          .toList();
    }
    return code.is(Cause.NO_GPU_CODE) && checks.size() > 1
        ? checks.subList(1, checks.size())
        : checks;
  }

  /** Returns the check that it tells of. */
  public Check worst() {
    return worst;
  }

  /** Returns the verdict without some checks of its libraries. */
  public FileVerdict without(Predicate<Check> isLeftOut) {
    return with(checks.stream().filter(it -> it.via() == null || !isLeftOut.test(it)).toList());
  }

  /** Returns the verdict that tells of the worst of some checks, and whose fixes cure some. */
  public FileVerdict about(List<Check> tell, List<Check> cure) {
    return new FileVerdict(subject, device, standing, checks, tell, cure, floorOfInput);
  }

  /** Returns it for a device that the rules do not tell from this one. */
  public FileVerdict on(Device like) {
    return new FileVerdict(subject, like, standing, checks, told, toFix, floorOfInput);
  }

  /**
   * Returns these verdicts, each with the driver that its input's files without kernels need. Those
   * get no answer of their own until they fail.
   */
  public static List<FileVerdict> withFloorsOfInputs(List<FileVerdict> all) {
    Map<String, DriverVersion> floors = new HashMap<>();
    for (FileVerdict verdict : all) {
      if (verdict.standing.evidence().kind() == Reason.WITHOUT_GPU_CODE) {
        verdict.checks().stream()
            .flatMap(it -> it.judgement().minimumDriver().stream())
            .forEach(it -> floors.merge(verdict.input(), it, Comparators::max));
      }
    }
    return all.stream()
        .map(
            it ->
                new FileVerdict(
                    it.subject,
                    it.device,
                    it.standing,
                    it.checks,
                    it.told,
                    it.toFix,
                    Optional.ofNullable(floors.get(it.input()))))
        .toList();
  }

  public Optional<DriverVersion> floorOfInput() {
    return floorOfInput;
  }

  FileVerdict assuming(Detail assumption) {
    List<Check> noted = new ArrayList<>(checks);
    noted.set(0, noted.get(0).assuming(assumption));
    return with(noted);
  }

  FileVerdict as(Standing other) {
    return new FileVerdict(subject, device, other, checks, told, toFix, floorOfInput);
  }

  FileVerdict with(List<Check> others) {
    return new FileVerdict(
        subject, device, standing, others, counted(others), counted(others), floorOfInput);
  }

  boolean hasGpuCode() {
    return !worst.is(Cause.NO_GPU_CODE);
  }

  /** Returns whether it has something for the device's vendor and host. */
  boolean isForThisDevice() {
    // The host is asked too, as a doubt about a file's GPU code is reported before its host is.
    return hasGpuCode() && !worst.isForAnotherPlatform() && Platform.runsOnHost(binary(), device);
  }

  List<Check> allChecks() {
    return checks;
  }

  /** Returns whether it rests on a container or a libcuda, of which the planner knows nothing. */
  public boolean dependsOnStart() {
    List<Fix> ofStart =
        checks.stream()
            .filter(it -> it.stage() == Check.Stage.START)
            .flatMap(it -> it.fixes().get().stream())
            .filter(fix -> !(fix instanceof Fix.UpdateDriver))
            .toList();
    return assumed().stream().anyMatch(it -> it.kind() == Assumption.OWN_LIBCUDA)
        || fixes().stream().anyMatch(fix -> !Collections.disjoint(JointFixes.steps(fix), ofStart));
  }

  /** A doubt about the start adds nothing to a certain failure. */
  private boolean decides(Check check) {
    return check.stage() == Check.Stage.LOAD || check.fails() || check.equals(worst);
  }

  /** Returns what the driver does with each container. Empty if it never gets that far. */
  public List<Choice> choices() {
    return reachesCode() ? code().choices() : List.of();
  }

  private Judgement code() {
    return checks.get(0).judgement();
  }

  private boolean reachesCode() {
    return worst.equals(checks.get(0))
        || (worst.outcome() != Outcome.FAILS && worst.stage() != Check.Stage.START);
  }

  /**
   * Returns whether it loads only if something is as kernelfit guesses, such as a driver that is
   * not given.
   */
  public boolean restsOnGuess() {
    return needs().stream().anyMatch(it -> it.source() == Need.Source.MACHINE)
        || assumed().stream().anyMatch(it -> ((Assumption) it.kind()).isGuess());
  }

  /**
   * Returns the worst outcome of these files, in which a package that lacks code in only some is
   * PARTIAL.
   */
  public static Outcome outcomeOfAll(List<FileVerdict> files) {
    Set<String> partlyServed =
        files.stream()
            .filter(it -> it.loads() && !it.chosen().isEmpty())
            .flatMap(it -> it.subject.unit().stream())
            .collect(toSet());
    return files.stream()
        .map(
            it ->
                it.worst.is(Cause.NO_IMAGE, Cause.ARCH_SPECIFIC)
                        && it.worst.fails()
                        && it.subject.unit().filter(partlyServed::contains).isPresent()
                    ? Outcome.PARTIAL
                    : it.outcome())
        .reduce(Outcome.NATIVE, Outcome::worst);
  }

  /**
   * Returns the outcome that a policy has to accept. Where the general code fails, little or
   * nothing runs.
   */
  public static Outcome severity(Check check) {
    return check.outcome() == Outcome.PARTIAL
            && Coverage.widest(check.judgement().choices()).stream().noneMatch(Choice::loads)
        ? Outcome.FAILS
        : check.outcome();
  }

  public List<Detail> assumed() {
    return worst.judgement().assuming(code().assumptions()).assumptions();
  }

  @Override
  public GpuBinary binary() {
    return subject.file();
  }

  @Override
  public String input() {
    return subject.input();
  }

  @Override
  public Optional<SoftwarePackage> owner() {
    return subject.owner();
  }

  @Override
  public Role role() {
    return standing.role();
  }

  @Override
  public String evidence() {
    return Sentences.of(standing.evidence());
  }

  @Override
  public Device device() {
    return device;
  }

  @Override
  public Outcome outcome() {
    return worst.outcome();
  }

  @Override
  public List<Cause> causes() {
    Optional<Problem> first = worst.judgement().problem();
    return Stream.concat(first.stream(), first.flatMap(Problem::behind).stream())
        .map(Problem::cause)
        .toList();
  }

  @Override
  public Optional<Integer> errorCode() {
    return worst.judgement().problem().flatMap(Problem::error).map(LoadError::code);
  }

  @Override
  public List<Target> chosen() {
    return reachesCode() ? code().chosen() : List.of();
  }

  @Override
  public List<Container> failingContainers() {
    return reachesCode() ? code().unserved() : List.of();
  }

  /** It has to do for all that the file loads. */
  @Override
  public Optional<DriverVersion> minimumDriver() {
    List<Check> all =
        (checks.get(0).isForAnotherPlatform() ? checks() : checks)
            .stream().filter(this::decides).toList();
    boolean noneWillDo =
        worst.is(Cause.NO_GPU_CODE)
            || all.stream()
                .anyMatch(
                    it ->
                        it.judgement().minimumDriver().isEmpty()
                            && (it.stage() == Check.Stage.START
                                || (it.outcome() == Outcome.FAILS
                                    && !it.is(Cause.MISSING_LIBRARY))));
    return noneWillDo
        ? Optional.empty()
        : all.stream().flatMap(it -> it.judgement().minimumDriver().stream()).max(naturalOrder());
  }

  @Override
  public String explanation() {
    boolean isAtStart = worst.stage() == Check.Stage.START;
    Optional<Check> second =
        told.stream()
            .filter(it -> worst.fails() && !worst.isForAnotherPlatform() && !it.equals(worst))
            .filter(
                it ->
                    it.stage() == Check.Stage.START
                        ? !it.judgement().problem().orElseThrow().isDoubt()
                        : isAtStart && it.fails())
            .max(telling());
    return second
        .map(it -> Explanations.ofBoth(binary(), device, worst, it))
        .orElseGet(() -> Explanations.of(binary(), device, worst));
  }

  @Override
  public List<Fix> fixes() {
    return JointFixes.of(
        worst.fixes().get(),
        toFix.stream().filter(it -> !worst.isForAnotherPlatform()).map(Check::fixes).toList());
  }

  @Override
  public List<Need> needs() {
    return subject.needs();
  }

  @Override
  public List<Note> notes() {
    return Sentences.notes(assumed());
  }
}

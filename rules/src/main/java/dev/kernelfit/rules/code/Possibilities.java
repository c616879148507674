package dev.kernelfit.rules.code;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.GfxArchitecture;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.cuda.CudaRules;
import dev.kernelfit.rules.cuda.ToolkitPossibilities;
import dev.kernelfit.rules.hip.GfxModes;
import dev.kernelfit.rules.hip.HipRules;
import dev.kernelfit.rules.judgement.Answer;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.Judgement;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Judges every possibility, and merges the answers. A <em>possibility</em> is one thing that an
 * incomplete input may stand for: each toolkit that could have built a binary, and each
 * architecture or mode that a device may have. If they differ on whether it loads, the outcome is
 * UNKNOWN; otherwise it is the worst of theirs.
 */
public final class Possibilities {
  private Possibilities() {}

  /** One possible binary on one possible architecture, and its judgement. */
  public record Case(GpuBinary binary, Architecture architecture, Judgement judgement) {
    public Outcome outcome() {
      return judgement.outcome();
    }
  }

  public static Judgement judge(GpuBinary binary, Device device) {
    Platform platform = new Platform(binary, device);
    Optional<Problem> mismatch = platform.mismatch();
    if (mismatch.isPresent()) {
      return Judgement.stoppedBy(mismatch.get()).assuming(Assumption.inReading(binary));
    }
    return merge(cases(binary, device), device)
        .assuming(Assumption.inReading(binary))
        .assuming(platform.assumptions());
  }

  /** Returns each case, for a binary and device that {@link Platform#mismatch} lets pass. */
  public static List<Case> cases(GpuBinary binary, Device device) {
    List<GpuBinary> binaries = ToolkitPossibilities.of(binary, device);
    List<Case> cases = new ArrayList<>();
    for (Architecture architecture : architectures(binary, device)) {
      for (GpuBinary possible : binaries) {
        Judgement judgement =
            architecture instanceof ComputeCapability capability
                ? new CudaRules(possible, device, capability).judge()
                : new HipRules(possible, device, (GfxArchitecture) architecture).judge();
        Optional<String> doubt = possible.doubt().or(binary::doubt);
        if (doubt.isPresent()) {
          judgement =
              judgement.overruledBy(
                  Problem.of(Cause.UNKNOWN_BINARY, Reason.AS_READ.of(doubt.get())));
        }
        cases.add(
            new Case(possible, architecture, judgement.assuming(Assumption.inReading(possible))));
      }
    }
    return cases;
  }

  private static List<? extends Architecture> architectures(GpuBinary binary, Device device) {
    return device.vendor() == Vendor.AMD
        ? GfxModes.possible(device, binary)
        : device.architectures();
  }

  private static Judgement merge(List<Case> cases, Device device) {
    if (cases.size() == 1) {
      return cases.get(0).judgement();
    }
    if (!agree(cases)) {
      return disagreement(cases, device);
    }
    Case shown = oldestLike(mostTelling(cases).orElseThrow(), cases);
    Judgement merged =
        shown
            .judgement()
            .withMinimumDriver(sufficientDriver(cases))
            .withChoices(
                shown.judgement().choices(),
                cases.stream().flatMap(it -> it.judgement().choices().stream()).toList());
    if (errorDependsOnDevice(cases)) {
      merged = merged.withoutErrorCode();
    }
    if (cases.stream().anyMatch(other -> other.outcome() != shown.outcome())) {
      merged =
          shown.outcome().loads()
              ? merged.assuming(Assumption.MAY_BE_NATIVE.of())
              : partialAtBest(merged);
    }
    if (device.architectures().size() > 1) {
      merged = merged.assuming(Assumption.AMBIGUOUS_DEVICE.of(device.architectures()));
    }
    if (cases.stream().flatMap(it -> it.judgement().minimumDriver().stream()).distinct().count()
        > 1) {
      merged = merged.assuming(Assumption.MINIMUM_DRIVER_FOR_ALL.of());
    }
    List<Toolkit> toolkits = toolkits(cases);
    return toolkits.size() < 2
        ? merged
        : merged.assuming(Assumption.TOOLKIT_NOT_GIVEN.of(toolkits));
  }

  /** A mix of PARTIAL and FAILS is FAILS, since a policy that accepts PARTIAL must not pass it. */
  private static Judgement partialAtBest(Judgement shown) {
    Problem problem = shown.problem().orElseThrow();
    Reason reason =
        shown.outcome() == Outcome.PARTIAL ? Reason.PARTIAL_OR_FAILS : Reason.FAILS_OR_PARTIAL;
    return shown.withProblem(Outcome.FAILS, problem.withDetail(reason.of(problem.detail())));
  }

  /**
   * Returns the case to show for all. One in which the binary is at fault comes first, since no
   * driver would cure it; then the worse outcome, such as JIT before NATIVE. Of equals the last
   * wins, which has the newest toolkit.
   */
  public static Optional<Case> mostTelling(List<Case> cases) {
    Comparator<Case> telling =
        comparing(Possibilities::blamesBinary).thenComparing(Case::outcome, Outcome.BY_SEVERITY);
    return cases.stream().reduce((a, b) -> telling.compare(a, b) > 0 ? a : b);
  }

  /** Where the driver is too old for every toolkit that takes the flags, the oldest tells why. */
  private static Case oldestLike(Case shown, List<Case> cases) {
    Optional<Problem> problem =
        shown.judgement().problem().filter(it -> it.cause().equals(Cause.DRIVER_TOO_OLD));
    if (problem.isEmpty() || shown.binary().buildTool().isEmpty()) {
      return shown;
    }
    return cases.stream()
        .filter(
            other ->
                other.architecture().equals(shown.architecture())
                    && other.outcome() == shown.outcome())
        .filter(
            other ->
                other
                    .judgement()
                    .problem()
                    .filter(
                        it ->
                            it.cause().equals(Cause.DRIVER_TOO_OLD)
                                && it.error().equals(problem.get().error()))
                    .isPresent())
        .findFirst()
        .orElse(shown);
  }

  private static boolean errorDependsOnDevice(List<Case> cases) {
    return byArchitecture(cases).stream()
            .map(
                like ->
                    mostTelling(like).orElseThrow().judgement().problem().flatMap(Problem::error))
            .distinct()
            .count()
        > 1;
  }

  private static Collection<List<Case>> byArchitecture(List<Case> cases) {
    return cases.stream().collect(groupingBy(Case::architecture)).values();
  }

  private static boolean agree(List<Case> cases) {
    return cases.stream().map(it -> loads(it.outcome())).distinct().count() == 1;
  }

  private static Answer loads(Outcome outcome) {
    return switch (outcome) {
      case NATIVE, JIT -> Answer.YES;
      case PARTIAL, FAILS -> Answer.NO;
      case UNKNOWN -> Answer.OPEN;
    };
  }

  private static boolean blamesBinary(Case judged) {
    return judged
        .judgement()
        .problem()
        .filter(it -> it.cause().fault() == Cause.Fault.BINARY)
        .isPresent();
  }

  private static Optional<DriverVersion> sufficientDriver(List<Case> cases) {
    return cases.stream()
        .flatMap(judged -> judged.judgement().minimumDriver().stream())
        .max(Comparator.naturalOrder());
  }

  private static Judgement disagreement(List<Case> cases, Device device) {
    boolean byBinary = !byArchitecture(cases).stream().allMatch(Possibilities::agree);
    Problem problem =
        byBinary
            ? Problem.of(Cause.UNKNOWN_TOOLKIT, dependsOnToolkit(cases))
            : Problem.of(Cause.UNKNOWN_DEVICE, dependsOnDevice(cases, device));
    return Judgement.stoppedBy(problem);
  }

  private static Detail dependsOnToolkit(List<Case> cases) {
    List<Toolkit> bad = toolkits(cases.stream().filter(it -> !it.outcome().loads()).toList());
    List<Toolkit> good = new ArrayList<>(toolkits(cases));
    good.removeAll(bad);
    Optional<Detail> example =
        cases.stream()
            .flatMap(it -> it.judgement().problem().stream())
            .findFirst()
            .map(it -> Reason.OTHERWISE.of(it.detail()));
    return good.isEmpty()
        ? Reason.DEPENDS_ON_INPUT.of(example)
        : Reason.DEPENDS_ON_TOOLKIT.of(good, example);
  }

  private static Detail dependsOnDevice(List<Case> cases, Device device) {
    List<Detail> answers =
        cases.stream()
            .map(it -> Reason.OUTCOME_ON.of(it.outcome(), it.architecture()))
            .distinct()
            .toList();
    return Reason.DEPENDS_ON_GPU.of(answers, device.vendor());
  }

  public static List<Toolkit> toolkits(List<Case> cases) {
    return cases.stream()
        .flatMap(it -> it.binary().runtime().stream())
        .distinct()
        .sorted()
        .toList();
  }
}

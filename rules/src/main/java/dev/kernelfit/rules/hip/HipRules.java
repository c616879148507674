package dev.kernelfit.rules.hip;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GfxArchitecture;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.rules.judgement.Answer;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Choice;
import dev.kernelfit.rules.judgement.Coverage;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.Judgement;
import dev.kernelfit.rules.judgement.LoadError;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Judges one binary on one AMD architecture as the HIP runtime does: code for the processor itself,
 * else for its generic target, else SPIR-V. No processor runs another's code.
 */
public final class HipRules {
  private final GpuBinary binary;
  private final Device device;
  private final GfxArchitecture gpu;
  private final GfxMatch match;
  private final String processor;
  private final HipMachine machine;
  private final EarlierGpus earlier;
  private final Set<Detail> notes = new LinkedHashSet<>();

  public HipRules(GpuBinary binary, Device device, GfxArchitecture gpu) {
    this.binary = binary;
    this.device = device;
    this.gpu = gpu;
    this.match = new GfxMatch(device, gpu);
    this.processor = match.processor();
    this.machine = new HipMachine(device);
    this.earlier = new EarlierGpus(binary, device, machine);
  }

  public Judgement judge() {
    List<Choice> choices = new ArrayList<>();
    for (Container container : binary.containers()) {
      if (Coverage.counts(container, Vendor.AMD)) {
        choices.add(load(container));
      }
    }
    Judgement judgement = Coverage.judge(choices);
    Optional<Problem> startUp = startUpProblem();
    if (startUp.isPresent()) {
      judgement = judgement.overruledBy(startUp.get());
    } else {
      notes.add(rocmAssumption(choices));
    }
    if (!gpu.isKnown()) {
      notes.add(Assumption.BEYOND_TABLES.of(gpu.processor()));
    }
    machine.assumption().ifPresent(notes::add);
    if (GfxOverride.isSetForANode(device)) {
      notes.add(Assumption.NODE_NUMBERS.of(device.name(), GfxOverride.node(device)));
    }
    Judgement noted = judgement.assuming(notes);
    return GfxOverride.variableOf(device).map(name -> underOverride(noted, name)).orElse(noted);
  }

  private Optional<Problem> startUpProblem() {
    return RocmNeeds.processorProblem(processor, device.rocm())
        .or(
            () ->
                machine
                    .hidingAll()
                    .map(Reason.HIDES_EVERY_GPU::of)
                    .or(
                        () ->
                            Optional.of(Reason.HIDES_THIS_GPU.of())
                                .filter(unused -> machine.hidesThisGpu()))
                    .map(it -> Problem.of(Cause.NO_DEVICE, it)));
  }

  private Detail rocmAssumption(List<Choice> choices) {
    return device
        .rocm()
        .map(Assumption.ROCM_SUPPORTS_GPU::of)
        .or(() -> RocmNeeds.of(choices, processor).map(Assumption.ROCM_AT_LEAST::of))
        .orElse(Assumption.ANY_ROCM.of());
  }

  private Judgement underOverride(Judgement judgement, String variable) {
    String value = device.environment().getOrDefault(variable, "");

    if (GfxOverride.processor(value).isEmpty()) {
      return Judgement.stoppedBy(
          Problem.of(Cause.UNDOCUMENTED, Reason.BAD_OVERRIDE.of(variable, value)));
    }
    if (processor.equals(gpu.processor())) {
      return judgement;
    }
    Detail effect = Reason.OVERRIDE.of(variable, value, gpu.processor(), processor);
    return GfxOverride.major(processor) == GfxOverride.major(gpu.processor())
        ? judgement.assuming(Assumption.GFX_OVERRIDE.of(effect))
        : judgement.overruledBy(
            Problem.of(Cause.UNDOCUMENTED, Reason.OVERRIDE_ACROSS_GENERATIONS.of(effect)));
  }

  private Choice load(Container container) {
    GfxMatch.Best best = match.in(container);
    Image image = best.image();
    Target target = image.target();
    if (best.kind() == GfxMatch.Kind.RECENT_GENERIC) {
      notes.add(Assumption.NEWEST_HIP.of(target, processor));
    }
    Detail forced = Reason.SPIRV_FORCED.of(GfxMatch.FORCE_SPIRV);
    return switch (best.kind()) {
      case EXACT, GENERIC, RECENT_GENERIC, SPIRV ->
          Choice.of(
              container,
              image,
              Stream.of(RocmNeeds.problem(image, device.rocm()), earlier.problem(container, image))
                  .flatMap(Optional::stream)
                  .min(Comparator.comparing(Problem::isDoubt)));
      case DISPUTED_GENERIC ->
          Choice.none(
              container,
              Problem.of(Cause.UNDOCUMENTED, Reason.DISPUTED_GENERIC.of(target, processor)));
      case MAYBE_IGNORED ->
          Choice.none(
              container, Problem.of(Cause.UNDOCUMENTED, Reason.VARIABLE_MAY_BE_UNREAD.of(forced)));
      case IGNORED -> Choice.none(container, Problem.of(Cause.JIT_FORCED, forced));
      case OTHER_MODE ->
          Choice.none(container, noCode(Cause.MODE_MISMATCH, Reason.OTHER_MODE, target, gpu));
      case NONE ->
          Choice.none(
              container, noCode(Cause.NO_IMAGE, Reason.NO_CODE, processor, container.targets()));
    };
  }

  /** Only for older releases is the error certain. */
  private Problem noCode(Cause cause, Reason reason, Object first, Object second) {
    return RocmNeeds.has(device.rocm(), "a code other than 209 for no code") == Answer.NO
        ? Problem.of(
            cause, LoadError.HIP_NO_BINARY, reason.of(first, second, Reason.OLD_HIP_ERROR.of()))
        : Problem.of(cause, reason.of(first, second, Reason.ANY_HIP_ERROR.of()));
  }
}

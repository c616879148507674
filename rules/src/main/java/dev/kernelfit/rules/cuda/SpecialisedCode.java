package dev.kernelfit.rules.cuda;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.rules.judgement.Answer;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Choice;
import dev.kernelfit.rules.judgement.Coverage;
import dev.kernelfit.rules.judgement.Judgement;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells kernels for particular GPUs from an object that was built for the wrong one. Of a file's or
 * a package's containers, those with machine code for the most GPUs are the general code, and host
 * code is taken to launch a narrower one only where it fits. docs/roles.md has the rule.
 */
public final class SpecialisedCode {
  private static final List<ComputeCapability> GPUS =
      ComputeCapability.known().stream().filter(it -> !it.isTegra()).toList();

  private final ComputeCapability gpu;
  private final Map<List<Target>, Set<ComputeCapability>> served = new HashMap<>();
  private final int mostGpus;
  private final boolean hasGeneralCode;
  private final Set<Set<ComputeCapability>> narrowSets = new HashSet<>();

  public SpecialisedCode(List<Container> containers, ComputeCapability gpu) {
    this.gpu = gpu;
    containers.stream()
        .filter(it -> Coverage.counts(it, Vendor.NVIDIA))
        .forEach(it -> served.computeIfAbsent(it.targets(), this::gpusWithMachineCode));
    Collection<Set<ComputeCapability>> plain =
        Maps.filterKeys(served, it -> !isForOneFamily(it)).values();
    mostGpus = plain.stream().mapToInt(Set::size).max().orElse(0);
    hasGeneralCode =
        mostGpus > 0 && plain.stream().allMatch(it -> it.size() < mostGpus || it.contains(gpu));
    served.forEach(
        (targets, gpus) -> {
          if (!gpus.isEmpty() && isNarrow(targets)) {
            narrowSets.add(gpus);
          }
        });
  }

  /** Sums up a file's containers without its specialised ones. */
  static Judgement judge(GpuBinary file, List<Choice> choices, ComputeCapability gpu) {
    // Nothing is excused where all loads, or where no machine code fits.
    if (choices.stream().allMatch(Choice::loads)
        || choices.stream()
            .flatMap(it -> it.container().targets().stream())
            .noneMatch(
                it ->
                    it instanceof GencodeTarget cuda
                        && cuda.isMachineCode()
                        && CudaFit.of(cuda, gpu) == Answer.YES)) {
      return Coverage.judge(choices);
    }
    SpecialisedCode code =
        new SpecialisedCode(choices.stream().map(Choice::container).toList(), gpu);
    Map<Boolean, List<Choice>> isExcused = choices.stream().collect(partitioningBy(code::excuses));
    List<Container> excused =
        requireNonNull(isExcused.get(true)).stream().map(Choice::container).toList();
    Judgement judgement = Coverage.judge(requireNonNull(isExcused.get(false)));
    List<Target> targets =
        excused.stream()
            .flatMap(it -> it.targets().stream())
            .distinct()
            .sorted(Target.order())
            .toList();
    List<String> kernels = excused.stream().flatMap(it -> it.kernels().stream()).toList();
    return excused.isEmpty()
        ? judgement
        : judgement.assuming(
            Assumption.SPECIALISED_KERNELS.of(file.location().fileName(), targets, kernels));
  }

  /** Returns whether this container has no code for the GPU because it is meant for others. */
  public boolean excuses(Choice choice) {
    if (!hasGeneralCode
        || choice
            .problem()
            .filter(it -> it.cause() == Cause.NO_IMAGE || it.cause() == Cause.ARCH_SPECIFIC)
            .isEmpty()) {
      return false;
    }
    List<Target> targets = choice.container().targets();
    boolean isOnPurpose = isForOneFamily(targets) || narrowSets.size() > 1;
    // Host code tends to test "at least", so a GPU newer than all the special code may be sent to
    // it.
    boolean isAvoided =
        ToolkitPossibilities.cudaTargets(targets).stream()
                .allMatch(it -> it.capability().compareTo(gpu) > 0)
            || narrowSets.stream().anyMatch(it -> it.contains(gpu));
    return isNarrow(targets) && isOnPurpose && isAvoided;
  }

  private boolean isNarrow(List<Target> targets) {
    return isForOneFamily(targets) || served.getOrDefault(targets, Set.of()).size() < mostGpus;
  }

  private static boolean isForOneFamily(List<Target> targets) {
    return ToolkitPossibilities.cudaTargets(targets).stream()
        .noneMatch(it -> it.scope() == GencodeTarget.Scope.PORTABLE);
  }

  private Set<ComputeCapability> gpusWithMachineCode(List<Target> targets) {
    List<GencodeTarget> cubins =
        ToolkitPossibilities.cudaTargets(targets).stream().filter(Target::isMachineCode).toList();
    return Stream.concat(GPUS.stream(), Stream.of(gpu))
        .filter(each -> cubins.stream().anyMatch(it -> CudaFit.of(it, each) == Answer.YES))
        .collect(toSet());
  }
}

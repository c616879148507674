package dev.kernelfit.rules.cuda;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GencodeTarget.Kind;
import dev.kernelfit.core.GencodeTarget.Scope;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Target;
import dev.kernelfit.rules.judgement.Answer;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Choice;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.LoadError;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Picks a container's image as the NVIDIA driver does: machine code before PTX, and the highest
 * target that fits. It checks only the image that it picked, and never falls back to another.
 */
final class CudaLoader {
  private final ComputeCapability gpu;
  private final CudaEnvironment environment;
  private final CudaImageChecks checks;
  private final int branch;
  private final Map<GencodeTarget, Answer> fits = new HashMap<>();
  private final Map<List<Target>, Detail> whyNot = new HashMap<>();
  private final Set<Detail> assumptions = new LinkedHashSet<>();

  CudaLoader(
      ComputeCapability gpu, CudaEnvironment environment, CudaImageChecks checks, int branch) {
    this.gpu = gpu;
    this.environment = environment;
    this.checks = checks;
    this.branch = branch;
  }

  /** Returns what the choices so far took for granted. */
  Set<Detail> assumptions() {
    return assumptions;
  }

  Choice load(Container container) {
    boolean bare = container.role() == Container.Role.BARE;
    boolean ignoresCubins = environment.forcingJit().isPresent() && !bare;
    Image cubin = ignoresCubins ? null : best(container, Kind.CUBIN, Answer.YES);
    if (container.role() == Container.Role.PICKED_BY_RUNTIME && isLeftToRuntime(container)) {
      return Choice.none(
          container,
          Problem.of(Cause.UNDOCUMENTED, Reason.LEFT_TO_RUNTIME.of(gpu, container.targets())));
    }
    if (cubin != null) {
      return picked(container, cubin);
    }
    Image ptx = best(container, Kind.PTX, Answer.YES);
    Choice fallback = ptx != null ? picked(container, ptx) : nothingFits(container);
    Image disputed = ignoresCubins ? null : best(container, Kind.CUBIN, Answer.OPEN);
    if (disputed == null) {
      return fallback;
    }

    if (fallback.loads()) {
      assumptions.add(Assumption.DISPUTED_MACHINE_CODE.of(disputed.target(), gpu));
      return fallback;
    }
    return Choice.none(
        container,
        Problem.of(Cause.UNDOCUMENTED, Reason.DISPUTED_CUBIN.of(disputed.target(), gpu)));
  }

  private boolean isLeftToRuntime(Container container) {
    List<ComputeCapability> built =
        ToolkitPossibilities.cudaTargets(container.targets()).stream()
            .map(GencodeTarget::capability)
            .toList();
    return !built.contains(gpu) && built.stream().anyMatch(it -> it.compareTo(gpu) < 0);
  }

  private @Nullable Image best(Container container, Kind kind, Answer wanted) {
    Image best = null;
    GencodeTarget highest = null;
    for (Image image : container.images()) {
      if (image.target() instanceof GencodeTarget target
          && target.kind() == kind
          && fit(target) == wanted) {
        GencodeTarget rank = CudaFit.asPicked(target, branch);
        int order = highest == null ? 1 : rank.compareTo(highest);
        // Of equal targets the driver keeps the first, unless they are the GPU's own.
        if (order > 0 || (order == 0 && rank.capability().equals(gpu))) {
          best = image;
          highest = rank;
        }
      }
    }
    return best;
  }

  private Answer fit(GencodeTarget target) {
    Answer fit = fits.get(target);
    if (fit == null) {
      fit = CudaFit.of(target, gpu, branch);
      fits.put(target, fit);
      if (fit == Answer.YES && !target.capability().isKnown()) {
        assumptions.add(Assumption.BEYOND_TABLES.of(target.capability()));
      }
    }
    return fit;
  }

  private Choice picked(Container container, Image image) {
    Optional<Problem> problem =
        image.target().isMachineCode() || environment.disablingJit().isEmpty()
            ? checks.problem(image, container).or(() -> pickedByMistake(image))
            : Optional.of(jitDisabled(image));
    return Choice.of(container, image, problem);
  }

  private Optional<Problem> pickedByMistake(Image image) {
    GencodeTarget target = (GencodeTarget) image.target();
    return target.isMachineCode()
            || target.scope() == Scope.PORTABLE
            || CudaFit.compiles(target, gpu)
        ? Optional.empty()
        : Optional.of(
            Problem.of(
                Cause.ARCH_SPECIFIC,
                LoadError.INVALID_PTX,
                Reason.PICKED_BY_MISTAKE.of(target, gpu)));
  }

  private Problem jitDisabled(Image ptx) {
    return Problem.of(
        Cause.JIT_DISABLED,
        LoadError.JIT_DISABLED,
        Reason.JIT_DISABLED.of(ptx.target(), environment.disablingJit().orElseThrow()));
  }

  private Choice nothingFits(Container container) {
    if (container.role() == Container.Role.BARE && !container.images().isEmpty()) {
      Image only = container.images().get(0);
      if (only.target() instanceof GencodeTarget target && target.kind() == Kind.PTX) {
        // Nothing picks among bare PTX: it goes straight to the compiler, which has its own errors.
        Choice compiled = picked(container, only);
        LoadError error = compiled.problem().flatMap(Problem::error).orElse(LoadError.INVALID_PTX);
        return CudaFit.compiles(target, gpu)
            ? compiled
            : Choice.none(container, noImage(container, error));
      }
    }
    Image ignored =
        environment.forcingJit().isEmpty() ? null : best(container, Kind.CUBIN, Answer.YES);
    if (ignored == null) {
      return Choice.none(container, noImage(container, LoadError.NO_IMAGE));
    }
    return Choice.none(
        container,
        Problem.of(
            Cause.JIT_FORCED,
            LoadError.NO_IMAGE,
            Reason.JIT_FORCED.of(environment.forcingJit().orElseThrow(), ignored.target(), gpu)));
  }

  private Problem noImage(Container container, LoadError error) {
    for (Image image : container.images()) {
      if (image.target() instanceof GencodeTarget target
          && target.scope() != Scope.PORTABLE
          && fit(GencodeTarget.of(target.kind(), target.capability(), Scope.PORTABLE))
              == Answer.YES) {
        if (!target.isMachineCode() && CudaFit.compiles(target, gpu)) {
          continue;
        }
        Reason only =
            target.scope() == Scope.FAMILY ? Reason.ONLY_FAMILY : Reason.ONLY_ARCHITECTURE;
        return Problem.of(
            Cause.ARCH_SPECIFIC, error, lacksCode(container, only.of(target, target.capability())));
      }
    }
    return Problem.of(
        Cause.NO_IMAGE,
        error,
        lacksCode(container, whyNot.computeIfAbsent(container.targets(), this::whyNot)));
  }

  private Detail lacksCode(Container container, Detail why) {
    return Reason.NO_CODE.of(gpu, container.targets(), why);
  }

  private Detail whyNot(List<Target> built) {
    List<GencodeTarget> targets = ToolkitPossibilities.cudaTargets(built);
    Optional<Integer> later = CudaFit.laterBranchTaking(targets, gpu, branch);
    if (later.isPresent()) {
      return Reason.LATER_DRIVERS_TAKE_IT.of(later.get());
    }
    boolean allNewer = true;
    for (GencodeTarget target : targets) {
      if (target.capability().compareTo(gpu) <= 0) {
        allNewer = false;
        if (target.kind() == Kind.LTO) {
          return Reason.ONLY_LTO.of();
        }
        if (target.capability().major() == gpu.major()) {
          return Reason.TEGRA_SHARES_NOTHING.of();
        }
      }
    }
    return (allNewer ? Reason.ALL_NEWER : Reason.OTHER_MAJOR).of();
  }
}

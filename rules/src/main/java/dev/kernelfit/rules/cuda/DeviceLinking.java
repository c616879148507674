package dev.kernelfit.rules.cuda;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.Container.Role;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Choice;
import dev.kernelfit.rules.judgement.Coverage;
import dev.kernelfit.rules.judgement.Judgement;
import dev.kernelfit.rules.judgement.LoadError;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Decides which containers of a CUDA binary the driver loads. With {@code -rdc} it takes the linked
 * container if that has code for the GPU, and otherwise links the relocatable ones anew.
 */
final class DeviceLinking {
  private final GpuBinary binary;
  private final ComputeCapability gpu;
  private final CudaLoader loader;
  private final VendorLibrary library;

  DeviceLinking(GpuBinary binary, ComputeCapability gpu, CudaLoader loader, VendorLibrary library) {
    this.gpu = gpu;
    this.library = library;
    this.binary = binary;
    this.loader = loader;
  }

  Judgement judge() {
    if (!binary.tensorRt().isEmpty()) {
      return TensorRtRules.judge(binary, gpu);
    }
    List<Choice> choices = new ArrayList<>();
    List<Choice> linked = new ArrayList<>();
    List<Container> relocatable = new ArrayList<>();
    for (Container container : binary.containers()) {
      if (container.role() == Role.RELOCATABLE) {
        relocatable.add(container);
      } else if (container.role() == Role.LINKED) {
        linked.add(loader.load(container));
      } else if (Coverage.counts(container, Vendor.NVIDIA)) {
        // Host code that embeds LTO IR hands it to nvJitLink, as cuFFT does, and not to the driver.
        choices.add(
            binary.os().isPresent()
                ? unlessLto(loader.load(container), Reason.LTO_AT_RUN_TIME)
                : loader.load(container));
      }
    }
    if (relocatable.isEmpty() || (!linked.isEmpty() && linked.stream().allMatch(this::isUsed))) {
      linked.stream().filter(DeviceLinking::counts).forEach(choices::add);
      // IR that a library links as it runs says nothing against the machine code beside it.
      List<Choice> compiled = choices.stream().filter(it -> !isLinkedAtRunTime(it)).toList();
      return compiled.isEmpty() || compiled.size() == choices.size()
          ? library.judge(choices)
          : library.judge(compiled).assuming(Assumption.LINKED_AT_RUN_TIME.of());
    }
    List<Choice> objects = relocatable.stream().map(loader::load).toList();
    choices.addAll(linked.isEmpty() ? beforeLinking(objects) : relink(objects));
    return library
        .judge(choices)
        .assuming((linked.isEmpty() ? Assumption.NOT_YET_LINKED : Assumption.RELINKED).of());
  }

  private boolean isLinkedAtRunTime(Choice choice) {
    return choice.problem().filter(it -> it.cause() == Cause.NOT_LINKED).isPresent()
        && ToolkitPossibilities.cudaTargets(choice.container().targets()).stream()
            .anyMatch(it -> CudaFit.compiles(it, gpu));
  }

  private boolean isUsed(Choice linked) {
    return linked.picked().isPresent() || linked.problem().filter(Problem::isDoubt).isPresent();
  }

  private static boolean counts(Choice choice) {
    return Coverage.counts(choice.container(), Vendor.NVIDIA);
  }

  private static List<Choice> beforeLinking(List<Choice> objects) {
    return objects.stream()
        .filter(DeviceLinking::counts)
        .map(object -> unlessLto(object, Reason.LTO_NOT_LINKED))
        .toList();
  }

  /** Turns "no image" into a doubt for a container that a linker may still make code from. */
  private static Choice unlessLto(Choice choice, Reason reason) {
    if (choice.picked().isEmpty()) {
      for (Image image : choice.container().images()) {
        if (image.target() instanceof GencodeTarget cuda && cuda.kind() == GencodeTarget.Kind.LTO) {
          return Choice.none(choice.container(), Problem.of(Cause.NOT_LINKED, reason.of()));
        }
      }
    }
    return choice;
  }

  /** An object that fails to compile fails the whole link; one with no code loses only its own. */
  private static List<Choice> relink(List<Choice> objects) {
    Optional<Problem> linkError =
        objects.stream()
            .filter(object -> object.picked().isPresent())
            .flatMap(object -> object.problem().stream())
            .findFirst();
    boolean someLoad = objects.stream().anyMatch(object -> counts(object) && object.loads());
    List<Choice> choices = new ArrayList<>();
    for (Choice object : objects) {
      Container container = object.container();
      if (!counts(object)) {
        if (someLoad && object.picked().isEmpty() && !container.images().isEmpty()) {
          choices.add(Choice.none(container, mayHoldFunctions()));
        }
      } else if (linkError.isPresent()) {
        choices.add(
            object.picked().isPresent()
                ? Choice.of(container, object.picked().get(), linkError)
                : Choice.none(container, linkError.get()));
      } else {
        choices.add(object.loads() ? object : Choice.none(container, leftOut(object)));
      }
    }
    return choices;
  }

  private static Problem leftOut(Choice object) {
    Problem problem = object.problem().orElseThrow();
    return problem.isDoubt()
        ? problem
        : Problem.of(problem.cause(), LoadError.SYMBOL_NOT_FOUND, problem.detail());
  }

  private static Problem mayHoldFunctions() {
    return Problem.of(Cause.UNKNOWN_BINARY, Reason.MAY_HOLD_FUNCTIONS.of());
  }
}

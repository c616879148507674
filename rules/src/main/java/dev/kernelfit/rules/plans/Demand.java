package dev.kernelfit.rules.plans;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.JetPack;
import dev.kernelfit.core.wording.DeviceLabels;
import dev.kernelfit.rules.code.Possibilities;
import dev.kernelfit.rules.cuda.CudaDriver;
import dev.kernelfit.rules.cuda.CudaFit;
import dev.kernelfit.rules.cuda.ForwardCompatibility;
import dev.kernelfit.rules.judgement.Answer;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.wording.Sentences;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What one kind of NVIDIA device asks of a build: machine code for each architecture that it may
 * have, from a toolkit that its driver runs.
 */
final class Demand {
  private final Device device;
  private final Wishes wishes;
  private final List<ComputeCapability> gpus = new ArrayList<>();
  private final List<Toolkit> toolkits;

  /**
   * All demands share {@code able}, which caches its answers, since a fleet has few architectures
   * and many drivers.
   */
  Demand(Device device, Wishes wishes, AbleToolkits able) {
    this.device = device;
    this.wishes = wishes;
    List<Toolkit> serving = new ArrayList<>(wishes.toolkit().map(List::of).orElse(Toolkit.known()));
    for (Architecture architecture : device.architectures()) {
      ComputeCapability gpu = (ComputeCapability) architecture;
      gpus.add(gpu);
      CudaDriver driver = new CudaDriver(device, gpu, Optional.empty());
      boolean seesGpu =
          !driver.hasDropped()
              && new ForwardCompatibility(device, gpu, Optional.empty()).problem().isEmpty()
              && gpu.firstToolkit().filter(first -> driver.reaches(first) == Answer.NO).isEmpty();
      serving.retainAll(able.of(gpu));
      serving.removeIf(toolkit -> !seesGpu || driver.runs(toolkit) != Answer.YES);
    }
    this.toolkits = List.copyOf(serving);
  }

  /** The toolkits that have a target for a capability, whatever the driver. */
  interface AbleToolkits {
    List<Toolkit> of(ComputeCapability gpu);
  }

  /** Returns whether this machine code gives the GPU what was asked for. */
  static boolean isServedBy(GencodeTarget target, ComputeCapability gpu, Wishes wishes) {
    if (wishes.exactTargets()) {
      return target.capability().equals(gpu);
    }
    return CudaFit.of(target, gpu) == Answer.YES
        && wishes.features().stream()
            .filter(gpu.features()::contains)
            .allMatch(target.capability().features()::contains);
  }

  /** Returns the highest target of this toolkit that serves the GPU. */
  static Optional<GencodeTarget> bestTarget(Toolkit toolkit, ComputeCapability gpu, Wishes wishes) {
    List<ComputeCapability> ascending = new ArrayList<>(ComputeCapability.known());
    ascending.add(gpu);
    return ascending.stream()
        .filter(capability -> capability.major() == gpu.major())
        .map(GencodeTarget::cubin)
        .filter(target -> toolkit.canBuild(target) && isServedBy(target, gpu, wishes))
        .reduce((lower, higher) -> higher);
  }

  List<ComputeCapability> gpus() {
    return gpus;
  }

  /** Returns the toolkits that can serve it and that its driver runs, oldest first. */
  List<Toolkit> toolkits() {
    return toolkits;
  }

  Toolkit newestToolkit() {
    return toolkits.get(toolkits.size() - 1);
  }

  /** Returns the name with what limits it, such as "Tesla K80 (3.7, driver 470.82.01)". */
  String label() {
    return DeviceLabels.of(device);
  }

  /** Returns which toolkit goes with which JetPack, for a Jetson whose own is not given. */
  Optional<String> jetPackNote() {
    ComputeCapability gpu = gpus.get(0);
    List<String> releases =
        JetPack.of(gpu).stream()
            .map(it -> it.cuda() + " with JetPack " + it.name())
            .distinct()
            .toList();
    return releases.isEmpty() || new CudaDriver(device, gpu, Optional.empty()).isGiven()
        ? Optional.empty()
        : Optional.of(
            "The JetPack of %s is not given, so choose a toolkit that it runs. It gets CUDA %s."
                .formatted(device.name(), String.join(", ", releases)));
  }

  /** Returns why {@link #toolkits} is empty. */
  String obstacle(AbleToolkits able) {
    String which =
        wishes.toolkit().map(it -> "CUDA " + it + " has no").orElse("no known toolkit has a");
    for (ComputeCapability gpu : gpus) {
      if (able.of(gpu).isEmpty()) {
        return which
            + " target for "
            + gpu
            + (gpu.isKnown()
                ? "."
                : ", which is newer than kernelfit's tables. Name a toolkit that has.");
      }
      // The oldest toolkit asks the least of the driver.
      Toolkit oldest = able.of(gpu).get(0);
      GpuBinary build =
          GpuBinary.of(List.of(bestTarget(oldest, gpu, wishes).orElseThrow()), oldest);
      Optional<Problem> problem =
          Possibilities.judge(build, device.toBuilder().architectures(List.of(gpu)).build())
              .problem();
      if (problem.isPresent()) {
        return "it would not load. " + Sentences.of(problem.get().detail());
      }
    }
    return "no one toolkit serves all that it may be. Give its architecture in place of the name.";
  }
}

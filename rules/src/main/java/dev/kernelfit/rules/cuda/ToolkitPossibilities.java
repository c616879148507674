package dev.kernelfit.rules.cuda;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.rules.judgement.Answer;
import dev.kernelfit.rules.judgement.BinaryEdits;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a binary may be when nothing says which toolkit built it. */
public final class ToolkitPossibilities {
  private ToolkitPossibilities() {}

  public static List<GpuBinary> of(GpuBinary binary, Device device) {
    if (!binary.possibilities().isEmpty()) {
      List<GpuBinary> all = new ArrayList<>();
      binary.possibilities().forEach(possible -> all.addAll(of(possible, device)));
      return all;
    }
    if (device.vendor() != Vendor.NVIDIA || showsToolkit(binary)) {
      return List.of(binary);
    }
    List<GencodeTarget> targets = cudaTargets(binary.targets());
    List<Toolkit> toolkits = building(targets);
    if (toolkits.isEmpty()) {
      // No one toolkit has them all, so only those that this GPU can use are evidence.
      toolkits = building(targets.stream().filter(target -> isOfUse(target, device)).toList());
    }
    return toolkits.isEmpty()
        ? List.of(binary)
        : plausible(toolkits, device).stream().map(toolkit -> builtWith(binary, toolkit)).toList();
  }

  /** Code for a Jetson is taken to come from a toolkit that its assumed or last JetPack has. */
  private static List<Toolkit> plausible(List<Toolkit> toolkits, Device device) {
    List<Toolkit> reached = new ArrayList<>(toolkits);
    for (Architecture gpu : device.architectures()) {
      CudaDriver driver = new CudaDriver(device, (ComputeCapability) gpu, Optional.empty());
      reached.removeIf(driver::isBeyondBoard);
      if (!driver.isGiven() && ((ComputeCapability) gpu).isTegra()) {
        reached.removeIf(toolkit -> driver.reaches(toolkit) == Answer.NO);
      }
    }
    return reached.isEmpty() ? toolkits : reached;
  }

  private static boolean showsToolkit(GpuBinary binary) {
    if (binary.runtime().isPresent() || !binary.tensorRt().isEmpty()) {
      return true;
    }
    for (Container container : binary.containers()) {
      for (Image image : container.images()) {
        if (image.toolkit().isPresent() || image.ptxVersion().isPresent()) {
          return true;
        }
      }
    }
    return false;
  }

  static List<GencodeTarget> cudaTargets(List<Target> all) {
    List<GencodeTarget> targets = new ArrayList<>();
    for (Target target : all) {
      if (target instanceof GencodeTarget cuda) {
        targets.add(cuda);
      }
    }
    return targets;
  }

  private static List<Toolkit> building(List<GencodeTarget> targets) {
    return Toolkit.known().stream()
        .filter(toolkit -> !targets.isEmpty() && targets.stream().allMatch(toolkit::canBuild))
        .toList();
  }

  private static boolean isOfUse(GencodeTarget target, Device device) {
    return device.architectures().stream()
        .map(architecture -> CudaFit.of(target, (ComputeCapability) architecture))
        .anyMatch(fit -> fit != Answer.NO);
  }

  /** Returns the image as this toolkit builds it, if it does. */
  public static Image restamp(Image image, Toolkit toolkit) {
    return image.target() instanceof GencodeTarget target && toolkit.canBuild(target)
        ? Image.of(target, toolkit).toBuilder().compression(image.compression()).build()
        : image;
  }

  private static GpuBinary builtWith(GpuBinary binary, Toolkit toolkit) {
    return BinaryEdits.mapImages(binary, image -> restamp(image, toolkit)).toBuilder()
        .runtime(toolkit)
        .build();
  }
}

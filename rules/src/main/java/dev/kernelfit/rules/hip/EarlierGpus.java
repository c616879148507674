package dev.kernelfit.rules.hip;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Image;
import dev.kernelfit.rules.judgement.Answer;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * HIP hands out a bundle's code to the visible GPUs in order, and stops at the first for which it
 * finds none. So an integrated GPU without code breaks the discrete one that is listed after it.
 */
final class EarlierGpus {
  /** A GPU, with a match for each architecture and mode that it may have. */
  private record Gpu(Device device, List<GfxMatch> matches) {}

  private final Device device;
  private final List<Gpu> earlier = new ArrayList<>();

  EarlierGpus(GpuBinary binary, Device device, HipMachine machine) {
    this.device = device;
    for (Device other : machine.earlier()) {
      earlier.add(
          new Gpu(
              other,
              GfxModes.possible(other, binary).stream()
                  .map(architecture -> new GfxMatch(other, architecture))
                  .toList()));
    }
  }

  /** Returns why the search may end before it reaches this GPU, for which the image is. */
  Optional<Problem> problem(Container container, Image image) {
    if (earlier.isEmpty() || container.role() == Container.Role.BARE) {
      return Optional.empty();
    }
    Answer stops =
        image.compression() == Image.Compression.NONE
            ? Answer.YES
            : RocmNeeds.has(device.rocm(), "an early stop in a compressed bundle");
    return earlier.stream()
        .filter(gpu -> stops != Answer.NO)
        .flatMap(gpu -> problem(gpu, container, stops).stream())
        .min(Comparator.comparing(Problem::isDoubt));
  }

  private static Optional<Problem> problem(Gpu gpu, Container container, Answer stops) {
    List<Answer> found =
        gpu.matches().stream().map(match -> match.in(container).kind().isFound).distinct().toList();
    boolean hasSpirv = container.images().stream().anyMatch(it -> !it.target().isMachineCode());
    if (hasSpirv || found.equals(List.of(Answer.YES))) {
      return Optional.empty();
    }
    boolean lacks = found.equals(List.of(Answer.NO));
    Cause doubt = found.size() == 1 ? Cause.UNDOCUMENTED : Cause.UNKNOWN_DEVICE;
    return Optional.of(
        Problem.of(
            lacks && stops == Answer.YES ? Cause.NO_IMAGE : doubt,
            (lacks ? Reason.NONE_FOR_EARLIER_GPU : Reason.PERHAPS_NONE_FOR_EARLIER_GPU)
                .of(
                    gpu.device(),
                    (stops == Answer.YES ? Reason.HIP_STOPS : Reason.HIP_MAY_STOP).of())));
  }
}

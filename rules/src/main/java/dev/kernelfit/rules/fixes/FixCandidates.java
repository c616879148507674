package dev.kernelfit.rules.fixes;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GfxArchitecture;
import dev.kernelfit.rules.code.Platform;
import dev.kernelfit.rules.code.Possibilities;
import dev.kernelfit.rules.judgement.Problem;
import java.util.List;
import java.util.Optional;

/** The changes worth trying against the first fault of a situation. */
final class FixCandidates {
  private FixCandidates() {}

  static List<Fix> of(Situation situation) {
    Device device = situation.device();
    Optional<Problem> mismatch = new Platform(situation.binary(), device).mismatch();
    if (mismatch.isPresent()) {
      return mismatch.get().cause().equals(Cause.WRONG_HOST)
          ? List.of(new Fix.BuildForHost(device.os(), device.cpu()))
          : List.of();
    }
    List<Possibilities.Case> cases = Possibilities.cases(situation.binary(), device);
    Optional<Possibilities.Case> failing =
        Possibilities.mostTelling(
            cases.stream().filter(judged -> !judged.outcome().loads()).toList());
    if (failing.isEmpty()) {
      return List.of();
    }
    Architecture architecture = failing.get().architecture();
    return architecture instanceof ComputeCapability gpu
        ? new CudaFixes(device, failing.get(), Possibilities.toolkits(cases).size() > 1)
            .candidates(gpu)
        : new HipFixes(device, failing.get()).candidates((GfxArchitecture) architecture);
  }
}

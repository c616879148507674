package dev.kernelfit.rules.fixes;

import static java.util.Comparator.comparingInt;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.rules.code.Possibilities;
import dev.kernelfit.rules.cuda.TensorRtRules;
import dev.kernelfit.rules.cuda.ToolkitPossibilities;
import dev.kernelfit.rules.judgement.BinaryEdits;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds fixes by trying them: each candidate is applied and judged again, and is offered only if
 * the binary then loads. Where another fault shows behind the first, the fix gains a step.
 */
public final class FixSearch {
  private static final int MOST_STEPS = 5;

  private FixSearch() {}

  public static List<Fix> find(GpuBinary binary, Device device) {
    if (!binary.tensorRt().isEmpty()) {
      return List.of(TensorRtRules.REBUILD);
    }
    Optional<Fix> otherRelease = CudaFixes.otherRelease(binary, device);
    if (otherRelease.isPresent()) {
      return List.of(otherRelease.get());
    }
    Situation start = new Situation(withoutRepeats(binary), device);
    List<List<Fix>> cures = new ArrayList<>();
    for (Fix candidate : FixCandidates.of(start)) {
      complete(start, candidate, List.of()).ifPresent(cures::add);
    }
    boolean toolkitIsOpen = ToolkitPossibilities.of(start.binary(), device).size() > 1;
    cures.sort(
        comparingInt(
            steps ->
                steps.stream()
                    .mapToInt(
                        step -> (toolkitIsOpen && step instanceof Fix.UseToolkit) ? 1 : cost(step))
                    .sum()));
    List<Fix> fixes = new ArrayList<>();
    List<List<Fix>> offered = new ArrayList<>();
    for (List<Fix> cure : cures) {
      if (offered.stream().noneMatch(cure::containsAll)) {
        offered.add(cure);
        fixes.add(cure.size() == 1 ? cure.get(0) : new Fix.Steps(cure));
      }
    }
    if (fixes.isEmpty()) {
      advice(start.binary(), device).ifPresent(fixes::add);
    }
    return List.copyOf(fixes);
  }

  /** Returns the first list of steps that begins with {@code done} and {@code fix}, and works. */
  private static Optional<List<Fix>> complete(Situation before, Fix fix, List<Fix> done) {
    List<Fix> added = fix instanceof Fix.Steps several ? several.steps() : List.of(fix);
    if (done.size() >= MOST_STEPS || added.stream().anyMatch(step -> repeats(step, done))) {
      return Optional.empty();
    }
    Optional<Situation> after = before.after(fix);
    if (after.isEmpty()) {
      return Optional.empty();
    }
    List<Fix> steps = new ArrayList<>(done);
    steps.addAll(added);
    if (Possibilities.judge(after.get().binary(), after.get().device()).outcome().loads()) {
      return Optional.of(steps);
    }
    for (Fix next : FixCandidates.of(after.get())) {
      Optional<List<Fix>> cure = complete(after.get(), next, steps);
      if (cure.isPresent()) {
        return cure;
      }
    }
    return Optional.empty();
  }

  /** A fix may add several targets, but names one toolkit and one driver. */
  private static boolean repeats(Fix step, List<Fix> done) {
    return (step instanceof Fix.AddTarget || step instanceof Fix.UnsetVariable)
        ? done.contains(step)
        : done.stream().anyMatch(earlier -> earlier.id().equals(step.id()));
  }

  /** A setting is cheaper than a flag, a flag than an installation, and that than a new toolkit. */
  private static int cost(Fix fix) {
    if (fix instanceof Fix.SetVariable || fix instanceof Fix.UnsetVariable) {
      return 1;
    }
    if (fix instanceof Fix.AddTarget
        || fix instanceof Fix.AvoidZstd
        || fix instanceof Fix.AvoidBundleCompression
        || fix instanceof Fix.UseCodeObjectVersion) {
      return 2;
    }
    if (fix instanceof Fix.InstallForwardCompatibility) {
      return 3;
    }
    return fix instanceof Fix.UseToolkit || fix instanceof Fix.BuildForHost ? 5 : 4;
  }

  private static Optional<Fix> advice(GpuBinary binary, Device device) {
    return Possibilities.judge(binary, device)
        .problem()
        .filter(problem -> !problem.isDoubt())
        .map(problem -> advice(problem.cause(), binary, device));
  }

  private static Fix advice(Cause cause, GpuBinary binary, Device device) {
    if (cause.equals(Cause.WRONG_VENDOR)) {
      return new Fix.Advice(
          "use-other-build", "Use a build for this GPU's vendor, or a GPU of the binary's vendor.");
    }
    if (cause.equals(Cause.COMPUTE_PROHIBITED)) {
      return new Fix.Advice("allow-compute", "As root, run nvidia-smi --compute-mode=DEFAULT.");
    }
    if (device.vendor() == Vendor.NVIDIA
        && Rebuilds.isBarePtx(binary)
        && cause.fault() == Cause.Fault.BINARY
        && !device.architectures().isEmpty()) {
      return new Fix.Advice(
          "regenerate-ptx",
          "Generate valid 64-bit PTX for a plain target of "
              + device.architectures().get(0)
              + " or lower: with -arch for nvcc, or -misa for GCC, which has none below sm_30.");
    }
    return new Fix.Advice(
        "use-other-build",
        "No change of target, toolkit or driver is known to help: use another compiler or GPU.");
  }

  /** Containers that differ only in where they are load alike, and a library has thousands. */
  public static GpuBinary withoutRepeats(GpuBinary binary) {
    GpuBinary sizeless =
        BinaryEdits.mapImages(binary, image -> image.toBuilder().storedBytes(0).build());
    List<Container> distinct =
        sizeless.containers().stream()
            .map(it -> it.toBuilder().location("").offset(0).kernels(List.of()).build())
            .distinct()
            .toList();
    return sizeless.toBuilder().containers(distinct).build();
  }
}

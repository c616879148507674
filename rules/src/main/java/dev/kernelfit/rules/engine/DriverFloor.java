package dev.kernelfit.rules.engine;

import static java.util.Comparator.comparing;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GfxArchitecture;
import dev.kernelfit.core.GfxTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.facts.GpuLibrary;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.core.facts.LibrarySupport;
import dev.kernelfit.rules.code.Platform;
import dev.kernelfit.rules.code.Possibilities;
import dev.kernelfit.rules.cuda.VendorLibrary;
import dev.kernelfit.rules.fixes.FixSearch;
import dev.kernelfit.rules.hip.GfxOverride;
import dev.kernelfit.rules.judgement.Check;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.Judgement;
import dev.kernelfit.rules.judgement.Reason;
import dev.kernelfit.rules.libraries.DeclaredNeeds;
import dev.kernelfit.rules.libraries.DeclaredNeeds.Kind;
import dev.kernelfit.rules.libraries.Dependency;
import dev.kernelfit.rules.wording.Advice;
import java.util.List;
import java.util.Optional;

/** What the name of a needed library asks of a device, whichever build of it will be loaded. */
final class DriverFloor {
  private static final String STATIC_RUNTIME = "the static runtime";

  private DriverFloor() {}

  /** Judges the most demanding need, unless the file's own code asks as much. */
  static Optional<Check> judge(GpuBinary file, List<Dependency> needs, Device device) {
    Optional<Dependency> newest =
        needs.stream()
            .filter(need -> need.floor().isPresent())
            .max(comparing(need -> need.floor().orElseThrow()));
    Optional<Toolkit> floor = newest.flatMap(Dependency::floor);
    if (Platform.mayHaveKernels(file)) {
      boolean asksMore =
          floor.isPresent()
              && device.vendor() == Vendor.NVIDIA
              && file.runtime().filter(own -> own.compareTo(floor.get()) >= 0).isEmpty();
      return newest.filter(unused -> asksMore).map(need -> judge(file, need.name(), floor, device));
    }
    Optional<Dependency> ofAmd = linked(needs, Vendor.AMD);
    if (ofAmd.isPresent() && (device.vendor() == Vendor.AMD || floor.isEmpty())) {
      return Optional.of(judge(file, ofAmd.get().name(), Optional.empty(), device));
    }
    // The runtime of a CUDA that the tables lack is still known by its number.
    Optional<Toolkit> cuda =
        file.runtime()
            .filter(own -> floor.stream().allMatch(it -> own.compareTo(it) > 0))
            .or(() -> floor);
    return newest
        .or(() -> linked(needs, Vendor.NVIDIA).filter(unused -> cuda.isPresent()))
        .map(Dependency::name)
        .or(() -> cuda.filter(unused -> file.linkage().isPresent()).map(unused -> STATIC_RUNTIME))
        .map(name -> judge(file, name, cuda, device))
        // Every driver runs the oldest toolkit's programs.
        .or(
            () ->
                needs.stream()
                    .filter(Dependency::isCudaDriver)
                    .findFirst()
                    .map(
                        it -> judge(file, it.name(), Optional.of(Toolkit.known().get(0)), device)));
  }

  private static Optional<Dependency> linked(List<Dependency> needs, Vendor vendor) {
    return needs.stream()
        .filter(need -> need.kind() == Kind.LINKED)
        .filter(need -> need.ofVendor().flatMap(GpuLibrary::vendor).equals(Optional.of(vendor)))
        .findFirst();
  }

  /** The library is judged by a stand-in that has code for the GPU, so only the start can fail. */
  private static Check judge(
      GpuBinary file, String library, Optional<Toolkit> cuda, Device device) {
    GpuBinary standIn =
        GpuBinary.of(targets(cuda.isPresent() ? Vendor.NVIDIA : Vendor.AMD, device)).toBuilder()
            .name(library)
            .runtime(cuda)
            .os(file.os())
            .cpu(file.cpu())
            .build();
    Judgement judged = Possibilities.judge(standIn, device).withChoices(List.of(), List.of());
    Judgement asNeed =
        judged
            .problem()
            .map(
                it ->
                    judged.withProblem(
                        judged.outcome(), it.withDetail(asNeed(library, it.detail()))))
            .orElse(judged);
    return Check.of(file, asNeed, () -> FixSearch.find(standIn, device));
  }

  /** Makes the stand-in's problem that of the file. */
  private static Detail asNeed(String library, Detail detail) {
    boolean isTooNew = detail.kind() == Reason.NEWER_TOOLKIT;
    if (library.equals(STATIC_RUNTIME)) {
      return isTooNew ? new Detail(Reason.NEWER_STATIC_RUNTIME, detail.values()) : detail;
    }
    return Reason.NEEDS.of(
        library, isTooNew ? new Detail(Reason.OF_NEWER_CUDA, detail.values()) : detail);
  }

  private static List<Target> targets(Vendor vendor, Device device) {
    if (vendor != device.vendor() || device.architectures().isEmpty()) {
      return List.of(Target.parse(vendor == Vendor.AMD ? "gfx90a" : "sm_80"));
    }
    return device.architectures().stream().map(gpu -> target(gpu, device)).distinct().toList();
  }

  private static Target target(Architecture gpu, Device device) {
    return gpu instanceof ComputeCapability capability
        ? GencodeTarget.cubin(capability)
        : GfxTarget.parse(GfxOverride.effectiveProcessor(device, (GfxArchitecture) gpu));
  }

  /** A library that was not found can still be of no CUDA that has code for an old GPU. */
  static Optional<Check> droppedGpu(GpuBinary file, List<Dependency> needs, Device device) {
    for (Dependency need : needs) {
      Optional<Toolkit> floor = need.floor();
      if (need.isUnmet()
          && floor.isPresent()
          && need.known().orElseThrow().hasGpuCode()
          && !device.architectures().isEmpty()
          && device.architectures().stream().allMatch(gpu -> predates(gpu, floor.get()))) {
        int major = floor.get().major();
        return Optional.of(
            Check.stopped(
                file,
                Cause.NO_IMAGE,
                Reason.NEED_DROPPED_GPU.of(need.name(), device.architectures(), major),
                new Fix.Advice("use-other-build", "Use a build for a CUDA before " + major + ".")));
      }
    }
    return Optional.empty();
  }

  /** Nor does any build of it serve a GPU that NVIDIA leaves out of that release. */
  static Optional<Check> unsupportedGpu(GpuBinary file, List<Dependency> needs, Device device) {
    List<ComputeCapability> gpus =
        ImmutableList.copyOf(Iterables.filter(device.architectures(), ComputeCapability.class));
    return needs.stream()
        .filter(need -> need.state() == Dependency.State.ELSEWHERE && !gpus.isEmpty())
        .filter(
            need ->
                !KnownFiles.isOptional(file.name())
                    && !DeclaredNeeds.isForAFeature(file, need.name()))
        .flatMap(
            need ->
                LibrarySupport.neededBy(file.name(), need.name()).stream()
                    .filter(support -> gpus.stream().allMatch(support::excludes))
                    .map(
                        support ->
                            Check.stopped(
                                file,
                                Cause.NO_IMAGE,
                                Reason.NEED_NOT_SUPPORTED.of(
                                    need.name(), VendorLibrary.refusal(support, gpus.get(0))),
                                Advice.otherRelease(support, gpus.get(0)))))
        .findFirst();
  }

  private static boolean predates(Architecture gpu, Toolkit toolkit) {
    return gpu instanceof ComputeCapability capability
        && toolkit.capabilities().stream().allMatch(built -> capability.compareTo(built) < 0);
  }
}

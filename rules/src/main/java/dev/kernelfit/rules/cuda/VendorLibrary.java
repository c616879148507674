package dev.kernelfit.rules.cuda;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.DispatchingLibraries;
import dev.kernelfit.core.facts.GpuLibrary;
import dev.kernelfit.core.facts.LibraryName;
import dev.kernelfit.core.facts.LibrarySupport;
import dev.kernelfit.core.facts.Toolkits;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Choice;
import dev.kernelfit.rules.judgement.Coverage;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.Judgement;
import dev.kernelfit.rules.judgement.LoadError;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import java.util.List;
import java.util.Optional;

/**
 * Sums up the containers of a binary with what is known of it by name. NVIDIA's libraries choose
 * their kernels by architecture, so a container without code for a GPU need not be a failure.
 */
public final class VendorLibrary {
  private final GpuBinary binary;
  private final ComputeCapability gpu;
  private final String name;
  private final Optional<GpuLibrary> known;

  public VendorLibrary(GpuBinary binary, ComputeCapability gpu) {
    this.binary = binary;
    this.gpu = gpu;
    this.name = binary.libraryName().orElse("");
    this.known = GpuLibrary.named(name);
  }

  /** Returns its CUDA runtime. cuFFT's cannot be read from the file, but its soname tells. */
  Optional<Toolkit> runtime() {
    if (binary.runtime().isPresent()) {
      return binary.runtime();
    }
    return known
        .filter(GpuLibrary::hasGpuCode)
        .flatMap(library -> library.cudas().stream().findFirst());
  }

  Judgement judge(List<Choice> choices) {
    boolean dispatches = known.isPresent() && DispatchingLibraries.contains(name);
    Judgement all =
        dispatches ? Coverage.judge(choices) : SpecialisedCode.judge(binary, choices, gpu);
    if (name.isEmpty() || choices.isEmpty()) {
      return all;
    }
    boolean failsAnyway = all.outcome() == Outcome.FAILS;
    Optional<Detail> refusal =
        excludingSupport()
            .map(support -> refusal(support, gpu))
            .or(() -> dispatches && !failsAnyway ? dropped() : Optional.empty());
    if (refusal.isPresent()) {
      // Where something would load, the library refuses with an error of its own.
      return Judgement.stoppedBy(
          failsAnyway
              ? Problem.of(Cause.NO_IMAGE, LoadError.NO_IMAGE, refusal.get())
              : Problem.of(Cause.NO_IMAGE, refusal.get()));
    }
    // A driver that refuses the GPU's own code does not make the other GPUs' containers count.
    boolean someFit = dispatches && choices.stream().anyMatch(VendorLibrary::hasMachineCode);
    if (!dispatches
        || all.outcome().loads()
        || (!someFit && choices.stream().noneMatch(Choice::loads))) {
      return all;
    }
    return DispatchingLibraries.hasKernelsForEachGpu(name)
        ? byOwnContainers(choices)
        : byWidestContainers(choices);
  }

  /** Returns what NVIDIA supports this release on, if that leaves the GPU out. */
  public Optional<LibrarySupport> excludingSupport() {
    if (!LibrarySupport.mayList(name)) {
      return Optional.empty();
    }
    // The file's name may have the whole version, where the soname has only the major.
    String file = binary.location().fileName();
    Optional<LibraryName> soname = LibraryName.parse(name).filter(it -> !it.version().isEmpty());
    boolean fileSaysMore =
        soname.isPresent()
            && LibraryName.parse(file)
                .filter(
                    it ->
                        it.stem().equals(soname.get().stem())
                            && it.hasVersion(soname.get().version()))
                .isPresent();
    return LibrarySupport.of(fileSaysMore ? file : name).filter(support -> support.excludes(gpu));
  }

  /** Says that a release leaves the GPU out. */
  public static Detail refusal(LibrarySupport support, ComputeCapability gpu) {
    return support.predates(gpu)
        ? Reason.NOT_YET_SUPPORTED.of(support.product(), support.highest().orElseThrow(), gpu)
        : Reason.NOT_SUPPORTED.of(support.product(), support.lowest(), gpu);
  }

  private Optional<Detail> dropped() {
    return runtime()
        .filter(cuda -> gpu.lastToolkit().filter(last -> last.major() < cuda.major()).isPresent())
        .map(cuda -> Reason.CUDA_DROPPED_GPU.of(cuda.major(), gpu));
  }

  /** Such a library loads the machine code of the GPU at hand, and compiles PTX for want of any. */
  private Judgement byOwnContainers(List<Choice> choices) {
    List<Choice> fitting = choices.stream().filter(choice -> choice.picked().isPresent()).toList();
    List<Choice> own = fitting.stream().filter(VendorLibrary::hasMachineCode).toList();
    Judgement judgement = Coverage.judge(own.isEmpty() ? fitting : own);
    boolean knowsGpu =
        Toolkits.newestIn(binary).filter(it -> it.canBuild(GencodeTarget.cubin(gpu))).isPresent();
    return (judgement.outcome() == Outcome.JIT && !knowsGpu ? mayNotKnowGpu(judgement) : judgement)
        .assuming(Assumption.OWN_CONTAINERS.of(name));
  }

  /** A library such as cuBLAS uses its narrow containers only on the GPUs that they are for. */
  private Judgement byWidestContainers(List<Choice> choices) {
    List<Choice> widest = Coverage.widest(choices);
    Judgement judgement = Coverage.judge(widest);
    if (judgement.outcome() == Outcome.JIT) {
      judgement = mayNotKnowGpu(judgement);
    } else if (judgement.outcome() == Outcome.PARTIAL
        && !widest.stream().allMatch(it -> it.picked().isPresent())) {
      judgement = inDoubt(judgement, Reason.NO_WIDEST_CONTAINER);
    }
    return judgement.assuming(Assumption.WIDEST_CONTAINERS.of(name));
  }

  private static boolean hasMachineCode(Choice choice) {
    return choice.picked().filter(image -> image.target().isMachineCode()).isPresent();
  }

  private static Judgement mayNotKnowGpu(Judgement judgement) {
    return inDoubt(judgement, Reason.MAY_NOT_KNOW_GPU);
  }

  private static Judgement inDoubt(Judgement judgement, Reason gap) {
    return judgement.overruledBy(Problem.of(Cause.UNDOCUMENTED, gap.of()));
  }
}

package dev.kernelfit.diagnosis.evidence;

import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Unread;
import dev.kernelfit.diagnosis.symptoms.Detail;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The code that may have failed.
 *
 * @param isSure false when the text may give only some of its targets
 */
public record SuspectedBinaries(List<GpuBinary> binaries, boolean isSure) {
  public static final String PYTORCH_BUILD = "this PyTorch build";

  /** Takes the caller's word, then the program's own, then the compile line, then prose. */
  static SuspectedBinaries of(Observations seen, Clues clues) {
    List<GpuBinary> listed = fromLists(clues.withoutProse());
    // PyTorch's warning is about the installed build. A given file may be an extension, and
    // TORCH_CUDA_ARCH_LIST only what the user tried next.
    boolean isAboutInstalledBuild = clues.has(Symptom.Kind.GPU_NOT_LISTED);
    if (!seen.givenBinaries().isEmpty()) {
      Stream<GpuBinary> installed = isAboutInstalledBuild ? listed.stream() : Stream.empty();
      return new SuspectedBinaries(
          Stream.concat(seen.givenBinaries().stream(), installed).toList(),
          seen.application().unread().stream().allMatch(it -> it.kind() == Unread.Kind.HARMLESS));
    }
    if (!listed.isEmpty()) {
      return new SuspectedBinaries(listed, true);
    }
    Optional<ComputeCapability> highest = clues.only(Detail.MAXIMUM);
    if (highest.isPresent()) {
      // A range tells its two ends only.
      List<Target> ends =
          Stream.concat(clues.only(Detail.MINIMUM).stream(), highest.stream())
              .<Target>map(GencodeTarget::cubin)
              .toList();
      return new SuspectedBinaries(List.of(binary(ends, clues)), false);
    }
    // The flag in NVHPC's "Rebuild with -gpu=cc86" is advice, not how the program was built.
    boolean advisesAFlag =
        clues.symptoms().stream()
            .anyMatch(
                each -> each.tool().equals(Symptom.NVHPC) && each.kind() == Symptom.Kind.NO_IMAGE);
    return seen.fromFlags()
        .filter(binary -> !advisesAFlag && !isAboutInstalledBuild)
        .map(binary -> new SuspectedBinaries(List.of(binary), true))
        .orElseGet(() -> new SuspectedBinaries(fromLists(clues), false));
  }

  /** A list on one line is a whole build. Lines with one target each add up to one. */
  private static List<GpuBinary> fromLists(Clues clues) {
    List<List<Target>> lines = clues.all(Detail.BUILT_FOR);
    List<List<Target>> lists = lines.stream().filter(line -> line.size() > 1).toList();
    if (lists.isEmpty() && !lines.isEmpty()) {
      lists = List.of(lines.stream().flatMap(List::stream).toList());
    }
    return lists.stream().map(targets -> binary(targets, clues)).toList();
  }

  private static GpuBinary binary(List<Target> targets, Clues clues) {
    GpuBinary binary =
        clues
            .toolkit()
            // Any other toolkit in the text is one that is installed, and need not be the build's.
            .filter(toolkit -> clues.mentions(Symptom.PYTORCH))
            .filter(
                toolkit ->
                    targets.stream()
                        .allMatch(each -> each instanceof GencodeTarget t && toolkit.canBuild(t)))
            .map(toolkit -> GpuBinary.of(targets, toolkit))
            .orElseGet(() -> GpuBinary.of(targets));
    String name = clues.mentions(Symptom.PYTORCH) ? PYTORCH_BUILD : "the program";
    return binary.toBuilder().name(name).build();
  }
}

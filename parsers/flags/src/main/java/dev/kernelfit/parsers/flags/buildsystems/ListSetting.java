package dev.kernelfit.parsers.flags.buildsystems;

import com.google.common.collect.ImmutableList;
import dev.kernelfit.parsers.flags.buildsystems.bazel.BazelStep;
import dev.kernelfit.parsers.flags.buildsystems.cmake.CmakeCudaStep;
import dev.kernelfit.parsers.flags.buildsystems.lists.HipListStep;
import dev.kernelfit.parsers.flags.buildsystems.opencv.OpenCvStep;
import dev.kernelfit.parsers.flags.buildsystems.pytorch.TorchCudaStep;
import dev.kernelfit.parsers.flags.compilers.nvcc.NvccOptions;
import dev.kernelfit.parsers.flags.engine.CompileStep;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;

/** The variables of build systems that list architectures. */
public enum ListSetting {
  CMAKE_CUDA("cmake", "CMAKE_CUDA_ARCHITECTURES", "CUDAARCHS"),

  TORCH_CUDA("pytorch", "TORCH_CUDA_ARCH_LIST"),
  CMAKE_HIP("cmake", "CMAKE_HIP_ARCHITECTURES", "GPU_TARGETS", "AMDGPU_TARGETS"),

  TORCH_ROCM("pytorch", "PYTORCH_ROCM_ARCH"),
  HIPCC("hipcc", "HCC_AMDGPU_TARGET"),
  OPENCV("opencv", OpenCvStep.MACHINE_CODE, OpenCvStep.PTX),
  BAZEL_CUDA("bazel", "HERMETIC_CUDA_COMPUTE_CAPABILITIES", "TF_CUDA_COMPUTE_CAPABILITIES"),
  BAZEL_ROCM("bazel", "TF_ROCM_AMDGPU_TARGETS");

  private final String tool;
  private final ImmutableList<String> names;

  ListSetting(String tool, String... names) {
    this.tool = tool;
    this.names = ImmutableList.copyOf(names);
  }

  public static Optional<ListSetting> named(String name) {
    for (ListSetting setting : values()) {
      if (setting.names.contains(name)) {
        return Optional.of(setting);
      }
    }
    return Optional.empty();
  }

  /** Returns the setting whose notation all these entries are in. */
  public static Optional<ListSetting> takingAll(List<String> entries) {
    if (entries.isEmpty()) {
      return Optional.empty();
    } else if (entries.stream().allMatch(CmakeCudaStep.ENTRY.asMatchPredicate())) {
      return Optional.of(CMAKE_CUDA);
    } else if (entries.stream().allMatch(TorchCudaStep.ENTRY.asMatchPredicate())) {
      return Optional.of(TORCH_CUDA);
    }
    return Optional.of(CMAKE_HIP)
        .filter(hip -> entries.stream().allMatch(entry -> entry.startsWith("gfx")));
  }

  /** Returns its names. Where a text sets several, the first wins. */
  public List<String> names() {
    return names;
  }

  /**
   * {@code nvccFlags} are the text's other flags, such as those of CMAKE_CUDA_FLAGS, and {@code
   * variables} gives the value of a variable, which is empty if it is not set.
   */
  public CompileStep read(
      List<Word> value, List<Word> nvccFlags, Function<String, List<Word>> variables) {
    return switch (this) {
      case CMAKE_CUDA -> new CmakeCudaStep(value, new NvccOptions(nvccFlags), OptionalInt.empty());
      case OPENCV -> OpenCvStep.of(value, variables, new NvccOptions(nvccFlags));
      case BAZEL_CUDA -> new BazelStep(value, new NvccOptions(nvccFlags));
      case TORCH_CUDA -> new TorchCudaStep(value, new NvccOptions(nvccFlags));
      default -> new HipListStep(tool, value);
    };
  }
}

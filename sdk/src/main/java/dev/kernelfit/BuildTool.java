package dev.kernelfit;

import com.google.common.base.Ascii;

/**
 * A compiler or build system that chooses GPU targets. Immutable. Later releases may add tools, so
 * compare with {@link #equals} and expect others than those named here.
 *
 * @param id its name in lower case, as in the keys of {@link Flags#spell}
 */
public record BuildTool(String id) {
  /** NVIDIA's CUDA compiler. */
  public static final BuildTool NVCC = new BuildTool("nvcc");

  /** CMake, for CUDA and HIP. */
  public static final BuildTool CMAKE = new BuildTool("cmake");

  /** The builds of PyTorch and its extensions. */
  public static final BuildTool PYTORCH = new BuildTool("pytorch");

  /** The compilers of PGI and the NVIDIA HPC SDK. */
  public static final BuildTool NVHPC = new BuildTool("nvhpc");

  /** GCC with offloading. */
  public static final BuildTool GCC = new BuildTool("gcc");

  /** clang, for CUDA, HIP and OpenMP. */
  public static final BuildTool CLANG = new BuildTool("clang");

  /** AMD's HIP compiler. */
  public static final BuildTool HIPCC = new BuildTool("hipcc");

  /** Visual Studio's projects. */
  public static final BuildTool MSBUILD = new BuildTool("msbuild");

  /** OpenCV's build. */
  public static final BuildTool OPENCV = new BuildTool("opencv");

  /** Bazel, with the CUDA rules of TensorFlow, XLA and JAX. */
  public static final BuildTool BAZEL = new BuildTool("bazel");

  /** Takes an id in any letter case. */
  public BuildTool {
    id = Ascii.toLowerCase(id.strip());
  }
}

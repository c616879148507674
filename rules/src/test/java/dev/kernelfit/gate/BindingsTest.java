package dev.kernelfit.gate;

import static dev.kernelfit.gate.Checks.first;
import static dev.kernelfit.gate.Checks.on;
import static dev.kernelfit.gate.Checks.run;
import static dev.kernelfit.gate.Images.answer;
import static dev.kernelfit.gate.LinkedFile.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.rules.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The drivers that a file's needs ask for. The minimums are those of CUDA's release notes. */
class BindingsTest {
  @ParameterizedTest
  @CsvSource({
    "libamdhip64.so.6,                 gfx90a,  NATIVE",
    "libamdhip64.so.6,                 7.5@535, FAILS wrong-vendor",
    "libcudart.so.12,                  gfx90a,  FAILS wrong-vendor",
    "libcudart.so.12 libamdhip64.so.6, gfx90a,  NATIVE",
    "libcudart.so.12 libamdhip64.so.6, 7.5@535, NATIVE",
    "libamdhip64.so.6 libcudart.so.12, 7.5@470, FAILS driver-too-old 35"
  })
  void aBindingIsForTheVendorsWhoseLibrariesItNeeds(String needs, String gpu, String expected) {
    LinkedFile binding = at("app/libjni.so").needing(needs.split(" ", -1));

    assertThat(answer(run(on(gpu), binding))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "11.8, libcublas.so.12, 525",
    "13.0, libcublas.so.12, 580",
    "13.0, libnccl.so.2, 580"
  })
  void theNewerOfTheLinkedRuntimeAndTheNeedSetsTheFloor(String runtime, String need, int branch) {
    Verdict verdict = first(run(on("7.5@470"), at("app/libjni.so").runtime(runtime).needing(need)));

    assertThat(verdict.cause()).contains(Cause.DRIVER_TOO_OLD);
    assertThat(verdict.minimumDriver().map(DriverVersion::branch)).contains(branch);
  }

  @Test
  void aLibraryOfACudaThatTheTablesLackIsJudgedByTheLinkedRuntime() {
    LinkedFile binding = at("app/libjni.so").needing("libc.so.6", "libcublas.so.99");

    assertThat(answer(run(on("7.5@535"), binding))).isEqualTo("UNKNOWN no-gpu-code");
    assertThat(first(run(on("7.5@535"), binding.runtime("13.0"))).explanation())
        .contains("needs libcublas.so.99", "CUDA 13");
  }

  @Test
  void aNeedOfNvidiasSetsNoFloorForCodeOnAnAmdGpu() {
    LinkedFile file = at("app/libk.so").with("gfx90a").needing("libcudart.so.12");

    assertThat(answer(run(on("gfx90a"), file))).isEqualTo("NATIVE");
  }

  @Test
  void aFileWithNeitherKernelsNorAVendorsLibraryGetsNoAnswer() {
    GateResult result =
        run(
            on("7.5@535").selfContained(),
            at("app/libplain.so").needing("libc.so.6"),
            at("app/libdriver.so").needing("libcuda.so.1"),
            at("app/libframework.so").needing("libtorch_cuda.so"),
            at("app/libtorch_cuda.so").with("sm_75"));

    assertThat(result.rows())
        .map(row -> row.verdict().binary().name())
        .containsExactly("app/libtorch_cuda.so");
  }

  /** cuDNN 9 has packages for several CUDA versions. */
  @ParameterizedTest
  @CsvSource({
    "libcudart.so.11.0, nvidia-cudnn-cu11",
    "libcudart.so.12,   nvidia-cudnn-cu12",
    "libcudart.so.13,   nvidia-cudnn-cu13"
  })
  void aPackageIsForTheCudaOfTheFilesInTheSameFolder(String need, String pip) {
    GateResult result =
        run(
            on("7.5@580"),
            at("app/a/libdnn.so").needing("libcudnn.so.9"),
            at("app/b/libother.so").needing("libcudart.so.12"),
            at("app/a/libjni.so").needing(need));

    assertThat(first(result).needs().get(0).packages()).containsEntry("pip", pip);
  }

  @ParameterizedTest
  @CsvSource({
    "libcublas.so.12 libpng16.so.16,    NATIVE",
    "libcublas.so.12 libtorch_cuda.so,  UNKNOWN no-gpu-code",
    "libcuda.so.1,                      NATIVE"
  })
  void onlyAFileThatPassesCallsOnToAVendorsLibraryIsABinding(String needs, String expected) {
    LinkedFile file = at("app/libjni.so").runtime("12.0").needing(needs.split(" ", -1));

    assertThat(answer(run(on("7.5@535"), file))).isEqualTo(expected);
  }

  /**
   * The ends of each range are those of NVIDIA's release notes, and of its issues 3589 and 4317.
   */
  @ParameterizedTest
  @CsvSource({
    "tensorrt-8.6-1.5.10.jar!/libjni.so, 8, 3.7@470, FAILS no-image",
    "tensorrt-8.5.jar!/libjni.so, 8, 3.7@470, NATIVE",
    "app/libjni.so, 8, 9.0@580, NATIVE",
    "app/libjni.so, 8, 10.0@580, FAILS no-image",
    "app/libjni.so, 10, 12.0@580, NATIVE",
    "tensorrt_bindings-10.7.0.whl!/libjni.so, 10, 12.0@580, FAILS no-image",
    "tensorrt_bindings-10.8.0.whl!/libjni.so, 10, 12.0@580, NATIVE",
    "torch_tensorrt-2.6.0.whl!/libjni.so, 10, 12.0@580, NATIVE",
    "app/libjni.so, 10, 6.1@535, FAILS no-image"
  })
  void aBindingToTensorRtHasTheGpusOfItsRelease(
      String path, int major, String gpu, String expected) {
    assertThat(answer(run(on(gpu), at(path).needing("libnvinfer.so." + major))))
        .isEqualTo(expected);
  }

  @Test
  void aFrameworkNeedsTheLibrariesThatItOpensByName() {
    GateResult result =
        run(
            on("7.5@535").selfContained(),
            at("app/libtensorflow_framework.so.2").with("sm_75").runtime("12.0"),
            at("app/libcudnn.so.8").with("sm_75"));
    assertThat(first(result).cause()).contains(Cause.MISSING_LIBRARY);
    assertThat(first(result).explanation())
        .contains("libcudart.so.12", "libcufft.so.11")
        .doesNotContain("cudnn", "nccl");
  }

  @Test
  void itsBuildWithoutKernelsOpensNone() {
    GateResult result =
        run(
            on("7.5@535").selfContained(),
            at("app/libtensorflow_framework.so.2"),
            at("app/libk.so").with("sm_75"));
    assertThat(answer(result)).isEqualTo("NATIVE");
  }
}

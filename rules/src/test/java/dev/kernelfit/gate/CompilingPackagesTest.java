package dev.kernelfit.gate;

import static dev.kernelfit.gate.Checks.on;
import static dev.kernelfit.gate.Checks.run;
import static dev.kernelfit.gate.Images.answer;
import static dev.kernelfit.gate.LinkedFile.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.SoftwarePackage;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each package asks of its compiler is from its source, and what ptxas knows from ptxas. */
class CompilingPackagesTest {
  private static final String SITE = "app/lib/python3.12/site-packages/";
  private static final String TRITON = SITE + "triton/_C/libtriton.so";
  private static final String PTXAS = SITE + "triton/backends/nvidia/bin/ptxas";
  private static final String CUPY = SITE + "cupy_backends/cuda/libs/nvrtc.abi3.so";

  private static SoftwarePackage.Builder pip(String name, String version) {
    return SoftwarePackage.builder(
        SoftwarePackage.Kind.PIP, name, version, Location.of(SITE + name + ".dist-info/METADATA"));
  }

  private static Inventory.Builder triton(SoftwarePackage triton, LinkedFile... others) {
    return LinkedFile.folder("app", others).toBuilder()
        .addBinaries(at(TRITON).build())
        .addPackages(triton)
        .putOwners(Location.of(TRITON), triton);
  }

  private static String check(String gpu, Inventory.Builder input) {
    return answer(on(gpu).check(List.of(input.build())));
  }

  @ParameterizedTest
  @CsvSource({
    "3.2.0, 12.4, ,     9.0@580,  NATIVE",
    "3.2.0, 12.4, ,     10.0@580, FAILS no-image",
    "3.2.0, 12.4, ,     8.0@470,  FAILS driver-too-old 35",
    "3.5.0, 12.8, ,     12.0@580, NATIVE",
    "3.5.0, 12.8, ,     12.1@580, FAILS no-image",
    "3.6.0, 12.8, 12.9, 12.1@580, NATIVE",
    "3.6.0, 12.9, ,     10.0@580, UNKNOWN unknown-toolkit",
    "3.6.0, 13.0, ,     7.0@580,  FAILS no-image"
  })
  void tritonNeedsAPtxasThatKnowsTheGpu(
      String version, String ptxas, @Nullable String blackwell, String gpu, String expected) {
    Inventory.Builder input =
        triton(
            pip("triton", version).build(),
            at(PTXAS).compilerOf(ptxas),
            at(SITE + "torch/bin/ptxas").compilerOf("13.0"));
    if (blackwell != null) {
      input.addBinaries(at(PTXAS + "-blackwell").compilerOf(blackwell).build());
    }
    assertThat(check(gpu, input)).isEqualTo(expected);
  }

  @Test
  void aVariableNamesAnotherPtxas() {
    Inventory input =
        triton(
                pip("triton", "3.5.0").build(),
                at(PTXAS).compilerOf("12.8"),
                at("app/cuda/ptxas").compilerOf("13.0"))
            .build();
    Device device =
        Images.gpu("12.1@580").toBuilder()
            .putEnvironment("TRITON_PTXAS_PATH", "app/cuda/ptxas")
            .build();
    assertThat(answer(on(device).check(List.of(input)))).isEqualTo("NATIVE");
  }

  @ParameterizedTest
  @CsvSource({"torch, true, 0", "torch, false, 0", "vllm, true, 1"})
  void onlyPyTorchDoesWithoutTriton(String user, boolean isMarked, int status) {
    Inventory input =
        triton(
                pip("triton", "3.5.0").isOnlyDependency(isMarked).build(),
                at(PTXAS).compilerOf("12.8"),
                at(SITE + "k/libk.so").with("compute_75"))
            .addPackages(pip(user, "2.9.0").addDependencies("triton").build())
            .build();
    assertThat(on("12.1@580").check(List.of(input)).status().exitCode()).isEqualTo(status);
    assertThat(on("12.1@580").withPackage("triton").check(List.of(input)).status().exitCode())
        .isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "13.2, 9.0@580,  0, NATIVE",
    "13.2, 9.0@580,  1, FAILS ptx-too-new 222",
    "12.6, 10.0@580, 0, FAILS no-image 209",
    "12.6, 10.0@580, 1, JIT",
    "12.8, 12.1@580, 0, NATIVE",
    "12.8, 10.3@580, 0, FAILS no-image"
  })
  void cuPyAsksForMachineCodeUpToTheLastGpuOfItsNvrtc(
      String nvrtc, String gpu, String withPtx, String expected) {
    Device device =
        Images.gpu(gpu).toBuilder().putEnvironment("CUPY_COMPILE_WITH_PTX", withPtx).build();
    assertThat(answer(run(on(device), at(CUPY), at("app/lib/libnvrtc-builtins.so." + nvrtc))))
        .isEqualTo(expected);
  }

  @Test
  void theCompilerOfAnotherEnvironmentIsNoAnswer() {
    assertThat(
            answer(
                run(
                    on("9.0@580"),
                    at(CUPY),
                    at("app/other/lib/python3.12/site-packages/libnvrtc-builtins.so.13.0"))))
        .isEqualTo("UNKNOWN no-gpu-code");
  }

  @ParameterizedTest
  @CsvSource({
    "0.5.0,  12.9, 9.0@580,  JIT",
    "0.5.0,  12.9, 9.0@535,  FAILS ptx-too-new 222",
    "0.19.0, 12.9, 9.0@535,  NATIVE",
    "0.19.0, 12.6, 10.0@580, FAILS no-image",
    "0.19.0, 12.4, 9.0@580,  FAILS missing-library"
  })
  void numbaLinksWithTheDriverOrWithNvJitLink(
      String version, String linker, String gpu, String expected) {
    Inventory.Builder input =
        LinkedFile.folder(
            "app",
            at(SITE + "numba/cuda/cudadrv/_extras.abi3.so"),
            at("app/nvvm/lib64/libnvvm.so.4").compilerOf("12.6"),
            at("app/lib/libnvJitLink.so.12").compilerOf(linker))
            .toBuilder();
    assertThat(check(gpu, input)).isEqualTo("UNKNOWN no-gpu-code");
    assertThat(check(gpu, input.addPackages(pip("numba-cuda", version).build())))
        .isEqualTo(expected);
  }
}

package dev.kernelfit.rules;

import static dev.kernelfit.rules.Given.binary;
import static dev.kernelfit.rules.Given.container;
import static dev.kernelfit.rules.Given.device;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Container;
import dev.kernelfit.core.GpuBinary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The facts that an explanation has to carry. */
class ExplanationsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sm_80@12.4                   | 8.6            | machine code for this GPU (sm_80)
          sm_90@12.4 + compute_80@12.4 | 9.0            | The driver compiles compute_80 for
          amdgcnspirv                  | gfx1100        | The HIP runtime compiles amdgcnspirv
          sm_75@12.4                   | 7.5@470.256.02 | The driver is at fault
          sm_80@12.4                   | 7.5@470.256.02 | The driver and the binary are both at fault
          sm_80@13.0        | 8.0@535.104.05            | CUDA 13, which needs driver 580 or later, and this is driver 535.104.05 (CUDA 12.2).
          sm_80@12.4        | 8.0@cuda11.8              | CUDA 12.4, which needs driver 525.60.13 or later, and this is a driver for CUDA 11.8.
          sm_70@10.0        | 7.0@396.26                | CUDA 10.0, which needs driver 410.48
          compute_80@13.1   | 8.0@535@compat13.0        | this is cuda-compat-13-0
          compute_35@11.8   | 3.7                       | support for 3.7 ends with driver 470
          sm_87@12.2        | 8.7@cuda11.4              | needs a driver of that major version, and this is JetPack 5 (CUDA 11.4)
          sm_80@13.0 | 8.0@470@compat13.0 | is for the driver branches 535, 550
          sm_90@12.9 | 9.0@580@compat12.9 | cuda-compat-12-9, which is older than driver 580
          sm_80@13.0 | 8.0@537.13@compat13.0 | for Linux drivers only
          sm_53@11.0        | 5.3                       | boards with 5.3 end with CUDA 10.2
          sm_80@12.4        | 8.0@CUDA_VISIBLE_DEVICES= | CUDA_VISIBLE_DEVICES hides every GPU
          sm_80@12.4        | 8.0@CUDA_FORCE_JIT=1      | CUDA_FORCE_JIT makes the driver ignore sm_80
          compute_80@12.4   | 8.0@CUDA_DISABLE_JIT=1    | CUDA_DISABLE_JIT forbids
          sm_90@12.4        | 8.0                       | All of that is for newer GPUs
          sm_80@12.4        | 9.0                       | within one major version
          sm_50@10.2        | 5.3                       | Tegra GPUs share machine code with no other
          sm_87@12.4        | 8.9@580                   | from branch 595 on
          lto_80@12.4       | 8.0                       | LTO IR is for the linker
          sm_120a@12.9      | 12.1                      | sm_120a runs on 12.0 only
          compute_100f@12.9 | 12.0                      | runs on the family of 10.0 only
          gfx1030@v6        | gfx1030@rocm6.2           | code object v6, which ROCm loads from 6.3 on
          gfx1030@v7        | gfx1030                   | code object v7
          gfx1030           | gfx1100                   | no code for gfx1100, only gfx1030
          gfx90a:xnack+     | gfx90a:xnack-             | modes of gfx90a:xnack+, and the GPU is gfx90a:xnack-
          gfx1030           | gfx1030@HSA_OVERRIDE_GFX_VERSION=gfx1030 | write it like 10.3.0
          # CUDA 10.1 gave the runtime the driver's error numbers.
          sm_70@10.1                   | 6.0            | error 209, "no kernel image is available for execution on the device".
          sm_70@10.0                   | 6.0            | old runtime numbers 48
          """)
  void says(String binary, String device, String fact) {
    assertThat(Compat.check(binary(binary), device(device)).explanation()).contains(fact);
  }

  private static Container at(int offset, String spelling, String... kernels) {
    return container(spelling).toBuilder()
        .location("k.o: .nv_fatbin")
        .offset(offset)
        .addKernels(kernels)
        .build();
  }

  private static String onAnA100(Container... containers) {
    return Compat.check(GpuBinary.builder("k").addContainers(containers).build(), device("8.0"))
        .explanation();
  }

  @Test
  void aPartialFailureNamesTheContainerAndItsKernels() {
    assertThat(
            onAnA100(
                at(0, "sm_80@12.4", "ok"),
                at(64, "sm_80@12.4"),
                at(128, "sm_90@12.4", "a", "b", "c", "d", "e")))
        .contains("1 does not load: the one in k.o", "fail: a, b, c, d and e.");
  }

  @Test
  void theContainerThatIsNamedIsOneThatIsSureToFail() {
    Container undecodable =
        at(64, "sm_90@12.4").toBuilder().contents(Container.Contents.UNDECODABLE).build();
    assertThat(
            onAnA100(
                at(0, "sm_80@12.4"),
                undecodable,
                at(128, "sm_90@12.4", "a", "b", "c", "d", "e", "f", "g")))
        .contains("the first in k.o", "d, e and 2 more.");
  }

  @Test
  void anUndecodableContainerLeavesTheAnswerOpenUnlessAnotherFails() {
    Container undecodable =
        at(64, "sm_90@12.4").toBuilder().contents(Container.Contents.UNDECODABLE).build();
    assertThat(onAnA100(at(0, "sm_80@12.4"), undecodable))
        .startsWith("A container does not load, and could not be decoded");
    assertThat(onAnA100(at(0, "sm_90@12.4"), undecodable)).contains("has no code for 8.0");
  }
}

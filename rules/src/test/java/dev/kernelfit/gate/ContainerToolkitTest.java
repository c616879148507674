package dev.kernelfit.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverLibrary;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.rules.ContainerMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** CSV mode and the choice of GPUs, as in the source of NVIDIA's container toolkit 1.20. */
class ContainerToolkitTest {
  private static final Device ORIN = Images.gpu("Orin").toBuilder().cuda(Toolkit.of(12, 6)).build();

  private static Inventory.Builder image(String toolkit, String target, String... variables) {
    return Inventory.builder("i.tar")
        .addContainerImages(Images.config("i.tar", variables).build())
        .addBinaries(Images.code("i.tar!/opt/libk.so", toolkit, target).build());
  }

  @ParameterizedTest
  @CsvSource({"compat_orin, NATIVE", "compat, FAILS driver-too-old 35"})
  void anOrinGetsItsOwnPackage(String folder, String expected) {
    GpuBinary libcuda =
        Images.libcuda(
            "i.tar!/usr/local/cuda/" + folder + "/libcuda.so.1.1",
            DriverLibrary.builder().cuda(Toolkit.of(13, 2)).build());
    assertThat(Images.answer(Images.check(image("13.2", "sm_87").addBinaries(libcuda), ORIN, null)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"LEGACY, FAILS container-requirement", "CDI, UNKNOWN container-requirement"})
  void aJetsonChecksRequirements(ContainerMode mode, String expected) {
    GateResult result =
        Images.check(image("12.6", "sm_87", "NVIDIA_REQUIRE_CUDA=cuda>=12.9"), ORIN, mode);
    assertThat(Images.answer(result)).isEqualTo(expected);
    assertThat(Checks.fixes(result)).contains("update-jetpack").doesNotContain("update-driver");
  }

  @ParameterizedTest
  @CsvSource({
    "void, LEGACY, FAILS no-device",
    "none, LEGACY, FAILS no-device",
    "void, CDI, NATIVE",
    "0, LEGACY, NATIVE"
  })
  void theHookAddsOnlyTheGpusThatAreAskedFor(String value, ContainerMode mode, String expected) {
    Device device =
        Images.gpu("H100@580").toBuilder().putEnvironment("NVIDIA_VISIBLE_DEVICES", value).build();
    assertThat(Images.answer(Images.check(image("12.6", "sm_90"), device, mode)))
        .isEqualTo(expected);
  }
}

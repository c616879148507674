package dev.kernelfit.parsers.devices.names;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.RocmVersion;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.parsers.devices.fleet.FleetSources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeviceDescriptionsTest {
  @Test
  void takesANameWithWhatIsKnownOfItsMachine() {
    assertThat(DeviceDescriptions.parse(" Tesla T4 @ 535.104.05@cuda:12.2@Linux-x86-64"))
        .isEqualTo(
            Device.builder("Tesla T4", Vendor.NVIDIA)
                .addArchitectures(ComputeCapability.of(7, 5))
                .driver(DriverVersion.parse("535.104.05"))
                .cuda(Toolkit.of(12, 2))
                .os(HostOs.LINUX)
                .cpu(HostCpu.X86_64)
                .build());
    assertThat(DeviceDescriptions.parse("gfx90a:xnack-@rocm6.2").rocm())
        .contains(RocmVersion.of(6, 2));
  }

  @ParameterizedTest
  @CsvSource({
    "8.6, 8.6",
    "sm_86, 8.6",
    "SM 8.6, 8.6",
    "Compute Capability: 7.5, 7.5",
    "'(12, 0)', 12.0",
    "SM_90a, 9.0",
    "14.0, 14.0",
    "gfx90a:xnack-, gfx90a:xnack-"
  })
  void takesAnArchitecture(String typed, String architecture) {
    assertThat(DeviceDescriptions.parse(typed))
        .isEqualTo(Device.of(Architecture.parse(architecture)));
  }

  @Test
  void onlyANameImpliesAHost() {
    assertThat(DeviceDescriptions.parse("Jetson Orin Nano").cpu()).contains(HostCpu.AARCH64);
    assertThat(DeviceDescriptions.parse("GH200").os()).contains(HostOs.LINUX);
    assertThat(DeviceDescriptions.parse("8.7").cpu()).isEmpty();
    assertThat(DeviceDescriptions.parse("T4@535.104.05").os()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "RTX 4095, GeForce RTX 4090",
    "4.0, no NVIDIA GPU has compute capability 4.0",
    "gfx9, not an AMD target ID",
    "T4@12.2, @cuda12.2",
    "T4@, not understood",
    "@535, no GPU is named",
    "T4@535@550, the driver twice",
    "T4@rocm6.2, is for AMD GPUs",
    "MI300X@535, is for NVIDIA GPUs",
    "T4@cuda10.7, there is no CUDA 10.7"
  })
  void saysWhatIsWrong(String typed, String message) {
    assertThatThrownBy(() -> DeviceDescriptions.parse(typed))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void anArgumentIsAFileIfThereIsOne(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("A100"), "GPU 0: NVIDIA L4 (UUID: GPU-1)");
    assertThat(FleetSources.resolve("A100", folder).fleet().devices().get(0).name())
        .isEqualTo("NVIDIA L4");
    assertThat(FleetSources.resolve("T4@linux/arm64", folder).fleet().devices())
        .containsExactly(DeviceDescriptions.parse("T4@linux-aarch64"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"rocminfo-gfx90a.txt", "gpu/t4", "fleet.jsonl"})
  void aMissingFileIsNotTakenForAName(String typed, @TempDir Path folder) {
    assertThatThrownBy(() -> FleetSources.resolve(typed, folder))
        .hasMessage(typed + ": no such file");
  }
}

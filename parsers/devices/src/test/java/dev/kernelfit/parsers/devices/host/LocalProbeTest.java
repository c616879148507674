package dev.kernelfit.parsers.devices.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the probe against shell scripts that stand in for the vendors' tools. */
@DisabledOnOs(OS.WINDOWS)
class LocalProbeTest {
  @TempDir Path root;

  private final Map<String, String> environment = new HashMap<>();

  @BeforeEach
  void useOnlyOurTools() {
    environment.put("PATH", root.resolve("bin").toString());
  }

  private Path write(String file, String content) throws IOException {
    Path path = root.resolve(file);
    Files.createDirectories(path.getParent());
    return Files.writeString(path, content);
  }

  private void install(String file, String script) throws IOException {
    assertThat(write(file, "#!/bin/sh\n" + script + "\n").toFile().setExecutable(true)).isTrue();
  }

  private static String print(String fixture) {
    return "cat '"
        + Needs.project("parsers/devices/src/test/resources/reports").resolve(fixture)
        + "'";
  }

  private Fleet probe() {
    return new LocalProbe(environment, root, Duration.ofSeconds(20)).fleet();
  }

  private static Machine.Failure failure(Fleet fleet) {
    assertThat(fleet.devices()).isEmpty();
    return fleet.machines().get(0).failures().get(0);
  }

  @Test
  void takesTheCapabilityFromTheQueryAndCudaFromTheTable() throws IOException {
    install(
        "bin/nvidia-smi",
        "if [ $# = 0 ]; then "
            + print("smi-table.txt")
            + "; else printf 'name, compute_cap\\nNVIDIA Z1, 14.0\\n'; fi");
    environment.put("CUDA_DISABLE_PTX_JIT", "1");
    environment.put("HSA_OVERRIDE_GFX_VERSION", "10.3.0");
    Device device = probe().devices().get(0);
    assertThat(device.architectures()).containsExactly(ComputeCapability.of(14, 0));
    assertThat(device.cuda()).contains(Toolkit.of(11, 4));
    assertThat(device.environment()).isEqualTo(Map.of("CUDA_DISABLE_PTX_JIT", "1"));
  }

  @Test
  void asksAnOldDriverForLess() throws IOException {
    install(
        "bin/nvidia-smi",
        """
        case "$1" in
          *compute_cap*) echo 'Field "compute_cap" is not a valid field to query.'; exit 2;;
          --query*) printf 'name, driver_version\\nTesla K80, 470.82.01\\n';;
        esac
        """);
    assertThat(probe().devices().get(0).architectures())
        .containsExactly(ComputeCapability.of(3, 7));
  }

  @Test
  void findsBothMakers() throws IOException {
    install("bin/nvidia-smi", print("smi-table.txt"));
    install("opt/rocm/bin/rocminfo", print("rocminfo.txt"));
    Fleet report = probe();
    assertThat(report.devices())
        .extracting(Device::vendor)
        .containsExactly(Vendor.NVIDIA, Vendor.NVIDIA, Vendor.AMD, Vendor.AMD);
  }

  @Test
  void fallsBackToAmdSmi() throws IOException {
    install("bin/amd-smi", print("amd-smi-static.txt"));
    assertThat(probe().devices().get(0).name()).isEqualTo("Instinct MI250X");
  }

  @Test
  void findsAJetsonWithoutNvidiaSmi() throws IOException {
    write("proc/device-tree/compatible", "nvidia,p3449-0000+p3448-0000\0nvidia,tegra210\0");
    write("proc/device-tree/model", "NVIDIA Jetson Nano Developer Kit\0");
    write(
        "etc/nv_tegra_release", "# R32 (release), REVISION: 7.1, BOARD: t210ref, EABI: aarch64\n");
    Device device = probe().devices().get(0);
    assertThat(device.name()).isEqualTo("NVIDIA Jetson Nano Developer Kit");
    assertThat(device.architectures()).containsExactly(ComputeCapability.of(5, 3));
    assertThat(device.cuda()).contains(Toolkit.of(10, 2));
    assertThat(device.cpu()).contains(HostCpu.AARCH64);
  }

  @Test
  void saysPlainlyThatThereIsNoGpu() {
    assertThat(failure(probe()).cause()).isEqualTo(Cause.NO_DEVICE);
    assertThat(failure(probe()).explanation()).startsWith("No GPU was found");
  }

  @Test
  void passesOnWhyAToolFailed() throws IOException {
    install(
        "bin/nvidia-smi",
        "echo 'Failed to initialize NVML: Driver/library version mismatch' >&2; exit 18");
    assertThat(failure(probe()).cause()).isEqualTo(Cause.DRIVER_MISMATCH);
    install("bin/nvidia-smi", "echo 'Segmentation fault'; exit 139");
    assertThat(failure(probe()).explanation()).contains("Segmentation fault");
  }

  @Test
  void givesUpOnAToolThatHangs() throws IOException {
    install("bin/nvidia-smi", "sleep 600");
    Fleet report = new LocalProbe(environment, root, Duration.ofSeconds(1)).fleet();
    assertThat(failure(report).explanation()).contains("nvidia-smi", "did not answer within 1 s");
  }
}

package dev.kernelfit;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.gate.Gate;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Policy;
import dev.kernelfit.reports.Report;
import dev.kernelfit.rules.Compat;
import dev.kernelfit.rules.FleetFix;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Planner;
import dev.kernelfit.rules.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Answers that depend on more than one GPU. */
class WholeFleetTest {
  private static final String INTEGRATED_FIRST =
      """
      ggml_cuda_init: found 2 ROCm devices:
        Device 0: AMD Radeon Graphics, gfx1036 (0x1036), VMM: no, Wave Size: 32
        Device 1: AMD Radeon RX 7900 XTX, gfx1100 (0x1100), VMM: no, Wave Size: 32
      """;
  private static final GpuBinary NAVI = GpuBinary.of(List.of(Target.parse("gfx1100")));

  @TempDir Path folder;

  private Fleet fleet(String... devices) {
    return Fleets.resolve(List.of(devices), folder);
  }

  private static List<Outcome> outcomes(Fleet fleet) {
    return Gate.forFleet(fleet).check(List.of(Inventory.of(NAVI))).rows().stream()
        .map(row -> row.verdict().outcome())
        .toList();
  }

  @Test
  void anIntegratedGpuBreaksOnlyItsOwnMachine() throws IOException {
    Files.writeString(folder.resolve("desk.txt"), INTEGRATED_FIRST);
    Files.writeString(
        folder.resolve("fleet.json"),
        Devices.parse(INTEGRATED_FIRST).stream()
            .map(device -> Devices.toJson(device, "desk.txt"))
            .collect(joining("\n")));
    for (String file : List.of("desk.txt", "fleet.json")) {
      assertThat(outcomes(fleet(file, "gfx1100")))
          .containsExactly(Outcome.FAILS, Outcome.FAILS, Outcome.NATIVE);
      assertThat(outcomes(fleet(file).withEnvironment(Map.of("HIP_VISIBLE_DEVICES", "1"))))
          .containsExactly(Outcome.NATIVE);
    }
    assertThat(outcomes(fleet("gfx1036", "gfx1100")))
        .containsExactly(Outcome.FAILS, Outcome.NATIVE);
  }

  @Test
  void compressionInFlagsNeedsRocm62() {
    GpuBinary binary = Flags.parse("hipcc --offload-arch=gfx90a --offload-compress k.hip").binary();
    assertThat(Compat.canLoad(binary, Devices.of("gfx90a@rocm6.0"))).isFalse();
  }

  @Test
  void theReportGivesOneRebuildAndLeavesWaivedDevicesOut() {
    GpuBinary binary = GpuBinary.of(List.of(Target.parse("sm_90")), Toolkit.of(13, 0));
    Gate gate = Gate.forFleet(fleet("T4@470.256.02", "A10G@535.183.01", "H100@550.127.05"));
    GateResult result = gate.check(List.of(Inventory.of(binary)));
    assertThat(Report.of(result).toString())
        .containsOnlyOnce("Rebuild")
        .contains("CUDA 11.8", "sm_75 and sm_86", "driver-too-old, no-image");

    Policy waiver = Policy.strict().waiving("sm_90", "T4");
    GateResult waived = gate.withPolicy(waiver).check(List.of(Inventory.of(binary)));
    assertThat(waived.fleetFix(binary).orElseThrow().toolkits()).containsExactly(Toolkit.of(12, 9));
  }

  private static GpuBinary library(String name, String target, Toolkit toolkit, String... needed) {
    return GpuBinary.of(List.of(Target.parse(target)), toolkit).toBuilder()
        .name(name)
        .libraryName(name)
        .os(HostOs.LINUX)
        .cpu(HostCpu.X86_64)
        .linkage(Linkage.builder().needed(List.of(needed)).build())
        .build();
  }

  @Test
  void manyLibrariesGetOneFixWithOneStepForEachMachine() {
    Inventory app =
        Inventory.builder("app")
            .addBinaries(library("liba.so", "sm_75", Toolkit.of(12, 8)))
            .addBinaries(library("libb.so", "sm_75", Toolkit.of(13, 0)))
            .build();
    GateResult result = Gate.forFleet(fleet("T4@470.256.02", "RTX 5090")).check(List.of(app));
    assertThat(Report.of(result).toString()).containsOnlyOnce("Fix for the whole fleet");
    assertThat(app.binaries().stream().map(it -> result.fleetFix(it).orElseThrow().furtherSteps()))
        .allSatisfy(steps -> assertThat(steps).hasSize(1))
        .containsOnly(result.fleetFix(app.binaries().get(0)).orElseThrow().furtherSteps());
  }

  @Test
  void aStepOfTheFleetsFixIsNotAlsoListedForItsDevice() {
    GpuBinary binary = library("liba.so", "compute_75", Toolkit.of(12, 2));
    GateResult result =
        Gate.forFleet(fleet("T4@470.256.02", "RTX 5090")).check(List.of(Inventory.of(binary)));
    assertThat(Report.of(result).toString()).containsOnlyOnce("Install the forward-compatibility");
  }

  @Test
  void theFleetsFixHeedsTheDriverFloorOfANeededLibrary() {
    GpuBinary binary = library("liba.so", "sm_75", Toolkit.of(11, 8), "libcublas.so.12");
    Fleet fleet = fleet("T4@470.256.02", "H100@550.127.05");
    FleetFix fix = Planner.forFleet(fleet.devices()).fix(binary).orElseThrow();
    assertThat(fix.addedTargets()).containsExactly(Target.parse("sm_90"));
    assertThat(fix.furtherSteps().values()).containsExactly(List.of(fleet.devices().get(0)));
  }

  @Test
  void nobodyIsToldToRebuildAVendorsLibrary() {
    GpuBinary cufft = library("libcufft.so.12", "sm_80", Toolkit.of(13, 0));
    List<Device> devices = fleet("A100@470.256.02", "H100").devices();
    for (Object advice :
        List.of(
            Compat.check(cufft, devices.get(0)).fixes(),
            Compat.check(cufft, devices.get(1)).fixes(),
            Planner.forFleet(devices).fix(cufft).orElseThrow())) {
      assertThat(advice.toString()).contains("another version").doesNotContain("Rebuild");
    }
  }

  @Test
  void noReleaseOfRocmIsTakenToKnowAProcessorWithoutEvidence() {
    GpuBinary binary = GpuBinary.of(List.of(Target.parse("gfx1250")));
    assertThat(Stream.of("gfx1250@rocm6.0", "gfx1250@rocm7.0", "gfx1250"))
        .map(device -> Compat.check(binary, Devices.of(device)))
        .allSatisfy(verdict -> assertThat(verdict.fixes().isEmpty()).isEqualTo(verdict.loads()))
        .map(Verdict::outcome)
        .containsExactly(Outcome.FAILS, Outcome.UNKNOWN, Outcome.NATIVE);
  }

  @Test
  void aDeviceKeepsItsOwnFixWhereTheFleetNeedsSeparateBuilds() {
    GpuBinary binary = GpuBinary.of(List.of(Target.parse("sm_72")), Toolkit.of(12, 2));
    Gate gate = Gate.forFleet(fleet("Xavier@jetpack5", "Orin@jetpack5", "Jetson Nano"));
    assertThat(Report.of(gate.check(List.of(Inventory.of(binary)))).toString())
        .contains("make 2 builds", "cuda-compat-12-2");
  }

  @Test
  void aMachineThatFollowsTheFleetsFixLoadsEveryBinary() {
    Inventory app =
        Inventory.builder("app")
            .addBinaries(library("liba.so", "compute_75", Toolkit.of(12, 4)))
            .addBinaries(library("libb.so", "compute_75", Toolkit.of(12, 8)))
            .addBinaries(library("libc.so", "compute_75", Toolkit.of(11, 4), "libcublas.so.13"))
            .build();
    Fleet fleet = fleet("T4@470.256.02", "RTX 5090");
    FleetFix fix =
        Gate.forFleet(fleet).check(List.of(app)).fleetFix(app.binaries().get(0)).orElseThrow();
    Fix.UpdateDriver step = (Fix.UpdateDriver) fix.furtherSteps().keySet().iterator().next();
    Device updated = fleet.devices().get(0).toBuilder().driver(step.minimum()).build();
    assertThat(app.binaries()).allMatch(binary -> Compat.canLoad(binary, updated));
  }
}

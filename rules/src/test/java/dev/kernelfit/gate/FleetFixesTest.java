package dev.kernelfit.gate;

import static dev.kernelfit.gate.Images.code;
import static dev.kernelfit.gate.Images.gpu;
import static dev.kernelfit.gate.LinkedFile.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The one fix for a fleet, as docs/rules.md describes it. */
class FleetFixesTest {
  private static final Device OLD_T4 = gpu("Tesla T4@470");
  private static final Device H100 = gpu("H100@580");

  private static GateResult check(Device other, GpuBinary... files) {
    Inventory app = Inventory.builder("app").addBinaries(files).build();
    return Gate.forFleet(Fleet.of(List.of(other, H100))).check(List.of(app));
  }

  @ParameterizedTest
  @CsvSource({
    "12.4, sm_75, app/libjni.so,       0",
    "12.4, sm_75, app/other/libjni.so, 1",
    "11.8, sm_80, app/libjni.so,       1"
  })
  void aBindingNeedsItsDriverUnlessABuildForAnotherToolkitReplacesIt(
      String toolkit, String target, String binding, int steps) {
    GpuBinary kernels = code("app/libk.so", toolkit, target, "sm_90").build();
    GateResult result = check(OLD_T4, kernels, at(binding).needing("libcudart.so.12").build());

    assertThat(result.fleetFix(kernels).orElseThrow().furtherSteps()).hasSize(steps);
  }

  /** CUDA 12.8 is the first for Blackwell, and driver 470 cannot run it. */
  @Test
  void aStepIsOnlyForTheDevicesThatNeedIt() {
    GpuBinary kernels = code("app/libk.so", "12.8", "sm_75").build();
    Inventory app = Inventory.of(kernels);
    GateResult result =
        Gate.forFleet(Fleet.of(List.of(OLD_T4, gpu("12.0@580")))).check(List.of(app));

    assertThat(result.fleetFix(kernels).orElseThrow().furtherSteps().values())
        .containsExactly(List.of(OLD_T4));
  }

  @Test
  void someoneElsesFileIsReplacedAndALackOfALibraryIsNotPlannedFor() {
    GpuBinary packaged = code("k.whl!/libk.so", "12.4", "sm_90").build();
    GpuBinary lacking = at("i/libk.so").with("sm_75", "sm_90").needing("libcublas.so.11").build();
    Gate gate = Gate.forFleet(Fleet.of(List.of(OLD_T4, H100))).selfContained();

    assertThat(check(gpu("Tesla T4@580"), packaged).fleetFix(packaged).orElseThrow().toString())
        .startsWith("Use another version or build")
        .contains("sm_75");
    assertThat(gate.check(List.of(Inventory.of(lacking))).fleetFix(lacking)).isEmpty();
  }

  @Test
  void eachCommandOfABuildGetsTheFixForItsOwnSettings() {
    GpuBinary[] commands = {
      code("a.cu", "12.4", "sm_90").buildTool("nvcc").build(),
      code("b.cu", "12.4", "sm_75").buildTool("nvcc").build(),
      code("c.cu", "12.4", "sm_90").buildTool("nvcc").build()
    };
    GateResult result = check(gpu("Tesla T4@580"), commands);

    assertThat(commands)
        .extracting(it -> result.fleetFix(it).orElseThrow().addedTargets().toString())
        .containsExactly("[sm_75]", "[sm_90]", "[sm_75]");
  }
}

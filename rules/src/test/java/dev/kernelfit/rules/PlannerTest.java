package dev.kernelfit.rules;

import static dev.kernelfit.rules.Given.binary;
import static dev.kernelfit.rules.Given.fleet;
import static dev.kernelfit.rules.Given.targets;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kernelfit.core.ComputeCapability.Feature;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Toolkit;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannerTest {
  @ParameterizedTest
  @CsvSource({
    "7.5 8.0 8.6 8.9 9.0, sm_75 sm_80 sm_90 compute_90",
    "8.9 8.6, sm_86 compute_86",
    "8.0 8.7, sm_80 sm_87 compute_87",
    "2.1, sm_21 compute_20",
    "gfx1100 gfx90a:xnack- gfx90a:xnack+, gfx90a gfx1100",
    "gfx1030@rocm6.4 gfx1032@rocm7.0, gfx10-3-generic",
    "gfx1030@rocm6.4, gfx1030",
    "gfx1100@rocm7.1 gfx1152@rocm7.1, gfx1100 gfx1152",
    "gfx950@rocm6.4, gfx950",
    "gfx1030@rocm6.4 gfx1032, gfx1030 gfx1032"
  })
  void oneBuild(String devices, String expected) {
    assertThat(Planner.forFleet(fleet(devices)).plan().builds())
        .extracting(Build::targets)
        .containsExactly(targets(expected));
  }

  @Test
  void doublePrecisionWhereTheDeviceHasIt() {
    Plan plan = Planner.forFleet(fleet("1.0 1.3")).withFeature(Feature.FP64).plan();
    assertThat(plan.builds().get(0).targets()).isEqualTo(targets("sm_10 sm_13 compute_13"));
  }

  @Test
  void driversAndGpusBoundTheToolkits() {
    Plan plan = Planner.forFleet(fleet("7.5@535.104.05 9.0")).plan();
    assertThat(plan.builds().get(0).toolkits())
        .startsWith(Toolkit.parse("11.8"))
        .endsWith(Toolkit.parse("12.9"));
  }

  @Test
  void conflictIsNamedAndSplit() {
    Plan plan = Planner.forFleet(fleet("3.7 7.5 12.0")).plan();
    assertThat(plan.builds())
        .extracting(Build::targets)
        .containsExactly(targets("sm_37"), targets("sm_75 sm_120 compute_120"));
    assertThat(plan.notes())
        .singleElement()
        .asString()
        .contains("3.7 needs", "12.0 needs")
        .doesNotContain("7.5 needs");
  }

  @Test
  void deviceThatCannotBeServedCostsNoOther() {
    Plan plan =
        Planner.forFleet(fleet("7.0 8.0@535.104.05 9.0")).withToolkit(Toolkit.parse("13.0")).plan();
    assertThat(plan.unserved()).isEqualTo(fleet("7.0 8.0@535.104.05"));
    assertThat(plan.notes()).hasSize(2);
    assertThat(plan.builds().get(0).targets()).isEqualTo(targets("sm_90 compute_90"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sm_70 sm_80 compute_70 compute_80@12.4 | 8.6 9.0           | missing [sm_90], unused [sm_70, compute_70]
          # The highest plain PTX is there for future GPUs. PTX with a suffix does not serve those.
          sm_80 compute_80@12.4   | 8.0               | missing [], unused []
          sm_80@12.4              | 8.0               | missing [compute_80], unused []
          sm_90a compute_90a@12.4 | 9.0               | missing [compute_90], unused [compute_90a]
          # The other vendor's GPUs need another binary.
          sm_80 compute_80@12.4   | 8.0 gfx90a        | missing [], unused []
          gfx90a gfx908           | 8.0 gfx90a gfx942 | missing [gfx942], unused [gfx908]
          """)
  void auditNamesMissingAndUnusedTargets(String binary, String fleet, String expected) {
    assertThat(Planner.forFleet(fleet(fleet)).audit(binary(binary))).hasToString(expected);
  }

  @Test
  void eachBuildNamesItsDevicesAndTheToolkitsThatAllOfThemRun() {
    assertThat(Planner.forFleet(fleet("3.7 7.5 12.0")).plan().builds())
        .extracting(Build::devices)
        .containsExactly(fleet("3.7"), fleet("7.5 12.0"));
    assertThat(Planner.forFleet(fleet("9.0 7.5@470.256.02")).plan().builds())
        .singleElement()
        .hasToString("sm_75, sm_90 and compute_90, with CUDA 11.8");
  }

  @Test
  void exactTargetsAreEachGpusOwn() {
    Plan plan =
        Planner.forFleet(fleet("8.0 8.6 gfx1030@rocm6.4 gfx1032@rocm6.4"))
            .withExactTargets()
            .withoutPtx()
            .plan();
    assertThat(plan.builds())
        .extracting(Build::targets)
        .containsExactly(targets("sm_80 sm_86"), targets("gfx1030 gfx1032"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          15.0                      | no known toolkit has a target for 15.0, which is newer
          12.0@535.104.05           | Support for 12.0 came with the driver of CUDA 12.8
          9.0@470.256.02@compat12.4 | Support for 9.0 came with the driver of CUDA 11.8
          3.7@535.104.05            | Support for 3.7 ended with driver branch 470
          3.0/9.0                   | no one toolkit serves all that it may be
          gfx1201@rocm5.7           | knows gfx1201 from 6.2 on
          """)
  void saysWhyNoBuildServesADevice(String device, String reason) {
    Plan plan = Planner.forFleet(fleet(device)).plan();
    assertThat(plan.builds()).isEmpty();
    assertThat(plan.unserved()).isEqualTo(fleet(device));
    assertThat(plan.notes()).singleElement().asString().contains(reason);
  }

  @Test
  void onlyAJetsonWithoutAJetPackIsToldWhichToolkitGoesWithWhich() {
    assertThat(Planner.forFleet(fleet("8.7")).plan().notes())
        .singleElement()
        .asString()
        .contains("11.4 with JetPack 5.0", "12.6 with JetPack 6.1");
    assertThat(Planner.forFleet(fleet("8.7@cuda12.6")).plan().notes()).isEmpty();
  }

  @Test
  void aFeatureNeedsATargetThatHasIt() {
    TargetAudit audit =
        Planner.forFleet(fleet("1.3"))
            .withFeature(Feature.FP64)
            .withoutPtx()
            .audit(binary("sm_10"));
    assertThat(audit.missing()).isEqualTo(targets("sm_13"));
  }

  @Test
  void aLibraryIsAuditedByTheContainersThatItWouldUse() {
    GpuBinary narrow = binary("sm_80 sm_90@12.4 + sm_90@12.4");
    Planner planner = Planner.forFleet(fleet("8.0 9.0")).withoutPtx();
    assertThat(planner.audit(narrow).missing()).isEqualTo(targets("sm_80"));
    assertThat(planner.audit(narrow.toBuilder().libraryName("libcublas.so.12").build()))
        .hasToString("missing [], unused []");
  }

  @Test
  void stopsOnInterrupt() {
    Planner planner = Planner.forFleet(fleet("8.0"));
    GpuBinary binary = binary("sm_80@12.4");
    for (Runnable work :
        List.<Runnable>of(
            planner::plan,
            () -> planner.audit(binary),
            () -> planner.fix(binary),
            () -> Compat.check(binary, fleet("8.0")),
            () -> Compat.judgeBundle(List.of(binary), fleet("8.0")))) {
      Thread.currentThread().interrupt();
      try {
        assertThatThrownBy(work::run).isInstanceOf(CancellationException.class);
      } finally {
        Thread.interrupted();
      }
    }
  }
}

package dev.kernelfit.rules;

import static dev.kernelfit.rules.Given.binary;
import static dev.kernelfit.rules.Given.device;
import static dev.kernelfit.rules.Given.fleet;
import static dev.kernelfit.rules.Given.spelled;
import static dev.kernelfit.rules.Given.targets;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.rules.wording.FleetAdvice;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FleetFixTest {
  private static FleetFix fix(String binary, String fleet) {
    return Planner.forFleet(fleet(fleet)).fix(binary(binary)).orElseThrow();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sm_80@12.4        | 7.5@535 8.6@535 9.0@550     | sm_75 sm_80 sm_90 | ''
          compute_80@12.9   | 8.0@580 9.0@550             | compute_80 sm_90  | ''
          sm_80             | 8.0 8.6 8.9 7.5@580         | sm_75 sm_80       | ''
          sm_80             | 7.5@535 9.0@550             | sm_75 sm_80 sm_90 | 11.8 to 12.9
          sm_90 sm_100@13.0 | 7.5@470.256.02 9.0@550      | sm_75 sm_90       | 11.8
          sm_35 sm_80@11.4  | 8.0 9.0                     | sm_35 sm_80 sm_90 | 11.8
          sm_70 sm_80@11.8  | 7.0@580 12.0@580            | sm_70 sm_80 sm_120 | 12.8
          gfx1100           | gfx1036 gfx1100 gfx90a 8.0  | gfx90a gfx1036 gfx1100 | ''
          """)
  void keepsWhatItCan(String binary, String fleet, String expected, String toolkits) {
    FleetFix fix = fix(binary, fleet);
    assertThat(fix.targets()).containsExactlyInAnyOrderElementsOf(targets(expected));
    assertThat(Words.range(fix.toolkits())).isEqualTo(toolkits);
    assertThat(fix.furtherSteps()).isEmpty();
    assertThat(fix.unserved()).isEmpty();
  }

  @Test
  void needsNoFixWhereItLoads() {
    assertThat(Planner.forFleet(fleet("8.0 9.0")).fix(binary("compute_80@12.4"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sm_80@12.4            | 7.5 8.0                     | Rebuild with code for sm_75 added.
          sm_90 sm_100@13.0     | 7.5@470.256.02 9.0@550      | Rebuild with CUDA 11.8, with code for sm_75 added, without sm_100.
          sm_75 compute_90@12.4 | 7.5@CUDA_VISIBLE_DEVICES=-1 | For 7.5: Unset CUDA_VISIBLE_DEVICES.
          # A doubt about the toolkit or the GPU is one that a build settles.
          sm_80                 | 8.0@535.104.05              | Rebuild with CUDA 11.0 to 12.9.
          sm_80@12.4            | 7.5/8.0                     | Rebuild with code for sm_75 added.
          # A binary for both vendors gets only what one of them lacks.
          sm_80@11.8 + gfx90a | 8.0 12.0 gfx90a | Rebuild with CUDA 12.8, with code for sm_120 added.
          sm_80@11.8 + gfx90a   | 8.0 gfx90a gfx1100          | Rebuild with code for gfx1100 added.
          """)
  void saysWhatToDo(String binary, String fleet, String expected) {
    assertThat(fix(binary, fleet)).hasToString(expected);
  }

  @Test
  void aGivenToolkitReplacesTheBinarysOwn() {
    Planner planner = Planner.forFleet(fleet("8.0 9.0")).withToolkit(Toolkit.of(12, 8));
    assertThat(planner.fix(binary("sm_80@12.4")).orElseThrow().toolkits())
        .containsExactly(Toolkit.of(12, 8));
  }

  @Test
  void offersNoRebuildForADoubtAboutTheDriver() {
    assertThat(Planner.forFleet(fleet("8.0@450")).fix(binary("sm_80@11.2"))).isEmpty();
  }

  @Test
  void namesTheDevicesThatAGivenToolkitLeavesOut() {
    List<Device> fleet = fleet("7.0 9.0");
    GpuBinary binary = binary("sm_80@13.0");
    FleetFix fix = Planner.forFleet(fleet).withToolkit(Toolkit.of(13, 0)).fix(binary).orElseThrow();
    assertThat(fix.id()).isEqualTo("rebuild-for-fleet");
    assertThat(FleetAdvice.parts(fix))
        .containsExactly("Rebuild with code for sm_90 added.", "That leaves out 7.0.");
    assertThat(spelled(FleetAdvice.alternatives(fix, Compat.check(binary, fleet.get(0)))))
        .isEqualTo("CUDA 12.9 and add sm_70");
    assertThat(FleetAdvice.alternatives(fix, Compat.check(binary, fleet.get(1)))).isEmpty();
  }

  @Test
  void namesTheDriverThatHoldsTheFleetBack() {
    FleetFix fix = fix("sm_70 sm_90@12.6", "7.5@470.256.02 9.0@550 10.0@570.124.06");
    assertThat(fix.toolkits()).containsExactly(Toolkit.of(12, 8));
    assertThat(fix.addedTargets()).isEqualTo(targets("sm_100"));
    assertThat(fix.furtherSteps().values()).containsExactly(fleet("7.5@470.256.02"));
    assertThat(fix.separateBuilds()).hasSize(2);
    assertThat(fix.toString())
        .contains("For 7.5", "Update the driver to 525.60.13", "make 2 builds");
  }

  @Test
  void asksForNoRebuildWhereADriverIsAllThatIsMissing() {
    FleetFix fix = fix("sm_75 compute_90@12.4", "7.5@470.256.02 10.0@570.124.06");
    assertThat(fix.changesTargetsOrToolkit()).isFalse();
    assertThat(fix.furtherSteps().values()).containsExactly(fleet("7.5@470.256.02"));
  }

  @Test
  void asksForAnotherBuildOfSomeoneElsesBinary() {
    GpuBinary vendors = binary("sm_90@13.0").toBuilder().libraryName("libnvjpeg.so").build();
    assertThat(
            Planner.forFleet(fleet("7.5@470.256.02 9.0@550")).fix(vendors).orElseThrow().toString())
        .contains("another version or build", "CUDA 11.8", "sm_75")
        .doesNotContain("Rebuild");
  }

  @Test
  void splitsAFleetThatNoToolkitSpans() {
    FleetFix fix = fix("sm_80@11.8", "3.7 10.0");
    assertThat(fix.unserved()).isEqualTo(fleet("10.0"));
    assertThat(fix.toString()).contains("2 builds", "sm_37", "sm_100");
  }

  @Test
  void tellsBothCausesWhereNoDriverWouldHelp() {
    Device t4 = device("7.5@470.256.02");
    Verdict both = Compat.check(binary("sm_80@12.9"), t4);
    assertThat(both.causes()).containsExactly(Cause.DRIVER_TOO_OLD, Cause.NO_IMAGE);
    assertThat(both.explanation()).contains("525.60.13", "no code for 7.5");
    assertThat(Compat.check(binary("sm_75@12.9"), t4).causes())
        .containsExactly(Cause.DRIVER_TOO_OLD);
  }

  @Test
  void oneDevicesFixesSuitTheRestOfTheBinary() {
    assertThat(Compat.check(binary("sm_75 sm_90@12.6"), device("7.5@470.256.02")).fixes())
        .contains(new Fix.UseToolkit(Toolkit.of(11, 8)));
    assertThat(Compat.check(binary("sm_80@11.6"), device("9.0")).fixes())
        .contains(new Fix.AddTarget(targets("compute_86").get(0)));
  }

  @Test
  void aVendorsLibraryOnAnOldDriverHasOneCauseAndAMinimum() {
    GpuBinary cublas =
        GpuBinary.builder("libcublasLt.so.12")
            .libraryName("libcublasLt.so.12")
            .runtime(Toolkit.of(12, 0))
            .addContainers(
                Given.container("sm_75 sm_80 sm_90@12.9"), Given.container("sm_90a@12.9"))
            .addContainers(Given.container("sm_75 sm_80 sm_90"))
            .build();
    GpuBinary allStamped = cublas.toBuilder().containers(cublas.containers().subList(0, 2)).build();
    for (GpuBinary library : List.of(cublas, allStamped)) {
      Verdict verdict = Compat.check(library, device("7.5@470.256.02"));
      assertThat(verdict.causes()).containsExactly(Cause.DRIVER_TOO_OLD);
      assertThat(verdict.minimumDriver().orElseThrow()).hasToString("525.60.13");
    }
  }

  @Provide
  Arbitrary<GpuBinary> binaries() {
    return Generators.binaries();
  }

  @Provide
  Arbitrary<List<Device>> fleets() {
    return Generators.devices().list().ofMinSize(1).ofMaxSize(4);
  }

  @Property(seed = "1", tries = 300)
  void aFreshBuildAsToldLoadsOnEveryDeviceThatItDoesNotName(
      @ForAll("binaries") GpuBinary binary, @ForAll("fleets") List<Device> fleet) {
    Optional<FleetFix> found = Planner.forFleet(fleet).fix(binary);
    if (found.isEmpty()) {
      return;
    }
    FleetFix fix = found.get();
    assertThat(fix.toString()).isNotEmpty();
    for (Toolkit toolkit :
        fix.toolkits().isEmpty() ? binary.runtime().stream().toList() : fix.toolkits()) {
      GpuBinary rebuilt = GpuBinary.of(fix.targets(), toolkit);
      for (Device device : fleet) {
        boolean isNamed =
            fix.unserved().contains(device)
                || fix.furtherSteps().values().stream().anyMatch(it -> it.contains(device));
        assertThat(isNamed || Compat.canLoad(rebuilt, device)).as("%s on %s", fix, device).isTrue();
      }
    }
  }
}

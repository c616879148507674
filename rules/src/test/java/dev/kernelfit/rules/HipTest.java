package dev.kernelfit.rules;

import static dev.kernelfit.rules.Given.binary;
import static dev.kernelfit.rules.Given.device;
import static dev.kernelfit.rules.Given.fleet;
import static dev.kernelfit.rules.Given.noteIds;
import static dev.kernelfit.rules.Given.summary;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.RocmVersion;
import dev.kernelfit.core.Target;
import dev.kernelfit.rules.hip.HipMachine;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Expectations follow the HIP and HSA runtimes' sources, which docs/evidence.md names. */
class HipTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gfx11-generic   | gfx1100@rocm6.3 | FAILS driver-too-old
          gfx11-generic   | gfx1100@rocm6.4 | NATIVE gfx11-generic
          gfx11-generic   | gfx1152         | NATIVE gfx11-generic
          gfx12-5-generic | gfx1250         | NATIVE gfx12-5-generic
          gfx12-generic   | gfx1250         | FAILS no-image
          gfx12-generic   | gfx1209         | UNKNOWN undocumented
          gfx9-generic    | gfx908          | FAILS no-image
          gfx1250         | gfx1250@rocm7.0 | UNKNOWN undocumented
          gfx1201         | gfx1201@rocm5.7 | FAILS driver-predates-gpu
          gfx1201         | gfx1201@rocm6.2 | NATIVE gfx1201
          gfx950          | gfx950@rocm6.4  | UNKNOWN undocumented
          gfx1100         | gfx1030@rocm6.2 | FAILS no-image 209
          gfx1100         | gfx1030@rocm7.1 | FAILS no-image
          gfx1100 | gfx1150@rocm5.7@HSA_OVERRIDE_GFX_VERSION=11.0.0 | NATIVE gfx1100
          gfx1030 | gfx1032@HSA_OVERRIDE_GFX_VERSION_1=10.3.0       | NATIVE gfx1030
          gfx1030 | gfx1032@HSA_OVERRIDE_GFX_VERSION_2=10.3.0       | FAILS no-image
          gfx1030 | gfx1032@HSA_OVERRIDE_GFX_VERSION_1=10.3.0@HSA_OVERRIDE_GFX_VERSION=11.0.0 | NATIVE gfx1030
          gfx1030             | gfx1030@HIP_FORCE_SPIRV_CODEOBJECT=1         | FAILS jit-forced
          gfx1030             | gfx1030@HIP_FORCE_SPIRV_CODEOBJECT=0         | NATIVE gfx1030
          gfx1030             | gfx1030@rocm6.2@HIP_FORCE_SPIRV_CODEOBJECT=1 | NATIVE gfx1030
          gfx1030 amdgcnspirv | gfx1030@HIP_FORCE_SPIRV_CODEOBJECT=1         | JIT amdgcnspirv
          gfx1030@bare        | gfx1030@HIP_FORCE_SPIRV_CODEOBJECT=1         | NATIVE gfx1030
          gfx1030 | gfx1032@windows@HSA_OVERRIDE_GFX_VERSION=10.3.0          | FAILS no-image
          gfx1030             | gfx1030@HIP_VISIBLE_DEVICES=-1               | FAILS no-device
          gfx1030             | gfx1030@HIP_VISIBLE_DEVICES=1                | NATIVE gfx1030
          """)
  void judgesOneGpu(String targets, String gpu, String expected) {
    assertThat(summary(Compat.check(binary(targets), device(gpu)))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gfx1100             | gfx1036 gfx1100 | 1 | FAILS no-image
          gfx1100             | gfx1100 gfx1036 | 0 | NATIVE gfx1100
          gfx1100 gfx1036     | gfx1036 gfx1100 | 1 | NATIVE gfx1100
          gfx1100 amdgcnspirv | gfx1036 gfx1100 | 1 | NATIVE gfx1100
          gfx1100@bare        | gfx1036 gfx1100 | 1 | NATIVE gfx1100
          gfx1100@zstd        | gfx1036 gfx1100@rocm6.3 | 1 | NATIVE gfx1100
          gfx1100@zstd        | gfx1036 gfx1100@rocm6.4 | 1 | UNKNOWN undocumented
          gfx1100@zstd        | gfx1036 gfx1100@rocm7.1 | 1 | FAILS no-image
          gfx1100             | 8.0 gfx1100     | 1 | NATIVE gfx1100
          gfx1100 gfx1036     | gfx1035/gfx1036 gfx1100                   | 1 | UNKNOWN unknown-device
          gfx1100             | gfx1036 gfx1100@HIP_VISIBLE_DEVICES=1     | 1 | NATIVE gfx1100
          gfx1100             | gfx1036 gfx1100@ROCR_VISIBLE_DEVICES=1    | 1 | NATIVE gfx1100
          gfx1100             | gfx1036 gfx1100@HIP_VISIBLE_DEVICES=1,0   | 1 | NATIVE gfx1100
          gfx1100             | gfx1100@HIP_VISIBLE_DEVICES=1,0 gfx1036   | 0 | FAILS no-image
          gfx1100 gfx1030 | gfx1036 gfx1100@HSA_OVERRIDE_GFX_VERSION_1=10.3.0 | 1 | NATIVE gfx1100
          """)
  void stopsAtTheFirstGpuWithoutCode(String targets, String machine, int gpu, String expected) {
    Device judged = Given.machine(fleet(machine)).get(gpu);
    assertThat(summary(Compat.check(binary(targets), judged))).isEqualTo(expected);
  }

  @Test
  void offersToHideTheEarlierGpuOrToBuildForIt() {
    Device discrete = Given.machine(fleet("gfx1036 gfx1100 gfx1101")).get(1);
    Verdict verdict = Compat.check(binary("gfx1100 gfx1101"), discrete);
    assertThat(verdict.explanation()).contains("but none for gfx1036", "HIP stops");
    assertThat(verdict.fixes())
        .containsExactly(
            new Fix.SetVariable("HIP_VISIBLE_DEVICES", "1,2", true),
            new Fix.AddTarget(Target.parse("gfx1036")));
  }

  @Test
  void anOverrideForOneNodeTellsLikeGpusApart() {
    List<Device> machine =
        Given.machine(
            fleet(
                "gfx1032@HSA_OVERRIDE_GFX_VERSION_2=10.3.0 gfx1032@HSA_OVERRIDE_GFX_VERSION_2=10.3.0"));
    assertThat(Compat.check(binary("gfx1030 gfx1032"), machine))
        .map(Given::summary)
        .containsExactly("NATIVE gfx1032", "NATIVE gfx1030");
  }

  @Test
  void selectsGpusByUuid() {
    Map<String, String> selection = Map.of("ROCR_VISIBLE_DEVICES", "GPU-4b2c1a9f");
    List<Device> machine =
        Given.machine(
            List.of(
                device("gfx1036").toBuilder().environment(selection).build(),
                device("gfx1100").toBuilder().uuid("GPU-4b2c1a9f").environment(selection).build()));
    assertThat(machine).map(gpu -> new HipMachine(gpu).hidesThisGpu()).containsExactly(true, false);
  }

  @Test
  void compressedBundlesNeedRocm62() {
    GpuBinary compressed = binary("gfx90a@zstd");
    assertThat(Compat.canLoad(compressed, device("gfx90a@rocm6.2"))).isTrue();
    assertThat(Compat.check(compressed, device("gfx90a@rocm6.1")).fixes())
        .containsExactly(
            new Fix.AvoidBundleCompression(), new Fix.UpdateRocm(RocmVersion.of(6, 2)));
  }

  @Test
  void aRocmOlderThanTheGpuIsUpdated() {
    assertThat(Compat.check(binary("gfx1201"), device("gfx1201@rocm5.7")).fixes())
        .containsExactly(new Fix.UpdateRocm(RocmVersion.of(6, 2)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gfx1100 gfx1100@HIP_VISIBLE_DEVICES=0 | true
          gfx1100 gfx1100@ROCR_VISIBLE_DEVICES=0 | true
          gfx1100 gfx1100@HIP_VISIBLE_DEVICES=0,-1,1 | true
          gfx1100 gfx1100@HIP_VISIBLE_DEVICES=1,-1 | false
          gfx1100 gfx1100 | false
          """)
  void hidesOneOfTwoLikeGpus(String machine, boolean isSecondHidden) {
    Device second = Given.machine(fleet(machine)).get(1);
    assertThat(new HipMachine(second).hidesThisGpu()).isEqualTo(isSecondHidden);
  }

  @Test
  void likeGpusThatCannotAffectEachOtherStayEqual() {
    assertThat(Given.machine(fleet("gfx1100 gfx1100"))).isEqualTo(fleet("gfx1100 gfx1100"));
  }

  @Test
  void theOrderOfGpusIsNotedWithThoseThatAreHidden() {
    assertThat(noteIds(Compat.check(binary("gfx1100"), device("gfx1100"))))
        .doesNotContain("gpu-order");
    Device discrete = Given.machine(fleet("gfx1036 gfx1100@HIP_VISIBLE_DEVICES=1")).get(1);
    assertThat(Compat.check(binary("gfx1100"), discrete).notes())
        .filteredOn(note -> note.id().equals("gpu-order"))
        .singleElement()
        .extracting(Note::text)
        .asString()
        .contains("hides gfx1036 from");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gfx10-3-generic | gfx1032 | is 6.4 or later
          gfx11-generic   | gfx1152 | older ones do not take gfx11-generic for gfx1152
          gfx1030         | gfx1032@HSA_OVERRIDE_GFX_VERSION_1=10.3.0 | the CPU is node 0 and gfx1032 node 1
          """)
  void saysWhatItAssumes(String targets, String gpu, String fact) {
    assertThat(Compat.check(binary(targets), device(gpu)).assumptions())
        .anyMatch(it -> it.contains(fact));
  }
}

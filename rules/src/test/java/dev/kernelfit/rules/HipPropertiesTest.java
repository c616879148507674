package dev.kernelfit.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Container;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GfxTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.RocmVersion;
import dev.kernelfit.core.Target;
import dev.kernelfit.rules.hip.HipMachine;
import dev.kernelfit.rules.judgement.BinaryEdits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;

@PropertyDefaults(tries = 400)
class HipPropertiesTest {
  private static final List<String> GPUS =
      List.of(
          "gfx906",
          "gfx90a:xnack-",
          "gfx90a:xnack+",
          "gfx942",
          "gfx1030",
          "gfx1036",
          "gfx1100",
          "gfx1101",
          "gfx1201");
  private static final List<String> RELEASES =
      List.of("5.0", "5.7", "6.0", "6.2", "6.3", "6.4", "7.1");

  @Provide
  Arbitrary<GpuBinary> binaries() {
    List<String> names = new ArrayList<>(GPUS);
    names.addAll(List.of("gfx10-3-generic", "gfx11-generic", "amdgcnspirv"));
    Arbitrary<List<Target>> targets =
        Arbitraries.of(names).map(Target::parse).list().uniqueElements().ofMinSize(1).ofMaxSize(5);
    return Combinators.combine(
            targets.list().ofMinSize(1).ofMaxSize(2),
            Arbitraries.of(4, 5, 6),
            Arbitraries.of(Image.Compression.NONE, Image.Compression.NONE, Image.Compression.ZSTD))
        .as(HipPropertiesTest::binary);
  }

  private static GpuBinary binary(
      List<List<Target>> bundles, int version, Image.Compression compression) {
    GpuBinary.Builder binary = GpuBinary.builder("libk.so");
    for (List<Target> targets : bundles) {
      Container.Builder bundle = Container.builder();
      for (Target target : targets) {
        bundle.addImages(
            Image.builder(target).codeObjectVersion(version).compression(compression).build());
      }
      binary.addContainers(bundle.build());
    }
    return binary.build();
  }

  /** The GPUs of one machine, which share a ROCm release and an environment. */
  @Provide
  Arbitrary<List<Device>> machines() {
    return Combinators.combine(
            Arbitraries.of(GPUS).list().ofMinSize(1).ofMaxSize(3),
            Arbitraries.of(RELEASES).map(release -> "@rocm" + release).injectNull(0.3),
            Arbitraries.of("", "", "", "@HIP_FORCE_SPIRV_CODEOBJECT=1", "@HSA_XNACK=1"))
        .as(
            (gpus, rocm, variable) ->
                gpus.stream()
                    .map(gpu -> Given.device(gpu + (rocm == null ? "" : rocm) + variable))
                    .toList());
  }

  @Property(seed = "1")
  void everyRefusalHasFixesAndEachMakesItLoad(
      @ForAll("binaries") GpuBinary binary, @ForAll("machines") List<Device> machine) {
    for (Device gpu : Given.machine(machine)) {
      Verdict verdict = Compat.check(binary, gpu);
      if (verdict.outcome() == Outcome.FAILS || verdict.outcome() == Outcome.PARTIAL) {
        assertThat(verdict.fixes()).as("%s", verdict).isNotEmpty();
        assertThat(verdict.fixes()).as("%s", verdict).noneMatch(Fix.Advice.class::isInstance);
      }
      for (Fix fix : verdict.fixes()) {
        Verdict after = afterDoingAsTold(fix, verdict);
        assertThat(after.loads()).as("%s", fix).isTrue();
        assertThat(new HipMachine(after.device()).hidesThisGpu()).as("%s", fix).isFalse();
      }
    }
  }

  private static Verdict afterDoingAsTold(Fix fix, Verdict before) {
    if (fix instanceof Fix.Steps several) {
      Verdict verdict = before;
      for (Fix step : several.steps()) {
        verdict = afterDoingAsTold(step, verdict);
      }
      return verdict;
    }
    GpuBinary binary = before.binary();
    Device.Builder device = before.device().toBuilder();
    Map<String, String> environment = new HashMap<>(before.device().environment());
    if (fix instanceof Fix.SetVariable set) {
      environment.put(set.name(), set.value());
    } else if (fix instanceof Fix.UnsetVariable unset) {
      environment.remove(unset.name());
    } else if (fix instanceof Fix.UpdateRocm update) {
      device.rocm(update.minimum());
    } else if (fix instanceof Fix.AddTarget add) {
      binary = adding(binary, add.target());
    } else if (fix instanceof Fix.UseCodeObjectVersion use) {
      binary =
          BinaryEdits.mapImages(
              binary, it -> it.toBuilder().codeObjectVersion(use.version()).build());
    } else if (fix instanceof Fix.AvoidBundleCompression) {
      binary =
          BinaryEdits.mapImages(
              binary, it -> it.toBuilder().compression(Image.Compression.NONE).build());
    }
    return Compat.check(binary, device.environment(environment).build());
  }

  private static GpuBinary adding(GpuBinary binary, Target target) {
    return BinaryEdits.mapContainers(
        binary,
        it ->
            it.toBuilder()
                .addImages(it.images().get(0).toBuilder().target(target).build())
                .build());
  }

  @Property(seed = "1")
  void otherGpusNeverHelpAndHidingThemUndoesTheirHarm(
      @ForAll("binaries") GpuBinary binary, @ForAll("machines") List<Device> machine) {
    List<Device> together = Given.machine(machine);
    assertThat(Compat.check(binary, together.get(0)).outcome())
        .isEqualTo(Compat.check(binary, machine.get(0)).outcome());
    for (int i = 0; i < machine.size(); i++) {
      Verdict alone = Compat.check(binary, machine.get(i));
      Device selected =
          together.get(i).toBuilder().putEnvironment("HIP_VISIBLE_DEVICES", "" + i).build();
      assertThat(Compat.check(binary, selected).outcome()).isEqualTo(alone.outcome());
      assertThat(alone.loads() || !Compat.canLoad(binary, together.get(i))).isTrue();
    }
  }

  @Property(seed = "1")
  void aNewerRocmLoadsAllThatAnOlderOneDoes(
      @ForAll("binaries") GpuBinary binary, @ForAll("machines") List<Device> machine) {
    Device.Builder gpu = machine.get(0).toBuilder().environment(Map.of());
    assertThat(
            RELEASES.stream()
                .map(it -> Compat.canLoad(binary, gpu.rocm(RocmVersion.parse(it)).build()))
                .toList())
        .isSorted();
  }

  @Property(seed = "1")
  void aPlanLoadsOnEveryGpuThatItsRocmKnows(@ForAll("machines") List<Device> machine) {
    List<Device> gpus =
        machine.stream().map(it -> it.toBuilder().environment(Map.of()).build()).toList();
    Plan plan = Planner.forFleet(gpus).plan();
    for (Build build : plan.builds()) {
      assertThat(Compat.check(GpuBinary.of(build.targets()), build.devices()))
          .allMatch(Verdict::loads);
    }
    for (Device gpu : plan.unserved()) {
      assertThat(Compat.canLoad(Given.binary(gpu.name()), gpu)).isFalse();
    }
  }

  @Property(seed = "1")
  void theFleetFixLeavesOutNoGpu(
      @ForAll("binaries") GpuBinary binary, @ForAll("machines") List<Device> machine) {
    List<Device> gpus = Given.machine(machine);
    Optional<FleetFix> fix = Planner.forFleet(gpus).fix(binary);
    if (Compat.check(binary, gpus).stream().anyMatch(it -> it.outcome() == Outcome.FAILS)) {
      assertThat(fix.orElseThrow().unserved()).as("%s", fix).isEmpty();
      assertThat(fix.orElseThrow().targets()).allMatch(GfxTarget.class::isInstance);
    }
  }
}

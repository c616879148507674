package dev.kernelfit.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;

/** Hosts, vendors and bundles. */
@PropertyDefaults(edgeCases = EdgeCasesMode.NONE) // they would outnumber the tries
class BundlePropertiesTest {
  @Provide
  Arbitrary<List<GpuBinary>> bundles() {
    return Generators.bundles();
  }

  @Provide
  Arbitrary<GpuBinary> libraries() {
    return Generators.libraries();
  }

  @Provide
  Arbitrary<GpuBinary> modules() {
    return Generators.modules();
  }

  @Provide
  Arbitrary<Device> devices() {
    return Generators.hostedDevices();
  }

  @Property(seed = "1", tries = 200)
  void eachPairIsJudgedOnceAndAsIfAlone(
      @ForAll("bundles") List<GpuBinary> members, @ForAll("devices") Device device) {
    List<Device> fleet = List.of(device, device.toBuilder().index(1).build());
    BundleVerdicts bundle = Compat.judgeBundle(members, fleet);
    for (GpuBinary member : members) {
      for (Device each : fleet) {
        assertThat(Stream.concat(bundle.verdicts().stream(), bundle.passedOver().stream()))
            .filteredOn(it -> it.binary().name().equals(member.name()) && it.device().equals(each))
            .singleElement()
            .satisfies(
                it -> {
                  assertThat(it.binary()).isSameAs(member);
                  assertThat(it.device()).isSameAs(each);
                  assertThat(it.outcome()).isEqualTo(Compat.check(member, each).outcome());
                });
      }
    }
    assertThat(bundle.verdicts()).extracting(Verdict::device).containsAll(fleet);
    assertThat(bundle.passedOver()).noneMatch(Verdict::loads);
  }

  @Property(seed = "2", tries = 300)
  void looseCodeNeverExcusesALibrary(
      @ForAll("bundles") List<GpuBinary> members,
      @ForAll("modules") GpuBinary module,
      @ForAll("devices") Device device) {
    List<GpuBinary> libraries =
        counted(members, device).stream()
            .filter(it -> it.os().isPresent() && it.mayHaveGpuCode())
            .toList();
    assertThat(counted(with(members, module), device)).containsAll(libraries);
  }

  @Property(seed = "3", tries = 300)
  void libraryForAnotherPlatformRaisesNoAlarmBesideItsCounterpart(
      @ForAll("libraries") GpuBinary any, @ForAll("devices") Device device) {
    GpuBinary other = any.toBuilder().name("a/libk.so").build();
    GpuBinary fitting = Generators.libraryFor(device).toBuilder().name("b/libk.so").build();
    boolean foreign =
        !other.os().equals(device.os())
            || !other.cpu().equals(device.cpu())
            || other.targets().get(0).vendor() != device.vendor();
    assertThat(Compat.canLoad(fitting, device)).isTrue();
    assertThat(counted(List.of(other, fitting), device))
        .isEqualTo(foreign ? List.of(fitting) : List.of(other, fitting));
  }

  @Property(seed = "4", tries = 200)
  void orderOfMembersDoesNotMatter(
      @ForAll("bundles") List<GpuBinary> members, @ForAll("devices") Device device) {
    List<GpuBinary> reversed = new ArrayList<>(members);
    Collections.reverse(reversed);
    assertThat(counted(reversed, device))
        .containsExactlyInAnyOrderElementsOf(counted(members, device));
  }

  @Property(seed = "5", tries = 200)
  void libraryForAnotherHostFailsAndItsFixesNameThisHost(
      @ForAll("libraries") GpuBinary library, @ForAll("devices") Device device) {
    Verdict verdict = Compat.check(library, device);
    if (library.os().equals(device.os()) && library.cpu().equals(device.cpu())) {
      assertThat(verdict.cause()).isNotEqualTo(Optional.of(Cause.WRONG_HOST));
      return;
    }
    assertThat(verdict.outcome()).isEqualTo(Outcome.FAILS);
    for (Fix fix : verdict.fixes()) {
      if (!(fix instanceof Fix.Advice)) {
        assertThat(fix instanceof Fix.Steps several ? several.steps() : List.of(fix))
            .contains(new Fix.BuildForHost(device.os(), device.cpu()));
      }
    }
  }

  private static List<GpuBinary> counted(List<GpuBinary> members, Device device) {
    return Compat.checkBundle(members, List.of(device)).stream().map(Verdict::binary).toList();
  }

  private static List<GpuBinary> with(List<GpuBinary> members, GpuBinary one) {
    return Stream.concat(members.stream(), Stream.of(one)).toList();
  }
}

package dev.kernelfit.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Toolkit;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** What the machine around a GPU changes: its platform, its JetPack and its libcuda. */
class HostPropertiesTest {
  @Provide
  Arbitrary<GpuBinary> binaries() {
    return Generators.binaries();
  }

  @Provide
  Arbitrary<GpuBinary> modules() {
    return Generators.modules();
  }

  @Provide
  Arbitrary<Device> hosted() {
    return Generators.hostedDevices();
  }

  @Provide
  Arbitrary<Device> jetsons() {
    return Arbitraries.of(
            "5.3",
            "6.2@cuda10.0",
            "7.2",
            "7.2@cuda10.2",
            "8.7",
            "8.7@cuda11.4",
            "8.7@540.4.0",
            "11.0@cuda13.0")
        .map(Given::device);
  }

  @Provide
  Arbitrary<Device> servers() {
    return Generators.devices().map(it -> it.toBuilder().name("Tesla").build());
  }

  private static List<Fix> steps(Verdict verdict) {
    return verdict.fixes().stream()
        .flatMap(fix -> (fix instanceof Fix.Steps all ? all.steps() : List.of(fix)).stream())
        .toList();
  }

  @Property(seed = "1", tries = 300)
  void hostCodeForThisMachineChangesNoOutcome(
      @ForAll("modules") GpuBinary module, @ForAll("hosted") Device device) {
    // Host code can hand LTO IR to a linker.
    Assume.that(
        module.targets().stream()
            .noneMatch(
                it -> it instanceof GencodeTarget cuda && cuda.kind() == GencodeTarget.Kind.LTO));
    GpuBinary library = module.toBuilder().os(device.os()).cpu(device.cpu()).build();
    assertThat(Compat.canLoad(library, device)).isEqualTo(Compat.canLoad(module, device));
  }

  @Property(seed = "2", tries = 300)
  void knowingTheHostNeverTurnsANoIntoAYes(
      @ForAll("modules") GpuBinary module,
      @ForAll("hosted") Device device,
      @ForAll HostOs os,
      @ForAll HostCpu cpu) {
    GpuBinary library = module.toBuilder().os(os).cpu(cpu).build();
    Device bare = device.toBuilder().os(Optional.empty()).cpu(Optional.empty()).build();
    assertThat(Compat.canLoad(library, bare) || !Compat.canLoad(library, device)).isTrue();
  }

  @Property(seed = "3", tries = 300)
  void aJetsonIsNeverToldToUpdateItsDriver(
      @ForAll("binaries") GpuBinary binary, @ForAll("jetsons") Device jetson) {
    Verdict verdict = Compat.check(binary, jetson);
    assertThat(verdict.loads() || verdict.outcome() == Outcome.UNKNOWN || !steps(verdict).isEmpty())
        .isTrue();
    assertThat(steps(verdict)).noneMatch(Fix.UpdateDriver.class::isInstance);
  }

  @Property(seed = "4", tries = 500)
  void aPackageThatIsOfferedStartsOnThatDriver(
      @ForAll("binaries") GpuBinary binary, @ForAll("servers") Device device) {
    ComputeCapability gpu = (ComputeCapability) device.architectures().get(0);
    for (Fix fix : Compat.check(binary, device).fixes()) {
      if (fix instanceof Fix.InstallForwardCompatibility install) {
        Toolkit cuda = install.cuda();
        assertThat(Compat.canLoad(binary, device.toBuilder().forwardCompatibility(cuda).build()))
            .isTrue();
        assertThat(gpu.isTegra() || device.driver().orElseThrow().cuda().compareTo(cuda) < 0)
            .isTrue();
      }
    }
  }
}

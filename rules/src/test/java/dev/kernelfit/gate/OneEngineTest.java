package dev.kernelfit.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Unread;
import dev.kernelfit.rules.ApplicationVerdict;
import dev.kernelfit.rules.Compat;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Verdict;
import dev.kernelfit.rules.engine.Engine;
import dev.kernelfit.rules.engine.FileVerdict;
import dev.kernelfit.rules.libraries.ImmutableWorkload;
import dev.kernelfit.rules.libraries.Workload;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

/** {@code Compat} and the gate are one engine, and an input is judged by what it can reach. */
class OneEngineTest {
  private static final String CUDART = "libcudart.so.12";
  private static final Device T4 = Images.gpu("Tesla T4@580.65.06");

  /** ld.so in a container sees no file outside it. */
  @Test
  void aFileOutsideAnImageMeetsNoNeedInsideIt() {
    Inventory other =
        Inventory.builder("other")
            .addUnread(Unread.of("other/" + CUDART, Unread.Kind.BAD_INPUT, "is empty"))
            .build();

    GateResult result =
        Checks.on(T4)
            .withPolicy(Policy.strict().excluding("other"))
            .check(List.of(image("a.tar", "sm_75", CUDART), other));

    assertThat(Images.answer(result)).isEqualTo("FAILS missing-library");
  }

  @Test
  void anImageMeetsNoNeedOutsideIt() {
    Inventory image =
        image("a.tar", "sm_75").toBuilder()
            .addUnread(Unread.of("a.tar!/lib/" + CUDART, Unread.Kind.NOT_EXAMINED, "is packed"))
            .build();
    Inventory app =
        LinkedFile.folder("app", LinkedFile.at("app/libk.so").with("sm_75").needing(CUDART));

    assertThat(Checks.first(Checks.on(T4).selfContained().check(List.of(app, image))).cause())
        .contains(Cause.MISSING_LIBRARY);
  }

  @Test
  void anImageHasToBringItsLibrariesThroughTheApiToo() {
    ApplicationVerdict verdict = Compat.check(image("a.tar", "sm_75", CUDART), T4);

    assertThat(verdict.outcome()).isEqualTo(Outcome.FAILS);
    assertThat(verdict.cause()).contains(Cause.MISSING_LIBRARY);
    assertThat(verdict.explanation()).contains("a.tar!/lib/libk.so", CUDART);
    assertThat(verdict.fixes()).map(Fix::id).containsExactly("install-library");
  }

  @Test
  void whatWasNotReadIsNoYes() {
    Inventory app =
        image("a.tar", "sm_75").toBuilder()
            .addUnread(Unread.of("a.tar!/x.7z", Unread.Kind.NOT_EXAMINED, "is a 7z archive"))
            .build();

    assertThat(Compat.check(app, T4).outcome()).isEqualTo(Outcome.UNKNOWN);
    assertThat(Compat.check(app, T4).explanation()).contains("a.tar!/x.7z");
    assertThat(Compat.check(app, Images.gpu("H100")).outcome()).isEqualTo(Outcome.FAILS);
  }

  /** HIP stops at the first GPU that has no code. */
  @Test
  void aMachinesGpusKnowEachOtherWhereverTheyAreTakenFrom() {
    GpuBinary binary = GpuBinary.of(List.of(Target.parse("gfx1100")));
    Machine machine =
        Machine.builder()
            .addDevices(
                Device.of(Architecture.parse("gfx1036")), Device.of(Architecture.parse("gfx1100")))
            .build();
    Fleet fleet = Fleet.builder().addMachines(machine).build();

    assertThat(Compat.check(binary, fleet.devices()))
        .map(Verdict::outcome)
        .containsExactly(Outcome.FAILS, Outcome.FAILS);
    assertThat(Compat.canLoad(Inventory.of(binary), machine.devices().get(1))).isFalse();
    List<Device> second = fleet.withEnvironment(Map.of("HIP_VISIBLE_DEVICES", "1")).devices();
    assertThat(Compat.check(binary, second))
        .map(Verdict::cause)
        .containsExactly(Optional.of(Cause.NO_DEVICE), Optional.empty());
  }

  @Test
  void aBinaryOnItsOwnNamesTheLibrariesThatItCannotSee() {
    GpuBinary cudf =
        LinkedFile.at("libcudf.so").with("sm_75").needing("libNVStrings.so", "libc.so.6").build();

    assertThat(Compat.check(cudf, T4).notes())
        .singleElement()
        .satisfies(
            note -> assertThat(note.text()).contains("libNVStrings.so").doesNotContain("libc."));
  }

  @Test
  void anEntryDropsNoOtherApplication() {
    Inventory withEntry =
        image("a.tar", "sm_75").toBuilder()
            .addBinaries(LinkedFile.at("a.tar!/bin/app").with("sm_75").build())
            .build();
    Inventory folder = LinkedFile.folder("app", LinkedFile.at("app/libk.so").with("sm_90"));

    GateResult result =
        Checks.on(T4)
            .withEntry("/bin/app")
            .check(List.of(withEntry, image("b.tar", "sm_90"), folder));

    assertThat(result.rows())
        .map(row -> row.verdict().binary().name() + " " + row.verdict().outcome())
        .containsExactly("a.tar!/bin/app NATIVE", "b.tar!/lib/libk.so FAILS", "app/libk.so FAILS");
  }

  @Test
  void anInputThatTheEntryDoesNotLoadIsNamed() {
    Inventory app = LinkedFile.folder("app", LinkedFile.at("app/run").with("sm_75"));
    Inventory other = LinkedFile.folder("other", LinkedFile.at("other/libk.so").with("sm_90"));

    assertThat(Checks.on(T4).withEntry("run").check(List.of(app, other)).passedOver())
        .map(it -> it.location().toString())
        .containsExactly("other/libk.so");
  }

  @Property(tries = 300, seed = "20")
  void theApiAndTheGateAgree(@ForAll("apps") Inventory app, @ForAll("devices") Device device) {
    Outcome outcome = Compat.check(app, device).outcome();

    assertThat(Checks.on(device).check(List.of(app)).status())
        .isEqualTo(
            outcome.loads()
                ? Status.PASSED
                : outcome == Outcome.UNKNOWN ? Status.UNKNOWN : Status.FAILED);
  }

  @Property(tries = 300, seed = "20")
  void anUnrelatedInputChangesNoVerdict(
      @ForAll("apps") Inventory app,
      @ForAll("others") Inventory other,
      @ForAll("devices") Device device,
      @ForAll boolean isSelfContained) {
    Workload workload = ImmutableWorkload.of().withIsSelfContained(isSelfContained);
    List<FileVerdict> alone = new Engine(List.of(app), workload).judge(device);

    assertThat(new Engine(List.of(app, other), workload).judge(device).subList(0, alone.size()))
        .isEqualTo(alone)
        .map(it -> it.standing().counts())
        .isEqualTo(alone.stream().map(it -> it.standing().counts()).toList());
  }

  @Provide
  Arbitrary<Inventory> apps() {
    return inputs("app", "lib", CUDART);
  }

  /** An image is unrelated whatever it holds, and a folder if it shares no name. */
  @Provide
  Arbitrary<Inventory> others() {
    return Arbitraries.oneOf(
        inputs("other", "lib", CUDART).filter(it -> !it.containerImages().isEmpty()),
        inputs("other", "libother", "libcufft.so.11"));
  }

  @Provide
  Arbitrary<Device> devices() {
    return Combinators.combine(
            Arbitraries.of("7.5@470.256.02", "7.5@580.65.06", "9.0@535.104.05", "9.0")
                .map(Images::gpu),
            Arbitraries.of(HostCpu.X86_64, HostCpu.AARCH64).optional())
        .as((gpu, cpu) -> gpu.toBuilder().cpu(cpu).build());
  }

  private static Arbitrary<Inventory> inputs(String name, String prefix, String vendors) {
    List<String> names = List.of(prefix + "a.so", prefix + "b.so", vendors);
    return Arbitraries.of(true, false)
        .flatMap(
            isImage -> {
              String root = name + (isImage ? "!/" : "/");
              Arbitrary<GpuBinary> file =
                  Combinators.combine(
                          Arbitraries.of(names),
                          Arbitraries.of("", "sm_75", "sm_90", "compute_75", "gfx90a"),
                          Arbitraries.of(HostCpu.X86_64, HostCpu.AARCH64),
                          Arbitraries.subsetOf(names))
                      .as(
                          (own, target, cpu, needed) -> {
                            LinkedFile linked =
                                LinkedFile.at(root + cpu + "/" + own)
                                    .on(cpu)
                                    .needing(needed.stream().sorted().toArray(String[]::new));
                            return (target.isEmpty() ? linked : linked.with(target)).build();
                          });
              Arbitrary<Optional<Unread>> unread =
                  Arbitraries.of(names)
                      .map(it -> Unread.of(root + "x/" + it, Unread.Kind.NOT_EXAMINED, "is packed"))
                      .optional(0.2);
              return Combinators.combine(
                      file.list().uniqueElements(GpuBinary::name).ofMaxSize(4), unread)
                  .as(
                      (files, notRead) ->
                          Inventory.builder(name)
                              .binaries(files)
                              .unread(notRead.stream().toList())
                              .containerImages(
                                  isImage ? List.of(Images.config(name).build()) : List.of())
                              .build());
            });
  }

  private static Inventory image(String name, String target, String... needed) {
    return LinkedFile.folder(
            name, LinkedFile.at(name + "!/lib/libk.so").with(target).needing(needed))
        .toBuilder()
        .addContainerImages(Images.config(name).build())
        .build();
  }
}

package dev.kernelfit.gate;

import static dev.kernelfit.gate.LinkedFile.at;
import static dev.kernelfit.gate.LinkedFile.folder;
import static dev.kernelfit.gate.Releases.jar;
import static dev.kernelfit.gate.Releases.library;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.RocmVersion;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.gate.Change.Kind;
import dev.kernelfit.rules.Need;
import dev.kernelfit.rules.Outcome;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiffTest {
  private static final Gate GATE = Gate.forEveryArchitecture();
  private static final GpuBinary AMPERE = library("libk.so", "12.4", "sm_80");
  private static final GpuBinary WIDE = library("libk.so", "12.4", "sm_75 sm_80");

  private static List<Kind> kinds(Diff diff, String architecture) {
    return diff.devices().stream()
        .filter(it -> it.devices().device().name().equals(architecture))
        .flatMap(it -> it.changes().stream())
        .flatMap(it -> it.kinds().stream())
        .toList();
  }

  private static Gate on(Device.Builder device) {
    return Gate.forFleet(Fleet.of(List.of(device.build())));
  }

  private static Device.Builder gpu(String architecture) {
    return Device.of(Architecture.parse(architecture)).toBuilder();
  }

  @ParameterizedTest
  @CsvSource({
    "12.4, sm_75 sm_80,      12.4, sm_80,       7.5, [LOST],                    FAILED",
    "12.4, sm_80,            12.4, sm_75 sm_80, 7.5, [GAINED],                  PASSED",
    "11.8, sm_80,            12.4, sm_80,       8.0, [DRIVER_RAISED],           FAILED",
    "12.4, sm_80,            11.8, sm_80,       8.0, [DRIVER_LOWERED],          PASSED",
    "12.0, sm_80 compute_80, 12.0, compute_80,  8.0, [NOW_JIT],                 PASSED",
    "12.0, compute_80,       12.0, sm_80 compute_80, 8.0, [NOW_NATIVE],         PASSED",
    "12.4, sm_80 compute_80, 12.4, compute_80,  8.0, '[DRIVER_RAISED, NOW_JIT]', FAILED",
    "12.4, sm_80 compute_80, 12.4, sm_80 sm_90 compute_90, 8.8, [WRONG_HOST],  PASSED",
    "11.8, sm_80,            12.4, sm_80,       7.5, [],                        FAILED",
    "12.4, sm_80 sm_87,      12.4, sm_80,       8.7, [WRONG_HOST],              PASSED"
  })
  void namesTheChange(
      String oldToolkit,
      String oldTargets,
      String newToolkit,
      String newTargets,
      String architecture,
      String kinds,
      Status status) {
    Diff diff =
        GATE.diff(
            jar("a-1.jar", library("k.so", oldToolkit, oldTargets)),
            jar("a-2.jar", library("k.so", newToolkit, newTargets)));

    assertThat(kinds(diff, architecture)).hasToString(kinds);
    assertThat(diff.status()).isEqualTo(status);
  }

  @Property(tries = 100, seed = "15")
  void whatPassedACheckAndNowFailsItFailsTheDiff(@ForAll long seed) {
    Random random = new Random(seed);
    List<Inventory> before = Releases.random(random);
    List<Inventory> after = Releases.random(random);

    assertThat(GATE.diff(before, before).devices()).allMatch(it -> it.changes().isEmpty());
    Diff diff = GATE.diff(before, after);
    for (String architecture : List.of("6.1", "7.5", "8.0", "8.9", "9.0", "12.0")) {
      for (String driver : List.of("470.256.02", "535.104.05", "580.65.06")) {
        Gate gate = on(gpu(architecture).driver(DriverVersion.parse(driver)).os(HostOs.LINUX));
        if (gate.check(before).passed() && gate.check(after).status() == Status.FAILED) {
          assertThat(gate.diff(before, after).status()).isEqualTo(Status.FAILED);
          assertThat(diff.status()).isEqualTo(Status.FAILED);
        }
      }
    }
  }

  @Test
  void aRaisedFloorIsNoLossWhereTheDriverMeetsIt() {
    List<Inventory> before = jar("a.jar", library("libk.so", "11.8", "sm_80"));
    List<Inventory> after = jar("a.jar", AMPERE);

    assertThat(on(gpu("8.0").driver(DriverVersion.parse("535"))).diff(before, after).status())
        .isEqualTo(Status.PASSED);
    assertThat(on(gpu("8.0").driver(DriverVersion.parse("470"))).diff(before, after).status())
        .isEqualTo(Status.FAILED);
    assertThat(on(gpu("8.0")).diff(before, after).status()).isEqualTo(Status.FAILED);
  }

  @Test
  void aNewerCodeObjectRaisesTheFloorOfRocm() {
    IntFunction<List<Inventory>> release =
        version -> {
          Image image = Image.builder(Target.parse("gfx90a")).codeObjectVersion(version).build();
          return jar(
              "a",
              GpuBinary.builder("k.hsaco")
                  .addContainers(Container.builder().addImages(image).build())
                  .build());
        };
    Diff diff = GATE.diff(release.apply(5), release.apply(6));

    assertThat(kinds(diff, "gfx90a")).containsExactly(Kind.DRIVER_RAISED);
    assertThat(diff.status()).isEqualTo(Status.FAILED);
    assertThat(
            on(gpu("gfx90a").rocm(RocmVersion.of(6, 4)))
                .diff(release.apply(5), release.apply(6))
                .status())
        .isEqualTo(Status.PASSED);
  }

  @Test
  void codeForOneModeIsLostOnAGpuInThatMode() {
    Diff diff =
        GATE.diff(
            jar("a", library("k.so", "", "gfx906:xnack- gfx1030")),
            jar("a", library("k.so", "", "gfx1030")));

    assertThat(kinds(diff, "gfx906")).containsExactly(Kind.MAYBE_LOST);
    assertThat(kinds(diff, "gfx906:xnack-")).containsExactly(Kind.LOST);
  }

  @Test
  void aFileThatNeverLoadedHidesNoLoss() {
    for (String name : List.of("other.so", "other.dll")) {
      GpuBinary never = library(name, "12.4", "sm_80");
      Diff diff = GATE.diff(jar("a.jar", never, WIDE), jar("a.jar", never, AMPERE));

      assertThat(kinds(diff, "7.5")).containsExactly(Kind.LOST);
      assertThat(diff.status()).isEqualTo(Status.FAILED);
    }
  }

  @Test
  void aRemovedFileIsALossOnlyIfItWasTheLastThatLoaded() {
    GpuBinary turing = library("k75.so", "12.4", "sm_75");
    GpuBinary windows = library("k.dll", "12.4", "sm_80");
    GpuBinary extra = library("extra.so", "12.4", "sm_80");
    List<Inventory> after = jar("a.jar", AMPERE);

    assertThat(GATE.diff(jar("a.jar", AMPERE, extra), after).status()).isEqualTo(Status.PASSED);
    assertThat(GATE.diff(jar("a.jar", AMPERE, windows), after).status()).isEqualTo(Status.FAILED);
    assertThat(on(gpu("8.0").os(HostOs.LINUX)).diff(jar("a.jar", AMPERE, windows), after).status())
        .isEqualTo(Status.PASSED);
    assertThat(kinds(GATE.diff(jar("a.jar", AMPERE, turing), after), "7.5"))
        .containsExactly(Kind.LOST);
    assertThat(GATE.diff(after, jar("a.jar")).status()).isEqualTo(Status.FAILED);
  }

  @Test
  void thePolicyWaivesALossAndRefusesJit() {
    Gate waiving = GATE.withPolicy(Policy.strict().waiving("libk.so", "7.5"));
    GpuBinary second = library("second.so", "12.4", "sm_75 sm_80");
    GpuBinary narrowed = library("second.so", "12.4", "sm_80");

    assertThat(waiving.diff(jar("a", WIDE), jar("a", AMPERE)).status()).isEqualTo(Status.PASSED);
    assertThat(waiving.diff(jar("a", WIDE, second), jar("a", AMPERE, narrowed)).status())
        .isEqualTo(Status.FAILED);
    assertThat(
            GATE.withPolicy(Policy.strict().on(Outcome.JIT, Action.FAIL))
                .diff(
                    jar("a", library("k.so", "12.0", "sm_80 compute_80")),
                    jar("a", library("k.so", "12.0", "compute_80")))
                .status())
        .isEqualTo(Status.FAILED);
  }

  @Test
  void whatWasNotReadIsNeitherLostNorKept() {
    List<Inventory> sound = jar("a.jar", AMPERE);
    Diff missing =
        GATE.diff(
            sound, List.of(Inventory.of(Unread.of("b.jar", Unread.Kind.BAD_INPUT, "is empty"))));
    Inventory packed =
        sound.get(0).toBuilder()
            .addUnread(Unread.of("a.jar!/k.7z", Unread.Kind.NOT_EXAMINED, "is packed"))
            .build();

    assertThat(missing.status()).isEqualTo(Status.BAD_INPUT);
    assertThat(missing.devices()).isEmpty();
    assertThat(kinds(GATE.diff(sound, List.of(packed)), "8.0")).containsExactly(Kind.MAYBE_LOST);
    assertThat(GATE.diff(sound, List.of(packed)).status()).isEqualTo(Status.UNKNOWN);
    assertThat(GATE.diff(List.of(packed), sound).status()).isEqualTo(Status.UNKNOWN);
    assertThat(GATE.diff(jar("a.jar"), jar("b.jar")).status()).isEqualTo(Status.UNKNOWN);
  }

  @ParameterizedTest
  @CsvSource({
    "lib/libk.so.0.9.5,           lib/libk.so.0.10",
    "lib/libk.so,                 lib/libk.so.2",
    "lib/k-1.9.jar!/libk.so,      lib/k-2.0-SNAPSHOT.jar!/libk.so",
    "cublas64_11.dll,             cublas64_12.dll",
    "k.libs/libk-3a9f00c1.so.11,  k.libs/libk-e01b77aa.so.12",
    "python3.11/k.cpython-311.so, python3.12/k.cpython-312.so",
    "lib/libk.so,                 native/linux/libk.so"
  })
  void filesAreMatchedAcrossVersions(String oldName, String newName) {
    GpuBinary[] others = {
      library("lib/libk_ops.so", "12.4", "sm_80"),
      library("x/k1.so", "12.4", "sm_80"),
      library("x/k2.so", "12.4", "sm_80")
    };
    Diff diff =
        GATE.diff(
            jar("a-1", library(oldName, "12.4", "sm_80"), others[0], others[1], others[2]),
            jar("b-2", others[2], others[1], others[0], library(newName, "12.4", "sm_80")));

    assertThat(diff.files())
        .map(FileMatch::toString)
        .containsExactly(
            "a-1!/" + oldName + " -> b-2!/" + newName,
            "a-1!/lib/libk_ops.so -> b-2!/lib/libk_ops.so",
            "a-1!/x/k1.so -> b-2!/x/k1.so",
            "a-1!/x/k2.so -> b-2!/x/k2.so");
  }

  @Test
  void directNeedsAreThoseThatAReleaseDoesNotBring() {
    Inventory before =
        folder("a", at("a/libk.so").with("sm_80").needing("libcublas.so.11", "libcurand.so.10"));
    Inventory after =
        folder(
            "b",
            at("b/libk.so").with("sm_80").needing("libcurand.so.10", "libcudart.so.12"),
            at("b/libjni.so").needing("libcublas.so.12"),
            at("b/libcudart.so.12"));
    Inventory unread = Inventory.of(Unread.of("c", Unread.Kind.BAD_INPUT, "is empty"));

    for (Gate gate : List.of(GATE, GATE.selfContained())) {
      Diff diff = gate.diff(List.of(before), List.of(after));
      assertThat(diff.needsAdded()).map(Need::name).containsExactly("libcublas.so.12");
      assertThat(diff.needsRemoved()).map(Need::name).containsExactly("libcublas.so.11");
    }
    assertThat(GATE.diff(List.of(before), List.of(unread)).needsRemoved()).isEmpty();
  }

  @Test
  void aReleaseWhoseFilesAreAllExcludedLosesWhatLoaded() {
    Gate gate = GATE.withPolicy(Policy.strict().excluding("extra.so"));
    List<Inventory> extra = jar("b.jar", library("extra.so", "12.4", "sm_80"));

    assertThat(gate.diff(jar("a.jar", AMPERE), extra).status()).isEqualTo(Status.FAILED);
    assertThat(gate.diff(extra, jar("a.jar", AMPERE)).status()).isEqualTo(Status.PASSED);
    assertThat(gate.diff(extra, extra).status()).isEqualTo(Status.UNKNOWN);
  }

  @Test
  void aMachineThatCannotBeComparedIsUnknownUnlessItIsWaived() {
    Machine sound = Machine.builder().name("a").addDevices(gpu("8.0").build()).build();
    Machine.Builder odd = Machine.builder().name("b");
    List<Inventory> release = jar("a.jar", AMPERE);

    for (Machine machine :
        List.of(
            odd.build().toBuilder()
                .addFailures(Machine.Failure.of(Cause.NO_DRIVER, "None."))
                .build(),
            odd.addDevices(Device.builder("Some GPU", Vendor.NVIDIA).build()).build())) {
      Gate gate = Gate.forFleet(Fleet.builder().addMachines(sound, machine).build());
      assertThat(gate.diff(release, release).status()).isEqualTo(Status.UNKNOWN);
      assertThat(gate.withPolicy(Policy.strict().waiving("*", "b")).diff(release, release).status())
          .isEqualTo(Status.PASSED);
    }
  }

  @Test
  void aDiffIsAValue() {
    Gate gate = on(gpu("7.5"));
    Diff diff = gate.diff(jar("a", WIDE), jar("a", AMPERE));

    assertThat(diff)
        .isEqualTo(gate.diff(jar("a", WIDE), jar("a", AMPERE)))
        .hasSameHashCodeAs(gate.diff(jar("a", WIDE), jar("a", AMPERE)))
        .isNotEqualTo(gate.diff(jar("a", WIDE), jar("a", WIDE)))
        .isNotEqualTo(gate.diff(jar("a", AMPERE), jar("a", AMPERE)));
    assertThat(diff.toString())
        .contains("FAILED", "LOST", "linux x86_64", "NATIVE from driver 525");
    assertThat(diff.isByArchitecture()).isFalse();
    assertThat(GATE.diff(jar("a", WIDE), jar("a", WIDE)).isByArchitecture()).isTrue();
  }

  @Test
  void aFilesChangeIsToldOnceAndOnlyIfTheWholeDoesNotShowIt() {
    GpuBinary never = library("never.so", "12.4", "sm_80");
    GpuBinary kept = library("kept.so", "12.4", "sm_75");
    GpuBinary jit = library("jit.so", "12.0", "compute_75");
    GpuBinary old = library("k.so", "11.8", "sm_75");
    GpuBinary raised = library("k.so", "12.4", "sm_75");

    assertThat(kinds(GATE.diff(jar("a", never, kept, WIDE), jar("a", never, kept, AMPERE)), "7.5"))
        .containsExactly(Kind.LOST);
    assertThat(kinds(GATE.diff(jar("a", jit, old), jar("a", jit, raised)), "7.5"))
        .containsExactly(Kind.DRIVER_RAISED);
    assertThat(kinds(GATE.diff(jar("a", old), jar("a", raised)), "7.5"))
        .containsExactly(Kind.DRIVER_RAISED);
    assertThat(kinds(GATE.diff(jar("a", WIDE, old), jar("a", AMPERE, raised)), "7.5"))
        .containsExactly(Kind.LOST);
  }

  @ParameterizedTest
  @CsvSource({
    "7.5,    11.8, sm_75,  12.4, sm_75,         compute_70, FAILED",
    "7.5,    11.8, sm_75,  11.8, sm_80,         compute_70, FAILED",
    "gfx906, '',   gfx906, '',   gfx906:xnack-, gfx906,     UNKNOWN"
  })
  void aWaiverOfTheFileThatChangedIsEnough(
      String architecture,
      String oldToolkit,
      String oldTarget,
      String newToolkit,
      String newTarget,
      String otherTarget,
      Status unwaived) {
    GpuBinary other = library("other.so", oldToolkit, otherTarget);
    List<Inventory> before = jar("a", library("k.so", oldToolkit, oldTarget), other);
    List<Inventory> after = jar("a", library("k.so", newToolkit, newTarget), other);
    Policy noJit = Policy.strict().on(Outcome.JIT, Action.FAIL);
    Gate gate = on(gpu(architecture)).withPolicy(noJit);

    assertThat(gate.diff(before, after).devices().get(0).changes())
        .map(Change::status)
        .containsExactly(unwaived);
    assertThat(gate.withPolicy(noJit.waiving("k.so", "*")).diff(before, after).status())
        .isEqualTo(Status.PASSED);
  }

  @Test
  void anInputWithoutGpuCodeSpeaksForAReleaseOnlyIfItIsAlone() {
    List<Inventory> plain = jar("plain.jar");
    List<Inventory> both = List.of(plain.get(0), jar("a.jar", AMPERE).get(0));
    DeviceDiff diff = on(gpu("8.0")).diff(both, plain).devices().get(0);

    assertThat(diff.before().outcome()).isEqualTo(Outcome.NATIVE);
    assertThat(diff.after().outcome()).isEqualTo(Outcome.UNKNOWN);
  }

  @Test
  void aFileThatCouldMatchSeveralIsRemovedAndTheyAreAdded() {
    GpuBinary one = library("k1.so", "12.4", "sm_80");
    GpuBinary renamed = one.toBuilder().name("other.bin").libraryName("libk.so.2").build();
    Diff diff =
        on(gpu("8.0"))
            .diff(
                jar("a", one, AMPERE.toBuilder().libraryName("libk.so.1").build()),
                jar(
                    "b",
                    library("k2.so", "12.4", "sm_80"),
                    library("k3.so", "12.4", "sm_80"),
                    renamed));

    assertThat(diff.files())
        .map(FileMatch::toString)
        .containsExactly(
            "a!/k1.so -> -", "a!/libk.so -> b!/other.bin", "- -> b!/k2.so", "- -> b!/k3.so");
  }

  @Test
  void aRaisedFloorCountsWhereSomeCodeLoadsAndIsNoLossWhereNoneDoes() {
    Function<String, List<Inventory>> partial =
        toolkit ->
            jar(
                "a",
                library("k.so", toolkit, "sm_75").toBuilder()
                    .addAllContainers(library("k.so", toolkit, "sm_80").containers())
                    .build());
    Diff tooOld =
        on(gpu("8.0").driver(DriverVersion.parse("470")))
            .diff(jar("a", AMPERE), jar("a", library("libk.so", "13.0", "sm_80")));

    assertThat(kinds(on(gpu("7.5")).diff(partial.apply("11.8"), partial.apply("12.4")), "7.5"))
        .containsExactly(Kind.DRIVER_RAISED);
    assertThat(tooOld.devices().get(0).changes())
        .extracting(Change::platform, Change::kinds, Change::status)
        .containsExactly(tuple("linux x86_64", List.of(Kind.OTHER), Status.PASSED));
  }

  @Test
  void eachProcessorIsComparedByItself() {
    GpuBinary arm = WIDE.toBuilder().name("arm/libk.so").cpu(HostCpu.AARCH64).build();
    Diff diff = on(gpu("7.5")).diff(jar("a", WIDE, arm), jar("a", WIDE));

    assertThat(diff.devices().get(0).changes())
        .extracting(Change::platform, Change::kinds)
        .containsExactly(tuple("linux aarch64", List.of(Kind.LOST)));
  }

  /** Takes files as NAME or NAME=SONAME. */
  private static List<Inventory> release(String name, String files) {
    return jar(
        name,
        Stream.of(files.split(" ", -1))
            .map(it -> it.split("=", -1))
            .map(
                it ->
                    AMPERE.toBuilder()
                        .name(it[0])
                        .libraryName(Stream.of(it).skip(1).findFirst())
                        .build())
            .toArray(GpuBinary[]::new));
  }

  @ParameterizedTest
  @CsvSource({
    "x/k.so.1 y/k.so.1,           y/k.so.2 x/k.so.2,           x/k.so.2 y/k.so.2",
    "old/k1.so old/k2.so,         new/k2.so new/k1.so,         new/k1.so new/k2.so",
    "old/p.so.1 old/q.so.1,       new/q.so.2 new/p.so.2,       new/p.so.2 new/q.so.2",
    "m=libp.so.1 n=libq.so.1,     u=libq.so.2 v=libp.so.2,     v u",
    "x/k.so y/k.so,               z/k.so x/k.so,               x/k.so z/k.so",
    "only.so,                     renamed.so,                  renamed.so"
  })
  void filesAreMatchedByPathThenByNameThenBySoname(String before, String after, String successors) {
    assertThat(on(gpu("8.0")).diff(release("a", before), release("b", after)).files())
        .map(it -> it.after().orElseThrow().location().parts().get(1))
        .containsExactly(successors.split(" ", -1));
  }

  @Test
  void aMatchHasTheSizesOfTheGpuCodeAndAnInputWithoutAnyHasNoFile() {
    Image image = Image.builder(Target.parse("sm_80")).storedBytes(100).build();
    Container container = Container.builder().addImages(image).build();
    List<Inventory> sized =
        jar("a", AMPERE.toBuilder().containers(List.of(container, container)).build());
    Gate gate = on(gpu("8.0"));

    assertThat(gate.diff(sized, jar("b")).files())
        .extracting(FileMatch::bytesBefore, FileMatch::bytesAfter, FileMatch::after)
        .containsExactly(tuple(200L, 0L, Optional.empty()));
    assertThat(gate.diff(jar("b"), sized).files())
        .isEqualTo(gate.diff(jar("c"), sized).files())
        .isNotEqualTo(gate.diff(sized, sized).files())
        .extracting(FileMatch::bytesAfter, FileMatch::before)
        .containsExactly(tuple(200L, Optional.empty()));
  }
}

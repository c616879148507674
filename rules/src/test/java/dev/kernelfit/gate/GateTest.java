package dev.kernelfit.gate;

import static dev.kernelfit.gate.LinkedFile.at;
import static dev.kernelfit.gate.LinkedFile.folder;
import static dev.kernelfit.gate.Releases.library;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.Unread.Kind;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.gate.PassedOver.Reason;
import dev.kernelfit.rules.Outcome;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateTest {
  private static final Device T4 = gpu("Tesla T4", "7.5", "535.104.05");
  private static final Device H100 = gpu("NVIDIA H100 80GB HBM3", "9.0", "580.178.04");
  private static final Inventory TURING = Inventory.of(binary("libk.so", "sm_75"));
  private static final Inventory NO_CODE = Inventory.builder("plain.jar").build();
  private static final Fleet ONE_T4 = Fleet.of(List.of(T4));
  private static final Machine.Failure MISMATCH =
      Machine.Failure.of(Cause.DRIVER_MISMATCH, "Reboot.");

  @Test
  void likeGpusShareARowThatNamesTheirMachines() {
    Device second = T4.toBuilder().index(1).uuid("GPU-2").build();
    Fleet fleet = fleet(machine("a", T4, second), machine("b", H100), machine("c", T4));
    GateResult result = check(fleet, Policy.strict(), TURING);
    assertThat(result.rows())
        .extracting(
            row -> row.devices().machines(), row -> row.devices().gpus().size(), Row::status)
        .containsExactly(
            tuple(List.of("a", "c"), 3, Status.PASSED), tuple(List.of("b"), 1, Status.FAILED));
    assertThat(result.status().exitCode()).isEqualTo(1);
    assertThat(result)
        .isEqualTo(check(fleet, Policy.strict(), TURING))
        .isNotEqualTo(check(ONE_T4, Policy.strict(), TURING));
  }

  @Test
  void waiverHoldsForItsFileAndDeviceOnly() {
    Fleet fleet = fleet(machine("a", H100), machine("b", H100));
    Policy policy = Policy.strict().waiving("libk.so", "a");
    assertThat(check(fleet, policy, TURING).rows())
        .extracting(Row::action)
        .containsExactly(Action.WARN, Action.FAIL);
    assertThat(check(fleet, policy.waiving("libk.so", "b"), TURING).passed()).isTrue();
    assertThat(check(fleet, Policy.strict().waiving("other.so", "H100"), TURING).passed())
        .isFalse();
  }

  @Test
  void lastSettingWins() {
    Inventory ptx = Inventory.of(binary("k.so", "compute_75"));
    Fleet fleet = Fleet.of(List.of(H100));
    Policy noJit = Policy.strict().on(Outcome.JIT, Action.FAIL);
    assertThat(check(fleet, Policy.strict(), ptx).status()).isEqualTo(Status.PASSED);
    assertThat(check(fleet, noJit, ptx).status()).isEqualTo(Status.FAILED);
    assertThat(check(fleet, noJit.on(Outcome.JIT, Action.WARN, "k.so"), ptx).passed()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "BAD_INPUT, BAD_INPUT, BAD_INPUT",
    "NOT_EXAMINED, UNKNOWN, PASSED",
    "HARMLESS, PASSED, PASSED"
  })
  void unreadFileCountsUnlessItIsExcluded(Kind kind, Status strict, Status warning) {
    Inventory folder =
        TURING.toBuilder().name("dist").addUnread(Unread.of("dist/x.7z", kind, "is odd")).build();
    assertThat(check(ONE_T4, Policy.strict(), folder).status()).isEqualTo(strict);
    assertThat(check(ONE_T4, Policy.strict().on(Outcome.UNKNOWN, Action.WARN), folder).status())
        .isEqualTo(warning);

    GateResult waived = check(ONE_T4, Policy.strict().excluding("*.7z"), folder);
    assertThat(waived.passed()).isTrue();
    assertThat(waived.passedOver())
        .extracting(it -> it.location().fileName(), PassedOver::reason)
        .containsExactly(tuple("x.7z", Reason.EXCLUDED));
  }

  @Test
  void fileThatWasNotExaminedNeedsAWaiverForEveryDevice() {
    Inventory folder =
        Inventory.of(binary("k.so", "compute_75")).toBuilder()
            .addUnread(Unread.of("x.7z", Kind.NOT_EXAMINED, "is odd"))
            .build();
    Fleet fleet = Fleet.of(List.of(H100, gpu("B200", "10.0", "580.178.04")));
    assertThat(check(fleet, Policy.strict().waiving("x.7z", "H100"), folder).status())
        .isEqualTo(Status.UNKNOWN);
    assertThat(check(fleet, Policy.strict().waiving("x.7z", "*"), folder).passed()).isTrue();
  }

  @Test
  void failedMachineFailsUnlessItIsWaivedByName() {
    Fleet fleet = fleet(machine("a", T4), machine("b").toBuilder().addFailures(MISMATCH).build());
    assertThat(check(fleet, Policy.strict().on(Outcome.UNKNOWN, Action.WARN), TURING).status())
        .isEqualTo(Status.FAILED);
    assertThat(check(fleet, Policy.strict().waiving("*", "*"), TURING).status())
        .isEqualTo(Status.FAILED);
    assertThat(check(fleet, Policy.strict().waiving("libk.so", "b"), TURING).passed()).isFalse();
    assertThat(check(fleet, Policy.strict().waiving("*", "a"), TURING).passed()).isFalse();
    assertThat(check(fleet, Policy.strict().waiving("*", "b@535"), TURING).passed()).isFalse();
    assertThat(check(fleet, Policy.strict().waiving("*", "b"), TURING).passed()).isTrue();
  }

  @Test
  void machineThatSaysTooLittleOrIsDamagedNeverPasses() {
    Machine vague =
        machine("b").toBuilder()
            .addFailures(Machine.Failure.of(Cause.UNKNOWN_DEVICE, "No name."))
            .build();
    assertThat(
            check(
                    fleet(machine("a", T4), vague),
                    Policy.strict().on(Outcome.UNKNOWN, Action.WARN),
                    TURING)
                .status())
        .isEqualTo(Status.UNKNOWN);
    Fleet torn =
        ONE_T4.toBuilder().addUnread(Unread.of("fleet.json", Kind.BAD_INPUT, "is cut")).build();
    assertThat(check(torn, Policy.strict().excluding("fleet.json"), TURING).status())
        .isEqualTo(Status.BAD_INPUT);
  }

  @Test
  void nothingJudgedIsNoPass() {
    assertThat(check(ONE_T4, Policy.strict(), NO_CODE).status()).isEqualTo(Status.UNKNOWN);

    assertThat(check(ONE_T4, Policy.strict()).status()).isEqualTo(Status.UNKNOWN);
    assertThat(check(fleet(), Policy.strict(), TURING).status()).isEqualTo(Status.UNKNOWN);
    assertThat(check(ONE_T4, Policy.strict().excluding("*"), TURING).foundNothingToCheck())
        .isTrue();
  }

  @Test
  void dependencyWithoutGpuCodeIsNoNews() {
    GateResult result =
        Gate.forFleet(ONE_T4).withDependencies(List.of(NO_CODE, TURING)).check(List.of());
    assertThat(result.rows()).hasSize(1);
    assertThat(result.passed()).isTrue();
  }

  @Test
  void libraryForAnotherPlatformIsListed() {
    GpuBinary windows = binary("a.jar!/k.dll", "sm_90").toBuilder().os(HostOs.WINDOWS).build();
    GateResult result =
        check(ONE_T4, Policy.strict(), TURING.toBuilder().addBinaries(windows).build());
    assertThat(result.passed()).isTrue();
    assertThat(result.passedOver())
        .extracting(it -> it.location().parts(), PassedOver::reason)
        .containsExactly(tuple(List.of("a.jar", "k.dll"), Reason.OTHER_PLATFORM));
  }

  private static GateResult check(Fleet fleet, Policy policy, Inventory... inputs) {
    return Gate.forFleet(fleet).withPolicy(policy).check(List.of(inputs));
  }

  private static Fleet fleet(Machine... machines) {
    return Fleet.builder().addMachines(machines).build();
  }

  private static GpuBinary binary(String name, String target) {
    Image image =
        Image.of((GencodeTarget) Target.parse(target), Toolkit.of(12, 4)).toBuilder()
            .storedBytes(100)
            .build();
    return GpuBinary.builder(name)
        .addContainers(Container.builder().addImages(image).build())
        .runtime(Toolkit.of(12, 4))
        .os(HostOs.LINUX)
        .cpu(HostCpu.X86_64)
        .build();
  }

  private static Device gpu(String name, String capability, String driver) {
    return Device.builder(name, Vendor.NVIDIA)
        .addArchitectures(Architecture.parse(capability))
        .driver(DriverVersion.parse(driver))
        .os(HostOs.LINUX)
        .build();
  }

  private static Machine machine(String name, Device... gpus) {
    return Machine.builder().name(name).addDevices(gpus).build();
  }

  @ParameterizedTest
  @CsvSource({
    "k.dll,                     sm_75,  is for another operating system or processor",
    "libk_hip.so,                               gfx90a, is for another vendor's GPUs",
    "TensileLibrary_gfx90a.co,  gfx90a, is loaded only on the GPUs that it is for"
  })
  void whatIsPassedOverSaysWhy(String name, String target, String why) {
    Inventory both = TURING.toBuilder().addBinaries(library(name, "", target)).build();
    assertThat(check(ONE_T4, Policy.strict(), both).passedOver())
        .map(Object::toString)
        .singleElement()
        .asString()
        .startsWith(name + ": " + why);
  }

  @Test
  void inputWithoutKernelsIsNoNewsOnlyAsPartOfAnApplication() {
    Gate gate = Gate.forFleet(ONE_T4);
    assertThat(gate.check(List.of(TURING, NO_CODE)).status()).isEqualTo(Status.UNKNOWN);
    assertThat(gate.selfContained().check(List.of(TURING, NO_CODE)).passed()).isTrue();
    assertThat(gate.selfContained().check(List.of(NO_CODE)).status()).isEqualTo(Status.UNKNOWN);
  }

  @Test
  void otherVendorsBindingCountsUnlessItsInputHasCodeForThisOne() {
    Inventory hip = folder("hip", at("hip/libjni.so").needing("libamdhip64.so.6"));
    assertThat(check(ONE_T4, Policy.strict(), hip).status()).isEqualTo(Status.FAILED);
    assertThat(check(ONE_T4, Policy.strict(), hip, TURING).status()).isEqualTo(Status.FAILED);
    Inventory both = hip.toBuilder().addAllBinaries(TURING.binaries()).build();
    assertThat(check(ONE_T4, Policy.strict(), both).passed()).isTrue();
  }

  @Test
  void inputsAreThoseOfWhichSomethingWasJudged() {
    Inventory other = Inventory.of(binary("other.so", "sm_75"));
    assertThat(check(ONE_T4, Policy.strict().excluding("other.so"), other, TURING).inputs())
        .containsExactly("libk.so");
  }

  @Test
  void fleetOfOneFailedMachineFailsAndIsUnknownOnceThatIsWaived() {
    Fleet fleet = fleet(machine("b").toBuilder().addFailures(MISMATCH).build());
    assertThat(check(fleet, Policy.strict(), TURING).foundNothingToCheck()).isFalse();
    assertThat(check(fleet, Policy.strict().waiving("*", "b"), TURING).status())
        .isEqualTo(Status.UNKNOWN);
  }

  @Test
  void interruptEndsACheck() {
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> check(ONE_T4, Policy.strict(), TURING))
          .isInstanceOf(CancellationException.class);
    } finally {
      Thread.interrupted();
    }
  }

  @Test
  void policiesWithTheSameSettingsAreEqual() {
    Policy policy = Policy.strict().waiving("k.so", "T4").excluding("*.7z");
    assertThat(policy)
        .isEqualTo(Policy.strict().waiving("k.so", "T4").excluding("*.7z"))
        .isNotEqualTo(policy.excluding("*.rar"))
        .isNotEqualTo(policy.waiving("k.so", "H100"));
    assertThat(Policy.strict()).isNotEqualTo(Policy.strict().on(Outcome.UNKNOWN, Action.WARN));
  }

  @Test
  void resultListsWhatFailedAndWhatWasNotRead() {
    Fleet fleet = fleet(machine("a", T4), machine("b").toBuilder().addFailures(MISMATCH).build());
    Inventory odd = Inventory.of(Unread.of("x.7z", Kind.NOT_EXAMINED, "is odd"));
    GateResult result = check(fleet, Policy.strict(), TURING, odd);
    assertThat(result.failedMachines()).map(Object::toString).containsExactly("b: Reboot.");
    assertThat(result.passedOver()).map(PassedOver::explanation).containsExactly("is odd");
    assertThat(result)
        .isEqualTo(check(fleet, Policy.strict(), TURING, odd))
        .isNotEqualTo(check(fleet, Policy.strict().waiving("x.7z", "*"), TURING, odd))
        .isNotEqualTo(check(fleet, Policy.strict().waiving("*", "b"), TURING, odd));
  }

  @Test
  void hiddenGpuGetsNoRowAndKeepsItsPositionInTheFleet() {
    Device.Builder amd =
        Device.of(Architecture.parse("gfx90a")).toBuilder()
            .putEnvironment("HIP_VISIBLE_DEVICES", "1");
    Fleet fleet = fleet(machine("a", amd.index(0).build(), amd.index(1).build()), machine("b", T4));
    assertThat(check(fleet, Policy.strict(), TURING).rows())
        .flatMap(row -> row.devices().gpus())
        .map(FleetGpu::position)
        .containsExactly(1, 2);
  }
}

package dev.kernelfit.rules;

import static dev.kernelfit.rules.Given.container;
import static dev.kernelfit.rules.Given.device;
import static dev.kernelfit.rules.Given.summary;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Container;
import dev.kernelfit.core.Container.Contents;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Binaries of several containers, and hosts. */
class ContainersTest {
  private static final Container WIDE = container("sm_70 sm_80 sm_90 compute_90@12.4");
  private static final Container AMPERE = container("sm_80@12.4");

  private static GpuBinary of(Container... containers) {
    return GpuBinary.builder("lib").addContainers(containers).build();
  }

  private static Container with(Contents contents) {
    return AMPERE.toBuilder().contents(contents).build();
  }

  @Test
  void partialNamesTheKernelsThatFail() {
    Verdict verdict =
        Compat.check(of(WIDE, AMPERE.toBuilder().addKernels("gemm").build()), device("9.0"));
    assertThat(summary(verdict)).isEqualTo("PARTIAL no-image 209");
    assertThat(verdict.failingKernels()).containsExactly("gemm");
    assertThat(verdict.explanation()).contains("1 does not load", "gemm");
  }

  @Test
  void unservedContainerMattersOnlyIfItMayDefineSomething() {
    assertThat(summary(Compat.check(of(WIDE, with(Contents.NOTHING)), device("9.0"))))
        .isEqualTo("NATIVE sm_90");
    assertThat(summary(Compat.check(of(WIDE, with(Contents.UNDECODABLE)), device("9.0"))))
        .isEqualTo("UNKNOWN undecodable");
    assertThat(summary(Compat.check(of(with(Contents.NOTHING)), device("8.0"))))
        .isEqualTo("UNKNOWN no-gpu-code");
  }

  @Test
  void onlyAKnownLibraryIsJudgedByItsWidestContainers() {
    GpuBinary cublas = of(AMPERE, WIDE).toBuilder().libraryName("libcublas.so.12").build();
    assertThat(summary(Compat.check(cublas, device("9.0")))).isEqualTo("NATIVE sm_90");
    assertThat(Compat.check(cublas, device("12.0")).outcome()).isEqualTo(Outcome.UNKNOWN);
    assertThat(
            Compat.check(
                    cublas.toBuilder().libraryName("libcublas_wrapper.so").build(), device("9.0"))
                .outcome())
        .isEqualTo(Outcome.PARTIAL);
  }

  @Test
  void ptxBesideEachCubinMakesAContainerNoWider() {
    GpuBinary cusolver =
        of(WIDE, container("sm_80 sm_90 compute_80 compute_90 sm_90a@12.4")).toBuilder()
            .libraryName("libcusolver.so.11")
            .build();
    assertThat(summary(Compat.check(cusolver, device("7.5")))).isEqualTo("NATIVE sm_70");
  }

  @Test
  void knownLibraryWithNoWidestContainerIsOpen() {
    GpuBinary cufft =
        of(AMPERE, container("sm_90@12.4")).toBuilder().libraryName("libcutensor.so.2").build();
    assertThat(summary(Compat.check(cufft, device("9.0")))).isEqualTo("UNKNOWN undocumented");
  }

  @Test
  void relinkingWithoutAnObjectThatMayHoldFunctionsIsOpen() {
    GpuBinary binary =
        of(
            AMPERE.toBuilder().role(Container.Role.LINKED).build(),
            WIDE.toBuilder().role(Container.Role.RELOCATABLE).build(),
            with(Contents.NOTHING).toBuilder().role(Container.Role.RELOCATABLE).build());
    assertThat(Compat.check(binary, device("9.0")).outcome()).isEqualTo(Outcome.UNKNOWN);
    assertThat(Compat.check(binary, device("8.0")).outcome()).isEqualTo(Outcome.NATIVE);
  }

  /** cuFFT 12 embeds thousands of such containers, and works. */
  @Test
  void ltoInAHostFileIsLeftToTheRunTimeLinker() {
    GpuBinary library = of(WIDE, container("lto_75@13.0")).toBuilder().os(HostOs.LINUX).build();
    assertThat(summary(Compat.check(library, device("9.0")))).isEqualTo("NATIVE sm_90");
    assertThat(Given.noteIds(Compat.check(library, device("9.0")))).contains("not-yet-linked");
    assertThat(Compat.check(library, device("6.0")).outcome()).isEqualTo(Outcome.FAILS);
    GpuBinary onlyLto = of(container("lto_75@13.0")).toBuilder().os(HostOs.LINUX).build();
    assertThat(summary(Compat.check(onlyLto, device("9.0")))).isEqualTo("UNKNOWN not-linked");
  }

  @Test
  void hostMismatchFailsWhenBothSidesAreKnown() {
    GpuBinary x86 = of(WIDE).toBuilder().os(HostOs.LINUX).cpu(HostCpu.X86_64).build();
    Device arm = device("9.0").toBuilder().cpu(HostCpu.AARCH64).build();
    assertThat(summary(Compat.check(x86, arm))).isEqualTo("FAILS wrong-host");
    assertThat(summary(Compat.check(x86, device("9.0@windows")))).isEqualTo("FAILS wrong-host");
    assertThat(Compat.canLoad(x86, device("9.0"))).isTrue();
  }

  @Test
  void fleetVerdictsKeepTheirOwnDevices() {
    List<Device> fleet =
        List.of(device("8.0"), device("9.0"), device("8.0").toBuilder().index(7).build());
    List<Verdict> verdicts = Compat.check(of(AMPERE), fleet);
    assertThat(verdicts).extracting(Verdict::device).isEqualTo(fleet);
    assertThat(verdicts).extracting(Verdict::loads).containsExactly(true, false, true);
  }
}

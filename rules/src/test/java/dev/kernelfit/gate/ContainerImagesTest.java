package dev.kernelfit.gate;

import static dev.kernelfit.gate.Checks.first;
import static dev.kernelfit.gate.Checks.notes;
import static dev.kernelfit.gate.Checks.on;
import static dev.kernelfit.gate.Images.answer;
import static dev.kernelfit.gate.Images.check;
import static dev.kernelfit.gate.Images.code;
import static dev.kernelfit.gate.Images.config;
import static dev.kernelfit.gate.Images.gpu;
import static dev.kernelfit.gate.Images.plain;
import static dev.kernelfit.gate.LinkedFile.at;
import static dev.kernelfit.gate.LinkedFile.folder;
import static dev.kernelfit.rules.ContainerMode.LEGACY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Unread;
import dev.kernelfit.rules.ContainerMode;
import dev.kernelfit.rules.Note;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Verdict;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected answers follow the sources that docs/containers.md names. */
class ContainerImagesTest {
  private static Inventory.Builder image(String... variables) {
    return Inventory.builder("i")
        .addContainerImages(config("i", variables).addCommand("sh").build())
        .addBinaries(
            plain("i!/bin/sh").build(),
            code("i!/libk.so", "12.4", "sm_70", "sm_75", "sm_86", "sm_90").build());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cuda>=12.4                                      | H100@550.54.15 |        | NATIVE
          cuda>=12.4                                      | H100@535       | LEGACY | FAILS container-requirement
          cuda>=12.4                                      | H100@535       | CDI    | NATIVE
          cuda>=12.4                                      | H100@535       |        | UNKNOWN container-requirement
          cuda>=12.4                                      | Tesla T4@470   |        | FAILS driver-too-old 35
          cuda>=12.4                                      | Tesla T4@470   | LEGACY | FAILS container-requirement
          cuda>=12.4                                      | H100           | LEGACY | NATIVE
          cuda>=12.8 brand=nvidia,driver>=535,driver<536  | H100@535       | LEGACY | NATIVE
          cuda>=12.8 brand=nvidia,driver>=535,driver<536  | RTX 4090@535   | LEGACY | FAILS container-requirement
          cuda>=12.8 brand=nvidia,driver>=535,driver<536  | 8.9@535        | LEGACY | UNKNOWN unknown-device
          brand=tesla                                     | Tesla V100@535 | LEGACY | NATIVE
          brand=tesla                                     | Tesla T4@535   | LEGACY | FAILS container-requirement
          driver>=535.104                                 | H100@535       | LEGACY | UNKNOWN unknown-driver
          driver=535.104.05                               | H100@535       | LEGACY | UNKNOWN unknown-driver
          driver<540                                      | H100           | LEGACY | UNKNOWN unknown-driver
          driver>=535.50                                  | H100@535       | LEGACY | NATIVE
          cuda>=13.1                                      | Tesla V100     | LEGACY | UNKNOWN unknown-driver
          cuda>=20.0                                      | H100@900.10    | LEGACY | UNKNOWN unknown-driver
          arch>=8.0                                       | Tesla T4       | LEGACY | FAILS container-requirement
          cuda >= 12.0                                    | H100@550       | LEGACY | FAILS container-requirement
          """)
  void aConstraintCountsByTheMode(
      String constraint, String device, ContainerMode mode, String expected) {
    assertThat(answer(check(image("NVIDIA_REQUIRE_CUDA=" + constraint), gpu(device), mode)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          NVIDIA_REQUIRE_X=cuda>=13.0                                    | FAILS container-requirement
          NVIDIA_REQUIRE_X=cuda>=13.0 NVIDIA_DISABLE_REQUIRE=true        | NATIVE
          NVIDIA_REQUIRE_X=cuda>=13.0 NVIDIA_DISABLE_REQUIRE=yes         | FAILS container-requirement
          NVIDIA_REQUIRE_JETPACK_HOST_MOUNTS=base-only                   | NATIVE
          CUDA_VERSION=12.8.1                                            | FAILS container-requirement
          CUDA_VERSION=12.8.1 NVIDIA_REQUIRE_CUDA=                       | FAILS container-requirement
          CUDA_VERSION=12.8.1 NVIDIA_REQUIRE_CUDA=cuda>=12.0             | NATIVE
          CUDA_VERSION=12.4.1                                            | NATIVE
          CUDA_VERSION=latest                                            | FAILS container-requirement
          NVIDIA_DRIVER_CAPABILITIES=compute,utility                     | NATIVE
          NVIDIA_DRIVER_CAPABILITIES=video                               | FAILS container-requirement
          CUDA_FORCE_PTX_JIT=1                                           | FAILS jit-forced 209
          """)
  void whichVariablesCount(String variables, String expected) {
    assertThat(answer(check(image(variables.split(" ", -1)), gpu("H100@550.54.15"), LEGACY)))
        .isEqualTo(expected);
  }

  @Test
  void eachFixOfARequirementWorks() {
    Inventory.Builder image = image("NVIDIA_REQUIRE_CUDA=cuda>=12.8");
    Device device = gpu("H100@535.104.05");
    Verdict verdict = check(image, device, LEGACY).rows().get(0).verdict();
    assertThat(verdict.device()).isEqualTo(device);
    assertThat(verdict.fixes())
        .extracting(Fix::id)
        .containsExactly("update-driver", "set-variable");
    Fix.UpdateDriver update = (Fix.UpdateDriver) verdict.fixes().get(0);
    Fix.SetVariable set = (Fix.SetVariable) verdict.fixes().get(1);
    assertThat(update.minimum().branch()).isEqualTo(570);
    Device updated = device.toBuilder().driver(update.minimum()).build();
    Device disabled = device.toBuilder().putEnvironment(set.name(), set.value()).build();
    assertThat(check(image, updated, LEGACY).passed()).isTrue();
    assertThat(check(image, disabled, LEGACY).passed()).isTrue();
  }

  @Test
  void withoutAModeAFixServesBothAndNoRebuildIsPromisedTo() {
    Inventory image = image("NVIDIA_REQUIRE_CUDA=cuda>=12.8").build();
    GateResult result =
        Gate.forFleet(Fleet.of(List.of(gpu("Tesla T4@470"), gpu("H100@580"))))
            .check(List.of(image));
    Verdict old = result.rows().get(0).verdict();
    assertThat(old.fixes())
        .filteredOn(Fix.UpdateDriver.class::isInstance)
        .extracting(fix -> ((Fix.UpdateDriver) fix).minimum().branch())
        .containsExactly(570);
    assertThat(result.fleetFix(old.binary())).isEmpty();
  }

  @Test
  void anImageWithoutGpuCodeCanBeRefusedToo() {
    Inventory.Builder empty =
        Inventory.builder("i").addContainerImages(config("i", "CUDA_VERSION=13.0.0").build());
    assertThat(answer(check(empty, gpu("H100@550"), LEGACY)))
        .isEqualTo("FAILS container-requirement");
    assertThat(answer(check(empty, gpu("H100@580"), LEGACY))).isEqualTo("UNKNOWN no-gpu-code");
  }

  @ParameterizedTest
  @CsvSource({
    "app,                               '',       FAILS missing-library",
    "app,                               /opt/lib, NATIVE",
    "/usr/bin/tini -p SIGTERM -- app x, '',       FAILS missing-library",
    "dumb-init app,                     '',       FAILS missing-library",
    "tini -- start.sh app,              '',       NATIVE",
    "tini -s,                           '',       NATIVE"
  })
  void theEntryPointFindsOnlyWhatTheLoaderDoes(String command, String path, String expected) {
    Linkage needs = Linkage.builder().addNeeded("libcudart.so.12").build();
    Inventory.Builder image =
        Inventory.builder("i")
            .addContainerImages(
                config("i", "LD_LIBRARY_PATH=" + path).addCommand(command.split(" ", -1)).build())
            .addBinaries(
                code("i!/usr/bin/app", "12.4", "sm_90").linkage(needs).build(),
                plain("i!/opt/lib/libcudart.so.12").build());
    assertThat(answer(check(image, gpu("H100@550"), null))).isEqualTo(expected);
  }

  private static Inventory.Builder index() {
    return Inventory.builder("i")
        .addContainerImages(
            config("i!/amd64").build(), config("i!/arm64").cpu(HostCpu.AARCH64).build())
        .addBinaries(
            code("i!/amd64!/libk.so", "12.4", "sm_75").build(),
            code("i!/arm64!/libk.so", "12.4", "sm_87", "sm_90").cpu(HostCpu.AARCH64).build());
  }

  @ParameterizedTest
  @CsvSource({
    "Tesla T4, X86_64,  NATIVE",
    "H100,     X86_64,  FAILS no-image 209",
    "H100,     AARCH64, NATIVE",
    "Tesla T4, PPC64LE, FAILS wrong-host; FAILS wrong-host",
  })
  void eachDeviceGetsItsOwnPlatform(String name, HostCpu cpu, String expected) {
    assertThat(answer(check(index(), gpu(name).toBuilder().cpu(cpu).build(), null)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"Tesla T4, i!/amd64!/libk.so", "Orin, i!/arm64!/libk.so"})
  void aMachineOfNoNamedProcessorHasTheUsualOne(String name, String judged) {
    GateResult result = check(index(), gpu(name), null);
    assertThat(result.rows())
        .extracting(it -> it.verdict().binary().name())
        .containsExactly(judged);
    assertThat(result.rows().get(0).verdict().notes())
        .extracting(Note::id)
        .contains("platform-not-given");
  }

  @Test
  void anotherPlatformsCodeDoesNotAnswerForOneWithoutAny() {
    Inventory.Builder index =
        index().addContainerImages(config("i!/ppc64le").cpu(HostCpu.PPC64LE).build());
    assertThat(answer(check(index, gpu("Tesla T4").toBuilder().cpu(HostCpu.PPC64LE).build(), null)))
        .isEqualTo("UNKNOWN no-gpu-code");
  }

  @Test
  void aMachineThatRunsAnImageHasItsPlatform() {
    GpuBinary arm = code("i!/k.jar!/arm/libk.so", "12.4", "sm_87").cpu(HostCpu.AARCH64).build();
    GpuBinary dll = code("i!/k.jar!/k.dll", "13.0", "sm_90").os(HostOs.WINDOWS).build();
    assertThat(answer(check(image().addBinaries(arm, dll), gpu("H100@550"), null)))
        .isEqualTo("NATIVE");

    Inventory.Builder onlyArm =
        Inventory.builder("i")
            .addContainerImages(config("i").build())
            .addBinaries(code("i!/libk.so", "12.4", "sm_90").cpu(HostCpu.AARCH64).build());
    assertThat(answer(check(onlyArm, gpu("H100@550"), null))).isEqualTo("FAILS wrong-host");
  }

  @Test
  void anEntryPointForAnotherProcessorStopsTheImage() {
    Inventory.Builder image =
        image()
            .binaries(
                List.of(
                    plain("i!/bin/sh").cpu(HostCpu.AARCH64).build(),
                    code("i!/libk.so", "12.4", "sm_90").build()));
    GateResult result = check(image, gpu("H100@550"), null);
    assertThat(answer(result)).isEqualTo("FAILS wrong-host");
    assertThat(result.rows().get(0).verdict().explanation()).contains("entry point sh", "aarch64");
  }

  @ParameterizedTest
  @CsvSource({
    "libk.so,       cache/cudart.deb!/data.tar.xz!/libcudart.so.12, FAILS missing-library",
    "libk.so,       app.jar!/lib/redist.jar!/libcudart.so.12,       NATIVE",
    "k.whl!/libk.so, cudart.whl!/libcudart.so.12,                   NATIVE"
  })
  void aPackageThatWasNotInstalledMeetsNoNeed(String user, String library, String expected) {
    Linkage needs = Linkage.builder().addNeeded("libcudart.so.12").build();
    Inventory.Builder image =
        Inventory.builder("i")
            .addContainerImages(config("i").build())
            .addBinaries(
                code("i!/" + user, "12.4", "sm_90").linkage(needs).build(),
                plain("i!/" + library).build());
    assertThat(answer(check(image, gpu("H100@550"), null))).isEqualTo(expected);
  }

  @Test
  void onlyTheLibraryPathAddsToAnImage() {
    Linkage needs = Linkage.builder().addNeeded("libcudart.so.12").build();
    Inventory image =
        Inventory.builder("i")
            .addContainerImages(config("i").build())
            .addBinaries(code("i!/libk.so", "12.4", "sm_90").linkage(needs).build())
            .build();
    Inventory beside =
        Inventory.builder("lib").addBinaries(plain("lib/libcudart.so.12").build()).build();
    Gate gate = Gate.forFleet(Fleet.of(List.of(gpu("H100@550"))));
    assertThat(answer(gate.check(List.of(image, beside)))).startsWith("FAILS missing-library");
    assertThat(answer(gate.withLibraryPath(List.of(beside)).check(List.of(image))))
        .isEqualTo("NATIVE");
  }

  @ParameterizedTest
  @CsvSource({
    "libnvidia-fbc.so.1, NATIVE",
    "libnvdla_compiler.so, NATIVE",
    "libpng16.so.16, FAILS missing-library"
  })
  void anEntryPointGetsOnlyTheDriversLibrariesFromTheHost(String need, String expected) {
    Linkage needs = Linkage.builder().addNeeded(need).build();
    Inventory.Builder image =
        image().binaries(List.of(code("i!/bin/sh", "12.4", "sm_90").linkage(needs).build()));
    assertThat(answer(check(image, gpu("H100@550"), null))).isEqualTo(expected);
  }

  @Test
  void anImageOnlyForArmSaysThatItTakesTheMachineForOne() {
    Inventory.Builder arm =
        Inventory.builder("i")
            .addContainerImages(config("i").cpu(HostCpu.AARCH64).build())
            .addBinaries(code("i!/libk.so", "12.4", "sm_90").cpu(HostCpu.AARCH64).build());
    assertThat(check(arm, gpu("H100@550"), null).rows().get(0).verdict().notes())
        .extracting(Note::id)
        .containsExactly("platform-not-given");
    assertThat(check(image(), gpu("H100@550"), null).rows().get(0).verdict().notes()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"32, NATIVE", "33, FAILS container-requirement"})
  void theHookTakesAtMost32Requirements(int count, String expected) {
    String[] variables =
        IntStream.range(0, count)
            .mapToObj(i -> "NVIDIA_REQUIRE_" + i + "=cuda>=11.0")
            .toArray(String[]::new);
    assertThat(answer(check(image(variables), gpu("H100@550"), LEGACY))).isEqualTo(expected);
  }

  @Test
  void aCertainRefusalCountsBeforeADoubt() {
    Inventory.Builder image =
        image("NVIDIA_REQUIRE_A=driver>=535.104", "NVIDIA_REQUIRE_B=cuda>=12.8");
    assertThat(answer(check(image, gpu("H100@535"), LEGACY)))
        .isEqualTo("FAILS container-requirement");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          NVIDIA_REQUIRE_CUDA=driver>=535.104      | H100@535 | depends on the exact driver
          NVIDIA_REQUIRE_CUDA=brand=nvidia         | 8.9@535  | depends on the GPU's brand
          NVIDIA_DRIVER_CAPABILITIES=video         | H100@535 | lacks compute
          NVIDIA_DRIVER_CAPABILITIES=compute,sound | H100@535 | has sound
          """)
  void theAnswerNamesWhatTheHookLooksAt(String variable, String device, String fact) {
    assertThat(first(check(image(variable), gpu(device), LEGACY)).explanation()).contains(fact);
  }

  /** Branch 580, of CUDA 13.0, is the last for Volta. */
  @ParameterizedTest
  @CsvSource({
    "cuda>=12.8,    Tesla V100@535, [570]",
    "cuda>=13.0,    Tesla V100@535, [580]",
    "cuda>=13.1,    Tesla V100@535, []",
    "cuda>=13.1,    H100@535,       [590]",
    "driver<540,    H100@550,       []",
    "driver!=550.90.07, H100@550.90.07, [555]"
  })
  void theDriverOfAFixIsNewerAndSupportsTheGpu(String constraint, String device, String branches) {
    Verdict verdict = first(check(image("NVIDIA_REQUIRE_CUDA=" + constraint), gpu(device), LEGACY));
    assertThat(verdict.cause()).contains(Cause.CONTAINER_REQUIREMENT);
    assertThat(
            verdict.fixes().stream()
                .filter(Fix.UpdateDriver.class::isInstance)
                .map(fix -> ((Fix.UpdateDriver) fix).minimum().branch())
                .toList())
        .hasToString(branches);
  }

  @Test
  void anImageWithoutGpuCodeCanBeForTheWrongHostToo() {
    Inventory.Builder empty = Inventory.builder("i").addContainerImages(config("i").build());
    Device arm = gpu("H100").toBuilder().cpu(HostCpu.AARCH64).build();
    assertThat(answer(check(empty, arm, null))).isEqualTo("FAILS wrong-host");
  }

  private static Inventory withoutEntry(LinkedFile... files) {
    return folder("i", files).toBuilder().addContainerImages(config("i").build()).build();
  }

  @Test
  void aPackageThatWasNotInstalledIsNamed() {
    Inventory image =
        withoutEntry(
            at("i!/libk.so").with("sm_90").needing("libcudart.so.12"),
            at("i!/cudart.deb!/libcudart.so.12"));
    assertThat(first(on("H100").check(List.of(image))).explanation())
        .contains("i!/cudart.deb!/libcudart.so.12 is still packed");
  }

  @Test
  void aMountedLibraryFindsItsNeedsInTheImage() {
    Gate gate =
        on("H100")
            .withLibraryPath(
                List.of(folder("lib", at("lib/libcusolver.so.11").needing("libcublas.so.12"))));
    LinkedFile user = at("i!/libk.so").with("sm_90").needing("libcusolver.so.11");
    Inventory beside = folder("b", at("b/libcublas.so.12"));
    assertThat(answer(gate.check(List.of(withoutEntry(user, at("i!/opt/libcublas.so.12"))))))
        .isEqualTo("NATIVE");
    assertThat(answer(gate.check(List.of(withoutEntry(user), beside))))
        .startsWith("FAILS missing-library");
  }

  @Test
  void aMountedFolderSuppliesAPartOfAnyMinorVersion() {
    Inventory builtins = folder("lib", at("lib/libnvrtc-builtins.so.12.4"));
    Inventory image =
        withoutEntry(
            at("i!/libk.so").with("sm_90").needing("libnvrtc.so.12"), at("i!/libnvrtc.so.12"));
    assertThat(on("H100").withLibraryPath(List.of(builtins)).check(List.of(image)).passed())
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "LINUX, X86_64, WINDOWS, X86_64,  FAILS wrong-host",
    "LINUX, X86_64, LINUX,   AARCH64, FAILS wrong-host",
    "LINUX, X86_64, LINUX,   X86_64,  NATIVE",
    "LINUX, X86,    LINUX,   X86_64,  NATIVE",
    "LINUX, X86,    LINUX,   AARCH64, FAILS wrong-host",
    "     ,       , LINUX,   AARCH64, NATIVE"
  })
  void anImagesOwnPlatformCountsEvenForLooseCode(
      HostOs os, HostCpu cpu, HostOs machineOs, HostCpu machineCpu, String expected) {
    Inventory.Builder image =
        Inventory.builder("i")
            .addContainerImages(
                config("i").os(Optional.ofNullable(os)).cpu(Optional.ofNullable(cpu)).build())
            .addBinaries(
                GpuBinary.of(List.of(Target.parse("sm_90"))).toBuilder()
                    .name("i!/k.cubin")
                    .build());
    GateResult result =
        check(image, gpu("H100").toBuilder().os(machineOs).cpu(machineCpu).build(), null);
    assertThat(answer(result)).isEqualTo(expected);
    assertThat(notes(result)).doesNotContain("platform-not-given");
  }

  @Test
  void aRefusalNamesThePlatformsThatTheImageHas() {
    Device power = gpu("H100").toBuilder().cpu(HostCpu.PPC64LE).build();
    assertThat(first(check(index(), power, null)).explanation())
        .contains("linux x86_64 and linux aarch64", "ppc64le");
  }

  @Test
  void ofAnIndexLinuxIsPreferredAndAnUnknownProcessorIsForNoMachine() {
    Inventory.Builder index =
        index()
            .addContainerImages(
                config("i!/windows").os(HostOs.WINDOWS).build(),
                config("i!/s390x").cpu(Optional.empty()).build());
    assertThat(answer(check(index, gpu("Tesla T4"), null))).isEqualTo("NATIVE");
    assertThat(first(check(index, gpu("Tesla T4"), null)).assumptions().toString())
        .contains("linux x86_64; the image's other platforms are not judged");
    assertThat(answer(check(index, gpu("H100").toBuilder().cpu(HostCpu.PPC64LE).build(), null)))
        .startsWith("FAILS wrong-host");
  }

  @Test
  void imagesThatAreGivenApartAreNoIndex() {
    Inventory arm =
        Inventory.builder("arm")
            .addContainerImages(config("arm").cpu(HostCpu.AARCH64).build())
            .addBinaries(code("arm!/libk.so", "12.4", "sm_90").cpu(HostCpu.AARCH64).build())
            .build();
    Gate gate = on(gpu("H100").toBuilder().cpu(HostCpu.X86_64).build());
    assertThat(answer(gate.check(List.of(image().build(), arm))))
        .isEqualTo("NATIVE; FAILS wrong-host");
  }

  @ParameterizedTest
  @CsvSource({"HARMLESS, FAILS container-requirement", "NOT_EXAMINED, ''"})
  void anImageThatWasNotAllReadIsNotSaidToHaveNoGpuCode(Unread.Kind kind, String expected) {
    Inventory.Builder empty =
        Inventory.builder("i")
            .addContainerImages(config("i", "CUDA_VERSION=13.0.0").build())
            .addUnread(Unread.of("i!/x.7z", kind, "is odd"));
    assertThat(answer(check(empty, gpu("H100@550"), LEGACY))).isEqualTo(expected);
  }

  @Test
  void anImageWithGpuCodeNeedsNothingToStandForIt() {
    assertThat(check(image(), gpu("H100"), null).binaries())
        .map(GpuBinary::name)
        .containsExactly("i!/bin/sh", "i!/libk.so");
  }

  @Test
  void eachImageHasItsOwnEntryOnItsOwnPath() {
    Inventory index =
        Inventory.builder("i")
            .addContainerImages(config("i!/a").build(), config("i!/b", "PATH=/opt").build())
            .addBinaries(
                code("i!/a!/usr/bin/run", "12.4", "sm_90").build(),
                code("i!/a!/opt/run", "12.4", "sm_80").build(),
                code("i!/b!/opt/run", "12.4", "sm_90").build())
            .build();
    assertThat(on("H100").withEntry("run").check(List.of(index)).binaries())
        .map(GpuBinary::name)
        .containsExactly("i!/a!/usr/bin/run", "i!/b!/opt/run");
  }

  @Test
  void rocblasInAnImageGetsNoFilesFromOutside() {
    Inventory image = withoutEntry(at("i!/librocblas.so.4").with("gfx90a"));
    String file = "/rocblas/library/TensileLibrary_lazy_gfx90a.dat";
    Inventory beside = Inventory.builder("b").addDataFiles(Location.parse("b" + file)).build();
    assertThat(answer(on("gfx90a").check(List.of(image, beside))))
        .startsWith("FAILS missing-library");
    assertThat(
            answer(
                on("gfx90a")
                    .check(
                        List.of(
                            image.toBuilder().addDataFiles(Location.parse("i!" + file)).build()))))
        .isEqualTo("NATIVE");
  }

  @Test
  void aHostThatTellsOnlyItsCudaHasThatCudasBranch() {
    Device device = gpu("H100").toBuilder().cuda(Toolkit.of(12, 2)).build();
    assertThat(answer(check(image("NVIDIA_REQUIRE_CUDA=driver>=535,driver<536"), device, LEGACY)))
        .isEqualTo("NATIVE");
    assertThat(answer(check(image("NVIDIA_REQUIRE_CUDA=driver>=550"), device, LEGACY)))
        .isEqualTo("FAILS container-requirement");
  }

  /** A brand is met if the GPU is sure to have it, and unknown if its name leaves several. */
  @ParameterizedTest
  @CsvSource({
    "GRID V100-4C,     470, vcs,       UNKNOWN",
    "NVIDIA A10-24Q,   535, nvidia,    FAILS",
    "Quadro P4000,     535, quadro,    NATIVE",
    "Quadro RTX 6000,  535, quadrortx, UNKNOWN",
    "NVS 810,          535, nvs,       NATIVE",
    "GeForce RTX 4090, 535, geforce,   NATIVE",
    "TITAN RTX,        535, titan,     UNKNOWN",
    "Tesla T4,         470, nvidia,    NATIVE",
    "Tesla T4,         450, tesla,     UNKNOWN"
  })
  void theBrandIsWorkedOutFromTheName(String name, String driver, String brand, Outcome expected) {
    Device device = gpu("7.5@" + driver).toBuilder().name(name).build();
    Inventory.Builder image =
        image("NVIDIA_REQUIRE_CUDA=brand=" + brand)
            .binaries(List.of(code("i!/libk.so", "11.0", "sm_75").build()));
    assertThat(first(check(image, device, LEGACY)).outcome()).isEqualTo(expected);
  }

  @Test
  void aRefusalTellsOfTheFaultBehindIt() {
    Verdict verdict = first(check(image("NVIDIA_REQUIRE_CUDA=cuda>=12.8"), gpu("6.1@550"), LEGACY));
    assertThat(verdict.explanation()).contains("NVIDIA_REQUIRE_CUDA", "no code for 6.1");
    assertThat(verdict.minimumDriver()).isEmpty();
  }
}

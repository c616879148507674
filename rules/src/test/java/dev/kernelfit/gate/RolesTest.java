package dev.kernelfit.gate;

import static dev.kernelfit.gate.Checks.on;
import static dev.kernelfit.gate.LinkedFile.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.rules.Compat;
import dev.kernelfit.rules.Note;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Role;
import dev.kernelfit.rules.Verdict;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which files count. Each case is a real application, cut down to what decides it. */
class RolesTest {
  private static final String[] WIDE = {"sm_70", "sm_80", "sm_90"};
  private static final String CUDART = "libcudart.so.12";
  private static final String VLLM = "env/site-packages/vllm/";

  private final Inventory.Builder env = Inventory.builder("env");

  private static SoftwarePackage.Builder conda(String name) {
    return SoftwarePackage.builder(
            SoftwarePackage.Kind.CONDA,
            name,
            "1.0",
            Location.of("env/conda-meta/" + name + ".json"))
        .os(HostOs.LINUX)
        .cpu(HostCpu.X86_64);
  }

  private void install(SoftwarePackage.Builder metadata, LinkedFile... files) {
    SoftwarePackage owner = metadata.build();
    env.addPackages(owner);
    Stream.of(files)
        .map(LinkedFile::build)
        .forEach(it -> env.addBinaries(it).putOwners(it.location(), owner));
  }

  private void add(LinkedFile... files) {
    Stream.of(files).map(LinkedFile::build).forEach(env::addBinaries);
  }

  private Outcome outcome(String gpu) {
    return Compat.check(env.build(), Images.gpu(gpu)).outcome();
  }

  private GateResult check(Gate gate) {
    return gate.check(List.of(env.build()));
  }

  private static Gate onHost(HostCpu cpu) {
    return on(Images.gpu("9.0@580").toBuilder().os(HostOs.LINUX).cpu(cpu).build());
  }

  /** The shape of the recorded program "dispatching", which ran on an H100. */
  @ParameterizedTest
  @CsvSource({
    "sm_90 + sm_100a,                          9.0,  NATIVE",
    "sm_90 + sm_100a,                          10.0, PARTIAL",
    "sm_90 + sm_100,                           9.0,  PARTIAL",
    "sm_80 sm_90 sm_100 + sm_90a,              8.0,  NATIVE",
    "sm_80 sm_90 sm_100 + sm_90a,              10.0, PARTIAL",
    "sm_80 sm_90 sm_100 + sm_90a + sm_100a,    10.0, NATIVE",
    "sm_70 sm_80 sm_90 + sm_80 sm_90,          7.5,  PARTIAL",
    "sm_70 sm_80 sm_90 + sm_80 sm_90 + sm_90,  7.5,  NATIVE",
    "sm_70 sm_80 compute_80 + sm_100a,         9.0,  PARTIAL"
  })
  void kernelsForOtherGpusAreExcusedBesideGeneralMachineCode(
      String containers, String gpu, Outcome expected) {
    GpuBinary.Builder binary = GpuBinary.builder("libk.so");
    for (String targets : containers.split(" \\+ ", -1)) {
      binary.addAllContainers(
          GpuBinary.of(
                  Stream.of(targets.split(" ", -1)).map(Target::parse).toList(), Toolkit.of(12, 9))
              .containers());
    }
    Row row = on(gpu + "@580").check(List.of(Inventory.of(binary.build()))).rows().get(0);

    assertThat(row.verdict().outcome()).isEqualTo(expected);
    assertThat(row.verdict().role()).isEqualTo(expected.loads() ? Role.SPECIALISED : Role.REQUIRED);
    assertThat(row.action()).isEqualTo(expected.loads() ? Action.WARN : Action.FAIL);
  }

  @Test
  void aModuleForOneFamilyIsExcusedByItsOwnPackageOnly() {
    install(
        conda("vllm"),
        at(VLLM + "_C.abi3.so").with(WIDE),
        at(VLLM + "_flashmla_C.abi3.so").with("sm_90a"));
    assertThat(outcome("8.0@580")).isEqualTo(Outcome.NATIVE);
    assertThat(Compat.check(env.build(), Images.gpu("8.0@580")).warnings())
        .map(Verdict::role)
        .containsExactly(Role.SPECIALISED);
    assertThat(outcome("6.0@580")).isEqualTo(Outcome.FAILS);

    install(conda("other"), at("env/site-packages/other/_C.so").with("sm_90a"));
    assertThat(outcome("8.0@580")).isEqualTo(Outcome.FAILS);
  }

  @Test
  void aPackageThatLacksOnePlainModuleIsPartialEvenAsADependency() {
    install(
        conda("libtorch").isOnlyDependency(true).addDependencies("cuda-cudart"),
        at("env/lib/libtorch_cuda.so").with(WIDE),
        at("env/lib/libtorch_cuda_linalg.so").with("sm_80", "sm_90"));

    assertThat(outcome("7.5@580")).isEqualTo(Outcome.PARTIAL);
    assertThat(check(on("7.5@580")).packages())
        .map(PackageRow::outcome, PackageRow::action)
        .containsExactly(tuple(Outcome.PARTIAL, Action.FAIL));
  }

  @Test
  void partialIsNotAcceptedWhereTheGeneralCodeFails() {
    GpuBinary small = at("env/_C.so").with("sm_60").build();
    env.addBinaries(
        at("env/_C.so").with(WIDE).build().toBuilder()
            .addAllContainers(small.containers())
            .build());
    Policy accepting = Policy.strict().on(Outcome.PARTIAL, Action.PASS);

    assertThat(check(on("6.0@580").withPolicy(accepting)).status()).isEqualTo(Status.FAILED);
    assertThat(check(on("8.0@580").withPolicy(accepting)).status()).isEqualTo(Status.PASSED);
  }

  @ParameterizedTest
  @CsvSource({
    "lib/libcupti.so.10.2,             lib/libcupti.so.12.9,             NATIVE",
    "lib/libcupti.so.12.9,             lib/libcupti.so.10.2,             FAILS",
    "cuda_v11/libggml-cuda.so,         cuda_v12/libggml-cuda.so,         NATIVE",
    "libbitsandbytes_cuda118.so,       libbitsandbytes_cuda128.so,       NATIVE",
    "libk_sm75.so,                     libk_sm90.so,                     NATIVE",
    "torch26-cxx98-cu118/_ops.abi3.so, torch27-cxx11-cu126/_ops.abi3.so, NATIVE",
    "build/torch26-cxx98-cu118-x86_64-linux/activation/_activation_be5bedb_dirty.abi3.so,"
        + "build/torch28-cxx11-cu128-x86_64-linux/activation/_activation_320b408.abi3.so, NATIVE",
    "build/torch28-cxx11-cu126-x86_64-linux/_activation_20250917153858.abi3.so,"
        + "build/torch210-cxx11-cu130-x86_64-linux/_activation_cuda_5e1630d.abi3.so, NATIVE",
    "a/libk.so,                        b/libk.so,                        FAILS",
    "libmodel1.so,                     libmodel2.so,                     FAILS"
  })
  void ofBuildsOfOneLibraryTheNewestCounts(String withoutCode, String withCode, Outcome expected) {
    add(at("env/" + withoutCode).with("sm_75"), at("env/" + withCode).with("sm_90"));

    assertThat(outcome("9.0@580")).isEqualTo(expected);
  }

  @Test
  void anOldBuildCountsIfAFileLinksToIt() {
    add(
        at("env/libk.so.1").with("sm_75"),
        at("env/libk.so.2").with("sm_90"),
        at("env/run").needing("libk.so.1"));

    assertThat(outcome("9.0@580")).isEqualTo(Outcome.FAILS);
  }

  /** node-llama-cpp takes its fallback only if the first build finds no GPU. */
  @Test
  void aFallbackServesOnlyWhereTheFirstBuildDoesNotStart() {
    env.addBinaries(
        Images.code("env/linux-x64-cuda/libggml-cuda.so", "13.1", "sm_89", "compute_80").build(),
        Images.code("env/linux-x64-cuda-ext/fallback/libggml-cuda.so", "12.4", "sm_80", "sm_89")
            .build());

    assertThat(outcome("8.9@550")).isEqualTo(Outcome.NATIVE);
    assertThat(outcome("8.0@580")).isEqualTo(Outcome.FAILS);
  }

  @Test
  void aFileStandsInOnlyForItsCounterpart() {
    add(
        at("env/x64/libk.so").with(WIDE),
        at("env/x64/libmodel.so").with(WIDE),
        at("env/tool/target/libk.so").on(HostCpu.AARCH64).with(WIDE));

    assertThat(check(onHost(HostCpu.X86_64)).status()).isEqualTo(Status.PASSED);
    assertThat(check(onHost(HostCpu.AARCH64)).rows())
        .filteredOn(row -> row.action() == Action.FAIL)
        .map(row -> row.verdict().binary().name())
        .containsExactly("env/x64/libmodel.so");
  }

  @Test
  void aPackagesPlatformDecidesOverItsStrayFiles() {
    install(
        conda("nsight-compute"),
        at("env/x64/libinjection.so").with(WIDE),
        at("env/a64/libinjection.so").on(HostCpu.AARCH64).with(WIDE),
        at("env/other/libtegra.so").on(HostCpu.AARCH64).with(WIDE));

    assertThat(check(onHost(HostCpu.X86_64)).status()).isEqualTo(Status.PASSED);
    assertThat(check(onHost(HostCpu.AARCH64)).status()).isEqualTo(Status.FAILED);
  }

  @Test
  void theOtherVendorsSideTakesItsLibrariesWithIt() {
    add(
        at("env/libOpenMMCUDA.so").needing("libcufft.so.11"),
        at("env/libOpenMMHIP.so").needing("libamdhip64.so.6"),
        at("env/libcufft.so.11").with(WIDE));

    assertThat(check(on("gfx942")).status()).isEqualTo(Status.PASSED);
  }

  @ParameterizedTest
  @CsvSource({
    "true,  lib/ucc/libucc_ec_cuda.so, libgcc,      PASSED",
    "false, lib/ucc/libucc_ec_cuda.so, libgcc,      FAILED",
    "true,  lib/ucc/libucc_ec_cuda.so, cuda-cudart, FAILED",
    // Its kernels are for NVLS, which only 9.0 and later have.
    "false, lib/ucc/libucc_tl_cuda.so, libgcc,      PASSED",
    "true,  site-packages/k/_C.so,     libgcc,      FAILED"
  })
  void aPlugInOfADependencyOnlyWarns(
      boolean isOnlyDependency, String file, String dependency, Status expected) {
    install(conda("gromacs"), at("env/lib/libgromacs.so").with(WIDE));
    install(
        conda("ucc").isOnlyDependency(isOnlyDependency).addDependencies(dependency),
        at("env/" + file).with("sm_90"));

    assertThat(check(on("8.0@580")).status()).isEqualTo(expected);
  }

  @Test
  void aMissingLibraryWarnsOnlyIfItsPackageDoesWithoutIt() {
    install(conda("gromacs"), at("env/lib/libgromacs.so").with(WIDE));
    install(
        conda("ucx").addOptionalDependencies("cuda-cudart"),
        at("env/lib/ucx/libuct_cuda.so").with(WIDE).needing(CUDART));
    assertThat(check(on("8.0@580").selfContained()).status()).isEqualTo(Status.PASSED);

    install(
        conda("openmm").addDependencies("cuda-nvrtc"),
        at("env/lib/plugins/libOpenMMCUDA.so").needing("libnvrtc.so.12"));
    assertThat(check(on("8.0@580").selfContained()).status()).isEqualTo(Status.FAILED);
  }

  @Test
  void aVendorsLibraryCarriesNoPass() {
    add(
        at("env/libOpenMMCUDA.so").needing("libnvrtc.so.12", "libcufft.so.11"),
        at("env/libcufft.so.11").with(WIDE));

    assertThat(check(on("8.0@580").selfContained()).status()).isEqualTo(Status.FAILED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "env/root/.triton/cache/x/add.cubin",
        "env/cache/k/add.cubin",
        "env/pkgs/k-1.0/lib/libk.so",
        "env/usr/lib/libnvoptix.so.580.178.04"
      })
  void cachesAndTheDriversFilesDoNotCount(String file) {
    add(at("env/libgood.so").with(WIDE), at(file).with("sm_100"));
    env.addDataFiles(Location.of("env/cache/k/__grp__add.json"), Location.of("env/pkgs/urls.txt"));

    assertThat(outcome("8.0@580")).isEqualTo(Outcome.NATIVE);
  }

  /** PyTorch ran on an H100 with the PTX compiler turned off, though cuFile has only compute_86. */
  @Test
  void kernelsOfAFeatureDoNotCount() {
    add(
        at("env/libtorch_cuda.so").with(WIDE).needing("libcufile.so.0"),
        at("env/libcufile.so.0").with("compute_86"));
    Device device =
        Images.gpu("9.0@580").toBuilder().putEnvironment("CUDA_DISABLE_PTX_JIT", "1").build();

    assertThat(outcome("9.0@580")).isEqualTo(Outcome.NATIVE);
    assertThat(Compat.canLoad(env.build(), device)).isTrue();
  }

  @Test
  void aNamedPackageBringsItsDependenciesAndNoOthers() {
    install(conda("My_App").addDependencies("libk"), at("env/lib/libapp.so").with(WIDE));
    install(conda("libk").addDependencies("cuda-cudart"), at("env/lib/libk.so").with("sm_80"));
    install(conda("other"), at("env/lib/libother.so").with("sm_100"));

    assertThat(check(on("8.0@580").withPackage("my-app")).status()).isEqualTo(Status.PASSED);
    assertThat(check(on("9.0@580").withPackage("my-app")).status()).isEqualTo(Status.FAILED);
    assertThat(check(on("8.0@580").withPackage("my-app").withPackage("other")).status())
        .isEqualTo(Status.FAILED);
    assertThatThrownBy(() -> check(on("8.0").withPackage("app")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("My_App");
  }

  @Test
  void everyEntryIsJudged() {
    add(
        at("env/bin/a").with("sm_80"),
        at("env/bin/b").with("sm_90"),
        at("env/bin/c").with("sm_80"));

    assertThat(Images.answer(check(on("8.0@580").withEntry("a").withEntry("b"))))
        .isEqualTo("NATIVE; FAILS no-image 209");
  }

  @Test
  void withoutGuessesAYesNeedsTheDriverAndEveryLibrary() {
    Policy policy = Policy.strict().withoutGuesses();
    add(at("env/libk.so").with(WIDE));
    assertThat(check(on("8.0@580").withPolicy(policy)).status()).isEqualTo(Status.PASSED);
    assertThat(check(on("8.0").withPolicy(policy)).status()).isEqualTo(Status.UNKNOWN);

    add(at("env/libblas.so").with(WIDE).needing("libcublas.so.12"));
    assertThat(check(on("8.0@580")).status()).isEqualTo(Status.PASSED);
    assertThat(check(on("8.0@580").withPolicy(policy)).status()).isEqualTo(Status.UNKNOWN);
    assertThat(check(on("6.0@580").withPolicy(policy)).status()).isEqualTo(Status.FAILED);
  }

  @Test
  void aFixNamesThePackageOfSomeoneElsesFile() {
    install(conda("xformers"), at("env/site-packages/xformers/_C.so").with("sm_80"));

    assertThat(Compat.check(env.build(), Images.gpu("9.0@580")).fixes())
        .isNotEmpty()
        .allSatisfy(
            fix -> assertThat(fix.toString()).contains("xformers 1.0").doesNotContain("Rebuild"));
  }

  @Test
  void aFileOnlyForArmSaysThatItTakesTheMachineForOne() {
    add(at("env/a64/libk.so").on(HostCpu.AARCH64).with(WIDE));
    assertThat(Compat.check(env.build(), Images.gpu("9.0@580")).notes())
        .map(Note::id)
        .containsExactly("platform-not-given");

    add(at("env/x64/libk.so").with(WIDE));
    assertThat(Compat.check(env.build(), Images.gpu("9.0@580")).notes()).isEmpty();
  }
}

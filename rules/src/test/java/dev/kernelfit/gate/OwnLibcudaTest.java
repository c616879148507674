package dev.kernelfit.gate;

import static dev.kernelfit.gate.Checks.first;
import static dev.kernelfit.gate.Checks.fixes;
import static dev.kernelfit.gate.Checks.notes;
import static dev.kernelfit.gate.Checks.on;
import static dev.kernelfit.gate.Images.COMPAT_12_9;
import static dev.kernelfit.gate.Images.STUB;
import static dev.kernelfit.gate.Images.answer;
import static dev.kernelfit.gate.Images.check;
import static dev.kernelfit.gate.Images.code;
import static dev.kernelfit.gate.Images.config;
import static dev.kernelfit.gate.Images.gpu;
import static dev.kernelfit.gate.Images.libcuda;
import static dev.kernelfit.gate.Images.plain;
import static dev.kernelfit.gate.LinkedFile.at;
import static dev.kernelfit.gate.LinkedFile.folder;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverLibrary;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.rules.ContainerMode;
import dev.kernelfit.rules.Note;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Verdict;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A libcuda among the inputs. The expected answers follow the sources in docs/containers.md. */
class OwnLibcudaTest {
  private static final String CUDA = "i!/usr/local/cuda-12.9/";

  /** Laid out as NVIDIA's images are. Its PTX needs a libcuda of CUDA 12.9. */
  private static Inventory.Builder official(
      DriverLibrary compat, String path, String... configured) {
    return Inventory.builder("i")
        .addContainerImages(
            config("i", "LD_LIBRARY_PATH=" + path).addLoaderFolders(configured).build())
        .addBinaries(
            code("i!/app/libk.so", "12.9", "compute_70").build(),
            libcuda(CUDA + "compat/libcuda.so.575.57.08", compat),
            libcuda(CUDA + "lib64/stubs/libcuda.so", STUB))
        .putLinkTargets(Location.parse("i!/usr/local/cuda"), "/etc/alternatives/cuda")
        .putLinkTargets(Location.parse("i!/etc/alternatives/cuda"), "/usr/local/cuda-12.9")
        .putLinkTargets(Location.parse(CUDA + "compat/libcuda.so.1"), "libcuda.so.575.57.08");
  }

  @ParameterizedTest
  @CsvSource({
    "H100@580.65.06,     ,       JIT",
    "RTX 4090@575.51.03, ,       JIT",
    "RTX 4090,           ,       JIT",
    "H100@535.104.05,    ,       JIT",
    "RTX A6000@550,      ,       JIT",
    "RTX 4090@550,       ,       FAILS driver-mismatch 804",
    "8.9@550,            ,       UNKNOWN unknown-device",
    "H100@545,           LEGACY, FAILS driver-mismatch 803",
    "H100@545,           CDI,    FAILS ptx-too-new 222",
  })
  void theToolkitLoadsThePackageOverAnOlderBranch(
      String device, ContainerMode mode, String expected) {
    assertThat(answer(check(official(COMPAT_12_9, "/usr/local/cuda/lib64"), gpu(device), mode)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "H100@580.178.04,    FAILS driver-mismatch 803",
    "RTX 4090@580,       FAILS driver-mismatch 803",
    "H100@575.64.03,     FAILS driver-mismatch 803",
    "H100@575,           UNKNOWN unknown-driver",
    "H100,               UNKNOWN unknown-driver",
    "RTX 4090@575.57.08, JIT",
    "H100@550,           JIT",
    "RTX 4090@550,       FAILS driver-mismatch 804",
  })
  void anImageMayForceIt(String device, String expected) {
    String folder = "/usr/local/cuda/compat";
    assertThat(answer(check(official(COMPAT_12_9, folder), gpu(device), null))).isEqualTo(expected);
    assertThat(answer(check(official(COMPAT_12_9, "", folder), gpu(device), null)))
        .isEqualTo(expected);
  }

  @Test
  void aVerdictSaysWhoseLibcudaItRestsOn() {
    Verdict verdict =
        check(official(COMPAT_12_9, ""), gpu("H100@550"), null).rows().get(0).verdict();
    assertThat(verdict.device()).isEqualTo(gpu("H100@550"));
    assertThat(verdict.notes()).extracting(Note::id).containsExactly("own-libcuda");
  }

  @Test
  void theNoteWinsOverTheTableWhichServesWithoutOne() {
    DriverLibrary listing545 =
        DriverLibrary.builder().from(COMPAT_12_9).addHostBranches(545).build();
    DriverLibrary silent = DriverLibrary.builder().build();
    assertThat(answer(check(official(listing545, ""), gpu("H100@545"), null))).isEqualTo("JIT");
    assertThat(answer(check(official(silent, ""), gpu("H100@550"), null))).isEqualTo("JIT");
    assertThat(check(official(silent, ""), gpu("H100@545"), null).passed()).isFalse();
  }

  @Test
  void aStubCountsOnlyWhereItIsFoundUnderItsSoname() {
    String stubs = "/usr/local/cuda/lib64/stubs";
    Inventory.Builder linked =
        official(COMPAT_12_9, stubs)
            .putLinkTargets(Location.parse(CUDA + "lib64/stubs/libcuda.so.1"), "libcuda.so");
    Inventory.Builder late = official(COMPAT_12_9, "", "/usr/lib/x86_64-linux-gnu", stubs);
    assertThat(answer(check(official(COMPAT_12_9, stubs), gpu("H100"), null))).isEqualTo("JIT");
    assertThat(answer(check(late, gpu("H100"), null))).isEqualTo("JIT");
    assertThat(answer(check(linked, gpu("H100"), null))).isEqualTo("FAILS no-driver 34");
    assertThat(answer(check(official(COMPAT_12_9, "", stubs), gpu("H100"), null)))
        .isEqualTo("FAILS no-driver 34");
  }

  @ParameterizedTest
  @CsvSource({
    "libcuda.so.1,    true,  FAILS no-driver 34",
    "libc.so.6,       true,  FAILS no-driver 34",
    "libcudart.so.12, true,  NATIVE",
    "libcudart.so.12, false, FAILS no-driver 34",
  })
  void outsideImagesThePathsOfWhatOpensItCount(String need, boolean isRunpath, String expected) {
    Linkage.Builder linkage = Linkage.builder().addNeeded(need);
    List<String> folders = List.of("$ORIGIN/stubs", "$ORIGIN");
    Inventory.Builder folder =
        Inventory.builder("a")
            .addBinaries(
                code("a/libk.so", "12.4", "sm_90")
                    .linkage(
                        (isRunpath ? linkage.runpath(folders) : linkage.rpath(folders)).build())
                    .build(),
                plain("a/libcudart.so.12").libraryName("libcudart.so.12").build(),
                libcuda("a/stubs/libcuda.so.1", STUB));
    assertThat(answer(check(folder, gpu("H100"), null))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"/usr/lib, FAILS no-driver 34", "/usr/lib/x86_64-linux-gnu, JIT"})
  void onlyTheFolderThatTheDriverIsMountedInComesBeforeAStub(String first, String expected) {
    Inventory.Builder image =
        official(COMPAT_12_9, first + ":/usr/local/cuda/lib64/stubs")
            .putLinkTargets(Location.parse(CUDA + "lib64/stubs/libcuda.so.1"), "libcuda.so");
    assertThat(answer(check(image, gpu("H100"), null))).isEqualTo(expected);
  }

  @Test
  void soDoesTheLibraryPath() {
    Inventory app = Inventory.of(code("libk.so", "12.4", "sm_90").build());
    Inventory stubs =
        Inventory.builder("stubs").addBinaries(libcuda("stubs/libcuda.so.1", STUB)).build();
    Gate gate = Gate.forFleet(Fleet.of(List.of(gpu("H100"))));
    assertThat(answer(gate.withLibraryPath(List.of(stubs)).check(List.of(app))))
        .isEqualTo("FAILS no-driver 34");
  }

  private static Inventory.Builder forced(String fileName, DriverLibrary library, String target) {
    return Inventory.builder("i")
        .addContainerImages(config("i").addLoaderFolders("/compat").build())
        .addBinaries(
            code("i!/libk.so", "12.4", target).build(), libcuda("i!/compat/" + fileName, library));
  }

  /** CUDA 12.9 came with branch 575. */
  @ParameterizedTest
  @CsvSource({
    "true,  H100@550,       NATIVE",
    "true,  H100@575.51.03, UNKNOWN unknown-driver",
    "true,  H100@580,       FAILS driver-mismatch 803",
    "false, H100@550,       UNKNOWN unknown-driver"
  })
  void withoutAVersionInItsNameOnlyItsNoteTellsItsBranch(
      boolean hasNote, String device, String expected) {
    DriverLibrary library = hasNote ? COMPAT_12_9 : DriverLibrary.builder().build();
    assertThat(answer(check(forced("libcuda.so.1", library, "sm_90"), gpu(device), null)))
        .isEqualTo(expected);
  }

  @Test
  void aJetsonMountsItsOwnOverAnyButAStubOrAPackage() {
    Device orin = gpu("Orin");
    DriverLibrary driver = DriverLibrary.builder().build();
    DriverLibrary compat = DriverLibrary.builder().cuda(Toolkit.of(12, 9)).build();
    GateResult mounted = check(forced("libcuda.so.1", driver, "sm_87"), orin, null);
    assertThat(answer(mounted)).isEqualTo("NATIVE");
    assertThat(notes(mounted)).doesNotContain("own-libcuda");
    assertThat(notes(check(forced("libcuda.so.1", compat, "sm_87"), orin, null)))
        .contains("own-libcuda");
    assertThat(answer(check(forced("libcuda.so.1", STUB, "sm_87"), orin, null)))
        .isEqualTo("FAILS no-driver 34");
  }

  @Test
  void aNewerDriverIsAFixOnlyIfItStopsTheToolkitFromLoadingThePackage() {
    GateResult loaded = check(official(COMPAT_12_9, ""), gpu("RTX 4090@550"), null);
    assertThat(first(loaded).explanation())
        .contains("container toolkit loads " + CUDA + "compat/", "GeForce");
    assertThat(first(loaded).fixes().toString()).contains("Remove the cuda-compat package");
    assertThat(first(loaded).minimumDriver()).contains(DriverVersion.parse("575.57.08"));

    GateResult forced =
        check(forced("libcuda.so.575.57.08", COMPAT_12_9, "sm_89"), gpu("RTX 4090@550"), null);
    assertThat(first(forced).explanation()).contains("The loader takes i!/compat/", "GeForce");
    assertThat(fixes(forced)).containsExactly("use-host-libcuda");
    assertThat(first(forced).minimumDriver()).isEmpty();
  }

  /** Branch 580 is the last for Pascal. */
  @ParameterizedTest
  @CsvSource({"580.95.05, true", "590.44.01, false"})
  void andOnlyIfThatDriverSupportsTheGpu(String version, boolean isOffered) {
    Inventory.Builder image =
        Inventory.builder("i")
            .addContainerImages(config("i").build())
            .addBinaries(
                code("i!/libk.so", "12.4", "sm_61").build(),
                libcuda(
                    "i!/usr/local/cuda/compat/libcuda.so." + version,
                    DriverLibrary.builder().build()));
    GateResult result = check(image, gpu("GTX 1080@550"), ContainerMode.LEGACY);
    assertThat(answer(result)).isEqualTo("FAILS driver-mismatch 804");
    assertThat(fixes(result).contains("update-driver")).isEqualTo(isOffered);
  }

  @Test
  void theToolkitsPackageComesBeforeLdSoConfButAfterTheLibraryPath() {
    String stubs = "/usr/local/cuda/lib64/stubs";
    Inventory.Builder onPath =
        official(COMPAT_12_9, stubs)
            .putLinkTargets(Location.parse(CUDA + "lib64/stubs/libcuda.so.1"), "libcuda.so");
    assertThat(answer(check(official(COMPAT_12_9, "", stubs), gpu("H100@550"), null)))
        .isEqualTo("JIT");
    assertThat(answer(check(onPath, gpu("H100@550"), null))).isEqualTo("FAILS no-driver 34");
  }

  @Test
  void withoutAModeAnAnswerHoldsUnderBoth() {
    Verdict twice = first(check(official(COMPAT_12_9, ""), gpu("H100@545"), null));
    assertThat(twice.cause()).contains(Cause.PTX_TOO_NEW);
    assertThat(twice.explanation())
        .contains("In legacy mode it fails", "is for the driver branches");

    Inventory.Builder cubins =
        Inventory.builder("i")
            .addContainerImages(config("i").build())
            .addBinaries(
                code("i!/libk.so", "12.4", "sm_90").build(),
                libcuda("i!/usr/local/cuda/compat/libcuda.so.575.57.08", COMPAT_12_9));
    Verdict once = first(check(cubins, gpu("H100@545"), null));
    assertThat(once.outcome()).isEqualTo(Outcome.UNKNOWN);
    assertThat(once.explanation()).contains("In legacy mode it fails");
  }

  @ParameterizedTest
  @CsvSource({"libcuda.so.1, FAILS no-driver 34", "libc.so.6, UNKNOWN no-gpu-code"})
  void aStubStopsAProgramWithoutKernelsOnlyIfThatLinksToIt(String need, String expected) {
    Linkage linkage = Linkage.builder().addNeeded(need).addRunpath("$ORIGIN/stubs").build();
    Inventory app =
        Inventory.builder("a")
            .addBinaries(
                plain("a/run").linkage(linkage).build(), libcuda("a/stubs/libcuda.so.1", STUB))
            .build();
    assertThat(answer(on("H100").withEntry("run").check(List.of(app)))).isEqualTo(expected);
  }

  @Test
  void noFixForTheFleetIsPlannedOverIt() {
    GateResult result =
        Gate.forFleet(Fleet.of(List.of(gpu("H100@550"), gpu("Tesla T4@550"))))
            .check(List.of(forced("libcuda.so.575.57.08", COMPAT_12_9, "sm_90").build()));
    assertThat(answer(result)).isEqualTo("NATIVE; FAILS no-image 209");
    assertThat(result.fleetFix(first(result).binary())).isEmpty();
  }

  /** Only one file's RUNPATH has the stub. A runtime that is not linked in opens libcuda itself. */
  @ParameterizedTest
  @CsvSource({
    "libcudart.so.12, libcudart.so.12, FAILS no-driver 34",
    "libcudart.so.12, libk.so,         NATIVE",
    "libcudart.so.13, libk.so,         NATIVE",
    "libc.so.6,       libk.so,         FAILS no-driver 34",
    "libc.so.6,       run,             NATIVE"
  })
  void inAProgramTheRunpathOfWhatOpensItCounts(String need, String withStubs, String expected) {
    UnaryOperator<String> path = name -> name.equals(withStubs) ? "$ORIGIN/stubs" : "/none";
    Inventory app =
        folder(
                "a",
                at("a/run").needing("libk.so").runpath(path.apply("run"), "$ORIGIN"),
                at("a/libk.so")
                    .with("sm_90")
                    .needing(need)
                    .runpath(path.apply("libk.so"), "$ORIGIN"),
                at("a/libcudart.so.12").runpath(path.apply("libcudart.so.12")))
            .toBuilder()
            .addBinaries(libcuda("a/stubs/libcuda.so.1", STUB))
            .build();
    assertThat(answer(on("H100").withEntry("run").check(List.of(app)))).endsWith(expected);
  }

  @Test
  void theToolkitLoadsNoPackageFromAnotherFolder() {
    Inventory.Builder image =
        Inventory.builder("i")
            .addContainerImages(config("i").build())
            .addBinaries(
                code("i!/libk.so", "12.4", "sm_89").build(),
                libcuda("i!/opt/compat/libcuda.so.575.57.08", COMPAT_12_9),
                plain("i!/usr/local/cuda/compat/libcuda.so.575.57.08").build());
    assertThat(answer(check(image, gpu("RTX 4090@550"), null))).isEqualTo("NATIVE");
  }
}

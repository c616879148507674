package dev.kernelfit.gate;

import static dev.kernelfit.gate.Checks.first;
import static dev.kernelfit.gate.Checks.on;
import static dev.kernelfit.gate.Checks.run;
import static dev.kernelfit.gate.Images.answer;
import static dev.kernelfit.gate.LinkedFile.at;
import static dev.kernelfit.gate.LinkedFile.folder;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.RocmVersion;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.rules.Verdict;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What ROCm's libraries need beyond their code, by the rules of docs/libraries.md. */
class RocmLibrariesTest {
  private static final String LAZY = "/rocblas/library/TensileLibrary_lazy_";

  private static List<Inventory> rocblas(String... dataFiles) {
    LinkedFile library = at("app/a/librocblas.so.4").with("gfx90a", "gfx942");
    return List.of(
        folder("app", library).toBuilder()
            .dataFiles(Stream.of(dataFiles).map(Location::parse).toList())
            .build());
  }

  @Test
  void onlyTheRuntimesNumberIsThatOfRocmAndOnlyRocblasHasDataFiles() {
    Device rocm6 =
        Device.of(Architecture.parse("gfx90a")).toBuilder().rocm(RocmVersion.of(6, 2)).build();
    LinkedFile file = at("app/libk.so").with("gfx90a");

    assertThat(answer(run(on(rocm6).selfContained(), file))).isEqualTo("NATIVE");
    assertThat(answer(run(on(rocm6), file.needing("librocblas.so.4")))).isEqualTo("NATIVE");
  }

  @Test
  void rocblasReadsTheNearestFolder() {
    List<Inventory> two = rocblas("app/a/lib" + LAZY + "gfx942.dat", "app/b" + LAZY + "gfx90a.dat");
    List<Inventory> moved = rocblas("app/a/conda-meta/history", "app/b" + LAZY + "gfx90a.dat");

    Verdict verdict = first(on("gfx90a").check(two));
    assertThat(verdict.cause()).contains(Cause.MISSING_LIBRARY);
    assertThat(verdict.explanation()).contains("lazy_gfx90a.dat", "only for gfx942");
    assertThat(on("gfx90a").selfContained().check(moved).passed()).isTrue();
  }

  @Test
  void aGpuThatMayHaveAProcessorWithAFileIsUnknown() {
    Device either =
        Device.builder("Instinct", Vendor.AMD)
            .addArchitectures(Architecture.parse("gfx90a"), Architecture.parse("gfx942"))
            .build();

    assertThat(answer(on(either).check(rocblas("app/a" + LAZY + "gfx942.dat"))))
        .isEqualTo("UNKNOWN unknown-device");
  }

  @ParameterizedTest
  @CsvSource({"5.7, driver-too-old", "6.2,", "7.0, missing-library"})
  void theHipRuntimeMustBeOfTheMachinesRocmUnlessItIsBrought(String rocm, String cause) {
    Gate gate =
        on(
            Device.of(Architecture.parse("gfx90a")).toBuilder()
                .rocm(RocmVersion.parse(rocm))
                .build());
    LinkedFile file = at("app/libk.so").with("gfx90a").needing("libamdhip64.so.6");

    assertThat(first(run(gate, file)).cause().map(Cause::id).orElse(null)).isEqualTo(cause);
    assertThat(run(gate, file, at("app/libamdhip64.so.6")).passed()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "rocblas/library/TensileLibrary_lazy_gfx1010.dat, true, true",
    "rocblas/library/gfx1010/TensileLibrary_gfx1010.dat, true, true",
    "rocblas/library/TensileLibrary.dat, true, true",
    "rocblas/library/TensileLibrary_lazy_gfx1030.dat, false, false",
    "hipblaslt/library/TensileLibrary_lazy_gfx1010.dat, true, false"
  })
  void rocblasNeedsItsFileForTheProcessor(String file, boolean asPart, boolean asWhole) {
    List<Inventory> rocblas =
        List.of(
            folder("app", at("app/librocblas.so.4").with("gfx1010")).toBuilder()
                .addDataFiles(Location.parse("app/" + file))
                .build());

    assertThat(on("gfx1010").check(rocblas).passed()).isEqualTo(asPart);
    assertThat(on("gfx1010").selfContained().check(rocblas).passed()).isEqualTo(asWhole);
  }

  /** The names are those of Debian's librocblas0 5.5.1. */
  @ParameterizedTest
  @CsvSource({
    "TensileLibrary_gfx1030.co,           gfx1030,        true",
    "Kernels.so-000-gfx90a-xnack+.hsaco,  gfx90a:xnack+,  true",
    "mine-gfx1030.hsaco,                  gfx1030,        false"
  })
  void rocblasLoadsOnlyTheCodeForTheProcessor(String name, String target, boolean passes) {
    GpuBinary code = GpuBinary.of(List.of(Target.parse(target))).toBuilder().name(name).build();
    Inventory rocblas =
        folder("app", at("app/librocblas.so.0").with("gfx90a")).toBuilder()
            .addBinaries(code)
            .build();
    Gate gate = on("gfx90a");

    assertThat(gate.check(List.of(rocblas)).passed()).isEqualTo(passes);
    assertThat(gate.check(List.of(Inventory.of(code))).passed()).isFalse();
  }

  private static Gate onRocm(String processor, String rocm) {
    return Checks.on(
        Device.of(Architecture.parse(processor)).toBuilder().rocm(RocmVersion.parse(rocm)).build());
  }

  @ParameterizedTest
  @CsvSource({"7, NATIVE", "6, FAILS missing-library"})
  void rocm10KeepsTheRuntimeOfRocm7(int number, String expected) {
    LinkedFile file =
        LinkedFile.at("app/libk.so").with("gfx1100").needing("libamdhip64.so." + number);
    assertThat(Images.answer(Checks.run(onRocm("gfx1100", "10.0"), file))).isEqualTo(expected);
  }

  /** The HSA runtime of ROCm 6.3.3 names gfx1201, and not gfx1153. */
  @ParameterizedTest
  @CsvSource({"gfx1153, 7.2, FAILS driver-predates-gpu", "gfx1201, 6.1, NATIVE"})
  void theInputsOwnRuntimeDecides(String processor, String host, String expected) {
    GateResult result =
        Checks.run(
            onRocm(processor, host),
            LinkedFile.at("app/libk.so").with(processor).needing("libamdhip64.so.6"),
            LinkedFile.at("app/libamdhip64.so.6.3.42134").soname("libamdhip64.so.6"));
    assertThat(Images.answer(result)).isEqualTo(expected);
    assertThat(Checks.notes(result)).contains("own-rocm");
  }
}

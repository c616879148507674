package dev.kernelfit.gate;

import static dev.kernelfit.gate.LinkedFile.at;
import static dev.kernelfit.gate.LinkedFile.folder;
import static dev.kernelfit.gate.Releases.jar;
import static dev.kernelfit.gate.Releases.library;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.RocmVersion;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.names.GpuCatalog;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Verdict;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MatrixTest {
  private static final Gate GATE = Gate.forEveryArchitecture();

  private static Support on(Matrix matrix, String architecture) {
    return matrix.rows().get(Architecture.parse(architecture));
  }

  @Property(tries = 60, seed = "15")
  void eachCellIsWhatACheckOfThatDeviceAloneSays(@ForAll long seed) {
    Random random = new Random(seed);
    List<Inventory> release = Releases.random(random);
    DriverVersion driver =
        DriverVersion.parse(Releases.oneOf(List.of("470", "535.104.05", "575", "590"), random));
    Matrix matrix = GATE.matrix(release);

    assertThat(matrix.rows()).isNotEmpty();
    matrix.rows().forEach((gpu, cell) -> assertAgrees(cell, release, Device.of(gpu)));
    matrix.withDriver(driver).rows().entrySet().stream()
        .filter(row -> row.getKey().vendor() == Vendor.NVIDIA)
        .forEach(
            row ->
                assertAgrees(
                    row.getValue(),
                    release,
                    Device.of(row.getKey()).toBuilder().driver(driver).build()));
  }

  private static void assertAgrees(Support cell, List<Inventory> release, Device device) {
    GateResult check = Gate.forFleet(Fleet.of(List.of(device))).check(release);
    List<Verdict> verdicts = check.rows().stream().map(Row::verdict).toList();
    Outcome worst =
        Stream.of(Outcome.FAILS, Outcome.PARTIAL, Outcome.UNKNOWN, Outcome.JIT, Outcome.NATIVE)
            .filter(it -> verdicts.stream().anyMatch(verdict -> verdict.outcome() == it))
            .findFirst()
            .orElseThrow();
    List<DriverVersion> floors =
        verdicts.stream().flatMap(it -> it.minimumDriver().stream()).sorted().toList();

    assertThat(cell.outcome()).isEqualTo(worst);
    assertThat(cell.outcome().loads()).isEqualTo(check.passed());
    assertThat(cell.limitedBy().orElseThrow()).isIn(verdicts);
    assertThat(cell.minimumDriver().orElse(null))
        .isEqualTo(floors.size() == verdicts.size() ? floors.get(floors.size() - 1) : null);
  }

  @Test
  void oneFileMayLimitTheOutcomeAndAnotherTheDriver() {
    Support a100 =
        on(
            GATE.matrix(
                jar(
                    "a.jar",
                    library("old.so", "11.8", "compute_70"),
                    library("new.so", "13.0", "sm_80"))),
            "8.0");

    assertThat(a100.outcome()).isEqualTo(Outcome.JIT);
    assertThat(a100.limitedBy().orElseThrow().binary().name()).isEqualTo("a.jar!/old.so");
    assertThat(a100.driverLimitedBy().orElseThrow().binary().name()).isEqualTo("a.jar!/new.so");
    assertThat(a100.minimumDriver().orElseThrow().branch()).isEqualTo(580);
  }

  @Test
  void itListsOnlyTheVendorsThatThereIsCodeFor() {
    Matrix amd = GATE.matrix(jar("a.jar", library("k.so", "", "gfx90a")));
    Matrix both =
        GATE.matrix(jar("a.jar", library("k.so", "", "gfx90a"), library("c.so", "12.4", "sm_80")));

    assertThat(amd.rows().keySet()).allMatch(it -> it.vendor() == Vendor.AMD);
    assertThat(on(amd, "gfx1100").outcome()).isEqualTo(Outcome.FAILS);
    assertThat(on(both, "gfx90a").outcome()).isEqualTo(Outcome.NATIVE);
    assertThat(on(both, "8.0").outcome()).isEqualTo(Outcome.NATIVE);
    assertThat(both.status()).isEqualTo(Status.PASSED);
  }

  @Test
  void nothingUnreadGivesAYes() {
    Inventory packed =
        jar("a.jar", library("k.so", "12.4", "sm_80")).get(0).toBuilder()
            .addUnread(Unread.of("a.jar!/more.7z", Unread.Kind.NOT_EXAMINED, "is a 7z archive"))
            .build();
    Matrix matrix = GATE.matrix(List.of(packed));
    Matrix waived = GATE.withPolicy(Policy.strict().excluding("*.7z")).matrix(List.of(packed));

    assertThat(on(matrix, "8.0").outcome()).isEqualTo(Outcome.UNKNOWN);
    assertThat(on(matrix, "7.5").outcome()).isEqualTo(Outcome.FAILS);
    assertThat(matrix.status()).isEqualTo(Status.UNKNOWN);
    assertThat(on(waived, "8.0").outcome()).isEqualTo(Outcome.NATIVE);
    assertThat(waived.status()).isEqualTo(Status.PASSED);
    assertThat(GATE.matrix(jar("plain.jar")).status()).isEqualTo(Status.UNKNOWN);
  }

  @Test
  void eachFamiliarGpuHasItsArchitectureInTheTablesOfNames() {
    for (Device device : Architectures.EVERY.devices()) {
      for (String name : Matrix.familiarGpus(device.architectures().get(0))) {
        assertThat(GpuCatalog.find(name).map(it -> it.architectures()))
            .as(name)
            .hasValue(device.architectures());
      }
    }
    assertThat(Matrix.familiarGpus(Architecture.parse("7.5"))).contains("T4");
  }

  @Test
  void eachPlatformHasItsOwnAnswerWhichLooseCodeIsPartOf() {
    GpuBinary loose =
        GpuBinary.of(List.of(Target.parse("compute_70"))).toBuilder().name("k.ptx").build();
    Matrix matrix =
        GATE.matrix(
            jar("a", library("k.so", "12.4", "sm_75"), library("k.dll", "12.4", "sm_80"), loose));

    assertThat(on(matrix, "7.5").byPlatform().entrySet())
        .map(it -> it.getKey() + " " + it.getValue().outcome())
        .containsExactly("linux x86_64 JIT", "windows x86_64 FAILS");
    assertThat(on(matrix, "7.5").driverLimitedBy()).isEmpty();
  }

  @Test
  void ofEqualsTheFileWithTheKernelsIsTheLimit() {
    LinkedFile binding = at("a/libjni.so").needing("libcublas.so.11");
    Inventory app = folder("a", binding, at("a/libcublas.so.11").with("sm_80"));

    assertThat(on(GATE.matrix(List.of(app)), "7.5").limitedBy().orElseThrow().binary().name())
        .isEqualTo("a/libcublas.so.11");
  }

  @Test
  void aRocmReleaseHoldsForAmdsArchitecturesOnly() {
    Inventory app =
        folder(
            "a",
            at("a/libk_hip.so").with("gfx90a").needing("libamdhip64.so.6"),
            at("a/libk.so").with("sm_80"));
    Matrix matrix = GATE.matrix(List.of(app));
    Matrix old = matrix.withRocm(RocmVersion.of(5, 7));

    assertThat(on(matrix, "gfx90a").outcome()).isEqualTo(Outcome.NATIVE);
    assertThat(on(old, "gfx90a").outcome()).isEqualTo(Outcome.FAILS);
    assertThat(on(old, "8.0")).isEqualTo(on(matrix, "8.0")).isNotEqualTo(on(matrix, "8.6"));
    assertThat(matrix).isEqualTo(GATE.matrix(List.of(app))).isNotEqualTo(old);
  }

  @Test
  void onlyAProcessorWithCodeForOneModeGetsARowForIt() {
    String targets = "gfx906:xnack- gfx908:sramecc+ gfx90a:xnack- gfx90a:xnack+ gfx942";

    assertThat(GATE.matrix(jar("a", library("k.so", "", targets))).rows().keySet())
        .map(Object::toString)
        .filteredOn(name -> name.contains(":"))
        .containsExactly("gfx906:xnack-", "gfx908:sramecc+");
  }

  @Test
  void aDoubtAboutOneArchitectureLeavesItComplete() {
    Matrix matrix = GATE.matrix(jar("a", library("k.so", "", "gfx906:xnack-")));

    assertThat(on(matrix, "gfx906").outcome()).isEqualTo(Outcome.UNKNOWN);
    assertThat(matrix.status()).isEqualTo(Status.PASSED);
  }
}

package dev.kernelfit.reports;

import static dev.kernelfit.reports.Samples.H100;
import static dev.kernelfit.reports.Samples.binary;
import static dev.kernelfit.reports.Samples.report;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.gate.Gate;
import dev.kernelfit.gate.Policy;
import dev.kernelfit.reports.Report.Format;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Answers by input and by package. */
class PackageAnswersTest {
  private static final Device T4 = Samples.gpu("Tesla T4", "7.5", "580");
  private static final Fleet FLEET = Fleet.of(List.of(T4, H100));

  private static Inventory environment() {
    SoftwarePackage torch =
        SoftwarePackage.builder(
                SoftwarePackage.Kind.PIP, "lantern", "2.1", Location.of("env/lantern.dist-info"))
            .build();
    SoftwarePackage other =
        SoftwarePackage.builder(
                SoftwarePackage.Kind.PIP, "other", "1.0", Location.of("env/other.dist-info"))
            .build();
    return Inventory.builder("env")
        .addPackages(torch, other)
        .addBinaries(
            binary("env/other/libo.so", "compute_75"),
            binary("env/lantern/libcore.so", "compute_75"),
            binary("env/lantern/liblinalg.so", "sm_90"))
        .putOwners(Location.of("env/other/libo.so"), other)
        .putOwners(Location.of("env/lantern/libcore.so"), torch)
        .putOwners(Location.of("env/lantern/liblinalg.so"), torch)
        .build();
  }

  @Test
  void aPackageThatLoadsButForOneModuleIsPartialAndNamesIt() {
    Report report = report(FLEET, environment());

    assertThat(report.toString())
        .startsWith(
            "Checked env on 2 GPUs: failed on Tesla T4.\n\nPARTIAL: lantern 2.1 loads only in part")
        .contains("File: liblinalg.so")
        .containsPattern("lantern 2.1 +PARTIAL +JIT +liblinalg.so\nother 1.0 +JIT +JIT")
        .doesNotContain("Rebuild");
    assertThat(report.toString(Format.JUNIT_XML))
        .contains(
            "tests=\"4\" failures=\"1\"", "name=\"lantern 2.1 in env\"", "message=\"PARTIAL: ");
    assertThat(report.toString(Format.HTML))
        .containsSubsequence(
            "failed on Tesla T4", "PARTIAL: lantern 2.1", ">lantern 2.1</th>", ">other 1.0</th>");
    assertThat(report.toString(Format.JSON))
        .contains("{\"package\":\"lantern\",\"packageVersion\":\"2.1\",\"status\":\"failed\"");
    assertThat(report.toString(Format.JSON_LINES).lines().findFirst().orElseThrow())
        .contains(
            "\"input\":\"env\",\"package\":\"other\",\"packageVersion\":\"1.0\",\"role\":\"required\"");
  }

  @Test
  void twentyInputsGiveTwentyAnswersWithTheFailuresFirst() {
    Inventory[] inputs =
        IntStream.range(0, 20)
            .mapToObj(
                i ->
                    Inventory.of(
                        binary(
                            "in" + i + "/k" + (char) ('a' + i) + ".so",
                            i == 12 ? "sm_90" : "compute_75")))
            .toArray(Inventory[]::new);

    String text = report(FLEET, inputs).toString();

    assertThat(text).startsWith("Checked 20 inputs on 2 GPUs: 1 failed, 19 passed.");
    assertThat(text.lines().filter(it -> it.startsWith("in")))
        .hasSize(20)
        .first()
        .asString()
        .matches("in12/km.so +FAILS +NATIVE.*");
  }

  @Test
  void aStrictCheckNamesItsGuessInEveryFormat() {
    Device unknownDriver = H100.toBuilder().driver(Optional.empty()).build();
    Gate gate =
        Gate.forFleet(Fleet.of(List.of(T4, unknownDriver)))
            .withPolicy(Policy.strict().withoutGuesses());
    Report report =
        Report.of(
            gate.check(
                List.of(
                    Inventory.of(binary("k.so", "sm_75")), Inventory.of(binary("j.so", "sm_90")))));

    for (Format format :
        List.of(Format.TEXT, Format.MARKDOWN, Format.HTML, Format.JUNIT_XML, Format.SARIF)) {
      assertThat(report.toString(format))
          .as("%s", format)
          .contains("Guess: On NVIDIA H100 80GB HBM3 (9.0): No driver is given");
    }
  }

  @Test
  void aPackageGetsTheBuildThatFitsInPlaceOfARebuild() {
    SoftwarePackage torch =
        SoftwarePackage.builder(
                SoftwarePackage.Kind.PIP,
                "torch",
                "2.10.0+cu126",
                Location.of("env/torch.dist-info"))
            .build();
    Inventory env =
        Inventory.builder("env")
            .addPackages(torch)
            .addBinaries(binary("env/libtorch_cuda.so", "sm_90"))
            .putOwners(Location.of("env/libtorch_cuda.so"), torch)
            .build();

    assertThat(report(Fleet.of(List.of(H100, Samples.gpu("B200", "10.0", "570"))), env).toString())
        .containsOnlyOnce("Fix")
        .contains(
            "Fix: Install torch 2.10.0+cu128 (pip install torch==2.10.0+cu128 --index-url https://download.pytorch.org/whl/cu128).");
  }
}

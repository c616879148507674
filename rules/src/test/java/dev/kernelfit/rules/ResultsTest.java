package dev.kernelfit.rules;

import static dev.kernelfit.rules.Given.binary;
import static dev.kernelfit.rules.Given.container;
import static dev.kernelfit.rules.Given.device;
import static dev.kernelfit.rules.Given.fleet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.rules.engine.Engine;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Choice;
import dev.kernelfit.rules.judgement.LoadError;
import dev.kernelfit.rules.judgement.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a program can do with a result, apart from reading its sentences. */
class ResultsTest {
  @Test
  void resultsAreValues() {
    assertValue(it -> Compat.check(binary("sm_80@12.4"), device(it)), "8.0", "8.6");
    assertValue(it -> Compat.check(binary(it), device("7.5")), "sm_80@12.4", "sm_90@12.4");

    assertValue(it -> Compat.judgeBundle(List.of(binary("sm_80")), fleet(it)), "8.0", "8.0 9.0");
    assertValue(it -> Planner.forFleet(fleet(it)).plan(), "7.5 gfx90a", "7.5 gfx942");
    assertValue(it -> Planner.forFleet(fleet(it)).plan().builds().get(0), "8.0", "8.0 8.6");
    assertValue(it -> Planner.forFleet(fleet(it)).audit(binary("sm_80")), "8.0", "9.0");
    assertValue(it -> Planner.forFleet(fleet(it)).fix(binary("sm_80")).orElseThrow(), "7.5", "9.0");
  }

  private static void assertValue(Function<String, Object> result, String one, String another) {
    assertThat(result.apply(one))
        .isEqualTo(result.apply(one))
        .hasSameHashCodeAs(result.apply(one))
        .isNotEqualTo(result.apply(another));
  }

  @Test
  void verdictInAFleetEqualsTheOneAlone() {
    var second = device("7.5").toBuilder().index(1).build();
    assertThat(Compat.check(binary("sm_80"), List.of(device("7.5"), second)))
        .containsExactly(
            Compat.check(binary("sm_80"), device("7.5")), Compat.check(binary("sm_80"), second))
        .doesNotHaveDuplicates();
  }

  @Test
  void eachChoiceSaysWhyItsContainerFails() {
    GpuBinary mixed =
        GpuBinary.builder("mixed")
            .addContainers(
                container("sm_80@12.0"), container("sm_90@12.0"), container("compute_80@12.4"))
            .build();
    assertThat(Engine.alone(mixed, device("8.0@535.104.05")).choices())
        .map(Choice::problem)
        .extracting(
            it -> it.map(Problem::cause), it -> it.flatMap(Problem::error).map(LoadError::code))
        .containsExactly(
            tuple(Optional.empty(), Optional.empty()),
            tuple(Optional.of(Cause.NO_IMAGE), Optional.of(209)),
            tuple(Optional.of(Cause.PTX_TOO_NEW), Optional.of(222)));
  }

  @ParameterizedTest
  @CsvSource({
    "sm_80@12.4, 8.0, driver-not-given",
    "sm_80, 7.5@535.104.05, toolkit-not-given",
    "sm_80@12.4, 8.0/8.6@550.54.14, ambiguous-device",
    "compute_80@12.4, 15.0, beyond-tables",
    "sm_80@12.4, 8.0@700.10, beyond-tables",
    "sm_80@13.9, 8.0, beyond-tables",
    "sm_80@13.0, 8.0@535@compat13.0, forward-compatibility",
    "sm_110 compute_90@13.0, 10.1, disputed-machine-code",
    "sm_80@12.4 + gfx90a, 8.0, other-vendor-unused",
    "gfx1299, gfx1299, beyond-tables",
    "gfx90a, gfx90a, rocm-not-given",
    "gfx90a, gfx90a@rocm6.2, rocm-supports-gpu",
    "gfx1030, gfx1031@HSA_OVERRIDE_GFX_VERSION=10.3.0, gfx-override"
  })
  void notesAreTheAssumptionsWithIds(String binary, String device, String id) {
    Verdict verdict = Compat.check(binary(binary), device(device));
    assertThat(verdict.notes()).extracting(Note::id).contains(id);
    assertThat(verdict.notes()).extracting(Note::text).isEqualTo(verdict.assumptions());
  }

  @Test
  void manualListsEveryNoteId() throws IOException {
    String manual = Files.readString(Path.of("../docs/rules.md"));
    for (Assumption kind : Assumption.values()) {
      assertThat(manual).containsPattern("(?m)^\\| [^|]*`" + kind.id() + "`");
    }
  }

  @Test
  void resultsPrintWhatTheyHold() {
    Verdict verdict = Compat.check(binary("sm_80@12.4 + sm_90@12.4"), device("8.0"));
    assertThat(verdict).hasToString("PARTIAL: " + verdict.explanation());
    assertThat(verdict.failingContainers()).containsExactly(container("sm_90@12.4"));
    assertThat(Planner.forFleet(fleet("gfx90a 15.0")).plan().toString())
        .contains("gfx90a", "No build serves");
  }

  @Test
  void aBundlesVerdictsAreByMemberAndThenByDevice() {
    assertThat(Compat.checkBundle(List.of(binary("sm_80"), binary("sm_90")), fleet("8.0 9.0")))
        .map(Verdict::loads)
        .containsExactly(true, false, false, true);
  }

  private static GpuBinary linkedTo(String library) {
    return GpuBinary.builder("app")
        .os(HostOs.LINUX)
        .linkage(Linkage.builder().addNeeded(library).build())
        .build();
  }

  @Test
  void needsAreListedForTheBinariesThatHaveAny() {
    GpuBinary cudart =
        linkedTo("libc.so.6").toBuilder()
            .name("lib/libcudart.so.12")
            .libraryName("libcudart.so.12")
            .build();
    GpuBinary plain = linkedTo("libm.so.6").toBuilder().name("plain").build();
    Map<String, List<Need>> needs =
        Compat.needs(
            Inventory.builder("").addBinaries(linkedTo("libcudart.so.12"), cudart, plain).build());
    assertThat(needs).doesNotContainKey("plain");
    assertThat(needs.get("app"))
        .extracting(Need::name, Need::minimumCuda, Need::found)
        .containsExactly(
            tuple(
                "libcudart.so.12", Optional.of(Toolkit.of(12, 0)), Optional.of(cudart.location())));
    assertValue(
        it -> Compat.check(linkedTo(it), device("8.0")).needs().get(0),
        "libcudart.so.12",
        "libcudart.so.13");
  }
}

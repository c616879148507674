package dev.kernelfit.gate;

import static dev.kernelfit.gate.Checks.first;
import static dev.kernelfit.gate.Checks.notes;
import static dev.kernelfit.gate.Checks.on;
import static dev.kernelfit.gate.Checks.run;
import static dev.kernelfit.gate.Images.answer;
import static dev.kernelfit.gate.LinkedFile.at;
import static dev.kernelfit.gate.LinkedFile.folder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Unread;
import dev.kernelfit.rules.Need;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a program loads, by the rules of docs/libraries.md. */
class EntryTest {
  private static final Gate OPEN = on("7.5@535.104.05").withEntry("run");
  private static final Gate WHOLE = OPEN.selfContained();
  private static final String BLAS = "libcublas.so.12";

  private static LinkedFile program(String... needs) {
    return at("app/run").with("sm_75").needing(needs).runpath("$ORIGIN");
  }

  @ParameterizedTest
  @CsvSource({
    "app/libnvrtc.so.12, app/libnvrtc-builtins.so.12.4,             NATIVE",
    "app/libnvrtc.so.12, app/libnvrtc-builtins.so.11.8,             FAILS missing-library",
    "app/libnvrtc.so.12, app/elsewhere/libnvrtc-builtins.so.12.4,   FAILS missing-library",
    "app/libnvrtc.so.12.4.127, app/libnvrtc-builtins.so.12.4,       NATIVE",
    "app/libnvrtc.so.12.4.127, app/libnvrtc-builtins.so.12.9,       FAILS missing-library"
  })
  void aLibraryOpensItsPartBesideItself(String opener, String part, String expected) {
    LinkedFile program = program(Location.parse(opener).fileName());

    assertThat(answer(run(WHOLE, program, at(opener), at(part)))).startsWith(expected);
  }

  @Test
  void aPartOnTheLibraryPathComesBeforeTheOneBesideItsOpener() {
    Inventory path = folder("lib", at("lib/libnvrtc-builtins.so.12.4"));
    GateResult result =
        run(
            WHOLE.withLibraryPath(List.of(path)),
            program("libnvrtc.so.12"),
            at("app/libnvrtc.so.12"));

    assertThat(result.passed()).isTrue();
  }

  /** The last column is the need of libinner.so.1, which libouter.so.1 links to. */
  @ParameterizedTest
  @CsvSource({
    "sm_75, libm.so.6,       FAILS missing-library",
    "     , libcublas.so.12, FAILS missing-library",
    "     , libm.so.6,       NATIVE",
    "     , libouter.so.1,   NATIVE"
  })
  void aLibraryOutOfTheLoadersReachIsMissingIfItLeadsToTheGpu(
      String kernels, String need, String expected) {
    LinkedFile inner = at("app/lib/libinner.so.1").needing(need);
    GateResult result =
        run(
            WHOLE,
            program("libouter.so.1"),
            at("app/lib/libouter.so.1").needing("libinner.so.1"),
            kernels == null ? inner : inner.with(kernels));

    assertThat(answer(result)).isEqualTo(expected);
  }

  @Test
  void aNoteNamesTheLibrariesThatAreTakenToBeTheSystems() {
    LinkedFile[] files = {
      program("libc.so.6", "libpng16.so.16", "libfound.so.1"), at("app/libfound.so.1")
    };

    assertThat(first(run(WHOLE, files)).assumptions())
        .contains("This assumes that the system supplies libpng16.so.16.");
    assertThat(notes(run(OPEN, files))).doesNotContain("system-library");
    assertThat(notes(run(on("7.5@535").selfContained(), files))).doesNotContain("system-library");
  }

  @Test
  void aNearMissIsNamedInTheLoadersOrderToo() {
    assertThat(first(run(WHOLE, program(BLAS), at("app/libcublas.so.11"))).needs())
        .singleElement()
        .satisfies(need -> assertThat(need.source()).isEqualTo(Need.Source.MISSING))
        .satisfies(need -> assertThat(need.remark().orElseThrow()).contains("libcublas.so.11"));
  }

  @Test
  void aBackEndInAnotherFolderLoadsItsLibrariesInTheLoadersOrder() {
    for (String root : List.of("app/", "app!/")) {
      LinkedFile program = at(root + "run").needing("libggml.so").runpath("$ORIGIN");
      LinkedFile ggml = at(root + "libggml.so");
      LinkedFile cuda = at(root + "backends/libggml-cuda.so").with("sm_75").needing(BLAS);
      LinkedFile blas = at(root + "cuda/" + BLAS);

      assertThat(first(run(WHOLE, program, ggml, cuda, blas)).explanation())
          .contains("does not look where " + root + "cuda/" + BLAS);
      assertThat(run(WHOLE, program, ggml, cuda.runpath("$ORIGIN/../cuda"), blas).passed())
          .isTrue();
    }
  }

  @Test
  void anOptionalProviderMayLackItsLibraryUnlessTheProgramLinksToIt() {
    String provider = "libonnxruntime_providers_tensorrt.so";
    LinkedFile runtime = at("app/libonnxruntime.so");
    LinkedFile tensorRt = at("app/" + provider).with("sm_75").needing("libnvinfer.so.10");

    GateResult opened = run(WHOLE, program("libonnxruntime.so"), runtime, tensorRt);
    assertThat(opened.passed()).isTrue();
    assertThat(opened.passedOver())
        .map(Object::toString)
        .containsExactly("app/" + provider + ": is optional, and lacks libnvinfer.so.10");
    assertThat(answer(run(WHOLE, program(provider), tensorRt)))
        .isEqualTo("FAILS missing-library; FAILS missing-library");
  }

  @Test
  void aFileNameMustBeUniqueAndAPathNeedNotBe() {
    LinkedFile[] files = {at("app/a/run").with("sm_75"), at("app/b/run").with("sm_90")};

    assertThatThrownBy(() -> run(OPEN, files))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("app/a/run", "app/b/run");
    for (String entry : List.of("app/a/run", "a/run", "./a/run", "a\\run")) {
      assertThat(answer(run(on("7.5@535").withEntry(entry), files))).as(entry).isEqualTo("NATIVE");
    }
  }

  @Test
  void aDamagedEntryIsReportedAsSuch() {
    Inventory app =
        Inventory.builder("app")
            .addUnread(Unread.of("app/other", Unread.Kind.BAD_INPUT, "is empty"))
            .addUnread(Unread.of("app/run", Unread.Kind.BAD_INPUT, "is cut"))
            .build();
    Inventory unopened = Inventory.of(Unread.of("app.zip", Unread.Kind.BAD_INPUT, "is no zip"));

    assertThatThrownBy(() -> OPEN.check(List.of(app))).hasMessageContainingAll("app/run", "is cut");
    assertThatThrownBy(() -> OPEN.check(List.of(unopened))).hasMessageContaining("is no zip");
  }
}

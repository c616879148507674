package dev.kernelfit.gate;

import static dev.kernelfit.gate.Checks.first;
import static dev.kernelfit.gate.Checks.on;
import static dev.kernelfit.gate.Checks.run;
import static dev.kernelfit.gate.LinkedFile.at;
import static dev.kernelfit.gate.LinkedFile.folder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Unread;
import dev.kernelfit.rules.Compat;
import dev.kernelfit.rules.Need;
import dev.kernelfit.rules.Note;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Verdict;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NeededLibrariesTest {
  private static final Device T4 = nvidia("7.5", "535.104.05");
  private static final Device OLD_T4 = nvidia("7.5", "470.256.02");
  private static final Device V100 = nvidia("7.0", "580.65.06");
  private static final String BLAS = "libcublas.so.12";

  private static Device nvidia(String capability, String driver) {
    return device(capability).toBuilder().driver(DriverVersion.parse(driver)).build();
  }

  private static Device device(String architecture) {
    return Device.of(Architecture.parse(architecture));
  }

  private static LinkedFile kernels(String... needs) {
    return at("app/libk.so").with("sm_70", "sm_75").needing(needs);
  }

  @Test
  void anUnmetNeedIsListedAndFailsOnlyASelfContainedApplication() {
    LinkedFile file = kernels(BLAS, "libcudnn.so.9", "libcuda.so.1", "libc.so.6", "libpng16.so.16");

    GateResult open = run(on(T4), file);
    assertThat(open.passed()).isTrue();
    assertThat(first(open).needs())
        .extracting(need -> need + " " + need.source() + " " + need.packages().get("pip"))
        .containsExactly(
            "libcublas.so.12 MACHINE nvidia-cublas-cu12",
            "libcudnn.so.9 MACHINE nvidia-cudnn-cu12",
            "libcuda.so.1 DRIVER null");
    Verdict alone = first(run(on(T4).selfContained(), file));
    assertThat(alone.cause()).contains(Cause.MISSING_LIBRARY);
    assertThat(alone.explanation()).contains(BLAS, "cuDNN 9").doesNotContain("libcuda.", "libpng");
  }

  @Test
  void aNeedBringsItsFloorFoundOrNotKernelsOrNot() {
    LinkedFile binding = at("app/libjni.so").needing("libcudart.so.12");
    for (GateResult result :
        List.of(
            run(on(OLD_T4), binding),
            run(on(OLD_T4), binding, at("app/libcudart.so.12")),
            run(on(OLD_T4).selfContained(), binding, kernels()),
            run(on(OLD_T4), kernels(BLAS)))) {
      assertThat(result.status()).isEqualTo(Status.FAILED);
      assertThat(first(result).cause()).contains(Cause.DRIVER_TOO_OLD);
      assertThat(first(result).minimumDriver()).contains(DriverVersion.parse("525.60.13"));
    }
    assertThat(Compat.canLoad(binding.build(), OLD_T4)).isFalse();
    assertThat(Compat.canLoad(binding.build(), T4)).isTrue();
  }

  @Test
  void aProgramWithoutKernelsIsNoYes() {
    assertThat(first(run(on(T4), at("app/run").needing("libcuda.so.1"))).cause())
        .contains(Cause.NO_GPU_CODE);
    assertThat(first(run(on(T4), at("app/run").needing("libcudart.so.12"))).cause())
        .contains(Cause.NO_GPU_CODE);
  }

  /** JCuda 10.2.0's libJNvrtc needs this, and CUDA 10.2 came with driver 440.33. */
  @Test
  void anOldNvrtcHasItsFloorToo() {
    assertThat(
            Compat.check(at("libjni.so").needing("libnvrtc.so.10.2").build(), T4).minimumDriver())
        .contains(DriverVersion.parse("440.33"));
  }

  @Test
  void cuda13HasNoLibrariesForVolta() {
    assertThat(first(run(on(V100), at("app/libjni.so").needing("libcublas.so.13"))).cause())
        .contains(Cause.NO_IMAGE);
  }

  @Test
  void aLibrarysVerdictIsPartOfItsUsersWithTheChain() {
    Inventory libraries =
        folder(
            "lib",
            at("lib/libmiddle.so").needing("libcudnn.so.9"),
            at("lib/libcudnn.so.9").with("sm_75"),
            at("lib/libunused.so").with("sm_90"));
    Gate gate = on(V100).withLibraryPath(List.of(libraries));

    GateResult result = run(gate, kernels("libmiddle.so"));
    assertThat(result.rows()).hasSize(1);
    assertThat(first(result).explanation())
        .contains(
            "libk.so needs libmiddle.so, which needs libcudnn.so.9, which has no code for 7.0");
    assertThat(first(result).fixes().get(0).toString())
        .startsWith("Use another version or build of cuDNN");
    for (Policy policy :
        List.of(
            Policy.strict().waiving("libcudnn*", "7.0"), Policy.strict().excluding("libcudnn*"))) {
      assertThat(run(gate.withPolicy(policy).selfContained(), kernels("libmiddle.so")).passed())
          .isTrue();
    }
  }

  @Test
  void aWaivedLibraryDoesNotHideAnother() {
    Inventory libraries =
        folder("lib", at("lib/liba.so").with("sm_80"), at("lib/libb.so").with("sm_80"));
    Gate gate =
        on(T4)
            .withLibraryPath(List.of(libraries))
            .withPolicy(Policy.strict().waiving("liba.so", "*"));

    GateResult result = run(gate, kernels("liba.so", "libb.so"));
    assertThat(result.status()).isEqualTo(Status.FAILED);
    assertThat(first(result).explanation()).contains("needs libb.so");
  }

  @Test
  void aFixCuresTheFileAndItsNeedsTogether() {
    Verdict verdict = first(run(on(OLD_T4), at("app/libk.so").with("sm_80").needing(BLAS)));

    assertThat(verdict.fixes().get(0).toString()).contains("sm_75", "525.60.13");
  }

  @Test
  void namesWhatCameClose() {
    Gate gate = on(T4).selfContained();

    assertThat(first(run(gate, kernels(BLAS), at("app/libcublas.so.11"))).explanation())
        .contains("libcublas.so.11, which is the wrong major version");
    assertThat(first(run(gate, kernels(BLAS), at("app/" + BLAS).on(HostCpu.AARCH64))).explanation())
        .contains("for another processor");
    assertThat(first(run(gate, kernels(BLAS), at("app/stubs/" + BLAS))).explanation())
        .contains("only a stub");
  }

  @Test
  void anOldLibraryThatComesFirstStopsAProgramButNotALibrary() {
    String jit = "libnvJitLink.so.12";
    LinkedFile[] files = {
      at("app/run").with("sm_75").requiring(jit, "12.4").runpath("$ORIGIN/old", "$ORIGIN/new"),
      at("app/old/" + jit).defining("12.0"),
      at("app/new/" + jit).defining("12.0", "12.4")
    };

    assertThat(run(on(T4).selfContained(), files).passed()).isTrue();
    Verdict started = first(run(on(T4).withEntry("run"), files));
    assertThat(started.cause()).contains(Cause.MISSING_LIBRARY);
    assertThat(started.explanation())
        .contains("app/old/" + jit + ", which lacks the required version 12.4");
  }

  @Test
  void anEntryNarrowsTheCheckAndFollowsTheLoader() {
    LinkedFile program = at("app/bin/run").needing("libk.so", "libc.so.6").runpath("$ORIGIN/..");
    LinkedFile unused = at("app/libother.so").with("sm_90");
    Gate gate = on(T4).selfContained().withEntry("bin/run");

    assertThat(run(gate, program, kernels(), unused).passed()).isTrue();
    // A RUNPATH is not inherited.
    assertThat(first(run(gate, program, kernels(BLAS), at("app/" + BLAS))).explanation())
        .contains(
            "run needs libk.so, which needs " + BLAS, "does not look where app/" + BLAS + " is");
    assertThat(first(run(gate, program)).cause()).contains(Cause.MISSING_LIBRARY);
    assertThatThrownBy(() -> run(gate, kernels())).isInstanceOf(InvalidInputException.class);
  }

  @Test
  void aBindingsMissingNeedIsAWarningOnlyBesideSomethingElse() {
    LinkedFile binding = at("app/libjni.so").needing(BLAS);

    assertThat(run(on(T4).selfContained(), binding).status()).isEqualTo(Status.FAILED);
    GateResult beside = run(on(T4).selfContained(), binding, kernels());
    assertThat(beside.passed()).isTrue();
    assertThat(beside.passedOver()).extracting(PassedOver::action).containsExactly(Action.WARN);
    assertThat(run(on(T4).selfContained(), binding, kernels("libjni.so")).passed()).isFalse();
  }

  @Test
  void aFrameworkThatLacksItsGpuPartDoesNotPassInSilence() {
    LinkedFile ggml = at("app/libggml.so.0").needing("libggml-cuda.so.0");

    assertThat(run(on(T4).selfContained(), ggml, kernels()).passedOver())
        .map(Object::toString)
        .containsExactly("app/libggml.so.0: has no kernels, and lacks libggml-cuda.so.0");
  }

  @Test
  void anotherHostsFilesCountOnlyIfTheDeviceNamesThatHost() {
    LinkedFile[] files = {
      kernels(BLAS), at("app/" + BLAS), at("app/k.dll").with("sm_75").needing("cublas64_12.dll")
    };

    assertThat(run(on(T4).selfContained(), files).passed()).isTrue();
    Device windows = device("7.5").toBuilder().os(HostOs.WINDOWS).build();
    assertThat(first(run(on(windows).selfContained(), files)).cause())
        .contains(Cause.MISSING_LIBRARY);
  }

  @Test
  void allInputsOfASelfContainedApplicationCountTogether() {
    List<Inventory> inputs =
        List.of(folder("app", kernels(BLAS)), folder("lib", at("lib/" + BLAS)));

    assertThat(on(T4).selfContained().check(inputs).passed()).isTrue();
  }

  @Test
  void aDamagedLibraryIsABadInputAndNotAMissingOne() {
    Inventory libraries =
        Inventory.builder("lib")
            .addUnread(Unread.of("lib/" + BLAS, Unread.Kind.BAD_INPUT, "is cut"))
            .addUnread(Unread.of("lib/libother.so", Unread.Kind.BAD_INPUT, "is cut"))
            .build();

    GateResult result =
        run(on(T4).selfContained().withLibraryPath(List.of(libraries)), kernels(BLAS));
    assertThat(first(result).loads()).isTrue();
    assertThat(result.passedOver())
        .map(Object::toString)
        .containsExactly("lib/" + BLAS + ": is cut");
    assertThat(result.status()).isEqualTo(Status.BAD_INPUT);
  }

  @ParameterizedTest
  @CsvSource({
    "libcudnn.so.9, libcudnn.so.9, libcudnn_graph.so.9, libcudnn_engines_precompiled.so.9",
    "libcudnn.so.8, libcudnn.so.8, libcudnn_ops_infer.so.8, libcudnn_cnn_infer.so.8",
    "libnvrtc.so.12, libnvrtc.so.12, libnvrtc-builtins.so.11.8, libnvrtc-builtins.so.12.*",
    "libnvrtc.so.12.4.127, libnvrtc.so.12.4.127, libnvrtc-builtins.so.12.9, libnvrtc-builtins.so.12.4"
  })
  void partsThatNoLinkShowsAreNeeded(String need, String opener, String present, String missing) {
    GateResult result =
        run(on(T4).selfContained(), kernels(need), at("app/" + opener), at("app/" + present));

    assertThat(first(result).explanation())
        .contains("libk.so needs " + need + ", which needs ", missing);
  }

  @Test
  void anEntryLoadsItsBackEndsButOnlyThisVendorsCount() {
    LinkedFile program = at("app/bin/llama").needing("libggml.so").runpath("$ORIGIN/..");
    LinkedFile ggml = at("app/libggml.so");
    LinkedFile cuda = at("app/backends/libggml-cuda.so").with("sm_75");
    LinkedFile hip = at("app/bin/libggml-hip.so").with("gfx90a").needing("libamdhip64.so.6");
    Gate gate = on(T4).selfContained().withEntry("llama");

    assertThat(run(gate, program, ggml, cuda, hip).passed()).isTrue();
    assertThat(first(run(gate, program, ggml, cuda.needing(BLAS), hip)).explanation())
        .contains("llama needs libggml.so, which needs libggml-cuda.so, which needs " + BLAS);
  }

  @ParameterizedTest
  @CsvSource({
    "build/libk.so, add-target",
    "app.jar!/libk.so, add-target",
    "app.jar!/BOOT-INF/lib/dep.jar!/libk.so, use-other-build",
    "k-1.0.whl!/k/libk.so, use-other-build",
    "env/lib/python3.12/site-packages/k/libk.so, use-other-build",
    "build/libcurand.so.10, use-other-build"
  })
  void aFixSuitsItsReader(String path, String id) {
    assertThat(Compat.check(at(path).with("sm_80").build(), T4).fixes())
        .map(Fix::id)
        .containsExactly(id);
  }

  @Test
  void aDependencyIsNotRebuilt() {
    List<Inventory> jar = List.of(folder("com.example:k", at("k.jar!/libk.so").with("sm_80")));

    assertThat(first(on(T4).withDependencies(jar).check(List.of())).fixes().toString())
        .contains("another version or build of com.example:k");
    assertThat(first(on(T4).withArtifacts(jar).check(List.of())).fixes().toString())
        .contains("Rebuild");
  }

  @Test
  void aLongCycleEndsAndEachUserGetsItsFault() {
    int count = 5_000;
    LinkedFile[] ring =
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    at("app/lib" + i + "k.so")
                        .with(i == 0 ? "sm_80" : "sm_75")
                        .needing("lib" + (i + 1) % count + "k.so"))
            .toArray(LinkedFile[]::new);

    GateResult result = run(on(T4).selfContained(), ring);
    assertThat(result.rows())
        .hasSize(count)
        .allMatch(row -> row.verdict().outcome() == Outcome.FAILS);
    assertThat(result.rows().get(1).verdict().explanation())
        .contains("lib0k.so")
        .hasSizeLessThan(400);
    assertThat(first(result).needs()).map(Need::source).containsExactly(Need.Source.INPUT);
  }

  @Test
  void aStaticRuntimeWithoutKernelsHasItsFloorAndIsNoYes() {
    GpuBinary jni = at("libjni.so").build().toBuilder().runtime(Toolkit.of(12, 0)).build();
    Inventory app = folder("app", kernels()).toBuilder().addBinaries(jni).build();

    Verdict old = Compat.check(jni, OLD_T4);
    assertThat(old.errorCode()).contains(35);
    assertThat(old.minimumDriver()).contains(DriverVersion.parse("525.60.13"));
    assertThat(old.explanation()).contains("has the runtime of CUDA 12");
    assertThat(old.notes()).extracting(Note::id).contains("library-is-called");
    assertThat(Compat.check(jni, T4).cause()).contains(Cause.NO_GPU_CODE);
    assertThat(on(OLD_T4).check(List.of(app)).status()).isEqualTo(Status.FAILED);
    assertThat(on(T4).check(List.of(app)).passed()).isTrue();
  }

  @Test
  void aBindingSaysWhatWasNotReadAndDoesNotAnswerForKernelsElsewhere() {
    LinkedFile blas = at("app/" + BLAS).with("sm_75");

    assertThat(first(run(on(T4), at("app/libjni.so").needing(BLAS))).notes())
        .extracting(Note::id)
        .contains("library-not-read");
    assertThat(first(run(on(T4), at("app/libjni.so").needing(BLAS), blas)).notes())
        .extracting(Note::id)
        .doesNotContain("library-not-read");
    assertThat(first(run(on(T4), at("app/libjni.so").needing(BLAS, "libkernels.so"))).cause())
        .contains(Cause.NO_GPU_CODE);
  }
}

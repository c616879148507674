package dev.kernelfit.gate;

import static dev.kernelfit.gate.Checks.first;
import static dev.kernelfit.gate.Checks.fixes;
import static dev.kernelfit.gate.Checks.on;
import static dev.kernelfit.gate.Checks.run;
import static dev.kernelfit.gate.Images.answer;
import static dev.kernelfit.gate.Images.gpu;
import static dev.kernelfit.gate.LinkedFile.at;
import static dev.kernelfit.gate.LinkedFile.folder;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Unread;
import dev.kernelfit.rules.Need;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a file's verdict takes from the libraries that are found for it. */
class LibraryChainsTest {
  private static final Gate T4 = on("7.5@535.104.05");
  private static final String BLAS = "libcublas.so.12";

  private static LinkedFile user(String... needs) {
    return at("app/libk.so").with("sm_75").needing(needs);
  }

  @ParameterizedTest
  @CsvSource({
    "sm_75,      NATIVE, [sm_75], true",
    "compute_70, JIT,    [sm_75], true",
    "sm_80,      FAILS,  [],      false"
  })
  void theOutcomeIsTheWorstAndTheChoicesStayTheFilesOwn(
      String target, Outcome outcome, String chosen, boolean someDriverWillDo) {
    Verdict verdict = first(run(T4, user("liba.so"), at("app/liba.so").with(target)));

    assertThat(verdict.outcome()).isEqualTo(outcome);
    assertThat(verdict.chosen()).hasToString(chosen);
    assertThat(verdict.minimumDriver().isPresent()).isEqualTo(someDriverWillDo);
  }

  @Test
  void aMissingLibraryLeavesTheMinimumDriverAsItIs() {
    Verdict verdict = first(run(T4.selfContained(), user(BLAS)));

    assertThat(verdict.cause()).contains(Cause.MISSING_LIBRARY);
    assertThat(verdict.minimumDriver()).contains(DriverVersion.parse("525.60.13"));
  }

  @Test
  void aFilesOwnFaultIsToldBeforeItsLibrarysAndALackBeforeItsCode() {
    LinkedFile ampere = at("app/libk.so").with("sm_80").needing("liba.so");
    LinkedFile hopper = at("app/liba.so").with("sm_90");

    Verdict own = first(run(T4, ampere, hopper));
    assertThat(own.explanation()).doesNotContain("liba.so");
    assertThat(own.failingContainers()).hasSize(1);
    assertThat(first(run(T4.selfContained(), ampere.needing(BLAS), hopper)).cause())
        .contains(Cause.MISSING_LIBRARY);
  }

  @Test
  void aFixLeavesOutWhatThePolicyAccepts() {
    LinkedFile[] files = {
      at("app/libk.so").with("sm_80").needing("liba.so"), at("app/liba.so").needing(BLAS)
    };
    Gate gate = T4.selfContained();
    Policy accepting = Policy.strict().on(Outcome.FAILS, Action.PASS, "liba.so");

    assertThat(first(run(gate, files)).fixes().get(0).toString()).contains("sm_75", "cuBLAS");
    assertThat(fixes(run(gate.withPolicy(accepting), files))).containsExactly("add-target");
  }

  @ParameterizedTest
  @CsvSource({
    "libtorch_cuda.so, libcusparseLt.so.0, PASSED",
    "libtorch_cuda.so, libcusparse.so.12,  FAILED",
    "libk.so,          libcusparseLt.so.0, FAILED"
  })
  void onlyPyTorchsCusparseLtMayLackCodeForTheGpu(String user, String library, Status status) {
    LinkedFile caller = at("app/" + user).with("sm_75").needing(library);

    assertThat(run(T4, caller, at("app/" + library).with("sm_80")).status()).isEqualTo(status);
  }

  @Test
  void cusparseLtCountsOnceAnotherFileCallsIt() {
    String library = "libcusparseLt.so.0";
    LinkedFile torch = at("app/libtorch_cuda.so").with("sm_75").needing(library);

    assertThat(answer(run(T4, torch, user(library), at("app/" + library).with("sm_80"))))
        .isEqualTo("NATIVE; FAILS no-image 209; FAILS no-image 209");
  }

  @Test
  void aLibraryWithoutTheRequiredVersionMeetsNoNeed() {
    String jit = "libnvJitLink.so.12";
    Verdict verdict =
        first(
            run(
                T4.selfContained(),
                user().requiring(jit, "12.4"),
                at("app/" + jit).defining("12.0")));

    assertThat(verdict.cause()).contains(Cause.MISSING_LIBRARY);
    assertThat(verdict.explanation())
        .contains("app/" + jit + ", which lacks the required version 12.4");
  }

  @ParameterizedTest
  @CsvSource({
    "libnvrtc-builtins.so.12.9, X86_64,  true",
    "libnvrtc-builtins.so.12.9, AARCH64, false",
    "libnvrtc-builtins.so.120,  X86_64,  false"
  })
  void nvrtcOfNoKnownMinorVersionTakesAnyBuiltinsOfItsMajor(
      String part, HostCpu cpu, boolean passes) {
    LinkedFile[] files = {
      user("libnvrtc.so.12"), at("app/libnvrtc.so.12"), at("app/" + part).on(cpu)
    };

    assertThat(run(T4.selfContained(), files).passed()).isEqualTo(passes);
  }

  @ParameterizedTest
  @CsvSource({
    "libcublas.so.12.9.1, NOT_EXAMINED, INPUT",
    "libcublas.so.12,     HARMLESS,     MISSING",
    "libcublas.so.11,     BAD_INPUT,    MISSING"
  })
  void onlyAnUnreadFileThatMayBeTheLibraryKeepsItFromMissing(
      String name, Unread.Kind kind, Need.Source source) {
    Inventory app =
        folder("app", user(BLAS)).toBuilder()
            .addUnread(Unread.of("app/" + name, kind, "is odd"))
            .build();

    assertThat(first(T4.selfContained().check(List.of(app))).needs())
        .map(Need::source)
        .containsExactly(source);
  }

  @Test
  void anotherSystemsLibraryIsNoNearMiss() {
    GateResult result = run(T4.selfContained(), user(BLAS), at("app/cublas64_12.dll"));

    assertThat(first(result).needs().get(0).remark()).isEmpty();
  }

  @Test
  void aWarningNamesOnlyTheLibrariesThatAreMissing() {
    LinkedFile binding = at("app/libjni.so").needing("libcuda.so.1", BLAS);

    assertThat(run(T4.selfContained(), binding, user()).passedOver())
        .map(Object::toString)
        .containsExactly("app/libjni.so: has no kernels, and lacks " + BLAS);
  }

  @Test
  void librariesForAHostThatTheDeviceIsNotExcuseNoFile() {
    Device linux = gpu("7.5@535").toBuilder().os(HostOs.LINUX).build();
    LinkedFile[] files = {
      user(BLAS),
      at("app/libplain.so").with("sm_75"),
      at("app/k.dll").with("sm_75").needing("cublas64_12.dll"),
      at("app/cublas64_12.dll")
    };

    assertThat(run(on(linux).selfContained(), files).status()).isEqualTo(Status.FAILED);
  }

  @Test
  void onlyAVendorsLibraryShowsWhichHostTheLibrariesAreFor() {
    LinkedFile[] files = {
      user("liba.so"), at("app/liba.so"), at("app/k.dll").with("sm_75").needing("cublas64_12.dll")
    };

    assertThat(run(T4.selfContained(), files).status()).isEqualTo(Status.FAILED);
  }

  @ParameterizedTest
  @CsvSource({
    "app/conda-meta/history,       use-other-build",
    "app/other/conda-meta/history, add-target"
  })
  void aFileOfACondaEnvironmentIsNotRebuilt(String sign, String fix) {
    Inventory app =
        folder("app", at("app/lib/libk.so").with("sm_80")).toBuilder()
            .addDataFiles(Location.parse(sign))
            .build();

    assertThat(fixes(T4.check(List.of(app)))).containsExactly(fix);
  }

  @Test
  void norIsOneOnTheLibraryPathButAFrameworkThatOneBuildsIs() {
    Inventory path = folder("lib", at("lib/liba.so").with("sm_80"));

    assertThat(fixes(run(T4.withLibraryPath(List.of(path)), user("liba.so"))))
        .containsExactly("use-other-build");
    assertThat(fixes(run(T4, at("app/libggml-cuda.so").with("sm_80"))))
        .containsExactly("add-target");
  }

  @Test
  void theFixNamesEachProductAndItsPackages() {
    Gate gate = T4.selfContained();

    assertThat(
            first(run(gate, user(BLAS, "libcublasLt.so.12", "libcudart.so.12"))).fixes().toString())
        .contains(
            "cuBLAS for CUDA 12 and CUDA runtime 12",
            "pip: nvidia-cublas-cu12 nvidia-cuda-runtime-cu12",
            "conda: libcublas cuda-cudart");
    assertThat(first(run(gate.withEntry("libk.so"), user("libmine.so"))).fixes())
        .map(Object::toString)
        .containsExactly("Put libmine.so where the loader finds it first.");
  }

  @ParameterizedTest
  @CsvSource({
    "libggml.so,          libggml-cuda.so,   [libggml-cuda.so]",
    "libggml.so,          libggml-cuda.so.0, [libggml-cuda.so.0]",
    "nvrtc64_120_0.dll,   kernel32.dll,      [nvrtc-builtins64_12*.dll]",
    "libnvrtc.so.11.2,    libc.so.6,         [libnvrtc-builtins.so.11.*]"
  })
  void aPartIsListedOnceAndWithAsMuchOfItsVersionAsIsKnown(
      String opener, String link, String needs) {
    GateResult result =
        run(T4, at("app/" + opener).with("sm_75").needing(link), at("app/libggml-cuda.so"));

    assertThat(first(result).needs()).hasToString(needs);
  }

  @ParameterizedTest
  @CsvSource({"libcudnn.so.9,, 7", "libcudnn.so.8,, 6", "libcudnn.so.8, sm_75, 0"})
  void cudnnHasThePartsOfItsMajorUnlessItHoldsItsKernels(String name, String kernels, int parts) {
    LinkedFile cudnn = at("app/" + name);

    assertThat(first(run(T4, kernels == null ? cudnn : cudnn.with(kernels))).needs())
        .hasSize(parts);
  }

  @ParameterizedTest
  @CsvSource({
    "6, 'lib2k.so, which needs lib3k.so, which needs lib4k.so, which needs lib5k.so'",
    "7, 'lib2k.so, which needs lib7k.so through 4 others, which has no code'"
  })
  void aLongChainKeepsItsEndsAndCountsTheRest(int length, String expected) {
    LinkedFile[] chain = new LinkedFile[length + 1];
    for (int i = 0; i <= length; i++) {
      chain[i] =
          at("app/lib" + i + "k.so")
              .with(i < length ? "sm_75" : "sm_80")
              .needing("lib" + (i + 1) + "k.so");
    }

    assertThat(first(run(T4, chain)).explanation()).contains(expected);
  }

  @Test
  void needsAreEqualIfTheSameFileOrPackageMeetsThem() {
    Need lacking = first(run(T4, user(BLAS))).needs().get(0);
    Need found = first(run(T4, user(BLAS), at("app/" + BLAS))).needs().get(0);

    assertThat(first(run(T4, user(BLAS))).needs()).containsExactly(lacking);
    assertThat(first(run(T4.selfContained(), user(BLAS))).needs()).doesNotContain(lacking);
    assertThat(first(run(T4, user(BLAS), at("app/lib/" + BLAS))).needs()).doesNotContain(found);
    assertThat(found.found().map(Object::toString)).contains("app/" + BLAS);
    assertThat(found.product()).contains("cuBLAS for CUDA 12");
    assertThat(found.minimumCuda()).contains(Toolkit.of(12, 0));
  }

  @Test
  void aPatternDoesNotReachALibraryByTheFolderThatItsInputLiesIn() {
    Inventory libraries = folder("/home/tester/lib", at("/home/tester/lib/liba.so").with("sm_80"));
    Inventory app = folder("app", user("liba.so"));
    Gate gate = T4.withPolicy(Policy.strict().excluding("*test*"));

    assertThat(answer(gate.withLibraryPath(List.of(libraries)).check(List.of(app))))
        .isEqualTo("FAILS no-image 209");
    assertThat(answer(gate.check(List.of(app, libraries))))
        .isEqualTo("FAILS no-image 209; FAILS no-image 209");
  }

  @Test
  void whoIsAtFaultStaysAtTheStartOfAChain() {
    assertThat(first(run(T4, user("liba.so"), at("app/liba.so").with("sm_80"))).explanation())
        .startsWith("The binary is at fault. libk.so needs liba.so, which");
  }
}

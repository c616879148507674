package dev.kernelfit.gate;

import static dev.kernelfit.gate.Checks.first;
import static dev.kernelfit.gate.Checks.on;
import static dev.kernelfit.gate.Checks.run;
import static dev.kernelfit.gate.Images.answer;
import static dev.kernelfit.gate.LinkedFile.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.DriverVersion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A function must be defined where ld.so looks for it. The releases are those of NVIDIA's stubs.
 */
class ImportsTest {
  private static final Gate STARTED = on("7.5@580").withEntry("main");
  private static final String CUDART = "libcudart.so.12";

  private static LinkedFile program(String... libraries) {
    return at("app/main").with("sm_75").runpath("$ORIGIN").needing(libraries);
  }

  private static LinkedFile nccl(String folder, String... functions) {
    return at(folder + "/libnccl.so.2").exporting(functions);
  }

  @ParameterizedTest
  @CsvSource({
    "cuFuncGetParamCount,            580.178.04, FAILS driver-too-old, 595",
    "cuFuncGetParamCount,            595.45.04,  NATIVE,               595",
    "cuStreamGetCaptureInfo_v3_ptsz, 535,        FAILS driver-too-old, 545",
    "cuMemcpyBatchAsync,             570,        NATIVE,               570",
    "cuMemcpyBatchAsync_v2,          570,        FAILS driver-too-old, 580",
    "cuMemAlloc_v2,                  470,        NATIVE,               450"
  })
  void aFunctionOfTheDriverSetsAFloor(String function, String driver, String expected, int branch) {
    GateResult result = run(on("7.5@" + driver), program("libcuda.so.1").importing("", function));
    assertThat(answer(result)).isEqualTo(expected);
    assertThat(first(result).minimumDriver().map(DriverVersion::branch)).contains(branch);
  }

  @Test
  void onlyALazyImportFailsWhenCalled() {
    String function = "cuFuncGetParamCount";
    assertThat(first(run(STARTED, program("libcuda.so.1").importing("", function))).explanation())
        .contains(function, "CUDA 13.2")
        .doesNotContain("called");
    assertThat(
            first(run(STARTED, program("libcuda.so.1").importing("", function).lazily()))
                .explanation())
        .contains("fails when the function is called");
  }

  @Test
  void theLibraryThatTheLoaderTakesMustDefineIt() {
    LinkedFile user = program("libnccl.so.2").importing("", "ncclCommSplit", "cuInit");
    GateResult result =
        run(STARTED, user, nccl("app", "ncclSend"), nccl("app/new", "ncclCommSplit"));
    assertThat(first(result).cause()).contains(Cause.MISSING_LIBRARY);
    assertThat(first(result).explanation())
        .contains("app/libnccl.so.2, which does not define ncclCommSplit,");
  }

  @Test
  void withoutAProgramAnyCopyThatDefinesItWillDo() {
    LinkedFile user = program("libnccl.so.2").importing("", "ncclCommSplit");
    assertThat(
            answer(
                run(
                    on("7.5@580"),
                    user,
                    nccl("app", "ncclSend"),
                    nccl("app/new", "ncclCommSplit"))))
        .isEqualTo("NATIVE");
    assertThat(
            first(
                    run(
                        on("7.5@580"),
                        at("app/main")
                            .with("sm_75")
                            .runpath("$ORIGIN")
                            .needing("libnccl.so.2")
                            .importing("", "ncclCommSplit"),
                        nccl("app", "ncclSend")))
                .cause())
        .contains(Cause.MISSING_LIBRARY);
  }

  @Test
  void aLibraryWhoseFunctionsWereNotReadRaisesNoAlarm() {
    LinkedFile user = program().requiring(CUDART, CUDART).importing(CUDART, "cudaFree");
    assertThat(answer(run(STARTED, user, at("app/" + CUDART).defining(CUDART))))
        .isEqualTo("NATIVE");
  }

  @ParameterizedTest
  @CsvSource({"'', NATIVE", "libcudart.so.13, FAILS missing-library"})
  void anotherLoadedLibraryMayDefineItUnlessInAnotherVersion(String version, String expected) {
    LinkedFile user =
        program("libother.so").requiring(CUDART, CUDART).importing(CUDART, "cudaFuncGetName");
    LinkedFile other = at("app/libother.so").exporting("cudaFuncGetName");
    LinkedFile old = at("app/" + CUDART).defining(CUDART).exporting("cudaFree");
    assertThat(answer(run(STARTED, user, old, version.isEmpty() ? other : other.defining(version))))
        .isEqualTo(expected);
  }

  @Test
  void aStubOnThePathIsNoLibrary() {
    LinkedFile user = program("libcublas.so.12").runpath("$ORIGIN/stubs");
    assertThat(first(run(STARTED, user, at("app/stubs/libcublas.so.12"))).explanation())
        .contains("is a stub");
  }

  @ParameterizedTest
  @CsvSource({
    "cuMemAlloc_v2, NATIVE",
    "cuModuleLoadData, UNKNOWN no-gpu-code",
    "cuLibraryLoadFromFile, UNKNOWN no-gpu-code"
  })
  void aLibraryThatLoadsKernelsIsNoBinding(String function, String expected) {
    assertThat(
            answer(
                run(
                    on("7.5@580"),
                    at("app/libx.so").needing("libcuda.so.1").importing("", function))))
        .isEqualTo(expected);
  }

  /** The first four rows follow runs on an H100 under driver 580.178.04. */
  @ParameterizedTest
  @CsvSource({
    "nvrtcGetPTX,               13.0, 9.0,  JIT",
    "nvrtcGetPTX,               13.2, 9.0,  FAILS ptx-too-new 222",
    "nvrtcGetCUBIN,             13.0, 9.0,  NATIVE",
    "nvrtcGetCUBIN,             13.2, 9.0,  NATIVE",
    "nvrtcGetCUBIN,             12.4, 12.0, FAILS no-image",
    "nvrtcGetCUBIN nvrtcGetPTX, 12.4, 12.0, JIT",
    "nvrtcGetPTX,               13.0, 7.0,  FAILS no-image"
  })
  void whatAProgramTakesFromNvrtcDecides(
      String functions, String release, String gpu, String expected) {
    String nvrtc = "libnvrtc.so." + release.substring(0, 2);
    GateResult result =
        run(
            on(gpu + "@580.178.04"),
            at("app/main")
                .needing(nvrtc, "libcuda.so.1")
                .importing(nvrtc, functions.split(" ", -1))
                .importing("", "cuModuleLoadDataEx"),
            at("app/" + nvrtc),
            at("app/libnvrtc-builtins.so." + release));
    assertThat(answer(result)).isEqualTo(expected);
  }
}

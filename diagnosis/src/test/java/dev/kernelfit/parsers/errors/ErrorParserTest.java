package dev.kernelfit.parsers.errors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.PtxVersion;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.Table;
import dev.kernelfit.diagnosis.symptoms.Detail;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import dev.kernelfit.diagnosis.symptoms.Symptom.Kind;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ErrorParserTest {
  private static List<Kind> errors(String text) {
    return ErrorParser.parse(text).stream()
        .map(Symptom::kind)
        .filter(kind -> kind.role() != Symptom.Role.CONTEXT)
        .distinct()
        .toList();
  }

  private static <T> List<T> all(Detail<T> detail, String text) {
    return ErrorParser.parse(text).stream().flatMap(each -> each.get(detail).stream()).toList();
  }

  // Printed by nvcc, ptxas and nvlink 12.4 to 13.2, clang and llc 19, and GCC 12.
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          TARGET_REJECTED | nvcc fatal   : Unsupported gpu architecture 'sm_52'
          TARGET_REJECTED | nvcc fatal   : Value 'sm_120' is not defined for option 'gpu-architecture'
          TARGET_REJECTED | ptxas fatal   : Value 'sm_35' is not defined for option 'gpu-name'
          TARGETS_INVALID | nvcc fatal   : Incompatible code generation requested: arch='compute_90', code='sm_80'
          NO_GPU_AT_BUILD | nvcc warning : Cannot find valid GPU for '-arch=native', default arch is used
          INPUT_FROM_NEWER_TOOLKIT | ptxas k.ptx, line 9; fatal   : Unsupported .version 9.0; current version is '8.4'
          INPUT_FROM_NEWER_TOOLKIT | nvlink fatal   : Input file 'k.o' newer than toolkit (129 vs 124)
          UNCOMPRESS_FAILED | nvlink error   : Uncompress failed
          PTX_FOR_ONE_TARGET | ptxas fatal   : Program with .target 'sm_90a' cannot be compiled to future architecture
          INVALID_PTX | ptxas o.ptx, line 10; error   : PTX .version 7.0 does not support .target sm_90
          INSTRUCTION_REJECTED | ptxas w.ptx, line 21; error   : Instruction 'wgmma.fence' not supported on .target 'sm_90'
          NEEDS_HIGHER_TARGET | error   : Feature 'cp.async.commit_group' requires .target sm_80 or higher
          COMPILER_LACKS_TARGET | clang-19: error: unsupported CUDA gpu architecture: sm_120
          COMPILER_LACKS_TARGET | clang-19: error: invalid target ID 'gfx9999'; format is a processor name
          COMPILER_LACKS_TARGET | 'sm_120' is not a recognized processor for this target (ignoring processor)
          COMPILER_LACKS_TARGET | x86_64-linux-gnu-accel-nvptx-none-gcc-12: error: unrecognized argument in option ‘-misa=sm_90’
          NO_GPU_AT_BUILD | clang-19: error: cannot determine amdgcn architecture: /usr/lib/llvm-19/bin/amdgpu-arch: ;
          OFFLOAD_MISSING | gcc: error: GCC is not configured to support ‘foo’ as ‘-foffload=’ argument
          OFFLOAD_MISSING | lto-wrapper: fatal error: could not find accel/amdgcn-amdhsa/mkoffload in /usr/lib/gcc
          """)
  void recognisesWhatCompilersPrint(Kind kind, String message) {
    assertThat(errors(message)).containsExactly(kind);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          NO_IMAGE | CUDA error 209
          NO_IMAGE | Cuda failure: 48
          NO_IMAGE | cudaError_t: 209
          NO_IMAGE | cuModuleLoadData(&m, image) failed with error code 209.
          NO_IMAGE | hipModuleLoad returned 209
          NO_IMAGE | CUresult=209
          NO_IMAGE | error code 209 from cudaLaunchKernel
          NO_IMAGE | cudaLaunchKernel failed at main.cu:13 with error 209
          INVALID_PTX | LinkerError: [218] Call to cuLinkAddData results in UNKNOWN_CUDA_ERROR
          NO_IMAGE | CUDA error at main.cu:48 code=209
          MISSING_FUNCTION | cuda runtime error (8)
          MISSING_FUNCTION | Check failed: error == cudaSuccess (98 vs. 0)
          MISSING_SYMBOL | cudaMemcpyToSymbol returns error code 13
          NO_DEVICE | cudaGetDeviceCount returned 38
          NO_DEVICE | cuInit: 100
          INVALID_PTX | could not load module (error code = CU:218)
          INVALID_IMAGE | HIP error 218
          KERNEL_FAULT | CUDA error 77
          KERNEL_FAULT | call to cuStreamSynchronize returned error 719
          OUT_OF_MEMORY | cudaMalloc failed with error 2
          """)
  void readsANumberInTheNumberingOfItsApi(Kind kind, String line) {
    assertThat(errors(line)).containsExactly(kind);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "error 13",
        "OSError: [Errno 13] Permission denied: '/usr/local/cuda/lib64'",
        "Process finished with exit code 209",
        "cudaTest failed with exit code 209",
        "make[2]: *** [CMakeFiles/cudaKernels.dir/all] Error 2",
        "make: *** [cudaKernel.o] Error 1",
        "GET /cuda/error 500",
        "HTTP status 500 from the cuda mirror",
        "cuBLAS error 13",
        "cublasCreate returned 13",
        "cuFFT failed with code 13",
        "cudaMalloc took 209 ms",
        "CUDA error 12.4",
        "cuda errors: 0",
        "cudaLaunchKernel took 13 ms, status 200 OK",
        "cudaMemcpy done; request failed with status 500",
        "error 13 in cudaKernels.cu",
        "kernel.cu:209: warning: unused variable",
        "SIMDs per CU: 2",
        "cuModuleLoad returned 48",
        "current status 200",
        "ownership error 209",
        "if (status == cudaErrorNoDevice) return;",
        "open failed: invalid argument",
        "cp: /usr/local/cuda/x: file not found",
        "0 errors were encountered",
        "Errors were encountered while processing:",
        ""
      })
  void takesNothingElseForACudaError(String line) {
    assertThat(errors(line)).isEmpty();
  }

  @Test
  void givesEveryMeaningOfAnAmbiguousNumberTodaysFirst() {
    assertThat(errors("CUDA error 34")).containsExactly(Kind.STUB_LIBRARY, Kind.OTHER_ERROR);
    assertThat(errors("cuInit returned 34")).containsExactly(Kind.STUB_LIBRARY);
  }

  @Test
  void letsWordsSettleANumber() {
    assertThat(errors("CUDA error 34: device not ready")).containsExactly(Kind.OTHER_ERROR);
    assertThat(errors("cudaEventQuery returned 34\n-> cudaErrorNotReady"))
        .containsExactly(Kind.OTHER_ERROR);
  }

  @Test
  void takesAnEverydayTextOnlyFromCuda() {
    assertThat(errors("CUDA error: invalid argument")).containsExactly(Kind.OTHER_ERROR);
    assertThat(errors("libgomp: cuInit error: unknown error")).containsExactly(Kind.START_FAILED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CUDA error: no kernel image is\r\n    available for execution on the device",
        "> > no kernel image is available for\n> > execution on the device",
        "\033[1;31mno kernel image\033[0m is available for execution on the device",
        "NO KERNEL IMAGE IS AVAILABLE FOR EXECUTION ON THE DEVICE",
        "It dies with \"no kernel image is available\" on the new box",
        "{\"log\":\"failed\\nno kernel image is available for execution on the device\\n\"}"
      })
  void readsAMessageHoweverItWasPasted(String text) {
    assertThat(errors(text)).containsExactly(Kind.NO_IMAGE);
  }

  @Test
  void readsTheFactsInMessages() {
    String jit = "ptx input, line 9; fatal   : Unsupported .version 8.7; current version is '8.4'";
    assertThat(all(Detail.PTX, jit)).containsExactly(PtxVersion.of(8, 7));
    assertThat(all(Detail.SUPPORTED_PTX, jit)).containsExactly(PtxVersion.of(8, 4));
    assertThat(
            all(
                Detail.DRIVER_CUDA,
                "NVIDIA driver on your system is too old (found version 11040)"))
        .containsExactly(Toolkit.of(11, 4));
    assertThat(all(Detail.GPU, "amdgcn-amd-amdhsa--gfx902:xnack- - [Not Found]"))
        .containsExactly(Architecture.parse("gfx902:xnack-"));
    assertThat(all(Detail.BUILT_FOR, "This file was compiled: -acc=gpu -gpu=cc60 -gpu=cc70"))
        .hasToString("[[sm_60, sm_70]]");
    assertThat(all(Detail.BUILT_FOR, "['sm_80', 'sm_90a', 'compute_90']"))
        .hasToString("[[sm_80, sm_90a, compute_90]]");
    assertThat(
            all(Detail.BUILT_FOR, "ELF file    1: k.1.sm_80.cubin\nPTX file    1: k.1.sm_80.ptx"))
        .hasToString("[[sm_80], [compute_80]]");
  }

  @Test
  void keepsAMessageWhoseValueIsImpossible() {
    String message = "Unsupported gpu architecture 'compute_40'";
    assertThat(errors(message)).hasSize(1);
    assertThat(all(Detail.TARGET, message)).isEmpty();
  }

  static Stream<Table.Row> messages() {
    return Table.read(Message.class.getResourceAsStream("messages.tsv")).stream();
  }

  /** A row that an earlier one hides, or that cannot match, is dead data. */
  @ParameterizedTest
  @MethodSource("messages")
  void everyRowCanMatch(Table.Row row) {
    Map<String, String> samples =
        Map.of(
            "gpu|cubin|minimum|maximum|wheel|count|number",
            "86",
            "targets?|ptx-target",
            "sm_86",
            "toolkit|cuda|driver-cuda|ptx|supported-ptx",
            "8.0",
            "driver",
            "535.104.05",
            "branch|ran-as",
            "470",
            "kokkos",
            "AMPERE86",
            "major",
            "12",
            "sm",
            "0x601",
            "word|suffix|module",
            "x");
    String text = row.get("message").replace("…", "etc.");
    for (Map.Entry<String, String> sample : samples.entrySet()) {
      text =
          Pattern.compile("\\{(?:" + sample.getKey() + ")}")
              .matcher(text)
              .replaceAll(sample.getValue());
    }
    assertThat(ErrorParser.parse(text))
        .as(text)
        .anyMatch(
            each ->
                each.kind().name().equals(row.get("kind")) && each.tool().equals(row.get("tool")));
  }

  @Test
  void keepsARepeatedMessageOnce() {
    assertThat(ErrorParser.parse("CUDA error 209 ".repeat(50_000))).hasSize(1);
  }

  @Test
  void stopsOnInterrupt() {
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> ErrorParser.parse("x")).isInstanceOf(CancellationException.class);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }
}

package dev.kernelfit.diagnosis;

import static dev.kernelfit.diagnosis.Explained.causes;
import static dev.kernelfit.diagnosis.Explained.first;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.devices.names.DeviceDescriptions;
import dev.kernelfit.parsers.devices.names.GpuMentions;
import dev.kernelfit.parsers.text.TextFiles;
import dev.kernelfit.rules.Finding;
import dev.kernelfit.rules.Finding.Certainty;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiagnosisTest {
  private static final String NO_IMAGE =
      "CUDA error: no kernel image is available for execution on the device\n";
  private static final String INVALID_IMAGE = "CUDA error: device kernel image is invalid\n";

  private static List<Finding> explain(String text, String target, String device) {
    GpuBinary binary = GpuBinary.of(List.of(Target.parse(target)), Toolkit.parse("12.4"));
    return Explained.findings(text, List.of(binary), List.of(DeviceDescriptions.parse(device)));
  }

  @Test
  void variablesSetInTheTextCount() {
    Finding forced = explain("$ CUDA_FORCE_PTX_JIT=1 ./app\n" + NO_IMAGE, "sm_90", "H100").get(0);
    assertThat(forced.cause()).isEqualTo(Cause.JIT_FORCED);
    Finding overridden =
        explain(
                "export HSA_OVERRIDE_GFX_VERSION=10.3.0\nhipErrorNoBinaryForGpu",
                "gfx1032",
                "gfx1032")
            .get(0);
    assertThat(overridden.fixes()).anyMatch(fix -> fix.toString().contains("Unset HSA_OVERRIDE"));
    assertThat(overridden.certainty()).isNotEqualTo(Finding.Certainty.CERTAIN);
  }

  private static String pytorchWarning(String gpu, String targets) {
    return gpu
        + " is not compatible with the current PyTorch installation.\n"
        + "The current PyTorch install supports CUDA capabilities "
        + targets
        + ".\n";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          unrecognised | ~~
          unrecognised | Segmentation fault, exit code 209
          unrecognised | the results are wrong
          not-compatibility | torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB
          not-compatibility | CUDA error: an illegal memory access was encountered
          not-compatibility | hipErrorOutOfMemory
          device-dropped | Tesla K80, driver 535.104.05: no CUDA-capable device is detected
          driver-predates-gpu | RTX 5090 with driver 535.104.05: CUDA_ERROR_NO_DEVICE
          driver-too-old | cudaErrorInsufficientDriver; built with CUDA 13.0, driver 550.54.14
          no-driver | cudaErrorInsufficientDriver; built with CUDA 12.4, driver 550.54.14
          compression | cudaErrorInvalidKernelImage on an A30, driver 535.288.01
          no-image | cudaErrorInvalidKernelImage on an A30, driver 570.26
          no-image | cudaErrorInvalidKernelImage on an RTX 5090
          ptx-too-new | CUDA_ERROR_INVALID_PTX on a GTX 1080, driver 390.87
          invalid-ptx | CUDA_ERROR_INVALID_PTX on an RTX 5080
          device-dropped | GTX 1080, CUDA toolkit 13.0: nvrtc: error: invalid value for --gpu-architecture (-arch)
          toolkit-too-old | RTX 4090, CUDA toolkit 11.2: nvrtc: error: invalid value for --gpu-architecture (-arch)
          toolkit-too-old | Cuda compilation tools, release 8.0; Unsupported gpu architecture 'compute_70'
          device-dropped | Cuda compilation tools, release 13.0; Unsupported gpu architecture 'compute_70'
          invalid-flags | nvcc fatal : Unsupported gpu architecture 'compute_99'
          invalid-flags | nvcc fatal : Unsupported gpu architecture 'compute_40'
          missing-feature | Instruction 'wgmma.fence' not supported on .target 'sm_75'
          missing-feature | Instruction 'wgmma.fence' not supported on .target 'sm_120a'
          missing-feature | Tesla P100: GPU Offload is available only on systems with NVIDIA GPUs with compute capability '>= cc70'
          mode-mismatch | amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack- - [Not Found] hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+ - [code object v4] hipErrorNoBinaryForGpu
          other-binary | Accelerator Fatal Error: This file was compiled: -acc=gpu -gpu=cc90 Rebuild this file with -gpu=cc90 to use NVIDIA Tesla GPU 0
          no-image | Accelerator Fatal Error: This file was compiled: -acc=gpu Rebuild this file with -gpu=cc90 to use NVIDIA Tesla GPU 0
          toolkit-missing | nvc++-Error-A CUDA toolkit matching the current driver version (0) or a supported older version (11.8) was not installed
          not-compatibility | Could not find cuda drivers on your machine. OOM when allocating tensor
          device-dropped | Cuda compilation tools, release 9.1; invalid value for --gpu-architecture (-arch) Options: -ftz=true -arch=compute_21
          invalid-flags | nvcc fatal : Unsupported gpu architecture 'compute_80+PTX'
          invalid-flags | nvcc fatal : Unsupported gpu architecture 'sm_75;sm_86'
          invalid-flags | nvcc fatal : Unsupported gpu architecture 'sm_86-real'
          invalid-flags | clang: error: invalid target ID 'gfx1100;gfx1101'
          toolkit-too-old | ValueError: Unknown CUDA arch (8.7+PTX) or GPU not supported
          toolkit-too-old | nvcc fatal : Value 'native' is not defined for option 'gpu-architecture'
          driver-mismatch | Unexpected error from cudaGetDeviceCount(). Did you run some cuda functions? Error 500: named symbol not found
          driver-not-ready | Unexpected error from cudaGetDeviceCount(). Did you run some cuda functions? Error 2: out of memory
          missing-feature | Bfloat16 is only supported on GPUs with compute capability of at least 8.0.
          missing-feature | Min capability: 80. Current capability: 75.
          no-driver | bash: nvidia-smi: command not found
          no-image | nvidia-smi: command not found. HIP error: invalid device function
          no-image | libcuda.so.1: cannot open shared object file. HIP error: invalid device function
          not-compatibility | Could not load dynamic library 'libcupti.so.11'; dlerror: libcupti.so.11: cannot open shared object file. OOM when allocating tensor
          not-compatibility | This container was built for NVIDIA Driver Release 560.35 or later. CUDA out of memory
          not-compatibility | Assertion `srcIndex < srcSelectDimSize` failed. CUBLAS_STATUS_NOT_INITIALIZED
          missing-library | Unable to load any of {libcudnn_ops.so.9, libcudnn_ops.so}
          no-image | msg="amdgpu is not supported (supported types:[gfx1030 gfx1100])" gpu_type=gfx1103
          driver-too-old | Tesla T4, driver 470.82.01, CUDA toolkit 11.8: Triton Error [CUDA]: device kernel image is invalid
          not-compatibility | GPU 0: Tesla T4 (UUID: GPU-2) TORCH_CUDA_ARCH_LIST=8.0 python a.py; CUDA out of memory
          watchdog | the launch timed out and was terminated
          """)
  void ranksFirstWhatTheFactsSupport(String cause, String text) {
    assertThat(first(text).cause().id()).isEqualTo(cause);
  }

  @Test
  void anUnrelatedErrorIsNoProblemButUnknownTextIsNoAssurance() {
    assertThat(first("CUDA error: out of memory").isProblem()).isFalse();
    assertThat(first("something broke").isProblem()).isTrue();
  }

  @Test
  void aVerdictConfirmsTheMessageAndGivesItsFixes() {
    List<Finding> findings = explain(NO_IMAGE, "sm_80", "H100");

    assertThat(findings).extracting(Finding::cause).containsExactly(Cause.NO_IMAGE);
    assertThat(findings.get(0).certainty()).isEqualTo(Certainty.CERTAIN);
    assertThat(findings.get(0).fixes()).contains(new Fix.AddTarget(Target.parse("sm_90")));
    assertThat(findings.get(0).nextCommand()).isEmpty();
  }

  @Test
  void aVerdictCorrectsTheMessagesUsualCause() {
    assertThat(explain(NO_IMAGE, "compute_90a", "RTX 5090"))
        .extracting(Finding::cause)
        .containsExactly(Cause.ARCH_SPECIFIC);
  }

  @Test
  void whenTheTargetsFitItSaysSoAndLooksElsewhere() {
    List<Finding> findings = explain(NO_IMAGE, "sm_80", "A100");

    assertThat(findings)
        .extracting(Finding::cause)
        .startsWith(Cause.OTHER_BINARY)
        .doesNotContain(Cause.NO_IMAGE);
    assertThat(findings.get(0).explanation()).startsWith("The targets fit");
  }

  @Test
  void readsTheCompileLineAndTheReportInTheText() {
    String paste =
        "$ nvcc -arch=%s a.cu && ./a.out\n" + NO_IMAGE + "GPU 0: Tesla T4 (UUID: GPU-1234)";

    assertThat(first(paste.formatted("sm_80")).fixes())
        .contains(new Fix.AddTarget(Target.parse("sm_75")));
    assertThat(first(paste.formatted("sm_75")).cause()).isEqualTo(Cause.OTHER_BINARY);
  }

  @Test
  void aFlagThatTheUserTriedOrWasToldToTryIsNotTheBuild() {
    assertThat(causes("Rebuild the application with -gpu=cc86 to use NVIDIA Tesla GPU 0"))
        .containsExactly(Cause.NO_IMAGE);
    assertThat(causes("CUDA capability sm_120 is not compatible\nexport TORCH_CUDA_ARCH_LIST=12.0"))
        .startsWith(Cause.NO_IMAGE);
  }

  @Test
  void anEarlyGccOnANewerGpuLeavesTheVerdictOpen() {
    Finding finding =
        first("gcc 6 with -fopenacc -foffload=nvptx-none, on a GTX 980\nlibgomp: " + INVALID_IMAGE);

    assertThat(finding.certainty()).isEqualTo(Certainty.LIKELY);
    assertThat(finding.explanation()).contains("is open").doesNotContain("targets fit", "compress");
  }

  @Test
  void aSentenceIsNotTakenForTheGpusName() {
    assertThat(
            first("NVIDIA GeForce RTX 4060 (sm_89) is not supported by this PyTorch build.")
                .explanation())
        .contains("the GeForce RTX 4060 (8.9");
  }

  @Test
  void aBinaryThatCannotLoadIsReportedBesideAnotherError() {
    assertThat(explain("Driver/library version mismatch", "sm_80", "H100"))
        .extracting(Finding::cause)
        .containsExactly(Cause.DRIVER_MISMATCH, Cause.NO_IMAGE);
  }

  @Test
  void pytorchsWarningIsJudgedByItsOwnFacts() {
    Finding real =
        first(pytorchWarning("RTX 5070 with CUDA capability sm_120", "sm_80 sm_86 sm_90"));
    assertThat(real.cause()).isEqualTo(Cause.NO_IMAGE);
    assertThat(real.certainty()).isEqualTo(Certainty.CERTAIN);
    assertThat(real.fixes().get(0).toString()).contains("pip install torch==", "+cu128");
    assertThat(real.fixes().get(1).toString()).contains("torch", "sm_120");

    Finding needless = first(pytorchWarning("GB10 with CUDA capability sm_121", "sm_90 sm_120"));
    assertThat(needless.cause()).isEqualTo(Cause.FALSE_ALARM);
    assertThat(needless.isProblem()).isFalse();
  }

  @Test
  void pytorchsRangeIsAFalseAlarmOnlyWhereItsEndServesTheGpu() {
    String warning =
        """
        Found GPU0 X which is of cuda capability %s.
        12:00:01 Minimum and Maximum cuda capability supported by this version of PyTorch is
        12:00:01 (8.0) - (12.0)
        """;
    assertThat(causes(warning.formatted("12.1"))).containsExactly(Cause.FALSE_ALARM);
    assertThat(causes(warning.formatted("6.1"))).containsExactly(Cause.NO_IMAGE);
  }

  @Test
  void pytorchsRangeIsNotToldAsTwoTargets() {
    String warning =
        "which is of cuda capability 6.1. Minimum and Maximum cuda capability supported by this"
            + " version of PyTorch is (7.0) - (12.0)";

    assertThat(first(warning).explanation()).contains("7.0 to 12.0").doesNotContain("only sm_70");
  }

  @Test
  void aSecondGpuWithoutCodeIsLikelyTheOneThatWasUsed() {
    Finding finding =
        first(
            "hipcc --offload-arch=gfx1100 a.hip\nName: gfx1100\nName: gfx1036\nhipErrorNoBinaryForGpu");

    assertThat(finding.certainty()).isEqualTo(Certainty.LIKELY);
    assertThat(finding.fixes().get(0).toString()).contains("HIP_VISIBLE_DEVICES");
  }

  @Test
  void flagsAreNotRuledOutWhileTheDriverFailsOnPtx() {
    Finding finding = explain("cudaErrorUnsupportedPtxVersion", "sm_80", "A100").get(0);

    assertThat(finding.explanation()).doesNotContain("flags will not help");
  }

  @Test
  void aFalseAlarmNeverHidesAnError() {
    String warning = pytorchWarning("GB10 with CUDA capability sm_121", "sm_90 sm_120");

    assertThat(causes(warning + NO_IMAGE))
        .startsWith(Cause.OTHER_BINARY)
        .endsWith(Cause.FALSE_ALARM);
  }

  @Test
  void ptxVersionsGiveTheDriverAndTheToolkitToUse() {
    Finding finding =
        first("ptx input, line 9; fatal : Unsupported .version 8.7; current version is '8.4'");

    assertThat(finding.fixes())
        .containsExactlyInAnyOrder(
            new Fix.UpdateDriver(DriverVersion.parse("570.26"), Optional.empty()),
            new Fix.UseToolkit(Toolkit.parse("12.4")));
  }

  @Test
  void anUndecidedMessageRanksItsCausesAndGivesACommand() {
    List<Finding> findings = Explained.findings(INVALID_IMAGE);

    assertThat(findings)
        .extracting(Finding::certainty)
        .containsExactly(Certainty.LIKELY, Certainty.POSSIBLE, Certainty.POSSIBLE);
    assertThat(findings).allMatch(each -> each.nextCommand().isPresent());
  }

  @Test
  void aSurerMessageSettlesAVaguerOne() {
    String log =
        "[218] Call to cuLinkAddData results in UNKNOWN_CUDA_ERROR\n"
            + "Unsupported .version 6.3; current version is '6.1'\nCUDA_ERROR_INVALID_HANDLE";

    assertThat(causes(log)).containsExactly(Cause.PTX_TOO_NEW);
  }

  @Test
  void aNumberAloneIsNeverCertainAndSaysHowItWasRead() {
    assertThat(first("CUDA error 48").certainty()).isEqualTo(Certainty.LIKELY);
    assertThat(first("CUDA error 48").explanation()).contains("before 10.1");
    assertThat(Explained.findings("CUDA error 34"))
        .extracting(Finding::certainty)
        .containsExactly(Certainty.LIKELY, Certainty.POSSIBLE);
  }

  @Test
  void hipErrorsGetAmdsTools() {
    assertThat(first("hipErrorNoDevice").nextCommand()).contains("rocminfo");
    assertThat(first("HIP error: invalid device function on my Radeon RX 6600").fixes())
        .contains(new Fix.AddTarget(Target.parse("gfx1032")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          On a Geforce 9600 M, it fails. | Geforce 9600 M
          my rtx 4090 with 24 GB | rtx 4090
          GTX460 and nothing else | GTX460
          eight A100-SXM4-80GB cards | A100-SXM4-80GB
          it runs on a T4 in the cloud | T4
          the Jetson Orin Nano board | Jetson Orin Nano
          the nvidia 470 driver, error 580 at line 1080 |
          Tesla said so; the titan of A4 paper; the L4 cache; step T4 |
          NVIDIA Tesla GPU 0, see /data/A100/run.log |
          """)
  void findsTheGpuThatProseNamesAndNoOther(String text, String name) {
    assertThat(GpuMentions.find(text))
        .extracting(Device::name)
        .containsExactlyElementsOf(Optional.ofNullable(name).stream().toList());
  }

  @Test
  void refusesTextPastTheLimit() {
    assertThatThrownBy(() -> Explained.findings(" ".repeat(TextFiles.MAX_BYTES + 1)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("32 MiB");
  }
}

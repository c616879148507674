package dev.kernelfit.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Cause;
import dev.kernelfit.rules.Finding;
import dev.kernelfit.rules.Finding.Certainty;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Packages, paths and GPUs beside a message decide its fix. The fixes are those that public threads
 * or the vendors give.
 */
class WholePasteTest {
  private static final String NO_IMAGE =
      "CUDA error: no kernel image is available for execution on the device";

  // ~ is a line break, and @ the message above.
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
"""
no-image | torch==2.8.0+cu126 | @~GTX 1080~torch==2.8.0+cu128
no-image | torch==2.12.0+cu126 | @~GTX 1060~torch==2.14.0+cu130
          no-image | torch==2.7.1+cu128 | @~RTX 5080~PyTorch version: 2.7.1+cu126
no-image | torch==2.7.1+cu128 | @~RTX 5090~torch      2.5.1+cu121
no-image | the package whose code failed | @~RTX 5090~torch 2.8.0+cu128
no-image | build of flash-attn | File "/env/site-packages/flash_attn/ops.py"~@~RTX 5090~torch 2.8.0+cu128
no-image | cupy-cuda12x==13.6.0 | @~Tesla V100~cupy-cuda13x 13.6.0
no-image | onnxruntime_gpu:1.29.0 | @~RTX 5090~onnxruntime_gpu-1.20.0.jar
no-image | build of xgboost4j | @~at ml.dmlc.xgboost4j.java.XGBoost.train
missing-library | vllm for CUDA 12.9 (cu129) | libcudart.so.13: cannot open shared object file~Name: vllm~Version: 0.22.0~Name: torch~Version: 2.11.0+cu129
missing-library | C:\\djl\\cu128. | UnsatisfiedLinkError: C:\\djl\\cu128\\torch_cuda.dll: Can't find dependent libraries
missing-library | libGL.so.1 | ImportError: libGL.so.1: cannot open shared object file
missing-library | jnind4jcpu | no jnind4jcpu in java.library.path
missing-library | libfoo.so | /opt/libfoo.so: undefined symbol: bar_init
toolkit-mismatch | newer JDK | UnsatisfiedLinkError: C:\\t\\onnxruntime.dll: A dynamic link library (DLL) initialization routine failed
toolkit-mismatch | redist | UnsatisfiedLinkError: C:\\t\\jnicublas.dll: The specified procedure could not be found
toolkit-too-old | TRITON_PTXAS_PATH | Value 'sm_121a' is not defined for option 'gpu-name'~/env/site-packages/triton/backends/nvidia/bin/ptxas
arch-specific | attention backend | RTX 5090~CUDA error (flash-attention/hopper/flash_fwd_launch_template.h:180): invalid argument
no-image | 8.6 is the last | [TRT] Unsupported SM: 0x601
no-image | 10.8 or later | Target GPU SM 120 is not supported by this TensorRT release
no-image | HIP_VISIBLE_DEVICES | HIP error: invalid device function~Radeon RX 7900 XTX, and gfx1036 in the processor
no-image | HSA_OVERRIDE_GFX_VERSION=10.3.0 | HIP error: invalid device function~The card is a gfx1031.
no-driver | nvidia-open | RTX 5090~$ nvidia-smi~No devices were found
driver-not-ready | dmesg | RTX 3090~NVRM: RmInitAdapter failed!~No devices were found
not-compatibility | --shm-size | NCCL WARN Error while creating shared memory segment /dev/shm/nccl-a
""")
  void namesWhatHelps(String cause, String said, String text) {
    Finding first = Explained.first(text.replace("@", NO_IMAGE).replace('~', '\n'));

    assertThat(first.cause().id()).isEqualTo(cause);
    assertThat(first.explanation() + first.fixes()).contains(said);
  }

  @Test
  void whoeverInstalledAPackageIsNotToldToRebuildIt() {
    String installed = NO_IMAGE + "\nRTX 5090\nFile \"/env/site-packages/vllm/ops.py\"\n";

    assertThat(Explained.first(installed).fixes().toString())
        .contains("vllm")
        .doesNotContainIgnoringCase("rebuild");
    assertThat(
            Explained.first(installed + "nvcc -gencode arch=compute_90,code=sm_90 k.cu")
                .fixes()
                .toString())
        .contains("Rebuild");
  }

  @Test
  void anErrorThatAnotherGpusKernelAlsoGivesIsNotCleared() {
    assertThat(Explained.first("CUDA error: invalid argument").certainty())
        .isEqualTo(Certainty.POSSIBLE);
  }

  @Test
  void aLibraryThatTheProgramDidWithoutDoesNotHideItsError() {
    assertThat(
            Explained.causes(
                "libpng16.so.16: cannot open shared object file\nCUDA error: out of memory"))
        .containsExactly(Cause.NOT_COMPATIBILITY, Cause.MISSING_LIBRARY);
  }
}

package dev.kernelfit.diagnosis;

import static dev.kernelfit.diagnosis.Explained.causes;
import static dev.kernelfit.diagnosis.Explained.first;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Cause;
import dev.kernelfit.rules.Finding;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Errors that name a culprit. The wordings are of public logs, and the answers model-labelled. */
class LibraryErrorsTest {
  /** Each row has the cause, what the fixes must say, what they must not, and the text. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          missing-library | libcublas.so.11;CUDA 11;nvidia-cublas-cu11;LD_LIBRARY_PATH | onnxruntime | Failed to load library libonnxruntime_providers_cuda.so with error: libcublas.so.11: cannot open shared object file
          missing-library | libz.so.1 | cuDNN | Could not load library libcudnn_cnn_infer.so.8. Error: libz.so.1: cannot open shared object file
          missing-library | cublasLt64_12.dll;CUDA 12; PATH | apt | Error loading "C:\\a\\onnxruntime_providers_cuda.dll" which depends on "cublasLt64_12.dll" which is missing.
          missing-library | cuDNN 8;add_dll_directory | LD_LIBRARY_PATH | OSError: Error loading "C:\\My Python\\torch\\lib\\cudnn_cnn_infer64_8.dll" or one of its dependencies.
          missing-library | CUDA 10.1 | LD_LIBRARY_PATH | The code execution cannot proceed because cudart64_101.dll was not found.
          missing-library | cuDNN 9 for CUDA 12;libcudnn9-cuda-12 | cuda-13 | libcudart.so.12 => not found⏎libcudnn.so.9 => not found
          missing-library | nvidia-cudnn-cu12;nvidia-cudnn-cu13 | DLL | Unable to load any of {libcudnn_ops.so.9.1.0, libcudnn_ops.so.9}
          missing-library | cuDNN 7 | CUDA 8 | ImportError: libcudnn.so.7: cannot open shared object file
          missing-library | nvidia-cublas-cu12 | link | ValueError: libcublas.so.*[0-9] not found in the system path
          missing-library | CUDA 11;nvidia-cuda-nvrtc-cu11 | cu12 | nvrtc: error: failed to open libnvrtc-builtins.so.11.8.
          missing-library | cuBLAS for CUDA 8.0 | LD_LIBRARY_PATH | Error while loading native library "JCublas2-0.8.0-windows-x86_64"
          missing-library | cuFFT for CUDA 11 | DLL | Error while loading native library "JCufft-11.2.0-linux-x86_64"
          missing-library | cuDNN for CUDA 7.5; PATH | LD_LIBRARY_PATH | no jnicudnn in java.library.path⏎C:\\c\\cuda-7.5-1.3-windows-x86_64.jar\\jnicudnn.dll: Can't find dependent libraries
          missing-library | cuDNN for CUDA 12 | cu11 | LoadLibrary failed with error 126 "" when trying to load "D:\\onnxruntime_providers_cuda.dll"⏎Require cuDNN 9.* and CUDA 12.*
          missing-library | hip-runtime-amd | CUDA | error while loading shared libraries: libamdhip64.so.6: cannot open shared object file
          missing-library | CUDA 12 | DLL | Error loading shared library libcudart.so.12: No such file or directory (needed by /app/x)
          missing-library | DYLD_LIBRARY_PATH | conda | Library not loaded: @rpath/libcudart.10.0.dylib
          missing-library | zlibwapi.dll | LD_LIBRARY_PATH | Could not locate zlibwapi.dll. Please make sure it is in your library path!
          missing-library | nvidia-cusparse-cu12 | DLL | RuntimeError: Unable to load cuSPARSE. Is it installed?
          missing-library | cudnn64_8.dll | apt | The third-party dynamic library (cudnn64_8.dll) that Paddle depends on is not configured correctly.
          no-device | HIP_VISIBLE_DEVICES | rocBLAS | rocBLAS error: Could not initialize Tensile host: No devices found
          missing-library | CUDA 11 | DLL | ld: warning: libcudart.so.11.0, needed by libfoo.so, not found
          toolkit-mismatch | libcudnn_graph.so.9 | cudnn_cnn | libcudnn_cnn.so.9: undefined symbol: _ZN5cudnn3ops6getTypeEv, version libcudnn_graph.so.9
          false-alarm | machine code | Update | on device with compute capability 8.0 , this will likely reduce potential performance.
          no-driver | libcuda.so.1 | cuDNN | Could not load library libcudnn_cnn_infer.so.8. Error: libcuda.so: cannot open shared object file
          no-driver | driver | Install cu | Error while loading native library "JCudaDriver-0.9.0d-linux-x86_64"⏎/tmp/libJCudaDriver-0.9.0d-linux-x86_64.so: libcuda.so.1: cannot open shared object file
          no-driver | display driver | modprobe | System.DllNotFoundException: Unable to load DLL 'nvcuda'
          no-driver | NVIDIA_DRIVER_CAPABILITIES | pip | Cannot load libnvidia-encode.so.1
          toolkit-mismatch | LD_LIBRARY_PATH;nvidia-nvjitlink-cu12 | cusparse | libcusparse.so.12: undefined symbol: __nvJitLinkAddData_12_1, version libnvJitLink.so.12
          toolkit-mismatch | libcublasLt.so.11 | ccbin | symbol cublasLtGetStatusString, version libcublasLt.so.11 not defined in file libcublasLt.so.11 with link time reference
          toolkit-mismatch | NCCL | torch | libtorch_cuda.so: undefined symbol: ncclCommRegister
          driver-too-old | Update the driver | pip | _C.so: undefined symbol: cuTensorMapEncodeTiled
          driver-too-old | Update the driver | pip | Check failed: status == cudaDriverEntryPointSuccess: cuMemBatchDecompressAsync
          no-image | gfx1032;Windows ignores | hipcc | rocBLAS error: Cannot read C:\\rocm\\TensileLibrary.dat: No such file or directory for GPU arch : gfx1032
          no-image | Run with HSA_OVERRIDE_GFX_VERSION=11.0.0 | hipcc | Cannot read /opt/rocm/TensileLibrary.dat: Illegal seek for GPU arch : gfx1103
          no-image | gfx906 | HSA_OVERRIDE_GFX_VERSION=10 | Cannot read /opt/rocm/TensileLibrary.dat: Illegal seek for GPU arch : gfx906
          no-image | -DKokkos_ARCH_VOLTA70=ON | VOLTA72 | likely mismatch of architecture⏎GPU: Tesla V100⏎-DKokkos_ARCH_VOLTA72=ON
          no-image | -DCUDA_ARCH_BIN=8.9 | Kokkos | (-217:Gpu API call) no kernel image is available for execution on the device⏎RTX 4090
          no-image | -DCMAKE_CUDA_ARCHITECTURES=86 | backend | has no device code compatible with CUDA arch 520. ggml-cuda.cu was compiled for: 520⏎RTX 3090
          missing-feature | backend | Rebuild | has no device code compatible with CUDA arch 610. ggml-cuda.cu was compiled for: 610⏎GTX 1080
          driver-not-ready | nvidia_uvm | Install | Unable to load cudart library /usr/lib/libcuda.so.575.57.08: cuda driver library init failure: 3
          driver-not-ready | nvidia_uvm | Install | Unable to load /usr/lib/i386/libcuda.so.535.183.01 library: wrong ELF class: ELFCLASS32⏎cuInit err: 999
          driver-not-ready | nvidia_uvm | Install | cudart init failure: 999
          driver-too-old | Update the driver | Install | symbol lookup for cuCtxCreate_v3 failed
          driver-too-old | Update the driver | Install | error="your nvidia driver is too old or missing.  If you have a CUDA GPU please upgrade"
          ptx-too-new | driver | Install | Failed to load CUDA kernel from '/b/kernel_compute_75.ptx' (Unsupported PTX version)
          no-image | sm_50 | Install | Invalid target architecture. Maximum feasible for current context: sm_50, found: sm_60
          missing-library | another kind of processor | nvidia-cuda-runtime | error while loading shared libraries: libcudart.so.12: wrong ELF class: ELFCLASS32
          missing-library | damaged | modprobe | OSError: /usr/lib/libcuda.so.1: file too short
          missing-library | permissions | nvidia-cuda-runtime | libcudart.so.12: cannot open shared object file: Permission denied
          missing-library | memory | nvidia-cudnn | The paging file is too small for this operation to complete. Error loading "C:\\t\\cudnn_cnn_infer64_8.dll" or one of its dependencies.
          toolkit-mismatch | newer Linux | LD_LIBRARY_PATH | /lib64/libm.so.6: version `GLIBC_2.27' not found (required by /opt/libonnxruntime_providers_cuda.so)
          toolkit-mismatch | LD_LIBRARY_PATH | newer Linux | libstdc++.so.6: version `GLIBCXX_3.4.29' not found (required by /opt/libonnxruntime_providers_cuda.so)
          toolkit-mismatch | LD_LIBRARY_PATH | Install | Could not load library libcudnn_cnn_train.so.8. Error: /usr/lib/libcudnn_cnn_train.so.8: undefined symbol: _ZN5cudnn3cnn4initEv, version libcudnn_cnn_infer.so.8
          driver-not-ready | CDI;cgroupfs | nvidia_uvm | Failed to initialize NVML: Unknown Error
          not-compatibility | memory | Rebuild | CUBLAS_STATUS_NOT_INITIALIZED when calling `cublasCreate(handle)`
          not-compatibility | compute-sanitizer | Rebuild | cuModuleLoadData -> Returned: 700
          """)
  void theFixSuitsTheCulprit(String cause, String said, String unsaid, String text) {
    Finding first = first(text.replace('⏎', '\n'));

    assertThat(first.cause().id()).isEqualTo(cause);
    assertThat(first.fixes().toString())
        .contains(List.of(said.split(";", -1)))
        .doesNotContain(unsaid);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Successfully opened dynamic library libcudart.so.10.1",
        "libcudart.so.12 => /usr/lib/libcudart.so.12 (0x00007f6d49c00000)",
        "Could not load module 'cuda'",
        "cudnn not found",
        "ld.lld: error: undefined symbol: cudaMalloc",
        "undefined symbol: curl_easy_init"
      })
  void takesNothingElseForAGpuLibrary(String text) {
    assertThat(causes(text)).containsExactly(Cause.UNRECOGNISED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "E cuda_dnn.cc:9261] Unable to register cuDNN factory: Attempting to register factory for plugin",
        "TF-TRT Warning: Could not find TensorRT",
        "Could not load dynamic library 'libnvinfer.so.7'; dlerror: libnvinfer.so.7: cannot open shared object file"
      })
  void aHarmlessWarningHidesNoFailure(String warning) {
    assertThat(causes(warning)).containsExactly(Cause.FALSE_ALARM);
    assertThat(causes(warning + "\nCUDA error 209")).containsExactly(Cause.NO_IMAGE);
    assertThat(causes(warning + "\nSegmentation fault")).containsExactly(Cause.UNRECOGNISED);
  }

  @Test
  void aCauseThatNamesNoTargetIsToldOnce() {
    assertThat(
            causes("Unsupported gpu architecture 'sm_990'\nUnsupported gpu architecture 'sm_980'"))
        .containsOnlyOnce(Cause.TOOLKIT_TOO_OLD);
  }
}

package dev.kernelfit.parsers.flags;

import static dev.kernelfit.parsers.flags.FlagsTesting.binary;
import static dev.kernelfit.parsers.flags.FlagsTesting.names;
import static dev.kernelfit.parsers.flags.FlagsTesting.possibleNames;
import static dev.kernelfit.parsers.flags.FlagsTesting.targets;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.parsers.flags.engine.ParsedSettings;
import dev.kernelfit.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Finding settings in a pasted log or in prose. */
class FindInLogTest {
  @ParameterizedTest
  @CsvSource({
    "1-gcc6-tesla-m2075.txt, gcc, compute_30",
    "2-pgi-tesla-p100.txt, nvhpc, sm_60",
    "4-cuda-fortran-8600m.txt, nvhpc, ''",
    "5a-nvhpc-no-gpu-seen.txt, nvhpc, ''",
    "5b-nvhpc-wrong-cuda.txt, nvhpc, sm_70"
  })
  void findsTheBuildOfRealFailures(String file, String compiler, String targets)
      throws IOException {
    ParsedSettings found =
        FlagReader.find(Files.readString(Needs.shared("histories/" + file))).orElseThrow();

    assertThat(found.tool()).isEqualTo(compiler);
    assertThat(names(found.binary())).isEqualTo(targets);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "I've compiled it with `nvcc -arch=sm_80`, and it's failing.",
        "> It was built with -arch=sm_80.\n> CUDA Version: 12.2",
        "[ 50%] Building\n12:00:01 /usr/bin/nvcc -arch=sm_80 -c a.cu\n12:00:02 nvcc a.o -o app",
        "$ nvcc -arch=sm_70 a.cu\nsame error, so:\n$ nvcc -arch=sm_80 a.cu",
        "CUDA error: no kernel image. I compiled it with nvcc -arch=sm_80 a.cu",
        "nvcc -arch=sm_80 a.cu\nptxas -arch=sm_52 x.ptx\nRebuild the application with -gpu=cc86",
        "\033[1;32mnvcc -arch=sm_80\033[0m a.cu",
        "-- CMAKE_CUDA_ARCHITECTURES: 80\n-- Configuring done"
      })
  void findsACommandAmongOtherText(String text) {
    GpuBinary binary = FlagReader.find(text).orElseThrow().binary();

    assertThat(possibleNames(binary)).containsExactly("sm_80 compute_80");
    assertThat(binary.runtime()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nvcc fatal   : Unsupported gpu architecture 'compute_86'",
        "nvcc fatal : Option '--generate-code arch=compute_80', missing code",
        "nvcc warning : Cannot find valid GPU for '-arch=native', default arch is used",
        "nvrtc: error: invalid value for --gpu-architecture (-arch)",
        "$ nvcc --version\nnvcc: NVIDIA (R) Cuda compiler driver",
        "Rebuild the application with -gpu=cc86 to use NVIDIA Tesla GPU 0",
        "Device Name: Tesla P100\nPGI Compiler Option: -ta=tesla:cc60",
        "UserWarning: TORCH_CUDA_ARCH_LIST is not set",
        "I have nvcc and gcc 12 installed.",
        "message(\"Try -arch=sm_80\")",
        "Which -arch should I use?",
        "gcc -O2 -c main.c"
      })
  void takesNoMessageForACommand(String text) {
    assertThat(FlagReader.find(text)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/usr/local/cuda/bin/nvcc a.cu",
        "C:\\CUDA\\bin\\NVCC.EXE a.cu",
        "wrapper \\\n  a.cu \\\n  -arch sm_80",
        "flags: -gencode;arch=compute_80,code=sm_80",
        "cmake -DCMAKE_CUDA_ARCHITECTURES:STRING=80 ..",
        "set(\nCMAKE_CUDA_ARCHITECTURES\n80)",
        "export TORCH_CUDA_ARCH_LIST=Ampere",
        "mpif90 -mp=gpu a.f90",
        "pgfortran a.cuf",
        "gcc-12 -fopenacc a.c",
        "amdclang++ -x hip a.cpp",
        "cc --offload-arch=gfx90a a.cpp"
      })
  void findsInALongLogWhatItFindsAlone(String command) {
    String others = "[1/9] /usr/bin/g++ -O2 -c a.cpp\nstep 1, loss=0.5\n".repeat(4000);
    ParsedSettings alone = FlagReader.find(command).orElseThrow();
    ParsedSettings inLog = FlagReader.find(others + command + "\n" + others).orElseThrow();

    assertThat(inLog.tool()).isEqualTo(alone.tool());
    assertThat(possibleNames(inLog.binary())).isEqualTo(possibleNames(alone.binary()));
  }
}

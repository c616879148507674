package dev.kernelfit.parsers.flags;

import static dev.kernelfit.parsers.flags.FlagsTesting.at;
import static dev.kernelfit.parsers.flags.FlagsTesting.binary;
import static dev.kernelfit.parsers.flags.FlagsTesting.names;
import static dev.kernelfit.parsers.flags.FlagsTesting.parse;
import static dev.kernelfit.parsers.flags.FlagsTesting.possibleNames;
import static dev.kernelfit.parsers.flags.FlagsTesting.targets;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kernelfit.core.Container;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.engine.ParsedSettings;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same settings, as people write them in commands and build files. */
class FlagReaderTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "-gencode arch=compute_80,code=sm_80 -gencode arch=compute_86,code=sm_86",
        "\uFEFF$ nvcc -gencode arch=compute_80,code=sm_80 \\\r\n  -gencode arch=compute_86,code=sm_86\r\n",
        "nvcc a.cu ^\r\n -gencode arch=compute_80,code=sm_80 ^\r\n -arch=compute_86 -code=sm_86",
        "nvcc -gencode arch=compute_80,code=sm_80\n  -gencode\u00a0arch=compute_86,code=sm_86",
        "ccache nvcc -arch=compute_80 -code=sm_80,sm_86 -c a.cu && nvcc a.o -o app",
        "bash -c \"nvcc -arch=compute_80 -code=sm_80,sm_86 a.cu\"",
        "NVCC_APPEND_FLAGS='-arch=compute_80 -code=sm_80,sm_86' nvcc a.cu",
        "hipcc -gencode arch=compute_80,code=[sm_80,sm_86] a.cpp",
        "-gencode;arch=compute_80,code=sm_80;-gencode;arch=compute_86,code=sm_86",
        "nvcc -c -arch=compute_80 -code=sm_80,sm_86 a.cu\nnvcc -c main.cpp\nnvcc -arch=sm_90 a.o",
        "F = -arch=compute_80 -code=sm_80,sm_86\n\t$(NVCC) $(F) -c $<\n\t$(NVCC) $(LIBS) $(OBJS)",
        "# needs nvcc 10.2 or later\ndpkg --arch=amd64\npython a.py -gpu 0\nCUDAARCHS=80-real;86-real",
        "80-real;86-real",
        "set(CUDA_NVCC_FLAGS -arch=compute_80 -code=sm_80 -code=sm_86)",
        "A := -gencode arch=compute_80,code=[sm_80,sm_86] \\\n\t#-gencode arch=compute_89,code=sm_89 \\\n\t-gencode arch=compute_90,code=sm_90",
        "RUN nvcc a.cu -gencode arch=compute_80,code=sm_80 \\\n# -G \\\n -gencode arch=compute_86,code=sm_86",
        "export TORCH_CUDA_ARCH_LIST=8.0\nexport TORCH_CUDA_ARCH_LIST=\"$TORCH_CUDA_ARCH_LIST;8.6\"",
        "8.0 8.6",
        "cmake -B build -DCMAKE_CUDA_ARCHITECTURES:STRING='80-real;86-real' ..",
        "cmake -D CMAKE_CUDA_ARCHITECTURES=80-real\\;86-real -DCMAKE_CUDA_COMPILER=/usr/bin/nvcc",
        "CUDAARCHS=“80-real;86-real” cmake ..",
        "RUN CMAKE_ARGS=\"-DA=on -DCMAKE_CUDA_ARCHITECTURES=80-real;86-real\" pip install .",
        "{\"cacheVariables\": {\"CMAKE_CUDA_ARCHITECTURES\": \"80-real;86-real\", \"A\": \"1\"}}",
        "SET (CMAKE_CUDA_ARCHITECTURES\n  80-real # A100\n  86-real\n  CACHE STRING \"GPUs\")",
        "set(A 80-real)\nlist(APPEND A 86-real)\nset(CMAKE_CUDA_ARCHITECTURES ${A})",
        "if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)\nset(CMAKE_CUDA_ARCHITECTURES 80-real 86-real)\nendif()",
        "set_property(TARGET app PROPERTY CUDA_ARCHITECTURES 80-real 86-real)",
        "set(CMAKE_CUDA_ARCHITECTURES 52)\nadd_executable(app a.cu)\n"
            + "set_target_properties(app PROPERTIES CUDA_ARCHITECTURES \"80-real;86-real\" A 1)",
        "set(CMAKE_CUDA_FLAGS \"${CMAKE_CUDA_FLAGS} -gencode arch=compute_80,code=[sm_80,sm_86]\")",
        "target_compile_options(a PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-gencode=arch=compute_80,code=[sm_80,sm_86]>)",
        "export TORCH_CUDA_ARCH_LIST=8.0 8.6",
        "TORCH_CUDA_ARCH_LIST=\"${TORCH_CUDA_ARCH_LIST:-8.0 8.6}\" python setup.py install",
        "ARG GPUS='8.0 8.6'\nENV TORCH_CUDA_ARCH_LIST=${GPUS} MAX_JOBS=4",
        "ENV TORCH_CUDA_ARCH_LIST \"8.0;8.6\"",
        "set TORCH_CUDA_ARCH_LIST=8.0;8.6",
        "$env:TORCH_CUDA_ARCH_LIST = \"8.0;8.6\"",
        "env:\n  TORCH_CUDA_ARCH_LIST: \"8.0 8.6\"\n  MAX_JOBS: 4",
        "os.environ[\"TORCH_CUDA_ARCH_LIST\"] = \"8.0;8.6\"",
        "args={'cxx': ['-O3'], 'nvcc': ['-gencode', 'arch=compute_80,code=[sm_80,sm_86]']}",
        "flags.append(\"-gencode\")\nflags.append(\"arch=compute_80,code=[sm_80,sm_86]\")",
        """
        NVCC ?= nvcc
        SM := 80
        FLAGS = -O3 $(GENCODE)
        GENCODE := -gencode arch=compute_$(SM),code=sm_$(SM)
        GENCODE += -gencode arch=compute_86,code=sm_86
        # GENCODE += -arch=sm_50
        UNUSED = -arch=sm_60
        app: a.cu
        \t@echo try -arch=sm_70
        \t$(NVCC) $(FLAGS) -o $@ $<
        """
      })
  void readsEverySpellingAlike(String text) {
    assertThat(possibleNames(binary(text))).containsExactly("sm_80 sm_86");
    assertThat(parse(text).problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/usr/local/cuda-12.4/bin/nvcc -arch=sm_80 -I/opt/cuda-11.8/include",
        "\"C:\\Program Files\\NVIDIA GPU Computing Toolkit\\CUDA\\v12.4\\bin\\nvcc.exe\" -arch=sm_80",
        "FROM nvidia/cuda:12.4.1-devel-ubuntu22.04\nENV TORCH_CUDA_ARCH_LIST=8.0",
        "cmake -DCMAKE_CUDA_COMPILER=/usr/local/cuda-12.4/bin/nvcc -DCMAKE_CUDA_ARCHITECTURES=80",
        "clang++-19 --cuda-path=/usr/local/cuda-12.4 --offload-arch=sm_80 a.cu",
        "nvc -acc -gpu=cc80,cuda12.4"
      })
  void takesTheToolkitFromTheText(String text) {
    assertThat(binary(text).runtime()).contains(Toolkit.of(12, 4));
    assertThat(binary(text).possibilities()).isEmpty();
  }

  @Test
  void aGivenToolkitWinsOverAPathButNotOverNvhpcsOption() {
    assertThat(binary("/opt/cuda-12.4/bin/nvcc", "13.0").runtime()).contains(Toolkit.of(13, 0));
    assertThat(binary("-gpu=cc80,cuda11.0", "13.0").runtime()).contains(Toolkit.of(11, 0));
  }

  @Test
  void withoutAToolkitEachThatAcceptsTheFlagsIsPossible() {
    GpuBinary binary = binary("nvcc -arch=sm_35 -gencode arch=compute_86,code=sm_86");

    assertThat(binary.runtime()).isEmpty();
    assertThat(binary.possibilities())
        .map(possible -> possible.runtime().orElseThrow().toString())
        .containsExactly("11.1", "11.2", "11.3", "11.4", "11.5", "11.6", "11.7", "11.8");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nvcc -arch=native",
        "nvcc -arch=native -gencode arch=compute_80,code=sm_80",
        "nvcc -arch=sm_$SM a.cu",
        "nvcc $(FLAGS) a.cu",
        "nvcc -gencode arch=compute_$(SM),code=sm_$(SM)",
        "'nvcc': [f'-arch=sm_{number}']",
        "set(CMAKE_CUDA_ARCHITECTURES native)",
        "set(CMAKE_CUDA_ARCHITECTURES 80 ${MORE})",
        "execute_process(COMMAND gpus OUTPUT_VARIABLE A)\nset(CMAKE_CUDA_ARCHITECTURES ${A})",
        "list(APPEND CMAKE_CUDA_ARCHITECTURES 90-real)",
        "TORCH_CUDA_ARCH_LIST=",
        "nvfortran -acc a.f90",
        "nvc -mp=gpu -gpu=ccnative",
        "hipcc a.hip",
        "-mno-xnack",
        "clang++ --offload-arch=native a.cu"
      })
  void doesNotGuessTargetsThatTheTextLeavesOpen(String text) {
    GpuBinary binary = binary(text);

    assertThat(binary.containers()).isEmpty();
    assertThat(binary.possibilities()).isEmpty();
    assertThat(parse(text).problems())
        .map(FlagProblem::message)
        .contains(binary.doubt().orElseThrow());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "set(A 75)\nif(NEW)\n  set(A 90)\nendif()\nset(CMAKE_CUDA_ARCHITECTURES ${A}-real)",
        "ifdef NEW\nSM = 90\nelse\nSM = 75\nendif\nF = -gencode arch=compute_$(SM),code=sm_$(SM)",
        "if [ -n \"$NEW\" ]; then TORCH_CUDA_ARCH_LIST=9.0; else TORCH_CUDA_ARCH_LIST=7.5; fi",
        "case $1 in\n new) L=9.0 ;;\n old) L=7.5 ;;\nesac\nexport TORCH_CUDA_ARCH_LIST=$L"
      })
  void eachBranchIsAPossibility(String text) {
    assertThat(possibleNames(binary(text))).containsExactlyInAnyOrder("sm_75", "sm_90");
  }

  @Test
  void aBranchForAnotherToolkitIsLeftOut() {
    String text = "set(A 75-real)\nif(NEW)\nlist(APPEND A 120-real)\nendif()\nset(CUDAARCHS ${A})";

    assertThat(possibleNames(binary(text, "12.4"))).containsExactly("sm_75");
    assertThat(parse(text, Toolkit.of(12, 4)).problems()).isEmpty();
  }

  @Test
  void tooManyBranchesAreUnknown() {
    String branch = "if(A)\nlist(APPEND CMAKE_CUDA_ARCHITECTURES 80)\nendif()\n";

    assertThat(binary(branch.repeat(30)).doubt().orElseThrow()).contains("line ");
    assertThat(names(binary("if(A)\nset(B 1)\nendif()\n".repeat(30) + "set(CUDAARCHS 80-real)")))
        .isEqualTo("sm_80");
  }

  @Test
  void eachCompilationIsAContainer() {
    assertThat(binary("nvcc -c -arch=compute_80 a.cu\nnvcc -c -arch=compute_90 b.cu").containers())
        .map(Container::targets)
        .containsExactly(targets("compute_80"), targets("compute_90"));
  }

  @Test
  void readsOptionsFiles(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("a.rsp"), "-arch=compute_80\r\n-optf b.rsp\r\n");
    Files.writeString(folder.resolve("b.rsp"), "-code sm_86");
    Files.writeString(folder.resolve("loop.rsp"), "-optf loop.rsp,loop.rsp");
    String text = "nvcc --options-file=a.rsp k.cu";
    ParsedSettings settings = parse(text, folder);

    assertThat(names(settings.binary())).isEqualTo("sm_86");
    assertThat(at(text, settings.targets().get(0).span())).isEqualTo("a.rsp");
    assertThat(names(parse("nvcc @a.rsp", folder).binary())).isEqualTo("sm_86");
    assertThatThrownBy(parse("nvcc -optf loop.rsp", folder)::binary)
        .hasMessageContaining("'loop.rsp' was not read: it includes itself");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "-O3 -std=c++17",
        "make all",
        "RUN apt-get install gcc && which nvcc",
        "nvcc --version",
        "# nvcc -arch=sm_80",
        "CFLAGS = -arch x86_64",
        "HSA_OVERRIDE_GFX_VERSION=10.3.0"
      })
  void textWithoutSettingsHasNoBinary(String text) {
    ParsedSettings settings = parse(text);

    assertThat(settings.hasBinary()).isFalse();
    assertThat(settings.problems()).isEmpty();
    assertThatThrownBy(settings::binary)
        .isInstanceOf(InvalidInputException.class)
        .hasMessageStartingWith("no compiler or GPU setting");
  }

  @Test
  void refusesTextPastTheLimit() {
    assertThatThrownBy(parse("nvcc " + "x".repeat(1 << 20))::binary)
        .hasMessageContaining("characters, the limit for flags");
    assertThatThrownBy(parse("nvc -gpu=" + "cc80,".repeat(60_000))::binary)
        .hasMessageContaining("arguments, the limit for flags");
  }

  @Test
  void variablesThatDoubleEachOtherStayBounded() {
    String text = "A=-O3\n" + "A=\"$A $A\"\n".repeat(200) + "nvcc $A -arch=compute_80 a.cu";

    assertThat(names(binary(text))).isEqualTo("compute_80");
  }

  @Test
  void stopsOnInterrupt() {
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> parse("nvcc")).isInstanceOf(CancellationException.class);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cmake -DCMAKE_CUDA_ARCHITECTURES=80-real -B a\ncmake -DCMAKE_CUDA_ARCHITECTURES=90-real -B b",
        "ENV TORCH_CUDA_ARCH_LIST=8.0\nRUN pip install a\nENV TORCH_CUDA_ARCH_LIST=9.0\nRUN pip install b",
        "[{\"CMAKE_CUDA_ARCHITECTURES\": \"80-real\"}, {\"CMAKE_CUDA_ARCHITECTURES\": \"90-real\"}]"
      })
  void eachValueOfASettingIsJudged(String text) {
    assertThat(possibleNames(binary(text))).containsExactlyInAnyOrder("sm_80", "sm_90");
  }

  @Test
  void readsANotebooksShellEscape() {
    assertThat(names(binary("!nvcc a.cu -o a", "12.4"))).isEqualTo("sm_52 compute_52");
  }
}

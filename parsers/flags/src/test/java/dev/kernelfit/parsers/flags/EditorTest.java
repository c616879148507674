package dev.kernelfit.parsers.flags;

import static dev.kernelfit.parsers.flags.FlagsTesting.at;
import static dev.kernelfit.parsers.flags.FlagsTesting.binary;
import static dev.kernelfit.parsers.flags.FlagsTesting.edits;
import static dev.kernelfit.parsers.flags.FlagsTesting.names;
import static dev.kernelfit.parsers.flags.FlagsTesting.parse;
import static dev.kernelfit.parsers.flags.FlagsTesting.targets;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kernelfit.core.Fix;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.engine.ParsedSettings;
import dev.kernelfit.parsers.flags.source.Edit;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ranges, findings and edits, which editors use. */
class EditorTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          nvcc -O3 -arch=8.6 a.cu | 8.6 | sm_86
          nvcc -arch SM86 | SM86 | sm_86
          nvcc –arch=sm_86 | –arch=sm_86 | -arch=sm_86
          nvcc -gencode arch=sm_80,code=sm_80 | sm_80 | compute_80
          nvcc -gencode arch=compute_80,code=[sm_80,comptue_80] | comptue_80 | compute_80
          nvcc -acrh=sm_86 a.cu | -acrh=sm_86 | -arch=sm_86
          nvcc -ARCH=sm_86 | -ARCH=sm_86 | -arch=sm_86
          nvcc -arch=sm_81 | sm_81 |
          nvcc -gencode arch=compute_80,cod=sm_80 | cod |
          nvcc --compress-mode=sise | sise |
          set(CMAKE_CUDA_ARCHITECTURES 75 8.6) | 8.6 | 86
          -DCMAKE_CUDA_ARCHITECTURES="75;80-rael" | 80-rael |
          TORCH_CUDA_ARCH_LIST="7.5 86+ptx" | 86+ptx | 8.6+PTX
          TORCH_CUDA_ARCH_LIST=Amper | Amper |
          nvc -acc -gpu=cc8.6,managed | cc8.6 | cc86
          nvc -acc -gpu=cc80,cuda11.9 | cuda11.9 |
          nvc -mp=gpu -gpu=cc60 | cc60 |
          gcc-12 -foffload=-misa=sm_86 | sm_86 |
          gcc-12 -foffload=nvptx | nvptx | nvptx-none
          gcc-12 -fopenmp -misa=sm_53 | -misa=sm_53 | -foffload=-misa=sm_53
          gcc-12 -foffload='-mptx=3.1 -misa=sm_80' | 3.1 |
          clang++ --offload-arch=compute_80 | compute_80 | sm_80
          clang++ --offload-arch=sm80 | sm80 | sm_80
          hipcc --offload-arch=gxf1032 | gxf1032 | gfx1032
          hipcc --offload-arch=gfx1039 | gfx1039 |
          hipcc --offload-arch=gfx1030:xnack+ | gfx1030:xnack+ |
          hipcc --offload-arch=gfx90a,gfx90a:xnack+ | gfx90a:xnack+ |
          hipcc --offload-arch=gfx11-generic -mcode-object-version=5 | gfx11-generic |
          """)
  void pointsAtAMistypedValue(String text, String wrong, String meant) {
    ParsedSettings settings = parse(text);
    FlagProblem finding = settings.problems().get(0);

    assertThat(finding.isError()).isTrue();
    assertThat(at(text, finding.word().span())).isEqualTo(wrong);
    assertThatThrownBy(settings::binary).hasMessageContaining(finding.message());
    assertThat(finding.edits(text))
        .isEqualTo(meant == null ? List.of() : List.of(new Edit(finding.word().span(), meant)));
    assertThat(parse(Edit.apply(text, finding.edits(text))).hasBinary()).isEqualTo(meant != null);
  }

  @Test
  void locatesEachTargetWhereItIsWritten() {
    String text = "A = sm_86\nF = -arch=$(A) -gencode arch=compute_75,code=\\\"sm_75,sm_81\\\"";

    assertThat(parse(text).targets())
        .map(located -> located.target() + " at " + at(text, located.span()))
        .containsExactly(
            "sm_86 at sm_86", "compute_86 at sm_86", "sm_75 at sm_75", "sm_81 at sm_81");
  }

  @Test
  void warnsOfAnArchThatALaterOneReplaces() {
    String text = "nvcc -arch=sm_80 -arch=sm_86";
    FlagProblem finding = parse(text).problems().get(0);

    assertThat(finding.isError()).isFalse();
    assertThat(at(text, finding.word().span())).isEqualTo("sm_80");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          nvcc -arch=sm_80 a.cu | sm_90 | nvcc -arch=sm_80 -gencode=arch=compute_90,code=sm_90 a.cu
          nvcc -arch=native a.cu | sm_90 | nvcc -arch=sm_90 a.cu
          F="-arch=sm_80" | sm_90 | F="-arch=sm_80 -gencode=arch=compute_90,code=sm_90"
          A=sm_80; nvcc -arch $A | sm_90 | A=sm_80; nvcc -arch $A -gencode=arch=compute_90,code=sm_90
          'nvcc': ['-arch=sm_80'] | sm_90 | 'nvcc': ['-arch=sm_80', '-gencode=arch=compute_90,code=sm_90']
          cmake -DCMAKE_CUDA_ARCHITECTURES=80 . | sm_90 | cmake -DCMAKE_CUDA_ARCHITECTURES="80;90-real" .
          set(CMAKE_CUDA_ARCHITECTURES 80) | sm_90 compute_90 | set(CMAKE_CUDA_ARCHITECTURES 80 90)
          set(CMAKE_CUDA_ARCHITECTURES "80") | compute_90 | set(CMAKE_CUDA_ARCHITECTURES "80;90-virtual")
          TORCH_CUDA_ARCH_LIST="7.5 8.0" | compute_90 | TORCH_CUDA_ARCH_LIST="7.5 8.0 9.0+PTX"
          nvc -acc -gpu=cc70,managed | sm_90 | nvc -acc -gpu=cc70,cc90,managed
          nvc -acc a.c | sm_90 | nvc -acc -gpu=cc90 a.c
          clang --offload-arch=sm_80 | sm_90 | clang --offload-arch=sm_80 --offload-arch=sm_90
          hipcc --offload-arch=gfx90a:xnack+ | gfx90a gfx1100 | hipcc --offload-arch=gfx90a --offload-arch=gfx1100
          PYTORCH_ROCM_ARCH=gfx90a | gfx1100 | PYTORCH_ROCM_ARCH="gfx90a;gfx1100"
          gcc-12 -foffload=-misa=sm_80 | compute_75 | gcc-12 -foffload=-misa=sm_75
          """)
  void addsTargets(String text, String added, String expected) {
    assertThat(Edit.apply(text, edits(parse(text), adding(added)))).isEqualTo(expected);
  }

  @Test
  void keepsTheDefaultTargetWhenAddingTheFirst() {
    Toolkit toolkit = Toolkit.of(12, 4);
    String edited = Edit.apply("nvcc a.cu", edits(parse("nvcc a.cu", toolkit), adding("sm_90")));

    assertThat(names(binary(edited, "12.4"))).isEqualTo("sm_52 sm_90 compute_52");
  }

  @Test
  void editsAListOnceForAllItsBranches() {
    String text = "set(CUDAARCHS 75)\nif(NEW)\nlist(APPEND CUDAARCHS 120)\nendif()";

    assertThat(Edit.apply(text, edits(parse(text), adding("sm_90"))))
        .isEqualTo(text.replace("75", "75 90-real"));
  }

  @ParameterizedTest
  @CsvSource({
    "nvcc -arch=sm_35, sm_120",
    "nvcc -arch=sm_80, sm_80",
    "nvcc -arch=sm_80, gfx90a",
    "nvcc -arch=sm_80 -dlto, sm_90",
    "nvc -acc -gpu=cc80, compute_80",
    "nvcc -arch=sm80, sm_90"
  })
  void offersNoEditThatWouldNotWork(String text, String added) {
    assertThat(edits(parse(text), adding(added))).isEmpty();
  }

  @Test
  void offersNoEditForHalfOfAFix() {
    Fix fix = new Fix.Steps(List.of(new Fix.UseToolkit(Toolkit.of(12, 8)), adding("sm_120")));

    assertThat(edits(parse("nvcc -arch=sm_80"), fix)).isEmpty();
  }

  private static Fix adding(String names) {
    return new Fix.Steps(targets(names).stream().<Fix>map(Fix.AddTarget::new).toList());
  }
}

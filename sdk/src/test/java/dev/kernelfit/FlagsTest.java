package dev.kernelfit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.rules.Compat;
import dev.kernelfit.rules.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The public view of build settings, and their verdicts. */
class FlagsTest {
  private static GpuBinary binary(String text) {
    return Flags.parse(text).binary();
  }

  private static GpuBinary binary(String text, String toolkit) {
    return Flags.parse(text, Toolkit.parse(toolkit)).binary();
  }

  private static String names(GpuBinary binary) {
    return Words.joined(" ", binary.targets());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          clang++ --offload-arch=sm_80 | 9.0 | UNKNOWN
          clang++ --offload-arch=sm_80 | 8.6 | NATIVE
          clang++ --offload-arch=sm_80 --cuda-include-ptx=all | 9.0 | JIT
          -acc=gpu -gpu=cc60 -gpu=cc70 | 8.6 | UNKNOWN
          -DCOMPUTE_CAPABILITY=80 | 8.6 | NATIVE
          nvfortran -cuda -gpu=cc70 | 8.6 | UNKNOWN
          PGI 12.6 -ta=nvidia:cc20 | 3.5 | UNKNOWN
          PGI 16.10 -ta=tesla:cc60 | 6.0@367.48 | NATIVE
          nvc -mp=gpu -gpu=cc70,cuda11.0 | 7.0@450.51.05 | NATIVE
          nvc -mp=gpu -gpu=cc70,cuda11.0 | 7.0@cuda10.2 | FAILS
          gcc 6 -fopenacc -foffload=nvptx-none | 2.0 | FAILS
          gcc 6 -fopenacc -foffload=nvptx-none | 5.2 | UNKNOWN
          gcc -fopenacc -foffload=nvptx-none | 9.0 | JIT
          gcc -fopenacc -foffload=nvptx-none | 3.5 | UNKNOWN
          gcc-12 -fopenmp a.c | 9.0 | UNKNOWN
          nvcc -arch=sm_80 -rdc=true | 9.0 | JIT
          nvcc -arch=sm_80 -dlto | 8.6 | NATIVE
          nvcc -arch=native | 8.6 | UNKNOWN
          -DCMAKE_CUDA_ARCHITECTURES=80 -DGPU_TARGETS=gfx90a | gfx90a | NATIVE
          -DCMAKE_CUDA_ARCHITECTURES=80 -DGPU_TARGETS=gfx90a | 8.0 | NATIVE
          """)
  void isJudged(String text, String device, Outcome expected) {
    assertThat(Compat.check(binary(text), Devices.of(device)).outcome()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"1.1, NATIVE", "1.2, NATIVE", "2.1, JIT"})
  void oneBinaryForSingleAndDoublePrecisionLoadsOnOldGpus(String device, Outcome expected) {
    String escaped =
        "-gencode=arch=compute_10,code=\\\"compute_10,sm_10\\\""
            + " -gencode=arch=compute_13,code=\\\"compute_13,sm_13\\\"";
    for (String text : List.of(escaped, escaped.replace("\\", ""))) {
      assertThat(names(binary(text))).isEqualTo("sm_10 sm_13 compute_10 compute_13");
      assertThat(Compat.check(binary(text), Devices.of(device)).outcome()).isEqualTo(expected);
    }
  }

  @Test
  void compressingForSizeNeedsANewerDriver() {
    String flags = "CMAKE_CUDA_ARCHITECTURES=80;86;89";
    Device a30 = Devices.of("A30@535.288.01");

    assertThat(Compat.canLoad(binary(flags, "12.8"), a30)).isTrue();
    assertThat(Compat.check(binary(flags + " --compress-mode=size", "12.8"), a30).cause())
        .contains(Cause.COMPRESSION);
  }

  @Test
  void carriesOutAVerdictsFixes() {
    String text = "nvcc -gencode arch=compute_90,code=sm_90 --compress-mode=size";
    BuildSettings settings = Flags.parse(text, Toolkit.of(12, 8));
    Device a30 = Devices.of("A30@535.288.01");

    assertThat(Compat.check(settings.binary(), a30).fixes().stream().map(settings::edits))
        .filteredOn(edits -> !edits.isEmpty())
        .isNotEmpty()
        .map(edits -> TextEdit.apply(text, edits))
        .allMatch(
            edited -> edited.endsWith("=speed") && Compat.canLoad(binary(edited, "12.8"), a30));
  }

  @Test
  void placesTargetsAndFindingsInTheText() {
    String text = "nvcc -arch=8.6";
    FlagFinding finding = Flags.parse(text).findings().get(0);
    BuildSettings corrected = Flags.parse(TextEdit.apply(text, finding.edits()));
    TextRange value = new TextRange(11, 16);

    assertThat(finding.isError()).isTrue();
    assertThat(finding.edits()).containsExactly(new TextEdit(new TextRange(11, 14), "sm_86"));
    assertThat(corrected.ranges()).containsExactly(value);
    assertThat(corrected.targets())
        .containsExactly(
            new LocatedTarget(Target.parse("sm_86"), value),
            new LocatedTarget(Target.parse("compute_86"), value));
  }

  @Test
  void opensOptionsFilesOnlyInAGivenFolder(@TempDir Path folder) throws IOException {
    String text =
        "nvcc -optf '" + Files.writeString(folder.resolve("a.rsp"), "-arch=compute_80") + "'";
    FlagOptions options = FlagOptions.defaults();

    assertThat(Flags.parse(text, options).binary().doubt()).isPresent();
    assertThat(names(Flags.parse(text, options.withFolder(folder)).binary()))
        .isEqualTo("compute_80");
  }

  @Test
  void readsAListOfTargets() {
    FlagOptions options = FlagOptions.defaults().withToolkit(Toolkit.of(12, 4));
    GpuBinary binary = Flags.parseTargets("['sm_80', 'sm_120']", options);

    assertThat(names(binary)).isEqualTo("sm_80 sm_120");
    assertThat(binary.assumptions()).anyMatch(text -> text.contains("12.4 has no sm_120"));
    assertThatThrownBy(() -> Flags.parseTargets("[]", options))
        .isInstanceOf(InvalidInputException.class);
  }

  @Test
  void namesToolsByValue() {
    List<Target> ptx = List.of(Target.parse("compute_80"));

    assertThat(Flags.parse("hipcc --offload-arch=gfx90a a.hip").binary().buildTool())
        .contains(BuildTool.HIPCC.id());

    assertThat(Flags.spellFor(new BuildTool("CMake"), ptx))
        .contains("-DCMAKE_CUDA_ARCHITECTURES=\"80-virtual\"");
    assertThat(Flags.spellFor(BuildTool.NVHPC, ptx)).isEmpty();
  }
}

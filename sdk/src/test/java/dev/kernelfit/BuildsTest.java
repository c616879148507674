package dev.kernelfit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Unread;
import dev.kernelfit.gate.Gate;
import dev.kernelfit.reports.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Build files through the public calls and the engine. */
class BuildsTest {
  private static final FlagOptions CUDA_13 = FlagOptions.defaults().withToolkit(Toolkit.of(13, 0));

  @TempDir Path folder;

  private String report(GpuBinary binary, String device) {
    Gate gate = Gate.forFleet(Fleets.resolve(List.of(device), folder));
    return Report.of(gate.check(List.of(Inventory.of(binary)))).toString();
  }

  @Test
  void aFixIsSpelledForTheBuildSystem() {
    String text = "set(CMAKE_CUDA_ARCHITECTURES 80-real)\nproject(p CUDA)\nadd_library(k k.cu)";
    GpuBinary binary = Builds.parse(folder.resolve("CMakeLists.txt"), text, CUDA_13).binary();

    assertThat(report(binary, "H100"))
        .contains("add 90-real to CMAKE_CUDA_ARCHITECTURES")
        .doesNotContain("-gencode");
  }

  @Test
  void namesTheTargetThatNeedsTheNewestToolkit() {
    GpuBinary binary = Flags.parse("set(CMAKE_CUDA_ARCHITECTURES 75 110)").binary();

    assertThat(report(binary, "T4@535")).contains("built with CUDA 13,", "sm_110 needs CUDA 13");
  }

  @Test
  void takesDefinitionsAndGivesEdits() {
    String text = "k:\n\tnvcc -arch=sm_80 $(MORE) k.cu";
    BuildSettings settings =
        Builds.parse(
            folder.resolve("Makefile"),
            text,
            CUDA_13.withDefinition("MORE", "-gencode=arch=compute_86,code=sm_86"));

    assertThat(settings.binary().targets())
        .map(Target::toString)
        .containsExactly("sm_80", "sm_86", "compute_80");
    settings = Builds.parse(folder.resolve("Makefile"), text, CUDA_13);
    assertThat(TextEdit.apply(text, settings.editsToSet(List.of(Target.parse("sm_90")))))
        .isEqualTo("k:\n\tnvcc -gencode=arch=compute_90,code=sm_90 $(MORE) k.cu");
  }

  @Test
  void whatIsNoBuildIsABadInput() throws IOException {
    Path notes = Files.writeString(folder.resolve("notes.txt"), "nvcc -arch=sm_80");

    for (Path path : List.of(notes, folder, folder.resolve("Makefile"))) {
      assertThat(Builds.scan(path, CUDA_13).unread())
          .map(Unread::kind)
          .containsExactly(Unread.Kind.BAD_INPUT);
    }
  }
}

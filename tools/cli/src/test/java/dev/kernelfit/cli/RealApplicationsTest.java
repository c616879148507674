package dev.kernelfit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Needed libraries of real applications, from their saved inventories. They were saved of Maven
 * Central's jars, conda-forge's environments and a pip environment of PyTorch. The expected needs
 * are those that readelf prints.
 */
class RealApplicationsTest {
  private static final Path ORT =
      Needs.project("examples/releases/onnxruntime_gpu-1.22.0.inventory");
  private static final String ORT_NEEDS =
      "['libcublasLt.so.12','libcublas.so.12','libcurand.so.10','libcufft.so.11',"
          + "'libcudart.so.12','libcudnn.so.9','libnvrtc.so.12']";

  private static Path saved(String name) {
    return Needs.project("tools/cli/src/test/resources/applications/" + name + ".inventory");
  }

  @Test
  void onnxRuntimeAlonePassesAndListsItsNeeds() {
    Cli text = Cli.run("check", ORT, "--device", "T4@535");

    assertThat(text.status()).isZero();
    assertThat(text.out()).containsPattern("libcudnn.so.9 .* cuDNN 9 +nvidia-cudnn-cu12");
    assertThat(Cli.run("check", ORT, "--device", "T4@535", "--json").field("needs"))
        .contains(ORT_NEEDS);
    assertThat(Cli.run("inspect", ORT, "--json").field("needs")).contains(ORT_NEEDS);
  }

  @Test
  void onnxRuntimeOpensItsProviders() {
    assertThat(Cli.run("inspect", ORT, "--json").field("needs"))
        .contains("['libonnxruntime_providers_cuda.so','libonnxruntime_providers_tensorrt.so']");
  }

  @Test
  void onnxRuntimeIsNotSelfContained() {
    Cli run = Cli.run("check", ORT, "--device", "T4@535", "--self-contained");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).contains("cuDNN 9", "cuBLAS for CUDA 12", "CUDA runtime 12");
  }

  @Test
  void onnxRuntimeWithItsLibrariesOnlyWarnsOfTensorRt() {
    Path libraries = saved("cuda-12.9-libraries");
    Cli run =
        Cli.run(
            "check", ORT, "--device=T4@535@linux", "--self-contained", "--library-path", libraries);

    assertThat(run.status()).isZero();
    assertThat(run.out())
        .containsPattern(
            "Warning: .*\\R.*providers_tensorrt.so: is optional, and lacks libnvinfer.so.10");
  }

  @Test
  void javaCppsCuda12FailsBesideNd4jOnDriver470() {
    Path nd4j = saved("nd4j-cuda-11.6");
    Cli both = Cli.run("check", nd4j, saved("javacpp-cuda-12.6"), "--device", "T4@470");

    assertThat(Cli.run("check", nd4j, "--device", "T4@470").status()).isZero();
    assertThat(both.status()).isEqualTo(1);
    assertThat(both.out())
        .containsPattern("FAILS: \\d+ binaries in cuda-12.6-9.5-1.5.11-linux-x86_64.jar")
        .contains("nvidia-cudnn-cu12")
        .doesNotContain("Rebuild");
  }

  @Test
  void jcudaGetsItsDriverFloor() {
    Cli run = Cli.run("check", saved("jcuda-12.6"), "--device=T4@470", "--device=T4@535", "--json");

    assertThat(run.field("outcome")).startsWith("'FAILS'", "'NATIVE'");
    assertThat(run.field("minimumDriver")).containsOnly("'525.60.13'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"llama.cpp-7700", "libfaiss-1.10.0"})
  void aCondaEnvironmentPassesUntilCublasIsRemoved(String environment) {
    Cli whole = Cli.run("check", saved(environment), "--device=A10G@580", "--self-contained");
    Cli cut =
        Cli.run(
            "check", saved(environment + "-no-cublas"), "--device=A10G@580", "--self-contained");

    assertThat(whole.status()).isZero();
    assertThat(cut.status()).isEqualTo(1);
    assertThat(cut.out()).contains("libcublas.so.12 (cuBLAS for CUDA 12), which is missing");
  }

  @Test
  void llamasProgramLeadsToItsBackEnd() {
    Cli run = Cli.run("check", saved("llama.cpp-7700"), "--device=T4@580", "--entry=bin/llama-cli");

    assertThat(run.out())
        .contains(
            "llama-cli needs libggml.so.0, which needs libggml-cuda.so.0, which has no code for 7.5")
        .doesNotContain("Rebuild");
  }

  @Test
  void pytorchPassesOnTheGpuThatRanItAndFitsAScreen() {
    Cli run =
        Cli.run("check", saved("pytorch-2.11.0"), "--device=H200@580.178.04", "--self-contained");

    assertThat(run.status()).as(run.out()).isZero();
    assertThat(run.out().lines()).hasSizeLessThan(24);
  }

  /** Its get_arch_list() starts with sm_75, though cuSPARSELt needs 8.0. */
  @Test
  void pytorchDoesNotFailForALibraryThatItDoesNotCall() {
    assertThat(Cli.run("check", saved("pytorch-2.11.0"), "--device=T4@580", "--json").json())
        .filteredOn(
            line -> line.get("binary").getAsString().matches(".*(libtorch_cuda|sparseLt)\\.so.*"))
        .map(line -> line.get("outcome").getAsString())
        .containsExactly("NATIVE");
  }

  /** As in a conda environment, the library path has only links, several to one file. */
  @Test
  @EnabledOnOs(OS.LINUX)
  void aProgramPassesExactlyWhenItStarts(@TempDir Path folder)
      throws IOException, InterruptedException {
    Path compiler = Needs.tool("g++");
    Files.writeString(folder.resolve("library.cpp"), "int f() { return 0; }");
    Files.writeString(folder.resolve("main.cpp"), "int f(); int main() { return f(); }");
    Path real = folder.resolve("libcurand.so.10.3");
    Run.in(
            folder,
            compiler,
            "-shared",
            "-fPIC",
            "library.cpp",
            "-Wl,-soname,libcurand.so.10",
            "-o",
            real)
        .succeeded();
    Path program = folder.resolve("run");
    Run.in(folder, compiler, "main.cpp", real, "-o", program).succeeded();
    Path lib = Files.createDirectory(folder.resolve("lib"));

    for (String link : new String[] {"libcurand.so", "libcurand.so.10"}) {
      Files.createSymbolicLink(lib.resolve(link), real);
      boolean starts = Run.in(folder, "env", "LD_LIBRARY_PATH=" + lib, program).status() == 0;
      Cli run =
          Cli.run(
              "check",
              program,
              "--entry",
              program,
              "--library-path",
              lib,
              "--self-contained",
              "--device=T4",
              "--json");

      assertThat(starts).isEqualTo(link.endsWith(".10"));
      assertThat(run.field("cause"))
          .containsExactly(starts ? "'no-gpu-code'" : "'missing-library'");
    }
  }
}

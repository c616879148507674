package dev.kernelfit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Container;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compiles with the tools on the PATH, and compares what they built with what we foresaw. */
class FlagsRealCompilersTest {
  @TempDir Path folder;

  @BeforeEach
  void writeSources() throws IOException {
    Files.writeString(
        folder.resolve("k.cu"), "__global__ void k(int* p) { *p = 1; }\nint main() {}\n");
    Files.writeString(
        folder.resolve("k.hip"), "__attribute__((global)) void k(int* p) { *p = 1; }\n");
  }

  private String shell(String command) throws Exception {
    return Run.in(folder, Needs.tool("sh"), "-c", command).succeeded();
  }

  private Toolkit installedToolkit() throws Exception {
    String version = Run.in(folder, Needs.tool("nvcc"), "--version").succeeded();
    return Toolkit.parse(version.replaceFirst("(?s).*release (\\d+\\.\\d+).*", "$1"));
  }

  private static List<Target> targets(String names) {
    return Flags.parseTargets(names, FlagOptions.defaults()).targets().stream().toList();
  }

  private static Set<String> images(GpuBinary binary) {
    return binary.containers().stream()
        .filter(container -> container.contents() != Container.Contents.NOTHING)
        .flatMap(
            container ->
                container.images().stream()
                    .map(
                        image ->
                            List.of(
                                    container.role(),
                                    image.target(),
                                    image.compression(),
                                    image.ptxVersion())
                                .toString()))
        .collect(Collectors.toSet());
  }

  @ParameterizedTest
  @ValueSource(strings = {"-c", "-c -arch=sm_90a -Xfatbin -compress-all", "-rdc=true -arch=sm_80"})
  void nvccBuildsTheForeseenImages(String flags) throws Exception {
    Toolkit toolkit = installedToolkit();
    String command = "nvcc " + flags + " k.cu -o k.out";
    shell(command);

    assertThat(images(Flags.parse(command, toolkit).binary()))
        .isEqualTo(images(Binaries.read(folder.resolve("k.out"))));
  }

  @Test
  void nvccBuildsWhatWeSpell() throws Exception {
    List<Target> targets = targets("sm_75 sm_90a compute_86");
    shell(Needs.tool("nvcc") + " -fatbin k.cu " + Flags.spell(targets).get("nvcc"));

    assertThat(Binaries.read(folder.resolve("k.fatbin")).targets()).isEqualTo(targets);
  }

  @Test
  void cmakePassesOnWhatWeSpell() throws Exception {
    Toolkit toolkit = installedToolkit();
    List<Target> targets = targets("sm_75 sm_80 compute_80 compute_90");
    Files.writeString(
        folder.resolve("CMakeLists.txt"),
        "cmake_minimum_required(VERSION 3.18)\nproject(k CUDA)\nadd_executable(k k.cu)\n");
    shell(
        Needs.tool("cmake")
            + " -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_CUDA_COMPILER_FORCED=ON "
            + Flags.spell(targets).get("cmake"));

    assertThat(
            Inventories.scan(
                    folder.resolve("build/compile_commands.json"),
                    ScanOptions.defaults().withToolkit(toolkit))
                .binaries())
        .map(GpuBinary::targets)
        .containsExactly(targets);
  }

  @Test
  void clangBuildsTheAmdTargetsThatWeSpell() throws Exception {
    List<Target> targets = targets("gfx90a:xnack- gfx1100 gfx10-3-generic");
    shell(
        Needs.tool("clang-19")
            + " -nogpulib -nogpuinc --offload-device-only -c k.hip -o k.out "
            + Flags.spell(targets).get("clang"));

    assertThat(Binaries.read(folder.resolve("k.out")).targets()).isEqualTo(targets);
  }

  @Test
  void clangPlansTheCudaTargetsThatWeSpell() throws Exception {
    List<Target> targets = targets("sm_75 sm_86 compute_86");
    String plan =
        shell(
            Needs.tool("clang-19")
                + " -nogpulib -nogpuinc -### -c k.cu "
                + Flags.spell(targets).get("clang"));

    assertThat(Pattern.compile("profile=(\\w+)").matcher(plan).results())
        .map(match -> Target.parse(match.group(1)))
        .containsExactlyInAnyOrderElementsOf(targets);
  }
}

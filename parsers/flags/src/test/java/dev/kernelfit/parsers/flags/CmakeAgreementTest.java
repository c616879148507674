package dev.kernelfit.parsers.flags;

import static dev.kernelfit.parsers.flags.FlagsTesting.ANY_TOOLKIT;
import static dev.kernelfit.parsers.flags.FlagsTesting.builds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.buildsystems.cmake.configured.ConfiguredFolder;
import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Run;
import dev.kernelfit.testing.Tsv;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What kernelfit reads from a project's text is what real CMake configures, or is unknown.
 *
 * <p>CMake's answers are recorded in {@code cmake/answers.tsv}. To record them again, run this
 * class's {@code main} with that file, the number of projects and the paths of the CMakes to ask.
 */
class CmakeAgreementTest {
  private static final Path ANSWERS =
      Needs.project("parsers/flags/src/test/resources/cmake/answers.tsv");
  private static final Pattern CODE = Pattern.compile(",code=\\[?([\\w,]+)");
  private static final Pattern RELEASE = Pattern.compile("release (\\d+\\.\\d+)");
  private static final String FAILS = "fails";

  @TempDir Path folder;

  @Test
  void noAnswerIsWrongAndNineInTenAreDecided() throws IOException {
    List<Map<String, String>> rows =
        Tsv.rows(ANSWERS).stream().filter(row -> !row.get("builds").equals(FAILS)).toList();
    SoftAssertions softly = new SoftAssertions();
    int decided = 0;
    for (Map<String, String> row : rows) {
      GeneratedProject project = new GeneratedProject(Integer.parseInt(row.get("seed")));
      Path root = folder.resolve(row.get("seed"));
      project.writeTo(root);
      GpuBinary binary = read(project, root, row.get("toolkit"));
      if (binary.doubt().isEmpty()) {
        decided++;
        softly
            .assertThat(compilations(List.of(binary)))
            .as("%s of %s with %s", row, project.files, project.definitions)
            .isEqualTo(row.get("builds"));
      }
    }
    softly.assertAll();
    assertThat(rows).hasSizeGreaterThan(300);
    assertThat(decided)
        .as("decided of %d", rows.size())
        .isGreaterThanOrEqualTo(rows.size() * 9 / 10);
  }

  // In the table, ~ is a line break. Its answers are those of CMake for the files written here.
  @Test
  void aRareFormIsFollowedAsCmakeDoesOrElseIsUnknown() throws IOException {
    Files.createDirectory(folder.resolve("sub"));
    write("sub/CMakeLists.txt", "set(@LIST 90-real)~add_library(s k.cu)");
    write("once.cmake", "include_guard()~set(@LIST 90-real)");
    BuildReader reader = builds(Optional.of(Toolkit.of(13, 0)), Map.of());
    SoftAssertions softly = new SoftAssertions();
    for (Map<String, String> row : Tsv.rows(ANSWERS.resolveSibling("forms.tsv"))) {
      write(
          "CMakeLists.txt",
          "cmake_minimum_required(VERSION 3.18)~set(@LIST 80-real)~project(p CXX CUDA)~"
              + row.get("text"));
      GpuBinary binary = reader.scan(folder).binaries().get(0);
      softly
          .assertThat(binary.doubt().isPresent() ? "unknown" : compilations(List.of(binary)))
          .as(row.get("text"))
          .isEqualTo(row.get("followed").equals("yes") ? row.get("cmake 4.4") : "unknown");
    }
    softly.assertAll();
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(
        folder.resolve(name),
        text.replace('~', '\n')
            .replace("@LIST", "CMAKE_CUDA_ARCHITECTURES")
            .replace("@K", "add_library(k k.cu)")
            .replace("@G", "-gencode=arch=compute_90,code=sm_90"));
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"Unix Makefiles", "Ninja", "Ninja Multi-Config"})
  void aFolderOlderThanAFileThatCmakeReadIsNotJudged(String generator)
      throws IOException, InterruptedException {
    Needs.tool(generator.contains("Ninja") ? "ninja" : "make");
    Needs.tool("nvcc");
    write("k.cu", "");
    write("my gpus.cmake", "set(@LIST 80-real)");
    write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.18)~include(\"my gpus.cmake\")~project(p CUDA)~@K");
    Run.in(
            folder,
            Needs.tool("cmake"),
            "-B",
            "build",
            "-G",
            generator,
            "-DCMAKE_CUDA_COMPILER_FORCED=ON")
        .succeeded();
    assertThat(compilations(ANY_TOOLKIT.scan(folder.resolve("build")).binaries()))
        .isEqualTo("sm_80");

    write("my gpus.cmake", "set(@LIST 90-real)");

    Inventory stale = ANY_TOOLKIT.scan(folder.resolve("build"));
    assertThat(stale.binaries()).isEmpty();
    assertThat(stale.unread()).singleElement().asString().contains("my gpus.cmake");
    assertThat(ConfiguredFolder.findFor(folder.resolve("CMakeLists.txt"))).isEmpty();
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({
    "1001, Unix Makefiles",
    "1002, Ninja",
    "1003, Ninja Multi-Config",
    "1004, Unix Makefiles"
  })
  void textAndConfiguredFolderAgreeWithTheInstalledCmake(int seed, String generator)
      throws IOException, InterruptedException {
    Needs.tool(generator.contains("Ninja") ? "ninja" : "make");
    GeneratedProject project = new GeneratedProject(seed);
    project.definitions.put("CMAKE_BUILD_TYPE", "Debug");
    project.writeTo(folder);
    String toolkit = toolkit();
    String real =
        configure(
            Needs.tool("cmake"),
            project,
            folder,
            "-G",
            generator,
            "-DCMAKE_CONFIGURATION_TYPES=Debug");
    Files.delete(folder.resolve("build/compile_commands.json"));

    Inventory configured = ANY_TOOLKIT.scan(folder.resolve("build"));
    assertThat(compilations(configured.binaries())).isEqualTo(real);
    assertThat(configured.binaries())
        .allSatisfy(binary -> assertThat(binary.runtime()).contains(Toolkit.parse(toolkit)));
    assertThat(compilations(List.of(read(project, folder, toolkit)))).isEqualTo(real);
    assertThat(ConfiguredFolder.findFor(folder.resolve("CMakeLists.txt")))
        .contains(folder.resolve("build"));
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"Unix Makefiles", "Ninja"})
  void aFolderWithFindCudaAndCustomCommandsIsDecided(String generator)
      throws IOException, InterruptedException {
    Needs.tool(generator.contains("Ninja") ? "ninja" : "make");
    Path nvcc = Needs.tool("nvcc");
    Files.writeString(folder.resolve("k.cu"), "");
    Files.writeString(
        folder.resolve("CMakeLists.txt"),
        """
        cmake_minimum_required(VERSION 3.10)
        set(CMAKE_SUPPRESS_REGENERATION ON)
        project(p CXX CUDA)
        find_package(CUDA REQUIRED)
        set(CUDA_NVCC_FLAGS_RELEASE -gencode arch=compute_90,code=sm_90)
        cuda_add_library(a k.cu OPTIONS -gencode arch=compute_80,code=\\"sm_80,compute_80\\")
        foreach(sm 75 86)
          add_custom_command(OUTPUT k${sm}.cubin COMMAND nvcc -cubin -arch=sm_${sm} k.cu -o k${sm}.cubin)
        endforeach()
        add_custom_target(modules ALL DEPENDS k75.cubin k86.cubin)
        """);
    Run.in(
            folder,
            Needs.tool("cmake"),
            "-B",
            "build",
            "-G",
            generator,
            "-DCMAKE_BUILD_TYPE=Release",
            "-DCMAKE_CUDA_COMPILER=" + nvcc,
            "-DCMAKE_CUDA_COMPILER_FORCED=ON")
        .succeeded();

    assertThat(ANY_TOOLKIT.scan(folder.resolve("build")).binaries())
        .map(binary -> binary.location().fileName() + ": " + compilations(List.of(binary)))
        .containsExactlyInAnyOrder(
            "a: compute_80 sm_80 sm_90", "k75.cubin: sm_75", "k86.cubin: sm_86");
  }

  private static GpuBinary read(GeneratedProject project, Path root, String toolkit)
      throws IOException {
    Inventory inventory =
        builds(Optional.of(Toolkit.parse(toolkit)), project.definitions)
            .scan(root.resolve("CMakeLists.txt"));
    assertThat(inventory.unread()).as("%s", project.files).isEmpty();
    return inventory.binaries().get(0);
  }

  private static String compilations(List<GpuBinary> binaries) {
    return sorted(
        binaries.stream()
            .flatMap(binary -> binary.containers().stream())
            .filter(container -> container.role() != Container.Role.LINKED)
            .map(
                container ->
                    sorted(container.targets().stream().map(Target::toString), " ")
                        + (container.role() == Container.Role.RELOCATABLE ? " rdc" : "")),
        "|");
  }

  private static String sorted(Stream<String> items, String separator) {
    return items.distinct().sorted().collect(Collectors.joining(separator));
  }

  private static String toolkit() throws IOException, InterruptedException {
    return RELEASE
        .matcher(Run.in(Path.of("."), Needs.tool("nvcc"), "--version").succeeded())
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }

  /** Returns the targets of each distinct compile command, without any of kernelfit's code. */
  private static String configure(
      Path cmake, GeneratedProject project, Path root, String... options)
      throws IOException, InterruptedException {
    List<Object> command =
        new ArrayList<>(
            List.of(
                cmake,
                "-B",
                "build",
                "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                "-DCMAKE_CUDA_COMPILER_FORCED=ON"));
    command.addAll(List.of(options));
    project.definitions.forEach((name, value) -> command.add("-D" + name + "=" + value));
    if (Run.in(root, command.toArray()).status() != 0) {
      return FAILS;
    }
    List<String> built = new ArrayList<>();
    for (String line : Files.readAllLines(root.resolve("build/compile_commands.json"))) {
      if (line.contains("\"command\"")) {
        String targets =
            sorted(
                CODE.matcher(line)
                    .results()
                    .flatMap(code -> Stream.of(code.group(1).split(",", -1))),
                " ");
        built.add(
            (targets.isEmpty() ? nvccDefault(root) : targets)
                + (line.matches(".* (-dc|-rdc=true) .*") ? " rdc" : ""));
      }
    }
    return sorted(built.stream(), "|");
  }

  private static String nvccDefault(Path root) throws IOException, InterruptedException {
    String steps = Run.in(root, Needs.tool("nvcc"), "--dryrun", "-c", "k.cu").succeeded();
    return Pattern.compile("-arch compute_(\\d+)")
        .matcher(steps)
        .results()
        .findFirst()
        .map(match -> "compute_%1$s sm_%1$s".formatted(match.group(1)))
        .orElseThrow();
  }

  /** Records the answers, taking the CMakes in turn. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    List<String> lines = new ArrayList<>(List.of("seed\tcmake\ttoolkit\tbuilds"));
    String toolkit = toolkit();
    for (int seed = 0; seed < Integer.parseInt(arguments[1]); seed++) {
      Path cmake = Path.of(arguments[2 + seed % (arguments.length - 2)]);
      Path root = Files.createTempDirectory("project");
      GeneratedProject project = new GeneratedProject(seed);
      project.writeTo(root);
      String version =
          Run.in(root, cmake, "--version")
              .succeeded()
              .replaceAll("(?s)cmake version (\\S+).*", "$1");
      lines.add(
          String.join(
              "\t", String.valueOf(seed), version, toolkit, configure(cmake, project, root)));
      Files.write(Path.of(arguments[0]), lines);
      MoreFiles.deleteRecursively(root);
    }
  }
}

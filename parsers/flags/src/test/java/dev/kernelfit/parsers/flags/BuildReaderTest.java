package dev.kernelfit.parsers.flags;

import static dev.kernelfit.parsers.flags.FlagsTesting.ANY_TOOLKIT;
import static dev.kernelfit.parsers.flags.FlagsTesting.builds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.engine.ParsedSettings;
import dev.kernelfit.parsers.flags.source.Edit;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Build files, read by their names. CMake's rules are tested by {@link CmakeAgreementTest}. */
class BuildReaderTest {
  private static final BuildReader CUDA_13 = builds(Optional.of(Toolkit.of(13, 0)), Map.of());
  private static final String PROJECT = "project(p LANGUAGES CUDA)\n";
  private static final String LIBRARY = "add_library(k k.cu)\n";

  @TempDir Path folder;

  // In the tables, ~ is a line break and @LIST is CMake's variable.
  private static String text(String row) {
    return row.replace('~', '\n')
        .replace("@LIST", "CMAKE_CUDA_ARCHITECTURES")
        .replace("@PROJECT", PROJECT)
        .replace("@LIBRARY", LIBRARY)
        .replace("@TAB", "\t");
  }

  private ParsedSettings parse(String name, String text) {
    return CUDA_13.read(folder.resolve(name), text);
  }

  private static String names(GpuBinary binary) {
    return binary
        .doubt()
        .orElse(binary.targets().stream().map(Target::toString).collect(Collectors.joining(" ")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          CMakeLists.txt | @PROJECTif(NOT DEFINED @LIST)~set(@LIST 80 90)~endif()~@LIBRARY | sm_75 compute_75
          CMakeLists.txt | @PROJECTlist(APPEND @LIST 90-real)~@LIBRARY | sm_75 sm_90 compute_75
          CMakeLists.txt | @PROJECTinclude(FindX11)~set_property(CACHE @LIST PROPERTY VALUE 90-real)~@LIBRARY | sm_90
          CMakePresets.json | {"configurePresets": [{"name": "a", "cacheVariables": {"@LIST": {"type": "STRING", "value": "87-real"}}}]} | sm_87
          build.sh | #!/bin/sh~cmake -D CUDA_ARCH_BIN=7.5,8.7 -D CUDA_ARCH_PTX= ../opencv | sm_75 sm_87
          a.vcxproj | <Project><ItemDefinitionGroup><CudaCompile>~<!-- <CodeGeneration>compute_90,sm_90</CodeGeneration> -->~<CodeGeneration>compute_86,sm_86</CodeGeneration></CudaCompile></ItemDefinitionGroup></Project> | sm_86 compute_86
          .bazelrc | build:gpu --repo_env=HERMETIC_CUDA_COMPUTE_CAPABILITIES="sm_80,compute_90" | sm_80 sm_90 compute_90
          .bazelrc | build --action_env TF_CUDA_COMPUTE_CAPABILITIES=7.5,8.0 | sm_75 sm_80 compute_80
          ci.yml | run:~  Enter-VsDevShell -DevCmdArguments '-arch=x64 -host_arch=x64'~  $env:@LIST="86-real" | sm_86
          Makefile | SM = 80~k: k.cu~@TABnvcc -gencode arch=compute_$(SM),code=sm_$(SM) k.cu | sm_80
          build.gradle.kts | // was: commandLine("nvcc", "-arch=sm_90", "k.cu")~commandLine("nvcc", "-arch=sm_80", "k.cu") | sm_80 compute_80
          setup.py | import os~gpu = ["-arch=sm_80"]~ext = CUDAExtension(~  "k", extra_compile_args={"nvcc": gpu},~)~if __name__ == "__main__":~  setup(ext_modules=[ext]) | sm_80 compute_80
          meson.build | project('p', 'cuda')~executable('k', 'k.cu', cuda_args: ['-arch=sm_80']) | sm_80 compute_80
          Makefile | ifdef DEBUG~G = -g~endif~k: k.cu~@TABcc $(G) -c a.c~@TABnvcc -arch=sm_80 k.cu | sm_80 compute_80
          build.sh | TORCH_CUDA_ARCH_LIST=9.0~export TORCH_CUDA_ARCH_LIST~pip install . | sm_90
          build.sh | CUDA_ARCHITECTURES=90~cmake -D@LIST=80-real .. | sm_80
          build.sh | TORCH_CUDA_ARCH_LIST="9.0" pip install . | sm_90
          Dockerfile | FROM a AS one~ENV TORCH_CUDA_ARCH_LIST=9.0~FROM one~RUN pip install . | sm_90
          Dockerfile | FROM a AS one~ENV TORCH_CUDA_ARCH_LIST=9.0~RUN pip wheel .~FROM b~RUN pip install k.whl | sm_90
          pom.xml | <project><configuration><executable>nvcc</executable><arguments><argument>-arch=sm_80</argument><argument>k.cu</argument></arguments></configuration></project> | sm_80 compute_80
          setup.py | import os~os.environ["TORCH_CUDA_ARCH_LIST"] = "9.0"~CUDAExtension("k", extra_compile_args={"cxx": ["-march=native"], "nvcc": ["-O3"]}) | sm_90
          setup.py | import os~os.environ["TORCH_CUDA_ARCH_LIST"] = "9.0"~CUDAExtension("k", extra_compile_args={"nvcc": ["-Xcompiler", "-march=native"]}) | sm_75 compute_75
          """)
  void readsWhatIsCertain(String name, String row, String expected) {
    String text = text(row);

    assertThat(names(parse(name, text).binary())).isEqualTo(expected);
    assertThat(names(parse(name, "\uFEFF" + text.replace("\n", "\r\n")).binary()))
        .isEqualTo(expected);
    assertThat(names(CUDA_13.readPasted(text).binary())).isEqualTo(expected);
    for (int end = 0; end < text.length(); end++) {
      ParsedSettings halfTyped = parse(name, text.substring(0, end));
      int length = end;
      assertThat(halfTyped.problems()).allMatch(finding -> finding.word().span().end() <= length);
      assertThat(
              Edit.apply(
                  text.substring(0, end),
                  Editor.edits(
                      edited -> parse(name, edited),
                      halfTyped,
                      new Fix.AddTarget(Target.parse("sm_89")))))
          .hasSizeGreaterThanOrEqualTo(end - 1);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          CMakeLists.txt | set(@LIST RAPIDS)~rapids_cuda_init_architectures(p)~@PROJECT@LIBRARY | 2
          CMakeLists.txt | set(@LIST 80)~@PROJECTinclude(cmake/Missing.cmake)~@LIBRARY | 3
          CMakeLists.txt | @PROJECTif(WIN32)~set(@LIST 80)~endif()~@LIBRARY | 2
          CMakeLists.txt | @PROJECTexecute_process(COMMAND gpus OUTPUT_VARIABLE A)~set(@LIST ${A})~@LIBRARY | 2
          CMakeLists.txt | @PROJECTfind_package(Torch)~@LIBRARY | 2
          CMakeLists.txt | @PROJECTwhile(ON)~endwhile() | 2
          CMakeLists.txt | @PROJECTset(@LIST 80 | 2
          Archs.cmake | ~list(APPEND @LIST 90-real) | 2
          Makefile | ifdef NEW~F = -arch=sm_90~else~F = -arch=sm_80~endif~k:~@TABnvcc $(F) k.cu | 2
          Makefile | include gpus.mk~k:~@TABnvcc -arch=sm_80 $(MORE) k.cu | 1
          Makefile | F = -arch=sm_80~k.o: F += -gencode arch=compute_90,code=sm_90~k.o:~@TABnvcc $(F) -c k.cu | 2
          setup.py | gpu = ["-arch=sm_80"]~gpu += more() | 1
          setup.py | os.environ["TORCH_CUDA_ARCH_LIST"] = "8.0"~args = {"nvcc": flags()} | 2
          Makefile | MORE = $(shell ./gpus)~k:~@TABnvcc -arch=sm_80 $(MORE) k.cu | 1
          setup.py | def unused():~  CUDAExtension("k", extra_compile_args={"nvcc": ["-arch=sm_90"]}) | 2
          setup.py | def gpu():~  if old: return other()~  return ["-arch=sm_90"]~setup(args={"nvcc": gpu()}) | 3
          setup.py | unused = {"nvcc": ["-arch=sm_90"]}~setup() | 1
          setup.py | gpu = ["-arch=sm_90"]~change(gpu)~setup(args={"nvcc": gpu}) | 1
          setup.py | setup(args={"nvcc": ["-arch=sm_90"] + more}) | 1
          setup.py | setup(~  args={"nvcc": ["-arch=sm_90"]}~  if new else {}~) | 2
          setup.py | def unused():~  os.environ["TORCH_CUDA_ARCH_LIST"] = "9.0" | 2
          setup.py | os.environ["TORCH_CUDA_ARCH_LIST"] = "9.0"~del os.environ["TORCH_CUDA_ARCH_LIST"] | 2
          build.gradle | task k(type: Exec) {~  onlyIf { gpu }~  commandLine "nvcc", "-arch=sm_90", "k.cu"~} | 3
          build.gradle | task k(type: Exec) {~  commandLine "nvcc", "-arch=sm_90", more, "k.cu"~} | 2
          meson.build | if new~executable('k', 'k.cu', cuda_args: ['-arch=sm_90'])~endif | 2
          Makefile | OBJ = c.o~ifeq ($(GPU), 1)~OBJ += k.o~endif~ALL = $(OBJ)~all: $(ALL)~%.o: %.cu~@TABnvcc -arch=sm_90 -c $< | 3
          Makefile | k:~@TABnvcc -arch=sm_90 -c k.cu~@TAB$(MAKE) -C sub | 3
          build.sh | TORCH_CUDA_ARCH_LIST="9.0"~pip install . | 1
          build.sh | pip install .~export TORCH_CUDA_ARCH_LIST=9.0 | 1
          Dockerfile | FROM a AS one~ENV TORCH_CUDA_ARCH_LIST="9.0"~FROM b~RUN pip install . | 4
          meson.build | if new~  gpu = ['-arch=sm_90']~endif | 2
          meson.build | project('p', 'cuda')~executable('k', 'k.cu', cuda_args: ['-rdc=true']) | 2
          a.vcxproj | <Project><ItemDefinitionGroup><CudaCompile><CodeGeneration>compute_86,sm_86</CodeGeneration>~<NvccCompilation>ptx</NvccCompilation></CudaCompile></ItemDefinitionGroup></Project> | 2
          setup.py | import torch~args = {"nvcc": ["-O3", "-Xfatbin", "-compress-all"]} | 2
          Makefile | SM = 75~F = -arch=sm_$(SM)~SM = 80~k:~@TABnvcc $(F) k.cu | 3
          Makefile | SM = 75~k: SM = 80~k:~@TABnvcc -arch=sm_$(SM) k.cu | 2
          Makefile | override SM = 80~SM = 75~k:~@TABnvcc -arch=sm_$(SM) k.cu | 1
          Makefile | OLD = -arch=sm_80~k:~@TABnvcc k.cu | 1
          Makefile | SM = 80 86~k:~@TABnvcc -arch=compute_80 $(addprefix -code=sm_,$(SM)) k.cu | 3
          Makefile | a:~@TABnvcc -arch=sm_80 -o a k.cu~b:~@TABnvcc -arch=sm_90 -o b k.cu | 4
          build.sh | SM=75~for SM in 80 90; do~nvcc -arch=sm_$SM k.cu~done | 2
          build.sh | SM=75~[ -n "$NEW" ] && SM=90~cmake -D@LIST=$SM .. | 2
          build.sh | SM=75~read -r SM~cmake -D@LIST=$SM .. | 2
          build.sh | SM=75~run() {~cmake -D@LIST=$SM ..~}~SM=90~run | 5
          build.sh | F=(-gencode arch=compute_80,code=sm_80)~nvcc "${F[@]}" k.cu | 1
          build.sh | export CUDAARCHS=80~unset CUDAARCHS~cmake .. | 2
          build.sh | cd build~cmake -D@LIST=RAPIDS .. | 2
          Dockerfile | ARG SM=default~RUN if [ "$SM" != default ]; then export CUDAARCHS=$SM; fi | 1
          ci.yml | env:~  TORCH_CUDA_ARCH_LIST: 0 | 2
          ci.yml | matrix:~  CUDAARCHS: ["75", "80"] | 2
          ci.yml | - name: Build without -arch=sm_75~  run: cmake -D@LIST=89 .. | 1
          CMakeLists.txt | @PROJECT@LIBRARYtarget_compile_options(k PRIVATE -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90) | 3
          CMakeLists.txt | @PROJECTset_directory_properties(PROPERTIES COMPILE_OPTIONS -arch=sm_90)~@LIBRARY | 2
          CMakeLists.txt | @PROJECTset(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)~set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)~@LIBRARY | 4
          """)
  void namesTheLineThatItCannotFollow(String name, String row, int line) {
    ParsedSettings settings = parse(name, text(row));

    assertThat(settings.isDecided()).isFalse();
    assertThat(settings.problems()).isNotEmpty().allMatch(FlagProblem::isUndecided);
    assertThat(settings.binary().containers()).isEmpty();
    assertThat(settings.binary().doubt().orElseThrow()).contains("line " + line + ",", "Run ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "@PROJECTif(NOT DEFINED @LIST)~  set(@LIST 90-real)~endif()~@LIBRARY",
        "@PROJECTif(NOT DEFINED @LIST)~  set(@LIST 90-real) # H100~endif()~@LIBRARY",
        "@PROJECTset(@LIST 90-real CACHE STRING \"GPUs\")~@LIBRARY",
        "@PROJECT@LIBRARYset(@LIST 90-real)~"
      })
  void movesASettingThatHasNoEffect(String row) {
    String text = text(row);
    FlagProblem warning = parse("CMakeLists.txt", text).problems().get(0);
    ParsedSettings moved = parse("CMakeLists.txt", Edit.apply(text, warning.edits(text)));

    assertThat(warning.message()).contains("has no effect");
    assertThat(names(moved.binary())).isEqualTo("sm_90");
    assertThat(moved.problems()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          CMakeLists.txt | set(@LIST 75 # T4~  80)~@PROJECT@LIBRARY | set(@LIST 75 # T4~  80 90-real)~@PROJECT@LIBRARY | set(@LIST 90-real # T4~)~@PROJECT@LIBRARY
          CMakeLists.txt | @PROJECT@LIBRARY | set(@LIST 75 90-real)~@PROJECT@LIBRARY | set(@LIST 90-real)~@PROJECT@LIBRARY
          CMakeLists.txt | @PROJECT@LIBRARYset_target_properties(k PROPERTIES CUDA_ARCHITECTURES 80) | @PROJECT@LIBRARYset_target_properties(k PROPERTIES CUDA_ARCHITECTURES "80;90-real") | @PROJECT@LIBRARYset_target_properties(k PROPERTIES CUDA_ARCHITECTURES 90-real)
          .bazelrc | build --repo_env=TF_CUDA_COMPUTE_CAPABILITIES=sm_80 | build --repo_env=TF_CUDA_COMPUTE_CAPABILITIES=sm_80,sm_90 | build --repo_env=TF_CUDA_COMPUTE_CAPABILITIES=sm_90
          a.props | <CodeGeneration>compute_80,sm_80</CodeGeneration> | <CodeGeneration>compute_80,sm_80;compute_90,sm_90</CodeGeneration> | <CodeGeneration>compute_90,sm_90</CodeGeneration>
          build.gradle | // "-arch=sm_75"~commandLine("nvcc", "-arch=sm_80", "k.cu") | // "-arch=sm_75"~commandLine("nvcc", "-arch=sm_80", "-gencode=arch=compute_90,code=sm_90", "k.cu") | // "-arch=sm_75"~commandLine("nvcc", "-gencode=arch=compute_90,code=sm_90", "k.cu")
          """)
  void addsAndSetsTargetsInTheFilesOwnNotation(String name, String row, String added, String set) {
    String text = text(row);
    Function<String, ParsedSettings> reader =
        edited -> ANY_TOOLKIT.read(folder.resolve(name), edited);
    ParsedSettings settings = reader.apply(text);
    Target sm90 = Target.parse("sm_90");

    assertThat(Edit.apply(text, Editor.edits(reader, settings, new Fix.AddTarget(sm90))))
        .isEqualTo(text(added));
    assertThat(Edit.apply(text, Editor.editsToSet(reader, settings, List.of(sm90))))
        .isEqualTo(text(set));
  }

  @Test
  void anIncludedFileIsReadWithinItsProject() throws IOException {
    Files.writeString(
        folder.resolve("CMakeLists.txt"),
        text("set(@LIST 75-real)~include(Archs.cmake)~@PROJECT@LIBRARY"));
    Files.writeString(folder.resolve("Archs.cmake"), text("list(APPEND @LIST 90-real)"));

    assertThat(names(CUDA_13.scan(folder).binaries().get(0))).isEqualTo("sm_75 sm_90");
    assertThat(names(parse("Archs.cmake", text("list(APPEND @LIST 80-real)")).binary()))
        .isEqualTo("sm_75 sm_80");
  }

  @Test
  void aFindModuleMayLookForThePackagesOwnConfiguration() throws IOException {
    Files.writeString(folder.resolve("FindFoo.cmake"), "find_package(Foo NO_MODULE)");
    String project =
        text(
            "set(@LIST 80-real)~@PROJECTset(CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR})~find_package(Foo)~@LIBRARY");

    assertThat(names(parse("CMakeLists.txt", project).binary())).isEqualTo("sm_80");
  }

  @Test
  void aFixGoesIntoTheFlagsWherePyTorchIgnoresItsList() {
    String setup =
        text("os.environ['TORCH_CUDA_ARCH_LIST'] = '9.0'~CUDAExtension({'nvcc': ['-arch=sm_80']})");

    assertThat(parse("setup.py", setup).binary().buildTool()).contains("nvcc");
  }

  @Test
  void withoutAToolkitEachTakesItsOwnBranch() {
    String text =
        text(
            "@PROJECTif(${CMAKE_CUDA_COMPILER_VERSION} VERSION_GREATER 12.4)~set(@LIST 90-real)~else()~set(@LIST 80-real)~endif()~@LIBRARY");
    GpuBinary binary = ANY_TOOLKIT.read(folder.resolve("CMakeLists.txt"), text).binary();

    // 12.4.131 is greater than 12.4.
    assertThat(binary.possibilities())
        .map(each -> each.runtime().orElseThrow() + " " + names(each))
        .contains("11.0 sm_80", "12.3 sm_80", "12.4 sm_90", "13.0 sm_90");
  }

  @Test
  void eachPresetIsABinary() throws IOException {
    Files.writeString(folder.resolve("CMakeLists.txt"), PROJECT + LIBRARY);
    Path presets =
        Files.writeString(
            folder.resolve("CMakePresets.json"),
            text(
                """
                {"version": 3, "configurePresets": [
                  {"name": "base", "hidden": true, "cacheVariables": {"@LIST": "80-real"}},
                  {"name": "a", "inherits": "base"},
                  {"name": "b", "inherits": ["base"], "cacheVariables": {"@LIST": null}, "environment": {"CUDAARCHS": "90-real"}}]}
                """));

    assertThat(CUDA_13.scan(presets).binaries())
        .map(binary -> binary.location().fileName() + ": " + names(binary))
        .containsExactly("a: sm_80", "b: sm_90");
  }

  @Test
  void includedPresetsAreJudgedToo() throws IOException {
    Files.writeString(folder.resolve("CMakeLists.txt"), PROJECT + LIBRARY);
    Files.writeString(
        folder.resolve("more.json"),
        text("{'configurePresets': [{'name': 'old', 'cacheVariables': {'@LIST': '80-real'}}]}")
            .replace('\'', '"'));
    String own =
        "{'include': ['more.json'], 'configurePresets': [{'name': 'new'}]}".replace('\'', '"');

    assertThat(CUDA_13.readParts(folder.resolve("CMakePresets.json"), own))
        .containsOnlyKeys("new", "old");
  }

  @Test
  void userPresetsInheritFromTheSharedOnesAndWhatThoseInclude() throws IOException {
    Files.writeString(folder.resolve("CMakeLists.txt"), PROJECT + LIBRARY);
    Files.writeString(folder.resolve("CMakePresets.json"), "{\"include\": [\"gpus.json\"]}");
    Files.writeString(
        folder.resolve("gpus.json"),
        text(
            "{\"configurePresets\": [{\"name\": \"gpu\", \"cacheVariables\": {\"@LIST\": \"$env{SM}\"}}]}"));
    String own =
        "{\"configurePresets\": [{\"name\": \"a\", \"inherits\": \"gpu\", \"environment\": {\"SM\": \"89-real\"}}]}";

    assertThat(names(parse("CMakeUserPresets.json", own).binary())).isEqualTo("sm_89");
  }

  @Test
  void eachConfigurationOfVisualStudioIsABinary() throws IOException {
    Path project =
        Files.writeString(
            folder.resolve("a.vcxproj"),
            """
            <?xml version="1.0" encoding="utf-8"?>
            <Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
              <PropertyGroup>
                <CudaFolder Condition="'$(CudaFolder)'==''">$(VCTargetsPath)\\BuildCustomizations</CudaFolder>
                <Gpus>compute_86,sm_86</Gpus>
              </PropertyGroup>
              <ItemGroup>
                <ProjectConfiguration Include="Debug|x64"/>
                <ProjectConfiguration Include="Release|x64"/>
              </ItemGroup>
              <ImportGroup><Import Project="$(CudaFolder)\\CUDA 12.4.props"/></ImportGroup>
              <ItemDefinitionGroup>
                <CudaCompile><CodeGeneration>$(Gpus)</CodeGeneration></CudaCompile>
              </ItemDefinitionGroup>
              <ItemDefinitionGroup Condition="'$(Configuration)|$(Platform)'=='Release|x64'">
                <CudaCompile><CodeGeneration>%(CodeGeneration);compute_90,sm_90</CodeGeneration></CudaCompile>
              </ItemDefinitionGroup>
              <ItemGroup>
                <CudaCompile Include="k.cu"/>
                <CudaCompile Include="old.cu">
                  <CodeGeneration>compute_50,sm_50</CodeGeneration>
                  <ExcludedFromBuild>true</ExcludedFromBuild>
                </CudaCompile>
              </ItemGroup>
              <ImportGroup><Import Project="$(CudaFolder)\\CUDA 12.4.targets"/></ImportGroup>
            </Project>
            """);

    assertThat(ANY_TOOLKIT.scan(project).binaries())
        .allSatisfy(binary -> assertThat(binary.runtime()).contains(Toolkit.of(12, 4)))
        .map(binary -> binary.location().fileName() + ": " + names(binary))
        .containsExactly(
            "Debug|x64: sm_86 compute_86", "Release|x64: sm_86 sm_90 compute_86 compute_90");
  }

  @Test
  void eachValueOfAListInAScriptIsABinary() throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("build.sh"),
            text("cmake -B a -D@LIST=80-real~cmake -B b -D@LIST=90-real"));

    assertThat(CUDA_13.scan(script).binaries())
        .map(binary -> binary.location().fileName() + ": " + names(binary))
        .containsExactly("line 1: sm_80", "line 2: sm_90");
  }

  @Test
  void tooManyConditionsAreNotFollowed() {
    String makefile = text("ifdef A~F += -arch=sm_80~endif~".repeat(8) + "k:~@TABnvcc $(F) k.cu");

    assertThat(names(parse("Makefile", makefile).binary())).contains("too many conditions");
  }

  @Test
  void aDefinitionWinsOverAMakefilesOwnValue() {
    ParsedSettings settings =
        builds(CUDA_13.flags().toolkit(), Map.of("SM", "90"))
            .read(folder.resolve("Makefile"), "SM = 80\nk:\n\tnvcc -arch=compute_$(SM) k.cu");

    assertThat(names(settings.binary())).isEqualTo("compute_90");
  }

  @Test
  void aScriptsHelpTextIsNoBuild() {
    String script = text("cat <<EOF~Try -D@LIST=75~EOF~cmake -D@LIST=90-real ..");

    assertThat(names(parse("build.sh", script).binary())).isEqualTo("sm_90");
  }

  @Test
  void oneJobsToolkitIsNotAnothers() {
    String jobs =
        text(
            "a:~  container: nvidia/cuda:11.8.0~  steps:~b:~  steps:~  - run: cmake -D@LIST=120-real");
    ParsedSettings settings = ANY_TOOLKIT.read(folder.resolve("ci.yml"), jobs);

    assertThat(settings.toolkit()).isEmpty();
    assertThat(names(settings.binary())).isEqualTo("sm_120");
  }

  @Test
  void aWrongNumberInAScriptIsStillRefused() {
    assertThat(parse("build.sh", text("cmake -D@LIST=8.6 ..")).problems())
        .singleElement()
        .satisfies(finding -> assertThat(finding.message()).endsWith("write 86"));
  }

  @Test
  void aMovedNinjaFolderIsReadWithItsToolkitAndItsMachinesGpu() throws IOException {
    Files.writeString(
        folder.resolve("CMakeCache.txt"),
        """
        CMAKE_GENERATOR:INTERNAL=Ninja
        CMAKE_CACHEFILE_DIR:INTERNAL=/old/build
        CMAKE_CACHE_MAJOR_VERSION:INTERNAL=3
        CMAKE_CACHE_MINOR_VERSION:INTERNAL=28
        CMAKE_CACHE_PATCH_VERSION:INTERNAL=1
        """);
    assertThatThrownBy(() -> CUDA_13.scan(folder)).hasMessageContaining("not finished");

    Files.writeString(
        Files.createDirectories(folder.resolve("CMakeFiles/3.28.1"))
            .resolve("CMakeCUDACompiler.cmake"),
        """
        set(CMAKE_CUDA_COMPILER_TOOLKIT_VERSION "12.4.131")
        set(CMAKE_CUDA_ARCHITECTURES_NATIVE "86-real")
        """);
    Files.writeString(
        folder.resolve("build.ninja"),
        """
        rule CUDA_COMPILER__k_
          command = ${LAUNCHER}nvcc --options-file $RSP_FILE -x cu -c $in -o $out
          rspfile = $RSP_FILE
          rspfile_content = $FLAGS

        build CMakeFiles/k.dir/k.cu.o: CUDA_COMPILER__k_ C$:/my$ sources/k.cu || order
          FLAGS = -O3 -arch=native
          RSP_FILE = k.rsp
        """);
    GpuBinary binary = CUDA_13.scan(folder).binaries().get(0);

    assertThat(binary.name()).endsWith("!/k");
    assertThat(names(binary)).isEqualTo("sm_86");
    assertThat(binary.runtime()).contains(Toolkit.of(12, 4));
  }

  @Test
  void carriageReturnsAloneEndLines() {
    String setup =
        "# kernels\rsetup(ext_modules=[CUDAExtension('k', extra_compile_args={'nvcc': ['-arch=sm_80']})])\r";

    assertThat(names(parse("setup.py", setup).binary())).isEqualTo("sm_80 compute_80");
  }

  @Test
  void bazelNamesItsToolkit() {
    String settings =
        "common --repo_env=HERMETIC_CUDA_VERSION=\"12.9.1\"\ncommon --repo_env HERMETIC_CUDA_COMPUTE_CAPABILITIES=sm_80\n";

    assertThat(
            FlagsTesting.ANY_TOOLKIT.read(folder.resolve(".bazelrc"), settings).binary().runtime())
        .contains(Toolkit.of(12, 9));
  }

  @Test
  void aNoBreakSpaceBetweenArgumentsIsNamed() {
    String pasted = text("set(@LIST\u00A080)~@PROJECT@LIBRARY");

    assertThat(names(parse("CMakeLists.txt", pasted).binary())).contains("no-break space");
  }
}

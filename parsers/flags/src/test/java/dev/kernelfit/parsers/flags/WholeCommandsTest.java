package dev.kernelfit.parsers.flags;

import static dev.kernelfit.parsers.flags.FlagsTesting.binary;
import static dev.kernelfit.parsers.flags.FlagsTesting.parse;
import static dev.kernelfit.parsers.flags.FlagsTesting.possibleNames;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.Gson;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.command.OptionsFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No part of a command is lost: not an argument, an options file or an entry of a database. */
class WholeCommandsTest {
  private static final String SM_90 = "-gencode=arch=compute_90,code=sm_90";

  @TempDir Path folder;

  private Inventory database(String source, Object command) throws IOException {
    String key = command instanceof String ? "command" : "arguments";
    Path file = folder.resolve("compile_commands.json");
    Files.writeString(file, new Gson().toJson(List.of(Map.of("file", source, key, command))));
    return CompileDatabase.read(file, file.toString(), Optional.of(Toolkit.of(12, 4)));
  }

  private GpuBinary entry(String source, Object command) throws IOException {
    Inventory database = database(source, command);
    assertThat(database.unread()).isEmpty();
    assertThat(database.binaries()).noneMatch(binary -> binary.name().endsWith(".json"));
    return database.binaries().get(0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "printf",
        "echo",
        "build/fatbinary",
        "bin/ptxas",
        "fatal",
        "Rebuild",
        "error:",
        "@out"
      })
  void anOutputMayHaveAnyName(String name) throws IOException {
    String command = "nvcc k.cu -o " + name + " " + SM_90;

    assertThat(
            List.of(
                binary(command, "12.4"),
                binary("-o " + name + " " + SM_90, "12.4"),
                FlagReader.find("$ " + command).orElseThrow().binary(),
                entry("k.cu", command),
                entry("k.cu", List.of("nvcc", "k.cu", "-o", name, SM_90))))
        .allSatisfy(binary -> assertThat(possibleNames(binary)).containsExactly("sm_90"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cmake printf -DCMAKE_CUDA_ARCHITECTURES=90-real",
        "make echo TORCH_CUDA_ARCH_LIST=9.0",
        "OUT=bin/fatbinary nvcc k.cu " + SM_90,
        "APP = printf\nall:\n\tnvcc k.cu -o $(APP) " + SM_90,
        "mpif90 -I nvlink -acc -gpu=cc90 a.f90",
        "nvcc k.cu " + SM_90 + " || echo try -arch=sm_70",
        "nvcc k.cu "
            + SM_90
            + "\ncmake -E echo try -arch=sm_70\n$(Q) printf -arch=sm_70\n/opt/bin/ptxas -arch=sm_70",
        "nvcc k.cu " + SM_90 + "\nnvcc fatal : Cannot find valid GPU for -arch=native"
      })
  void aBuildFileLosesOnlyWhatItPrints(String text) {
    assertThat(possibleNames(binary(text, "12.4"))).containsExactly("sm_90");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a -arch=sm_70", "a\n#b", "a\\", "“a", "a; b", "`a", ""})
  void anArgumentInJsonStaysOneArgument(String name) throws IOException {
    assertThat(possibleNames(entry("k.cu", List.of("nvcc", "k.cu", "-o", name, SM_90))))
        .containsExactly("sm_90");
  }

  @ParameterizedTest
  @CsvSource({
    "k.cu, ./wrapper -c k.cu, .cu",
    "k.cu, '', .cu",
    "k.cpp, c++ -x hip -c k.cpp, -x hip",
    "k.cpp, icpx -fsycl -c k.cpp, -fsycl",
    "k.cuf, ftn -c k.cuf, .cuf"
  })
  void gpuCodeOfAnUnknownCompilerIsUnknown(String source, String command, String sign)
      throws IOException {
    assertThat(entry(source, command).doubt().orElseThrow()).contains(sign);
  }

  @ParameterizedTest
  @CsvSource({
    "k.cu, g++ -x c++ -c k.cu",
    "k.cpp, nvcc -c k.cpp",
    "k.cpp, clang++ @k.cpp.o.modmap -c k.cpp"
  })
  void hostCodeRaisesNoAlarm(String source, String command) throws IOException {
    assertThat(database(source, command).binaries())
        .singleElement()
        .matches(binary -> binary.name().endsWith(".json") && !binary.mayHaveGpuCode());
  }

  @Test
  void anOptionsFileMayHaveAnyNameAndHoldAllTheFlags() throws IOException {
    Files.writeString(
        Files.createDirectory(folder.resolve("job@2")).resolve("flags"),
        "-x hip --offload-arch=gfx90a");
    Files.writeString(folder.resolve("flags"), SM_90);

    assertThat(possibleNames(entry("k.cpp", "c++ @job@2/flags -c k.cpp")))
        .containsExactly("gfx90a");
    assertThat(possibleNames(parse("NVCC_APPEND_FLAGS='-optf flags' nvcc k.cu", folder).binary()))
        .containsExactly("sm_90");
  }

  @ParameterizedTest
  @CsvSource({
    "missing.rsp, no such file",
    "self.rsp, includes itself",
    "big.rsp, '1 MiB, the limit'",
    "folder.rsp, not a regular file"
  })
  void anUnreadOptionsFileIsNamedWithItsReason(String name, String reason) throws IOException {
    Files.writeString(folder.resolve("self.rsp"), "-optf self.rsp");
    Files.writeString(folder.resolve("big.rsp"), "-DX ".repeat(300_000) + "-arch=sm_90");
    Files.createDirectory(folder.resolve("folder.rsp"));

    for (String start :
        List.of(
            "nvcc -arch=sm_75 --options-file ",
            "nvcc -code=sm_75 -optf=",
            "clang++ --offload-arch=sm_75 @",
            "nvc++ -gpu=cc75 @",
            "g++ @")) {
      String command = start + name + " -c k.cu";
      GpuBinary binary = entry("k.cu", command);

      assertThat(binary.containers()).isEmpty();
      assertThat(binary.doubt().orElseThrow()).contains(name, reason);
      assertThatThrownBy(parse(command, folder)::binary).hasMessageContainingAll(name, reason);
    }
  }

  @Test
  void aFileThatMayNotOrCannotBeOpenedIsADoubt() {
    FlagReader opensNone = new FlagReader(Optional.empty(), OptionsFiles.NONE);

    assertThat(opensNone.read("nvcc -arch=sm_75 -optf a.rsp k.cu").binary().doubt().orElseThrow())
        .contains("a.rsp");
    assertThat(binary("nvcc -arch=sm_75 -optf $(DIR)/a.rsp k.cu").doubt().orElseThrow())
        .contains("a.rsp");
  }

  @Test
  void tooManyOptionsFilesAreALimit() throws IOException {
    Files.writeString(folder.resolve("a"), "-O3");

    assertThatThrownBy(parse("nvcc k.cu" + " -optf a".repeat(33), folder)::binary)
        .hasMessageContaining("the limit is 32");
  }

  @Test
  void givesUpAfterAFewUnreadFiles() {
    assertThat(parse("nvcc k.cu" + " @gone".repeat(1000), folder).problems()).hasSize(10);
  }

  // A pattern that backtracks needs over an hour for this word.
  @Test
  void readsAWordAsLongAsTheLimit() {
    assertThat(
            possibleNames(binary("nvcc -arch=compute_75 @" + "a/".repeat(500_000) + "@", "12.4")))
        .containsExactly("compute_75");
  }
}

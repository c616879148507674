package dev.kernelfit.parsers.flags;

import static dev.kernelfit.parsers.flags.FlagsTesting.binary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Toolkit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompileDatabaseTest {
  @TempDir Path folder;

  private Path database(String json) throws IOException {
    return Files.writeString(folder.resolve("compile_commands.json"), json);
  }

  @Test
  void eachGpuSourceIsABinaryAndEachRejectedCommandAnError() throws IOException {
    Files.writeString(
        Files.createDirectory(folder.resolve("build")).resolve("a.rsp"), "-arch=compute_80");
    Path file =
        database(
            """
            [{"directory": "build", "file": "a.cu", "command": "nvcc --options-file a.rsp -c a.cu"},
             {"file": "host.c", "command": "gcc -fopenmp -c host.c"},
             {"file": "b c.cu", "arguments":
               ["nvcc", "-gencode", "arch=compute_86,code=\\"sm_86,compute_86\\"", "-c", "b c.cu"]},
             {"file": "old.cu", "command": "nvcc -arch=sm_35 -c old.cu"},
             {"file": "moved.cu", "command": "nvcc -optf gone.rsp -c moved.cu"},
             {"file": "/src/d.hip", "command": "clang++ --offload-arch=gfx90a -x hip -c d.hip"}]
            """);

    Inventory scan = CompileDatabase.read(file, file.toString(), Optional.of(Toolkit.of(12, 4)));

    assertThat(scan.binaries())
        .map(GpuBinary::name, FlagsTesting::names, binary -> binary.doubt().isPresent())
        .containsExactly(
            tuple(file + "!/a.cu", "compute_80", false),
            tuple(file + "!/b c.cu", "sm_86 compute_86", false),
            tuple(file + "!/moved.cu", "", true),
            tuple(file + "!/src/d.hip", "gfx90a", false));
    assertThat(scan.unread())
        .map(entry -> entry.name() + ": " + entry.reason())
        .singleElement()
        .asString()
        .startsWith(file + "!/old.cu: nvcc fatal : Value 'sm_35' is not defined");
  }

  @Test
  void hostCommandsAloneAreOneBinaryWithoutGpuCode() throws IOException {
    Path file = database("[{\"file\": \"a.c\", \"command\": \"cc -c a.c\"}]");

    assertThat(CompileDatabase.read(file, file.toString(), Optional.empty()).binaries())
        .map(GpuBinary::containers)
        .containsExactly(List.of());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{}",
        "[1]",
        "[{\"file\": \"a.cu\"}]",
        "[{\"file\": null, \"command\": \"nvcc\"}]",
        "[{\"file\": \"a.cu\", \"arguments\": \"nvcc\"}]",
        "[{\"file\": \"a.cu\", \"command\": \"nvcc\"}",
        "[] [{\"file\": \"a.cu\", \"command\": \"nvcc\"}]"
      })
  void namesAFileThatIsNoDatabase(String json) throws IOException {
    Path file = database(json);

    assertThatThrownBy(() -> CompileDatabase.read(file, file.toString(), Optional.empty()))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageStartingWith(file + ": ");
  }
}

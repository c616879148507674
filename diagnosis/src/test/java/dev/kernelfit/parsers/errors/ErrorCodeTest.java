package dev.kernelfit.parsers.errors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.facts.ErrorCodes;
import dev.kernelfit.core.facts.ErrorCodes.Code;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ErrorCodeTest {
  @Test
  void everyNameIsRecognised() {
    for (Code code : ErrorCodes.all()) {
      Stream.of(code.runtimeName(), code.driverName(), code.hipName())
          .flatMap(Optional::stream)
          .forEach(
              name ->
                  assertThat(ErrorParser.parse("failed: " + name))
                      .as(name)
                      .extracting(Symptom::kind)
                      .containsExactly(Symptom.Kind.of(code)));
    }
  }

  @Test
  void agreesWithTheRealRuntime(@TempDir Path folder) throws Exception {
    Path nvcc = Needs.tool("nvcc");
    Files.writeString(
        folder.resolve("names.cpp"),
        """
        #include <cuda_runtime_api.h>
        #include <stdio.h>
        int main() {
          for (int i = 1; i < 1000; i++) printf("%d %s\\n", i, cudaGetErrorName((cudaError_t) i));
        }
        """);
    Run.in(folder, nvcc, "names.cpp", "-o", "names").succeeded();
    List<String> printed = Run.in(folder, folder.resolve("names")).succeeded().lines().toList();

    List<Code> known =
        ErrorCodes.all().stream()
            .filter(code -> code.runtimeName().isPresent())
            .filter(code -> !printed.get(code.number().orElseThrow() - 1).contains("unrecognized"))
            .toList();
    assertThat(known)
        .hasSizeGreaterThan(100)
        .allSatisfy(
            code ->
                assertThat(printed)
                    .contains(
                        code.number().orElseThrow() + " " + code.runtimeName().orElseThrow()));
  }
}

package dev.kernelfit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bad usage is refused before the scan, which would take bytes from standard input. */
class EarlyRefusalTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "matrix - --report m.sarif,                                 only a check",
    "diff - b.so --report d.xml,                                only a check",
    "check - --device T4 --report r.pdf,                        must end in",
    "check - --device T4 --report FOLDER/file/r.json,           is no folder",
    "inspect - --save FOLDER,                                   is a folder",
    "check - --device T4 --container-mode docker,               docker",
    "matrix a.so --library-path - --container-mode docker,      docker",
    "matrix --library-path -,                                   give a FILE",
    "matrix a.so --library-path - --define A=1,                 --define needs",
    "diff a.so b.so --library-path - --toolkit new,             new",
    "check - --device T4 --exclude /,                           no file name or pattern",
    "check - --device T4 --waive a.so=T4@new,                   new",
    "check - --device T4 --on-jit ignore,                       ignore",
    "check - --device T4 --env CUDA_DISABLE_PTX_JIT,            NAME=VALUE",
    "check - --device -,                                        only once",
    "diff - -,                                                  only once",
    "explain --binary -,                                        only once",
    "plan --binary - --device T4 --feature warp,                no feature"
  })
  void nothingIsRead(String line, String complaint) throws IOException {
    Files.writeString(folder.resolve("file"), "");
    byte[] library = Files.readAllBytes(Path.of(Cli.SAXPY));
    ByteArrayInputStream in = new ByteArrayInputStream(library);
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    String[] words =
        Stream.of(line.split(" "))
            .map(it -> it.replace("FOLDER", folder.toString()))
            .toArray(String[]::new);

    assertThat(Main.run(in, new ByteArrayOutputStream(), err, words)).isEqualTo(2);
    assertThat(err.toString(UTF_8)).contains(complaint);
    assertThat(in.available()).isEqualTo(library.length);
  }
}

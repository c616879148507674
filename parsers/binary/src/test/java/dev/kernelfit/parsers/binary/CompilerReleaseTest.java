package dev.kernelfit.parsers.binary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.parsers.binary.io.Bytes;
import dev.kernelfit.testing.Needs;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class CompilerReleaseTest {
  @Test
  void isReadFromTheLineThatPtxasPrintsAndNotFromItsTemplate() throws IOException {
    Path ptxas = Needs.tool("ptxas");
    Process run = new ProcessBuilder(ptxas.toString(), "--version").start();
    String printed = new String(run.getInputStream().readAllBytes(), UTF_8);
    assertThat(printed)
        .contains(
            "release "
                + CompilerRelease.in(
                        Bytes.of(
                            ("Cuda compilation tools, release %s\0" + printed).getBytes(UTF_8)))
                    .orElseThrow()
                + ",");
  }
}

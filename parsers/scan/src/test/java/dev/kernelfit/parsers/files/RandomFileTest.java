package dev.kernelfit.parsers.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class RandomFileTest {
  @TempDir Path folder;

  /** Holds a temporary file, says so, and waits to be ended. */
  static final class Holder {
    public static void main(String[] args) throws InterruptedException {
      try (RandomFile spooled =
          RandomFile.spool(
              new StreamedFile(new ByteArrayInputStream(new byte[3 << 20]), 3 << 20))) {
        System.out.println(spooled.size());
        Thread.sleep(60_000);
      } catch (IOException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  private static Process hold(Path temporaryFolder) throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Djava.io.tmpdir=" + temporaryFolder,
            "-cp",
            System.getProperty("java.class.path"),
            Holder.class.getName())
        .start();
  }

  @Test
  @DisabledOnOs(OS.WINDOWS) // there is no SIGTERM
  void nothingIsLeftAfterSigterm() throws Exception {
    Process process = hold(folder);
    try {
      assertThat(process.inputReader().readLine()).isEqualTo(String.valueOf(3 << 20));
    } finally {
      process.destroy();
      process.waitFor();
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aMissingTemporaryFolderIsNamed() throws Exception {
    Path missing = folder.resolve("missing");
    Process process = hold(missing);
    assertThat(process.inputReader().readLine())
        .contains(missing + " (java.io.tmpdir) does not exist");
    process.waitFor();
  }
}

package dev.kernelfit.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScannedFilesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "damaged.jar,   text,     true",
    "native.tar.gz, text,     true",
    "libk.so.1,     text,     true",
    "k.ptx,         text,     true",
    "k.nar,         PK,       true",
    "program,       \177ELF,  true",
    "bom.pom,       <project, false",
    "sbom.json,     {},       false",
    "app.jar.asc,   -----,    false",
    "data.csv.gz,   text,     false"
  })
  void theNameDecidesAndOtherwiseTheContent(String name, String start, boolean isScanned)
      throws IOException {
    assertThat(ScannedFiles.mayHoldCode(Files.writeString(folder.resolve(name), start)))
        .isEqualTo(isScanned);
  }

  @Test
  void aMissingJarIsNewsAndAMissingClassesFolderIsNot() throws IOException {
    assertThat(ScannedFiles.mayHoldCode(folder.resolve("gone.jar"))).isTrue();
    assertThat(ScannedFiles.mayHoldCode(folder.resolve("classes"))).isFalse();
    assertThat(ScannedFiles.mayHoldCode(folder)).isTrue();
  }
}

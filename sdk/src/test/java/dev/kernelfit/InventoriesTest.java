package dev.kernelfit;

import static dev.kernelfit.core.Unread.Kind.BAD_INPUT;
import static dev.kernelfit.core.Unread.Kind.NOT_EXAMINED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Unread;
import dev.kernelfit.testing.Needs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class InventoriesTest {
  private static final Path LIBRARY =
      Needs.project("parsers/binary/src/test/resources/libkernels.so");

  @TempDir Path folder;

  @Test
  void aMissingInputIsAValue() throws IOException {
    for (String name : List.of("gone.so", "gone.json")) {
      assertThat(Inventories.scan(folder.resolve(name), ScanOptions.defaults().withName(name)))
          .isEqualTo(Inventory.of(Unread.of(name, BAD_INPUT, "no such file")));
    }
  }

  @Test
  void aStreamGivesWhatItsFileGivesAndStaysOpen() throws IOException {
    Path database =
        Files.writeString(
            folder.resolve("compile_commands.JSON"),
            "[{\"directory\": \".\", \"file\": \"a.cu\", \"command\": \"nvcc -arch=sm_75 -c a.cu\"}]");
    Toolkit toolkit = Toolkit.parse("12.4");
    for (Path file : List.of(LIBRARY, database)) {
      String name = "typed-" + file.getFileName();
      ScanOptions options = ScanOptions.defaults().withName(name).withToolkit(toolkit);
      try (InputStream in = Files.newInputStream(file)) {
        Inventory inventory = Inventories.scan(in, options);
        // Only a file has a real path.
        assertThat(inventory)
            .isEqualTo(Inventories.scan(file, options).toBuilder().linkTargets(Map.of()).build());
        assertThat(inventory.binaries().get(0).location().parts()).startsWith(name);
        assertThat(in.read()).isEqualTo(-1);
      }
    }
    assertThat(
            Inventories.scan(database, ScanOptions.defaults().withToolkit(toolkit))
                .binaries()
                .get(0)
                .runtime())
        .contains(toolkit);
  }

  @Test
  void aNameThatEndsInAnExclamationMarkIsNoArchiveAlsoOnceSaved() throws IOException {
    Path wow = Files.createDirectory(folder.resolve("wow!"));
    Path library = Files.copy(LIBRARY, wow.resolve("libk.so"));
    Path empty = Files.createFile(wow.resolve("empty.so"));
    Path jar = wow.resolve("wow!");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
      zip.putNextEntry(new ZipEntry("wow!/libk.so"));
      Files.copy(LIBRARY, zip);
    }
    for (Path input : List.of(folder, wow)) {
      Inventory inventory = Inventories.scan(input);
      assertThat(inventory.binaries())
          .extracting(it -> it.location().parts())
          .containsExactly(List.of(library.toString()), List.of(jar.toString(), "wow!/libk.so"));
      assertThat(inventory.unread().get(0).location().parts()).containsExactly(empty.toString());
      Inventories.save(List.of(inventory), folder.resolve("saved"));
      assertThat(Inventories.scan(folder.resolve("saved"))).isEqualTo(inventory);
    }
    assertThat(Inventories.scan(wow.resolve("gone.json")).unread().get(0).location().parts())
        .hasSize(1);
  }

  @Test
  void binariesDoesNotAnswerOverWhatWasNotExamined() throws IOException {
    Files.copy(LIBRARY, folder.resolve("libk.so"));
    Path packed = Files.writeString(folder.resolve("more.tar.lz"), "LZIP\1", ISO_8859_1);
    assertThat(Binaries.scan(folder).errors())
        .extracting(FileError::name)
        .containsExactly(packed.toString());
    assertThat(Inventories.scan(folder).unread())
        .extracting(Unread::name, Unread::kind)
        .containsExactly(tuple(packed.toString(), NOT_EXAMINED));
    for (Path input : List.of(folder, packed)) {
      assertThatThrownBy(() -> Binaries.read(input))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContainingAll("more.tar.lz", "unpack it");
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS) // no such name there
  void onlyTheInventoryKeepsControlCharacters() throws IOException {
    Path file = Files.copy(LIBRARY, folder.resolve("a\nb.so"));
    assertThat(Inventories.scan(folder).binaries().get(0).name()).isEqualTo(file.toString());
    assertThat(Binaries.read(folder).name()).endsWith("a?b.so");
  }
}

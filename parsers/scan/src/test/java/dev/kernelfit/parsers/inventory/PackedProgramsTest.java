package dev.kernelfit.parsers.inventory;

import static com.google.common.primitives.Bytes.concat;
import static dev.kernelfit.core.Unread.Kind.BAD_INPUT;
import static dev.kernelfit.core.Unread.Kind.NOT_EXAMINED;
import static dev.kernelfit.parsers.inventory.Fixtures.bytes;
import static dev.kernelfit.parsers.inventory.Fixtures.zip;
import static dev.kernelfit.parsers.inventory.Tars.shell;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.GpuBinary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a program or a script carries with it, and images of file systems. */
class PackedProgramsTest {
  private static final String SCRIPT = "printf '#!/bin/sh\\necho \"\\001\"\\nexit\\n'";

  @TempDir Path folder;

  private final byte[] library = bytes("libkernels.so");

  @BeforeEach
  void writeLibrary() throws IOException {
    Files.write(folder.resolve("k.so"), library);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {"tar; cat", "tar; gzip", "tar xz; xz", "tar bzip2; bzip2", "tar zstd; zstd"})
  void anAppendedArchiveIsReadAndACutOneIsABadInput(String tools, String compressor)
      throws Exception {
    for (String start :
        List.of(
            SCRIPT, SCRIPT + "; seq 9000", "cat /bin/sh", "cat /bin/sh; head -c 5000 /dev/zero")) {
      shell(folder, tools, "{ " + start + "; tar -b1 -c k.so | " + compressor + "; } >out");
      byte[] packed = Files.readAllBytes(folder.resolve("out"));
      Scan scan = Scan.of(zip("setup", packed));
      assertThat(scan.unread).isEmpty();
      assertThat(scan.inventory.subjects())
          .map(GpuBinary::name)
          .containsExactly("input!/setup!/archive.appended!/k.so");
      assertThat(Scan.of(zip("setup", Arrays.copyOf(packed, packed.length - 2000))).kinds())
          .contains(BAD_INPUT);
    }
  }

  @Test
  void anImageOfAFileSystemIsNamedWhereverItLies() throws IOException {
    byte[] squashFs = ("hsqs" + "\0".repeat(24) + "\4\0").getBytes(UTF_8);
    byte[] singularity = "#!/usr/bin/env run-singularity\n\0SIF_MAGIC\0".getBytes(UTF_8);
    for (byte[] file :
        List.of(
            singularity,
            concat(library, squashFs),
            concat("#!/bin/sh\nexit\n".getBytes(UTF_8), squashFs))) {
      assertThat(Scan.of(zip("app", file)).kinds()).containsExactly(NOT_EXAMINED);
    }
  }

  @Test
  void aSavedInventoryAmongOtherFilesIsNamed() throws IOException {
    byte[] saved = "kernelfit inventory 1 crc32 5d41402a\n".getBytes(UTF_8);
    assertThat(Scan.of(zip("app.inventory", saved)).kinds()).containsExactly(NOT_EXAMINED);
  }

  @Test
  void whatPyInstallerPackedIsReadAndDamageToItIsABadInput() throws Exception {
    shell(
        folder,
        "pyinstaller",
        "echo 'print(1)' >app.py; pyinstaller --onefile --add-binary k.so:. app.py");
    byte[] packed = Files.readAllBytes(folder.resolve("dist/app"));
    Scan scan = Scan.of(packed);
    assertThat(scan.unread).isEmpty();
    assertThat(scan.inventory.subjects()).map(GpuBinary::name).containsExactly("input!/k.so");
    assertThat(scan.inventory.subjects().get(0).containers())
        .isEqualTo(Scan.of(library).only().containers());
    int row = new String(packed, ISO_8859_1).lastIndexOf("bk.so\0") - 17;
    // The row's size, and the file's offset, packed size and size.
    for (int at : new int[] {row, row + 7, row + 10, row + 15}) {
      byte[] changed = packed.clone();
      changed[at] = (byte) (changed[at] == 0 ? 1 : 0);
      assertThat(Scan.of(changed).kinds()).as("byte %d of the row", at - row).contains(BAD_INPUT);
    }
  }
}

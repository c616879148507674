package dev.kernelfit.parsers.inventory;

import static com.google.common.primitives.Bytes.concat;
import static dev.kernelfit.core.Unread.Kind.BAD_INPUT;
import static dev.kernelfit.core.Unread.Kind.NOT_EXAMINED;
import static dev.kernelfit.parsers.inventory.Fixtures.bytes;
import static dev.kernelfit.parsers.inventory.Fixtures.latin1;
import static dev.kernelfit.parsers.inventory.Fixtures.stored;
import static dev.kernelfit.parsers.inventory.Fixtures.zip;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ZipFormsTest {
  private static final String LAUNCHER = "#!/bin/sh\nexec java -jar \"$0\"\n";

  @TempDir Path folder;

  private final byte[] jar = zip("k.so", bytes("libkernels.so"));

  @ParameterizedTest
  @ValueSource(strings = {"", LAUNCHER})
  void aCutJarIsNeverReadAsAJarThatIsStoredInIt(String script) {
    byte[] whole = concat(latin1(script), stored("lib/a.jar", jar, "lib/b.jar", jar));
    assertThat(Scan.of(whole).names())
        .containsExactly("input!/lib/a.jar!/k.so", "input!/lib/b.jar!/k.so");
    int endOfFirst = Fixtures.find(whole, "PK\5\6") + 22;
    for (int length = endOfFirst; length < whole.length; length += 13) {
      Scan scan = Scan.of(zip("app", Arrays.copyOf(whole, length)));
      assertThat(scan.kinds()).as("cut at %d", length).containsExactly(BAD_INPUT);
      assertThat(scan.binaries).isEmpty();
    }
  }

  @Test
  void aDirectoryThatIsDamagedHalfWayHidesNoMember() {
    byte[] two = zip("a.txt", new byte[1], "k.so", bytes("libkernels.so"));
    two[new String(two, ISO_8859_1).lastIndexOf("PK\1\2")] = 0;
    assertThat(Scan.of(two).kinds()).containsExactly(BAD_INPUT);
  }

  @Test
  void aMemberWithoutItsHeaderIsABadInput() {
    byte[] two = zip("a.txt", new byte[1], "k", bytes("libkernels.so"));
    two[new String(two, ISO_8859_1).lastIndexOf("PK\3\4")] = 0;
    assertThat(Scan.of(two).errors).singleElement().asString().startsWith("input!/k: truncated");
  }

  @Test
  void joinedArchivesAreABadInputButPaddingIsNot() {
    assertThat(Scan.of(concat(jar, jar)).kinds()).containsExactly(BAD_INPUT);
    assertThat(Scan.of(concat(jar, Arrays.copyOf(jar, 200))).kinds()).containsExactly(BAD_INPUT);
    assertThat(Scan.of(concat(jar, new byte[512])).only().name()).isEqualTo("input!/k.so");
  }

  @ParameterizedTest
  @ValueSource(strings = {LAUNCHER, "JM\1\0", "@echo off\r\njava -jar %0\r\n"})
  void anArchiveIsFoundBehindAPrefixUnderAnyName(String prefix) throws IOException {
    byte[] content = concat(latin1(prefix), jar);
    assertThat(Scan.of(content).only().name()).isEqualTo("input!/k.so");
    for (String name : List.of("app", "app.sh", "APP.JAR", "k.jmod")) {
      Files.write(folder.resolve(name), content);
      assertThat(Scan.of(zip(name, content)).only().name()).isEqualTo("input!/" + name + "!/k.so");
    }
    assertThat(Scan.of(folder).binaries).hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"libcpu.so", "kernels.dll"})
  void aProgramAndTheArchiveAppendedToItAreBothRead(String program) {
    assertThat(Scan.of(concat(bytes(program), jar)).names())
        .containsExactly("input", "input!/k.so");
  }

  @Test
  void zip64IsReadBehindAScript() {
    // The records that end a ZIP64 archive of one member, from PKWARE's APPNOTE 4.3.14 to 4.3.16.
    int directory = Fixtures.find(jar, "PK\1\2");
    int end = jar.length - 22;
    ByteBuffer ending = ByteBuffer.allocate(56 + 20 + 22).order(ByteOrder.LITTLE_ENDIAN);
    ending.put(latin1("PK\6\6")).putLong(44).putShort((short) 45).putShort((short) 45).putLong(0);
    ending.putLong(1).putLong(1).putLong(end - directory).putLong(directory);
    ending.put(latin1("PK\6\7")).putInt(0).putLong(end).putInt(1);
    ending.put(latin1("PK\5\6")).putInt(0).putInt(-1).putInt(-1).putInt(-1);
    byte[] content = concat(latin1(LAUNCHER), Arrays.copyOf(jar, end), ending.array());
    assertThat(Scan.of(content).only().name()).isEqualTo("input!/k.so");
  }

  // The fields of a directory entry, from PKWARE's APPNOTE: flags at 8, the method at 10.
  @ParameterizedTest
  @CsvSource({"8, 1, encrypted", "10, 12, bzip2", "10, 14, LZMA"})
  void aSoundArchiveThatCannotBeOpenedIsNotCalledCorrupt(int field, byte value, String cause) {
    jar[Fixtures.find(jar, "PK\1\2") + field] = value;
    Scan scan = Scan.of(jar);
    assertThat(scan.kinds()).containsExactly(NOT_EXAMINED);
    assertThat(scan.errors.get(0)).contains(cause).doesNotContain("corrupt");
  }

  @Test
  @EnabledOnOs(OS.LINUX) // other systems refuse names that are not Unicode
  void aJarIsReadWhateverTheBytesOfItsName() throws IOException {
    for (String name : List.of("%C3%A9.jar", "%E9.jar")) {
      Files.write(Path.of(URI.create(folder.toUri() + name)), jar);
    }
    Scan scan = Scan.of(folder);
    assertThat(scan.unread).isEmpty();
    assertThat(scan.names()).hasSize(2).contains("input/\u00e9.jar!/k.so");
  }
}

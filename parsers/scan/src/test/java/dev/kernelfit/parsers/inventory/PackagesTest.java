package dev.kernelfit.parsers.inventory;

import static com.google.common.primitives.Bytes.concat;
import static dev.kernelfit.core.Unread.Kind.BAD_INPUT;
import static dev.kernelfit.core.Unread.Kind.HARMLESS;
import static dev.kernelfit.core.Unread.Kind.NOT_EXAMINED;
import static dev.kernelfit.parsers.inventory.Fixtures.bytes;
import static dev.kernelfit.parsers.inventory.Fixtures.gzip;
import static dev.kernelfit.parsers.inventory.Fixtures.zip;
import static dev.kernelfit.parsers.inventory.Tars.shell;
import static dev.kernelfit.parsers.inventory.Tars.tar;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Unread;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PackagesTest {
  private static final String TREE =
      """
      mkdir -p root/lib
      cp k.so root/lib/libk.so.1
      ln root/lib/libk.so.1 root/lib/libk.so.2
      ln -s libk.so.1 root/lib/libk.so
      truncate -s 100K root/lib/holes
      echo end >>root/lib/holes
      deb() {
        mkdir -m 755 root/DEBIAN
        printf 'Package: k\\nVersion: 1\\nArchitecture: all\\n' >root/DEBIAN/control
        dpkg-deb "$1" -b root out
      }
      rpm() {
        printf '%s\\n' 'Name: k' 'Version: 1' 'Release: 1' 'Summary: k' 'License: none' \\
          '%description' '%install' "cp -a $PWD/root/lib %{buildroot}" '%files' /lib >k.spec
        rpmbuild -bb -D "_topdir $PWD" -D "_binary_payload $1" -D '__os_install_post %nil' \\
          -D '_build_id_links none' -D 'debug_package %nil' k.spec
        mv RPMS/*/*.rpm out
      }
      """;

  @TempDir Path folder;

  private final byte[] library = bytes("libkernels.so");

  @BeforeEach
  void writeLibrary() throws IOException {
    Files.write(folder.resolve("k.so"), library);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "tar; tar -cf out -C root .",
        "tar; tar --format=v7 -cf out -C root .",
        "tar; tar --format=pax -Scf out -C root .",
        "tar; tar --format=gnu -Sczf out -C root .",
        "tar xz; tar -cJf out -C root .",
        "tar xz; tar -c -C root . | xz --format=lzma >out",
        "tar bzip2; tar -cjf out -C root .",
        "tar zstd; tar -c -C root . | zstd -19 >out",
        "tar zstd; tar -c -C root . | zstd --long=31 >out",
        "tar pzstd; tar -c -C root . | pzstd >out",
        "tar split; tar -c -C root . | split -b 9000 --filter=gzip >out",
        "tar zstd zip; tar -c -C root . | zstd >pkg-k.tar.zst && zip -0 - pkg-k.tar.zst >out",
        "dpkg-deb; deb -Zxz",
        "dpkg-deb; deb -Znone",
        "rpmbuild; rpm w9.gzdio",
        "rpmbuild; rpm w19.zstdio",
        "rpmbuild; rpm w.ufdio"
      })
  void whatARealToolPackedIsReadAndNoCutOfItPasses(String tools, String command) throws Exception {
    shell(folder, tools, TREE + command);
    byte[] packed = Files.readAllBytes(folder.resolve("out"));
    for (Scan scan :
        new Scan[] {
          Scan.of(folder.resolve("out")), Scan.of(packed), Scan.of(zip("a", gzip(tar("b", packed))))
        }) {
      assertThat(scan.only().containers()).isEqualTo(Scan.of(library).only().containers());
      assertThat(scan.only().name()).containsPattern("!/lib/libk.so.[12]$");
      assertThat(scan.inventory.linkTargets()).hasSize(2).containsValue("libk.so.1");
    }
    int end = packed.length;
    while (packed[end - 1] == 0) {
      end--;
    }
    Random random = new Random(1);
    for (int length = 1; length < end; length += 1 + random.nextInt(end / 20)) {
      assertThat(Scan.of(Arrays.copyOf(packed, length)).kinds())
          .as("cut at %d", length)
          .contains(BAD_INPUT);
      byte[] changed = packed.clone();
      changed[length] ^= (byte) (1 + random.nextInt(255));
      assertThat(Scan.of(changed).inventory.subjects().size() + Scan.of(changed).errors.size())
          .isPositive();
    }
  }

  @Test
  void aZstdWindowThatIsTooLargeIsNotExamined() throws Exception {
    shell(folder, "zstd", "cat k.so | zstd --long=31 >out");
    byte[] packed = Files.readAllBytes(folder.resolve("out"));
    packed[5] = (byte) (packed[5] + 8); // doubles the window, to more than zstd itself writes
    Scan scan = Scan.of(packed);
    assertThat(scan.kinds()).containsExactly(NOT_EXAMINED);
    assertThat(scan.errors.get(0)).contains("window of 4096 MiB");
  }

  @Test
  void aZipFileKeepsItsLinks() throws Exception {
    shell(folder, "zip", "ln -s k.so libk.so; zip -y out.zip k.so libk.so");
    assertThat(Scan.of(folder.resolve("out.zip")).inventory.linkTargets())
        .hasSize(1)
        .containsEntry(Location.parse("input!/libk.so"), "k.so");
  }

  @Test
  void aCompressedFileKeepsItsName() throws IOException {
    assertThat(Scan.of(zip("libk.so.gz", gzip(library))).only().name())
        .isEqualTo("input!/libk.so.gz");
  }

  @Test
  void aTarCutBetweenMembersIsABadInputAndKeepsWhatCameBefore() throws IOException {
    byte[] whole = tar("a.so", library, "b.so", library);
    Scan scan = Scan.of(Arrays.copyOf(whole, 512 + (library.length + 511) / 512 * 512));
    assertThat(scan.names()).containsExactly("input!/a.so");
    assertThat(scan.kinds()).containsExactly(BAD_INPUT);
    assertThat(Scan.of(concat(whole, whole)).kinds()).containsExactly(BAD_INPUT);
  }

  @Test
  void namesCannotClimbOutAndTheLastOfOneNameCounts() throws IOException {
    byte[] archive =
        tar("../../a.so", library, "/etc/b.so", library, "c.so", "cut", "./c.so", library);
    assertThat(Scan.of(archive).names())
        .containsExactly("input!/a.so", "input!/etc/b.so", "input!/c.so");
    assertThat(Scan.of(archive).errors).isEmpty();
  }

  @Test
  void aBombIsRefusedFromItsHeader() throws IOException {
    TarArchiveEntry entry = new TarArchiveEntry("zeros");
    entry.setSize(7L << 30);
    byte[] start = new byte[4096];
    entry.writeEntryHeader(start);
    Path bomb = Files.write(folder.resolve("bomb"), gzip(start));
    assertThat(Scan.of(bomb).errors).singleElement().asString().contains("the limit");
  }

  @Test
  void onlyASmallArchiveAmongAPackagesOwnTestsMayBeDamaged() throws IOException {
    byte[] cut = Arrays.copyOf(tar("notes", "a".repeat(600)), 700);
    assertThat(Scan.of(zip("lib/python3.13/test/cut.tar", cut)).kinds()).containsOnly(HARMLESS);
    assertThat(Scan.of(zip("dist/cut.tar", cut)).kinds()).contains(BAD_INPUT);
    assertThat(Scan.of(zip("test/cut.tar", cut)).kinds()).contains(BAD_INPUT);
    byte[] installed =
        tar(
            "test/k-1.dist-info/METADATA",
            "Name: k",
            "test/k-1.dist-info/RECORD",
            "k/tests/a.tar,,\nk/b.tar,,",
            "test/k/tests/a.tar",
            cut,
            "test/k/b.tar",
            cut,
            "test/k/tests/c.tar",
            cut);
    assertThat(Scan.of(installed).unread)
        .filteredOn(it -> it.kind() == BAD_INPUT)
        .extracting(Unread::name)
        .containsOnly("input!/test/k/b.tar", "input!/test/k/tests/c.tar");
    // Python 3.13 has sparse-zip64-c0-0x000000000.part.
    byte[] part = Arrays.copyOf(zip("notes", cut), 60);
    assertThat(Scan.of(zip("lib/python3.13/test/zip64.part", part)).kinds()).containsOnly(HARMLESS);
    assertThat(Scan.of(zip("dist/zip64.part", part)).kinds()).contains(BAD_INPUT);
    byte[] cutLibrary = Arrays.copyOf(tar("libk.so", library), 9000);
    assertThat(Scan.of(zip("lib/python3.13/test/cut.tar", cutLibrary)).kinds()).contains(BAD_INPUT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gnu", "pax"})
  void aSparseLibraryIsReadWhole(String format) throws Exception {
    byte[] noise = new byte[300_000];
    new Random(1).nextBytes(noise);
    Files.write(folder.resolve("k.so"), concat(library, noise));
    shell(folder, "tar", "truncate -s 3M k.so; tar --format=" + format + " -Scf out k.so");
    Path archive = folder.resolve("out");
    for (Scan scan : new Scan[] {Scan.of(archive), Scan.of(Files.readAllBytes(archive))}) {
      assertThat(scan.unread).isEmpty();
      assertThat(scan.only().containers()).isEqualTo(Scan.of(library).only().containers());
    }
  }

  @Test
  void aFileOfCuPysCacheIsReadBehindItsDigest() throws IOException {
    byte[] digest = "0123456789abcdef0123456789abcdef01234567".getBytes(UTF_8);
    assertThat(Scan.of(concat(digest, library)).only().targets())
        .isNotEmpty()
        .isEqualTo(Scan.of(library).only().targets());
    assertThat(Scan.of(zip("k.cubin", concat(digest, new byte[] {1, 2, 3}))).kinds())
        .containsExactly(Unread.Kind.NOT_EXAMINED);
  }

  @Test
  void noFlippedBitOfAnRpmsPayloadPasses() throws Exception {
    shell(folder, "rpmbuild", TREE + "rpm w19.zstdio");
    byte[] packed = Files.readAllBytes(folder.resolve("out"));
    int payload = Bytes.indexOf(packed, new byte[] {0x28, (byte) 0xb5, 0x2f, (byte) 0xfd});
    for (int at = payload; at < packed.length; at += at < payload + 16 ? 1 : 97) {
      byte[] changed = packed.clone();
      changed[at] ^= (byte) (1 << (at % 8));
      assertThat(Scan.of(changed).kinds()).as("byte %d", at).contains(BAD_INPUT);
    }
  }
}

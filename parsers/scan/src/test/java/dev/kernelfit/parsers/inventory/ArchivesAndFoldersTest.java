package dev.kernelfit.parsers.inventory;

import static dev.kernelfit.parsers.inventory.Fixtures.bytes;
import static dev.kernelfit.parsers.inventory.Fixtures.latin1;
import static dev.kernelfit.parsers.inventory.Fixtures.zip;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import dev.kernelfit.core.Location;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ArchivesAndFoldersTest {
  @TempDir Path folder;

  private static byte[] repeated(String fixture, int times) {
    return Bytes.concat(Collections.nCopies(times, bytes(fixture)).toArray(byte[][]::new));
  }

  @Test
  void findsEveryBinaryAndPassesOverTheRest() {
    Scan scan =
        Scan.of(
            zip(
                "linux/libkernels.so", bytes("libkernels.so"),
                "linux/libcpu.so", bytes("libcpu.so"),
                "linux/libc.so", latin1("GROUP ( libc.so.6 )"),
                "aix/libcpu.so", latin1("\1\367\0\0"),
                "Main.class", latin1("\312\376\272\276\0\0\0\75"),
                "__init__.py", new byte[0],
                "lib/inner.jar", zip("win/kernels.dll", bytes("kernels.dll")),
                "libcublas_static.a", bytes("gnu.a"),
                "k.ptx", Bytes.concat(latin1("//".repeat(9000) + "\n"), bytes("kernels.ptx"))));
    assertThat(scan.errors).isEmpty();
    assertThat(scan.names())
        .containsExactly(
            "input!/linux/libkernels.so",
            "input!/linux/libcpu.so",
            "input!/lib/inner.jar!/win/kernels.dll",
            "input!/libcublas_static.a",
            "input!/k.ptx");
    assertThat(scan.binaries.get(0).containers())
        .isEqualTo(Scan.of(bytes("libkernels.so")).only().containers());
    assertThat(scan.binaries.get(3).libraryName()).contains("libcublas_static.a");
  }

  @Test
  void keepsTheNamesOfRocblasFiles() throws IOException {
    byte[] wheel =
        zip(
            "rocblas/library/TensileLibrary_lazy_gfx90a.dat", latin1("data"),
            "rocblas/library/TensileLibrary_Type_HH_gfx90a.dat", latin1("data"));
    Scanner scanner = new Scanner("input", false, (name, done, total) -> {}, null);

    assertThat(scanner.scan(Source.of(new ByteArrayInputStream(wheel))).inventory().dataFiles())
        .containsExactly(Location.parse("input!/rocblas/library/TensileLibrary_lazy_gfx90a.dat"));
  }

  @Test
  void aDamagedMemberCostsOnlyItself() {
    Scan scan =
        Scan.of(
            zip(
                "cut.so", Arrays.copyOf(bytes("libkernels.so"), 9000),
                "empty.so.1.2", new byte[0],
                "zeros\n.dll", new byte[9000],
                "cut.zip", Arrays.copyOf(zip("a.so", bytes("libhip.so")), 500),
                "whole.so", bytes("libkernels.so")));
    assertThat(scan.names()).containsExactly("input!/whole.so");
    assertThat(scan.errors)
        .satisfiesExactly(
            error -> assertThat(error).startsWith("input!/cut.so: truncated or corrupt at offset"),
            error -> assertThat(error).isEqualTo("input!/empty.so.1.2: is empty"),
            error -> assertThat(error).startsWith("input!/zeros\n.dll: is not a program"),
            error -> assertThat(error).startsWith("input!/cut.zip: truncated or corrupt"));
  }

  @Test
  void aMemberMustMatchItsChecksum() {
    byte[] archive = zip("a.so", bytes("libkernels.so"));
    archive[Fixtures.find(archive, "PK\1\2") + 16] ^= 1;
    assertThat(Scan.of(archive).errors).singleElement().asString().contains("checksum");
  }

  @Test
  void aTruncatedArchiveIsABadInput() {
    byte[] cut = Arrays.copyOf(zip("a.so", bytes("libkernels.so")), 1000);
    assertThat(Scan.of(cut).errors)
        .singleElement()
        .asString()
        .startsWith("input: truncated or corrupt at offset 1000");
  }

  @Test
  void nestingIsLimited() {
    byte[] archive = zip("k.so", bytes("libkernels.so"));
    for (int depth = 2; depth <= 16; depth++) {
      archive = zip("a.zip", archive);
    }
    assertThat(Scan.of(archive).binaries).hasSize(1);
    assertThat(Scan.of(zip("a.zip", archive)).errors)
        .singleElement()
        .asString()
        .contains("more than 16 levels");
  }

  @Test
  void expansionIsRefusedBeforeItIsDone() {
    byte[] archive = zip("a.so", bytes("libkernels.so"));
    Fixtures.littleEndian(archive).putInt(Fixtures.find(archive, "PK\1\2") + 24, 2_000_000_000);
    assertThat(Scan.of(archive).errors).singleElement().asString().contains("200 times");
  }

  @Test
  void aLargeMemberIsReadAndReportsProgress() {
    byte[] large = repeated("plain.fatbin", 2000);
    for (byte[] content : new byte[][] {large, zip("large.fatbin", large)}) {
      Scan scan = Scan.of(content);
      assertThat(scan.only().containers()).hasSize(2000);
      assertThat(scan.progress).isSorted().hasSize(4).startsWith(0L).endsWith((long) large.length);
    }
  }

  @Test
  void aJarMayStartWithALaunchScript() throws IOException {
    Files.write(
        folder.resolve("app.jar"),
        Bytes.concat(latin1("#!/bin/sh\nexec java -jar $0\n"), zip("k.so", bytes("libhip.so"))));
    assertThat(Scan.of(folder).names()).containsExactly("input" + File.separator + "app.jar!/k.so");
  }

  @Test
  void readsFromAnotherFileSystem() throws IOException {
    Path outer =
        Files.write(folder.resolve("outer.zip"), zip("in.jar", zip("k.so", bytes("libhip.so"))));
    try (FileSystem zipped = FileSystems.newFileSystem(outer)) {
      assertThat(Scan.of(zipped.getPath("in.jar")).names()).containsExactly("input!/k.so");
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS) // links need a privilege there
  void aFolderGivesEachFileOnce(@TempDir Path elsewhere) throws IOException {
    Path lib = Files.createDirectory(folder.resolve("lib"));
    Files.write(lib.resolve("libk.so.1"), bytes("libkernels.so"));
    Files.createSymbolicLink(lib.resolve("libk.so"), Path.of("libk.so.1"));
    Files.createSymbolicLink(lib.resolve("loop"), folder);
    Files.createSymbolicLink(lib.resolve("dangling"), Path.of("gone"));
    Files.createSymbolicLink(
        folder.resolve("a.so"), Files.write(elsewhere.resolve("real.so"), bytes("libhip.so")));
    Files.write(folder.resolve("b.whl"), zip("k.so", bytes("libcpu.so")));
    Files.writeString(folder.resolve("README"), "MZ is how this starts");
    Files.writeString(folder.resolve("lfs.so"), "version https://git-lfs.github.com/spec/v1\n");
    Scan scan = Scan.of(folder);
    assertThat(scan.names())
        .containsExactly("input/a.so", "input/b.whl!/k.so", "input/lib/libk.so.1");
    assertThat(scan.errors).singleElement().asString().startsWith("input/lfs.so: is a Git LFS");
  }
}

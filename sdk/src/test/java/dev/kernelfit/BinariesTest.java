package dev.kernelfit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.testing.Needs;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BinariesTest {
  @TempDir Path folder;

  private static Path fixture(String name) {
    return Needs.project("parsers/binary/src/test/resources/" + name);
  }

  private void add(String name) throws IOException {
    Files.copy(fixture(name), folder.resolve(name));
  }

  @Test
  void readTakesTheOnlyMemberWithGpuCodeAndNeverPicks() throws IOException {
    add("libcpu.so");
    assertThat(Binaries.read(folder).containers()).isEmpty();
    add("libkernels.so");
    assertThat(Binaries.read(folder).name()).isEqualTo(folder.resolve("libkernels.so").toString());
    add("kernels.dll");
    assertThatThrownBy(() -> Binaries.read(folder))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll(
            "2 binaries with GPU code",
            "kernels.dll",
            "Inventories.scan",
            "Compat.check(Inventory, Device)");
  }

  @Test
  void readRefusesAnImageAlsoInAFolderOrSaved() throws IOException {
    Path image =
        Files.copy(Needs.project("examples/image/saxpy-image.tar"), folder.resolve("i.tar"));
    Path saved = Files.createDirectory(folder.resolve("saved")).resolve("i.inventory");
    Inventories.save(List.of(Inventories.scan(image)), saved);
    for (Path input : List.of(image, folder, saved)) {
      assertThatThrownBy(() -> Binaries.read(input))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContainingAll(
              "container image", "Inventories.scan", "Compat.check(Inventory, Device)");
    }
  }

  @Test
  void readDoesNotAnswerForABundleWithADamagedMember() throws IOException {
    add("libkernels.so");
    Path empty = Files.createFile(folder.resolve("empty.so"));
    assertThatThrownBy(() -> Binaries.read(folder)).hasMessage(empty + ": is empty");
    BinaryScan scan = Binaries.scan(folder);

    assertThat(scan.binaries()).hasSize(1);
    assertThat(scan.errors())
        .extracting(FileError::name, FileError::message)
        .containsExactly(tuple(empty.toString(), empty + ": is empty"));
  }

  @Test
  void optionsNameTheFileListKernelsAndReportProgress() throws IOException {
    List<String> updates = new ArrayList<>();
    Path file = fixture("kernels.ptx");
    BinaryScan scan =
        Binaries.scan(
            file,
            ScanOptions.defaults()
                .withName("./typed")
                .withKernels()
                .withProgress((name, done, total) -> updates.add(name + " " + done + "/" + total)));
    GpuBinary binary = scan.binaries().get(0);

    assertThat(binary.name()).isEqualTo("./typed");
    assertThat(binary.containers().get(0).kernels()).containsExactly("scale", "shift");
    long size = Files.size(file);
    assertThat(updates).containsExactly("./typed 0/" + size, "./typed " + size + "/" + size);
  }

  @Test
  void aMissingFileIsNamedWithItsCause() {
    Path missing = folder.resolve("missing.so");
    assertThatThrownBy(() -> Binaries.read(missing))
        .isInstanceOf(NoSuchFileException.class)
        .hasMessage(missing + ": no such file");
  }

  @Test
  void anInterruptEndsTheWholeScan() throws IOException {
    add("libkernels.so");
    add("libhip.so");
    ScanOptions options =
        ScanOptions.defaults()
            .withProgress((name, done, total) -> Thread.currentThread().interrupt());
    try {
      assertThatThrownBy(() -> Binaries.scan(folder, options))
          .isInstanceOf(InterruptedIOException.class);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  /**
   * A JVM that denies Unsafe makes the decompressor's classes fail to load, as leaving it out does.
   */
  @Test
  void withoutTheDecompressorHeadersStillAnswer() throws Exception {
    List<URL> path = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.isEmpty() && !entry.contains("aircompressor")) {
        path.add(Path.of(entry).toUri().toURL());
      }
    }
    try (URLClassLoader loader =
        new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Object binary =
          loader
              .loadClass(Binaries.class.getName())
              .getMethod("read", Path.class)
              .invoke(null, fixture("zstd.fatbin"));
      assertThat(binary.toString()).contains("sm_120", "UNDECODABLE", "sun.misc.Unsafe");
    }
  }
}

package dev.kernelfit.parsers.inventory;

import static dev.kernelfit.parsers.inventory.Tars.shell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.testing.Run;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The decoder that stands in for zstd-jni. Each test takes that away from a JVM of its own. */
class JavaZstdTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  @TempDir Path folder;

  public static void main(String[] files) throws IOException {
    for (String file : files) {
      Scan scan = Scan.of(Path.of(file));
      System.out.println(file + ": " + scan.names() + scan.kinds() + scan.errors);
    }
  }

  @BeforeEach
  void compress() throws Exception {
    Files.write(folder.resolve("k.so"), Fixtures.bytes("libkernels.so"));
    shell(
        folder,
        "zstd pzstd",
        "cat k.so | zstd -19 >high; pzstd <k.so >parts; head -c -9 high >cut; cat k.so | zstd --long=31 >long");
  }

  @Test
  void servesWithoutTheJar() throws Exception {
    assertServes(
        Arrays.stream(CLASS_PATH.split(File.pathSeparator))
            .filter(it -> !it.contains("zstd-jni"))
            .collect(Collectors.joining(File.pathSeparator)));
  }

  @Test
  void servesWhereTheNativeLibraryCannotBeUnpacked() throws Exception {
    assertServes(CLASS_PATH);
  }

  private void assertServes(String classPath) throws Exception {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    String main = getClass().getName();
    Run run =
        Run.in(
            folder,
            java,
            "-Djava.io.tmpdir=none",
            "-cp",
            classPath,
            main,
            "high",
            "parts",
            "cut",
            "long");
    assertThat(run.succeeded())
        .contains("high: [input][][]", "parts: [input][][]", "cut: [][BAD_INPUT]")
        .containsPattern("long: .*NOT_EXAMINED.* 2048 MiB.* 8 MiB without zstd-jni");
  }
}

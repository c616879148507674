package dev.kernelfit.benchmarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kernelfit.Inventories;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.rules.loader.Loader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Reads and resolves 10,000 libraries that each need two more. At 2 KB they are quick to read. */
@SuppressWarnings("NullAway.Init") // JMH calls write first
public class LoaderBenchmark extends Timed {
  private static final int LIBRARIES = 10_000;

  private Path folder;
  private Inventory inventory;

  @Setup
  public void write() throws IOException {

    String template =
        Files.readString(
            Processes.ROOT.resolve("parsers/binary/src/test/resources/libuser-x86_64.so"),
            ISO_8859_1);
    folder = Files.createDirectory(Files.createTempDirectory("kernelfit-loader").resolve("lib"));
    for (int i = 0; i < LIBRARIES; i++) {
      String library =
          template
              .replace("libother.so.1", name((2 * i + 1) % LIBRARIES))
              .replace("libnvJitLink.so.12", name((2 * i + 2) % LIBRARIES) + "\0".repeat(5));
      Files.writeString(folder.resolve(name(i)), library, ISO_8859_1);
    }
    inventory = read();
    if (resolve() != LIBRARIES) {
      throw new AssertionError("only " + resolve() + " libraries were loaded");
    }
  }

  private static String name(int number) {
    return String.format(Locale.ROOT, "lib%05d.so.1", number);
  }

  @TearDown
  public void delete() throws IOException {
    for (int i = 0; i < LIBRARIES; i++) {
      Files.delete(folder.resolve(name(i)));
    }
    Files.delete(folder);
    Files.delete(folder.getParent());
  }

  @Benchmark
  public Inventory read() throws IOException {
    return Inventories.scan(folder);
  }

  @Benchmark
  public int resolve() {
    Loader loader = Loader.over(List.of(inventory), List.of());
    String first = folder.resolve(name(0)).toString();
    return loader.start(loader.file(first).orElseThrow()).loaded().size();
  }
}

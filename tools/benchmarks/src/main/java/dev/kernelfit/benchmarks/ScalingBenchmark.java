package dev.kernelfit.benchmarks;

import dev.kernelfit.Binaries;
import dev.kernelfit.Devices;
import dev.kernelfit.core.Device;
import dev.kernelfit.rules.Compat;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Reads and judges as many containers as cuBLASLt has, and ten times as many. */
@SuppressWarnings("NullAway.Init") // JMH calls write first
public class ScalingBenchmark extends Timed {
  private static final int CONTAINERS = 3500;

  private final Device device = Devices.of("8.6@550.54.14");
  private Path few;
  private Path many;

  @Setup
  public void write() throws IOException {
    few = repeated(CONTAINERS);
    many = repeated(10 * CONTAINERS);
  }

  /** Its images are small and compressed, which is the most work that a container can be. */
  private static Path repeated(int count) throws IOException {

    byte[] fatbin =
        Files.readAllBytes(Processes.ROOT.resolve("parsers/binary/src/test/resources/lz4.fatbin"));
    Path file = Files.createTempFile("kernelfit-scaling", ".fatbin");
    try (OutputStream out = Files.newOutputStream(file)) {
      for (int i = 0; i < count; i++) {
        out.write(fatbin);
      }
    }
    return file;
  }

  @TearDown
  public void delete() throws IOException {
    Files.delete(few);
    Files.delete(many);
  }

  @Benchmark
  public boolean few() throws IOException {
    return Compat.canLoad(Binaries.read(few), device);
  }

  @Benchmark
  public boolean many() throws IOException {
    return Compat.canLoad(Binaries.read(many), device);
  }
}

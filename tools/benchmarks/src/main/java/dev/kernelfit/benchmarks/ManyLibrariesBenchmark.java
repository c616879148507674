package dev.kernelfit.benchmarks;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Times the command on a folder of many small libraries, each of which is judged by itself. */
@Warmup(iterations = 0)
@Measurement(iterations = 3, time = 1)
public class ManyLibrariesBenchmark extends Timed {
  @Param({"1000", "10000"})
  public int libraries;

  private Path folder = Path.of("");

  @Setup
  public void write() throws IOException, InterruptedException {
    folder = Files.createTempDirectory("kernelfit-libraries");
    for (int i = 0; i < libraries; i++) {
      Files.copy(Processes.SMALL_LIBRARY, folder.resolve("lib" + i + ".so"));
    }
  }

  @TearDown
  public void delete() throws IOException {
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  @Benchmark
  public void matrix() throws IOException, InterruptedException {
    Processes.answer(Processes.kernelfit("matrix", folder.toString()), "NATIVE");
  }

  @Benchmark
  public void check() throws IOException, InterruptedException {
    Processes.answer(
        Processes.kernelfit("check", folder.toString(), "--device", "A100@580"), "A100");
  }
}

package dev.kernelfit.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Warmup;

/** Shows what the launcher's options gain, by running the same checks without them. */
@Warmup(iterations = 1, time = 1)
@Measurement(iterations = 3, time = 2)
public class LauncherBenchmark extends Timed {
  @Param({"library", "image", "environment"})
  public String input = "";

  @Benchmark
  public void launcher() throws IOException, InterruptedException {
    Processes.answer(Processes.kernelfit(check()), "H100");
  }

  /** The launcher's options for the compiler, and no archive of classes. */
  @Benchmark
  public void noArchive() throws IOException, InterruptedException {
    ProcessBuilder launcher = Processes.kernelfit(check());
    launcher.environment().put("KERNELFIT_CACHE", "/dev/null");
    Processes.answer(launcher, "H100");
  }

  @Benchmark
  public void plainJava() throws IOException, InterruptedException {
    String jar = Processes.ROOT.resolve("tools/cli/target/kernelfit-cli.jar").toString();
    ProcessBuilder java = new ProcessBuilder(Processes.JAVA, "-jar", jar);
    java.command().addAll(List.of(check()));
    Processes.answer(java, "H100");
  }

  private String[] check() {
    Path file =
        switch (input) {
          case "image" -> ScanBenchmark.IMAGE;
          case "environment" -> ScanBenchmark.ENVIRONMENT;
          default -> Processes.ROOT.resolve("examples/data/libsaxpy.so");
        };
    return new String[] {"check", file.toString(), "--no-cache", "--device", "H100@580"};
  }
}

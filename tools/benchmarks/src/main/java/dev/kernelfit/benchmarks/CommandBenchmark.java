package dev.kernelfit.benchmarks;

import java.io.IOException;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;

/** Times whole runs of {@code bin/kernelfit}, beside a Java program that does nothing. */
public class CommandBenchmark extends Timed {
  private final List<String> inspect = Processes.kernelfit("inspect").command();

  public CommandBenchmark() {
    Library.readByCuobjdump().forEach(library -> inspect.add(library.toString()));
  }

  /** The peer. */
  public static final class Empty {
    private Empty() {}

    public static void main(String[] args) {}
  }

  @Benchmark
  public void emptyJava() throws IOException, InterruptedException {
    Processes.succeed(
        List.of(
            Processes.JAVA,
            "-cp",
            Processes.ROOT.resolve("tools/benchmarks/target/classes").toString(),
            Empty.class.getName()));
  }

  @Benchmark
  public void smallCheck() throws IOException, InterruptedException {
    String library = Processes.SMALL_LIBRARY.toString();
    Processes.succeed(Processes.kernelfit("check", library, "--device", "8.6@550.54.14").command());
  }

  /** What bounds {@link #smallCheck}: the launcher and picocli, and no work. */
  @Benchmark
  public void version() throws IOException, InterruptedException {
    Processes.succeed(Processes.kernelfit("--version").command());
  }

  @Benchmark
  public void inspect() throws IOException, InterruptedException {
    Processes.succeed(inspect);
  }
}

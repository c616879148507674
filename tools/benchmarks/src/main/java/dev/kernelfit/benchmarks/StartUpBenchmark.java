package dev.kernelfit.benchmarks;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.kernelfit.Fleets;
import dev.kernelfit.Inventories;
import dev.kernelfit.Preflight;
import dev.kernelfit.ScanOptions;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.gate.Gate;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Times a start-up guard for llama's 300 MB library, each run in a new JVM. A script stands in for
 * nvidia-smi.
 */
public class StartUpBenchmark extends Timed {
  private static final String RESOURCE = "de/kherud/llama/Linux/x86_64/libjllama.so";
  private static final Path JAR =
      Path.of(
          System.getProperty("kernelfit.libraries", ""),
          "scans/llama/llama-3.4.1-cuda12-linux-x86-64.jar");

  private Path work = Path.of("");

  /** Asks Preflight. The machine lacks the library's CUDA, which only this guard notices. */
  public static final class Guard {
    private Guard() {}

    public static void main(String[] args) {
      System.out.println(Preflight.here().checkResource(args[0]).outcome());
    }
  }

  /** The peer: a probe, and a saved inventory. */
  public static final class Recipe {
    private Recipe() {}

    public static void main(String[] args) throws IOException {
      Inventory saved = Inventories.scan(Path.of(args[0]));
      System.out.println(Gate.forFleet(Fleets.local()).check(List.of(saved)).status());
    }
  }

  @Setup
  public void build() throws IOException {
    work = Files.createTempDirectory("kernelfit-start-up");
    Preflight.storeInventories(List.of(JAR), work.resolve("stored"), ScanOptions.defaults());
    Inventories.save(List.of(Inventories.scan(JAR)), work.resolve("saved"));
    String report = Files.readString(Processes.ROOT.resolve("examples/data/nvidia-smi.txt"));
    String query = "name, driver_version, compute_cap\nNVIDIA H100 80GB HBM3, 580.178.04, 9.0";
    Files.writeString(
            work.resolve("nvidia-smi"),
            "#!/bin/sh\nif [ $# = 0 ]; then echo '%s'; else echo '%s'; fi\n"
                .formatted(report, query))
        .toFile()
        .setExecutable(true);
  }

  @TearDown
  public void clean() throws IOException {
    MoreFiles.deleteRecursively(work, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  @Benchmark
  public void preflight() throws IOException, InterruptedException {
    run("stored", Guard.class, RESOURCE, "FAILS");
  }

  @Benchmark
  public void preflightWithoutInventory() throws IOException, InterruptedException {
    run("none", Guard.class, RESOURCE, "FAILS");
  }

  @Benchmark
  public void recipe() throws IOException, InterruptedException {
    run("none", Recipe.class, work.resolve("saved").toString(), "PASSED");
  }

  private void run(String resources, Class<?> main, String argument, String answer)
      throws IOException, InterruptedException {
    String classPath =
        String.join(
            File.pathSeparator,
            System.getProperty("java.class.path"),
            JAR.toString(),
            work.resolve(resources).toString());
    ProcessBuilder java =
        new ProcessBuilder(Processes.JAVA, "-cp", classPath, main.getName(), argument);
    java.environment().put("PATH", work.toString());
    Processes.answer(java, answer);
  }
}

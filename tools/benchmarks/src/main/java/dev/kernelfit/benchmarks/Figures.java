package dev.kernelfit.benchmarks;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs the benchmarks, and prints the tables of docs/performance.md. Takes JMH's arguments. */
public final class Figures {
  /** The time of one benchmark divided by another's. */
  private record Ratio(String what, String over, String under) {}

  private static final List<Ratio> RATIOS =
      List.of(
          new Ratio(
              "cuobjdump / `Binaries.read`", "ReadBenchmark.cuobjdump", "ReadBenchmark.libraries"),
          new Ratio(
              "cuobjdump / `kernelfit inspect`",
              "ReadBenchmark.cuobjdump",
              "CommandBenchmark.inspect"),
          new Ratio(
              "small `kernelfit check` / empty Java program",
              "CommandBenchmark.smallCheck",
              "CommandBenchmark.emptyJava"),
          new Ratio(
              "`kernelfit --version` / empty Java program",
              "CommandBenchmark.version",
              "CommandBenchmark.emptyJava"),
          new Ratio(
              "reading cuBLASLt / `Compat.canLoad` on it",
              "ReadBenchmark.cublasLt",
              "CanLoadBenchmark.cublasLt"),
          new Ratio(
              "reading 10,000 libraries / resolving them",
              "LoaderBenchmark.read",
              "LoaderBenchmark.resolve"),
          new Ratio(
              "reading cuBLASLt / its matrix",
              "ReadBenchmark.cublasLt",
              "MatrixBenchmark.cublasLt"),
          new Ratio(
              "reading a fleet file of 10,000 devices / planning them",
              "PlanBenchmark.readFleet",
              "PlanBenchmark.plan"),
          new Ratio(
              "starting an empty Java program / the language server's answer to an edit",
              "CommandBenchmark.emptyJava",
              "KeystrokeBenchmark.keystroke"),
          new Ratio(
              "a probe and a saved inventory / `Preflight` with a stored one",
              "StartUpBenchmark.recipe",
              "StartUpBenchmark.preflight"),
          new Ratio(
              "`Preflight` without a stored inventory / with one",
              "StartUpBenchmark.preflightWithoutInventory",
              "StartUpBenchmark.preflight"),
          new Ratio(
              "trivy / first `kernelfit check` of an image",
              "ScanBenchmark.trivy",
              "ScanBenchmark.image"),
          new Ratio(
              "`kernelfit check` of that image again / a small one",
              "ScanBenchmark.imageAgain",
              "CommandBenchmark.smallCheck"),
          new Ratio(
              "`zstd -dc` into `tar -x` / `kernelfit check` of a conda package",
              "ScanBenchmark.zstdAndTar",
              "ScanBenchmark.conda"),
          new Ratio(
              "`kernelfit matrix` of 1,000 libraries / their `check` on one GPU",
              "ManyLibrariesBenchmark.matrix 1000",
              "ManyLibrariesBenchmark.check 1000"),
          new Ratio(
              "`kernelfit matrix` of 10,000 libraries / of 1,000",
              "ManyLibrariesBenchmark.matrix 10000",
              "ManyLibrariesBenchmark.matrix 1000"),
          new Ratio("35,000 containers / 3,500", "ScalingBenchmark.many", "ScalingBenchmark.few"),
          new Ratio(
              "`tar -xzf` of an image's layers / `kernelfit check` of it",
              "ScanBenchmark.tar",
              "ScanBenchmark.image"),
          new Ratio(
              "the same / `kernelfit check -` of it",
              "ScanBenchmark.tar",
              "ScanBenchmark.imageOnStandardInput"));

  private Figures() {}

  public static void main(String[] args) throws CommandLineOptionException, RunnerException {
    Runner runner =
        new Runner(
            new OptionsBuilder()
                .parent(new CommandLineOptions(args))
                .shouldFailOnError(true)
                .build(),
            OutputFormatFactory.createFormatInstance(System.err, VerboseMode.NORMAL));
    Map<String, Result<?>> results = new TreeMap<>();
    for (RunResult run : runner.run()) {
      BenchmarkParams params = run.getParams();
      String name =
          params.getBenchmark()
              + params.getParamsKeys().stream()
                  .map(key -> " " + params.getParam(key))
                  .collect(Collectors.joining());
      results.put(
          name.substring(Figures.class.getPackageName().length() + 1), run.getPrimaryResult());
    }
    printRatios(results);
    printTimes(results);
  }

  private static void printRatios(Map<String, Result<?>> results) {
    System.out.println("| ratio of times | measured |\n|---|---:|");
    for (Ratio ratio : RATIOS) {
      Result<?> over = results.get(ratio.over());
      Result<?> under = results.get(ratio.under());
      if (over != null && under != null) {
        System.out.printf(
            Locale.ROOT, "| %s | %.1f |%n", ratio.what(), over.getScore() / under.getScore());
      }
    }
  }

  private static void printTimes(Map<String, Result<?>> results) {
    System.out.println(
        "\n| benchmark | mean | fastest | slowest | unit |\n|---|---:|---:|---:|---|");
    results.forEach(
        (name, result) ->
            System.out.printf(
                Locale.ROOT,
                "| %s | %.2f | %.2f | %.2f | %s |%n",
                name,
                result.getScore(),
                result.getStatistics().getMin(),
                result.getStatistics().getMax(),
                result.getScoreUnit()));
  }
}

import dev.kernelfit.Fleets;
import dev.kernelfit.Inventories;
import dev.kernelfit.ScanOptions;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.gate.Gate;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Status;
import dev.kernelfit.reports.Report;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.input.PortableDataStream;

/** Scans each file that a pattern matches on Spark. The arguments are PATTERN DEVICE... */
public final class ScanOnSpark {
  public static void main(String[] args) throws IOException {
    Fleet fleet = Fleets.resolve(List.of(args).subList(1, args.length), Path.of(""));
    List<byte[]> saved;
    try (JavaSparkContext spark = new JavaSparkContext()) {
      saved = spark.binaryFiles(args[0]).map(file -> scan(file._1(), file._2())).collect();
    }

    // Each is an application of its own, so none may lend another its libraries.
    Status status = saved.isEmpty() ? Status.BAD_INPUT : Status.PASSED;
    for (byte[] bytes : saved) {
      List<Inventory> input =
          Inventories.scanAll(new ByteArrayInputStream(bytes), ScanOptions.defaults());
      GateResult result = Gate.forFleet(fleet).check(input);
      System.out.println(Report.of(result));
      status = status.and(result.status());
    }
    System.exit(status.exitCode());
  }

  /** Runs on an executor. Only the saved inventory, which is small, travels back. */
  private static byte[] scan(String name, PortableDataStream file) throws IOException {
    Path saved = Files.createTempFile("kernelfit", ".inventory");
    try (InputStream in = file.open()) {
      Inventories.save(Inventories.scanAll(in, ScanOptions.defaults().withName(name)), saved);
      return Files.readAllBytes(saved);
    } finally {
      Files.delete(saved);
    }
  }
}

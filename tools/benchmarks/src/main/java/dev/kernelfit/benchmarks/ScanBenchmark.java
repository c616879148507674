package dev.kernelfit.benchmarks;

import static java.util.Comparator.comparingLong;

import com.google.common.io.ByteStreams;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Times whole checks of what {@code prepare-scans} made, beside tar, zstd and trivy. */
@Warmup(iterations = 1, time = 1)
@Measurement(iterations = 3, time = 1)
public class ScanBenchmark extends Timed {
  private static final long LARGEST_DOCUMENT = 64 << 10;
  private static final Path SCANS =
      Path.of(System.getProperty("kernelfit.libraries", "."), "scans");
  static final Path IMAGE = SCANS.resolve("image/image.tar");
  private static final Path LAYOUT = SCANS.resolve("image/layout");
  static final Path ENVIRONMENT = SCANS.resolve("environment/env");

  private static final String JAR = "onnxruntime_gpu-1.22.0.jar";

  // On the same disk as kernelfit's temporary files.
  private final Path unpacked =
      Path.of(
          System.getProperty("java.io.tmpdir", ""), "unpacked-" + ProcessHandle.current().pid());

  @Benchmark
  public void tar() throws IOException, InterruptedException {
    Files.createDirectory(unpacked);
    try (Stream<Path> blobs = Files.list(LAYOUT.resolve("blobs/sha256"))) {
      for (Path blob : blobs.toList()) {
        if (Files.size(blob) > LARGEST_DOCUMENT) {
          Processes.succeed(List.of("tar", "-xzf", blob.toString(), "-C", unpacked.toString()));
        }
      }
    }
  }

  @TearDown(Level.Invocation)
  public void deleteUnpacked() throws IOException {
    if (Files.exists(unpacked)) {
      MoreFiles.deleteRecursively(unpacked);
    }
  }

  @Benchmark
  public void trivy() throws IOException, InterruptedException {
    ProcessBuilder trivy =
        new ProcessBuilder(
            Library.downloaded("trivy").toString(),
            "image",
            "--quiet",
            "--format=cyclonedx",
            "--offline-scan",
            "--skip-db-update",
            "--skip-java-db-update",
            "--skip-version-check",
            "--disable-telemetry",
            "--cache-backend=memory",
            "--input",
            LAYOUT.toString());
    Processes.answer(trivy, "CycloneDX");
  }

  @Benchmark
  public void image() throws IOException, InterruptedException {
    Processes.answer(check(LAYOUT), "H100");
  }

  /** The warm-up fills the cache. */
  @Benchmark
  public void imageAgain() throws IOException, InterruptedException {
    Processes.answer(
        Processes.kernelfit("check", LAYOUT.toString(), "--device", "H100@580"), "H100");
  }

  @Benchmark
  public void zstdAndTar() throws IOException, InterruptedException {
    Files.createDirectory(unpacked);
    Processes.succeed(
        List.of(
            "bash",
            "-o",
            "pipefail",
            "-c",
            "zstd -dc \"$0\" | tar -xC \"$1\"",
            SCANS.resolve("conda/pkg.tar.zst").toString(),
            unpacked.toString()));
  }

  @Benchmark
  public void conda() throws IOException, InterruptedException {
    Processes.answer(check(SCANS.resolve("conda/libcusparse.conda")), "H100");
  }

  @Benchmark
  public void imageOnStandardInput() throws IOException, InterruptedException {
    Processes.answer(Processes.withHeap("256m", check("-")).redirectInput(IMAGE.toFile()), "H100");
  }

  @Benchmark
  public void jar() throws IOException, InterruptedException {
    Processes.answer(Processes.withHeap("256m", check(Library.downloaded(JAR))), "H100");
  }

  /** What bounds {@link #jar}: its libraries inflated on all cores, and nothing else. */
  @Benchmark
  public long jarInflated() throws IOException {
    try (ZipFile zip = new ZipFile(Library.downloaded(JAR).toFile())) {
      List<? extends ZipEntry> libraries =
          zip.stream()
              .filter(it -> it.getName().matches(".*\\.(so|dll)"))
              .sorted(comparingLong(ZipEntry::getSize).reversed())
              .toList();
      AtomicInteger next = new AtomicInteger();
      return libraries.parallelStream()
          .mapToLong(unused -> inflate(zip, libraries.get(next.getAndIncrement())))
          .sum();
    }
  }

  private static long inflate(ZipFile zip, ZipEntry member) {
    try (InputStream in = zip.getInputStream(member)) {
      return ByteStreams.exhaust(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Benchmark
  public void environment() throws IOException, InterruptedException {
    Processes.answer(Processes.withHeap("256m", check(ENVIRONMENT)), "H100");
  }

  private static ProcessBuilder check(Object input) {
    return Processes.kernelfit("check", input.toString(), "--no-cache", "--device", "H100@580");
  }
}

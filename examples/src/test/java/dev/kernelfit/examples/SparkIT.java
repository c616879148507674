package dev.kernelfit.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Run;
import dev.kernelfit.testing.Zips;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Spark example in local mode, on a Spark whose Guava and Gson are older than kernelfit's. */
@Tag("slow")
class SparkIT {
  private static final String SPARK =
      """
      <project>
        <modelVersion>4.0.0</modelVersion>
        <groupId>example</groupId><artifactId>spark</artifactId><version>1</version>
        <dependencies><dependency>
          <groupId>org.apache.spark</groupId><artifactId>spark-core_2.13</artifactId><version>3.5.5</version>
        </dependency></dependencies>
      </project>
      """;

  @Test
  void eachInputIsScannedAndJudged(@TempDir Path work) throws Exception {
    Files.writeString(work.resolve("pom.xml"), SPARK);
    String goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath";
    Run.in(work, Needs.tool("mvn"), "-B", "-q", goal, "-Dmdep.outputFile=spark").succeeded();
    String spark = Files.readString(work.resolve("spark"));
    Path shaded =
        MoreFiles.listFiles(Needs.project("sdk/target").toAbsolutePath()).stream()
            .filter(it -> it.toString().endsWith("-shaded.jar"))
            .findFirst()
            .orElseThrow();
    Path bin = Path.of(System.getProperty("java.home"), "bin");
    Path source = Needs.project("examples/spark/ScanOnSpark.java").toAbsolutePath();
    Run.in(
            work,
            bin.resolve("javac"),
            "-proc:none",
            "-d",
            ".",
            "-cp",
            spark + File.pathSeparator + shaded,
            source)
        .succeeded();
    Run.in(work, bin.resolve("jar"), "cf", "example.jar", "ScanOnSpark.class").succeeded();
    Path inputs = Files.createDirectory(work.resolve("inputs"));
    Files.copy(Needs.project("examples/image/saxpy-image.tar"), inputs.resolve("image.tar"));
    byte[] library = Files.readAllBytes(Needs.project("examples/data/libsaxpy.so"));
    Files.write(inputs.resolve("app.jar"), Zips.of(Map.of("libsaxpy.so", library)));

    Run run =
        Run.in(
            work,
            "env",
            "SPARK_LOCAL_IP=127.0.0.1",
            "SPARK_LOCAL_HOSTNAME=localhost",
            bin.resolve("java"),
            "-XX:TieredStopAtLevel=1",
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
            "-cp",
            spark,
            "org.apache.spark.deploy.SparkSubmit",
            "--master=local[2]",
            "--conf=spark.ui.enabled=false",
            "--jars=" + shaded,
            "--class=ScanOnSpark",
            "example.jar",
            inputs + "/*",
            "T4@535");

    // The image asks for CUDA 12.9.
    assertThat(run.output())
        .containsPattern("NATIVE: .*app.jar")
        .containsPattern("FAILS: .*image.tar");
    assertThat(run.status()).isEqualTo(1);
  }
}

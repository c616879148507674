package dev.kernelfit.parsers.devices.clusters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Fleet;
import dev.kernelfit.parsers.devices.fleet.FleetSources;
import dev.kernelfit.testing.Run;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each node has 100 more labels, their managed fields and 50 images, as on a real cluster. */
@Tag("slow")
final class LargeClusterTest {
  private static final int NODES = 5000;
  private static final String IMAGE = "registry.example.com/team/image@sha256:" + "ab".repeat(32);

  /** Runs in the small heap. */
  public static void main(String[] arguments) {
    Fleet fleet = FleetSources.resolveAll(List.of(arguments), Path.of(""));
    System.out.print(
        List.of(
            fleet.machines().size(),
            fleet.devices().size(),
            fleet.machines().get(NODES - 1).name().orElseThrow(),
            fleet.unread()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "yaml"})
  void fiveThousandNodesFitInASmallHeap(String format, @TempDir Path folder)
      throws IOException, InterruptedException {
    boolean isJson = format.equals("json");
    String node = isJson ? json() : yaml();
    try (Writer out = Files.newBufferedWriter(folder.resolve("nodes"))) {
      out.write(isJson ? "{\"apiVersion\":\"v1\",\"items\":[" : "apiVersion: v1\nitems:\n");
      for (int i = 0; i < NODES; i++) {
        out.write((isJson && i > 0 ? "," : "") + node.replace("NAME", "gpu-" + i));
      }
      out.write(isJson ? "],\"kind\":\"List\"}" : "kind: List\n");
    }
    assertThat(Files.size(folder.resolve("nodes"))).isGreaterThan(100_000_000);

    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    String classPath =
        System.getProperty("jdk.module.path", "")
            + File.pathSeparator
            + System.getProperty("java.class.path");
    assertThat(
            Run.in(folder, java, "-Xmx256m", "-cp", classPath, getClass().getName(), "nodes")
                .succeeded())
        .endsWith("[5000, 40000, gpu-4999, []]");
  }

  /** All on one line, as the API server sends it. */
  private static String json() {
    return """
        {"kind":"Node","metadata":{"labels":{%s"nvidia.com/gpu.count":"8",\
        "nvidia.com/gpu.product":"NVIDIA-H100-80GB-HBM3"},\
        "managedFields":[{"fieldsV1":{"f:metadata":{"f:labels":{%s".":{}}}}}],"name":"NAME"},\
        "status":{"images":[%s{}]}}"""
        .formatted(
            lines(100, i -> "\"feature.node.kubernetes.io/cpu-cpuid.F" + i + "\":\"true\","),
            lines(100, i -> "\"f:feature.node.kubernetes.io/cpu-cpuid.F" + i + "\":{},"),
            lines(
                50, i -> "{\"names\":[\"" + IMAGE + "\",\"" + IMAGE + i + "\"],\"sizeBytes\":1},"));
  }

  private static String yaml() {
    return """
        - kind: Node
          metadata:
            labels:
        %s      nvidia.com/gpu.count: "8"
              nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3
            managedFields:
            - fieldsV1:
                f:labels:
        %s    name: NAME
          status:
            images:
        %s"""
        .formatted(
            lines(100, i -> "      feature.node.kubernetes.io/cpu-cpuid.F" + i + ": \"true\"\n"),
            lines(100, i -> "          f:feature.node.kubernetes.io/cpu-cpuid.F" + i + ": {}\n"),
            lines(
                50,
                i ->
                    "    - names:\n      - "
                        + IMAGE
                        + "\n      - "
                        + IMAGE
                        + i
                        + "\n      sizeBytes: 1\n"));
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining());
  }
}

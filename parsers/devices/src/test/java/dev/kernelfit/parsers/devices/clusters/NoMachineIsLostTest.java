package dev.kernelfit.parsers.devices.clusters;

import static dev.kernelfit.parsers.devices.Texts.architectures;
import static dev.kernelfit.parsers.devices.Texts.outline;
import static dev.kernelfit.parsers.devices.Texts.read;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.parsers.devices.fleet.FleetSources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Whatever happens to a listing, each of its GPUs is kept, or the fleet says that it is incomplete.
 */
class NoMachineIsLostTest {
  /** A format, with HOST, PRODUCT and TYPE in the text of each node. */
  private record Format(String head, String node, String between, String tail) {
    String of(String... hostsAndTypes) {
      List<String> nodes = new ArrayList<>();
      for (int i = 0; i < hostsAndTypes.length; i += 2) {
        String type = hostsAndTypes[i + 1];
        nodes.add(
            node.replace("HOST", hostsAndTypes[i])
                .replace("TYPE", type)
                .replace("PRODUCT", Ascii.toUpperCase(type)));
      }
      return head + String.join(between, nodes) + tail;
    }
  }

  private static final String YAML =
      "apiVersion: v1\nkind: Node\nmetadata:\n  labels:\n    kubernetes.io/arch: amd64\n    nvidia.com/gpu.product: PRODUCT\n  name: HOST\n";
  private static final List<Format> LISTINGS =
      List.of(
          new Format(
              "apiVersion: v1\nitems:\n",
              "- " + YAML.strip().replace("\n", "\n  ") + "\n",
              "",
              "kind: List\n"),
          new Format("", YAML, "---\n", ""),
          new Format(
              "{\n  \"apiVersion\": \"v1\",\n  \"items\": [\n",
              "    {\"kind\": \"Node\", \"metadata\": {\"name\": \"HOST\", \"labels\": {\"nvidia.com/gpu.product\": \"PRODUCT\"}}}",
              ",\n",
              "\n  ],\n  \"kind\": \"List\"\n}\n"),
          new Format(
              "",
              "Name:    HOST\nRoles:   <none>\nLabels:  kubernetes.io/arch=amd64\n         nvidia.com/gpu.product=PRODUCT\nAllocatable:\n  cpu: 4\n",
              "\n",
              ""),
          new Format(
              "NAME STATUS ROLES AGE VERSION LABELS\n",
              "HOST Ready <none> 1d v1.31.2 kubernetes.io/arch=amd64,nvidia.com/gpu.product=PRODUCT\n",
              "",
              ""),
          new Format(
              "NAME STATUS ROLES  AGE VERSION GPU.PRODUCT\n",
              "HOST   Ready  <none> 1d  v1.31.2 PRODUCT\n",
              "",
              ""),
          new Format("NODELIST GRES\n", "HOST gpu:TYPE:1\n", "", ""),
          new Format(
              "",
              "NodeName=HOST Arch=x86_64\n   AvailableFeatures=ib\n   Gres=gpu:TYPE:1\n",
              "\n",
              ""),
          new Format("", "NodeName=HOST Gres=gpu:TYPE:1\n", "", ""),
          new Format("", "NodeName=HOST Name=gpu Type=TYPE File=/dev/nvidia0\n", "", ""),
          new Format(
              "{\n  \"nodes\": [\n",
              "    {\"gres\": \"gpu:TYPE:1\", \"name\": \"HOST\", \"features\": [\"ib\"]}",
              ",\n",
              "\n  ]\n}\n"),
          new Format(
              "{\n  \"sinfo\": [\n",
              "    {\"gres\": {\"total\": \"gpu:TYPE:1\"}, \"nodes\": {\"nodes\": [\"HOST\"]}}",
              ",\n",
              "\n  ]\n}\n"));
  private static final List<Format> OTHERS =
      List.of(
          new Format("", "HOST: PRODUCT@580\n", "", ""),
          new Format("", "HOST: PRODUCT\n", "", ""),
          new Format("", "PRODUCT\n", "", ""),
          new Format("name, driver_version\n", "NVIDIA PRODUCT, 580.65.06\n", "", ""),
          new Format("", "GPU 0: NVIDIA PRODUCT (UUID: GPU-HOST)\n", "", ""),
          new Format(
              "",
              "DCGM_FI_DEV_GPU_UTIL{gpu=\"0\",UUID=\"GPU-HOST\",modelName=\"PRODUCT\",Hostname=\"HOST\"} 0\n",
              "",
              ""));

  @TempDir Path folder;

  private static boolean isReported(Fleet fleet) {
    return !fleet.unread().isEmpty()
        || fleet.machines().stream().anyMatch(it -> !it.failures().isEmpty())
        || fleet.devices().stream().anyMatch(it -> it.architectures().isEmpty());
  }

  private static boolean keepsOrReports(String text) {
    Fleet fleet = read(text);
    return isReported(fleet) || architectures(fleet).containsAll(List.of("9.0", "7.5"));
  }

  @Test
  void eachFormatIsReadWhole() {
    for (Format format : Iterables.concat(LISTINGS, OTHERS)) {
      Fleet fleet = read(format.of("n1", "h100", "n2", "t4"));
      assertThat(architectures(fleet)).as(format.node()).containsExactly("9.0", "7.5");
      assertThat(isReported(fleet)).as(format.node()).isFalse();
    }
  }

  /** Between two nodes, a format without an end leaves no trace of a cut. */
  @Test
  void everyCutWithinTheLastNodeKeepsItOrIsReported() {
    List<String> silent = new ArrayList<>();
    for (Format format : LISTINGS) {
      String whole = format.of("n1", "h100", "n2", "t4");
      int start =
          format.of("n1", "h100").length()
              + (format.tail().isEmpty() ? format.between().length() + 1 : -format.tail().length());
      IntStream.range(start, whole.length())
          .mapToObj(end -> whole.substring(0, end))
          .filter(cut -> !keepsOrReports(cut))
          .forEach(silent::add);
    }
    assertThat(silent).map(it -> it.replace("\n", "~")).isEmpty();
  }

  @Test
  void everyPairOfFormatsKeepsBothMachinesOrIsReported() {
    List<String> silent = new ArrayList<>();
    for (Format first : Iterables.concat(LISTINGS, OTHERS)) {
      for (Format second : Iterables.concat(LISTINGS, OTHERS)) {
        Stream.of("", "\n")
            .map(gap -> first.of("n1", "h100") + gap + second.of("n2", "t4"))
            .filter(text -> !keepsOrReports(text))
            .forEach(silent::add);
      }
    }
    assertThat(silent).map(it -> it.replace("\n", "~")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "slurm_load_partitions: Unable to contact slurm controller (connect failure)",
        "Error from server (Timeout): too slow",
        "ssh: connect to host b port 22: No route to host"
      })
  void anErrorAfterAListingIsReported(String error) {
    assertThat(LISTINGS)
        .allMatch(format -> isReported(read(format.of("n1", "h100") + error + "\n")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "edge: t4.txt\n",
        "b: T5\n",
        "n2: T5\n",
        "Something went wrong\n",
        "\nPARTITION AVAIL TIMELIMIT NODES STATE NODELIST\ngpu up infinite 2 idle n[1-2]\n"
      })
  void soIsAnyOtherLineThatMayBeANode(String line) {
    assertThat(isReported(read("NODELIST GRES\nn1 gpu:h100:1\n" + line))).isTrue();
    assertThat(isReported(read("NodeName=n1 Gres=gpu:h100:1\n" + line))).isTrue();
  }

  @Test
  void aPlainLineBesideAListingIsAMachine() {
    assertThat(outline(read("NODELIST GRES\na gpu:h100:1\nb: T4@580\n")))
        .containsExactly("b: T4@580", "a: h100");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      capacity    | nvidia.com/t4                | 1     | n: t4
      capacity    | aliyun.com/gpu-mem           | 15    | n: unknown-device
      capacity    | volcano.sh/vgpu-number       | 10    | n: unknown-device
      capacity    | example.com/a100             | 1     | n: a100
      labels      | gpu-type                     | l4    | n: l4
      labels      | node-role.kubernetes.io/gpu  | ''    | n: unknown-device
      labels      | akash.network/capabilities.gpu.vendor.nvidia.model.rtxa6000 | 2 | n: rtxa6000, rtxa6000
      annotations | hami.io/node-nvidia-register | GPU-0,10,32768,100,NVIDIA-Tesla V100,0,true: | n: Tesla V100
      capacity    | aliyun.com/gpu-mem           | 0     |
      capacity    | nvidia.com/hostdev           | 8     |
      labels      | alpha.eksctl.io/cluster-name | gpu-cluster |
      """)
  void anySignOfAGpuKeepsTheNode(String map, String key, String value, @Nullable String expected) {
    String entry = "\"%s\": {\"%s\": \"%s\"}".formatted(map, key, value);
    String node =
        "{\"apiVersion\": \"v1\", \"kind\": \"Node\", \"metadata\": {\"name\": \"n\", %s}, \"status\": {%s}}"
            .formatted(entry, entry);
    assertThat(outline(read(node))).isEqualTo(Stream.ofNullable(expected).toList());
  }

  @Test
  void anIncludeIsFollowedOnlyFromAConfigurationThatTheUserNamed() throws IOException {
    String main = "NodeName=a Gres=gpu:h100:1\nInclude t4.conf\n";
    Files.writeString(folder.resolve("slurm.conf"), main);
    Files.writeString(folder.resolve("t4.conf"), "NodeName=b Gres=gpu:t4:1\n");
    Files.writeString(folder.resolve("paste.txt"), "My settings are these.\n" + main);
    Files.writeString(folder.resolve("loop.conf"), main.replace("t4", "loop"));
    Files.writeString(folder.resolve("fleet.txt"), "slurm.conf\n");

    assertThat(outline(FleetSources.resolveAll(List.of("slurm.conf"), folder)))
        .containsExactly("a: h100", "b: t4");
    assertThat(outline(read(main))).containsExactly("a: h100", "in.txt: unknown-device");
    for (String name : List.of("paste.txt", "loop.conf", "fleet.txt")) {
      Fleet fleet = FleetSources.resolveAll(List.of(name), folder);
      assertThat(architectures(fleet)).containsExactly("9.0");
      assertThat(isReported(fleet)).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GPU: H100\nCUDA_HOME: %s\n",
        "H100\ncuda: %s\n",
        "H100@580\nCUDA_HOME: %s\n",
        "Python: 3.12\nGPU: H100\nDir: %s/smi.txt\n"
      })
  void aReportDoesNotOpenThePathsThatItMentions(String report) throws IOException {
    Path toolkit = Files.createDirectory(folder.resolve("cuda"));
    Files.writeString(toolkit.resolve("smi.txt"), "T4@580\n");
    Files.writeString(folder.resolve("paste.txt"), report.formatted(toolkit));

    assertThat(architectures(FleetSources.resolveAll(List.of("paste.txt"), folder)))
        .doesNotContain("7.5");
  }

  @Test
  void aDriverThatConflictsWithItsCudaVersionGetsAWarning() {
    assertThat(read("A100@580.65.06@cuda12.2").warnings())
        .singleElement()
        .asString()
        .contains("580.65.06", "13.0", "12.2");
    assertThat(read("A100@535@cuda13.0").warnings())
        .singleElement()
        .asString()
        .contains("forward-compatibility");
    assertThat(read("A100@580.65.06@cuda13.0").warnings()).isEmpty();
  }

  @Test
  void aColouredHeaderAndAGenerationAreRead() {
    assertThat(
            architectures(
                read(
                    "\033[1mNAME STATUS ROLES AGE VERSION GPU.PRODUCT\033[0m\nn Ready <none> 1d v1 Tesla-T4\n")))
        .containsExactly("7.5");
    assertThat(architectures(read("$ sinfo -h -o '%R %G'\np gpu:turing:1,gpu:ampere:1\n")))
        .containsExactly("7.5", "8.0/8.6");
  }

  @Test
  void applicationsReportsAreRead() {
    assertThat(
            outline(
                read(
                    "CUDA available: True\nGPU 0,1: NVIDIA L4\nGPU 0,1 Compute Capability: 8.9\nCUDA_HOME: /x\nCUDA Driver Version: 550.54.15\n")))
        .containsExactly("in.txt: NVIDIA L4@550.54.15, NVIDIA L4@550.54.15");
    assertThat(
            architectures(
                read(
                    "- **ComfyUI Version:** 1\n- **Name:** cuda:0 NVIDIA GeForce RTX 3060 : native\n")))
        .containsExactly("8.6");
    assertThat(
            architectures(
                read(
                    "Model: NVIDIA Jetson AGX Xavier Developer Kit - Jetpack 5.1.2 [L4T 35.4.1]\n")))
        .containsExactly("7.2");
  }
}

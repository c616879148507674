package dev.kernelfit.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A real kube-scheduler and a real slurmctld admit just the made-up nodes on which a check passes.
 */
@Tag("slow")
class SchedulersTest {
  private static final List<String> NVIDIA_NODES =
      List.of(
          "V100 7.0 amd64 470.82.01 11.4",
          "V100 7.0 amd64 580.65.06 13.0",
          "V100 7.0 amd64 590.44.01 13.1",
          "T4 7.5 amd64 450.51.06 11.0",
          "T4 7.5 amd64 450.80.02 11.0",
          "T4 7.5 amd64 525.60.12 12.0",
          "A100 8.0 amd64 525.60.13 12.0",
          "A100 8.0 amd64 535.104.05 12.2",
          "A100 8.0 amd64 535.104.12 12.2",
          "A10 8.6 amd64 550.54.15 12.4",
          "A10 8.6 amd64 560.35.03 12.6",
          "L4 8.9 amd64 570.26 12.8",
          "H100 9.0 amd64 570.26 -",
          "H100 9.0 amd64 575.51.02 12.9",
          "H100 9.0 amd64 575.51.02 -",
          "H100 9.0 amd64 575.51.03 -",
          "H100 9.0 amd64 580.105.08 13.0",
          "T4G 7.5 arm64 580.65.06 13.0",
          "B200 10.0 amd64 570.124.06 12.8",
          "B200 10.0 amd64 580.65.06 13.0");
  private static final List<String> AMD_IDS = List.of("74a1", "740f");

  @TempDir Path folder;

  private List<List<String>> inputs() throws Exception {
    return List.of(
        List.of(Cli.SAXPY),
        List.of("--targets", "sm_70 sm_75 sm_80", "--toolkit", "11.8"),
        List.of("--targets", "sm_80 compute_80", "--toolkit", "12.9"),
        List.of("--targets", "sm_80 compute_80", "--toolkit", "12.8"),
        List.of("--targets", "gfx942"),
        List.of(imageWithGaps(), "--container-mode", "legacy"),
        List.of("--targets", "sm_20"));
  }

  private String imageWithGaps() throws Exception {
    Path image = Files.createDirectory(folder.resolve("image"));
    Files.write(
        folder.resolve("k.ptx"),
        List.of(
            ".version 7.0", ".target sm_70", ".address_size 64", ".visible .entry k() { ret; }"));
    Run.in(folder, "tar", "cf", "image/layer.tar", "k.ptx").succeeded();
    write(
        "image/manifest.json",
        "[{'Config':'config.json','RepoTags':['app:1'],'Layers':['layer.tar']}]");
    write(
        "image/config.json",
        "{'os':'linux','architecture':'amd64','config':{'Env':['NVIDIA_REQUIRE_X=%s']},'rootfs':{'type':'layers','diff_ids':['sha256:%s']}}"
            .formatted(
                "driver>=535.104.06,driver<551 driver>=570,driver<575.51.03",
                Hashing.sha256().hashBytes(Files.readAllBytes(image.resolve("layer.tar")))));
    return image.toString();
  }

  @Test
  void kubernetesAgreesWithCheckOnAffinitiesAndDeviceSelectors() throws Exception {
    Stream.of("etcd", "kube-apiserver", "kube-scheduler", "kubectl", "openssl", "ip", "unshare")
        .forEach(Needs::tool);
    List<String> nodes = new ArrayList<>();
    List<String> objects =
        new ArrayList<>(
            List.of(
                "{'apiVersion':'resource.k8s.io/v1','kind':'DeviceClass','metadata':{'name':'any'},'spec':{}}"));
    for (String node : NVIDIA_NODES) {
      addNvidia(Splitter.on(' ').splitToList(node), nodes, objects);
    }
    for (String id : AMD_IDS) {
      add(
          "'kubernetes.io/arch':'amd64','amd.com/gpu.device-id':'%s'".formatted(id),
          "gpu.amd.com",
          "'deviceID':{'string':'0x%s'}".formatted(id),
          nodes,
          objects);
    }
    add(
        "'kubernetes.io/arch':'amd64'",
        "gpu.nvidia.com",
        "'type':{'string':'vfio'}",
        nodes,
        objects);
    write("nodes.json", String.join("\n", objects));

    List<String> pods = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    List<List<String>> inputs = inputs();
    for (int i = 0; i < inputs.size(); i++) {
      String affinity = run("matrix", inputs.get(i), "--selector", "kubernetes", "--json").out();
      String selector = run("matrix", inputs.get(i), "--selector", "dra", "--json").out();
      for (int n = 0; n < nodes.size(); n++) {
        String name = "input" + i + "-n" + n;
        pods.add(pod("affinity-" + name, n, "\"affinity\":" + affinity));
        pods.add(
            json("{'apiVersion':'resource.k8s.io/v1','kind':'ResourceClaim','metadata':{'name':'%s'},'spec':{'devices':{'requests':[{'name':'g','exactly':{'deviceClassName':'any','selectors':[%s]}}]}}}")
                .formatted(name, selector));
        pods.add(
            pod(
                "dra-" + name,
                n,
                json("'resourceClaims':[{'name':'g','resourceClaimName':'" + name + "'}]")));
        if (run("check", inputs.get(i), "--device", write("node.json", nodes.get(n))).status()
            == 0) {
          Collections.addAll(expected, "affinity-" + name, "dra-" + name);
        }
      }
    }
    Files.write(folder.resolve("pods.json"), pods);

    assertThat(admittedBy("kubernetes.sh")).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(expected)
        .contains("dra-input0-n11", "dra-input4-n20", "dra-input5-n8", "dra-input5-n11")
        .doesNotContain("dra-input0-n17", "dra-input1-n2", "dra-input5-n10");
  }

  /** Every other node has the labels of an old release of GPU feature discovery. */
  private static void addNvidia(List<String> facts, List<String> nodes, List<String> objects) {
    List<String> capability = Splitter.on('.').splitToList(facts.get(1));
    List<String> driver = Splitter.on('.').splitToList(facts.get(3) + ".");
    List<String> cuda = Splitter.on('.').splitToList(facts.get(4));
    boolean isOld = nodes.size() % 2 == 1;
    String labels =
        "'kubernetes.io/arch':'%s','N/gpu.product':'%s','N/gpu.compute.major':'%s','N/gpu.compute.minor':'%s','N/cuda.driver-version.major':'%s','N/cuda.driver-version.minor':'%s','N/cuda.driver-version.revision':'%s'"
            .formatted(
                facts.get(2),
                facts.get(0),
                capability.get(0),
                capability.get(1),
                driver.get(0),
                driver.get(1),
                driver.get(2));
    String attributes =
        "'productName':{'string':'%s'},'cudaComputeCapability':{'version':'%s.0'},'driverVersion':{'version':'%s.%s.%d'}"
            .formatted(
                facts.get(0),
                facts.get(1),
                driver.get(0),
                driver.get(1),
                Integer.parseInt("0" + driver.get(2)));
    if (cuda.size() == 2) {
      labels +=
          ",'N/cuda.runtime-version.major':'%s','N/cuda.runtime-version.minor':'%s'"
              .formatted(cuda.get(0), cuda.get(1));
      attributes += ",'cudaDriverVersion':{'version':'%s.0'}".formatted(facts.get(4));
    }
    labels = isOld ? labels.replace("-version", "").replace("revision", "rev") : labels;
    add(labels.replace("N/", "nvidia.com/"), "gpu.nvidia.com", attributes, nodes, objects);
  }

  private static void add(
      String labels, String driver, String attributes, List<String> nodes, List<String> objects) {
    String name = "n" + nodes.size();
    String room = "{'cpu':'64','memory':'64Gi','pods':'100'}";
    nodes.add(
        "{'apiVersion':'v1','kind':'Node','metadata':{'name':'%1$s','labels':{'kubernetes.io/hostname':'%1$s',%2$s}},'status':{'capacity':%3$s,'allocatable':%3$s}}"
            .formatted(name, labels, room));
    objects.add(Iterables.getLast(nodes));
    String devices =
        IntStream.range(0, 8)
            .mapToObj(i -> "{'name':'g%d','attributes':{%s}}".formatted(i, attributes))
            .collect(joining(","));
    objects.add(
        "{'apiVersion':'resource.k8s.io/v1','kind':'ResourceSlice','metadata':{'name':'%1$s'},'spec':{'driver':'%2$s','nodeName':'%1$s','pool':{'name':'%1$s','generation':1,'resourceSliceCount':1},'devices':[%3$s]}}"
            .formatted(name, driver, devices));
  }

  private static String pod(String name, int node, String rule) {
    return json("{'apiVersion':'v1','kind':'Pod','metadata':{'name':'%s'},'spec':{'containers':[{'name':'c','image':'i'}],'nodeSelector':{'kubernetes.io/hostname':'n%d'},%s}}")
        .formatted(name, node, rule);
  }

  @Test
  void slurmAgreesWithCheck() throws Exception {
    Stream.of("slurmctld", "sbatch", "scontrol", "ip", "unshare").forEach(Needs::tool);
    List<String> nodes =
        List.of(
            "Gres=gpu:v100:1 Features=ib,v100",
            "Gres=gpu:t4:1 Features=old,t4",
            "Gres=gpu:a100:1 Features=ib,new,a100",
            "Gres=gpu:h100:1 Features=new,fat,old",
            "Gres=gpu:b200:1 Features=ib,fat",
            "Gres=gpu:mi300x:1 Features=new,amd",
            "Gres=gpu:1 Features=fat,new");
    Path listing =
        Files.write(
            folder.resolve("nodes.conf"),
            IntStream.range(0, nodes.size())
                .mapToObj(n -> "NodeName=n" + n + " NodeAddr=127.0.0.1 " + nodes.get(n))
                .toList());
    List<String> jobs = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    List<List<String>> inputs = inputs();
    for (int i = 0; i < inputs.size(); i++) {
      String constraint =
          run("matrix", inputs.get(i), "--selector", "slurm", "--device", listing).out().strip();
      for (int n = 0; n < nodes.size(); n++) {
        jobs.add("input%d-n%d n%d %s".formatted(i, n, n, constraint));
        if (run(
                    "check",
                    inputs.get(i),
                    "--device",
                    write("node.conf", "NodeName=n " + nodes.get(n) + "\n"))
                .status()
            == 0) {
          expected.add("input" + i + "-n" + n);
        }
      }
    }
    Files.write(folder.resolve("jobs.txt"), jobs);

    assertThat(admittedBy("slurm.sh"))
        .containsExactlyInAnyOrderElementsOf(expected)
        .contains("input2-n3", "input4-n5");
    assertThat(jobs).anyMatch(job -> job.contains("&") && job.contains("|"));
    // The controller's own listing, and its configuration with the Include, give the same rule.
    for (String source : List.of("scontrol.txt", "slurm.conf")) {
      assertThat(jobs)
          .contains(
              "input2-n0 n0 "
                  + run(
                          "matrix",
                          inputs.get(2),
                          "--selector",
                          "slurm",
                          "--device",
                          folder.resolve(source))
                      .out()
                      .strip());
    }
  }

  private List<String> admittedBy(String script) throws Exception {
    assumeTrue(
        Boolean.getBoolean("kernelfit.requireAll")
            || Run.in(folder, "unshare", "--net", "true").status() == 0,
        "needs the right to make a network namespace");
    Run.in(
            folder,
            "unshare",
            "--net",
            "bash",
            Needs.project("tools/cli/src/test/resources/schedulers/" + script).toAbsolutePath())
        .succeeded();
    return Files.readAllLines(folder.resolve("admitted.txt"));
  }

  private static Cli run(String command, List<String> input, Object... options) {
    return Cli.run(
        Stream.of(List.of(command), input, List.of(options)).flatMap(List::stream).toArray());
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), json(text));
  }

  private static String json(String withSingleQuotes) {
    return withSingleQuotes.replace('\'', '"');
  }
}

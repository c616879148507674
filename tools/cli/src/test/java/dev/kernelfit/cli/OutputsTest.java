package dev.kernelfit.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.reports.Report;
import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "fleet.txt, fleet.txt",
    "fleet.txt, link.txt",
    "fleet.txt, nodes/a.txt",
    "nodes, nodes/a.txt",
    "slurm.conf, more.txt"
  })
  void aReportNeverReplacesAFileOfTheFleet(String device, String report) throws IOException {
    Files.writeString(Files.createDirectory(folder.resolve("nodes")).resolve("a.txt"), "T4@580\n");
    Files.createSymbolicLink(
        folder.resolve("link.txt"),
        Files.writeString(folder.resolve("fleet.txt"), "nodes/a.txt\n"));
    Files.writeString(folder.resolve("slurm.conf"), "ClusterName=c\nInclude more.txt\n");
    Files.writeString(folder.resolve("more.txt"), "NodeName=b Gres=gpu:t4:1\n");

    assertRefused(folder.resolve(report), "check", Cli.SAXPY, "--device", folder.resolve(device));
  }

  @Test
  void norABinaryOrABuildFile() throws IOException {
    Path binary = Files.copy(Path.of(Cli.SAXPY), folder.resolve("k.txt"));
    Path lists = Files.writeString(folder.resolve("CMakeLists.txt"), "project(p CUDA)\n");

    assertRefused(binary, "matrix", binary);
    assertRefused(binary, "matrix", folder);
    assertRefused(binary, "diff", folder, Cli.SAXPY);
    assertRefused(lists, "check", "--build", folder, "--device", "T4");
  }

  private static void assertRefused(Path report, Object... command) throws IOException {
    byte[] before = Files.readAllBytes(report);
    Cli run = Cli.run(Stream.concat(Stream.of(command), Stream.of("--report", report)).toArray());
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("is an input");
    assertThat(report).hasBinaryContent(before);
  }

  @Test
  void anEarlierReportInAScannedFolderIsReplaced() throws IOException {
    Files.copy(Path.of(Cli.SAXPY), folder.resolve("libk.so"));
    Path report = Files.writeString(folder.resolve("out.md"), "earlier");

    assertThat(Cli.run("check", folder, "--device", "T4@580", "--report", report).status())
        .isZero();
    assertThat(report).content().contains("NATIVE");
  }

  @Test
  void markdownMakesNoLinks() throws IOException {
    Path fleet =
        Files.writeString(
            folder.resolve("fleet.txt"), "www.example.com: H100@580.65.06\nb: T4@580\n");
    Path binary = Files.copy(Path.of(Cli.SAXPY), folder.resolve("a@example.com"));
    Cli.run("check", binary, "--device", fleet, "--report", folder.resolve("out.md"));

    assertThat(folder.resolve("out.md")).content().contains("`www.example.com`", "`a@example.com`");
  }

  @Test
  void aFailedWriteLeavesTheEarlierFile() throws IOException {
    Path file = Files.writeString(folder.resolve("out.xml"), "earlier");
    Report onlyWrittenForChecks = Report.ofFindings(List.of());

    assertThatThrownBy(() -> onlyWrittenForChecks.save(file))
        .isInstanceOf(InvalidInputException.class);
    assertThat(file).hasContent("earlier");
    assertThat(folder.toFile().list()).containsExactly("out.xml");
  }

  @Test
  void aDiffSeesThatAnImageRequiresANewerDriver() throws Exception {
    assertThat(
            Cli.run(
                    "diff",
                    image("old", "cuda>=12.4"),
                    image("new", "cuda>=13.1"),
                    "--container-mode",
                    "legacy")
                .status())
        .isEqualTo(1);
    assertThat(
            Cli.run(
                    "diff",
                    folder.resolve("new"),
                    folder.resolve("old"),
                    "--container-mode",
                    "legacy")
                .status())
        .isZero();
  }

  @Test
  void anOversizedImageConfigurationIsCalledSo() throws Exception {
    assertThat(Cli.run("check", image("big", "x".repeat(5 << 20)), "--device", "T4").err())
        .contains("larger than 4 MiB");
  }

  private Path image(String name, String requirement) throws Exception {
    Path image = Files.createDirectory(folder.resolve(name));
    Files.write(
        folder.resolve("k.ptx"),
        List.of(
            ".version 7.0", ".target sm_75", ".address_size 64", ".visible .entry k() { ret; }"));
    Run.in(folder, Needs.tool("tar"), "cf", name + "/layer.tar", "k.ptx").succeeded();
    Files.writeString(
        image.resolve("manifest.json"),
        "[{\"Config\":\"config.json\",\"Layers\":[\"layer.tar\"]}]");
    Files.writeString(
        image.resolve("config.json"),
        "{'os':'linux','architecture':'amd64','config':{'Env':['NVIDIA_REQUIRE_CUDA=%s']},'rootfs':{'type':'layers','diff_ids':['sha256:%s']}}"
            .formatted(
                requirement,
                Hashing.sha256().hashBytes(Files.readAllBytes(image.resolve("layer.tar"))))
            .replace('\'', '"'));
    return image;
  }
}

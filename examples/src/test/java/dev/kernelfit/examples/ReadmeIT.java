package dev.kernelfit.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The code in the README compiles, and the sessions in it and in the manual are real. */
class ReadmeIT {
  private static final Path ROOT = Needs.project("");

  private static List<String> blocks(String page, String language) throws IOException {
    return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
        .matcher(Files.readString(ROOT.resolve(page)))
        .results()
        .map(match -> match.group(1))
        .toList();
  }

  @Test
  void javaIsTheBodyOfAnExampleThatTheBuildCompiles() throws IOException {
    StringBuilder sources = new StringBuilder();
    for (String example : List.of("Embed", "CheckFleet", "PickAndLoad")) {
      sources.append(
          Files.readString(
              ROOT.resolve("examples/src/main/java/dev/kernelfit/examples/" + example + ".java")));
    }
    for (String page : List.of("README.md", "docs/program.md")) {
      assertThat(blocks(page, "java"))
          .filteredOn(block -> !block.startsWith("@Test"))
          .isNotEmpty()
          .allSatisfy(block -> assertThat(sources).containsIgnoringWhitespaces(block));
    }
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, architectures = "amd64")
  void pickAndLoadLoadsTheBuildThatFits(@TempDir Path work) throws Exception {
    Path tool =
        Files.writeString(
            work.resolve("nvidia-smi"),
            "#!/bin/sh\necho 'name, driver_version, compute_cap\nH100, 580.178.04, 9.0'\n");
    assertThat(tool.toFile().setExecutable(true)).isTrue();
    Files.copy(
        ROOT.resolve("sdk/src/test/resources/oracle/edges/cubin.fatbin"), work.resolve("k.fatbin"));
    Files.writeString(
        work.resolve("k.s"), ".section .nv_fatbin,\"a\"; .balign 8; .incbin \"k.fatbin\"\n");
    Run.in(work, Needs.tool("gcc"), "-shared", "-Wl,-z,noexecstack", "k.s", "-o", "sm_90.so")
        .succeeded();
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");

    Run run =
        Run.in(
            work,
            "env",
            "-i",
            "PATH=" + work,
            java,
            "-cp",
            System.getProperty("java.class.path"),
            PickAndLoad.class.getName(),
            ROOT.resolve("examples/data/libsaxpy.so"),
            "sm_90.so");

    assertThat(run.succeeded()).contains("Loaded sm_90.so");
  }

  @Test
  void embedPrintsCauseAndFix() throws Exception {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    Run run =
        Run.in(ROOT, java, "-cp", System.getProperty("java.class.path"), Embed.class.getName());
    assertThat(run.succeeded())
        .contains("error 209", "code=sm_90")
        .isEqualTo(blocks("README.md", "text").get(0));
  }

  @Test
  void sessionsPrintWhatThePagesShow() throws Exception {
    Path bash = Needs.tool("bash");
    for (String page : List.of("docs/command.md", "docs/deploy.md")) {
      assertThat(blocks(page, "console")).isNotEmpty();
      for (String session : blocks(page, "console")) {
        int firstLineEnd = session.indexOf('\n');
        assertThat(
                Run.in(ROOT, bash, "-c", session.substring("$ ".length(), firstLineEnd)).output())
            .as(page)
            .isEqualTo(session.substring(firstLineEnd + 1));
      }
    }
  }
}

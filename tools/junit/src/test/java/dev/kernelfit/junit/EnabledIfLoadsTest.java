package dev.kernelfit.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Run;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs a user's tests in a JVM of its own, whose nvidia-smi is a script. */
@EnabledOnOs(OS.LINUX)
class EnabledIfLoadsTest {
  @TempDir Path work;

  /** The user's tests, and what runs them. */
  static final class UsersTests {
    @Test
    @EnabledIfLoads("sm_90.fatbin")
    void file() {}

    @Test
    @EnabledIfLoads({"sm_90.fatbin", "/kernels/sm_80.fatbin"})
    void resource() {}

    @Test
    @EnabledIfLoads("sm_09.fatbin")
    void misspelled() {}

    public static void main(String[] args) {
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(DiscoverySelectors.selectClass(UsersTests.class))
                  .build(),
              new TestExecutionListener() {
                @Override
                public void executionSkipped(TestIdentifier test, String reason) {
                  System.out.println(test.getDisplayName() + " skipped: " + reason);
                }

                @Override
                public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                  System.out.println(test.getDisplayName() + " " + result.getStatus());
                }
              });
    }
  }

  private String runWith(String gpu) throws Exception {
    Path tool =
        Files.writeString(
            work.resolve("nvidia-smi"),
            "#!/bin/sh\necho 'name, driver_version, compute_cap\n" + gpu + "'\n");
    assertThat(tool.toFile().setExecutable(true)).isTrue();
    return Run.in(
            work,
            "env",
            "-i",
            "PATH=" + work,
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "-cp",
            System.getProperty("java.class.path") + File.pathSeparator + "classes",
            UsersTests.class.getName())
        .succeeded();
  }

  @Test
  void skipsWithTheVerdictAsItsReason() throws Exception {
    Files.copy(
        Needs.project("sdk/src/test/resources/oracle/edges/cubin.fatbin"),
        work.resolve("sm_90.fatbin"));
    Files.copy(
        Needs.project("parsers/binary/src/test/resources/plain.fatbin"),
        Files.createDirectories(work.resolve("classes/kernels")).resolve("sm_80.fatbin"));

    assertThat(runWith("NVIDIA H100 PCIe, 580.178.04, 9.0"))
        .contains("file() SUCCESSFUL", "resource() SUCCESSFUL", "misspelled() FAILED");
    assertThat(runWith("Tesla T4, 580.178.04, 7.5"))
        .contains(
            "file() skipped: FAILS",
            "resource() skipped: FAILS",
            "no code for 7.5",
            "misspelled() FAILED");
  }
}

package dev.kernelfit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Unix launcher's options and its archive of classes. */
class LauncherIT {
  @TempDir Path folder;
  private Path installed;
  private Path classes;

  @BeforeEach
  void install() throws Exception {
    Needs.tool("bash");
    String archive = System.getProperty("kernelfit.archive");
    Run.in(folder, Needs.tool("tar"), "xzf", archive + ".tar.gz").succeeded();
    installed = folder.resolve(Path.of(archive).getFileName());
    classes = folder.resolve("my cache/kernelfit/classes");
  }

  private Run check(String... variables) throws Exception {
    List<Object> command =
        new ArrayList<>(
            List.of("env", "KERNELFIT_CACHE=", "JAVA_HOME=" + System.getProperty("java.home")));
    command.add("XDG_CACHE_HOME=" + folder.resolve("my cache"));
    command.addAll(List.of(variables));
    command.addAll(List.of(installed.resolve("bin/kernelfit"), "check", Cli.SAXPY, "--device=T4"));
    return Run.in(folder, command.toArray());
  }

  private static void assertQuietYes(Run run) {
    assertThat(run.succeeded()).startsWith("NATIVE").hasLineCount(1);
  }

  @Test
  void runsAtOnceLeaveOneArchiveInTheCacheWhichLaterRunsUse() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(3);
    try {
      for (Future<Run> run :
          threads.invokeAll(Collections.<Callable<Run>>nCopies(3, this::check))) {
        assertQuietYes(run.get());
      }
    } finally {
      threads.shutdown();
    }

    assertThat(classes.toFile().list()).singleElement().asString().endsWith(".jsa");
    assertThat(installed.resolve("lib").toFile().list()).containsExactly("kernelfit-cli.jar");
    assertThat(check("KERNELFIT_JAVA_OPTIONS=-Xlog:class+load").succeeded())
        .contains("dev.kernelfit.cli.Main source: shared objects file");
  }

  @Test
  void anotherJarGetsAnotherArchiveAndTheOldestGo() throws Exception {
    Files.createDirectories(classes);
    for (int age = 1; age <= 3; age++) {
      Files.setLastModifiedTime(
          Files.createFile(classes.resolve(age + ".jsa")), FileTime.fromMillis(-age * 1000L));
    }
    assertQuietYes(check());
    Files.setLastModifiedTime(installed.resolve("lib/kernelfit-cli.jar"), FileTime.fromMillis(0));
    assertQuietYes(check());

    assertThat(classes.toFile().list())
        .hasSize(4)
        .contains("1.jsa", "2.jsa")
        .doesNotContain("3.jsa");
  }

  @Test
  void aCacheThatCannotBeUsedCostsOnlyTime() throws Exception {
    assertQuietYes(check("KERNELFIT_CACHE=" + Files.createFile(folder.resolve("file"))));
    assertQuietYes(check("XDG_CACHE_HOME=", "HOME="));
    assertThat(classes).doesNotExist();
  }

  @Test
  void aMistypedOptionIsNamedAndIsBadUsage() throws Exception {
    Run run = check("KERNELFIT_CACHE=/dev/null", "KERNELFIT_JAVA_OPTIONS=-Xmx64m -XX:+UseSerailGC");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.output()).contains("KERNELFIT_JAVA_OPTIONS", "UseSerailGC");
  }
}

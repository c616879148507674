package dev.kernelfit.maven;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Policy;
import dev.kernelfit.gate.Status;
import dev.kernelfit.reports.Report;
import dev.kernelfit.testing.Gradle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.sessions.JqwikSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link FrontEndsAgreeTest}'s property for Gradle: one real build, with a task for each case. */
@Tag("slow")
class GradleAgreesIT {
  private static final int CASES = 60;

  @TempDir Path home;
  @TempDir Path project;

  @Test
  void onGeneratedInputsAndDevices() throws Exception {
    Gradle gradle = Gradle.in(home, "gradle");
    List<GeneratedCheck> cases = new ArrayList<>();
    JqwikSession.run(
        "20", () -> GeneratedCheck.arbitrary().sampleStream().limit(CASES).forEach(cases::add));
    StringBuilder script =
        new StringBuilder(
            "plugins { id 'dev.kernelfit' version '" + gradle.pluginVersion() + "' }\n");
    List<String> arguments = new ArrayList<>(List.of("--continue"));
    List<GateResult> expected = new ArrayList<>();
    for (GeneratedCheck given : cases) {
      String task = "case" + expected.size();
      Path folder = Files.createDirectory(project.resolve(task));
      List<String> files = given.writeTo(folder);
      script.append(
          "tasks.register('%s', dev.kernelfit.gradle.KernelfitCheck) { kernels = true; devices = [%s]; files.from(%s) }\n"
              .formatted(task, quoted("", given.devices()), quoted(task + "/", files)));
      arguments.add(task);
      expected.add(
          FrontEndsAgreeTest.api(
              folder,
              new FrontEndsAgreeTest.Case(files, given.devices(), List.of("-")),
              Policy.strict()));
    }
    Files.writeString(
        project.resolve("settings.gradle"), "pluginManagement { repositories { mavenLocal() } }");
    Files.writeString(project.resolve("build.gradle"), script);

    String log;
    try {
      log = gradle.run(project, arguments.toArray(String[]::new)).output();
    } finally {
      gradle.stop();
    }

    assertThat(expected).extracting(GateResult::status).contains(Status.PASSED, Status.FAILED);
    for (int i = 0; i < CASES; i++) {
      assertThat(project.resolve("build/reports/case" + i + "/kernelfit.json"))
          .as("%s in%n%s", cases.get(i), log)
          .hasContent(Report.of(expected.get(i)).toString(Report.Format.JSON));
      assertThat(log.contains(":case" + i + " FAILED"))
          .as("whether %s fails", cases.get(i))
          .isNotEqualTo(expected.get(i).passed());
    }
  }

  private static String quoted(String prefix, List<String> words) {
    return words.stream().map(it -> "'" + prefix + it + "'").collect(joining(", "));
  }
}

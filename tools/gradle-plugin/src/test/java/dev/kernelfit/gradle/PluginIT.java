package dev.kernelfit.gradle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.testing.Gradle;
import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Run;
import dev.kernelfit.testing.Zips;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged plugin in real builds, by Gradle 9 and Gradle 8. */
@Tag("slow")
@ParameterizedClass
@ValueSource(strings = {"gradle", "gradle8"})
class PluginIT {
  // The library has sm_75 and sm_80 only. An H100 ran the program by JIT.
  private static final Path LIBRARY = Needs.project("examples/data/libsaxpy.so");
  private static final Path PROGRAM =
      Needs.project("sdk/src/test/resources/oracle/programs/all-jit");
  private static final Map<String, Gradle> STARTED = new HashMap<>();

  @TempDir static Path homes;
  @TempDir Path project;
  private final String program;
  private Gradle gradle;

  PluginIT(String program) {
    this.program = program;
  }

  @BeforeEach
  void start() throws IOException {
    if (!STARTED.containsKey(program)) {
      STARTED.put(program, Gradle.in(homes.resolve(program), program));
    }
    gradle = STARTED.get(program);
    write(
        "settings.gradle",
        """
        pluginManagement { repositories { mavenLocal() } }
        dependencyResolutionManagement { repositories { maven { url = file('repository') } } }
        rootProject.name = 'app'
        """);
  }

  @AfterAll
  static void stop() throws Exception {
    for (Gradle started : STARTED.values()) {
      started.stop();
    }
  }

  @Test
  void theExamplePassesOnItsFleetAndFailsWithAnH100() throws Exception {
    copy(LIBRARY, "data/libsaxpy.so");
    copy(Needs.project("examples/gradle/build.gradle"), "gradle/build.gradle");
    copy(Needs.project("examples/gradle/settings.gradle"), "gradle/settings.gradle");

    assertThat(passes("-p", "gradle", "check")).contains("NATIVE");
    assertThat(fails("-p", "gradle", "check", "-Pfleet=H100")).contains("error 209", "sm_90");
  }

  @Test
  void itIsSkippedUntilSomethingThatItReadsChanges() throws Exception {
    copy(LIBRARY, "libk.so");
    write("fleet.txt", "train-01: node.txt\n");
    write("node.txt", "name, driver_version\nTesla T4, 535.104.05\n");
    script("kernelfit { devices = ['fleet.txt'] ; files.from('libk.so') }");
    Path report = project.resolve("build/reports/kernelfit/kernelfit.json");

    assertThat(passes("check", "--build-cache")).contains("NATIVE");
    assertThat(passes("check", "--build-cache"))
        .contains("Reusing configuration cache", ":kernelfitCheck UP-TO-DATE");
    Files.delete(report);
    assertThat(passes("check", "--build-cache")).contains(":kernelfitCheck FROM-CACHE");
    assertThat(report).content().contains("libk.so");

    copy(Needs.project("examples/data/nvidia-smi.txt"), "node.txt");
    assertThat(fails("check", "--build-cache")).contains("Reusing configuration cache", "H100");
    copy(PROGRAM, "libk.so");
    assertThat(passes("check", "--build-cache")).contains("JIT");
    Files.delete(project.resolve("libk.so"));
    assertThat(fails("check", "--build-cache")).contains("libk.so: no such file");
  }

  @Test
  void itChecksTheJarAndTheClassPathAndScansADependencyOnce() throws Exception {
    publish("org.vendor", "blas", "2.1", LIBRARY, "");
    publish("org.vendor", "api", "2.1", null, "org.vendor:blas:2.1");
    publish("org.vendor", "testing", "1", LIBRARY, "");
    copy(PROGRAM, "src/main/resources/libown.so");
    copy(PROGRAM, "kernels/src/main/resources/libsibling.so");
    write("kernels/build.gradle", "plugins { id 'java-library' }");
    write(
        "settings.gradle",
        Files.readString(project.resolve("settings.gradle")) + "include 'kernels'");
    script(
        """
        apply plugin: 'java'
        dependencies {
            runtimeOnly 'org.vendor:api:2.1'
            implementation project(':kernels')
            compileOnly 'org.vendor:testing:1'
        }
        kernelfit { devices = ['fleet.txt'] ; verbose = true }
        """);
    write("fleet.txt", "H100\n");

    assertThat(fails("kernelfitCheck"))
        .contains(
            "FAILS: org.vendor:blas 2.1",
            "org.vendor:blas:2.1/blas-2.1.jar!/libk.so",
            "app.jar!/libown.so",
            "project :kernels/kernels.jar!/libsibling.so",
            "org.vendor:testing:1/testing-1.jar!/libk.so")
        .doesNotContain("repository");
    write("fleet.txt", "A100\n");
    assertThat(passes("kernelfitCheck", "--info"))
        .contains("Reusing configuration cache", "blas-2.1.jar is unchanged");
    assertThat(passes("kernelfitCheck", "-Pkernelfit.includeProvided=false"))
        .doesNotContain("testing");
  }

  @Test
  void subprojectsInheritTheCheckAndAreJudgedOnce() throws Exception {
    publish("org.vendor", "blas", "1", LIBRARY, "");
    publish("org.vendor", "blas", "2", PROGRAM, "");
    write(
        "settings.gradle",
        Files.readString(project.resolve("settings.gradle")) + "include 'plain', 'old', 'current'");
    write("plain/build.gradle", "");
    write("old/build.gradle", "dependencies { compileOnly 'org.vendor:blas:1' }");
    write(
        "current/build.gradle",
        "dependencies { implementation 'org.vendor:blas:2' }\nkernelfit.storeInventories = true");
    script(
        """
      allprojects {
          apply plugin: 'java'
          apply plugin: 'dev.kernelfit'
          kernelfit { devices = ['fleet.txt'] ; requireGpuCode = ['org.vendor:blas'] }
      }
      """);
    write("fleet.txt", "A100\n");

    assertThat(passes("check", "kernelfitAggregate")).contains("This module has no GPU code.");
    assertThat(project.resolve("build/reports/kernelfitAggregate/kernelfit.json"))
        .content()
        .contains("blas-1.jar", "blas-2.jar");
    try (ZipFile jar = new ZipFile(project.resolve("current/build/libs/current.jar").toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName))
          .anyMatch(it -> it.matches("META-INF/kernelfit/.+"));
    }

    write("fleet.txt", "H100\n");
    assertThat(fails("kernelfitAggregate")).contains("FAILS: org.vendor:blas 1 does not load");
  }

  @Test
  void itResolvesAndCreatesNothingUnlessItRuns() throws Exception {
    script(
        """
        apply plugin: 'java'
        dependencies { runtimeOnly 'org.vendor:absent:1' }
        tasks.withType(dev.kernelfit.gradle.KernelfitCheck).configureEach { println 'created' }
        """);

    assertThat(passes("jar")).doesNotContain("created");
    assertThat(passes("kernelfitCheck", "-Pkernelfit.skip")).contains("created", "SKIPPED");
    assertThat(fails("kernelfitCheck", "-Pkernelfit.includeDependencies=false"))
        .contains("Declare the fleet");
  }

  @Test
  void aBuildThatLosesWhatAnEarlierVersionHadFails() throws Exception {
    publish("com.example", "app", "1.0", PROGRAM, "");
    copy(PROGRAM, "src/main/resources/libk.so");
    script(
        """
        apply plugin: 'java'
        group = 'com.example'
        version = '1.1'
        tasks.register('newJar', Jar) { archiveClassifier = 'new' }
        """);
    passes("check", "-Pkernelfit.baselineVersion=1.0");
    copy(project.resolve("build/reports/kernelfit/kernelfit.inventory"), "1.0.inventory");

    copy(LIBRARY, "src/main/resources/libk.so");
    assertThat(fails("check", "-Pkernelfit.baselineVersion=1.0"))
        .contains("Reusing configuration cache", "something that loaded no longer does");
    assertThat(fails("check", "-Pkernelfit.baselineFile=1.0.inventory"))
        .contains("something that loaded no longer does");
    assertThat(fails("check", "-Pkernelfit.baselineVersion=0.9")).contains("com.example:app:0.9");
  }

  @Test
  void aKotlinBuildOverridesADependencyByItsCoordinates() throws Exception {
    publish("org.vendor", "blas", "2.1", LIBRARY, "");
    write(
        "build.gradle.kts",
        """
        plugins { java; id("dev.kernelfit") version "%s" }
        dependencies { implementation("org.vendor:blas:2.1") }
        kernelfit {
            devices = listOf("T4@535", "H100")
            onJit = "warn"
            override("org.vendor:blas:*") { device = "H100"; onFails = "warn" }
        }
        """
            .formatted(gradle.pluginVersion()));

    assertThat(passes("check")).contains("blas-2.1.jar!/libk.so", "H100", "accepted");
  }

  private void publish(String group, String name, String version, Path library, String dependency)
      throws IOException {
    String stem =
        String.join(
            "/", "repository", group.replace('.', '/'), name, version, name + "-" + version);
    String id = "<groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>";
    String dependencies =
        dependency.isEmpty()
            ? ""
            : "<dependency>" + id.formatted((Object[]) dependency.split(":")) + "</dependency>";
    write(
        stem + ".pom",
        "<project><modelVersion>4.0.0</modelVersion>%s<dependencies>%s</dependencies></project>"
            .formatted(id.formatted(group, name, version), dependencies));
    Files.write(
        project.resolve(stem + ".jar"),
        Zips.of(
            library == null
                ? Map.of("notes.txt", new byte[0])
                : Map.of("libk.so", Files.readAllBytes(library))));
  }

  private void script(String body) throws IOException {
    write(
        "build.gradle",
        "plugins { id 'dev.kernelfit' version '" + gradle.pluginVersion() + "' }\n" + body);
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(place(name), text);
  }

  private void copy(Path file, String name) throws IOException {
    Files.write(place(name), Files.readAllBytes(file));
  }

  private Path place(String name) throws IOException {
    Path file = project.resolve(name);
    Files.createDirectories(file.getParent());
    return file;
  }

  private String passes(String... arguments) throws Exception {
    return gradle.run(project, arguments).succeeded();
  }

  private String fails(String... arguments) throws Exception {
    Run run = gradle.run(project, arguments);
    assertThat(run.status()).as(run.output()).isNotZero();
    return run.output();
  }
}

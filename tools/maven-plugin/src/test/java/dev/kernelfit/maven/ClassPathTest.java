package dev.kernelfit.maven;

import static dev.kernelfit.maven.FrontEndsAgreeTest.set;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kernelfit.maven.FrontEndsAgreeTest.RecordingLog;
import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Zips;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.DefaultArtifact;
import org.apache.maven.artifact.handler.DefaultArtifactHandler;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.project.MavenProject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The class path is one application. */
class ClassPathTest {
  // It links to libcudart.so.13, and has no kernels.
  private static final Path BINDING =
      Needs.project("sdk/src/test/resources/oracle/programs/no-kernels");
  private static final Path PLAIN_LIBRARY =
      Needs.project("parsers/binary/src/test/resources/libcpu.so");

  private static final Path SAXPY = Needs.project("examples/data/libsaxpy.so");

  @TempDir Path folder;
  private final RecordingLog log = new RecordingLog();

  @Test
  void aProjectWithOnlyBindingsGetsTheirDriverFloor() throws Exception {
    Artifact bindings = jar("bindings", "libjni.so", BINDING);

    mojo("T4@580", bindings).execute();
    assertThat(log.lines.get(0))
        .startsWith("NATIVE: bindings.jar!/libjni.so")
        .contains("libcudart.so.13");
    assertThatThrownBy(mojo("T4@535", bindings)::execute)
        .isInstanceOf(MojoFailureException.class)
        .hasMessageContaining("bindings.jar");
    assertThat(log.lines)
        .anyMatch(line -> line.contains("another version or build of org.other:bindings"));
  }

  @Test
  void aNeedIsMetByAnotherDependencyOrByTheLibraryPath() throws Exception {
    Artifact bindings = jar("bindings", "libjni.so", BINDING);
    CheckMojo alone = selfContained(bindings);
    assertThatThrownBy(alone::execute).isInstanceOf(MojoFailureException.class);
    assertThat(log.lines)
        .anyMatch(line -> line.contains("libcudart.so.13 (CUDA runtime 13), which is missing"));

    selfContained(bindings, jar("redist", "libcudart.so.13", PLAIN_LIBRARY)).execute();

    Path lib = Files.createDirectory(folder.resolve("lib"));
    Files.copy(PLAIN_LIBRARY, lib.resolve("libcudart.so.13"));
    set(alone, "libraryPath", List.of(lib.toFile()));
    alone.execute();
  }

  @Test
  void aProvidedDependencyCountsUnlessItIsLeftOut() throws Exception {
    Artifact provided = jar("old", "libold.so", SAXPY);
    provided.setScope("provided");
    CheckMojo mojo = mojo("H100@580", provided, jar("bindings", "libjni.so", BINDING));

    assertThatThrownBy(mojo::execute).hasMessageContaining("org.other:old");
    set(mojo, "includeProvided", false);
    mojo.execute();
  }

  @Test
  void aNamedDependencyMustHaveGpuCode() throws Exception {
    CheckMojo mojo =
        mojo("T4@580", jar("kernels", "libk.so", SAXPY), jar("llama", "libcpu.so", PLAIN_LIBRARY));

    set(mojo, "requireGpuCode", List.of("*:kernels"));
    mojo.execute();
    set(mojo, "requireGpuCode", List.of("org.other:llama"));
    assertThatThrownBy(mojo::execute).hasMessageContaining("org.other:llama has no GPU code");
    set(mojo, "requireGpuCode", List.of("org.other:lama"));
    assertThatThrownBy(mojo::execute).hasMessageContaining("nothing that is checked");
  }

  @Test
  void acceptingWhatIsUnknownDoesNotAcceptThatThereIsNoGpuCode() throws Exception {
    CheckMojo mojo = mojo("T4@580");
    set(mojo, "files", List.of(PLAIN_LIBRARY.toFile()));
    set(mojo, "onUnknown", "warn");

    assertThatThrownBy(mojo::execute).hasMessageContaining("no GPU code");
  }

  private CheckMojo selfContained(Artifact... dependencies) throws ReflectiveOperationException {
    CheckMojo mojo = mojo("T4@580", dependencies);
    set(mojo, "selfContained", true);
    return mojo;
  }

  private CheckMojo mojo(String device, Artifact... dependencies)
      throws ReflectiveOperationException {
    MavenProject project = new MavenProject();
    project.setFile(folder.resolve("pom.xml").toFile());
    project.setArtifact(artifact("com.example", "app"));
    project.setArtifacts(Set.of(dependencies));
    CheckMojo mojo = new CheckMojo();
    set(mojo, "project", project);
    set(mojo, "includeProject", false);
    set(mojo, "includeDependencies", true);
    set(mojo, "devices", List.of(device));
    set(mojo, "reportDirectory", folder.resolve("target").toFile());
    set(mojo, "cacheDirectory", folder.resolve("cache").toFile());
    mojo.setLog(log);
    return mojo;
  }

  private Artifact jar(String name, String member, Path content) throws IOException {
    Artifact artifact = artifact("org.other", name);
    byte[] jar = Zips.of(Map.of(member, Files.readAllBytes(content)));
    artifact.setFile(Files.write(folder.resolve(name + ".jar"), jar).toFile());
    return artifact;
  }

  private static Artifact artifact(String group, String name) {
    return new DefaultArtifact(
        group, name, "1", "compile", "jar", "", new DefaultArtifactHandler("jar"));
  }
}

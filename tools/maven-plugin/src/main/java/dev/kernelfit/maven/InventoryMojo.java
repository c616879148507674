package dev.kernelfit.maven;

import dev.kernelfit.plugins.BuildCheck;
import java.io.File;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.project.MavenProject;
import org.jspecify.annotations.Nullable;

/**
 * Puts the inventories of the class path's GPU libraries into the jar, so that Preflight is quick.
 */
@Mojo(
    name = "inventory",
    defaultPhase = LifecyclePhase.PROCESS_CLASSES,
    requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
    threadSafe = true)
public final class InventoryMojo extends AbstractMojo {
  /** The folder of the cache. By default it is the command's. Projects may share it. */
  @Parameter(property = "kernelfit.cacheDirectory")
  private @Nullable File cacheDirectory;

  @Parameter(defaultValue = "${project}", readonly = true, required = true)
  private MavenProject project = new MavenProject();

  @Override
  public void execute() throws MojoExecutionException {
    File classes = new File(project.getBuild().getOutputDirectory());
    try {
      BuildCheck.storeInventories(
          Stream.concat(Stream.of(classes), project.getArtifacts().stream().map(Artifact::getFile))
              .toList(),
          classes,
          BuildCheck.options(Optional.ofNullable(cacheDirectory), false, getLog()::debug));
    } catch (IOException e) {
      throw new MojoExecutionException("The inventories were not stored: " + e, e);
    }
  }
}

package dev.kernelfit.maven;

import static java.util.Objects.requireNonNull;

import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.gate.Policy;
import dev.kernelfit.plugins.Actions;
import dev.kernelfit.plugins.Baseline;
import dev.kernelfit.plugins.BuildCheck;
import dev.kernelfit.plugins.ExpectedCode;
import dev.kernelfit.plugins.ProjectPaths;
import dev.kernelfit.reports.Report.Level;
import dev.kernelfit.rules.ContainerMode;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javax.inject.Inject;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.RepositorySystemSession;
import org.jspecify.annotations.Nullable;

/** Fails the build when GPU code in its files, its jar or its dependencies misses a fleet. */
@Mojo(
    name = "check",
    defaultPhase = LifecyclePhase.VERIFY,
    requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
    threadSafe = true)
public class CheckMojo extends AbstractMojo {
  /**
   * The fleet: report files, fleet files, or names such as "Tesla T4@535.104.05". It may be left
   * out if there is a baseline.
   */
  @Parameter(property = "kernelfit.devices")
  private List<String> devices = new ArrayList<>();

  /** Binaries, archives or folders to check. */
  @Parameter(property = "kernelfit.files")
  private List<File> files = new ArrayList<>();

  /** Whether to check the project's own artifacts; before packaging, its classes folder. */
  @Parameter(property = "kernelfit.includeProject", defaultValue = "true")
  private boolean includeProject;

  /** Whether to check the dependencies of compile and runtime scope. */
  @Parameter(property = "kernelfit.includeDependencies", defaultValue = "true")
  private boolean includeDependencies;

  /** Whether those of provided and system scope count among the dependencies. */
  @Parameter(property = "kernelfit.includeProvided", defaultValue = "true")
  private boolean includeProvided = true;

  /** Artifacts that must have GPU code, each as group:artifact, with * for any text. */
  @Parameter(property = "kernelfit.requireGpuCode")
  private List<String> requireGpuCode = new ArrayList<>();

  /**
   * Whether a project without GPU code fails. By default it does, unless it inherits the plugin.
   */
  @Parameter(property = "kernelfit.failIfNoGpuCode")
  private @Nullable Boolean failIfNoGpuCode;

  /** An earlier version of this project, against which the build must lose nothing. */
  @Parameter(property = "kernelfit.baselineVersion")
  private @Nullable String baselineVersion;

  /** A saved inventory, or an earlier jar, against which the build must lose nothing. */
  @Parameter(property = "kernelfit.baselineFile")
  private @Nullable File baselineFile;

  /**
   * Judge only these packages, their dependencies and what they link to. A jar is group:artifact.
   */
  @Parameter(property = "kernelfit.packages")
  private List<String> packages = new ArrayList<>();

  /** Judge only what these programs load. */
  @Parameter(property = "kernelfit.entries")
  private List<String> entries = new ArrayList<>();

  /** Whether any warning, and a yes that rests on a guess, fails the build. */
  @Parameter(property = "kernelfit.strict", defaultValue = "false")
  private boolean strict;

  /** Whether a GPU library that is needed, and is not on the class path or library path, fails. */
  @Parameter(property = "kernelfit.selfContained", defaultValue = "false")
  private boolean selfContained;

  /** Folders that supply libraries at run time. Only those that are needed are judged. */
  @Parameter(property = "kernelfit.libraryPath")
  private List<File> libraryPath = new ArrayList<>();

  /** How the machines give containers their NVIDIA GPUs: legacy or cdi. By default, either. */
  @Parameter(property = "kernelfit.containerMode")
  private @Nullable String containerMode;

  /** Environment variables that are set on the devices, such as CUDA_DISABLE_PTX_JIT. */
  @Parameter private Map<String, String> environment = new HashMap<>();

  /** What to do when code loads only by JIT: pass, warn or fail. */
  @Parameter(property = "kernelfit.onJit", defaultValue = "pass")
  private String onJit = "pass";

  /** What to do when only some containers load: pass, warn or fail. */
  @Parameter(property = "kernelfit.onPartial", defaultValue = "fail")
  private String onPartial = "fail";

  /** What to do when the facts do not decide it: pass, warn or fail. */
  @Parameter(property = "kernelfit.onUnknown", defaultValue = "fail")
  private String onUnknown = "fail";

  /** Other settings for particular files. The last match that has a setting wins. */
  @Parameter private List<FileOverride> overrides = new ArrayList<>();

  /** Whether to name the kernels that will fail, which is slower. */
  @Parameter(property = "kernelfit.kernels", defaultValue = "false")
  private boolean kernels;

  /** Whether to print a row for each binary and device. */
  @Parameter(property = "kernelfit.verbose", defaultValue = "false")
  private boolean verbose;

  /** The folder that gets the reports, and the saved inventory of what was read. */
  @Parameter(property = "kernelfit.reportDirectory", defaultValue = "${project.build.directory}")
  private File reportDirectory = new File("target");

  /** The folder of the cache. By default it is the command's. Projects may share it. */
  @Parameter(property = "kernelfit.cacheDirectory")
  private @Nullable File cacheDirectory;

  /** Whether to skip the check. */
  @Parameter(property = "kernelfit.skip", defaultValue = "false")
  boolean skip;

  @Parameter(defaultValue = "${project}", readonly = true, required = true)
  MavenProject project = new MavenProject();

  @Parameter(defaultValue = "${session.projects}", readonly = true)
  List<MavenProject> projects = List.of();

  @Parameter(defaultValue = "${repositorySystemSession}", readonly = true)
  private @Nullable RepositorySystemSession repositorySession;

  @Parameter(defaultValue = "${session.executionRootDirectory}", readonly = true)
  private File root = new File("");

  @Inject private @Nullable RepositorySystem repositorySystem;

  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    if (skip) {
      getLog().info("Skipped.");
      return;
    }
    judge(List.of(project), List.of(artifacts()), !Reactor.onlyInherits(project, projects));
  }

  /** Returns what the settings select of this project's artifacts and dependencies. */
  final List<Artifact> artifacts() {
    List<Artifact> artifacts =
        new ArrayList<>(includeProject ? ProjectFiles.built(project) : List.of());
    if (includeDependencies) {
      project.getArtifacts().stream()
          .filter(it -> includeProvided || !ProjectFiles.isProvided(it))
          .forEach(artifacts::add);
    }
    return artifacts;
  }

  /** Judges the files of these modules with this project's settings. */
  final void judge(List<MavenProject> modules, List<List<Artifact>> artifacts, boolean needsCode)
      throws MojoExecutionException, MojoFailureException {
    try {
      Optional<String> failure =
          check(baseline(modules), needsCode)
              .run(
                  given(files),
                  artifacts.stream().map(it -> ProjectFiles.of(modules, it)).toList());
      if (failure.isPresent()) {
        throw new MojoFailureException(failure.get());
      }
    } catch (InvalidInputException e) {
      throw new MojoExecutionException(e.getMessage(), e);
    } catch (IOException e) {
      throw new MojoExecutionException("The check did not finish: " + e, e);
    }
  }

  private BuildCheck check(Optional<Baseline> baseline, boolean needsCode) {
    return new BuildCheck(
        baseline.isPresent() && devices.isEmpty() ? Optional.empty() : Optional.of(fleet()),
        baseline,
        policy(),
        new ExpectedCode(
            Objects.requireNonNullElse(failIfNoGpuCode, needsCode), given(requireGpuCode)),
        new BuildCheck.Libraries(
            given(packages),
            given(entries),
            selfContained,
            given(libraryPath),
            Optional.ofNullable(containerMode).map(ContainerMode::parse)),
        BuildCheck.options(Optional.ofNullable(cacheDirectory), kernels, getLog()::debug),
        new BuildCheck.Output(
            this::log,
            verbose,
            reportDirectory.toPath(),
            new ProjectPaths(root, project.getBasedir(), project.getFile())));
  }

  /** Maven gives null for an empty element. */
  private static <T> List<T> given(List<T> elements) {
    return elements.stream().filter(Objects::nonNull).toList();
  }

  private Optional<Baseline> baseline(List<MavenProject> modules) {
    if (baselineVersion == null) {
      return Optional.ofNullable(baselineFile).map(Baseline.OfFile::new);
    }
    if (baselineFile != null) {
      throw new InvalidInputException("Give <baselineVersion> or <baselineFile>, not both.");
    }
    List<EarlierVersion> earlier = new ArrayList<>();
    for (MavenProject module : modules) {
      earlier.add(
          new EarlierVersion(
              requireNonNull(repositorySystem),
              requireNonNull(repositorySession),
              module,
              baselineVersion));
    }
    return Optional.of(
        new Baseline.OfVersion(
            () ->
                earlier.stream()
                    .flatMap(it -> it.files(includeProject, includeDependencies).stream())
                    .toList()));
  }

  private Policy policy() {
    Policy policy = new Actions(onJit, onPartial, onUnknown, null).toPolicy();
    for (FileOverride override : overrides) {
      policy = override.addTo(policy);
    }
    return strict ? policy.withoutGuesses() : policy;
  }

  private Fleet fleet() {
    if (devices.isEmpty()) {
      throw new InvalidInputException("Declare the fleet in <devices>.");
    }
    List<String> arguments = devices.stream().map(it -> Objects.toString(it, "")).toList();
    Map<String, String> variables = new HashMap<>();
    environment.forEach((name, value) -> variables.put(name, Objects.toString(value, "")));
    return BuildCheck.fleet(arguments, Reactor.folders(project)).withEnvironment(variables);
  }

  private void log(Level level, String line) {
    switch (level) {
      case INFO -> getLog().info(line);
      case WARNING -> getLog().warn(line);
      case ERROR, BAD_INPUT -> getLog().error(line);
    }
  }
}

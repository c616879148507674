package dev.kernelfit.gradle;

import dev.kernelfit.Fleets;
import dev.kernelfit.Inventories;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.gate.Policy;
import dev.kernelfit.plugins.Actions;
import dev.kernelfit.plugins.ArtifactFile;
import dev.kernelfit.plugins.Baseline;
import dev.kernelfit.plugins.BuildCheck;
import dev.kernelfit.plugins.ExpectedCode;
import dev.kernelfit.plugins.ProjectPaths;
import dev.kernelfit.reports.Report.Level;
import dev.kernelfit.rules.ContainerMode;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.Task;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.ProjectLayout;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.VerificationException;

/** Fails the build when GPU code in its files, its jars or its dependencies misses a fleet. */
@CacheableTask
public abstract class KernelfitCheck extends DefaultTask implements KernelfitSettings {
  private final Property<ProjectFiles> projectFiles;

  /** Gradle calls this. */
  @SuppressWarnings("this-escape") // it is how a Gradle task declares such things
  public KernelfitCheck() {
    projectFiles = getObjectFactory().property(ProjectFiles.class);
    onlyIf("skip is not set", task -> !((KernelfitCheck) task).getSkip().get());
    getOutputs().upToDateWhen(task -> !readsUndeclaredFiles(task));
    getOutputs()
        .doNotCacheIf(
            "compile commands and subprojects' lists name other files",
            KernelfitCheck::readsUndeclaredFiles);
  }

  private static boolean readsUndeclaredFiles(Task task) {
    KernelfitCheck check = (KernelfitCheck) task;
    return !check.getSubprojects().isEmpty()
        || check.getFiles().getFiles().stream()
            .anyMatch(file -> Inventories.isCompileCommands(file.getName()));
  }

  /** Gradle supplies this. */
  @Inject
  @SuppressWarnings("JavaxInjectOnAbstractMethod")
  protected abstract ProjectLayout getLayout();

  // Declared here, as Gradle allows no output on the block.
  @Override
  @OutputDirectory
  public abstract DirectoryProperty getReportDirectory();

  /** The lists of the files of other projects, which are judged with this one's. */
  @InputFiles
  @PathSensitive(PathSensitivity.NONE)
  protected abstract ConfigurableFileCollection getSubprojects();

  @Internal
  Property<ProjectFiles> getProjectFiles() {
    return projectFiles;
  }

  /** The project's jars, its class path, and those of the baseline. */
  @InputFiles
  @PathSensitive(PathSensitivity.RELATIVE)
  protected FileCollection getArtifactFiles() {
    return getLayout().files(projectFiles.get().inputs());
  }

  /** The names and the order that the reports give the files, which their contents do not tell. */
  @Input
  protected List<String> getInputNames() {
    List<String> names = new ArrayList<>();
    ProjectPaths paths = projectFiles.get().paths();
    names.add(paths.fromRoot(paths.script()));
    getFiles().forEach(file -> names.add(paths.fromRoot(file)));
    getLibraryPath().forEach(folder -> names.add(folder.getPath()));
    for (ArtifactFile file : projectFiles.get().current()) {
      names.add(file.artifact() + " " + file.name() + " " + file.isOwn() + " " + file.isProvided());
    }
    return names;
  }

  /** What the devices come to. A fleet file may name other files, so no list of files would do. */
  @Input
  protected String getResolvedFleet() throws IOException {
    Fleet fleet = fleet();
    StringBuilder text = new StringBuilder(fleet.warnings().toString());
    Fleets.write(fleet, text);
    return text.toString();
  }

  /** Runs the check. */
  @TaskAction
  public void check() throws IOException {
    Optional<Baseline> baseline = baseline();
    boolean hasFleet = !getDevices().get().isEmpty();
    if (!hasFleet && baseline.isEmpty()) {
      throw new InvalidInputException(
          "Declare the fleet, as in kernelfit { devices.add(\"T4@535\") }.");
    }

    BuildCheck check =
        new BuildCheck(
            hasFleet ? Optional.of(fleet()) : Optional.empty(),
            baseline,
            policy(),
            new ExpectedCode(getFailIfNoGpuCode().get(), getRequireGpuCode().get()),
            new BuildCheck.Libraries(
                getPackages().get(),
                getEntries().get(),
                getSelfContained().get(),
                List.copyOf(getLibraryPath().getFiles()),
                Optional.ofNullable(getContainerMode().getOrNull()).map(ContainerMode::parse)),
            BuildCheck.options(
                Optional.ofNullable(getCacheDirectory().getAsFile().getOrNull()),
                getKernels().get(),
                getLogger()::info),
            new BuildCheck.Output(
                this::log,
                getVerbose().get(),
                getReportDirectory().get().getAsFile().toPath(),
                projectFiles.get().paths()));
    List<List<ArtifactFile>> modules = new ArrayList<>(List.of(projectFiles.get().current()));
    for (File list : getSubprojects()) {
      modules.add(KernelfitFiles.read(list));
    }
    Optional<String> failure = check.run(List.copyOf(getFiles().getFiles()), modules);
    if (failure.isPresent()) {
      throw new VerificationException(failure.get());
    }
  }

  private Fleet fleet() {
    return BuildCheck.fleet(getDevices().get(), projectFiles.get().folders())
        .withEnvironment(getEnvironment().get());
  }

  private Optional<Baseline> baseline() {
    if (getBaselineVersion().isPresent() && !getSubprojects().isEmpty()) {
      throw new InvalidInputException(
          "For several projects at once, give baselineFile, not baselineVersion.");
    }
    if (!getBaselineFile().isPresent()) {
      return projectFiles.get().earlier().map(version -> new Baseline.OfVersion(version::files));
    }
    if (getBaselineVersion().isPresent()) {
      throw new InvalidInputException("Give baselineVersion or baselineFile, not both.");
    }
    return Optional.of(new Baseline.OfFile(getBaselineFile().get().getAsFile()));
  }

  private Policy policy() {
    Policy policy =
        new Actions(
                getOnJit().getOrNull(),
                getOnPartial().getOrNull(),
                getOnUnknown().getOrNull(),
                null)
            .toPolicy();
    for (FileOverride given : getOverrides().get()) {
      policy =
          new Actions(
                  given.getOnJit().getOrNull(),
                  given.getOnPartial().getOrNull(),
                  given.getOnUnknown().getOrNull(),
                  given.getOnFails().getOrNull())
              .override(
                  policy,
                  given.getMatch().get(),
                  given.getDevice().getOrNull(),
                  given.getSkip().getOrElse(false));
    }
    return getStrict().get() ? policy.withoutGuesses() : policy;
  }

  private void log(Level level, String line) {
    switch (level) {
      case INFO -> getLogger().lifecycle(line);
      case WARNING -> getLogger().warn(line);
      case ERROR, BAD_INPUT -> getLogger().error(line);
    }
  }
}

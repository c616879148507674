package dev.kernelfit.gradle;

import dev.kernelfit.core.InvalidInputException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.ConfigurationContainer;
import org.gradle.api.file.Directory;
import org.gradle.api.file.RegularFile;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.language.base.plugins.LifecycleBasePlugin;

/** Adds the {@code kernelfit} block, and the task {@code kernelfitCheck} to {@code check}. */
public final class KernelfitPlugin implements Plugin<Project> {
  private static final String TASK = "kernelfitCheck";
  private static final String FILES = "kernelfitFiles";

  @Override
  public void apply(Project project) {
    project.getPluginManager().apply(LifecycleBasePlugin.class);
    KernelfitSettings block = project.getExtensions().create("kernelfit", KernelfitSettings.class);
    setDefaults(block, project);
    project
        .getTasks()
        .withType(KernelfitCheck.class)
        .configureEach(task -> setUp(task, block, project));
    TaskProvider<KernelfitCheck> check = project.getTasks().register(TASK, KernelfitCheck.class);
    project
        .getTasks()
        .named(LifecycleBasePlugin.CHECK_TASK_NAME)
        .configure(task -> task.dependsOn(check));
    addAggregate(project, block);
    project.getPluginManager().withPlugin("java", java -> addToJava(project, block));
  }

  private static void addAggregate(Project project, KernelfitSettings block) {
    project
        .getTasks()
        .register(
            FILES,
            KernelfitFiles.class,
            task -> {
              task.getProjectFiles().set(project.provider(() -> new ProjectFiles(project, block)));
              task.getProjectFiles().finalizeValueOnRead();
              task.dependsOn(task.getProjectFiles().map(ProjectFiles::inputs));
              task.getList()
                  .set(project.getLayout().getBuildDirectory().file("tmp/kernelfit-files.txt"));
            });
    if (!project.getChildProjects().isEmpty()) {
      project
          .getTasks()
          .register(
              "kernelfitAggregate",
              KernelfitCheck.class,
              task -> {
                task.setDescription("Judges this project and its subprojects once.");
                task.getFailIfNoGpuCode().set(true);
                Callable<?> lists =
                    () ->
                        project.getSubprojects().stream()
                            .flatMap(KernelfitPlugin::filesOf)
                            .toList();
                task.getSubprojects().from(lists);
              });
    }
  }

  private static Stream<Provider<RegularFile>> filesOf(Project subproject) {
    if (subproject.getTasks().getNames().contains(FILES)) {
      return Stream.of(
          subproject
              .getTasks()
              .named(FILES, KernelfitFiles.class)
              .flatMap(KernelfitFiles::getList));
    } else if (subproject.getPluginManager().hasPlugin("java")) {
      throw new InvalidInputException(
          "kernelfitAggregate needs the plugin dev.kernelfit in " + subproject + " too.");
    }
    return Stream.empty();
  }

  private static void addToJava(Project project, KernelfitSettings block) {
    ConfigurationContainer configurations = project.getConfigurations();
    Configuration runtime =
        configurations.getByName(JavaPlugin.RUNTIME_CLASSPATH_CONFIGURATION_NAME);
    Configuration withProvided = configurations.create(ProjectFiles.WITH_PROVIDED);
    withProvided.setCanBeConsumed(false);
    project.afterEvaluate(
        evaluated -> {
          runtime.getExtendsFrom().forEach(withProvided::extendsFrom);
          withProvided.extendsFrom(
              configurations.getByName(JavaPlugin.COMPILE_ONLY_CONFIGURATION_NAME));
          EarlierVersion.copyAttributes(runtime, withProvided);
          if (block.getStoreInventories().get()) {
            TaskProvider<KernelfitInventory> store =
                project
                    .getTasks()
                    .register(
                        "kernelfitInventory",
                        KernelfitInventory.class,
                        task -> {
                          task.getClassPath()
                              .from(
                                  project.getTasks().named(JavaPlugin.PROCESS_RESOURCES_TASK_NAME),
                                  runtime);
                          task.getCacheDirectory().set(block.getCacheDirectory());
                          task.getDestination()
                              .set(
                                  project
                                      .getLayout()
                                      .getBuildDirectory()
                                      .dir("generated/kernelfit"));
                        });
            project
                .getExtensions()
                .getByType(SourceSetContainer.class)
                .getByName("main")
                .getOutput()
                .dir(store.flatMap(KernelfitInventory::getDestination));
          }
        });
  }

  /** What the block leaves out may come from a property, as in {@code -Pkernelfit.devices=T4}. */
  private static void setDefaults(KernelfitSettings block, Project project) {
    Directory root = project.getLayout().getProjectDirectory();

    block.getDevices().convention(list(project, "devices"));
    block.getFiles().from(list(project, "files"));
    block.getIncludeProject().convention(flag(project, "includeProject", true));
    block.getIncludeDependencies().convention(flag(project, "includeDependencies", true));
    block.getIncludeProvided().convention(flag(project, "includeProvided", true));
    block.getRequireGpuCode().convention(list(project, "requireGpuCode"));
    block
        .getFailIfNoGpuCode()
        .convention(flag(project, "failIfNoGpuCode", project.getChildProjects().isEmpty()));
    // It is called only if the plugin came before the project's own script, and so from a parent.
    project.beforeEvaluate(
        inheriting ->
            block.getFailIfNoGpuCode().convention(flag(project, "failIfNoGpuCode", false)));
    block.getStoreInventories().convention(flag(project, "storeInventories", false));
    block.getPackages().convention(list(project, "packages"));
    block.getEntries().convention(list(project, "entries"));
    block.getStrict().convention(flag(project, "strict", false));
    block.getSelfContained().convention(flag(project, "selfContained", false));
    block.getLibraryPath().from(list(project, "libraryPath"));
    block.getContainerMode().convention(text(project, "containerMode"));
    block.getBaselineVersion().convention(text(project, "baselineVersion"));
    block.getBaselineFile().convention(root.file(text(project, "baselineFile")));
    block.getOnJit().convention(text(project, "onJit"));
    block.getOnPartial().convention(text(project, "onPartial"));
    block.getOnUnknown().convention(text(project, "onUnknown"));
    block.getKernels().convention(flag(project, "kernels", false));
    block.getVerbose().convention(flag(project, "verbose", false));
    block
        .getReportDirectory()
        .convention(
            root.dir(text(project, "reportDirectory")).orElse(reports(project, "kernelfit")));
    block.getCacheDirectory().convention(root.dir(text(project, "cacheDirectory")));
    block.getSkip().convention(flag(project, "skip", false));
  }

  private static void setUp(KernelfitCheck task, KernelfitSettings block, Project project) {
    task.setGroup(LifecycleBasePlugin.VERIFICATION_GROUP);
    task.setDescription("Fails when GPU code does not load on the fleet.");
    task.getDevices().set(block.getDevices());
    task.getEnvironment().set(block.getEnvironment());
    task.getFiles().from(block.getFiles());
    task.getIncludeProject().set(block.getIncludeProject());
    task.getIncludeDependencies().set(block.getIncludeDependencies());
    task.getIncludeProvided().set(block.getIncludeProvided());
    task.getRequireGpuCode().set(block.getRequireGpuCode());
    task.getFailIfNoGpuCode().set(block.getFailIfNoGpuCode());
    task.getPackages().set(block.getPackages());
    task.getEntries().set(block.getEntries());
    task.getStrict().set(block.getStrict());
    task.getSelfContained().set(block.getSelfContained());
    task.getLibraryPath().from(block.getLibraryPath());
    task.getContainerMode().set(block.getContainerMode());
    task.getBaselineVersion().set(block.getBaselineVersion());
    task.getBaselineFile().set(block.getBaselineFile());
    task.getOnJit().set(block.getOnJit());
    task.getOnPartial().set(block.getOnPartial());
    task.getOnUnknown().set(block.getOnUnknown());
    task.getOverrides().set(block.getOverrides());
    task.getKernels().set(block.getKernels());
    task.getVerbose().set(block.getVerbose());
    task.getReportDirectory()
        .set(
            task.getName().equals(TASK)
                ? block.getReportDirectory()
                : reports(project, task.getName()));
    task.getCacheDirectory().set(block.getCacheDirectory());
    task.getSkip().set(block.getSkip());
    task.getProjectFiles().set(project.provider(() -> new ProjectFiles(project, task)));
    task.getProjectFiles().finalizeValueOnRead();
  }

  private static Provider<Directory> reports(Project project, String folder) {
    return project.getLayout().getBuildDirectory().dir("reports/" + folder);
  }

  private static Provider<String> text(Project project, String setting) {
    return project.getProviders().gradleProperty("kernelfit." + setting);
  }

  private static Provider<List<String>> list(Project project, String setting) {
    return text(project, setting)
        .orElse("")
        .map(
            all ->
                Stream.of(all.split(",")).map(String::strip).filter(it -> !it.isEmpty()).toList());
  }

  private static Provider<Boolean> flag(Project project, String setting, boolean otherwise) {
    return text(project, setting).map(word -> isOn(setting, word)).orElse(otherwise);
  }

  private static boolean isOn(String setting, String word) {
    return switch (word.strip().toLowerCase(Locale.ROOT)) {
      case "", "true" -> true;
      case "false" -> false;
      default ->
          throw new InvalidInputException(
              "kernelfit." + setting + " must be true or false, not '" + word + "'.");
    };
  }
}

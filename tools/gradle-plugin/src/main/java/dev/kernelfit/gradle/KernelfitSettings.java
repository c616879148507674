package dev.kernelfit.gradle;

import javax.inject.Inject;
import org.gradle.api.Action;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.model.ObjectFactory;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFile;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.Nested;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;

/** The {@code kernelfit} block. Each {@link KernelfitCheck} starts with its values. */
public interface KernelfitSettings {
  /**
   * The fleet: report files, fleet files, or names such as "Tesla T4@535.104.05". It may be left
   * out if there is a baseline.
   */
  @Input
  ListProperty<String> getDevices();

  /** Environment variables that are set on the devices, such as CUDA_DISABLE_PTX_JIT. */
  @Input
  MapProperty<String, String> getEnvironment();

  /** Binaries, archives, folders or saved inventories to check. */
  @InputFiles
  @PathSensitive(PathSensitivity.RELATIVE)
  ConfigurableFileCollection getFiles();

  /** Whether to check the jars that the project builds. True by default. */
  @Input
  Property<Boolean> getIncludeProject();

  /** Whether to check the runtime class path. True by default. */
  @Input
  Property<Boolean> getIncludeDependencies();

  /** Whether those that are compileOnly count among the dependencies. True by default. */
  @Input
  Property<Boolean> getIncludeProvided();

  /** Artifacts that must have GPU code, each as group:artifact, with * for any text. */
  @Input
  ListProperty<String> getRequireGpuCode();

  /**
   * Whether a project without GPU code fails. By default it does, unless a parent applied the
   * plugin.
   */
  @Input
  Property<Boolean> getFailIfNoGpuCode();

  /**
   * Whether to put the inventories of the GPU libraries into the jar, so that Preflight is quick.
   */
  @Internal
  Property<Boolean> getStoreInventories();

  /**
   * Judge only these packages, their dependencies and what they link to. A jar is group:artifact.
   */
  @Input
  ListProperty<String> getPackages();

  /** Judge only what these programs load. */
  @Input
  ListProperty<String> getEntries();

  /** Whether any warning, and a yes that rests on a guess, fails the build. */
  @Input
  Property<Boolean> getStrict();

  /** Whether a GPU library that is needed, and is not on the class path or library path, fails. */
  @Input
  Property<Boolean> getSelfContained();

  /** Folders that supply libraries at run time. Only those that are needed are judged. */
  @InputFiles
  @PathSensitive(PathSensitivity.ABSOLUTE)
  ConfigurableFileCollection getLibraryPath();

  /** How the machines give containers their NVIDIA GPUs: legacy or cdi. By default, either. */
  @Input
  @Optional
  Property<String> getContainerMode();

  /**
   * An earlier version of this project, against which the build must lose nothing. If it was
   * published under another name, give {@code group:name:version}.
   */
  @Input
  @Optional
  Property<String> getBaselineVersion();

  /** A saved inventory, or an earlier jar, against which the build must lose nothing. */
  @InputFile
  @Optional
  @PathSensitive(PathSensitivity.NAME_ONLY)
  RegularFileProperty getBaselineFile();

  /** What to do when code loads only by JIT: pass, which is the default, warn or fail. */
  @Input
  @Optional
  Property<String> getOnJit();

  /** What to do when only some containers load: pass, warn, or fail, which is the default. */
  @Input
  @Optional
  Property<String> getOnPartial();

  /** What to do when the facts do not decide it: pass, warn, or fail, which is the default. */
  @Input
  @Optional
  Property<String> getOnUnknown();

  /** What {@link #override} has added. The last match that has a setting wins. */
  @Nested
  ListProperty<FileOverride> getOverrides();

  /** Whether to name the kernels that will fail, which is slower. */
  @Input
  Property<Boolean> getKernels();

  /** Whether to print a row for each binary and device. */
  @Input
  Property<Boolean> getVerbose();

  /** The folder that gets the reports, and the saved inventory of what was read. */
  DirectoryProperty getReportDirectory();

  /** The folder that keeps inventories between builds. Projects may share it. */
  @Internal
  DirectoryProperty getCacheDirectory();

  /** Whether to skip the check. */
  @Internal
  Property<Boolean> getSkip();

  /** Gradle supplies this. */
  @Inject
  @SuppressWarnings("JavaxInjectOnAbstractMethod")
  ObjectFactory getObjectFactory();

  /** Gives other settings to the files that a pattern selects. */
  default void override(String match, Action<? super FileOverride> settings) {
    FileOverride override = getObjectFactory().newInstance(FileOverride.class);
    override.getMatch().set(match);
    settings.execute(override);
    getOverrides().add(override);
  }
}

package dev.kernelfit.gradle;

import dev.kernelfit.plugins.BuildCheck;
import java.io.IOException;
import java.util.Optional;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;

/** Stores the inventories of the class path's GPU libraries, which Preflight finds in the jar. */
@CacheableTask
public abstract class KernelfitInventory extends DefaultTask {
  /** The resources and the dependencies. */
  @InputFiles
  @PathSensitive(PathSensitivity.RELATIVE)
  public abstract ConfigurableFileCollection getClassPath();

  /** The folder that keeps inventories between builds. */
  @Internal
  public abstract DirectoryProperty getCacheDirectory();

  /** The folder that goes into the jar. */
  @OutputDirectory
  public abstract DirectoryProperty getDestination();

  /** Stores them. */
  @TaskAction
  public void store() throws IOException {
    BuildCheck.storeInventories(
        getClassPath().getFiles(),
        getDestination().get().getAsFile(),
        BuildCheck.options(
            Optional.ofNullable(getCacheDirectory().getAsFile().getOrNull()),
            false,
            getLogger()::info));
  }
}

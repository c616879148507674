package dev.kernelfit.gradle;

import dev.kernelfit.plugins.ArtifactFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Lists a project's files for {@code kernelfitAggregate}, which may not resolve them itself. */
@UntrackedTask(because = "the list is quicker to write than to compare")
public abstract class KernelfitFiles extends DefaultTask {
  /** What it lists. */
  @Internal
  protected abstract Property<ProjectFiles> getProjectFiles();

  /** The list. */
  @OutputFile
  public abstract RegularFileProperty getList();

  /** Writes the list. */
  @TaskAction
  public void write() throws IOException {
    Files.write(
        getList().get().getAsFile().toPath(),
        getProjectFiles().get().current().stream()
            .map(
                it ->
                    it.isOwn()
                        + "\t"
                        + it.isProvided()
                        + "\t"
                        + it.artifact()
                        + "\t"
                        + it.name()
                        + "\t"
                        + it.file())
            .toList());
  }

  static List<ArtifactFile> read(File list) throws IOException {
    return Files.readAllLines(list.toPath()).stream()
        .map(line -> line.split("\t", 5))
        .map(
            it ->
                new ArtifactFile(
                    it[2],
                    it[3],
                    new File(it[4]),
                    Boolean.parseBoolean(it[0]),
                    Boolean.parseBoolean(it[1])))
        .toList();
  }
}

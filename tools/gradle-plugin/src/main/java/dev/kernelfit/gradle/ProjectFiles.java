package dev.kernelfit.gradle;

import static java.util.stream.Collectors.toSet;

import dev.kernelfit.plugins.ArtifactFile;
import dev.kernelfit.plugins.ProjectPaths;
import dev.kernelfit.plugins.ScannedFiles;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.gradle.api.Project;
import org.gradle.api.artifacts.ArtifactCollection;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.component.ComponentIdentifier;
import org.gradle.api.artifacts.component.ModuleComponentIdentifier;
import org.gradle.api.artifacts.component.ProjectComponentIdentifier;
import org.gradle.api.artifacts.result.ResolvedArtifactResult;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.FileCollection;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.jvm.tasks.Jar;
import org.jspecify.annotations.Nullable;

/**
 * The jars that a project builds and depends on. Making one resolves nothing, and it keeps only
 * what the configuration cache can store.
 */
final class ProjectFiles {
  /** The runtime class path, and what is compileOnly with all that it needs at run time. */
  static final String WITH_PROVIDED = "kernelfitWithProvided";

  private final File root;
  private final List<File> folders = new ArrayList<>();
  private final File script;
  private final String group;
  private final String artifact;
  private final ConfigurableFileCollection jars;
  private final @Nullable ArtifactCollection classPath;
  private final @Nullable ArtifactCollection withProvided;
  private final @Nullable EarlierVersion earlier;

  ProjectFiles(Project project, KernelfitSettings settings) {
    root = project.getRootDir();
    for (Project it = project; it != null; it = it.getParent()) {
      folders.add(it.getProjectDir());
    }
    script = project.getBuildFile();
    group = project.getGroup().toString();
    artifact = group + ":" + project.getName();
    boolean isOn = !settings.getSkip().get();
    List<Jar> tasks =
        isOn && settings.getIncludeProject().get()
            ? List.copyOf(project.getTasks().withType(Jar.class)).stream()
                .filter(jar -> jar.getEnabled() && ScannedFiles.isShipped(classifier(jar)))
                .toList()
            : List.of();
    jars = project.files(tasks.stream().map(Jar::getArchiveFile).toList());
    Configuration runtime =
        project.getConfigurations().findByName(JavaPlugin.RUNTIME_CLASSPATH_CONFIGURATION_NAME);
    classPath =
        isOn && runtime != null && settings.getIncludeDependencies().get()
            ? runtime.getIncoming().getArtifacts()
            : null;
    Configuration wider = project.getConfigurations().findByName(WITH_PROVIDED);
    withProvided =
        classPath != null && wider != null && settings.getIncludeProvided().get()
            ? wider.getIncoming().getArtifacts()
            : null;
    earlier =
        isOn && settings.getBaselineVersion().isPresent()
            ? new EarlierVersion(project, settings, runtime, tasks)
            : null;
  }

  static String classifier(Jar jar) {
    return jar.getArchiveClassifier().getOrElse("");
  }

  /** Returns all files, the baseline's too, with the tasks that build them. */
  List<FileCollection> inputs() {
    List<FileCollection> inputs = new ArrayList<>(List.of(jars));
    if (classPath != null) {
      inputs.add(classPath.getArtifactFiles());
    }
    if (withProvided != null) {
      inputs.add(withProvided.getArtifactFiles());
    }
    earlier().ifPresent(version -> inputs.addAll(version.inputs()));
    return inputs;
  }

  ProjectPaths paths() {
    return new ProjectPaths(root, folders.get(0), script);
  }

  /** Returns the project's folder, and then its parents'. */
  List<File> folders() {
    return folders;
  }

  Optional<EarlierVersion> earlier() {
    return Optional.ofNullable(earlier);
  }

  List<ArtifactFile> current() {
    List<ArtifactFile> files = new ArrayList<>();
    for (File jar : jars) {
      files.add(new ArtifactFile(artifact, jar.getName(), jar, true, false));
    }
    if (classPath != null) {
      for (ResolvedArtifactResult dependency : classPath) {
        files.add(named(dependency, group, false));
      }
    }
    if (withProvided != null) {
      Set<File> shipped = files.stream().map(ArtifactFile::file).collect(toSet());
      for (ResolvedArtifactResult dependency : withProvided) {
        if (!shipped.contains(dependency.getFile())) {
          files.add(named(dependency, group, true));
        }
      }
    }
    return files;
  }

  /** Names a file by its coordinates or its project, and then by its own name. */
  static ArtifactFile named(
      ResolvedArtifactResult dependency, String ownGroup, boolean isProvided) {
    File file = dependency.getFile();
    ComponentIdentifier owner = dependency.getId().getComponentIdentifier();
    if (owner instanceof ModuleComponentIdentifier module) {
      String id = module.getGroup() + ":" + module.getModule();
      String name = id + ":" + module.getVersion() + "/" + file.getName();
      return new ArtifactFile(id, name, file, module.getGroup().equals(ownGroup), isProvided);
    }
    if (owner instanceof ProjectComponentIdentifier) {
      String id = owner.getDisplayName();
      return new ArtifactFile(id, id + "/" + file.getName(), file, true, isProvided);
    }
    return new ArtifactFile(file.getName(), file.getName(), file, false, isProvided);
  }
}

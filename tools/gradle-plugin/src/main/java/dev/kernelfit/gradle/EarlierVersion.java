package dev.kernelfit.gradle;

import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.plugins.ArtifactFile;
import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.gradle.api.Project;
import org.gradle.api.artifacts.ArtifactCollection;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.ResolvableDependencies;
import org.gradle.api.artifacts.component.ModuleComponentIdentifier;
import org.gradle.api.artifacts.result.ResolvedArtifactResult;
import org.gradle.api.attributes.Attribute;
import org.gradle.api.attributes.AttributeContainer;
import org.gradle.api.file.FileCollection;
import org.gradle.jvm.tasks.Jar;
import org.gradle.util.GradleVersion;
import org.jspecify.annotations.Nullable;

/** Fetches what a project was at another version, from the project's repositories. */
final class EarlierVersion {
  private final String coordinates;
  private final boolean own;
  private final ArtifactCollection main;
  private final List<ArtifactCollection> classified = new ArrayList<>();

  EarlierVersion(
      Project project,
      KernelfitSettings settings,
      @Nullable Configuration runtime,
      List<Jar> jars) {
    String version = settings.getBaselineVersion().get().strip();
    coordinates =
        version.contains(":")
            ? version
            : project.getGroup() + ":" + project.getName() + ":" + version;
    own = settings.getIncludeProject().get();
    Configuration graph = detached(project, coordinates);
    graph.setTransitive(settings.getIncludeDependencies().get());
    if (runtime != null) {
      copyAttributes(runtime, graph);
    }
    main = published(project, graph).getArtifacts();
    for (Jar jar : jars) {
      String classifier = ProjectFiles.classifier(jar);
      if (!classifier.isEmpty()) {
        String notation = coordinates + ":" + classifier + "@" + jar.getArchiveExtension().get();
        // A classifier may be new in this version.
        classified.add(
            published(project, detached(project, notation))
                .artifactView(view -> view.setLenient(true))
                .getArtifacts());
      }
    }
  }

  private static Configuration detached(Project project, String notation) {
    Configuration configuration =
        project
            .getConfigurations()
            .detachedConfiguration(project.getDependencies().create(notation));
    // A composite build would put today's projects in place of the published ones.
    configuration.getResolutionStrategy().getUseGlobalDependencySubstitutionRules().set(false);
    return configuration;
  }

  /** Gradle 8 takes any version of the project for the project itself, while the groups match. */
  private static ResolvableDependencies published(Project project, Configuration graph) {
    if (GradleVersion.current().compareTo(GradleVersion.version("9.0")) < 0) {
      Object group = project.getGroup();
      project.setGroup(group + ".current");
      try {
        graph.getIncoming().getResolutionResult().getRoot();
      } finally {
        project.setGroup(group);
      }
    }
    return graph.getIncoming();
  }

  static void copyAttributes(Configuration from, Configuration to) {
    for (Attribute<?> key : from.getAttributes().keySet()) {
      copy(key, from.getAttributes(), to.getAttributes());
    }
  }

  private static <T> void copy(Attribute<T> key, AttributeContainer from, AttributeContainer to) {
    T value = from.getAttribute(key);
    if (value != null) {
      to.attribute(key, value);
    }
  }

  List<FileCollection> inputs() {
    List<FileCollection> inputs = new ArrayList<>(List.of(main.getArtifactFiles()));
    classified.forEach(jar -> inputs.add(jar.getArtifactFiles()));
    return inputs;
  }

  /** Returns what {@link ProjectFiles#current} would have in that version's build. */
  List<ArtifactFile> files() {
    List<ResolvedArtifactResult> all = new ArrayList<>(main.getArtifacts());
    if (all.stream().noneMatch(this::isTheProject)) {
      throw new InvalidInputException(
          "The baseline, "
              + coordinates
              + ", cannot be fetched: Gradle found no published jar for it. Give baselineFile.");
    }
    classified.forEach(jar -> all.addAll(jar.getArtifacts()));
    Map<File, ArtifactFile> files = new LinkedHashMap<>();
    for (ResolvedArtifactResult result : all) {
      File file = result.getFile();
      ArtifactFile named = ProjectFiles.named(result, "", false);
      if (!isTheProject(result)) {
        files.put(file, named);
      } else if (own) {
        files.put(file, new ArtifactFile(named.artifact(), file.getName(), file, true, false));
      }
    }
    return List.copyOf(files.values());
  }

  private boolean isTheProject(ResolvedArtifactResult result) {
    return result.getId().getComponentIdentifier() instanceof ModuleComponentIdentifier module
        && coordinates.startsWith(module.getGroup() + ":" + module.getModule() + ":");
  }
}

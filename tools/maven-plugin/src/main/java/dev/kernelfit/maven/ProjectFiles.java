package dev.kernelfit.maven;

import dev.kernelfit.plugins.ArtifactFile;
import dev.kernelfit.plugins.ScannedFiles;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.ArtifactUtils;
import org.apache.maven.project.MavenProject;

/** The files of a project and of its dependencies. */
final class ProjectFiles {
  private ProjectFiles() {}

  /** Returns what a project builds. Before it is packaged, that is its folder of classes. */
  static List<Artifact> built(MavenProject project) {
    Artifact main = ArtifactUtils.copyArtifact(project.getArtifact());
    File classes = new File(project.getBuild().getOutputDirectory());
    if (main.getFile() == null && classes.isDirectory()) {
      main.setFile(classes);
    }
    return Stream.concat(Stream.of(main), shippedClassifiers(project).stream()).toList();
  }

  static List<Artifact> shippedClassifiers(MavenProject project) {
    return project.getAttachedArtifacts().stream()
        .filter(it -> !it.hasClassifier() || ScannedFiles.isShipped(it.getClassifier()))
        .toList();
  }

  static boolean isProvided(Artifact artifact) {
    return Artifact.SCOPE_PROVIDED.equals(artifact.getScope())
        || Artifact.SCOPE_SYSTEM.equals(artifact.getScope());
  }

  /** An artifact of these projects' groups counts as their own. */
  static List<ArtifactFile> of(List<MavenProject> projects, List<Artifact> artifacts) {
    List<ArtifactFile> files = new ArrayList<>();
    for (Artifact artifact : artifacts) {
      File file = artifact.getFile();
      if (file != null) {
        String id = artifact.getGroupId() + ":" + artifact.getArtifactId();
        boolean isOwn =
            projects.stream()
                .anyMatch(it -> it.getArtifact().getGroupId().equals(artifact.getGroupId()));
        // Every module's folder is called "classes".
        String module =
            file.isDirectory() && projects.size() > 1 ? artifact.getArtifactId() + "/" : "";
        files.add(new ArtifactFile(id, module + file.getName(), file, isOwn, isProvided(artifact)));
      }
    }
    return files;
  }
}

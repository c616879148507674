package dev.kernelfit.maven;

import dev.kernelfit.plugins.ArtifactFile;
import dev.kernelfit.plugins.ScannedFiles;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.project.MavenProject;

/** The files of a project and of its dependencies. */
final class ProjectFiles {
  private ProjectFiles() {}

  static List<ArtifactFile> of(MavenProject project, boolean own, boolean dependencies) {
    List<Artifact> artifacts = new ArrayList<>();
    List<ArtifactFile> files = new ArrayList<>();
    if (own) {
      artifacts.add(project.getArtifact());
      artifacts.addAll(shippedClassifiers(project));
      File classes = new File(project.getBuild().getOutputDirectory());
      if (project.getArtifact().getFile() == null && classes.isDirectory()) {
        files.add(new ArtifactFile("classes", classes.getName(), classes, true));
      }
    }
    if (dependencies) {
      artifacts.addAll(project.getArtifacts());
    }
    files.addAll(of(project, artifacts));
    return files;
  }

  static List<Artifact> shippedClassifiers(MavenProject project) {
    return project.getAttachedArtifacts().stream()
        .filter(it -> !it.hasClassifier() || ScannedFiles.isShipped(it.getClassifier()))
        .toList();
  }

  /** An artifact of the project's group counts as its own. */
  static List<ArtifactFile> of(MavenProject project, List<Artifact> artifacts) {
    List<ArtifactFile> files = new ArrayList<>();
    for (Artifact artifact : artifacts) {
      File file = artifact.getFile();
      if (file != null) {
        String id = artifact.getGroupId() + ":" + artifact.getArtifactId();
        boolean isOwn = artifact.getGroupId().equals(project.getArtifact().getGroupId());
        files.add(new ArtifactFile(id, file.getName(), file, isOwn));
      }
    }
    return files;
  }
}

package dev.kernelfit.maven;

import java.io.File;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.maven.model.BuildBase;
import org.apache.maven.model.Model;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.Profile;
import org.apache.maven.project.MavenProject;

/** A project's place in a build of several modules. */
final class Reactor {
  static final String PLUGIN = "dev.kernelfit:kernelfit-maven-plugin";

  private Reactor() {}

  /** Returns whether it is a parent, or a module whose own POM does not ask for the check. */
  static boolean onlyInherits(MavenProject project, List<MavenProject> all) {
    boolean isModule =
        all.size() > 1 || (project.hasParent() && !project.getParent().getModules().isEmpty());
    return !project.getModules().isEmpty() || (isModule && !declares(project.getOriginalModel()));
  }

  private static boolean declares(Model pom) {
    return Stream.<BuildBase>concat(
            Stream.ofNullable(pom.getBuild()),
            pom.getProfiles().stream().map(Profile::getBuild).filter(Objects::nonNull))
        .flatMap(build -> build.getPlugins().stream())
        .map(Plugin::getKey)
        .anyMatch(PLUGIN::equals);
  }

  /** Returns its folder, and then those of its parents that are not from a repository. */
  static List<File> folders(MavenProject project) {
    return Stream.iterate(
            project, it -> it != null && it.getFile() != null, MavenProject::getParent)
        .map(MavenProject::getBasedir)
        .toList();
  }
}

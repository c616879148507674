package dev.kernelfit.maven;

import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.plugins.ArtifactFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.maven.RepositoryUtils;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.RepositorySystemSession;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;
import org.eclipse.aether.resolution.ArtifactResult;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.resolution.DependencyResolutionException;

/** Fetches what a project was at another version, from the project's repositories. */
record EarlierVersion(
    RepositorySystem system,
    RepositorySystemSession session,
    MavenProject project,
    String version) {
  private static final Set<String> SCOPES = Set.of("compile", "runtime");

  /** Returns what {@link ProjectFiles#of} would have in that version's build. */
  List<ArtifactFile> files(boolean own, boolean dependencies) {
    List<Artifact> artifacts = new ArrayList<>();
    try {
      if (own) {
        artifacts.add(resolve(project.getArtifact()));
        for (Artifact attached : ProjectFiles.shippedClassifiers(project)) {
          addIfPublished(attached, artifacts);
        }
      }
      if (dependencies) {
        artifacts.addAll(dependencies());
      }
    } catch (ArtifactResolutionException | DependencyResolutionException e) {
      throw new InvalidInputException(
          "The baseline, version " + version + ", cannot be fetched: " + e.getMessage(), e);
    }
    return ProjectFiles.of(List.of(project), artifacts);
  }

  /** A classifier may be new in this version. */
  private void addIfPublished(Artifact attached, List<Artifact> artifacts)
      throws ArtifactResolutionException {
    try {
      artifacts.add(resolve(attached));
    } catch (ArtifactResolutionException e) {
      if (!e.getResults().stream().allMatch(ArtifactResult::isMissing)) {
        throw e;
      }
    }
  }

  private Artifact resolve(Artifact current) throws ArtifactResolutionException {
    ArtifactRequest request =
        new ArtifactRequest(earlier(current), project.getRemoteProjectRepositories(), null);
    return RepositoryUtils.toArtifact(system.resolveArtifact(session, request).getArtifact());
  }

  private List<Artifact> dependencies() throws DependencyResolutionException {
    CollectRequest graph =
        new CollectRequest(
            new Dependency(earlier(project.getArtifact()), "compile"),
            project.getRemoteProjectRepositories());
    DependencyRequest request =
        new DependencyRequest(
            graph,
            (node, parents) ->
                !parents.isEmpty() && SCOPES.contains(node.getDependency().getScope()));
    return system.resolveDependencies(session, request).getArtifactResults().stream()
        .map(result -> RepositoryUtils.toArtifact(result.getArtifact()))
        .toList();
  }

  private org.eclipse.aether.artifact.Artifact earlier(Artifact current) {
    return RepositoryUtils.toArtifact(current).setVersion(version).setFile(null);
  }
}

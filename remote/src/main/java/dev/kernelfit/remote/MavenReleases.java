package dev.kernelfit.remote;

import com.google.common.collect.Lists;
import dev.kernelfit.Inventories;
import dev.kernelfit.ScanOptions;
import dev.kernelfit.core.Inventory;
import eu.maveniverse.maven.mima.context.Context;
import eu.maveniverse.maven.mima.context.ContextOverrides;
import eu.maveniverse.maven.mima.runtime.standalonestatic.StandaloneStaticRuntime;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.eclipse.aether.ConfigurationProperties;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;
import org.eclipse.aether.resolution.VersionRangeRequest;
import org.eclipse.aether.resolution.VersionRangeResolutionException;
import org.eclipse.aether.resolution.VersionRangeResult;
import org.eclipse.aether.transfer.AbstractTransferListener;
import org.eclipse.aether.transfer.ChecksumFailureException;
import org.eclipse.aether.transfer.MetadataNotFoundException;
import org.eclipse.aether.transfer.TransferCancelledException;
import org.eclipse.aether.transfer.TransferEvent;

/** A jar, from the repositories of the user's settings.xml by way of their local repository. */
final class MavenReleases implements Releases {
  private static final Pattern PRE_RELEASE =
      Pattern.compile(
          "(?i)(?<![a-z])(snapshot|alpha|beta|milestone|rc|cr|ea|dev|pre|preview|nightly|[abm](?=\\d))(?![a-z])");

  private final String group;
  private final String artifact;
  private final String classifier;
  private final Context maven;

  MavenReleases(String group, String artifact, String classifier, Environment environment)
      throws Refusal {
    this.group = group;
    this.artifact = artifact;
    this.classifier = classifier;
    ContextOverrides.Builder settings =
        ContextOverrides.create()
            .withUserSettings(true)
            .transferListener(new RefusingCorruption())
            .configProperties(
                Map.of(
                    ConfigurationProperties.CONNECT_TIMEOUT, environment.timeoutMillis(),
                    ConfigurationProperties.REQUEST_TIMEOUT, environment.timeoutMillis()));
    if (Files.isDirectory(environment.home().resolve(".m2"))) {
      settings.withMavenUserHomeOverride(environment.home().resolve(".m2"));
    }
    environment
        .get("MAVEN_HOME", "M2_HOME")
        .map(Path::of)
        .ifPresent(settings::withMavenSystemHomeOverride);
    try {
      this.maven = new StandaloneStaticRuntime().create(settings.build());
    } catch (IllegalStateException e) {
      // The parser's message would quote the file.
      throw new Refusal(
          "Maven's settings.xml cannot be read; mvn help:effective-settings says why");
    }
  }

  /** Maven only warns of a wrong checksum. A repository that has none is accepted, as by Maven. */
  private static final class RefusingCorruption extends AbstractTransferListener {
    @Override
    public void transferCorrupted(TransferEvent event) throws TransferCancelledException {
      if (event.getException() instanceof ChecksumFailureException e && e.isRetryWorthy()) {
        throw new TransferCancelledException("the download is corrupt: " + e.getMessage());
      }
    }
  }

  @Override
  public List<String> versions() throws IOException {
    try {
      VersionRangeResult result =
          maven
              .repositorySystem()
              .resolveVersionRange(
                  maven.repositorySystemSession(),
                  new VersionRangeRequest(jar("[0,)"), maven.remoteRepositories(), ""));
      // A repository that did not answer may have a newer one.
      for (Exception failure : result.getExceptions()) {
        if (!(failure instanceof MetadataNotFoundException)) {
          throw new Refusal(reason(failure));
        }
      }
      return Lists.reverse(result.getVersions()).stream()
          .map(Object::toString)
          .filter(it -> !PRE_RELEASE.matcher(it).find())
          .toList();
    } catch (VersionRangeResolutionException e) {
      throw new Refusal(reason(e));
    }
  }

  @Override
  public String nameOf(String version) {
    return String.join(":", "maven", group, artifact, version)
        + (classifier.isEmpty() ? "" : ":" + classifier);
  }

  @Override
  public Inventory scan(String version, ScanOptions options) throws IOException {
    ArtifactRequest request = new ArtifactRequest(jar(version), maven.remoteRepositories(), "");
    try {
      File file =
          maven
              .repositorySystem()
              .resolveArtifact(maven.repositorySystemSession(), request)
              .getArtifact()
              .getFile();
      return Inventories.scan(file.toPath(), options);
    } catch (ArtifactResolutionException e) {
      if (!e.getResult().isMissing() || maven.repositorySystemSession().isOffline()) {
        throw new Refusal(reason(e));
      }
      List<String> asked = maven.remoteRepositories().stream().map(it -> it.getId()).toList();
      throw Refusal.absent("no such jar was found in " + String.join(", ", asked));
    }
  }

  private Artifact jar(String version) {
    return new DefaultArtifact(group, artifact, classifier, "jar", version);
  }

  private static String reason(Exception e) {
    return String.valueOf(e.getMessage()).replaceAll("://[^/\\s]*@", "://");
  }

  @Override
  public void close() {
    maven.close();
  }
}

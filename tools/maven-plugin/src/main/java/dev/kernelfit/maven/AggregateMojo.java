package dev.kernelfit.maven;

import com.google.common.base.Throwables;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.project.MavenProject;

/**
 * Judges all modules of a build once, with the settings of the first. Maven would run an aggregator
 * in the parent, before the modules are built, so each module notes its files and the last one
 * judges.
 */
@Mojo(
    name = "aggregate",
    defaultPhase = LifecyclePhase.VERIFY,
    requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
    threadSafe = true)
public final class AggregateMojo extends CheckMojo {
  @Parameter(defaultValue = "${mojoExecution}", readonly = true, required = true)
  private MojoExecution execution = new MojoExecution(null);

  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    for (MavenProject module : projects) {
      if (!runsIn(module)) {
        throw new MojoExecutionException(
            module.getArtifactId()
                + " does not inherit this goal. Declare it in a parent of all modules, or run mvn verify kernelfit:aggregate.");
      }
    }
    // Modules may have their own copies of this plugin's classes, so they share only Maven's and
    // Java's.
    synchronized (projects.get(0)) {
      project.setContextValue(key("artifacts"), skip ? List.of() : artifacts());
      project.setContextValue(key("judge"), skip ? null : (Callable<?>) this::judgeAll);
      if (projects.stream().anyMatch(it -> it.getContextValue(key("artifacts")) == null)) {
        getLog().info("Left to the last module.");
        return;
      }
    }
    try {
      for (MavenProject first : modules().stream().limit(1).toList()) {
        ((Callable<?>) first.getContextValue(key("judge"))).call();
      }
    } catch (Exception e) {
      Throwables.throwIfInstanceOf(e, MojoFailureException.class);
      throw new MojoExecutionException(e.getMessage(), e);
    }
  }

  private boolean runsIn(MavenProject module) {
    return execution.getSource() == MojoExecution.Source.CLI
        || Stream.ofNullable(module.getPlugin(Reactor.PLUGIN))
            .anyMatch(it -> it.getExecutionsAsMap().containsKey(execution.getExecutionId()));
  }

  private String key(String what) {
    return "kernelfit." + execution.getExecutionId() + "." + what;
  }

  private List<MavenProject> modules() {
    return projects.stream().filter(it -> it.getContextValue(key("judge")) != null).toList();
  }

  @SuppressWarnings("unchecked") // execute put them there
  private boolean judgeAll() throws MojoExecutionException, MojoFailureException {
    // A part of a build, as with -pl, may be one without GPU code.
    boolean isWhole =
        projects.stream()
                .allMatch(
                    it ->
                        it.getCollectedProjects() == null
                            || projects.containsAll(it.getCollectedProjects()))
            && !(projects.get(0).hasParent()
                && !projects.get(0).getParent().getModules().isEmpty());
    judge(
        modules(),
        modules().stream()
            .map(it -> (List<Artifact>) it.getContextValue(key("artifacts")))
            .toList(),
        isWhole);
    return true;
  }
}

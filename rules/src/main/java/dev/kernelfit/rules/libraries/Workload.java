package dev.kernelfit.rules.libraries;

import dev.kernelfit.core.Inventory;
import dev.kernelfit.rules.ContainerMode;
import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/**
 * What is run beside the inputs, and how. By default they are part of a machine that may have more.
 */
@Value.Immutable(singleton = true)
@Value.Style(jdkOnly = true, allowedClasspathAnnotations = SuppressWarnings.class)
public abstract class Workload {
  /** Returns what the project builds, which is judged too and may have no GPU code. */
  public abstract List<Inventory> artifacts();

  /** Returns the jars of others, which are judged too and cannot be rebuilt. */
  public abstract List<Inventory> dependencies();

  /** Returns folders that supply libraries, which count only where they are needed. */
  public abstract List<Inventory> libraryPath();

  /** Returns whether all these are everything but the driver and the system. */
  @Value.Default
  public boolean isSelfContained() {
    return false;
  }

  /**
   * Returns whether the library path has all that the system's loader finds, so nothing else is.
   */
  @Value.Default
  public boolean hasSystem() {
    return false;
  }

  /** Returns the programs that are started. */
  public abstract List<String> entries();

  /** Returns the names of the packages that are used. */
  public abstract List<String> packages();

  /** Returns how the machines give containers their GPUs. */
  public abstract Optional<ContainerMode> containerMode();
}

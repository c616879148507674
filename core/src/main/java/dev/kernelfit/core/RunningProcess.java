package dev.kernelfit.core;

import java.util.Map;
import org.immutables.value.Value;

/**
 * A process as it was when it was scanned. What it had loaded is in its {@link Inventory}.
 * Immutable.
 */
@Value.Immutable
@ValueStyle
public abstract class RunningProcess {
  RunningProcess() {}

  /** Starts a process whose files are the members of this location. */
  public static Builder builder(Location root) {
    return new Builder().root(root);
  }

  /** Returns its root folder: its {@code /usr/bin/app} is {@code root.member("usr/bin/app")}. */
  public abstract Location root();

  /** Returns those variables that it started with which change what loads, and no others. */
  public abstract Map<String, String> environment();

  /**
   * Builds a {@link RunningProcess}. Each of its accessors has a setter of the same name here. Not
   * thread-safe.
   */
  public static final class Builder extends ImmutableRunningProcess.Builder {
    Builder() {}
  }
}

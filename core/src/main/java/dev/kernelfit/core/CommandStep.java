package dev.kernelfit.core;

import java.util.Map;
import org.immutables.value.Value;

/** One thing that happens as a command is followed through launchers and scripts. Immutable. */
@Value.Immutable
@ValueStyle
public abstract class CommandStep {
  /** What happens. Any but the first two ends the steps. */
  public enum Kind {
    /** A program is started that only starts the next, such as a shell or {@code env}. */
    LAUNCHES,
    /** A program is started for its own sake. */
    RUNS,
    /** A file or folder is not there, or is a link that leads nowhere. */
    MISSING,
    NOT_EXECUTABLE,
    /** A script has no {@code #!} line, and no shell is there to read it. */
    NO_INTERPRETER,
    /** What happens from here on is not known. */
    NOT_FOLLOWED
  }

  CommandStep() {}

  /** Starts a step. */
  public static Builder builder(Kind kind, String subject) {
    return new Builder().kind(kind).subject(subject);
  }

  /** Returns what happens. */
  public abstract Kind kind();

  /** Returns whether the subject is a program that is started. */
  public boolean startsProgram() {
    return kind() == Kind.LAUNCHES || kind() == Kind.RUNS;
  }

  /** Returns the file's path, or the place in a script that was not followed. */
  public abstract String subject();

  /** Returns the variables that a program gets, of those that the loader and GPU runtimes read. */
  public abstract Map<String, String> environment();

  /** Returns the folder in which a program starts. */
  @Value.Default
  public String workingFolder() {
    return "/";
  }

  /** Builds a {@link CommandStep}. Each accessor has a setter of the same name. Not thread-safe. */
  public static final class Builder extends ImmutableCommandStep.Builder {
    Builder() {}
  }
}

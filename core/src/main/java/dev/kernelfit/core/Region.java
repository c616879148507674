package dev.kernelfit.core;

import java.util.List;
import org.immutables.value.Value;

/**
 * A part of a build file that sets a binary's targets, or that the compiler would reject. Lines and
 * columns count from 1, and a column is one {@code char}. Immutable.
 */
@Value.Immutable
@ValueStyle
public abstract class Region {
  Region() {}

  /** Starts a region for the binary or the {@link Unread} of this name. */
  public static Builder builder(String name) {
    return builder(Location.parse(name));
  }

  /** Starts a region for the binary or the {@link Unread} at this location. */
  public static Builder builder(Location location) {
    return new Builder().location(location);
  }

  /** Returns the location of the binary or the {@link Unread}, whose first part is the file. */
  public abstract Location location();

  /** Returns its {@link #location} as text. */
  public String name() {
    return location().toString();
  }

  /** Returns the line of its first character. */
  public abstract int startLine();

  /** Returns the column of its first character. */
  public abstract int startColumn();

  /** Returns the line on which it ends. */
  public abstract int endLine();

  /** Returns the column after its last character. */
  public abstract int endColumn();

  /** Returns the targets that it asks for, if any. */
  public abstract List<Target> targets();

  /** Builds a {@link Region}. Each of its accessors has a setter here. Not thread-safe. */
  public static final class Builder extends ImmutableRegion.Builder {
    Builder() {}
  }
}

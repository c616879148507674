package dev.kernelfit.core;

import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/**
 * Something that people install, such as {@code torch 2.11.0+cu130}, as its own metadata describes
 * it. Immutable.
 */
@Value.Immutable
@ValueStyle
public abstract class SoftwarePackage {
  /** Whose metadata describes it. Later releases may add kinds. */
  public enum Kind {
    /** A wheel, or what pip installed from one. */
    PIP,
    /** A conda package. */
    CONDA,
    /** A Debian package. */
    DPKG,
    /** An RPM package. */
    RPM,
    /** A jar, named {@code group:artifact}. */
    MAVEN,
    /** An npm package. */
    NPM
  }

  SoftwarePackage() {}

  /** Starts a package whose metadata lies here. */
  public static Builder builder(Kind kind, String name, String version, Location metadata) {
    return new Builder().kind(kind).name(name).version(version).metadata(metadata);
  }

  /** Starts a modified copy. */
  public Builder toBuilder() {
    return new Builder().from(this);
  }

  /** Returns whose metadata describes it. */
  public abstract Kind kind();

  /** Returns its name, as its metadata spells it. */
  public abstract String name();

  /** Returns its version, which is empty if its metadata gives none. */
  public abstract String version();

  /** Returns which build of that version it is: conda's build string, or Maven's classifier. */
  public abstract Optional<String> variant();

  /** Returns where its metadata lies, which tells two installations of it apart. */
  public abstract Location metadata();

  /** Returns the names of the packages that it needs. */
  public abstract List<String> dependencies();

  /**
   * Returns the names of those that it can use and does without, such as pip's extras and conda's
   * {@code constrains}.
   */
  public abstract List<String> optionalDependencies();

  /**
   * Returns true if its installer's records show that nobody asked for it, and another package
   * brought it.
   */
  @Value.Default
  public boolean isOnlyDependency() {
    return false;
  }

  /** Returns the operating system that it says it is for. */
  public abstract Optional<HostOs> os();

  /** Returns the processor that it says it is for. */
  public abstract Optional<HostCpu> cpu();

  /** Returns its name and its version. */
  @Override
  public String toString() {
    return (name() + " " + version()).strip();
  }

  /**
   * Builds a {@link SoftwarePackage}. Each of its accessors has a setter of the same name here, and
   * a list can also be extended with {@code add}. Not thread-safe.
   */
  public static final class Builder extends ImmutableSoftwarePackage.Builder {
    Builder() {}
  }
}

package dev.kernelfit.core;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.immutables.value.Value;

/**
 * What the system's loader reads of a program or a shared library: the libraries that it links to,
 * and where to look for them. Its own soname is {@link GpuBinary#libraryName}. Immutable.
 */
@Value.Immutable
@ValueStyle
public abstract class Linkage {
  Linkage() {}

  /** Starts a linkage. */
  public static Builder builder() {
    return new Builder();
  }

  /** Starts a modified copy. */
  public Builder toBuilder() {
    return new Builder().from(this);
  }

  /** Returns the libraries that are loaded with it, in the loader's order. */
  public abstract List<String> needed();

  /** Returns the DLLs that Windows loads only when one of their functions is first called. */
  public abstract List<String> delayed();

  /** Returns the {@link #needed} libraries, and then the {@link #delayed} ones. */
  public List<String> libraries() {
    return Stream.concat(needed().stream(), delayed().stream()).toList();
  }

  /** Returns the folders of its RPATH, as it spells them. */
  public abstract List<String> rpath();

  /** Returns the folders of its RUNPATH, as it spells them. */
  public abstract List<String> runpath();

  /** Returns the symbol versions that it requires, by the library that must define them. */
  public abstract Map<String, List<String>> requiredVersions();

  /** Returns the symbol versions that it defines, such as {@code GLIBC_2.34}. */
  public abstract List<String> definedVersions();

  /** Returns the path of the loader that an ELF program is started with. */
  public abstract Optional<String> interpreter();

  /**
   * Returns the functions that it imports and that are named as GPU libraries name theirs, without
   * the weak ones. The key is the library that the file names for them, or "" if it names none.
   */
  public abstract Map<String, List<String>> imports();

  /** Returns all its {@link #imports}, whatever their library. */
  public List<String> importedFunctions() {
    return imports().values().stream().flatMap(List::stream).toList();
  }

  /** Returns the functions with such names that it defines. Empty also if they were not read. */
  public abstract Set<String> exports();

  /** Returns whether the loader may leave each ELF import unbound until it is first called. */
  @Value.Default
  public boolean isLazy() {
    return false;
  }

  /**
   * Builds a {@link Linkage}. Each of its accessors has a setter of the same name here, and a list
   * can also be extended with {@code add}. Not thread-safe.
   */
  public static final class Builder extends ImmutableLinkage.Builder {
    Builder() {}
  }
}

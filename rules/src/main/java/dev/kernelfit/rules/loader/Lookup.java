package dev.kernelfit.rules.loader;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.core.Unread;
import java.util.List;
import java.util.Optional;

/**
 * One library that one file asks for, and what the loader comes up with.
 *
 * @param library the file that it gets
 * @param unread a file of that name that comes first but could not be read, so nothing is known
 */
public record Lookup(
    GpuBinary user,
    String name,
    Source source,
    Optional<GpuBinary> library,
    Optional<Unread> unread) {

  /** Where a search ended. */
  public enum Source {
    /** The process had it already. */
    LOADED,
    /** The name is a path. */
    PATH,
    RPATH,
    PROGRAM_FOLDER,
    /** The library path: the given one, then an image's LD_LIBRARY_PATH, or PATH on Windows. */
    LIBRARY_PATH,
    RUNPATH,
    LD_SO_CONF,
    DEFAULT_FOLDER,
    NOWHERE
  }

  public boolean isMissing() {
    return source == Source.NOWHERE;
  }

  /** Returns the symbol versions that the user requires and the library does not define. */
  public List<String> lackingVersions() {
    return library.map(it -> lackingVersions(user, name, it)).orElse(List.of());
  }

  /** Returns the same of any library. ld.so only warns of one that has no versions at all. */
  public static List<String> lackingVersions(GpuBinary user, String name, GpuBinary library) {
    List<String> defined = library.linkage().map(Linkage::definedVersions).orElse(List.of());
    return user.linkage().map(it -> it.requiredVersions().get(name)).orElse(List.of()).stream()
        .filter(version -> !defined.isEmpty() && !defined.contains(version))
        // An inventory in format 1 has a function of nvJitLink among its versions.
        .filter(version -> !library.linkage().orElseThrow().exports().contains(version))
        .toList();
  }
}

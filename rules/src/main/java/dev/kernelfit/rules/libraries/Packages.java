package dev.kernelfit.rules.libraries;

import com.google.common.base.Strings;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.core.wording.Words;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** What the inputs' metadata says of their files. */
public final class Packages {
  private static final Pattern SEPARATORS = Pattern.compile("[-_.]+");

  private final IdentityHashMap<GpuBinary, SoftwarePackage> owners = new IdentityHashMap<>();
  private final ListMultimap<String, SoftwarePackage> byName = ArrayListMultimap.create();
  private final Set<Location> named = new HashSet<>();
  private final Set<Location> inWorkload = new HashSet<>();

  /** Throws an {@link InvalidInputException} if no input has one of the workload's packages. */
  Packages(List<Inventory> inputs, List<String> names) {
    for (Inventory input : inputs) {
      input.packages().forEach(it -> byName.put(normal(it.name()), it));
      input
          .binaries()
          .forEach(
              file ->
                  Optional.ofNullable(input.owners().get(file.location()))
                      .ifPresent(it -> owners.put(file, it)));
    }
    Deque<SoftwarePackage> open = new ArrayDeque<>();
    names.forEach(name -> open.addAll(find(name, inputs)));
    open.forEach(it -> named.add(it.metadata()));
    while (!open.isEmpty()) {
      SoftwarePackage next = open.remove();
      if (inWorkload.add(next.metadata())) {
        next.dependencies().forEach(name -> open.addAll(byName.get(normal(name))));
      }
    }
  }

  /** A jar may be named without its group. */
  private List<SoftwarePackage> find(String name, List<Inventory> inputs) {
    List<SoftwarePackage> found =
        byName.entries().stream()
            .filter(
                it -> it.getKey().equals(normal(name)) || it.getKey().endsWith(":" + normal(name)))
            .map(Map.Entry::getValue)
            .toList();
    if (!found.isEmpty()) {
      return found;
    }
    List<String> near =
        byName.values().stream()
            .map(SoftwarePackage::name)
            .filter(it -> normal(it).contains(normal(name)))
            .distinct()
            .sorted()
            .toList();
    throw new InvalidInputException(
        "the inputs have no package "
            + name
            + inputs.stream()
                .filter(it -> !it.knowsPackages())
                .findFirst()
                .map(it -> "; " + it.name() + " was saved without its packages, so save it again")
                .orElse(near.isEmpty() ? "" : "; they have " + Words.firstOf(near, 5)));
  }

  /** Returns a name as pip compares it. */
  public static String normal(String name) {
    return SEPARATORS.matcher(name.strip().toLowerCase(Locale.ROOT)).replaceAll("-");
  }

  public Optional<SoftwarePackage> of(GpuBinary file) {
    return Optional.ofNullable(owners.get(file));
  }

  /** Returns what tells a file's package from others. Without metadata, its path may show one. */
  public Optional<String> unitOf(GpuBinary file) {
    List<String> parts = file.location().parts();
    List<String> archive = parts.subList(0, parts.size() - 1);
    return of(file)
        .map(it -> it.metadata().toString())
        .or(() -> KnownFiles.packageRootOf(file.name()))
        .or(() -> Optional.of(String.join("/", archive)).filter(it -> it.endsWith(".jar")));
  }

  /** Returns whether the workload names a package that lies in such a place. */
  boolean isAnyNamed(Predicate<Location> isThere) {
    return named.stream().anyMatch(isThere);
  }

  /** Returns whether the workload names the file's package, or one that needs it. */
  boolean isInWorkload(GpuBinary file) {
    return of(file).filter(this::isInWorkload).isPresent();
  }

  boolean isInWorkload(SoftwarePackage it) {
    return inWorkload.contains(it.metadata());
  }

  /** Returns whether nobody asked for the file's package. */
  public boolean isOnlyDependency(GpuBinary file) {
    return of(file)
        .filter(it -> named.isEmpty() ? it.isOnlyDependency() : !named.contains(it.metadata()))
        .isPresent();
  }

  /** Returns the package of this name whose record lies nearest to a file. */
  Optional<SoftwarePackage> beside(GpuBinary file, String name) {
    return byName.get(normal(name)).stream()
        .max(
            Comparator.comparingInt(
                it -> Strings.commonPrefix(it.metadata().toString(), file.name()).length()));
  }

  /**
   * Returns whether only these packages need a file's package, and nothing shows that it was asked
   * for.
   */
  boolean isOnlyFor(GpuBinary file, Set<String> users) {
    SoftwarePackage owner = owners.get(file);
    if (owner == null || named.contains(owner.metadata())) {
      return false;
    }
    List<SoftwarePackage> installed =
        byName.keySet().stream()
            .flatMap(name -> beside(file, name).stream())
            .filter(it -> it.kind() == owner.kind() && folderOf(it).equals(folderOf(owner)))
            .toList();
    List<String> needing =
        installed.stream()
            .filter(
                it ->
                    it.dependencies().stream()
                        .map(Packages::normal)
                        .anyMatch(normal(owner.name())::equals))
            .map(it -> normal(it.name()))
            .toList();
    // Some installers mark nothing, or everything, as asked for.
    return !needing.isEmpty()
        && users.containsAll(needing)
        && (isOnlyDependency(file)
            || installed.stream().noneMatch(SoftwarePackage::isOnlyDependency));
  }

  private static String folderOf(SoftwarePackage it) {
    return it.metadata().toString().replaceFirst("(?:[^/]+-info/)?[^/]+$", "");
  }

  /** Returns whether one of these declared packages would supply a library. */
  public static boolean supplies(List<String> declared, Dependency need) {
    return need.known().filter(library -> declared.stream().anyMatch(library::isIn)).isPresent();
  }
}

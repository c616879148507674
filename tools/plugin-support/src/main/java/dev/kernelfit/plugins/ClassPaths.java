package dev.kernelfit.plugins;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.gate.Gate;
import dev.kernelfit.gate.GateResult;
import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** The class paths of one module or of several, with each file scanned once. */
final class ClassPaths {
  /** Scans one file. */
  @FunctionalInterface
  interface Scan {
    List<Inventory> of(File file, String name) throws IOException;
  }

  private final List<List<ArtifactFile>> modules;
  private final Map<File, ArtifactFile> files = new LinkedHashMap<>();
  private final Map<File, List<Inventory>> scanned = new HashMap<>();

  ClassPaths(List<List<ArtifactFile>> modules, Scan scan) throws IOException {
    this.modules = modules;
    for (ArtifactFile file : Iterables.concat(modules)) {
      if (ScannedFiles.mayHoldCode(file.file().toPath())) {
        files.merge(file.file(), file, (first, later) -> first.isProvided() ? later : first);
      }
    }
    for (ArtifactFile file : files.values()) {
      scanned.put(
          file.file(),
          scan.of(file.file(), file.name()).stream().map(it -> withCoordinates(it, file)).toList());
    }
  }

  /** A scan names a jar without Maven's metadata after its file, and the build knows better. */
  private static Inventory withCoordinates(Inventory jar, ArtifactFile file) {
    UnaryOperator<SoftwarePackage> named =
        it ->
            it.metadata().equals(Location.of(file.name())) && file.artifact().matches("[^ :]+:.+")
                ? it.toBuilder().name(file.artifact()).build()
                : it;
    return jar.toBuilder()
        .packages(jar.packages().stream().map(named).toList())
        .owners(Maps.transformValues(jar.owners(), named::apply))
        .build();
  }

  /** Returns an inventory for each artifact that has such files, the project's own first. */
  List<Inventory> inventories(Predicate<ArtifactFile> isWanted) {
    Map<String, Inventory.Builder> artifacts = new LinkedHashMap<>();
    for (ArtifactFile file :
        files.values().stream().filter(isWanted).sorted(comparing(it -> !it.isOwn())).toList()) {
      Inventory.Builder variants = artifacts.computeIfAbsent(file.artifact(), Inventory::builder);
      requireNonNull(scanned.get(file.file())).forEach(variants::from);
      variants.name(file.artifact());
    }
    return artifacts.values().stream().map(Inventory.Builder::build).toList();
  }

  /**
   * Judges all files together. One module's jar must not stand in for another's, so if that passes,
   * each class path that is no part of another is judged too, and the first that fails is the
   * result.
   */
  GateResult check(Gate gate, List<Inventory> named, boolean isNarrowed) {
    GateResult all = check(gate, named, files.keySet());
    if (!all.passed() || isNarrowed || modules.size() < 2) {
      return all;
    }
    List<Set<File>> paths =
        modules.stream()
            .map(module -> module.stream().map(ArtifactFile::file).collect(toSet()))
            .distinct()
            .toList();
    return paths.stream()
        .filter(path -> paths.stream().filter(other -> other.containsAll(path)).count() == 1)
        .map(path -> check(gate, named, path))
        .filter(it -> !it.passed() && !it.foundNothingToCheck())
        .findFirst()
        .orElse(all);
  }

  private GateResult check(Gate gate, List<Inventory> named, Set<File> path) {
    return gate.withArtifacts(inventories(it -> it.isOwn() && path.contains(it.file())))
        .withDependencies(inventories(it -> !it.isOwn() && path.contains(it.file())))
        .check(named);
  }
}

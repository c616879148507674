package dev.kernelfit.parsers.metadata;

import dev.kernelfit.core.Location;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.core.paths.LinkedTree;
import dev.kernelfit.core.paths.MemberPaths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which package has which file. Here an archive is a folder like any other, so a place is one path
 * with a slash before each name.
 */
final class Owners {
  private record Claim(SoftwarePackage owner, String folder) {}

  private final Map<String, String> links = new HashMap<>();
  private final Set<String> names = new HashSet<>();
  private final Map<String, Claim> byPath = new HashMap<>();
  private final List<SoftwarePackage> packages = new ArrayList<>();

  /** Only these files will be asked about. */
  Owners(Stream<Location> files, Map<Location, String> links) {
    files.forEach(file -> file.parts().forEach(part -> names.add(Location.of(part).fileName())));
    links.forEach((link, target) -> this.links.put(path(link), target));
  }

  static String path(Location location) {
    return "/" + String.join("/", location.parts()).replace('\\', '/');
  }

  /** Returns the folder that lies this many levels above a path. */
  static String above(String path, int levels) {
    return levels == 0
        ? path
        : above(path.substring(0, Math.max(0, path.lastIndexOf('/'))), levels - 1);
  }

  /** Adds a package with these files of a folder, of which "" is all. The first claim stands. */
  void add(SoftwarePackage owner, String folder, List<String> files) {
    packages.add(owner);
    for (String file : files) {
      if (file.isEmpty()) {
        byPath.putIfAbsent(folder, new Claim(owner, folder));
      } else if (names.contains(MemberPaths.fileName(file.replace('\\', '/')))) {
        byPath.putIfAbsent(resolve(folder, file.replace('\\', '/')), new Claim(owner, folder));
      }
    }
  }

  /** dpkg lists /lib/libk.so where /lib is a link to /usr/lib. */
  private String resolve(String root, String file) {
    if (file.startsWith("../") && !root.isEmpty()) {
      return resolve(above(root, 1), file.substring("../".length()));
    }
    String folder =
        LinkedTree.ofPaths(it -> links.get(root + "/" + it))
            .resolve("", MemberPaths.folder(file))
            .orElse("");
    return root + "/" + (folder.isEmpty() ? "" : folder + "/") + MemberPaths.fileName(file);
  }

  /** Returns the package that has the file, or else the nearest folder or archive around it. */
  Optional<SoftwarePackage> of(Location file) {
    return claim(file).map(Claim::owner);
  }

  /** Returns true if a file lies in a folder of tests within its own package. */
  boolean isTestData(Location file) {
    String path = path(file);
    return KnownFiles.isOfLanguagesTests(path)
        || claim(file)
            .filter(
                it ->
                    path.startsWith(it.folder())
                        && KnownFiles.isAmongTests(path.substring(it.folder().length())))
            .isPresent();
  }

  private Optional<Claim> claim(Location file) {
    String path = path(file);
    while (!path.isEmpty() && !byPath.containsKey(path)) {
      path = above(path, 1);
    }
    return Optional.ofNullable(byPath.get(path));
  }

  List<SoftwarePackage> packages() {
    return packages;
  }
}

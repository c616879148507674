package dev.kernelfit.parsers.metadata;

import com.google.common.base.Strings;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.SoftwarePackage.Kind;
import dev.kernelfit.core.paths.MemberPaths;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Makes packages of jars. A shaded jar has the metadata of all that went into it, and some none.
 */
final class Jars {
  private static final Pattern FILE_NAME =
      Pattern.compile("(.+?)(?:-(\\d[\\w.]*(?:-(?:\\d[\\w.]*|SNAPSHOT))*)(?:-(.+))?)?\\.[jwea]ar");

  private final Owners owners;
  private final ListMultimap<String, Excerpt> byPath;

  Jars(Owners owners, ListMultimap<String, Excerpt> byPath) {
    this.owners = owners;
    this.byPath = byPath;
  }

  /** Takes each jar's pom.properties by the jar's path, and the files that want a package. */
  void add(Map<String, List<Excerpt>> described, List<Location> files) {
    Map<String, Location> jars = new LinkedHashMap<>();
    ListMultimap<String, String> members = ArrayListMultimap.create();
    for (Location file : files) {
      List<String> parts = file.parts();
      if (parts.size() > 1) {
        Location jar =
            parts.subList(1, parts.size() - 1).stream()
                .reduce(Location.of(parts.get(0)), Location::member, (a, b) -> b);
        members.put(Owners.path(jar), parts.get(parts.size() - 1));
        // A jar without metadata that came in a package is a file of that package.
        if (jar.fileName().endsWith("ar")
            && FILE_NAME.matcher(jar.fileName()).matches()
            && owners.of(jar).isEmpty()) {
          jars.put(Owners.path(jar), jar);
        }
      }
    }
    for (String jar : Sets.union(described.keySet(), jars.keySet())) {
      List<Excerpt> poms =
          described.getOrDefault(jar, List.of()).stream()
              .filter(it -> !it.get("artifactId").isEmpty())
              .toList();
      add(jar, Optional.ofNullable(jars.get(jar)), poms, members.get(jar));
    }
  }

  private void add(
      String jar, Optional<Location> location, List<Excerpt> poms, List<String> members) {
    String file = MemberPaths.fileName(jar);
    Optional<Excerpt> main =
        longest(poms, it -> file.startsWith(it.get("artifactId") + "-" + it.get("version")))
            .or(() -> longest(poms, it -> file.startsWith(it.get("artifactId"))))
            .or(() -> longest(poms, it -> poms.size() == 1));
    Optional<SoftwarePackage.Builder> own =
        main.map(it -> described(it, file)).or(() -> location.map(Jars::named));
    List<Excerpt> shaded = poms.stream().filter(it -> !main.equals(Optional.of(it))).toList();
    String ownWord = main.map(it -> it.get("artifactId")).orElse(file).split("[-_.]", -1)[0];
    // Nothing records where a shaded file came from, but its path mostly has the artifact's name.
    ListMultimap<Excerpt, String> brought = ArrayListMultimap.create();
    for (String member : members) {
      longest(
              shaded,
              it ->
                  !member.contains(ownWord)
                      && member.contains(it.get("artifactId").split("_", -1)[0]))
          .ifPresent(it -> brought.put(it, member));
    }
    shaded.forEach(it -> owners.add(described(it, "").build(), jar, brought.get(it)));
    own.map(SoftwarePackage.Builder::build)
        .ifPresent(
            it ->
                owners.add(
                    it.toBuilder()
                        .dependencies(
                            Stream.concat(
                                    it.dependencies().stream(), shaded.stream().map(Jars::name))
                                .distinct()
                                .toList())
                        .build(),
                    jar,
                    List.of("")));
  }

  private static Optional<Excerpt> longest(List<Excerpt> poms, Predicate<Excerpt> fits) {
    return poms.stream()
        .filter(fits)
        .max(Comparator.comparing(it -> it.get("artifactId").length()));
  }

  private SoftwarePackage.Builder described(Excerpt pom, String file) {
    SoftwarePackage.Builder it =
        SoftwarePackage.builder(Kind.MAVEN, name(pom), pom.get("version"), pom.location());
    String start = pom.get("artifactId") + "-" + pom.get("version") + "-";
    if (file.startsWith(start) && file.lastIndexOf('.') > start.length()) {
      it.variant(file.substring(start.length(), file.lastIndexOf('.')));
    }
    for (Excerpt need : byPath.get(Owners.above(Owners.path(pom.location()), 1) + "/pom.xml")) {
      String name =
          name(need)
              .replace("${project.groupId}", pom.get("groupId"))
              .replace("${project.artifactId}", pom.get("artifactId"));
      if (need.get("optional").equals("true")) {
        it.addOptionalDependencies(name);
      } else if (!need.get("scope").equals("test")) {
        it.addDependencies(name);
      }
    }
    return it;
  }

  private static SoftwarePackage.Builder named(Location jar) {
    MatchResult name = FILE_NAME.matcher(jar.fileName()).results().findFirst().orElseThrow();
    return SoftwarePackage.builder(
            Kind.MAVEN, name.group(1), Strings.nullToEmpty(name.group(2)), jar)
        .variant(Optional.ofNullable(name.group(3)));
  }

  private static String name(Excerpt pom) {
    return pom.get("groupId") + ":" + pom.get("artifactId");
  }
}

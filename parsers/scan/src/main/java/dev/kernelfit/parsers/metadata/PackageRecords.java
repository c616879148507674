package dev.kernelfit.parsers.metadata;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.SoftwarePackage.Kind;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.paths.MemberPaths;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes packages of a scan's excerpts, and gives each file its own. */
public final class PackageRecords {
  private static final Pattern NAME =
      Pattern.compile("\\s*(?:[^\\[]*::)?([\\w.+-]*).*", Pattern.DOTALL);
  private static final Pattern CONDA_URL =
      Pattern.compile(".*/([^/]+)-[^-/]+-[^-/]+\\.(?:conda|tar\\.bz2)(?:#.*)?");
  private static final Pattern EXTRA = Pattern.compile(";.*\\bextra\\b");
  private static final Pattern SEPARATORS = Pattern.compile("[-_.]+");
  private static final Pattern DEBIAN_LIST = Pattern.compile("[,|]");
  private static final Set<Kind> REPACKAGERS = Set.of(Kind.CONDA, Kind.DPKG, Kind.RPM);

  // In the spellings of wheels' tags, conda's subdirs, dpkg, RPM and npm.
  private static final Map<HostOs, Pattern> SYSTEMS =
      Map.of(
          HostOs.LINUX, Pattern.compile(".*linux.*"),
          HostOs.WINDOWS, Pattern.compile("win.*"),
          HostOs.MACOS, Pattern.compile("(macos|osx|darwin).*"));
  private static final Map<HostCpu, Pattern> PROCESSORS =
      Map.of(
          HostCpu.X86_64, Pattern.compile(".*(x86_64|amd64|x64|-64)"),
          HostCpu.AARCH64, Pattern.compile(".*(aarch64|arm64)"),
          HostCpu.X86, Pattern.compile(".*(i[36]86|ia32|-32)|win32"),
          HostCpu.ARM, Pattern.compile(".*arm(hf|el|v\\d\\w*)?"),
          HostCpu.PPC64LE, Pattern.compile(".*ppc64(le|el)"),
          HostCpu.RISCV64, Pattern.compile(".*riscv64"));

  private final ListMultimap<Metadata, Excerpt> byKind;
  private final ListMultimap<String, Excerpt> byPath;
  private final Owners owners;

  private PackageRecords(List<Excerpt> excerpts, Owners owners) {
    this.byKind = Multimaps.index(excerpts, Excerpt::kind);
    this.byPath = Multimaps.index(excerpts, it -> Owners.path(it.location()));
    this.owners = owners;
  }

  /** Returns the inventory with its packages, whose test data is harmless. */
  public static Inventory addTo(Inventory inventory, List<Excerpt> excerpts) {
    List<Location> files =
        Stream.concat(
                inventory.binaries().stream().map(GpuBinary::location),
                inventory.unread().stream().map(Unread::location))
            .distinct()
            .toList();
    Owners owners =
        new Owners(
            Stream.concat(files.stream(), excerpts.stream().map(Excerpt::location)),
            inventory.linkTargets());
    PackageRecords records = new PackageRecords(excerpts, owners);
    records.inFolders(Metadata.CONDA, 1).forEach(records::conda);
    records.inFolders(Metadata.DPKG, 1).forEach(records::dpkg);
    records.byKind.get(Metadata.RPM).forEach(records::rpm);
    records.inFolders(Metadata.PIP, 2).forEach(records::pip);
    records.byKind.get(Metadata.NPM).forEach(records::npm);
    new Jars(owners, records.byPath).add(records.inFolders(Metadata.MAVEN, 5), files);
    Inventory.Builder result = inventory.toBuilder().packages(owners.packages());
    files.forEach(file -> owners.of(file).ifPresent(it -> result.putOwners(file, it)));
    return result.unread(records.withTestDataExcused(inventory.unread())).build();
  }

  /** Test suites ship archives that are odd or damaged on purpose. */
  private List<Unread> withTestDataExcused(List<Unread> unread) {
    List<Excerpt> tests =
        byKind.get(Metadata.ODD_ARCHIVE).stream()
            .filter(it -> owners.isTestData(it.location()))
            .toList();
    return unread.stream()
        .map(
            it ->
                tests.stream().anyMatch(test -> test.marks(it.location()))
                    ? Unread.of(it.location(), Unread.Kind.HARMLESS, it.reason())
                    : it)
        .toList();
  }

  private Map<String, List<Excerpt>> inFolders(Metadata kind, int levels) {
    return Multimaps.asMap(
        Multimaps.index(byKind.get(kind), it -> Owners.above(Owners.path(it.location()), levels)));
  }

  private void conda(String folder, List<Excerpt> records) {
    boolean isInstalled = folder.endsWith("/conda-meta");
    // A .conda file has its info in one archive, and its files in another.
    String root = Owners.above(folder, folder.matches(".*/info-[^/]+\\.tar\\.zst/info") ? 2 : 1);
    List<String> asked =
        names(
            at(folder + "/history", Formats.LINES).stream()
                .map(it -> CONDA_URL.matcher(it).replaceFirst("$1")));
    Set<String> needed =
        Set.copyOf(names(records.stream().flatMap(it -> it.all("depends").stream())));
    for (Excerpt it : records) {
      String name = it.get("name");
      if (!name.isEmpty() && !it.get("build").isEmpty()) {
        owners.add(
            forPlatform(
                    SoftwarePackage.builder(Kind.CONDA, name, it.get("version"), it.location()),
                    it.all("subdir"),
                    it.all("subdir"))
                .variant(it.get("build"))
                .dependencies(names(it.all("depends").stream()))
                .optionalDependencies(names(it.all("constrains").stream()))
                .isOnlyDependency(
                    !asked.isEmpty()
                        && asked.stream().noneMatch(name::equalsIgnoreCase)
                        && needed.contains(name))
                .build(),
            root,
            isInstalled ? it.all(Formats.FILES) : List.of(""));
      }
    }
  }

  private void dpkg(String folder, List<Excerpt> records) {
    boolean isInstalled = folder.endsWith("/lib/dpkg");
    if (!isInstalled && !MemberPaths.fileName(folder).startsWith("control.tar")) {
      return;
    }
    Set<String> automatic =
        byPath.get(Owners.above(folder, 1) + "/apt/extended_states").stream()
            .filter(it -> it.get("Auto-Installed").equals("1"))
            .map(it -> it.get("Package"))
            .collect(Collectors.toSet());
    List<Excerpt> present =
        records.stream()
            .filter(
                it ->
                    !it.get("Package").isEmpty()
                        && !it.get("Status").matches(".* (not-installed|config-files)"))
            .toList();
    ListMultimap<String, String> providers = ArrayListMultimap.create();
    present.forEach(
        it -> related(it, "Provides").forEach(name -> providers.put(name, it.get("Package"))));
    for (Excerpt it : present) {
      String name = it.get("Package");
      Optional<Excerpt> list =
          Stream.of(name + ":" + it.get("Architecture"), name)
              .flatMap(file -> byPath.get(folder + "/info/" + file + ".list").stream())
              .findFirst();
      if (isInstalled && list.isEmpty()) {
        continue;
      }
      List<String> needs = related(it, "Pre-Depends", "Depends");
      owners.add(
          forPlatform(
                  SoftwarePackage.builder(
                      Kind.DPKG, name, it.get("Version"), list.orElse(it).location()),
                  List.of("linux"),
                  it.all("Architecture"))
              .dependencies(
                  Stream.concat(
                          needs.stream(),
                          needs.stream().flatMap(need -> providers.get(need).stream()))
                      .distinct()
                      .toList())
              .optionalDependencies(related(it, "Recommends", "Suggests"))
              .isOnlyDependency(automatic.contains(name))
              .build(),
          Owners.above(folder, isInstalled ? 3 : 1),
          list.map(
                  files ->
                      files.all(Formats.FILES).stream().filter(file -> !file.isEmpty()).toList())
              .orElse(List.of("")));
    }
  }

  private static List<String> related(Excerpt record, String... fields) {
    return names(Stream.of(fields).map(record::get).flatMap(DEBIAN_LIST::splitAsStream));
  }

  private void rpm(Excerpt it) {
    // The rest are files, sonames and other capabilities.
    Function<String, List<String>> packages =
        field -> names(it.all(field).stream().filter(name -> !name.contains("(")));
    owners.add(
        forPlatform(
                SoftwarePackage.builder(
                    Kind.RPM,
                    it.get("name"),
                    it.get("version") + "-" + it.get("release"),
                    it.location()),
                it.all("os"),
                it.all("arch"))
            .dependencies(packages.apply("requires"))
            .addAllOptionalDependencies(packages.apply("recommends"))
            .addAllOptionalDependencies(packages.apply("suggests"))
            .build(),
        Owners.path(it.location()),
        List.of(""));
  }

  private void pip(String root, List<Excerpt> stanzas) {
    // What conda or the system installed is theirs, under their name.
    Map<String, String> renamed = new HashMap<>();
    Map<String, Excerpt> byFolder = new LinkedHashMap<>();
    for (Excerpt it : stanzas) {
      Optional<SoftwarePackage> other =
          owners.of(it.location()).filter(owner -> REPACKAGERS.contains(owner.kind()));
      other.ifPresent(owner -> renamed.put(normal(it.get("Name")), owner.name()));
      if (other.isEmpty() && !it.get("Name").isEmpty()) {
        // The description, which follows, may look like more stanzas.
        byFolder.putIfAbsent(Owners.above(Owners.path(it.location()), 1), it);
      }
    }
    // Old releases of pip, and some other installers, mark nothing as requested.
    Set<List<String>> marking =
        byFolder.keySet().stream()
            .filter(it -> byPath.containsKey(it + "/REQUESTED"))
            .map(it -> at(it + "/INSTALLER", Formats.LINES))
            .collect(Collectors.toSet());
    Set<String> needed =
        names(byFolder.values().stream().flatMap(it -> it.all("Requires-Dist").stream())).stream()
            .map(PackageRecords::normal)
            .collect(Collectors.toSet());
    byFolder.forEach(
        (folder, it) -> {
          Function<Boolean, List<String>> requirements =
              isExtra ->
                  names(
                          it.all("Requires-Dist").stream()
                              .filter(line -> EXTRA.matcher(line).find() == isExtra))
                      .stream()
                      .map(name -> renamed.getOrDefault(normal(name), name))
                      .toList();
          List<String> platforms =
              at(folder + "/WHEEL", "Tag").stream()
                  .map(tag -> tag.substring(tag.lastIndexOf('-') + 1))
                  .toList();
          owners.add(
              forPlatform(
                      SoftwarePackage.builder(
                          Kind.PIP, it.get("Name"), it.get("Version"), it.location()),
                      platforms,
                      platforms)
                  .dependencies(requirements.apply(false))
                  .optionalDependencies(requirements.apply(true))
                  .isOnlyDependency(
                      !byPath.containsKey(folder + "/REQUESTED")
                          && marking.contains(at(folder + "/INSTALLER", Formats.LINES))
                          && needed.contains(normal(it.get("Name"))))
                  .build(),
              root,
              root.endsWith(".whl")
                  ? List.of("")
                  : at(folder + "/RECORD", Formats.FILES).stream()
                      .filter(file -> !file.isEmpty())
                      .toList());
        });
  }

  private void npm(Excerpt it) {
    if (!it.get("name").isEmpty() && !it.get("private").equals("true")) {
      List<String> optional = it.all("optionalDependencies");
      owners.add(
          forPlatform(
                  SoftwarePackage.builder(
                      Kind.NPM, it.get("name"), it.get("version"), it.location()),
                  it.all("os"),
                  it.all("cpu"))
              .dependencies(
                  it.all("dependencies").stream().filter(name -> !optional.contains(name)).toList())
              .addAllOptionalDependencies(optional)
              .addAllOptionalDependencies(it.all("peerDependencies"))
              .build(),
          Owners.above(Owners.path(it.location()), 1),
          List.of(""));
    }
  }

  private List<String> at(String path, String field) {
    return byPath.get(path).stream().flatMap(it -> it.all(field).stream()).toList();
  }

  /** Returns the names that requirements start with, such as "conda-forge::numpy >=2". */
  private static List<String> names(Stream<String> requirements) {
    return requirements
        .map(it -> NAME.matcher(it).replaceFirst("$1"))
        .filter(it -> !it.isEmpty())
        .distinct()
        .toList();
  }

  private static String normal(String name) {
    return SEPARATORS.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("-");
  }

  private static SoftwarePackage.Builder forPlatform(
      SoftwarePackage.Builder builder, List<String> systems, List<String> processors) {
    return builder.os(common(SYSTEMS, systems)).cpu(common(PROCESSORS, processors));
  }

  /** Returns what all these words stand for. npm writes "!win32" for any other system. */
  private static <T> Optional<T> common(Map<T, Pattern> table, List<String> words) {
    return table.entrySet().stream()
        .filter(
            row ->
                !words.isEmpty()
                    && words.stream()
                        .allMatch(
                            it -> !it.startsWith("!") && row.getValue().matcher(it).matches()))
        .map(Map.Entry::getKey)
        .findFirst();
  }
}

package dev.kernelfit.rules.libraries;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import dev.kernelfit.core.CommandStep;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.facts.GpuLibrary;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.core.facts.LibraryName;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.Reason;
import dev.kernelfit.rules.libraries.DeclaredNeeds.Declared;
import dev.kernelfit.rules.libraries.DeclaredNeeds.Kind;
import dev.kernelfit.rules.libraries.Dependency.State;
import dev.kernelfit.rules.loader.Loader;
import dev.kernelfit.rules.loader.Loading;
import dev.kernelfit.rules.loader.Lookup;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds what files ask for. What a program loads is found in the loader's order. For any other file
 * a fitting library may be anywhere, since Python and JavaCPP load libraries by path first.
 */
final class Resolver {
  private static final Pattern JAR = Pattern.compile("(?is).*\\.[jwe]ar");

  private final DeclaredNeeds declared = new DeclaredNeeds();
  private final Loader loader;
  private final Set<GpuBinary> libraryPath = Sets.newIdentityHashSet();
  private final Optional<ContainerImage> image;
  private final boolean isSelfContained;
  private final boolean hasSystem;
  private final boolean bringsSystem;
  private final Map<String, List<GpuBinary>> byStem = new HashMap<>();
  private final IdentityHashMap<GpuBinary, CommandStep> steps = new IdentityHashMap<>();
  private final List<Unread> unread = new ArrayList<>();
  private final IdentityHashMap<GpuBinary, List<Dependency>> dependencies = new IdentityHashMap<>();

  /** An image is taken to have the library path mounted. */
  Resolver(
      Loader loader, List<Inventory> inputs, Workload workload, Optional<ContainerImage> image) {
    this.loader = loader;
    this.image = image;
    this.hasSystem = workload.hasSystem();
    this.bringsSystem = image.filter(it -> bringsSystem(it, inputs)).isPresent();
    this.isSelfContained = workload.isSelfContained() || image.isPresent();
    workload.libraryPath().forEach(folder -> libraryPath.addAll(folder.binaries()));
    for (Inventory inventory : Iterables.concat(inputs, workload.libraryPath())) {
      for (GpuBinary file : inventory.binaries()) {
        DeclaredNeeds.nameOf(file)
            .ifPresent(
                it -> byStem.computeIfAbsent(it.stem(), stem -> new ArrayList<>()).add(file));
      }
      boolean isMounted = workload.libraryPath().contains(inventory);
      inventory.unread().stream()
          .filter(it -> it.kind() != Unread.Kind.HARMLESS)
          .filter(it -> isMounted || loader.imageAt(it.location()).equals(image))
          .forEach(unread::add);
    }
  }

  /**
   * An image with neither a command nor a program only carries files, and of one in format 1 too
   * little is known.
   */
  private boolean bringsSystem(ContainerImage image, List<Inventory> inputs) {
    return image.command().isEmpty()
        ? inputs.stream()
            .flatMap(it -> it.binaries().stream())
            .anyMatch(it -> isProgram(it) && loader.imageOf(it).equals(Optional.of(image)))
        : !image.steps().isEmpty();
  }

  private static boolean isProgram(GpuBinary file) {
    return file.linkage().flatMap(Linkage::interpreter).isPresent();
  }

  /** Returns whether no system but the inputs can supply this library. */
  private boolean mustBeHere(GpuBinary user, String name) {
    return hasSystem
        || (bringsSystem
            && user.os().equals(Optional.of(HostOs.LINUX))
            && !KnownFiles.isOfHost(name));
  }

  /**
   * Returns whether this is a program of a self-contained folder, which lacks a library that is
   * none of the system's.
   */
  boolean lacksOwnLibrary(GpuBinary file) {
    return isSelfContained
        && image.isEmpty()
        && isProgram(file)
        && of(file).stream()
            .anyMatch(it -> it.state() == State.MISSING && isUnversioned(it.name()));
  }

  /** Returns what keeps a step of the image's command from starting, by the file that needs it. */
  ListMultimap<GpuBinary, Dependency> missing(GpuBinary program, CommandStep step) {
    Loading loading = loader.start(program, Optional.of(step));
    ListMultimap<GpuBinary, Dependency> all = LinkedListMultimap.create();
    loading
        .lookups()
        .forEach(it -> all.put(it.user(), inOrder(loading, it, declared.link(it.name()))));
    all.values().removeIf(it -> it.state() != State.MISSING);
    return all;
  }

  boolean isSelfContained() {
    return isSelfContained;
  }

  /** Returns whether a file needs or holds a GPU vendor's library, or lacks a framework's. */
  boolean isBinding(GpuBinary file) {
    return file.runtime().isPresent()
        || declared.of(file).stream()
            .flatMap(need -> need.known().stream())
            .filter(library -> !library.isFromDriver() || library.isCudaDriver())
            .anyMatch(
                library ->
                    library.vendor().isPresent()
                        || of(file).stream().anyMatch(it -> it.state() == State.MISSING));
  }

  /** Returns a file's dependencies: those of {@link #start} if a program loads it. */
  List<Dependency> of(GpuBinary file) {
    return dependencies.computeIfAbsent(
        file,
        user -> declared.of(user).stream().flatMap(it -> anywhere(user, it).stream()).toList());
  }

  /**
   * Returns whether a program's links tell all: they lead to GPU code, or it cannot start. From now
   * on it starts as in this step.
   */
  boolean isJudgedByLinks(GpuBinary program, CommandStep step) {
    steps.put(program, step);
    return !missing(program, step).isEmpty()
        || start(program).stream().anyMatch(it -> it.mayHaveGpuCode() || isBinding(it));
  }

  /** Resolves a program as the loader would, and returns all that it loads. */
  List<GpuBinary> start(GpuBinary program) {
    Loading loading =
        steps.containsKey(program)
            ? loader.start(program, Optional.of(steps.get(program)))
            : loader.start(program);
    IdentityHashMap<GpuBinary, List<Dependency>> opened = new IdentityHashMap<>();
    List<GpuBinary> loaded = loading.loaded();
    for (int i = 0; i < loaded.size(); i++) {
      GpuBinary user = loaded.get(i);
      opened.put(user, new ArrayList<>());
      for (Declared need : declared.of(user)) {
        if (need.kind() != Kind.LINKED) {
          open(loading, user, need).ifPresent(opened.get(user)::add);
          loaded = loading.loaded();
        }
      }
    }
    IdentityHashMap<GpuBinary, List<Dependency>> found = new IdentityHashMap<>();
    loaded.forEach(user -> found.put(user, new ArrayList<>()));
    for (Lookup lookup : loading.lookups()) {
      requireNonNull(found.get(lookup.user()))
          .add(inOrder(loading, lookup, declared.link(lookup.name())));
    }
    opened.forEach((user, parts) -> requireNonNull(found.get(user)).addAll(parts));
    // A library of several programs has to load in each.
    found.forEach(
        (user, needs) ->
            dependencies.merge(
                user,
                needs,
                (earlier, later) ->
                    Stream.concat(earlier.stream(), later.stream()).distinct().toList()));
    return loaded;
  }

  /**
   * Libraries look for their parts beside themselves, and a plug-in's folder is a build setting.
   */
  private Optional<Dependency> open(Loading loading, GpuBinary user, Declared need) {
    Optional<GpuBinary> candidate = candidates(user, need.name()).stream().findFirst();
    String name =
        need.name().contains(DeclaredNeeds.ANY)
            ? candidate.flatMap(GpuBinary::libraryName).orElse(need.name())
            : need.name();
    Lookup lookup = loading.open(user, name);
    if (lookup.isMissing()) {
      lookup = loading.open(user, "$ORIGIN/" + name);
    }
    if (lookup.isMissing() && need.kind() == Kind.PLUGIN) {
      candidate.ifPresent(plugin -> loading.open(user, pathOf(plugin)));
      return candidate.map(plugin -> found(need, plugin));
    }
    return Optional.of(inOrder(loading, lookup, need));
  }

  private static String pathOf(GpuBinary file) {
    List<String> parts = file.location().parts();
    return (parts.size() > 1 ? "/" : "") + parts.get(parts.size() - 1).replace('\\', '/');
  }

  private Dependency inOrder(Loading loading, Lookup lookup, Declared need) {
    GpuBinary user = lookup.user();
    if (isFromDriver(need) && !(hasSystem && lookup.isMissing())) {
      return unfound(need, State.DRIVER, Optional.empty());
    }
    if (lookup.library().isPresent()) {
      GpuBinary library = lookup.library().get();
      return flaw(user, need, library, loading::loaded)
          .filter(it -> loading.checksVersions() || it.kind() != Reason.LACKS_VERSION)
          .map(
              it ->
                  unfound(
                      need,
                      State.MISSING,
                      Optional.of(Reason.LOADER_TAKES_FLAWED.of(library.location(), it))))
          .orElseGet(() -> found(need, library));
    }
    if (lookup.unread().isPresent()) {
      return unread(need, lookup.unread().get());
    }
    Optional<GpuBinary> astray = candidates(user, need.name()).stream().findFirst();
    boolean matters =
        mustBeHere(user, need.name())
            || need.known().isPresent()
            || astray.filter(this::leadsToGpu).isPresent()
            || isApplicationsOwn(need.name());
    return matters
        ? absent(
            need,
            astray
                .map(
                    it ->
                        (loading.awaitsLdconfig(it)
                                ? Reason.NOT_IN_LOADER_CACHE
                                : Reason.OFF_THE_PATH)
                            .of(it.location()))
                .or(() -> nearMiss(user, need.name())))
        : unfound(need, State.SYSTEM, Optional.empty());
  }

  /** An image brings all but the driver. Elsewhere, a system's libraries have a version. */
  private boolean isApplicationsOwn(String name) {
    return isSelfContained
        && (isUnversioned(name)
            || (name.contains(".so.") && !KnownFiles.isOfSystem(name) && image.isPresent()));
  }

  /** Returns whether a name lacks the version that a system's library would have. */
  static boolean isUnversioned(String name) {
    return name.endsWith(".so") && !KnownFiles.isOfSystem(name);
  }

  private Optional<Dependency> anywhere(GpuBinary user, Declared need) {
    if (isFromDriver(need)) {
      return Optional.of(unfound(need, State.DRIVER, Optional.empty()));
    }
    List<GpuBinary> candidates = candidates(user, need.name());
    for (GpuBinary library : candidates) {
      if (flaw(user, need, library, () -> withAllItLinksTo(user)).isEmpty()) {
        return Optional.of(found(need, library));
      }
    }
    if (need.kind() == Kind.PLUGIN) {
      return Optional.empty();
    }
    // The system's libbfd-2.42.so has its version elsewhere in its name.
    boolean isOwn =
        isProgram(user)
            && isSelfContained
            && isUnversioned(need.name())
            && CharMatcher.inRange('0', '9').matchesNoneOf(need.name());
    // An old copy of a system's library says nothing of the machine's.
    if (need.known().isEmpty() && !mustBeHere(user, need.name()) && !isOwn) {
      return Optional.of(unfound(need, State.SYSTEM, Optional.empty()));
    }
    if (!candidates.isEmpty()) {
      GpuBinary library = candidates.get(0);
      Detail flaw = flaw(user, need, library, () -> withAllItLinksTo(user)).orElseThrow();
      // The machine's own copy does not help a file whose search paths lead to this one.
      return Optional.of(
          loader.start(user).lookups().stream()
                  .anyMatch(it -> it.library().equals(Optional.of(library)))
              ? unfound(
                  need,
                  State.MISSING,
                  Optional.of(Reason.LOADER_TAKES_FLAWED.of(library.location(), flaw)))
              : absent(need, Optional.of(Reason.ONLY_FLAWED.of(library.location(), flaw))));
    }
    return unread.stream()
        .filter(it -> mayBe(it, need.name()))
        .findFirst()
        .map(it -> unread(need, it))
        .or(() -> Optional.of(absent(need, nearMiss(user, need.name()))));
  }

  private static boolean mayBe(Unread file, String name) {
    String fileName = file.location().fileName();
    return fileName.equalsIgnoreCase(name) || fileName.startsWith(name + ".");
  }

  private List<GpuBinary> candidates(GpuBinary user, String name) {
    int any = name.indexOf(DeclaredNeeds.ANY);
    List<GpuBinary> all =
        any < 0 ? loader.anywhere(user, name, imageAround(user)) : versionsOf(user, name, any);
    return all.stream()
        .filter(it -> !KnownFiles.isStub(it.name()) && !isPacked(it, user))
        .filter(it -> isWithinReach(user, it))
        .toList();
  }

  private boolean isWithinReach(GpuBinary user, GpuBinary library) {
    return loader.imageOf(library).equals(imageAround(user)) || libraryPath.contains(library);
  }

  /** A library that is mounted into an image finds that image's files. */
  private Optional<ContainerImage> imageAround(GpuBinary user) {
    return loader.imageOf(user).or(() -> image);
  }

  /** Images keep the packages of their installers. Only from a jar is a library taken as needed. */
  private boolean isPacked(GpuBinary library, GpuBinary user) {
    List<String> archives = archivesInImage(library);
    return !archives.isEmpty()
        && !JAR.matcher(archives.get(0)).matches()
        && archivesInImage(user).isEmpty();
  }

  private List<String> archivesInImage(GpuBinary file) {
    List<String> parts = file.location().parts();
    return loader
        .imageOf(file)
        .map(image -> parts.subList(image.root().parts().size(), parts.size() - 1))
        .orElse(List.of());
  }

  private List<GpuBinary> versionsOf(GpuBinary user, String pattern, int any) {
    String start = pattern.substring(0, any).replaceFirst(".*(?:\\.so\\.|64_)", "");
    return namesakes(user, pattern.replace(DeclaredNeeds.ANY, "0")).stream()
        .filter(it -> isForSameHost(user, it))
        .filter(
            it ->
                (Words.joined(".", DeclaredNeeds.nameOf(it).orElseThrow().version()) + ".")
                    .startsWith(start))
        .toList();
  }

  /** Returns the libraries of the same name in any version, for any processor. */
  private List<GpuBinary> namesakes(GpuBinary user, String name) {
    return LibraryName.parse(name).map(it -> byStem.get(it.stem())).orElse(List.of()).stream()
        .filter(it -> it.os().equals(user.os()) && isWithinReach(user, it))
        .toList();
  }

  private static boolean isForSameHost(GpuBinary user, GpuBinary library) {
    return library.os().equals(user.os()) && library.cpu().equals(user.cpu());
  }

  private Optional<Detail> nearMiss(GpuBinary user, String name) {
    Optional<Integer> major = LibraryName.parse(name).flatMap(LibraryName::major);
    for (GpuBinary other : namesakes(user, name.replace(DeclaredNeeds.ANY, "0"))) {
      String soname = other.libraryName().orElse(other.location().fileName());
      if (!isForSameHost(user, other)) {
        return Optional.of(Reason.FOR_OTHER_PROCESSOR.of(other.location()));
      } else if (KnownFiles.isStub(other.name())) {
        return Optional.of(Reason.ONLY_A_STUB.of(other.location()));
      } else if (isPacked(other, user)) {
        return Optional.of(Reason.STILL_PACKED.of(other.location()));
      }
      boolean isOtherMajor = !DeclaredNeeds.nameOf(other).orElseThrow().major().equals(major);
      if (!soname.equalsIgnoreCase(name)) {
        return Optional.of(
            (isOtherMajor ? Reason.OTHER_MAJOR_VERSION : Reason.OTHER_VERSION).of(soname, name));
      }
    }
    return Optional.empty();
  }

  /** Returns why a library of the right name does not do for this user. */
  private static Optional<Detail> flaw(
      GpuBinary user, Declared need, GpuBinary library, Supplier<List<GpuBinary>> loaded) {
    List<String> versions = Lookup.lackingVersions(user, need.name(), library);
    if (!versions.isEmpty()) {
      return Optional.of(Reason.LACKS_VERSION.of(versions));
    } else if (need.known().flatMap(GpuLibrary::vendor).isEmpty()) {
      return Optional.empty();
    } else if (KnownFiles.isStub(library.name())) {
      return Optional.of(Reason.IS_A_STUB.of());
    }
    return Optional.of(Imports.lacking(user, need.name(), library, loaded))
        .filter(functions -> !functions.isEmpty())
        .map(
            it ->
                Reason.LACKS_FUNCTION.of(
                    Words.firstOf(it, Imports.MOST_NAMED), Imports.whenCalled(user, need.name())));
  }

  private boolean leadsToGpu(GpuBinary library) {
    return withAllItLinksTo(library).stream()
        .anyMatch(
            file ->
                file.mayHaveGpuCode()
                    || declared.of(file).stream().anyMatch(it -> it.known().isPresent()));
  }

  private List<GpuBinary> withAllItLinksTo(GpuBinary first) {
    Set<GpuBinary> seen = Sets.newIdentityHashSet();
    List<GpuBinary> files = new ArrayList<>(List.of(first));
    for (int i = 0; i < files.size(); i++) {
      GpuBinary file = files.get(i);
      declared.of(file).stream()
          .flatMap(need -> candidates(file, need.name()).stream().limit(1))
          .filter(seen::add)
          .forEach(files::add);
    }
    return files;
  }

  private static boolean isFromDriver(Declared need) {
    return need.known().filter(GpuLibrary::isFromDriver).isPresent();
  }

  private Dependency absent(Declared need, Optional<Detail> remark) {
    return unfound(need, isSelfContained ? State.MISSING : State.ELSEWHERE, remark);
  }

  private static Dependency found(Declared need, GpuBinary library) {
    return new Dependency(
        need.name(),
        need.kind(),
        need.known(),
        State.FOUND,
        Optional.of(library),
        Optional.empty(),
        Optional.empty());
  }

  private static Dependency unread(Declared need, Unread file) {
    return new Dependency(
        need.name(),
        need.kind(),
        need.known(),
        State.UNREAD,
        Optional.empty(),
        Optional.of(file),
        Optional.empty());
  }

  private static Dependency unfound(Declared need, State state, Optional<Detail> remark) {
    return new Dependency(
        need.name(), need.kind(), need.known(), state, Optional.empty(), Optional.empty(), remark);
  }
}

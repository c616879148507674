package dev.kernelfit.rules.loader;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.rules.loader.Lookup.Source;
import dev.kernelfit.rules.loader.SearchPaths.User;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * One process: a program, and all that it has loaded, breadth first as in ld.so. It goes on past a
 * missing library, as ldd does, and includes Windows's delayed imports. Not thread-safe.
 */
public final class Loading {
  private final SearchPaths paths;
  private final boolean isWindows;
  private final List<User> users = new ArrayList<>();
  private final IdentityHashMap<GpuBinary, User> byBinary = new IdentityHashMap<>();
  private final Map<String, GpuBinary> byName = new HashMap<>();

  private final List<Lookup> links = new ArrayList<>();
  private int linked;

  Loading(SearchPaths paths, GpuBinary program, Node folder) {
    this.paths = paths;
    this.isWindows = SearchPaths.isWindows(program);
    add(paths.user(program, folder, List.of()));
    User first = users.get(0);
    paths.interpreter.ifPresent(it -> links.add(load(first, it)));
    // The loader only warns of a library that it cannot preload.
    paths.preloads.stream()
        .map(it -> search(first, it))
        .filter(it -> !it.isMissing())
        .forEach(links::add);
    link();
  }

  /** Returns the program and its libraries, each once, in the order of loading. */
  public List<GpuBinary> loaded() {
    return users.stream().map(User::binary).toList();
  }

  /** Returns every link of every loaded file, found or not, in the order of loading. */
  public List<Lookup> lookups() {
    return List.copyOf(links);
  }

  /** Returns whether the loader minds symbol versions, which musl's does not. */
  public boolean checksVersions() {
    return !paths.isMusl;
  }

  /** Returns whether this library would be found if the image's ld.so.cache were up to date. */
  public boolean awaitsLdconfig(GpuBinary library) {
    return paths.awaitsLdconfig(library);
  }

  /**
   * Has a loaded file open a library at run time, with all that this links to. The name may be a
   * path, such as {@code $ORIGIN/libggml-cuda.so}.
   */
  public Lookup open(GpuBinary user, String name) {
    Lookup lookup = load(asUser(user), name);
    link();
    return lookup;
  }

  /** Returns what a loaded file would get in place of a library that the host supplies. */
  public Lookup searchBeforeHost(GpuBinary user, String name) {
    return paths.searchBeforeHost(asUser(user), name).result();
  }

  private User asUser(GpuBinary binary) {
    User user = byBinary.get(binary);
    if (user == null) {
      throw new IllegalArgumentException(binary.name() + " is not loaded");
    }
    return user;
  }

  private void link() {
    for (; linked < users.size(); linked++) {
      Cancellation.stopIfInterrupted();
      User user = users.get(linked);
      for (String name : user.binary().linkage().map(Linkage::libraries).orElse(List.of())) {
        links.add(load(user, name));
      }
    }
  }

  private Lookup load(User user, String name) {
    Optional<GpuBinary> known = Optional.ofNullable(byName.get(key(name)));
    return known.isPresent()
        ? new Lookup(user.binary(), name, Source.LOADED, known, Optional.empty())
        : search(user, name);
  }

  private Lookup search(User user, String name) {
    Search search = paths.search(user, name);
    Lookup lookup = search.result();
    if (lookup.library().isPresent()) {
      GpuBinary library = lookup.library().get();
      if (!name.contains("$")) { // which means something else to each user
        byName.put(key(name), library);
      }
      if (!byBinary.containsKey(library)) {
        add(paths.user(library, search.folder().orElseThrow(), user.rpath()));
      }
    }
    return lookup;
  }

  private void add(User user) {
    GpuBinary binary = user.binary();
    users.add(user);
    byBinary.put(binary, user);
    Optional<String> name =
        isWindows ? Optional.of(binary.location().fileName()) : binary.libraryName();
    name.filter(unused -> !paths.isMusl).ifPresent(it -> byName.putIfAbsent(key(it), binary));
  }

  private String key(String name) {
    return isWindows ? name.toLowerCase(Locale.ROOT) : name;
  }
}

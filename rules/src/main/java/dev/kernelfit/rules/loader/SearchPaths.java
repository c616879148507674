package dev.kernelfit.rules.loader;

import com.google.common.base.Splitter;
import dev.kernelfit.core.CommandStep;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.core.paths.MemberPaths;
import dev.kernelfit.rules.loader.Lookup.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The folders that one process searches, in the order of glibc's ld.so, of musl's, or of Windows.
 */
final class SearchPaths {
  private static final Pattern TOKEN =
      Pattern.compile("\\$(?:(ORIGIN|LIB|PLATFORM)\\b|\\{(ORIGIN|LIB|PLATFORM)})");
  private static final Map<HostCpu, String> MULTIARCH =
      Map.of(
          HostCpu.X86, "i386-linux-gnu",
          HostCpu.X86_64, "x86_64-linux-gnu",
          HostCpu.ARM, "arm-linux-gnueabihf",
          HostCpu.AARCH64, "aarch64-linux-gnu",
          HostCpu.PPC, "powerpc-linux-gnu",
          HostCpu.PPC64, "powerpc64-linux-gnu",
          HostCpu.PPC64LE, "powerpc64le-linux-gnu",
          HostCpu.RISCV64, "riscv64-linux-gnu");

  private static final Pattern PART_OF_MUSL =
      Pattern.compile("lib(?:c|pthread|rt|m|dl|util|xnet)\\..*");
  private static final List<String> MUSL_FOLDERS = List.of("/lib", "/usr/local/lib", "/usr/lib");

  /** A file in a process, with the folders that it adds to the search. */
  record User(GpuBinary binary, Node origin, List<Node> rpath, List<Node> runpath) {}

  private record Spelled(Node origin, List<String> folders) {}

  /** The ELF interpreter, if the program lies in an image, which has to bring it. */
  final Optional<String> interpreter;

  final boolean isMusl;
  final List<String> preloads;

  private final Optional<String> workingFolder;
  private final Optional<List<String>> staleCache;
  private final InputTree tree;
  private final boolean isWindows;
  private final Node programFolder;
  private final String platform;
  private final List<String> libFolders;
  private final Map<Spelled, List<Node>> resolved = new HashMap<>();
  private final List<Node> libraryPath;
  private final List<Node> configured;
  private final List<Node> defaults;
  private final List<Node> driverFolders;

  SearchPaths(
      InputTree tree,
      GpuBinary program,
      List<Node> givenPath,
      Optional<CommandStep> step,
      boolean isCacheFresh) {
    this.tree = tree;
    this.isWindows = isWindows(program);
    this.programFolder = tree.nodeOf(program).parent;
    Node system = tree.systemOf(programFolder);
    this.platform = program.cpu().map(HostCpu::id).orElse("");
    this.libFolders = libFolders(system, program);
    this.libraryPath = new ArrayList<>(givenPath);
    ContainerImage image = programFolder.root.image;
    this.interpreter = program.linkage().flatMap(Linkage::interpreter).filter(it -> image != null);
    this.isMusl = interpreter.filter(it -> it.contains("/ld-musl-")).isPresent();
    this.workingFolder = step.map(CommandStep::workingFolder);
    this.staleCache =
        Optional.ofNullable(image).filter(it -> !isCacheFresh).map(ContainerImage::loaderCache);
    Map<String, String> variables =
        step.map(CommandStep::environment).orElse(image == null ? Map.of() : image.environment());
    this.preloads =
        Splitter.onPattern("[: ]")
            .omitEmptyStrings()
            .splitToList(interpreter.isEmpty() ? "" : variables.getOrDefault("LD_PRELOAD", ""));
    if (image != null) {
      system.add("usr/" + libFolders.get(0)); // where the host's driver is mounted
      String path = variables.getOrDefault(isWindows ? "PATH" : "LD_LIBRARY_PATH", "");
      Splitter entries =
          isMusl
              ? Splitter.on(':').omitEmptyStrings()
              : Splitter.onPattern(isWindows ? ";" : "[:;]");
      libraryPath.addAll(folders(programFolder, entries.splitToList(path)));
    }
    this.configured = folders(programFolder, image == null ? List.of() : image.loaderFolders());
    this.defaults =
        image != null && isMusl
            ? folders(
                programFolder, image.muslFolders().isEmpty() ? MUSL_FOLDERS : image.muslFolders())
            : systemFolders(Stream.concat(libFolders.stream(), Stream.of("lib")));
    this.driverFolders = image == null ? defaults : systemFolders(libFolders.stream());
  }

  private List<Node> systemFolders(Stream<String> names) {
    return folders(programFolder, names.flatMap(it -> Stream.of("/" + it, "/usr/" + it)).toList());
  }

  /** Returns what $LIB may be: Debian's or Red Hat's, unless the place of the C library tells. */
  private static List<String> libFolders(Node root, GpuBinary program) {
    List<String> all = List.of("lib/" + program.cpu().map(MULTIARCH::get).orElse(""), "lib64");
    return all.stream()
        .filter(
            lib ->
                root.resolve(lib + "/libc.so.6", false) != null
                    || root.resolve("usr/" + lib + "/libc.so.6", false) != null)
        .findFirst()
        .map(List::of)
        .orElse(all);
  }

  static boolean isWindows(GpuBinary binary) {
    return binary.os().orElse(HostOs.LINUX) == HostOs.WINDOWS;
  }

  /**
   * Takes the RPATH of the file that loads this one. A RUNPATH cancels the RPATH beside it, and to
   * musl it is one.
   */
  User user(GpuBinary binary, Node origin, List<Node> inherited) {
    List<String> runpath = binary.linkage().map(Linkage::runpath).orElse(List.of());
    List<String> rpath = binary.linkage().map(Linkage::rpath).orElse(List.of());
    List<Node> own = folders(origin, runpath.isEmpty() ? rpath : isMusl ? runpath : List.of());
    if (own.size() <= inherited.size() && inherited.subList(0, own.size()).equals(own)) {
      return new User(binary, origin, inherited, folders(origin, runpath));
    }
    Set<Node> both = new LinkedHashSet<>(own);
    both.addAll(inherited);
    return new User(binary, origin, List.copyOf(both), List.of());
  }

  Search search(User user, String name) {
    boolean isInLoader = isMusl && PART_OF_MUSL.matcher(name).matches();
    return search(user, name, isInLoader ? interpreter.orElseThrow() : name, List.of());
  }

  /** Searches for a library that the host has in a default folder, as it has libcuda. */
  Search searchBeforeHost(User user, String name) {
    return search(user, name, name, driverFolders);
  }

  private Search search(User user, String name, String path, List<Node> hostFolders) {
    Search search = new Search(user.binary(), name, hostFolders);
    int slash = path.lastIndexOf('/');
    boolean hasRunpath = user.binary().linkage().filter(it -> !it.runpath().isEmpty()).isPresent();
    if (slash >= 0) {
      List<Node> folder = folders(user.origin(), List.of(path.substring(0, slash + 1)));
      search.in(folder, path.substring(slash + 1), Source.PATH);
    } else if (isWindows) {
      boolean unused =
          search.in(List.of(programFolder), Source.PROGRAM_FOLDER)
              || search.in(libraryPath, Source.LIBRARY_PATH);
    } else if (isMusl) {
      boolean unused =
          search.in(libraryPath, Source.LIBRARY_PATH)
              || search.in(user.rpath(), Source.RPATH)
              || search.in(defaults, Source.DEFAULT_FOLDER);
    } else {
      boolean unused =
          (!hasRunpath && search.in(user.rpath(), Source.RPATH))
              || search.in(libraryPath, Source.LIBRARY_PATH)
              || search.in(user.runpath(), Source.RUNPATH)
              || staleCache
                  .map(it -> search.in(foldersWith(name, it), Source.LD_SO_CONF))
                  .orElseGet(() -> search.inCacheOf(configured, defaults, tree.named(name)))
              || search.in(defaults, Source.DEFAULT_FOLDER);
    }
    return search;
  }

  private List<Node> foldersWith(String name, List<String> files) {
    return folders(
        programFolder,
        files.stream()
            .filter(it -> MemberPaths.fileName(it).equals(name))
            .map(MemberPaths::folder)
            .toList());
  }

  /** Returns whether a library lies where ldconfig would find it, if anything ran that. */
  boolean awaitsLdconfig(GpuBinary library) {
    return staleCache.isPresent() && !isMusl && configured.contains(tree.nodeOf(library).parent);
  }

  /** An empty entry is the working folder, but an empty list is nothing. */
  private List<Node> folders(Node origin, List<String> spelled) {
    if (spelled.isEmpty() || spelled.equals(List.of(""))) {
      return List.of();
    }
    return resolved.computeIfAbsent(new Spelled(origin, spelled), this::resolve);
  }

  private List<Node> resolve(Spelled spelled) {
    Node origin = spelled.origin();
    Set<Node> folders = new LinkedHashSet<>();
    for (String entry : spelled.folders()) {
      for (String lib : entry.contains("LIB") ? libFolders : List.of("")) {
        String path = InputTree.slashed(expand(entry, origin, lib));
        String from = Node.isAbsolute(path) ? "" : workingFolder.map(it -> it + "/").orElse("");
        folders.addAll(tree.resolveFor(origin.root, from + path, isWindows));
      }
    }
    return List.copyOf(folders);
  }

  private String expand(String entry, Node origin, String lib) {
    return TOKEN
        .matcher(entry)
        .replaceAll(
            token ->
                Matcher.quoteReplacement(
                    switch (token.group(token.group(1) == null ? 2 : 1)) {
                      case "ORIGIN" -> origin.path();
                      case "LIB" -> lib;
                      default -> platform;
                    }));
  }
}

package dev.kernelfit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ListMultimap;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.paths.Glob;
import dev.kernelfit.parsers.binary.host.Elf;
import dev.kernelfit.parsers.binary.host.ElfFile;
import dev.kernelfit.parsers.binary.io.BadBinaryException;
import dev.kernelfit.parsers.binary.io.Bytes;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where this process's loader would look for a library now, in the order of ld.so(8). */
final class SystemLoader {
  static final boolean IS_WINDOWS = File.separatorChar == '\\';

  private static final String DELETED = " (deleted)";
  private static final Pattern TOKEN = Pattern.compile("\\$\\{?(ORIGIN|LIB|PLATFORM)\\b}?");

  /** A file in the process. One from the class path has no folder yet. */
  record User(GpuBinary binary, Optional<Path> folder, List<Path> rpath) {}

  private final Map<String, Path> loaded = new LinkedHashMap<>();
  private final ListMultimap<String, String> cache = LoaderCache.read(Path.of("/etc/ld.so.cache"));
  private final List<Path> defaults = new ArrayList<>();
  private final List<Path> libraryPath;
  private final User jvm;
  private String lib = "lib64";

  SystemLoader() {
    mappedFiles().forEach(this::addLoaded);
    Optional<Path> home = Optional.of(Path.of(System.getProperty("java.home"), "bin"));
    Path program = Path.of("/proc/self/exe");
    jvm =
        user(
            headers(program, true).orElse(GpuBinary.builder("java").build()),
            Optional.of(real(program)).map(Path::getParent),
            List.of());
    // The default folders are those of the C library, which each distribution chooses.
    Optional.ofNullable(loaded.get("libc.so.6"))
        .map(Path::getParent)
        .ifPresent(it -> lib = it.toString().replaceFirst("^(/usr)?/", ""));
    if (IS_WINDOWS) {
      libraryPath =
          folders(
              Splitter.on(';')
                  .omitEmptyStrings()
                  .splitToList(
                      "$ORIGIN;%s\\System32;%1$s;.;%s"
                          .formatted(variable("SystemRoot"), variable("PATH").replace("\"", ""))),
              home);
    } else {
      String path = variable("LD_LIBRARY_PATH");
      libraryPath =
          folders(
              path.isEmpty() ? List.of() : Splitter.onPattern("[:;]").splitToList(path),
              jvm.folder());
      defaults.addAll(folders(List.of("/$LIB", "/usr/$LIB"), home));
      defaults.addAll(folders(lib.equals("lib64") ? List.of() : List.of("/lib", "/usr/lib"), home));
    }
  }

  private static String variable(String name) {
    return Strings.nullToEmpty(System.getenv(name));
  }

  private static Set<String> mappedFiles() {
    Set<String> files = new LinkedHashSet<>();
    try {
      for (String line :
          Splitter.on('\n')
              .split(new String(Files.readAllBytes(Path.of("/proc/self/maps")), UTF_8))) {
        int path = line.indexOf('/');
        if (path > 0
            && line.startsWith("xp", line.indexOf(' ') + 3)
            && !line.startsWith("/dev/nvidia", path)) {
          files.add(line.substring(path));
        }
      }
    } catch (IOException otherSystem) {
      // Only Linux says what is loaded.
    }
    return files;
  }

  /** The loader knows a library by its soname. Of one that is deleted, only its file's is left. */
  private void addLoaded(String mapped) {
    for (Path file : path(mapped).stream().toList()) {
      String name = Location.of(mapped.replace(DELETED, "")).fileName();
      loaded.putIfAbsent(headers(file, false).flatMap(GpuBinary::libraryName).orElse(name), file);
    }
  }

  /** Returns an ELF file's platform, soname and perhaps linkage, without looking for GPU code. */
  static Optional<GpuBinary> headers(Path file, boolean withLinkage) {
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    try (FileChannel channel = FileChannel.open(file)) {
      Bytes bytes = Bytes.of(channel, 0, channel.size());
      return Optional.of(bytes)
          .filter(it -> it.matches(0, Elf.MAGIC))
          .map(ElfFile::new)
          .map(
              elf ->
                  GpuBinary.builder(Location.of(file.toString()))
                      .os(elf.os())
                      .cpu(elf.cpu())
                      .libraryName(elf.libraryName())
                      .linkage(withLinkage ? elf.linkage() : Optional.empty())
                      .build());
    } catch (IOException | UncheckedIOException | BadBinaryException unreadable) {
      return Optional.empty();
    }
  }

  static Path real(Path file) {
    try {
      return file.toRealPath();
    } catch (IOException missing) {
      return file.toAbsolutePath();
    }
  }

  /** Returns a file as the JVM loads it, whose own RPATH it inherits. */
  User user(GpuBinary binary, Optional<Path> folder) {
    return user(binary, folder, jvm.rpath());
  }

  /** A RUNPATH cancels the RPATH beside it. */
  User user(GpuBinary binary, Optional<Path> folder, List<Path> inherited) {
    List<String> own =
        binary.linkage().filter(it -> it.runpath().isEmpty()).map(Linkage::rpath).orElse(List.of());
    return new User(
        binary, folder, Stream.concat(folders(own, folder).stream(), inherited.stream()).toList());
  }

  /** Returns the library of this name that the process has. A "*" stands for any version. */
  Optional<Path> loaded(String name) {
    return matching(name, loaded.keySet()).map(loaded::get).findFirst();
  }

  /** Returns what a search finds. A library looks for the parts that it opens beside itself too. */
  Optional<Path> search(User user, String name, boolean isOpened) {
    if (name.contains("/")) {
      return folders(List.of(name), user.folder()).stream()
          .filter(Files::isRegularFile)
          .findFirst();
    }
    List<String> runpath = user.binary().linkage().map(Linkage::runpath).orElse(List.of());
    return Stream.of(
            in(runpath.isEmpty() ? user.rpath() : List.of(), name),
            in(libraryPath, name),
            in(folders(runpath, user.folder()), name),
            matching(name, cache.keySet())
                .flatMap(it -> cache.get(it).stream())
                .flatMap(it -> path(it).stream()),
            in(defaults, name),
            in(user.folder().filter(unused -> isOpened).stream().toList(), name))
        .flatMap(files -> files)
        .filter(file -> Files.isRegularFile(file) && Files.isReadable(file))
        .filter(
            file ->
                headers(file, false).stream().allMatch(it -> it.cpu().equals(user.binary().cpu())))
        .findFirst();
  }

  private static Stream<Path> in(List<Path> folders, String name) {
    return folders.stream()
        .flatMap(
            folder ->
                (name.contains("*")
                        ? matching(
                            name,
                            List.of(
                                Objects.requireNonNullElse(folder.toFile().list(), new String[0])))
                        : Stream.of(name))
                    .flatMap(it -> path(it).stream())
                    .map(folder::resolve));
  }

  private static Stream<String> matching(String name, Collection<String> names) {
    return name.contains("*")
        ? names.stream().filter(new Glob(name)::matches)
        : Stream.of(name).filter(names::contains);
  }

  /** An empty entry is the working folder. */
  private List<Path> folders(List<String> spelled, Optional<Path> origin) {
    return spelled.stream()
        .filter(it -> origin.isPresent() || !it.contains("ORIGIN"))
        .map(
            it ->
                TOKEN
                    .matcher(it)
                    .replaceAll(
                        token ->
                            Matcher.quoteReplacement(
                                switch (token.group(1)) {
                                  case "ORIGIN" -> origin.orElseThrow().toString();
                                  case "LIB" -> lib;
                                  default ->
                                      System.getProperty("os.arch").replace("amd64", "x86_64");
                                })))
        .flatMap(it -> path(it).stream())
        .map(Path::toAbsolutePath)
        .toList();
  }

  private static Optional<Path> path(String text) {
    try {
      return Optional.of(Path.of(text));
    } catch (InvalidPathException notInThisLocale) {
      return Optional.empty();
    }
  }
}

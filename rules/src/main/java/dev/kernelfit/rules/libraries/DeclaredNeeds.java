package dev.kernelfit.rules.libraries;

import com.google.common.base.Joiner;
import com.google.common.collect.Streams;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.GpuLibrary;
import dev.kernelfit.core.facts.LibraryName;
import dev.kernelfit.core.facts.Table;
import dev.kernelfit.core.facts.Toolkits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The libraries that files ask for: by a link, or at run time as a table says. Not thread-safe. */
public final class DeclaredNeeds {
  /** Stands for the rest of a version in the name of a part, where the opener does not tell it. */
  static final String ANY = "*";

  private static final String FEATURE = "feature";
  private static final List<Table.Row> PARTS = Table.load("library-parts.tsv");

  /** How a file gets a library. */
  public enum Kind {
    LINKED,
    /** Opened at run time, and required. */
    PART,
    /** Opened at run time if it is there. */
    PLUGIN
  }

  public record Declared(String name, Kind kind, Optional<GpuLibrary> known) {
    Declared(String name, Kind kind) {
      this(name, kind, GpuLibrary.named(name.replace(ANY, "0")));
    }
  }

  // Thousands of files link to the same few names.
  private final Map<String, Declared> links = new HashMap<>();
  private final IdentityHashMap<GpuBinary, List<Declared>> byFile = new IdentityHashMap<>();

  public List<Declared> of(GpuBinary file) {
    return byFile.computeIfAbsent(file, this::list);
  }

  Declared link(String name) {
    return links.computeIfAbsent(name, it -> new Declared(it, Kind.LINKED));
  }

  private List<Declared> list(GpuBinary file) {
    List<Declared> needs = new ArrayList<>();
    List<String> linked = file.linkage().map(Linkage::libraries).orElse(List.of());
    linked.forEach(name -> needs.add(link(name)));
    Optional<LibraryName> own = nameOf(file);
    for (Table.Row row : own.isPresent() ? PARTS : List.<Table.Row>of()) {
      if (row.get("library").equals(own.get().stem()) && !row.get("kind").equals(FEATURE)) {
        opened(row, file, own.get())
            .filter(
                part ->
                    linked.stream()
                        .noneMatch(it -> stemOf(it).equals(stemOf(part.name().replace(ANY, "0")))))
            .ifPresent(needs::add);
      }
    }
    return needs;
  }

  /** Returns whether a file calls this library only for one feature, which not every GPU has. */
  public static boolean isForAFeature(GpuBinary user, String library) {
    Optional<String> caller = nameOf(user).map(LibraryName::stem);
    Optional<String> called = stemOf(library);
    return PARTS.stream()
        .anyMatch(
            row ->
                row.get("kind").equals(FEATURE)
                    && (row.get("library").equals(ANY) || caller.equals(row.find("library")))
                    && called.equals(row.find("opens").map(LibraryName::stemOf)));
  }

  public static Optional<LibraryName> nameOf(GpuBinary file) {
    return file.linkage().isEmpty()
        ? Optional.empty()
        : LibraryName.parse(file.libraryName().orElse(file.location().fileName()));
  }

  private static Optional<Declared> opened(Table.Row row, GpuBinary file, LibraryName opener) {
    String stem = row.get("opens");
    if (row.get("kind").equals("plugin")) {
      String name = opener.isDll() ? stem + ".dll" : "lib" + stem + ".so";
      return Optional.of(new Declared(name, Kind.PLUGIN));
    }
    if (row.get("kind").equals("cuda")) {
      return Toolkits.newestIn(file)
          .filter(unused -> !opener.isDll() && file.mayHaveGpuCode())
          .flatMap(cuda -> forCuda(stem, cuda));
    }
    Optional<String> major = opener.major().map(Object::toString);
    // A build that holds its kernels itself is not split into parts.
    Optional<String> version =
        row.get("kind").equals("minor")
            ? major.map(unused -> minorVersion(file, opener))
            : major.filter(it -> it.equals(row.get("major")) && !file.mayHaveGpuCode());
    return version
        .map(it -> opener.isDll() ? stem + "64_" + it + ".dll" : "lib" + stem + ".so." + it)
        .map(name -> new Declared(name, Kind.PART));
  }

  /** Where one CUDA has several versions of a library, as of cuDNN, any will do. */
  private static Optional<Declared> forCuda(String stem, Toolkit cuda) {
    List<String> names = GpuLibrary.sonames(stem, cuda);
    return Streams.findLast(names.stream())
        .map(
            newest ->
                new Declared(
                    names.size() == 1 ? newest : "lib" + stem + ".so." + ANY,
                    Kind.PART,
                    GpuLibrary.named(newest)));
  }

  private static Optional<String> stemOf(String name) {
    return LibraryName.parse(name).map(LibraryName::stem);
  }

  /** Only a full file name, such as libnvrtc.so.11.8.89, tells it: the SONAME ends in 11.2. */
  private static String minorVersion(GpuBinary file, LibraryName soname) {
    int major = soname.major().orElseThrow();
    if (soname.isDll()) {
      return major / 10 + ANY;
    }
    return LibraryName.parse(file.location().fileName())
        .map(LibraryName::version)
        .filter(version -> version.size() > 2 && version.get(0) == major)
        .map(version -> Joiner.on('.').join(version.subList(0, 2)))
        .orElse(major + "." + ANY);
  }
}

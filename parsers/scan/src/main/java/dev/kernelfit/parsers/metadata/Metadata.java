package dev.kernelfit.parsers.metadata;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.gson.JsonParseException;
import de.siegmar.fastcsv.reader.CsvParseException;
import dev.kernelfit.core.Location;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamException;

/**
 * The files of which a scan keeps an {@link Excerpt}. Each is read alone, on any thread. What they
 * mean together is decided once an image's layers are merged.
 */
public enum Metadata {
  PIP("[^/]+\\.dist-info/METADATA", Formats::stanzas, "Name", "Version", "Requires-Dist"),
  PIP_FILES("[^/]+\\.dist-info/RECORD", Formats::firstColumn),
  PIP_TAGS("[^/]+\\.dist-info/WHEEL", Formats::stanzas, "Tag"),
  PIP_REQUESTED("[^/]+\\.dist-info/REQUESTED", Formats::lines),
  PIP_INSTALLER("[^/]+\\.dist-info/INSTALLER", Formats::lines),
  CONDA(
      "conda-meta/[^/]+\\.json|info/index\\.json",
      Formats::condaJson,
      "name",
      "version",
      "build",
      "subdir",
      "depends",
      "constrains",
      "files"),
  CONDA_HISTORY("conda-meta/history", Formats::condaSpecs),
  DPKG(
      "lib/dpkg/status|^control",
      Formats::stanzas,
      "Package",
      "Version",
      "Status",
      "Architecture",
      "Pre-Depends",
      "Depends",
      "Recommends",
      "Suggests",
      "Provides"),
  DPKG_FILES("lib/dpkg/info/[^/]+\\.list", Formats::paths),
  APT("lib/apt/extended_states", Formats::stanzas, "Package", "Auto-Installed"),
  MAVEN(
      "META-INF/maven/[^/]+/[^/]+/pom\\.properties",
      Formats::properties,
      "groupId",
      "artifactId",
      "version"),
  MAVEN_POM("META-INF/maven/[^/]+/[^/]+/pom\\.xml", Formats::pomDependencies),
  NPM(
      "(node_modules/(@[^/]+/)?[^/]+/|package/|^)package\\.json",
      Formats::json,
      "name",
      "version",
      "private",
      "os",
      "cpu",
      "dependencies",
      "optionalDependencies",
      "peerDependencies"),
  /** What {@code ld.so.conf} may include, or have a link to. */
  LOADER_CONFIG("[^/]*conf|[^/]*ld\\.so\\.conf.*|ld-musl-[^/]+\\.path", Formats::loaderLines),

  LOADER_CACHE("etc/ld\\.so\\.cache", Formats::cachedLibraries),

  /** What a shell may source. Any small executable file is read as one too. */
  SCRIPT("[^/]*\\.(?:sh|bash|env)|activate", Formats::script),
  /** The header of an RPM package. */
  RPM,
  /** Marks a small archive that could not be read, which a package's tests may have on purpose. */
  ODD_ARCHIVE;

  /** The largest file that is read. */
  public static final int LARGEST = 32 << 20;

  // Every file of a scan is asked about, and these rule out nearly all.
  private static final List<String> ENDS =
      List.of(
          "METADATA",
          "RECORD",
          "WHEEL",
          "REQUESTED",
          "INSTALLER",
          ".json",
          "history",
          "status",
          "control",
          ".list",
          "_states",
          "pom.properties",
          "pom.xml",
          "conf",
          ".path",
          ".cache",
          "sh",
          ".env",
          "activate");

  @FunctionalInterface
  private interface Format {
    List<ListMultimap<String, String>> read(String text, Set<String> fields)
        throws IOException, XMLStreamException;
  }

  private final Pattern path;

  @SuppressWarnings("ImmutableEnumChecker") // a static method
  private final Format format;

  private final ImmutableSet<String> fields;

  /** For what no path shows. */
  Metadata() {
    this("(?!)", Formats::lines);
  }

  Metadata(String path, Format format, String... fields) {
    this.path = Pattern.compile("(?:.*/)?(?:" + path + ")");
    this.format = format;
    this.fields = ImmutableSet.copyOf(fields);
  }

  /** Returns what a file is that has this path in its folder, archive or layer. */
  public static Optional<Metadata> of(String path) {
    boolean mayBeOne = path.contains("ld.so.conf");
    for (int i = 0; i < ENDS.size() && !mayBeOne; i++) {
      mayBeOne = path.endsWith(ENDS.get(i));
    }
    return mayBeOne
        ? Stream.of(values()).filter(it -> it.path.matcher(path).matches()).findFirst()
        : Optional.empty();
  }

  /** Returns nothing of a file that is damaged. */
  public List<Excerpt> read(Location file, byte[] content) {
    try {
      return format
          .read(new String(content, this == LOADER_CACHE ? ISO_8859_1 : UTF_8), fields)
          .stream()
          .map(it -> Excerpt.of(file, this, it))
          .toList();
    } catch (IOException
        | XMLStreamException
        | JsonParseException
        | CsvParseException
        | IllegalStateException
        | IndexOutOfBoundsException
        | IllegalArgumentException damaged) {
      return List.of();
    }
  }
}

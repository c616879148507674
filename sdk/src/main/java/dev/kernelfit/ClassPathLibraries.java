package dev.kernelfit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.parsers.inventory.saved.InventoryFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/**
 * Reads libraries that are resources. One in a jar is not unpacked if a build has stored its
 * inventory. That is named after the library's size and checksum, which a jar's directory has, so
 * one of another build is never found.
 */
final class ClassPathLibraries {
  private static final String FOLDER = "META-INF/kernelfit/";

  // Without it, a scan of the jar would take the file for an input that was saved in it.
  private static final byte[] MARK = "for Preflight\n".getBytes(ISO_8859_1);

  private ClassPathLibraries() {}

  /** Takes a name that starts with a slash, which the inventory gets too. */
  static Optional<Inventory> read(ClassLoader classes, String name) throws IOException {
    URL url = classes.getResource(name.substring(1));
    if (url == null) {
      return Optional.empty();
    }
    ScanOptions named = ScanOptions.defaults().withName(name);
    if (url.getProtocol().equals("file")) {
      // Read by position, a file needs no copy. Where it lies now says nothing of where it is
      // loaded.
      Path file = Path.of(URI.create(url.toString().replace(" ", "%20")));
      return Optional.of(Inventories.scan(file, named).toBuilder().linkTargets(Map.of()).build());
    }
    URLConnection library = url.openConnection();
    library.setUseCaches(false); // or the jar would stay open
    try (InputStream in = library.getInputStream()) {
      Optional<GpuBinary> stored =
          library instanceof JarURLConnection jar
              ? stored(classes, jar.getJarEntry())
              : Optional.empty();
      return Optional.of(
          stored.isPresent()
              ? Inventory.of(stored.get().toBuilder().location(Location.of(name)).build())
              : Inventories.scan(in, named));
    }
  }

  private static Optional<GpuBinary> stored(ClassLoader classes, ZipEntry library) {
    try (InputStream in =
        classes.getResourceAsStream(FOLDER + key(library.getSize(), library.getCrc()))) {
      return in != null && Arrays.equals(in.readNBytes(MARK.length), MARK)
          ? InventoryFile.read(in).get(0).binaries().stream().findFirst()
          : Optional.empty();
    } catch (IOException damagedOrNewer) {
      return Optional.empty();
    }
  }

  private static String key(long size, long checksum) {
    return size + "-" + Long.toHexString(checksum);
  }

  /**
   * Leaves below the resources the inventories of these jars' and folders' GPU libraries, and no
   * others.
   */
  static void store(List<Path> classPath, Path resources, ScanOptions options) throws IOException {
    Map<String, GpuBinary> libraries = new TreeMap<>();
    for (Path entry : classPath) {
      for (Inventory inventory :
          Files.exists(entry)
              ? Inventories.scanAll(entry, options.withName(entry.toString()))
              : List.<Inventory>of()) {
        // With its neighbours stored too, a check need not even load the scanner's classes.
        boolean isForGpus = inventory.binaries().stream().anyMatch(GpuBinary::mayHaveGpuCode);
        for (GpuBinary library : inventory.binaries()) {
          if (isForGpus && library.linkage().isPresent()) {
            key(entry, library.location().parts()).ifPresent(key -> libraries.put(key, library));
          }
        }
      }
    }
    Path folder = resources.resolve(FOLDER);
    if (Files.exists(folder)) {
      MoreFiles.deleteDirectoryContents(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    for (Map.Entry<String, GpuBinary> library : libraries.entrySet()) {
      try (OutputStream out =
          Files.newOutputStream(Files.createDirectories(folder).resolve(library.getKey()))) {
        out.write(MARK);
        // No path of the build's machine goes into the jar.
        Location name = Location.of(library.getValue().location().fileName());
        InventoryFile.write(
            List.of(Inventory.of(library.getValue().toBuilder().location(name).build())), out);
      }
    }
  }

  /** A library that is packed once more is no resource, and has none. */
  private static Optional<String> key(Path entry, List<String> location) throws IOException {
    if (location.size() != (Files.isDirectory(entry) ? 1 : 2)) {
      return Optional.empty();
    } else if (location.size() == 1) {
      Path file = Path.of(location.get(0));
      return Optional.of(
          key(Files.size(file), MoreFiles.asByteSource(file).hash(Hashing.crc32()).padToLong()));
    }
    try (ZipFile jar = new ZipFile(entry.toFile())) {
      return Optional.ofNullable(jar.getEntry(location.get(1)))
          .map(it -> key(it.getSize(), it.getCrc()));
    } catch (ZipException otherArchive) {
      return Optional.empty();
    }
  }
}

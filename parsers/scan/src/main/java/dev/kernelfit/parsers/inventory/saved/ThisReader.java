package dev.kernelfit.parsers.inventory.saved;

import dev.kernelfit.core.Inventory;
import dev.kernelfit.parsers.binary.io.Limits;
import dev.kernelfit.parsers.inventory.Scanner;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** All that a scan's result depends on, beside the bytes and the options. */
final class ThisReader {
  private ThisReader() {}

  /** Tells even two builds of one version apart. Throws if the code lies in no jar or folder. */
  static String identity() throws IOException {
    Set<File> code = new LinkedHashSet<>();
    for (Class<?> ofModule : List.of(Inventory.class, Limits.class, Scanner.class)) {
      code.add(origin(ofModule));
    }
    List<Object> facts = new ArrayList<>();
    for (File jarOrFolder : code) {
      facts.add(jarOrFolder.isFile() ? checksum(jarOrFolder) : stamp(jarOrFolder.toPath()));
    }
    // The JVM decides whether the decompressor may run, and the heap on what.
    facts.add(Runtime.version() + " " + System.getProperty("sun.misc.unsafe.memory.access"));
    facts.add(Limits.heapShare());
    return facts.toString();
  }

  private static File origin(Class<?> type) throws IOException {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    try {
      if (source != null && source.getLocation() != null) {
        return new File(source.getLocation().toURI());
      }
    } catch (URISyntaxException | IllegalArgumentException nested) {
      // As if it had none.
    }
    throw new IOException("this build of kernelfit cannot be told from others");
  }

  /** A jar's directory has a checksum of each member, which spares reading them. */
  private static long checksum(File jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar)) {
      return zip.stream().mapToLong(ZipEntry::getCrc).reduce(0, (sum, it) -> 31 * sum + it);
    }
  }

  private static long stamp(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.mapToLong(it -> it.toFile().lastModified()).sum();
    }
  }
}

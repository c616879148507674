package dev.kernelfit.plugins;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kernelfit.parsers.inventory.Ending;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Which artifacts of a project and of its dependencies are scanned, in Maven and Gradle alike. */
public final class ScannedFiles {
  private static final Set<String> NOT_SHIPPED =
      Set.of(
          "sources",
          "javadoc",
          "groovydoc",
          "scaladoc",
          "test",
          "tests",
          "test-sources",
          "test-fixtures",
          "jmh");

  /** The first bytes of programs, libraries, thin archives and zip files. */
  private static final List<String> MARKS = List.of("\177ELF", "MZ", "!<", "PK");

  private ScannedFiles() {}

  /** Returns whether the project's own artifact with this classifier is meant for its users. */
  public static boolean isShipped(String classifier) {
    return !NOT_SHIPPED.contains(classifier);
  }

  /**
   * Returns false for what else a build lists: a POM, a signature, a bill of materials, or a folder
   * that nothing was written to. A file that is named as code is scanned even if it is missing.
   */
  static boolean mayHoldCode(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      return true;
    }
    return switch (Ending.of(Ending.uncompressed(file.toString()))) {
      case DATA -> false;
      case UNKNOWN -> Files.isRegularFile(file) && hasMark(file);
      default -> true;
    };
  }

  private static boolean hasMark(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return MARKS.stream().anyMatch(new String(in.readNBytes(4), ISO_8859_1)::startsWith);
    }
  }
}

package dev.kernelfit.plugins;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import dev.kernelfit.Inventories;
import dev.kernelfit.ScanOptions;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Unread;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Scans files, and keeps their inventories between builds. Several builds may share the folder.
 *
 * <p>An entry is a saved inventory, named by a digest of all that a scan depends on: the file's
 * bytes, name and place, the options, and the code that scans. Its first inventory is empty and has
 * that digest for a name, so an entry that is damaged or misplaced is a miss. No trouble with the
 * folder fails a build.
 */
public final class InventoryCache {
  private static final String ENDING = ".inventory";
  private static final String ENTRIES = "[0-9a-f]".repeat(64) + ENDING;
  private static final Duration KEPT_UNUSED = Duration.ofDays(30);

  private final Path folder;
  private final boolean kernels;
  private final Consumer<String> log;
  private final List<String> scanner = new ArrayList<>();
  private boolean isPruned;

  /**
   * Opens a folder, which need not exist.
   *
   * @param code the jars of the plugin. Their bytes tell even two builds of one version apart.
   * @param kernels whether scans list kernels
   * @param log takes a line for each hit and each trouble, for debugging
   */
  public InventoryCache(Path folder, List<File> code, boolean kernels, Consumer<String> log)
      throws IOException {
    this.folder = folder;
    this.kernels = kernels;
    this.log = log;
    for (File jarOrFolder : code) {
      try (Stream<Path> files = Files.walk(jarOrFolder.toPath())) {
        for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
          scanner.add(digest(file));
        }
      }
    }
    // The JVM decides whether the decompressor may run.
    scanner.add(Runtime.version() + " " + System.getProperty("sun.misc.unsafe.memory.access"));
    scanner.add("kernels " + kernels);
  }

  /** Returns what {@link Inventories#scanAll} would for a file of this name. */
  List<Inventory> scan(Path file, String name) throws IOException {
    Optional<String> key = key(file, name);
    Optional<List<Inventory>> kept = key.isPresent() ? load(key.get()) : Optional.empty();
    if (kept.isPresent()) {
      log.accept(name + " is unchanged, and is not scanned again.");
      return kept.get();
    }
    ScanOptions options = ScanOptions.defaults().withName(name);
    List<Inventory> found = Inventories.scanAll(file, kernels ? options.withKernels() : options);
    // The file may have been written to while it was read.
    if (key.isPresent() && wasReadable(found) && key.equals(key(file, name))) {
      store(key.get(), found);
    }
    return found;
  }

  /** Returns nothing for a file that is not to be kept. */
  private Optional<String> key(Path file, String name) {
    // What a folder or a compile_commands.json holds depends on other files.
    if (!Files.isRegularFile(file) || Inventories.isCompileCommands(file.toString())) {
      return Optional.empty();
    }
    try {
      if (!kernels && ScannedFiles.isLoneBinary(file)) {
        return Optional.empty(); // its headers are read in less time than its digest takes
      }
      String all = String.join("\0", scanner + "", name, file.toRealPath() + "", digest(file));
      return Optional.of(Hashing.sha256().hashString(all, UTF_8).toString());
    } catch (IOException e) {
      return Optional.empty(); // the scan says why
    }
  }

  private static String digest(Path file) throws IOException {
    return MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString();
  }

  /** A read may have failed for a passing reason, such as a full disk. */
  private static boolean wasReadable(List<Inventory> inventories) {
    return inventories.stream()
        .flatMap(inventory -> inventory.unread().stream())
        .noneMatch(unread -> unread.kind() == Unread.Kind.BAD_INPUT);
  }

  private Optional<List<Inventory>> load(String key) throws IOException {
    Path entry = folder.resolve(key + ENDING);
    if (!Files.isRegularFile(entry)) {
      return Optional.empty();
    }
    List<Inventory> saved = Inventories.scanAll(entry, ScanOptions.defaults());
    if (saved.size() < 2 || !saved.get(0).name().equals(key)) {
      log.accept(entry + " is damaged, and is replaced.");
      return Optional.empty();
    }
    try {
      Files.setLastModifiedTime(entry, FileTime.from(Instant.now()));
    } catch (IOException e) {
      log.accept(entry + " cannot be marked as used: " + e);
    }
    return Optional.of(saved.subList(1, saved.size()));
  }

  private void store(String key, List<Inventory> inventories) {
    try {
      Inventories.save(
          Stream.concat(Stream.of(Inventory.builder(key).build()), inventories.stream()).toList(),
          folder.resolve(key + ENDING));
      if (!isPruned) {
        isPruned = true;
        prune();
      }
    } catch (IOException | InvalidInputException e) {
      log.accept("The cache in " + folder + " cannot be updated: " + e);
    }
  }

  private void prune() throws IOException {
    Instant oldest = Instant.now().minus(KEPT_UNUSED);
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, ENTRIES)) {
      for (Path entry : entries) {
        if (Files.getLastModifiedTime(entry).toInstant().isBefore(oldest)) {
          Files.deleteIfExists(entry);
        }
      }
    }
  }
}

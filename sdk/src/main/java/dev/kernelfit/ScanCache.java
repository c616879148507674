package dev.kernelfit;

import static java.util.Objects.requireNonNull;

import dev.kernelfit.parsers.inventory.saved.DiskStore;
import dev.kernelfit.parsers.inventory.saved.LocalScans;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A folder that keeps what scans learned from layers, archives and images. Give it to {@link
 * ScanOptions#withCache}. It never changes an answer, and trouble with it only costs time. Threads
 * and processes may share it, and it stays below 256 MiB.
 */
public final class ScanCache {
  private static final long MOST_BYTES = 256 << 20;

  private final Path folder;
  private final LocalScans scans;

  private ScanCache(Path folder, Consumer<String> log) {
    this.folder = folder;
    this.scans = new LocalScans(new DiskStore(folder.resolve("scans"), MOST_BYTES, log), log);
  }

  /** Returns the cache in this folder, which need not exist. */
  public static ScanCache in(Path folder) {
    return new ScanCache(folder, line -> {});
  }

  /** Returns the command's: in {@code KERNELFIT_CACHE}, or else in the user's cache folder. */
  public static ScanCache ofUser() {
    String system = System.getProperty("os.name", "");
    Path home = variable("HOME").orElse(Path.of(System.getProperty("user.home", "")));
    Path caches =
        variable(system.startsWith("Windows") ? "LOCALAPPDATA" : "XDG_CACHE_HOME")
            .orElse(home.resolve(system.startsWith("Mac") ? "Library/Caches" : ".cache"));
    // A user without a home has "?" for one.
    Path usual = caches.isAbsolute() ? caches.resolve("kernelfit") : Path.of("/dev/null");
    return in(variable("KERNELFIT_CACHE").orElse(usual));
  }

  /** Returns a copy that gives a line for each local file that it has, and for each trouble. */
  public ScanCache withLog(Consumer<String> log) {
    return new ScanCache(folder, requireNonNull(log));
  }

  LocalScans scans() {
    return scans;
  }

  private static Optional<Path> variable(String name) {
    try {
      return Optional.ofNullable(System.getenv(name)).filter(it -> !it.isEmpty()).map(Path::of);
    } catch (InvalidPathException beyondTheLocale) {
      return Optional.empty();
    }
  }
}

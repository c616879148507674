package dev.kernelfit;

import static dev.kernelfit.core.Unread.Kind.BAD_INPUT;

import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Unread;
import dev.kernelfit.parsers.files.Entry;
import dev.kernelfit.parsers.files.IoErrors;
import dev.kernelfit.parsers.flags.CompileDatabase;
import dev.kernelfit.parsers.inventory.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CancellationException;

/**
 * Lists the binaries of an input, and all in it that could not be read.
 *
 * <pre>{@code
 * Inventory jar = Inventories.scan(Path.of("app.jar"));
 * jar.unread().forEach(System.err::println);
 * }</pre>
 *
 * <p>An input is a binary, an archive or a package, a container image, a folder, a {@linkplain
 * #save saved} inventory, or a {@code compile_commands.json}, which is any file whose name ends in
 * {@code .json}. One that is missing, empty or damaged is no exception but an {@link Unread} of the
 * inventory. An interrupt ends a call with an {@link InterruptedIOException}, and stays set.
 */
public final class Inventories {
  private Inventories() {}

  /** Scans a file, an archive or a folder with the default options. */
  public static Inventory scan(Path path) throws InterruptedIOException {
    return scan(path, ScanOptions.defaults());
  }

  /** Scans a file, an archive or a folder. */
  public static Inventory scan(Path path, ScanOptions options) throws InterruptedIOException {
    return SavedInventories.joined(scanAll(path, options), options.nameOf(path));
  }

  /**
   * Scans a stream to its end, and leaves it open. It is called by {@link ScanOptions#withName}, or
   * else "-". A zip archive or a large binary passes through {@code java.io.tmpdir}.
   */
  public static Inventory scan(InputStream in, ScanOptions options) throws InterruptedIOException {
    return SavedInventories.joined(scanAll(in, options), options.nameOr("-"));
  }

  /**
   * Scans files that lie elsewhere, as the members of one archive that is called by {@link
   * ScanOptions#withName}. Those of an OCI layout give its images.
   */
  public static Inventory scan(List<StoredFile> files, ScanOptions options)
      throws InterruptedIOException {
    Queue<Entry> left = new ArrayDeque<>(files.stream().map(StoredFile::entry).toList());
    return options.scan(
        input -> new Source.Parts(() -> Optional.ofNullable(left.poll()), input::member));
  }

  /**
   * Does what {@link #scan(Path, ScanOptions)} does, but keeps apart the inventories that were
   * {@linkplain #save saved} in one file. Any other input gives one.
   */
  public static List<Inventory> scanAll(Path path, ScanOptions options)
      throws InterruptedIOException {
    Optional<List<Inventory>> saved = SavedInventories.read(path, options.nameOf(path));
    return saved.isPresent() ? saved.get() : List.of(scanAnew(path, options));
  }

  /** Does for a stream what {@link #scanAll(Path, ScanOptions)} does for a file. */
  public static List<Inventory> scanAll(InputStream in, ScanOptions options)
      throws InterruptedIOException {
    PushbackInputStream peeked = SavedInventories.peekable(in);
    Optional<List<Inventory>> saved = SavedInventories.read(peeked, options.nameOr("-"));
    return saved.isPresent() ? saved.get() : List.of(scanAnew(peeked, options));
  }

  /**
   * Scans what a process on this Linux machine has loaded so far, through its own root. The
   * inventory is called "pid 123", unless the options name it. A process that is missing or may not
   * be read is an {@link Unread} of it.
   */
  public static Inventory scanProcess(long pid, ScanOptions options) throws InterruptedIOException {
    return Processes.scan(Path.of("/proc"), pid, options.scanner(options.nameOr("pid " + pid)));
  }

  /**
   * Saves inventories in one small file of any name, which then stands for their inputs: a scan of
   * it gives equal inventories, in this release and every later one, whatever the options. The file
   * is replaced at once or not at all, and the folders on the way are created.
   *
   * @throws InvalidInputException if there are none, or the file would be larger than 64 MiB
   */
  public static void save(List<Inventory> inventories, Path file) throws IOException {
    SavedInventories.write(inventories, file);
  }

  private static Inventory scanAnew(Path path, ScanOptions options) throws InterruptedIOException {
    String name = options.nameOf(path);
    if ((isCompileCommands(name) || isCompileCommands(path.toString()))
        && !Files.isDirectory(path)) {
      return compileCommands(path, name, options);
    }
    return RealPaths.noted(options.scan(path), path);
  }

  private static Inventory scanAnew(InputStream in, ScanOptions options)
      throws InterruptedIOException {
    String name = options.nameOr("-");
    if (!isCompileCommands(name)) {
      return options.scan(Source.of(in));
    }
    try {
      return CompileDatabase.read(in, name, options.toolkit());
    } catch (IOException | InvalidInputException | CancellationException e) {
      return failed(name, name, e);
    }
  }

  /** Returns whether a file of this name is read as a {@code compile_commands.json}. */
  public static boolean isCompileCommands(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(".json");
  }

  private static Inventory compileCommands(Path file, String name, ScanOptions options)
      throws InterruptedIOException {
    try {
      return CompileDatabase.read(file, name, options.toolkit());
    } catch (IOException | InvalidInputException | CancellationException e) {
      return failed(name, file.toString(), e);
    }
  }

  private static String after(String prefix, String text) {
    return text.startsWith(prefix) ? text.substring(prefix.length()) : text;
  }

  private static Inventory failed(String name, String path, Exception e)
      throws InterruptedIOException {
    if (Thread.currentThread().isInterrupted()) {
      throw IoErrors.interrupted(name);
    }
    String reason =
        e instanceof IOException io
            ? IoErrors.cause(io)
            : after(name + ": ", after(path + ": ", String.valueOf(e.getMessage())));
    return Inventory.of(Unread.of(Location.of(name), BAD_INPUT, reason));
  }
}

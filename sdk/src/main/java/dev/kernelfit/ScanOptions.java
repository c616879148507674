package dev.kernelfit;

import static java.util.Objects.requireNonNull;

import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.inventory.Scanner;
import dev.kernelfit.parsers.inventory.Source;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What a scan by {@link Inventories} or {@link Binaries} does beyond the default. Immutable. */
public final class ScanOptions {
  /** Follows a scan. It is called on the scanning thread, and should return quickly. */
  @FunctionalInterface
  public interface Progress {
    /**
     * Reports on one binary or nested archive: at its start, every few megabytes, and at its end
     * unless it is damaged. Several files may be under way at once.
     *
     * @param name the file or member
     * @param bytesDone how far into it the scan is, which never goes down
     * @param bytesTotal its size as a file, so that of {@code libk.so.gz} is the compressed one
     */
    void update(String name, long bytesDone, long bytesTotal);
  }

  private static final ScanOptions DEFAULTS = new ScanOptions(false, null, null, null, null, null);

  private final boolean kernels;
  private final @Nullable String name;
  private final @Nullable Progress progress;
  private final @Nullable Toolkit toolkit;
  private final @Nullable Executor executor;
  private final @Nullable ScanCache cache;

  private ScanOptions(
      boolean kernels,
      @Nullable String name,
      @Nullable Progress progress,
      @Nullable Toolkit toolkit,
      @Nullable Executor executor,
      @Nullable ScanCache cache) {
    this.kernels = kernels;
    this.name = name;
    this.progress = progress;
    this.toolkit = toolkit;
    this.executor = executor;
    this.cache = cache;
  }

  /** Returns the options that read headers alone, name files by their path, and report nothing. */
  public static ScanOptions defaults() {
    return DEFAULTS;
  }

  /**
   * Returns a copy that lists each container's kernels. That decompresses code in every container,
   * so it is many times slower. It changes no verdict, but may find more damage.
   */
  public ScanOptions withKernels() {
    return new ScanOptions(true, name, progress, toolkit, executor, cache);
  }

  /** Returns a copy that calls the file this in results and messages, such as what a user typed. */
  public ScanOptions withName(String asTyped) {
    return new ScanOptions(kernels, requireNonNull(asTyped), progress, toolkit, executor, cache);
  }

  /** Returns a copy that reports to this listener. */
  public ScanOptions withProgress(Progress listener) {
    return new ScanOptions(kernels, name, requireNonNull(listener), toolkit, executor, cache);
  }

  /**
   * Returns a copy that takes a {@code compile_commands.json} to be built with this CUDA toolkit.
   * Binaries name their own, so it changes nothing for them.
   */
  public ScanOptions withToolkit(Toolkit cuda) {
    return new ScanOptions(kernels, name, progress, requireNonNull(cuda), executor, cache);
  }

  /**
   * Returns a copy that borrows its other threads from this executor. Without one, a scan of a
   * folder or an archive starts threads that end with the call. The calling thread always works
   * too, so a busy executor only slows the scan, and {@code Runnable::run} keeps it on one thread.
   * The result is the same in every case.
   */
  public ScanOptions withExecutor(Executor lender) {
    return new ScanOptions(kernels, name, progress, toolkit, requireNonNull(lender), cache);
  }

  /** Returns a copy that does not read again what this cache has. The result is the same. */
  public ScanOptions withCache(ScanCache kept) {
    return new ScanOptions(kernels, name, progress, toolkit, executor, requireNonNull(kept));
  }

  Inventory scan(Path path) throws InterruptedIOException {
    Scanner scanner = scanner(nameOf(path));
    return cache == null
        ? scanner.scan(Source.of(path)).inventory()
        : cache.scans().scan(path, scanner);
  }

  Inventory scan(Source source) throws InterruptedIOException {
    return scanner(nameOr("-"))
        .scan(source, cache == null ? null : cache.scans().store())
        .inventory();
  }

  Optional<Toolkit> toolkit() {
    return Optional.ofNullable(toolkit);
  }

  String nameOr(String usual) {
    return name == null ? usual : name;
  }

  Scanner scanner(String input) {
    return new Scanner(input, kernels, this::report, executor);
  }

  String nameOf(Path path) {
    return name == null ? path.toString() : name;
  }

  private void report(String file, long bytesDone, long bytesTotal) {
    if (progress != null) {
      progress.update(file, bytesDone, bytesTotal);
    }
  }
}

package dev.kernelfit.parsers.inventory;

import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.parsers.binary.io.Expansion;
import dev.kernelfit.parsers.files.Content;
import dev.kernelfit.parsers.files.Entry;
import dev.kernelfit.parsers.files.FileTree;
import dev.kernelfit.parsers.files.IoErrors;
import dev.kernelfit.parsers.files.StreamedFile;
import dev.kernelfit.parsers.files.UnreadableException;
import dev.kernelfit.parsers.metadata.Excerpt;
import dev.kernelfit.parsers.metadata.Metadata;
import dev.kernelfit.parsers.metadata.PackageRecords;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Scans one {@link Source}. A {@link FileScanner} reads each file and a {@link TreeScanner} each
 * folder or archive, on the threads of {@link Workers}. The result does not depend on which thread
 * did what.
 *
 * @param input what results call the input
 * @param executor lends the other threads. Without one they are started, and end with the scan
 */
public record Scanner(
    String input, boolean wantsKernels, Progress listener, @Nullable Executor executor) {
  /** Follows a scan, on the thread that runs it. */
  @FunctionalInterface
  public interface Progress {
    void update(String name, long bytesDone, long bytesTotal);
  }

  /**
   * What a scan learned.
   *
   * @param ioFailure why the system could not give the input itself, which the inventory also says
   */
  public record Result(Inventory inventory, Optional<IOException> ioFailure) {}

  public Result scan(Source source) throws InterruptedIOException {
    return scan(source, null);
  }

  /** Takes from a store the parts that it has, and gives it those that were read. */
  public Result scan(Source source, @Nullable PartStore store) throws InterruptedIOException {
    ScanResult result = new ScanResult(Location.of(input));
    Optional<IOException> failure;
    Workers workers = new Workers(executor);
    try {
      Progress relayed =
          (name, done, total) -> workers.tellOwner(() -> listener.update(name, done, total));
      Context context =
          new Context(wantsKernels, relayed, workers, new ReentrantLock(), store, false);
      failure = context.isolate(result, () -> read(source, context, result));
      workers.stopIfFailed();
    } catch (InterruptedIOException e) {
      throw IoErrors.interrupted(input);
    } finally {
      workers.finish();
    }
    return new Result(
        PackageRecords.addTo(
            CodeArchives.join(result.toInventory()).toBuilder()
                .name(input)
                .scripts(scripts(result))
                .build(),
            result.excerpts),
        failure.filter(e -> !(e instanceof UnreadableException)));
  }

  private static List<Location> scripts(ScanResult result) {
    return result.excerpts.stream()
        .filter(it -> it.kind() == Metadata.SCRIPT && it.all("lines").get(0).startsWith("#!"))
        .map(Excerpt::location)
        .toList();
  }

  private static void read(Source source, Context context, ScanResult out) throws IOException {
    Source.Contents contents = source.open(out.location);
    if (contents instanceof Source.Parts parts) {
      try (FileTree tree = parts.tree()) {
        new TreeScanner(context, tree, parts.naming(), 1, null).run(out);
      }
    } else if (contents instanceof Source.Whole whole) {
      Entry.File file = whole.file();
      Expansion limit = new Expansion(file.size());
      Entry.Opener growing =
          () -> {
            Content content = file.opener().open();
            InputStream in = new Metered(content.stream(), context.workers(), limit::grow);
            return new StreamedFile(in, Content.UNKNOWN_SIZE, content);
          };
      new FileScanner(
              context,
              new Place(file.path(), file.digest(), 0, limit, false, Optional.empty()),
              out)
          .run(file.size() < 0 ? growing : file.opener());
    }
  }
}

package dev.kernelfit.parsers.inventory;

import static dev.kernelfit.core.Unread.Kind.BAD_INPUT;

import dev.kernelfit.core.Inventory;
import dev.kernelfit.parsers.binary.io.Expansion;
import dev.kernelfit.parsers.files.Content;
import dev.kernelfit.parsers.files.Entry;
import dev.kernelfit.parsers.files.FolderTree;
import dev.kernelfit.parsers.files.IoErrors;
import dev.kernelfit.parsers.files.RandomFile;
import dev.kernelfit.parsers.files.StreamedFile;
import dev.kernelfit.parsers.files.UnreadableException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One scan of an input. A {@link Visit} reads each file and a {@link TreeVisit} each folder or
 * archive, on the threads of {@link Workers}. The result does not depend on which thread did what.
 */
public final class Walk {
  /** Follows a scan, on the thread that runs it. */
  @FunctionalInterface
  public interface Progress {
    void update(String name, long bytesDone, long bytesTotal);
  }

  /**
   * What a scan learned.
   *
   * @param isBundle whether the input was opened as a folder or an archive
   * @param ioFailure why the system could not give the input itself, which the inventory also says
   */
  public record Result(Inventory inventory, boolean isBundle, Optional<IOException> ioFailure) {}

  private final Context context;
  private final Findings findings;
  private Optional<IOException> failure = Optional.empty();

  /**
   * Prepares a scan, for this thread to run, of an input that results call by this name.
   *
   * @param executor lends the other threads. Without one they are started, and end with the scan
   */
  public Walk(String input, boolean wantsKernels, Progress listener, @Nullable Executor executor) {
    Workers workers = new Workers(executor);
    Progress relayed =
        (name, done, total) -> workers.tellOwner(() -> listener.update(name, done, total));
    this.context = new Context(wantsKernels, relayed, workers, new ReentrantLock(), false);
    this.findings = new Findings(input);
  }

  /** Scans a file or a folder. */
  public Result scan(Path path) throws InterruptedIOException {
    return finish(
        () -> {
          BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
          if (attributes.isDirectory()) {
            visitFolder(path);
          } else if (attributes.isRegularFile()) {
            // A static archive is known by its file's name, whatever the caller calls it.
            String fileName = String.valueOf(path.getFileName());
            visitFile(() -> RandomFile.open(path), fileName, new Expansion(attributes.size()));
          } else {
            throw new UnreadableException(
                BAD_INPUT,
                "is a pipe or a device; give it on standard input, or save it as a file");
          }
        });
  }

  /** Scans a stream to its end, and leaves it open. */
  public Result scan(InputStream in) throws InterruptedIOException {
    Expansion expansion = new Expansion(Content.UNKNOWN_SIZE);
    InputStream counted = new Metered(in, context.workers(), expansion::grow);
    return finish(
        () ->
            visitFile(
                () -> new StreamedFile(counted, Content.UNKNOWN_SIZE), findings.name, expansion));
  }

  private Result finish(Context.Step step) throws InterruptedIOException {
    try {
      context.workers().run(() -> failure = context.isolate(findings, step));
    } catch (InterruptedIOException e) {
      throw IoErrors.interrupted(findings.name);
    }
    return new Result(
        findings.toInventory(),
        findings.isBundle,
        failure.filter(e -> !(e instanceof UnreadableException)));
  }

  private void visitFile(Entry.Opener opener, String path, Expansion expansion) throws IOException {
    new Visit(context, new Place(path, 0, expansion, false, false), findings).run(opener);
  }

  private void visitFolder(Path folder) throws IOException {
    String separator = folder.getFileSystem().getSeparator();
    String input = findings.name;
    boolean isClosed = input.isEmpty() || input.endsWith("/") || input.endsWith(separator);
    String prefix = isClosed ? input : input + separator;
    new TreeVisit(
            context, FolderTree.open(folder), it -> prefix + it.replace("/", separator), 1, null)
        .run(findings);
  }
}

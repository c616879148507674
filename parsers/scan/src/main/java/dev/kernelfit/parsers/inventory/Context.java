package dev.kernelfit.parsers.inventory;

import static dev.kernelfit.core.Unread.Kind.BAD_INPUT;
import static java.util.Objects.requireNonNull;

import dev.kernelfit.parsers.binary.io.BadBinaryException;
import dev.kernelfit.parsers.files.UnreadableException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * What all files of one scan share.
 *
 * @param heavyReader is held by the one thread that may fill a large part of the heap
 * @param isBehindLink whether this only looks into a folder outside the input
 */
record Context(
    boolean wantsKernels,
    Scanner.Progress listener,
    Workers workers,
    ReentrantLock heavyReader,
    @Nullable PartStore store,
    boolean isBehindLink) {

  @FunctionalInterface
  interface Step {
    void run() throws IOException;
  }

  Context behindLink() {
    return new Context(false, (name, done, total) -> {}, workers, heavyReader, null, true);
  }

  /** Returns true if the store had the result of this part, which then needs no reading. */
  boolean reuse(Place part, ScanResult out) {
    if (store == null || part.digest().isEmpty()) {
      return false;
    }
    Optional<PartResult> saved = store.find(key(part, part.digest().get()));
    saved.ifPresent(it -> it.addTo(out));
    return saved.isPresent();
  }

  /** A layer is kept by the digest that it really has. */
  void keep(Place part, ScanResult read) {
    Optional<String> digest = read.layer == null ? part.digest() : Optional.of(read.layer.digest());
    if (store != null && read.isArchive && digest.isPresent()) {
      PartResult result = PartResult.of(read);
      if (result.isComplete()) {
        store.keep(key(part, digest.get()), result);
      }
    }
  }

  private String key(Place part, String digest) {
    return digest + (part.mayBeLayer() ? "-layer" : "") + (wantsKernels ? "-kernels" : "");
  }

  /** Keeps one file's failure from costing the others. An interrupt ends the whole scan. */
  Optional<IOException> isolate(ScanResult file, Step step) throws InterruptedIOException {
    IOException failure;
    try {
      workers.stopIfFailed();
      step.run();
      return Optional.empty();
    } catch (BadBinaryException e) {
      failure = new UnreadableException(BAD_INPUT, String.valueOf(e.getMessage()));
    } catch (UncheckedIOException e) {
      failure = requireNonNull(e.getCause());
    } catch (IOException e) {
      failure = e;
    }
    workers.stopIfFailed();
    file.layer = null;
    file.addFailure(file.location, failure);
    return Optional.of(failure);
  }
}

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

/**
 * What all files of one scan share.
 *
 * @param heavyReader is held by the one thread that may fill a large part of the heap
 * @param isBehindLink whether this only looks into a folder outside the input
 */
record Context(
    boolean wantsKernels,
    Walk.Progress listener,
    Workers workers,
    ReentrantLock heavyReader,
    boolean isBehindLink) {

  @FunctionalInterface
  interface Step {
    void run() throws IOException;
  }

  Context behindLink() {
    return new Context(false, (name, done, total) -> {}, workers, heavyReader, true);
  }

  /** Keeps one file's failure from costing the others. An interrupt ends the whole scan. */
  Optional<IOException> isolate(Findings file, Step step) throws InterruptedIOException {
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
    file.addFailure(file.name, failure);
    return Optional.of(failure);
  }
}

package dev.kernelfit.parsers.inventory;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.InterruptedIOException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * The threads of one scan: the caller's, and helpers that are started when there is work to share.
 * A thread that waits for its tasks runs them too, so a scan ends even if no helper ever starts.
 */
final class Workers {
  private static final int MOST_THREADS = 8;
  private static final long HEAP_FOR_A_THREAD = 96 << 20;
  private static final int MOST_SMALL_TASKS = 256;
  private static final long SMALL = 1 << 20;

  @FunctionalInterface
  interface Task {
    void run() throws InterruptedIOException;
  }

  private record Queued(int depth, long size, long number, @Nullable Runnable work) {}

  private final Thread owner = Thread.currentThread();
  private final @Nullable Executor executor;
  private final int threads;
  private final Queue<Runnable> forOwner = new ConcurrentLinkedQueue<>();
  private final Queue<Thread> started = new ConcurrentLinkedQueue<>();
  private volatile @Nullable Throwable failure;

  // The outermost and largest come first, which leaves small pieces to even out the end.
  private final NavigableSet<Queued> queue =
      new TreeSet<>(
          Comparator.comparingInt(Queued::depth)
              .thenComparingLong(it -> -it.size())
              .thenComparingLong(Queued::number));

  private final Set<Thread> working = new HashSet<>();
  private long forked;
  private int helpers;
  private int waiting;
  private boolean isClosed;

  /** Takes the caller's executor, or starts threads of its own. */
  Workers(@Nullable Executor executor) {
    Runtime runtime = Runtime.getRuntime();
    long most = Math.min(runtime.availableProcessors(), runtime.maxMemory() / HEAP_FOR_A_THREAD);
    this.threads = (int) Math.max(1, Math.min(most, MOST_THREADS));
    this.executor = executor;
  }

  int threads() {
    return threads;
  }

  /** Runs the whole scan on the caller's thread. No helper works on once this returns. */
  void run(Task scan) throws InterruptedIOException {
    attempt(scan);
    serveOwner();
    synchronized (this) {
      isClosed = true;
      notifyAll();
    }
    started.forEach(Uninterruptibles::joinUninterruptibly);
    Throwable failed = failure;
    if (failed != null) {
      Throwables.throwIfInstanceOf(failed, InterruptedIOException.class);
      Throwables.throwIfUnchecked(failed);
    }
  }

  /** Has the caller's thread do something soon, in the order of these calls. */
  void tellOwner(Runnable action) {
    forOwner.add(action);
    if (Thread.currentThread().equals(owner)) {
      serveOwner();
    } else {
      synchronized (this) {
        notifyAll();
      }
    }
  }

  /** Throws once the scan was interrupted or has failed, on whichever thread. */
  void stopIfFailed() throws InterruptedIOException {
    serveOwner();
    if (failure != null || Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("interrupted");
    }
  }

  /** Returns true if a task would start at once. */
  synchronized boolean hasIdle() {
    return queue.size() < threads - 1 - helpers + waiting;
  }

  /** Tasks that one thread starts and then waits for. They always run, if only to clean up. */
  final class Group implements AutoCloseable {
    private final int depth;
    private int pending;

    /** Takes the depth of the archive whose members the tasks read. */
    Group(int depth) {
      this.depth = depth;
    }

    void fork(long size, Task task) {
      boolean isQueued;
      boolean wantsHelper = false;
      synchronized (Workers.this) {
        isQueued = threads > 1 && (size >= SMALL || queue.size() < MOST_SMALL_TASKS);
        if (isQueued) {
          pending++;
          queue.add(new Queued(depth, size, forked++, () -> complete(task)));
          wantsHelper = queue.size() > waiting && helpers < threads - 1;
          helpers += wantsHelper ? 1 : 0;
          Workers.this.notifyAll();
        }
      }
      if (wantsHelper) {
        startHelper();
      } else if (!isQueued) {
        attempt(task);
      }
    }

    private void complete(Task task) {
      attempt(task);
      synchronized (Workers.this) {
        if (--pending == 0) {
          Workers.this.notifyAll();
        }
      }
    }

    /** Helps with tasks of this depth or deeper, which bounds the stack, until its own are done. */
    @Override
    public void close() {
      boolean wasInterrupted = false;
      while (true) {
        serveOwner();
        Runnable work;
        synchronized (Workers.this) {
          if (pending == 0) {
            break;
          }
          work = take(depth);
          if (work == null && (forOwner.isEmpty() || !Thread.currentThread().equals(owner))) {
            wasInterrupted |= !await();
          }
        }
        if (work != null) {
          work.run();
        }
      }
      if (wasInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private @Nullable Runnable take(int depth) {
    Queued first = queue.ceiling(new Queued(depth, Long.MAX_VALUE, -1, null));
    return first != null && queue.remove(first) ? first.work() : null;
  }

  /** Returns false if it was interrupted, which fails the scan. Callers loop, and hold the lock. */
  @SuppressWarnings("WaitNotInLoop")
  private boolean await() {
    waiting++;
    try {
      wait();
      return true;
    } catch (InterruptedException e) {
      fail(new InterruptedIOException("interrupted"));
      return false;
    } finally {
      waiting--;
    }
  }

  private void startHelper() {
    if (executor == null) {
      Thread thread = new Thread(this::help, "kernelfit-scan");
      thread.setDaemon(true);
      started.add(thread);
      thread.start();
      return;
    }
    Thread asker = Thread.currentThread();
    try {
      executor.execute(
          () -> {
            if (!Thread.currentThread().equals(asker)) {
              help();
            }
          });
    } catch (RejectedExecutionException e) {
      // The helper stays counted, as one that runs on the asker does, and no other is asked for.
    }
  }

  /** A thread of our own waits for more work. The executor's is given back. */
  private void help() {
    while (true) {
      Runnable work;
      synchronized (this) {
        if (working.remove(Thread.currentThread()) && failure != null) {
          Thread.interrupted(); // the one that fail sent
        }
        while ((work = take(0)) == null && executor == null && !isClosed) {
          await();
        }
        if (work == null) {
          helpers--;
          return;
        }
        working.add(Thread.currentThread());
      }
      work.run();
    }
  }

  private void serveOwner() {
    if (!forOwner.isEmpty() && Thread.currentThread().equals(owner)) {
      for (Runnable action; (action = forOwner.poll()) != null; ) {
        if (failure == null) {
          attempt(action::run);
        }
      }
    }
  }

  private void attempt(Task task) {
    try {
      task.run();
    } catch (InterruptedIOException | RuntimeException | Error e) {
      fail(e);
    }
  }

  /** Ends the scan. The first cause is the one that the caller gets. */
  synchronized void fail(Throwable cause) {
    if (failure == null) {
      failure = cause;
      working.forEach(Thread::interrupt);
    }
  }
}

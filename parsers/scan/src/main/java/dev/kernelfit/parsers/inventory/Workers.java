package dev.kernelfit.parsers.inventory;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.InterruptedIOException;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The threads of one scan: the caller's, and helpers that are asked for when there is work to
 * share. A thread that waits for its tasks runs them too, so a scan ends even if no helper starts.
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

  private record Job(int depth, long size, long number, Runnable work) {}

  final int threads = threadsThatFit();
  private final Thread owner = Thread.currentThread();
  private final @Nullable Executor lender;
  private final Queue<Thread> started = new ConcurrentLinkedQueue<>();
  private final ExecutorService ownThreads =
      Executors.newFixedThreadPool(Math.max(1, threads - 1), this::newThread);
  private final Semaphore idleHelpers = new Semaphore(threads - 1);
  private final Set<Thread> waiting = ConcurrentHashMap.newKeySet();
  private final Queue<Task> forOwner = new ConcurrentLinkedQueue<>();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private final AtomicLong forked = new AtomicLong();
  // The outermost and largest come first, which leaves small pieces to even out the end.
  private final NavigableSet<Job> jobs =
      new ConcurrentSkipListSet<>(
          Comparator.comparingInt(Job::depth)
              .thenComparingLong(it -> -it.size())
              .thenComparingLong(Job::number));

  /** Takes the caller's executor, or starts threads of its own. */
  Workers(@Nullable Executor lender) {
    this.lender = lender;
  }

  private static int threadsThatFit() {
    Runtime runtime = Runtime.getRuntime();
    long most = Math.min(runtime.availableProcessors(), runtime.maxMemory() / HEAP_FOR_A_THREAD);
    return (int) Math.max(1, Math.min(most, MOST_THREADS));
  }

  private Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "kernelfit-scan");
    thread.setDaemon(true);
    started.add(thread);
    return thread;
  }

  /** Has the caller's thread do something soon, in the order of these calls. */
  void tellOwner(Task action) {
    forOwner.add(action);
    serveOwner();
    waiting.forEach(LockSupport::unpark);
  }

  private void serveOwner() {
    while (!forOwner.isEmpty() && Thread.currentThread().equals(owner) && !hasFailed()) {
      attempt(forOwner.remove());
    }
  }

  /** Returns true once the scan was interrupted or has failed, on whichever thread. */
  boolean hasFailed() {
    return failure.get() != null || Thread.currentThread().isInterrupted();
  }

  void stopIfFailed() throws InterruptedIOException {
    serveOwner();
    if (hasFailed()) {
      throw new InterruptedIOException("interrupted");
    }
  }

  /** Returns true if a task would start at once. */
  boolean hasIdle() {
    return jobs.size() < idleHelpers.availablePermits() + waiting.size();
  }

  /** Tasks that one thread starts and then waits for. They always run, if only to clean up. */
  final class Group implements AutoCloseable {
    private final int depth;
    private final AtomicInteger pending = new AtomicInteger();

    /** Takes the depth of the archive whose members the tasks read. */
    Group(int depth) {
      this.depth = depth;
    }

    void fork(long size, Task task) {
      if (threads == 1 || (size < SMALL && jobs.size() >= MOST_SMALL_TASKS)) {
        attempt(task);
        return;
      }
      pending.incrementAndGet();
      jobs.add(new Job(depth, size, forked.incrementAndGet(), () -> complete(task)));
      waiting.forEach(LockSupport::unpark);
      if (idleHelpers.tryAcquire()) {
        askForHelper();
      }
    }

    private void complete(Task task) {
      attempt(task);
      if (pending.decrementAndGet() == 0) {
        waiting.forEach(LockSupport::unpark);
      }
    }

    /** Helps with tasks of this depth or deeper, which bounds the stack, until its own are done. */
    @Override
    public void close() {
      boolean wasInterrupted = false;
      while (pending.get() > 0) {
        serveOwner();
        waiting.add(Thread.currentThread()); // before looking, so that no news is missed
        Job job = take(depth);
        if (job == null && pending.get() > 0) {
          LockSupport.park(this);
        }
        waiting.remove(Thread.currentThread());
        if (Thread.interrupted()) {
          wasInterrupted = true;
          failure.compareAndSet(null, new InterruptedIOException("interrupted"));
        }
        if (job != null) {
          job.work().run();
        }
      }
      if (wasInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private @Nullable Job take(int depth) {
    Job first;
    do {
      first = jobs.ceiling(new Job(depth, Long.MAX_VALUE, 0, () -> {}));
    } while (first != null && !jobs.remove(first));
    return first;
  }

  /** A helper that is refused, or run on the asking thread, stays busy and is not asked again. */
  private void askForHelper() {
    Thread asker = Thread.currentThread();
    try {
      (lender == null ? ownThreads : lender).execute(() -> help(asker));
    } catch (RejectedExecutionException e) {
      // The asker does the work itself.
    }
  }

  private void help(Thread asker) {
    if (lender != null && Thread.currentThread().equals(asker)) {
      return;
    }
    do {
      for (Job job = take(0); job != null; job = take(0)) {
        job.work().run();
      }
      idleHelpers.release();
    } while (!jobs.isEmpty() && idleHelpers.tryAcquire());
  }

  /** A failure ends the scan. The first is the one that the caller gets. */
  private void attempt(Task task) {
    try {
      task.run();
    } catch (InterruptedIOException | RuntimeException | Error e) {
      failure.compareAndSet(null, e);
    }
  }

  /** Ends its own threads, and throws what a task or the listener threw unchecked. */
  void finish() {
    ownThreads.shutdown();
    started.forEach(Uninterruptibles::joinUninterruptibly);
    Throwable failed = failure.get();
    if (failed != null) {
      Throwables.throwIfUnchecked(failed);
    }
  }
}

package dev.kernelfit.cli;

import dev.kernelfit.ScanOptions;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Shows how far a scan has come, once it has taken long enough to wonder: how many binaries and
 * archives are done, and the largest of those under way, which is the layer and not its member.
 */
final class Progress implements ScanOptions.Progress, AutoCloseable {
  private static final Duration DELAY = Duration.ofMillis(400);
  private static final Duration INTERVAL = Duration.ofMillis(200);
  private static final int WIDTH = 79;

  private final Consumer<String> line;
  private final LongSupplier nanoTime;
  private long nextNanos;
  private boolean shown;
  private int finished;
  private String largest = "";
  private long largestDone;
  private long largestTotal = -1;

  Progress(Output output) {
    this(isTerminal() ? output::overwrite : text -> {}, System::nanoTime);
  }

  Progress(Consumer<String> line, LongSupplier nanoTime) {
    this.line = line;
    this.nanoTime = nanoTime;
    this.nextNanos = nanoTime.getAsLong() + DELAY.toNanos();
  }

  /** Java cannot ask about standard error alone, so the launcher script does. */
  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal is not in Java 17
  private static boolean isTerminal() {
    String told = System.getProperty("kernelfit.terminal");
    return told != null ? Boolean.parseBoolean(told) : System.console() != null;
  }

  @Override
  public void update(String name, long bytesDone, long bytesTotal) {
    finished += bytesDone == bytesTotal ? 1 : 0;
    if (bytesTotal >= largestTotal) {
      largest = name;
      largestDone = bytesDone;
      largestTotal = bytesTotal;
    }
    long now = nanoTime.getAsLong();
    if (now - nextNanos >= 0) {
      String start = finished + " read, " + 100 * largestDone / Math.max(1, largestTotal) + "% of ";
      int tooLong = start.length() + largest.length() - WIDTH;
      line.accept(start + (tooLong > 0 ? "..." + largest.substring(tooLong + 3) : largest));
      nextNanos = now + INTERVAL.toNanos();
      largestTotal = -1;
      shown = true;
    }
  }

  @Override
  public void close() {
    clear();
  }

  /** Makes room for other text, until the next update. */
  void clear() {
    if (shown) {
      line.accept("");
    }
  }
}

package dev.kernelfit.parsers.inventory;

import static dev.kernelfit.parsers.inventory.Fixtures.bytes;
import static dev.kernelfit.parsers.inventory.Fixtures.gzip;
import static dev.kernelfit.parsers.inventory.Fixtures.zip;
import static dev.kernelfit.parsers.inventory.Tars.tar;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import dev.kernelfit.core.Inventory;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ThreadsTest {
  @TempDir static Path folder;

  @BeforeAll
  static void fill() throws IOException {
    byte[] large =
        Bytes.concat(Collections.nCopies(300, bytes("plain.fatbin")).toArray(byte[][]::new));
    byte[] jar = zip("a.so", bytes("libhip.so"), "b.fatbin", large, "cut.so", new byte[1]);
    byte[] layer = gzip(tar("pad", new byte[9 << 20], "a.fatbin", large, "b.jar", jar, "c", large));
    Files.write(folder.resolve("long.tgz"), layer);
    Files.write(folder.resolve("zz-cut.tgz"), Arrays.copyOf(layer, layer.length - 900));
    for (int i = 0; i < 4; i++) {
      Files.write(folder.resolve(i + ".jar"), jar);
    }
  }

  @AfterEach
  void noThreadIsLeft() {
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(it -> it.getName().equals("kernelfit-scan"));
  }

  private static Inventory scan(Path path, Executor executor) throws IOException {
    Thread caller = Thread.currentThread();
    Scanner.Progress listener =
        (name, done, total) -> assertThat(Thread.currentThread()).isSameAs(caller);
    return new Scanner("input", false, listener, executor).scan(Source.of(path)).inventory();
  }

  @Test
  void theResultIsTheSameWhoeverLendsTheThreads() throws IOException {
    ExecutorService pool = Executors.newFixedThreadPool(3);
    Executor refusing =
        task -> {
          throw new RejectedExecutionException();
        };
    try {
      for (Path input : List.of(folder, folder.resolve("long.tgz"), folder.resolve("zz-cut.tgz"))) {
        Inventory alone = scan(input, Runnable::run);
        assertThat(alone.binaries()).hasSizeGreaterThan(2);
        for (Executor executor : Arrays.asList(null, pool, refusing, task -> {})) {
          assertThat(scan(input, executor)).isEqualTo(alone);
        }
      }
    } finally {
      pool.shutdownNow();
    }
  }

  @Test
  void anInterruptEndsEveryThreadAndStaysSet() {
    Scanner scanner =
        new Scanner(
            "input", false, (name, done, total) -> Thread.currentThread().interrupt(), null);
    assertThatThrownBy(() -> scanner.scan(Source.of(folder)))
        .isInstanceOf(InterruptedIOException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void aListenersExceptionReachesTheCaller() {
    IllegalStateException cancel = new IllegalStateException();
    Scanner.Progress listener =
        (name, done, total) -> {
          throw cancel;
        };
    assertThatThrownBy(() -> new Scanner("input", false, listener, null).scan(Source.of(folder)))
        .isSameAs(cancel);
    assertThat(Thread.interrupted()).isFalse();
  }
}

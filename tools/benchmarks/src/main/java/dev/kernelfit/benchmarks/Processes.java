package dev.kernelfit.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.List;

/** Runs the programs that are measured. */
final class Processes {
  static final Path ROOT = Path.of(System.getProperty("kernelfit.root", "."));
  static final Path SMALL_LIBRARY = ROOT.resolve("parsers/binary/src/test/resources/libkernels.so");
  static final String JAVA = Path.of(System.getProperty("java.home", ""), "bin", "java").toString();

  private static final int BAD_INPUT = 2;

  private Processes() {}

  static ProcessBuilder kernelfit(String... arguments) {
    ProcessBuilder launcher =
        new ProcessBuilder(
            ROOT.resolve("tools/benchmarks/target/command/bin/kernelfit").toString());
    launcher.command().addAll(List.of(arguments));
    return launcher;
  }

  static ProcessBuilder withHeap(String size, ProcessBuilder kernelfit) {
    kernelfit
        .environment()
        .put("KERNELFIT_JAVA_OPTIONS", "-XX:+ExitOnOutOfMemoryError -Xmx" + size);
    return kernelfit;
  }

  /** Any verdict with this word will do, but a run that gave up must not pass for a fast one. */
  static void answer(ProcessBuilder kernelfit, String word)
      throws IOException, InterruptedException {
    Process process = kernelfit.redirectError(Redirect.INHERIT).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() == BAD_INPUT || !output.contains(word)) {
      throw new IOException("no answer from " + kernelfit.command());
    }
  }

  /** Runs a command to its end. A failure must not pass for a fast run, so it throws. */
  static void succeed(List<String> command) throws IOException, InterruptedException {
    int status =
        new ProcessBuilder(command)
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD)
            .start()
            .waitFor();
    if (status != 0) {
      throw new IOException("exit status " + status + " from " + command);
    }
  }

  /** Returns what a command prints, whatever its exit status. */
  static String output(List<String> command) throws IOException {
    Process process = new ProcessBuilder(command).redirectError(Redirect.DISCARD).start();
    try (InputStream out = process.getInputStream()) {
      return new String(out.readAllBytes(), UTF_8);
    }
  }
}

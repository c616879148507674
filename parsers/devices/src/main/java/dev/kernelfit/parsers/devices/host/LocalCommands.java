package dev.kernelfit.parsers.devices.host;

import com.google.common.collect.Lists;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.parsers.text.TextFiles;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Runs the vendors' tools with a time limit, and needs no file. It leaves no process or thread
 * behind.
 */
final class LocalCommands {
  private final List<Path> folders;
  private final Duration limit;
  private final List<String> problems = new ArrayList<>();
  private final Set<String> broken = new HashSet<>();

  LocalCommands(List<Path> folders, Duration limit) {
    this.folders = folders;
    this.limit = limit;
  }

  /** Returns all that a tool printed, or nothing if it is not installed or did not finish. */
  Optional<String> run(String tool, String... arguments) {
    Optional<Path> program = find(tool);
    if (program.isEmpty() || broken.contains(tool)) {
      return Optional.empty();
    }
    try {
      return Optional.of(capture(Lists.asList(program.get().toString(), arguments)));
    } catch (IOException | InvalidInputException e) {
      broken.add(tool);
      problems.add(tool + " failed: " + e.getMessage() + ".");
      return Optional.empty();
    }
  }

  /** Returns a sentence for each tool that is installed but gave no output. */
  List<String> problems() {
    return problems;
  }

  boolean isMissing(String tool) {
    return find(tool).isEmpty();
  }

  private Optional<Path> find(String tool) {
    return folders.stream()
        .flatMap(folder -> Stream.of(folder.resolve(tool), folder.resolve(tool + ".exe")))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  private String capture(List<String> command) throws IOException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    long deadline = System.nanoTime() + limit.toNanos();
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    try (InputStream pipe = process.getInputStream()) {
      process.getOutputStream().close();
      // A read that blocks cannot be given a time limit without a second thread.
      for (boolean hasEnded = false; !hasEnded; ) {
        if (System.nanoTime() - deadline > 0) {
          throw new IOException("it did not answer within " + limit.toSeconds() + " s");
        }
        hasEnded = process.waitFor(5, TimeUnit.MILLISECONDS);
        while (pipe.available() > 0) {
          output.write(pipe.readNBytes(pipe.available()));
          TextFiles.checkSize(output.size());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    } finally {
      if (process.isAlive()) {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
      }
    }
    return TextFiles.read(new ByteArrayInputStream(output.toByteArray()), command.get(0));
  }
}

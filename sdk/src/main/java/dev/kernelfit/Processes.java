package dev.kernelfit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.RunningProcess;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.facts.LoaderVariable;
import dev.kernelfit.parsers.files.ProcessTree;
import dev.kernelfit.parsers.files.UnreadableException;
import dev.kernelfit.parsers.inventory.Ending;
import dev.kernelfit.parsers.inventory.Scanner;
import dev.kernelfit.parsers.inventory.Source;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Scans a running process through /proc. */
final class Processes {
  // Any other variable may be a secret, or selects among the GPUs of this machine alone.
  private static final Set<String> VARIABLES =
      Stream.concat(
              LoaderVariable.all().stream().map(LoaderVariable::name),
              Stream.of("ROCBLAS_TENSILE_LIBPATH"))
          .collect(ImmutableSet.toImmutableSet());

  private Processes() {}

  static Inventory scan(Path proc, long pid, Scanner scanner) throws InterruptedIOException {
    Path process = proc.resolve(Long.toString(pid));
    RunningProcess.Builder running = RunningProcess.builder(Location.of(scanner.input()));
    Source source =
        input -> {
          try {
            running.environment(variables(process));
            return new Source.Parts(
                ProcessTree.open(process, it -> Ending.of(it) == Ending.BINARY), input::member);
          } catch (AccessDeniedException e) {
            throw bad(
                "is another user's process, or a protected one; run kernelfit as its user or as root");
          } catch (IOException e) {
            throw bad(
                Files.exists(process)
                    ? "has ended, or is a thread of the kernel"
                    : Files.exists(proc.resolve("self/maps"))
                        ? "no such process is running"
                        : "a process can be read only on Linux, with /proc mounted");
          }
        };
    Inventory found = scanner.scan(source).inventory();
    // The metadata also tells of packages of which nothing is loaded.
    return found.toBuilder()
        .packages(ImmutableSet.copyOf(found.owners().values()))
        .addProcesses(running.build())
        .build();
  }

  private static Map<String, String> variables(Path process) throws IOException {
    Map<String, String> kept = new LinkedHashMap<>();
    for (String variable :
        Splitter.on('\0')
            .split(new String(Files.readAllBytes(process.resolve("environ")), UTF_8))) {
      String name = variable.substring(0, Math.max(0, variable.indexOf('=')));
      if (VARIABLES.contains(name)) {
        kept.putIfAbsent(name, variable.substring(name.length() + 1));
      }
    }
    return kept;
  }

  private static UnreadableException bad(String reason) {
    return new UnreadableException(Unread.Kind.BAD_INPUT, reason);
  }
}

package dev.kernelfit.parsers.binary;

import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.Table;
import dev.kernelfit.parsers.binary.io.Bytes;
import dev.kernelfit.parsers.binary.io.MagicSearch;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Tells a statically linked CUDA runtime by its strings, where no GPU code tells it. */
final class StaticRuntime {
  // Other code that opens the driver names its functions too, but lacks this or the message.
  private static final String PRIVATE_FUNCTION = "cuGetExportTable\0";
  private static final String MESSAGE =
      "CUDA driver version is insufficient for CUDA runtime version\0";
  private static final Map<String, Toolkit> MARKS =
      Table.load("runtime-marks.tsv").stream()
          .collect(
              toUnmodifiableMap(
                  row -> row.get("function") + "\0", row -> Toolkit.parse(row.get("cuda"))));

  /** How the sign begins that makes a file worth a closer look. */
  static final long SIGN_MAGIC = magic(PRIVATE_FUNCTION);

  private StaticRuntime() {}

  static boolean hasSignAt(Bytes bytes, long position) {
    return bytes.matches(position, PRIVATE_FUNCTION);
  }

  /** Returns the first release of the runtime's major, given the data of a file with the sign. */
  static Optional<Toolkit> in(List<Bytes> data) {
    List<String> wanted = Stream.concat(Stream.of(MESSAGE), MARKS.keySet().stream()).toList();
    MagicSearch search = new MagicSearch(wanted.stream().mapToLong(StaticRuntime::magic).toArray());
    Set<String> found = new HashSet<>();
    for (Bytes bytes : data) {
      search.run(
          bytes,
          at -> {
            wanted.stream().filter(text -> bytes.matches(at, text)).forEach(found::add);
            return 0;
          });
    }
    return found.contains(MESSAGE)
        ? MARKS.entrySet().stream()
            .filter(mark -> found.contains(mark.getKey()))
            .map(Map.Entry::getValue)
            .max(Comparator.naturalOrder())
        : Optional.empty();
  }

  static long magic(String text) {
    return text.charAt(0) | text.charAt(1) << 8 | text.charAt(2) << 16 | text.charAt(3) << 24;
  }
}

package dev.kernelfit.parsers.binary.host;

import dev.kernelfit.core.Linkage;
import dev.kernelfit.parsers.binary.io.Bytes;
import dev.kernelfit.parsers.binary.io.Limits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Keeps the functions of one file that are named as in a GPU library, so inventories stay small.
 */
final class GpuFunctions {
  private static final Pattern NAME =
      Pattern.compile(
          "(?:__)?(?:cu(?:[A-Z]|da[A-Z]|blas|fft|rand|solver|sparse|dnn|dss|tensor|pti)"
              + "|nv(?:rtc|JitLink|Fatbin|jpeg|ml|shmem)|npp|nccl|hip|hsa_|miopen"
              + "|roc(?:blas|fft|rand|solver|sparse))\\w+");
  private static final String INITIALS = "chmnr";
  private static final int LONGEST_NAME = 256;
  private static final int MOST_FUNCTIONS = 1 << 16;

  private final Map<String, List<String>> imports = new LinkedHashMap<>();
  private final Set<String> exports = new TreeSet<>();
  private int count;

  /** Returns the name at a position, if it is one to keep. Most are told by their first letter. */
  Optional<String> nameAt(Bytes names, long position) {
    if (!names.has(position, 3)
        || INITIALS.indexOf(names.u8(position + (names.matches(position, "__") ? 2 : 0))) < 0) {
      return Optional.empty();
    }
    return Optional.of(names.string(position, LONGEST_NAME)).filter(NAME.asMatchPredicate());
  }

  void addImport(String library, String function) {
    Limits.check(++count, MOST_FUNCTIONS, "functions of GPU libraries");
    imports.computeIfAbsent(library, unused -> new ArrayList<>()).add(function);
  }

  void addExport(String function) {
    Limits.check(++count, MOST_FUNCTIONS, "functions of GPU libraries");
    exports.add(function);
  }

  Linkage.Builder addTo(Linkage.Builder linkage) {
    return linkage.imports(imports).exports(exports);
  }
}

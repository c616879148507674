package dev.kernelfit.parsers.errors;

import dev.kernelfit.core.facts.GpuLibrary;
import dev.kernelfit.diagnosis.symptoms.Detail;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import dev.kernelfit.diagnosis.symptoms.Symptom.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the functions that a loader missed in a GPU library. The file that such a message begins
 * with only calls the function: the symbol's version, or else its prefix, names the culprit.
 */
final class MissingSymbols {
  private static final Pattern SYMBOL =
      Pattern.compile(
          "(?i:undefined symbol:?|procedure entry point) [\"'`]?_{0,2}"
              + "(?<prefix>(?:nvJitLink|nvFatbin|[a-z]{2,12})(?=[A-Z])|)\\w{1,1000}"
              + "(?:,? version (?<version>lib[\\w-]{1,40}\\.so[.\\d]{0,12}\\b))?");
  private static final Pattern FILE_BEFORE = Pattern.compile("([\\w.+-]+\\.so[.\\d]*): $");

  // Any other prefix is the library's name, as in ncclCommRegister.
  private static final Map<String, String> LIBRARIES =
      Map.of("cu", "cuda", "cuda", "cudart", "nvml", "nvidia-ml", "hip", "amdhip64");

  private MissingSymbols() {}

  static void findIn(Log log, Symptoms found) {
    for (String phrase : List.of("undefined symbol", "procedure entry point")) {
      log.forEachStart(phrase, at -> read(log, at, found));
    }
  }

  /** Names the file that misses a function which no message has claimed. */
  static void findOthersIn(Log log, Symptoms found) {
    log.forEachStart(
        "undefined symbol",
        at -> {
          Matcher file = FILE_BEFORE.matcher(log.text()).region(log.lineStart(at), at);
          if (file.find()) {
            found.add(
                new Symptom(
                    Kind.OTHER_LIBRARY_FAILED,
                    Symptom.LOADER,
                    log.quote(file.start(), log.lineEnd(at)),
                    Map.of(Detail.LIBRARY, file.group(1))));
          }
        });
  }

  private static void read(Log log, int at, Symptoms found) {
    Matcher match = SYMBOL.matcher(log.text()).region(at, log.text().length());
    // "ld.lld: error: undefined symbol" is a link line that lacks a library.
    if (!match.lookingAt() || log.folded().startsWith(" error: ", at - " error: ".length())) {
      return;
    }
    String prefix = match.group("prefix");
    String file =
        Optional.ofNullable(match.group("version")).orElse(LIBRARIES.getOrDefault(prefix, prefix));
    Optional<GpuLibrary> library = GpuLibrary.spelled(file);
    if (library.isPresent()) {
      log.claim(at, match.end());
      found.add(
          new Symptom(
              library.get().isFromDriver() ? Kind.DRIVER_LACKS_FUNCTION : Kind.OUTDATED_LIBRARY,
              Symptom.LOADER,
              log.quote(at, match.end()),
              Map.of(Detail.LIBRARY, file)));
    }
  }
}

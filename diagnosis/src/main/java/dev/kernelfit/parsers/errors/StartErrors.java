package dev.kernelfit.parsers.errors;

import dev.kernelfit.core.facts.ErrorCodes;
import dev.kernelfit.core.facts.ErrorCodes.Api;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the errors of a program's first call that would elsewhere be the program's own doing, such
 * as running out of memory. From that call they mean that the driver did not start.
 */
final class StartErrors {
  private static final Pattern RETURNED =
      Pattern.compile("\\w+(?:\\(0\\))? returned ([1-9]\\d{0,3})\\b(?: -> )?");

  private StartErrors() {}

  static void findIn(Log log, Symptoms found) {
    log.forEachStart("cudagetdevicecount", at -> read(log, at, Api.RUNTIME, found));
    log.forEachStart("cuinit", at -> read(log, at, Api.DRIVER, found));
  }

  private static void read(Log log, int start, Api api, Symptoms found) {
    Matcher match = RETURNED.matcher(log.folded()).region(start, log.folded().length());
    if (!match.lookingAt()) {
      return;
    }
    int number = Integer.parseInt(match.group(1));
    Symptom.Kind kind =
        ErrorCodes.atStart(number, api).map(Symptom.Kind::of).orElse(Symptom.Kind.START_FAILED);
    if (ErrorCodes.meanings(number, api).stream()
        .limit(1)
        .noneMatch(usual -> Symptom.Kind.of(usual) == kind)) {
      // deviceQuery prints the error's text or name after an arrow.
      int end = match.group().endsWith(" ") ? log.lineEnd(match.end()) : match.end();
      log.claim(start, end);
      found.add(new Symptom(kind, Symptom.CUDA, log.quote(start, end), Map.of()));
    }
  }
}

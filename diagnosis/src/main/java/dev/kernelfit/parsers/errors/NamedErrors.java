package dev.kernelfit.parsers.errors;

import dev.kernelfit.core.facts.ErrorCodes;
import dev.kernelfit.core.facts.ErrorCodes.Code;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds CUDA and HIP errors that are given by name or by text. */
final class NamedErrors {
  private static final List<String> NAME_PREFIXES = List.of("cudaerror", "cuda_error_", "hiperror");
  private static final Pattern NAME = Pattern.compile("\\w{1,64}");
  private static final List<String> SOURCE_CODE = List.of("== ", "!= ", "==", "!=", "case ");
  private static final Pattern CUDA_ERROR_BEFORE =
      Pattern.compile(
          "(?:(?i:(?<![\\w/])(?:cuda|hip)[a-z]{0,30}(?![\\w/-]))|\\bcu[A-Z][a-z])"
              + ".{0,60}(?:(?i:error|fail|returned|status)|\\d\\)|[:\\]] ?\\z)"
              + "|(?i:\\b(?:cuda|hip)\\w{0,9}error|\\bgpuassert)|FAILED: \\d{1,3}\\(\\z");
  private static final Pattern HIP_WORD = Pattern.compile("(?<![a-z])(?:hip|rocm)");

  private static final Map<String, Code> BY_NAME = byName();

  private final Log log;
  private final Symptoms found;
  private final Set<Code> seen = new HashSet<>();

  private NamedErrors(Log log, Symptoms found) {
    this.log = log;
    this.found = found;
  }

  private static Map<String, Code> byName() {
    Map<String, Code> codes = new HashMap<>();
    for (Code code : ErrorCodes.all()) {
      Stream.of(code.runtimeName(), code.driverName(), code.hipName())
          .flatMap(Optional::stream)
          .forEach(name -> codes.put(Log.fold(name), code));
    }
    return Map.copyOf(codes);
  }

  /** Adds their symptoms, and returns the errors. */
  static Set<Code> findIn(Log log, Symptoms found) {
    NamedErrors errors = new NamedErrors(log, found);
    NAME_PREFIXES.forEach(prefix -> log.forEachStart(prefix, errors::readName));
    errors.findTexts();
    return errors.seen;
  }

  private void readName(int start) {
    Matcher name = NAME.matcher(log.folded()).region(start, log.folded().length());
    Code code = name.lookingAt() ? BY_NAME.get(name.group()) : null;
    if (code != null && !isComparedInSource(start)) {
      add(code, start, name.end(), name.group().startsWith("hip"));
    }
  }

  private boolean isComparedInSource(int start) {
    return SOURCE_CODE.stream()
        .anyMatch(before -> log.folded().startsWith(before, start - before.length()));
  }

  private void findTexts() {
    // Two errors can share a text. A name beside it has then said which one is meant.
    Set<String> searched = new HashSet<>();
    seen.forEach(code -> code.text().ifPresent(searched::add));
    for (Code code : ErrorCodes.all()) {
      if (code.text().filter(searched::add).isPresent()) {
        String text = Log.fold(code.text().orElseThrow());
        log.forEachStart(text, start -> readText(code, start, start + text.length()));
      }
    }
  }

  private void readText(Code code, int start, int end) {
    int line = log.lineStart(start);
    if (!code.isEveryday() || CUDA_ERROR_BEFORE.matcher(log.text()).region(line, start).find()) {
      add(code, start, end, HIP_WORD.matcher(log.folded()).region(line, start).find());
    }
  }

  private void add(Code code, int start, int end, boolean isHip) {
    seen.add(code);
    log.claim(start, end);
    String tool = isHip ? Symptom.HIP : Symptom.CUDA;
    found.add(new Symptom(Symptom.Kind.of(code), tool, log.quote(start, end), Map.of()));
  }
}

package dev.kernelfit.parsers.errors;

import dev.kernelfit.core.facts.ErrorCodes;
import dev.kernelfit.core.facts.ErrorCodes.Api;
import dev.kernelfit.core.facts.ErrorCodes.Code;
import dev.kernelfit.diagnosis.symptoms.Detail;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds CUDA and HIP errors that are given by number alone. A number counts only when its own line
 * ties it to one of these APIs, because exit codes, errno and other libraries use the same ones.
 */
final class NumberedErrors {
  private static final String NUMBER = "(?<number>[1-9]\\d{0,2})(?![\\w%/]|[.:-]\\d)";
  private static final String BEFORE_NUMBER = "[ :=#(\\[']{0,4}";
  private static final String CALL = "(?:cuda|cu|hip)[A-Z][a-z]\\w{1,48}+";
  private static final String SEPARATOR = "[ :;,.=(\\['\">-]{1,4}";
  private static final String CODE_WORD =
      "(?i:error|err|failure|failed|fails|code|status|result|returned|returns|rc|ret)";
  // Any other word between a call and a number makes it some other number.
  private static final String FILLER =
      "(?i:call|with|an?|the|gives|gave|cuda|hip|(?:at|in) \\S{1,80})";
  private static final Pattern API_WORD = Pattern.compile("\\b(?:cuda driver|cuda|cu|hip)");

  // "CUDA error 209", "cudaError_t: 209", "CUresult=209", "code = CU:218", "cudaSuccess (8 vs. 0)"
  private static final Pattern AFTER_API =
      Pattern.compile(
          "(?i)(?:(?:cuda|hip)(?:[ _]?(?:runtime|driver))?(?: api| kernel| call)?:?[ _]?"
              + "(?:error(?:_t)?|err|failure|status|failed)(?: with)?(?: error)?(?:[ _]?code)?"
              + "|(?:cuda driver library|cudart) init failure"
              + "|curesult|(?<=code = )cu(?=:)|(?:cuda|hip)success(?= ?\\(\\d{1,3} vs))"
              + BEFORE_NUMBER
              + NUMBER);

  // "cudaGetDeviceCount returned 35", "cuInit(0) failed; Error code: [100]"
  private static final Pattern AFTER_CALL =
      Pattern.compile(
          CALL
              + "(?:\\([^\\n]{0,100}?\\))?(?:"
              + SEPARATOR
              + "(?:"
              + CODE_WORD
              + "|"
              + FILLER
              + ")){0,6}?"
              + SEPARATOR
              + CODE_WORD
              + "(?: with)?"
              + BEFORE_NUMBER
              + NUMBER);

  // "CUDA error at main.cu:48 code=209", "cuInit: 100"
  private static final Pattern AFTER_PLACE =
      Pattern.compile(
          "(?:(?i:(?:cuda|hip) (?:runtime |driver )?(?:error|failure) (?:at|in) [^\\n]{1,120}?\\bcode)"
              + "|cuInit(?:\\(0\\))?(?=:))"
              + BEFORE_NUMBER
              + NUMBER);

  // "[218] Call to cuLinkAddData", "error code 209 from cudaLaunchKernel"
  private static final Pattern BEFORE_CALL =
      Pattern.compile(
          "(?:\\[|(?i:error(?: code)?)"
              + BEFORE_NUMBER
              + ")"
              + NUMBER
              + "[\\])]? (?i:call to|from|in|(?:when )?calling|returned by) "
              + CALL
              + "(?!\\.[a-z]|/)");

  private static final List<Pattern> FORMS =
      List.of(AFTER_API, AFTER_CALL, AFTER_PLACE, BEFORE_CALL);

  private static final Pattern OTHER_NUMBERING =
      Pattern.compile(
          "(?i)exit|errno|signal|\\*\\*\\*|http|nccl|nvrtc|nvml|cudnn"
              + "|(?:cu|hip|roc)(?:blas|fft|rand|solver|sparse|tensor|file|rtc|py\\b)"
              + "|\\A\\w+(?:\\.[a-z]|/)"); // a file's name, not a call

  private NumberedErrors() {}

  /** Adds a symptom for each meaning of each number, unless the text also names that error. */
  static void findIn(Log log, Set<Code> named, Symptoms found) {
    for (String prefix : List.of("cu", "hip", "error", "[")) {
      log.forEachStart(prefix, start -> read(log, start, named, found));
    }
  }

  private static void read(Log log, int start, Set<Code> named, Symptoms found) {
    Matcher match = AFTER_API.matcher(log.text()).region(start, log.text().length());
    match.useTransparentBounds(true);
    if (FORMS.stream().noneMatch(form -> match.usePattern(form).lookingAt())) {
      return;
    }
    String quote = log.quote(start, match.end());
    if (log.isLineClaimed(start) || OTHER_NUMBERING.matcher(quote).find()) {
      return;
    }
    int number = Integer.parseInt(match.group("number"));
    Api api = apiOf(Log.fold(quote));
    List<Code> meanings = ErrorCodes.meanings(number, api);
    if (meanings.stream().noneMatch(named::contains)) {
      String tool = api == Api.HIP ? Symptom.HIP : Symptom.CUDA;
      for (Code code : meanings) {
        found.add(
            new Symptom(
                Symptom.Kind.of(code),
                tool,
                quote,
                Map.of(Detail.READING, reading(number, code, api))));
      }
    }
  }

  private static Api apiOf(String quote) {
    return switch (API_WORD.matcher(quote).results().findFirst().orElseThrow().group()) {
      case "hip" -> Api.HIP;
      case "cuda" -> Api.RUNTIME;
      default -> Api.DRIVER;
    };
  }

  private static String reading(int number, Code code, Api api) {
    boolean isCurrent = code.number().equals(Optional.of(number));
    return "Error "
        + number
        + " is "
        + code.name(api).orElseThrow()
        + (isCurrent ? "." : " in CUDA runtimes before 10.1.");
  }
}

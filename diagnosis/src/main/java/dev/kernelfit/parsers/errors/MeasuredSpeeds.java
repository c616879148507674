package dev.kernelfit.parsers.errors;

import dev.kernelfit.diagnosis.symptoms.Detail;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the speeds that a program measured. People also quote speeds from papers, data sheets and
 * other machines, so one counts only on a line that has a time and no word but a timer's labels.
 */
final class MeasuredSpeeds {
  private static final String TOOL = "benchmark";
  private static final String TIME_UNIT = "[mun]?s(?:ec(?:ond)?s?)?";
  private static final Pattern SPEED =
      Pattern.compile("(?<![\\w.,])(\\d{1,9}(?:\\.\\d{1,9})?) gflop");
  private static final Pattern TIME = Pattern.compile("\\d ?" + TIME_UNIT + "\\b");
  private static final Pattern WORD = Pattern.compile("\\p{L}+");
  private static final Pattern LABEL =
      Pattern.compile(
          TIME_UNIT
              + "|\\w|gflops?|time|elapsed|perf(?:ormance)?|speed|rate|throughput|(?:workgroup)?size"
              + "|ops|threads|block|kernel|gpu|\\w?gemm|matmul");

  private MeasuredSpeeds() {}

  static void findIn(Log log, Symptoms found) {
    log.forEachStart("gflop", at -> read(log, at, found));
  }

  private static void read(Log log, int at, Symptoms found) {
    // A paste may have joined the line to the message before it.
    int start = log.afterClaims(log.lineStart(at), at);
    int end = log.lineEnd(at);
    String line = log.folded().substring(start, end);
    Matcher speed = SPEED.matcher(line);
    if (speed.find()
        && TIME.matcher(line).find()
        && WORD.matcher(line).results().allMatch(word -> LABEL.matcher(word.group()).matches())) {
      found.add(
          new Symptom(
              Symptom.Kind.FACT,
              TOOL,
              log.quote(start, end),
              Map.of(Detail.GFLOPS, Double.valueOf(speed.group(1)))));
    }
  }
}

package dev.kernelfit.lsp;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import dev.kernelfit.BuildSettings;
import dev.kernelfit.FlagFinding;
import dev.kernelfit.TextRange;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Target;
import dev.kernelfit.reports.check.BlamedSettings;
import dev.kernelfit.rules.Verdict;
import java.util.List;

/** Finds the settings that a failure is about. */
final class Underline {
  private static final int MOST = 20;

  private Underline() {}

  /** Returns none if they are all in other files. */
  static List<TextRange> of(Verdict failure, BuildSettings settings, Lines lines) {
    if (settings.ranges().isEmpty()) {
      return settings.findings().stream().map(FlagFinding::range).limit(1).toList();
    }
    Multimap<TextRange, Target> words = LinkedHashMultimap.create();
    settings.targets().forEach(located -> words.put(located.range(), located.target()));
    GpuBinary whole = settings.hasBinary() ? settings.binary() : failure.binary();
    List<List<TextRange>> blamed =
        BlamedSettings.of(failure).among(List.copyOf(words.keySet()), words::get, whole);
    // The text may not name what fails, as when CMake's cache overrides it.
    if (blamed.isEmpty() && settings.ranges().stream().allMatch(Underline::isHere)) {
      blamed = List.of(settings.ranges());
    }
    return blamed.stream()
        .map(setting -> setting.stream().filter(Underline::isHere).toList())
        .filter(setting -> !setting.isEmpty())
        .limit(FailureDiagnostics.needsOtherBuild(failure) ? 1 : MOST)
        .map(setting -> firstRun(setting, lines))
        .toList();
  }

  /** A target that another file sets has an empty range. */
  static boolean isHere(TextRange range) {
    return range.start() < range.end();
  }

  /** Joins the first words, as far as they stand on neighbouring lines. */
  private static TextRange firstRun(List<TextRange> words, Lines lines) {
    TextRange run = words.get(0);
    for (TextRange next : words) {
      if (lines.lineOf(next.start()) <= lines.lineOf(run.end()) + 1) {
        run = new TextRange(run.start(), Math.max(run.end(), next.end()));
      }
    }
    return run;
  }
}

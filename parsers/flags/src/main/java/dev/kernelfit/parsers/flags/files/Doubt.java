package dev.kernelfit.parsers.flags.files;

import dev.kernelfit.parsers.flags.BuildLanguage;
import dev.kernelfit.parsers.flags.buildsystems.lists.CudaListStep;
import dev.kernelfit.parsers.flags.buildsystems.lists.HipListStep;
import dev.kernelfit.parsers.flags.compilers.nvcc.NvccStep;
import dev.kernelfit.parsers.flags.engine.BuildText;
import dev.kernelfit.parsers.flags.engine.ParsedSettings;
import dev.kernelfit.parsers.flags.engine.StepOutput;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Span;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A place in a build file that leaves the targets open, and the end of a sentence about it. */
record Doubt(Span span, String why) {
  static final String STRAY = "has a flag that no compiler is seen to get";
  private static final Pattern NUMBER_OF_A_GPU = Pattern.compile("\\d\\.?\\d");

  /** Finds a rejection or a default that holds only if the rest of the build stays out of it. */
  static Optional<Doubt> about(ParsedSettings settings) {
    return settings.compilations().flatMap(each -> about(each).stream()).findFirst();
  }

  private static Optional<Doubt> about(StepOutput compilation) {
    Word subject = compilation.build().subject();
    List<Word> refused =
        compilation.problems().stream()
            .filter(FlagProblem::isError)
            .map(FlagProblem::word)
            .toList();
    if (compilation.build() instanceof CudaListStep || compilation.build() instanceof HipListStep) {
      // Projects give such words as RAPIDS, default and 0 a meaning of their own.
      return refused.stream()
          .filter(word -> !word.text().matches("--?\\w.*"))
          .filter(word -> !NUMBER_OF_A_GPU.matcher(word.text()).find())
          .filter(
              word -> compilation.located().stream().noneMatch(it -> it.span().equals(word.span())))
          .findFirst()
          .map(
              word ->
                  new Doubt(
                      word.span(),
                      "lists no GPU, and fails unless the project gives it a meaning"));
    } else if (!subject.text().startsWith("-")) {
      return Optional.empty();
    } else if (compilation.build() instanceof NvccStep nvcc && !nvcc.namesTargets()) {
      return Optional.of(new Doubt(subject.span(), "has flags for nvcc, but names no target"));
    }
    // Flags that no compiler is seen to get may be another program's.
    return refused.stream()
        .filter(any -> compilation.targets().isEmpty())
        .findFirst()
        .map(word -> new Doubt(word.span(), STRAY));
  }

  FlagProblem in(BuildText file, BuildLanguage language) {
    return file.cannotFollow(
        Word.of(file.text(), span.start(), span.end()), why, language.advice());
  }
}

package dev.kernelfit.parsers.flags.buildsystems.bazel;

import com.google.common.base.CharMatcher;
import dev.kernelfit.core.Target;
import dev.kernelfit.parsers.flags.buildsystems.lists.CudaListStep;
import dev.kernelfit.parsers.flags.buildsystems.lists.ListValue;
import dev.kernelfit.parsers.flags.compilers.nvcc.NvccOptions;
import dev.kernelfit.parsers.flags.compilers.nvcc.NvccTargets;
import dev.kernelfit.parsers.flags.engine.StepOutput;
import dev.kernelfit.parsers.flags.engine.TargetNames;
import dev.kernelfit.parsers.flags.source.Edit;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Word;
import dev.kernelfit.parsers.flags.spelling.Spelling;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The capabilities of the CUDA rules that TensorFlow, XLA and JAX share. There {@code compute_90}
 * is machine code and PTX, and of a list of numbers only the highest has PTX.
 */
public final class BazelStep extends CudaListStep {
  private static final Pattern NAME = Pattern.compile("(sm|compute)_(\\d{2,3}[af]?)");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,2}\\.\\d");

  public BazelStep(List<Word> value, NvccOptions options) {
    super(new ListValue(value, CharMatcher.is(',')), options);
  }

  @Override
  public String tool() {
    return "bazel";
  }

  private boolean isOfNumbers() {
    return list.entries().stream().map(Word::text).allMatch(NUMBER.asMatchPredicate());
  }

  @Override
  protected void addListed(NvccTargets targets, StepOutput out) {
    if (list.entries().isEmpty()) {
      out.cannotKnow(
          list.first(),
          "What an empty list of capabilities builds depends on the release; list them.");
    }
    // The rules sort the numbers as text, so 9.0 comes after 12.0.
    Optional<String> highest =
        list.entries().stream()
            .map(entry -> entry.text().replace(".", ""))
            .max(Comparator.naturalOrder());
    for (Word entry : list.entries()) {
      Matcher name = NAME.matcher(entry.text());
      String number = entry.text().replace(".", "");
      if (name.matches()) {
        targets.addNumber(name.group(2), true, name.group(1).equals("compute"), entry);
      } else if (NUMBER.matcher(entry.text()).matches()) {
        targets.addNumber(
            number, true, !isOfNumbers() || highest.equals(Optional.of(number)), entry);
      } else if (entry.isOpaque()) {
        out.dependsOnVariable(entry);
      } else {
        out.report(
            FlagProblem.error(
                    entry,
                    "Invalid compute capability "
                        + FlagProblem.quote(entry)
                        + "; the list is like sm_80,compute_90")
                .suggesting(TargetNames.meantBy(entry.text()).map(Target::toString)));
      }
    }
  }

  @Override
  public List<Edit> add(List<Target> targets, List<Target> current, String source) {
    return isOfNumbers()
        ? set(Stream.concat(current.stream(), targets.stream()).toList(), source)
        : list.append(Spelling.bazelEntries(targets), source);
  }

  @Override
  public List<Edit> set(List<Target> targets, String source) {
    return list.replace(Spelling.bazelEntries(targets), source);
  }
}

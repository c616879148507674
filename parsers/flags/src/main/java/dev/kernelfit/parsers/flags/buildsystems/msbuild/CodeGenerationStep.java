package dev.kernelfit.parsers.flags.buildsystems.msbuild;

import com.google.common.base.CharMatcher;
import dev.kernelfit.core.Target;
import dev.kernelfit.parsers.flags.buildsystems.lists.CudaListStep;
import dev.kernelfit.parsers.flags.buildsystems.lists.ListValue;
import dev.kernelfit.parsers.flags.compilers.nvcc.NvccOptions;
import dev.kernelfit.parsers.flags.compilers.nvcc.NvccTargets;
import dev.kernelfit.parsers.flags.engine.StepOutput;
import dev.kernelfit.parsers.flags.source.Edit;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Word;
import dev.kernelfit.parsers.flags.spelling.Spelling;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Visual Studio's {@code CodeGeneration}. NVIDIA's integration turns {@code compute_61,sm_61} into
 * {@code -gencode=arch=compute_61,code=\"sm_61,compute_61\"}, so each pair brings its PTX.
 */
final class CodeGenerationStep extends CudaListStep {
  private static final Pattern PAIR =
      Pattern.compile("compute_(\\d{2,3}[af]?), *(sm|compute)_(\\d{2,3}[af]?)");

  CodeGenerationStep(Word value, List<Word> nvccFlags) {
    super(new ListValue(List.of(value), CharMatcher.anyOf(";\r\n\t")), new NvccOptions(nvccFlags));
  }

  @Override
  public String tool() {
    return "msbuild";
  }

  @Override
  protected void addListed(NvccTargets targets, StepOutput out) {
    for (Word written : list.entries()) {
      Word entry = written.trimmed(CharMatcher.whitespace());
      Matcher pair = PAIR.matcher(entry.text());
      if (pair.matches()) {
        targets.addNumber(
            pair.group(3), pair.group(2).equals("sm"), pair.group(2).equals("compute"), entry);
        targets.addNumber(pair.group(1), false, true, entry);
      } else if (entry.isOpaque()) {
        out.dependsOnVariable(entry);
      } else if (entry.length() > 0) {
        out.cannotKnow(entry, FlagProblem.quote(entry) + " is no pair like compute_86,sm_86.");
      }
    }
    if (list.entries().isEmpty() && !options.hasTargets()) {
      targets.addDefault(list.first());
    }
  }

  @Override
  public List<Edit> add(List<Target> targets, List<Target> current, String source) {
    return list.append(Spelling.msbuildEntries(targets), source);
  }

  @Override
  public List<Edit> set(List<Target> targets, String source) {
    return list.replace(Spelling.msbuildEntries(targets), source);
  }
}

package dev.kernelfit.parsers.flags.buildsystems.pytorch;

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
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code TORCH_CUDA_ARCH_LIST}, as PyTorch's extension builder reads it. */
public final class TorchCudaStep extends CudaListStep {
  public static final Pattern ENTRY = Pattern.compile("(\\d{1,2})\\.(\\d[af]?)(\\+PTX)?");

  public TorchCudaStep(List<Word> value, NvccOptions options) {
    super(new ListValue(value, CharMatcher.whitespace().or(CharMatcher.is(';'))), options);
  }

  @Override
  public String tool() {
    // A fix has to go into the flags when PyTorch ignores the list.
    return options.mentionOfArch().isPresent() ? "nvcc" : "pytorch";
  }

  @Override
  protected void addListed(NvccTargets targets, StepOutput out) {
    if (options.mentionOfArch().isPresent()) {
      Word flag = options.mentionOfArch().get();
      String ignored =
          "PyTorch ignores TORCH_CUDA_ARCH_LIST when an nvcc flag contains \"arch\", as "
              + FlagProblem.quote(flag)
              + " does.";
      out.assume(ignored);
      if (!options.hasTargets()) {
        out.report(FlagProblem.warning(list.first(), ignored));
        targets.addDefault(flag);
      }
    } else if (isNative()) {
      out.dependsOnBuildMachine(
          list.first(), "An empty or native TORCH_CUDA_ARCH_LIST", "\"8.0;9.0+PTX\"");
    } else {
      list.entries().forEach(entry -> addEntry(entry, targets, out));
    }
  }

  private boolean isNative() {
    return list.entries().isEmpty() || list.is("native|Auto");
  }

  private static void addEntry(Word entry, NvccTargets targets, StepOutput out) {
    String text = entry.text();
    if (entry.isOpaque()) {
      out.dependsOnVariable(entry);
      return;
    }
    if (text.equals("All") || text.equals("Common")) {
      out.cannotKnow(
          entry, "What " + text + " builds depends on the PyTorch release; list the numbers.");
      return;
    }
    List<String> numbers =
        ENTRY.matcher(text).matches() ? List.of(text) : TargetNames.meaningOf("pytorch", text);
    if (numbers.isEmpty()) {
      out.report(
          FlagProblem.error(
                  entry,
                  "Unknown CUDA arch "
                      + FlagProblem.quote(entry)
                      + " in TORCH_CUDA_ARCH_LIST, which takes a list like 8.0;8.6+PTX;Hopper")
              .suggesting(meant(text)));
    }
    for (String number : numbers) {
      Matcher match = ENTRY.matcher(number);
      if (match.matches()) {
        targets.addNumber(match.group(1) + match.group(2), true, match.group(3) != null, entry);
      }
    }
  }

  private static Optional<String> meant(String text) {
    String number = text.replaceFirst("(?i)\\+?ptx$", "");
    return TargetNames.meantBy(number)
        .map(target -> Spelling.torchEntry(target, !number.equals(text)));
  }

  @Override
  public List<Edit> set(List<Target> targets, String source) {
    return list.replace(Spelling.torchEntries(targets), source);
  }

  @Override
  public List<Edit> add(List<Target> targets, List<Target> current, String source) {
    List<String> entries = Spelling.torchEntries(targets);
    return isNative() ? list.replace(entries, source) : list.append(entries, source);
  }
}

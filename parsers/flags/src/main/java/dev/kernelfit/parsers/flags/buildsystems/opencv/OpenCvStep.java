package dev.kernelfit.parsers.flags.buildsystems.opencv;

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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** OpenCV's {@code CUDA_ARCH_BIN} and {@code CUDA_ARCH_PTX}. */
public final class OpenCvStep extends CudaListStep {
  public static final String MACHINE_CODE = "CUDA_ARCH_BIN";
  public static final String PTX = "CUDA_ARCH_PTX";

  private static final CharMatcher SEPARATOR = CharMatcher.whitespace().or(CharMatcher.anyOf(",;"));
  // 2.1(2.0) is machine code for 2.1 from the PTX of 2.0.
  private static final Pattern ENTRY =
      Pattern.compile("(\\d{1,2})\\.?(\\d)(?:\\(\\d{1,2}\\.?\\d\\))?");

  private final Optional<ListValue> ptx;
  private final boolean hasMachineCode;

  private OpenCvStep(List<Word> value, boolean isMachineCode, List<Word> ptx, NvccOptions options) {
    super(new ListValue(value, SEPARATOR), options);
    this.hasMachineCode = isMachineCode && !list.entries().isEmpty();
    this.ptx = ptx.isEmpty() ? Optional.empty() : Optional.of(new ListValue(ptx, SEPARATOR));
  }

  public static OpenCvStep of(
      List<Word> value, Function<String, List<Word>> variables, NvccOptions options) {
    return new OpenCvStep(
        value, !variables.apply(MACHINE_CODE).isEmpty(), variables.apply(PTX), options);
  }

  @Override
  public String tool() {
    return "opencv";
  }

  @Override
  protected void addListed(NvccTargets targets, StepOutput out) {
    if (!hasMachineCode) {
      out.cannotKnow(
          list.first(),
          "Without CUDA_ARCH_BIN, the machine code depends on the release of OpenCV; set it.");
      return;
    }
    list.entries().forEach(entry -> addEntry(entry, true, targets, out));
    ptx.ifPresent(more -> more.entries().forEach(entry -> addEntry(entry, false, targets, out)));
  }

  private static void addEntry(
      Word entry, boolean isMachineCode, NvccTargets targets, StepOutput out) {
    Matcher match = ENTRY.matcher(entry.text());
    if (match.matches()) {
      targets.addNumber(match.group(1) + match.group(2), isMachineCode, !isMachineCode, entry);
    } else if (entry.isOpaque()) {
      out.dependsOnVariable(entry);
    } else {
      out.cannotKnow(
          entry,
          "What "
              + FlagProblem.quote(entry)
              + " builds is the project's own choice; list numbers, as in 7.5,8.6.");
    }
  }

  @Override
  public List<Edit> add(List<Target> targets, List<Target> current, String source) {
    List<Edit> edits = new ArrayList<>(list.append(Spelling.openCvEntries(targets, true), source));
    ptx.ifPresent(
        more -> edits.addAll(more.append(Spelling.openCvEntries(targets, false), source)));
    return edits;
  }

  @Override
  public List<Edit> set(List<Target> targets, String source) {
    List<Edit> edits = new ArrayList<>(list.replace(Spelling.openCvEntries(targets, true), source));
    ptx.ifPresent(
        more -> edits.addAll(more.replace(Spelling.openCvEntries(targets, false), source)));
    return edits;
  }
}

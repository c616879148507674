package dev.kernelfit.parsers.flags.buildsystems.cmake;

import com.google.common.base.CharMatcher;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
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
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code CMAKE_CUDA_ARCHITECTURES}. */
public final class CmakeCudaStep extends CudaListStep {
  public static final Pattern ENTRY = Pattern.compile("(\\d{2,3}[af]?)(-real|-virtual)?");

  private static final String OFF = "(?i)0|off|no|n|false|ignore";
  private static final String KEYWORD = "all|all-major|native";
  private static final int FIRST_MAJOR_WITH_ALL = 7;

  private final OptionalInt placeForSetting;

  /** {@code placeForSetting} is where to set the variable, if the text leaves it to CMake. */
  public CmakeCudaStep(List<Word> value, NvccOptions options, OptionalInt placeForSetting) {
    super(new ListValue(value, CharMatcher.is(';')), options);
    this.placeForSetting = placeForSetting;
  }

  @Override
  public String tool() {
    return "cmake";
  }

  @Override
  public boolean mayUse(Toolkit toolkit) {
    return toolkit.major() >= FIRST_MAJOR_WITH_ALL || !list.is(KEYWORD + "|" + OFF);
  }

  @Override
  protected void addListed(NvccTargets targets, StepOutput out) {
    Word first = list.first();
    if (list.entries().isEmpty()) {
      out.report(FlagProblem.error(first, "CMAKE_CUDA_ARCHITECTURES must be non-empty if set"));
    } else if (list.is("native")) {
      out.dependsOnBuildMachine(first, "CMAKE_CUDA_ARCHITECTURES=native", "80-real;90");
    } else if (list.is(KEYWORD)) {
      targets.addAll(first, list.is("all-major"));
    } else if (!list.is(OFF)) {
      list.entries().forEach(entry -> addEntry(entry, targets, out));
    } else if (!options.hasTargets()) {
      targets.addDefault(first);
    }
  }

  private static void addEntry(Word entry, NvccTargets targets, StepOutput out) {
    Matcher match = ENTRY.matcher(entry.text());
    if (match.matches()) {
      String suffix = match.group(2);
      targets.addNumber(match.group(1), !"-virtual".equals(suffix), !"-real".equals(suffix), entry);
    } else if (entry.isOpaque()) {
      out.dependsOnVariable(entry);
    } else {
      out.report(
          FlagProblem.error(
                  entry,
                  FlagProblem.quote(entry)
                      + " is no entry of CMAKE_CUDA_ARCHITECTURES, which takes a list like"
                      + " 75-real;80-virtual;90, or one of all, all-major and native")
              .suggesting(TargetNames.meantBy(entry.text()).map(Spelling::number)));
    }
  }

  @Override
  public List<Edit> set(List<Target> targets, String source) {
    if (placeForSetting.isEmpty()) {
      return list.replace(Spelling.cmakeEntries(targets), source);
    }
    int place = placeForSetting.getAsInt();
    String before = source.substring(source.lastIndexOf('\n', place - 1) + 1, place);
    String setting =
        "set(CMAKE_CUDA_ARCHITECTURES " + String.join(" ", Spelling.cmakeEntries(targets)) + ")";
    return List.of(
        Edit.insert(place, setting + Edit.newlineOf(source) + (before.isBlank() ? before : "")));
  }

  @Override
  public List<Edit> add(List<Target> targets, List<Target> current, String source) {
    if (placeForSetting.isPresent() || list.is(KEYWORD + "|" + OFF)) {
      return set(Stream.concat(current.stream(), targets.stream()).toList(), source);
    }
    return list.append(Spelling.cmakeEntries(targets), source);
  }
}

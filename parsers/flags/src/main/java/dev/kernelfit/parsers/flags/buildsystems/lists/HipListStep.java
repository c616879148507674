package dev.kernelfit.parsers.flags.buildsystems.lists;

import com.google.common.base.CharMatcher;
import dev.kernelfit.core.Target;
import dev.kernelfit.parsers.flags.compilers.clang.AmdTargets;
import dev.kernelfit.parsers.flags.engine.CompileStep;
import dev.kernelfit.parsers.flags.engine.StepOutput;
import dev.kernelfit.parsers.flags.source.Edit;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A list of AMD targets, such as {@code CMAKE_HIP_ARCHITECTURES} or {@code PYTORCH_ROCM_ARCH}. */
public final class HipListStep implements CompileStep {
  private final String tool;
  private final ListValue list;

  public HipListStep(String tool, List<Word> value) {
    this.tool = tool;
    this.list = new ListValue(value, CharMatcher.whitespace().or(CharMatcher.anyOf(";,")));
  }

  @Override
  public String tool() {
    return tool;
  }

  @Override
  public Word subject() {
    return list.first();
  }

  @Override
  public boolean usesToolkit() {
    return false;
  }

  @Override
  public void compile(StepOutput out) {
    AmdTargets targets = new AmdTargets(out, Optional.empty());
    if (isNative()) {
      out.dependsOnBuildMachine(
          list.first(), "An empty or native list of AMD targets", "gfx90a;gfx1100");
    } else if (list.is("(?i)all|default|off")) {
      out.cannotKnow(
          list.first(),
          "What "
              + FlagProblem.quote(list.first())
              + " builds is the project's own choice; name the targets, as in gfx90a;gfx1100.");
    } else {
      list.entries().forEach(targets::add);
    }
    out.mayBuildImages(targets.images());
  }

  private boolean isNative() {
    return list.entries().isEmpty() || list.is("native");
  }

  @Override
  public List<Edit> set(List<Target> targets, String source) {
    return list.replace(targets.stream().map(Target::toString).toList(), source);
  }

  @Override
  public List<Edit> add(List<Target> targets, List<Target> current, String source) {
    List<String> names = new ArrayList<>();
    List<Edit> edits = new ArrayList<>(AmdTargets.replaceConflicts(list.entries(), targets, names));
    edits.addAll(isNative() ? list.replace(names, source) : list.append(names, source));
    return edits;
  }
}

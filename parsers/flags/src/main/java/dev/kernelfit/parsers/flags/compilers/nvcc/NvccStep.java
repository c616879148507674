package dev.kernelfit.parsers.flags.compilers.nvcc;

import dev.kernelfit.core.Target;
import dev.kernelfit.parsers.flags.command.CommandLine;
import dev.kernelfit.parsers.flags.engine.CompileStep;
import dev.kernelfit.parsers.flags.engine.StepOutput;
import dev.kernelfit.parsers.flags.source.Edit;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Span;
import dev.kernelfit.parsers.flags.source.Word;
import dev.kernelfit.parsers.flags.spelling.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An nvcc command, or nvcc's flags alone. */
public final class NvccStep implements CompileStep {
  private final Word subject;
  private final NvccOptions options;
  private final Optional<Word> undefinedFlags;
  private final Optional<Word> computedFlags;
  private final boolean hasSources;

  public NvccStep(CommandLine command) {
    this.subject = command.subject(NvccOptions::isFlag);
    this.options = new NvccOptions(command.arguments());
    this.undefinedFlags = command.undefinedFlags();
    this.computedFlags = command.computedFlags();
    this.hasSources = !command.sources().isEmpty();
  }

  public boolean namesTargets() {
    return options.hasTargets();
  }

  @Override
  public String tool() {
    return "nvcc";
  }

  @Override
  public Word subject() {
    return subject;
  }

  @Override
  public boolean usesToolkit() {
    return true;
  }

  @Override
  public void compile(StepOutput out) {
    NvccTargets targets = new NvccTargets(out);
    targets.addOptions(options);
    if (options.hasTargets()) {
      undefinedFlags.ifPresent(
          word -> out.assume(FlagProblem.quote(word) + " is taken to add no target."));
      computedFlags.ifPresent(out::dependsOnVariable);
    } else {
      undefinedFlags.ifPresentOrElse(out::dependsOnVariable, () -> targets.addDefault(subject));
    }
    new NvccPacker(options, out).pack(targets.targets(), hasSources);
  }

  @Override
  public List<Edit> add(List<Target> targets, List<Target> current, String source) {
    Optional<Word> nativeArch = options.arch.filter(arch -> arch.text().equals("native"));
    Optional<Target> cubin = targets.stream().filter(Target::isMachineCode).findFirst();
    if (nativeArch.isEmpty() || cubin.isEmpty()) {
      return List.of(append(targets, current, source));
    }
    List<Target> others = targets.stream().filter(target -> !target.equals(cubin.get())).toList();
    Edit named = new Edit(nativeArch.get().span(), cubin.get().toString());
    return others.isEmpty() ? List.of(named) : List.of(named, append(others, current, source));
  }

  @Override
  public List<Edit> set(List<Target> targets, String source) {
    List<Span> written = options.targetOptions;
    if (written.isEmpty()) {
      return List.of(append(targets, List.of(), source));
    }
    // What stands between an option and its value may be a comment, or a list's punctuation.
    if (!written.stream()
        .allMatch(
            span -> source.substring(span.start(), span.end()).matches("\\S+( [^\\s#/]+)?"))) {
      return List.of();
    }
    String flags =
        targets.stream()
            .flatMap(target -> Spelling.gencode(target).stream())
            .map(value -> "-gencode=" + value)
            .collect(Collectors.joining(Edit.separatorAfter(written.get(0).end(), source)));
    List<Edit> edits = new ArrayList<>(List.of(new Edit(written.get(0), flags)));
    written.stream().skip(1).forEach(span -> edits.add(Edit.removeArgument(span, source)));
    return edits;
  }

  private Edit append(List<Target> targets, List<Target> current, String source) {
    // The first -gencode switches the default off, so that must be written out too.
    List<String> arguments =
        Stream.concat(options.hasTargets() ? Stream.empty() : current.stream(), targets.stream())
            .flatMap(target -> Spelling.gencode(target).stream())
            .map(value -> "-gencode=" + value)
            .toList();
    return Edit.addArguments(source, options.lastTargetWord.orElse(subject), arguments);
  }

  @Override
  public List<Edit> avoidZstd() {
    return NvccPacker.avoidZstd(options);
  }
}

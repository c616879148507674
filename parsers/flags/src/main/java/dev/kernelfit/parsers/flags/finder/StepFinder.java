package dev.kernelfit.parsers.flags.finder;

import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.buildsystems.ListSetting;
import dev.kernelfit.parsers.flags.buildsystems.cmake.CapabilityVariableStep;
import dev.kernelfit.parsers.flags.command.CommandLine;
import dev.kernelfit.parsers.flags.command.MentionedVersions;
import dev.kernelfit.parsers.flags.command.OptionsFileExpander;
import dev.kernelfit.parsers.flags.compilers.CompilerFamily;
import dev.kernelfit.parsers.flags.engine.CompileStep;
import dev.kernelfit.parsers.flags.finder.CompilerCalls.Call;
import dev.kernelfit.parsers.flags.script.Script;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the compilations in one run of a script. */
public final class StepFinder {
  /** The variables that nvcc takes from its environment. */
  public static final Set<String> READ_BY_NVCC = Set.of("NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS");

  private final Script.Run run;
  private final MentionedVersions versions;
  private final OptionsFileExpander optionsFiles;
  private final CompilerCalls calls;
  private final List<Word> environmentFlags = new ArrayList<>();

  public StepFinder(Script.Run run, MentionedVersions versions, OptionsFileExpander optionsFiles) {
    this.run = run;
    this.versions = versions;
    this.optionsFiles = optionsFiles;
    this.calls = new CompilerCalls(optionsFiles);
    run.commands().forEach(calls::addCommand);
    for (Script.Variable variable : run.variables()) {
      if (READ_BY_NVCC.contains(variable.name())) {
        environmentFlags.addAll(optionsFiles.expand(variable.arguments()));
      } else if (!variable.isUsed() && ListSetting.named(variable.name()).isEmpty()) {
        calls.addLooseFlags(variable.arguments());
      }
    }
  }

  /** Returns an error or a warning for each options file that was not read. */
  public List<FlagProblem> unreadFiles() {
    return optionsFiles.unread();
  }

  /** Returns the toolkit in the compilers' own paths, or else in their arguments. */
  public Optional<Toolkit> toolkitInCommands() {
    return toolkitIn(calls.programs()).or(() -> toolkitIn(calls.arguments()));
  }

  /** Returns the toolkit that any word names, as in a base image or {@code CUDA_HOME}. */
  public Optional<Toolkit> toolkitAnywhere() {
    return toolkitIn(
        Stream.concat(
            run.commands().stream().flatMap(List::stream),
            run.variables().stream().flatMap(variable -> variable.value().stream())));
  }

  private static Optional<Toolkit> toolkitIn(Stream<Word> words) {
    return MentionedVersions.toolkitInPath(words.map(Word::text).collect(Collectors.joining(" ")));
  }

  /**
   * Returns the compilations that the text clearly describes. Flags that stand on their own go to
   * the lists of architectures and to calls that name no target, or else are a compilation.
   */
  public List<CompileStep> builds(ArgumentBudget budget) {
    List<CompileStep> builds = new ArrayList<>();
    List<Word> nvccFlags = new ArrayList<>(calls.looseFlags(CompilerFamily.NVCC));
    nvccFlags.addAll(environmentFlags);
    Set<CompilerFamily> served = EnumSet.noneOf(CompilerFamily.class);
    for (ListSetting setting : ListSetting.values()) {
      List<Word> value = valueOf(setting);
      if (!value.isEmpty()) {
        budget.spend(value);
        budget.spend(nvccFlags);
        CompileStep build = setting.read(value, nvccFlags, this::valueOf);
        builds.add(build);
        served.add(build.usesToolkit() ? CompilerFamily.NVCC : CompilerFamily.CLANG);
      }
    }
    boolean hipccHasTargets = !valueOf(ListSetting.HIPCC).isEmpty();
    for (Call call : calls.compiling()) {
      if (call.compiler().namesTargets(call.command())) {
        builds.add(read(call.compiler(), call.command(), budget));
      } else if (!hipccHasTargets || !call.command().programName().equals("hipcc")) {
        CommandLine command = call.command().after(calls.looseFlags(call.compiler()));
        builds.add(read(call.compiler(), command, budget));
      }
      served.add(call.compiler());
    }
    for (CompilerFamily compiler : CompilerFamily.values()) {
      List<Word> flags = compiler == CompilerFamily.NVCC ? nvccFlags : calls.looseFlags(compiler);
      CommandLine command = new CommandLine(Optional.empty(), flags);
      if (command.has(compiler::isFlag) && !served.contains(compiler)) {
        budget.spend(flags);
        builds.add(compiler.read(command, versions));
      }
    }
    return builds;
  }

  private CompileStep read(CompilerFamily compiler, CommandLine command, ArgumentBudget budget) {
    CommandLine whole =
        compiler == CompilerFamily.NVCC ? command.before(environmentFlags) : command;
    budget.spend(whole.arguments());
    return compiler.read(whole, versions);
  }

  private List<Word> valueOf(ListSetting setting) {
    return setting.names().stream()
        .map(this::valueOf)
        .filter(value -> !value.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private List<Word> valueOf(String name) {
    return run.variables().stream()
        .filter(variable -> variable.name().equals(name))
        .findFirst()
        .map(Script.Variable::value)
        .orElse(List.of());
  }

  /** Returns what a text with no clear compilation may mean, such as a compiler's name alone. */
  public Optional<CompileStep> lastResort(ArgumentBudget budget) {
    return calls.idle().stream()
        .filter(call -> !call.command().hasAny("--version", "-V", "--help"))
        .min(
            Comparator.comparing((Call call) -> !call.compiler().namesTargets(call.command()))
                .thenComparing(Call::compiler))
        .map(call -> read(call.compiler(), call.command(), budget))
        .or(
            () ->
                run.variables().stream()
                    .flatMap(variable -> CapabilityVariableStep.of(variable).stream())
                    .findFirst());
  }
}

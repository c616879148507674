package dev.kernelfit.parsers.flags.buildsystems.cmake.language;

import dev.kernelfit.parsers.flags.buildsystems.ListSetting;
import dev.kernelfit.parsers.flags.buildsystems.cmake.CmakeCudaStep;
import dev.kernelfit.parsers.flags.compilers.nvcc.NvccOptions;
import dev.kernelfit.parsers.flags.engine.CompileStep;
import dev.kernelfit.parsers.flags.engine.StepOutput;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Span;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;

/** Turns the state at the end of a project into its distinct compilations. */
final class Compilations {
  private final Interpreter run;
  private final Sources sources;
  private Optional<NotFollowed> obstacle = Optional.empty();
  // By what they build, and then by where that is written.
  private final Map<String, Map<Span, CompileStep>> steps = new LinkedHashMap<>();
  private final Set<String> certain = new HashSet<>();
  private final Map<String, Integer> uncertain = new LinkedHashMap<>();

  Compilations(Interpreter run) {
    this.run = run;
    this.sources = run.sources;
  }

  Optional<NotFollowed> obstacle() {
    return obstacle;
  }

  List<CompileStep> steps() {
    List<Targets.Entry> cuda = new ArrayList<>();
    for (Targets.Entry target : run.targets.all()) {
      for (String language : List.of("CUDA", "HIP")) {
        boolean isEnabled = run.variables.isFragment || run.project.languages.containsKey(language);
        Truth compiles = isEnabled ? run.targets.compiles(target, language) : Truth.FALSE;
        Optional<Value> list = run.targets.get(target, language + "_ARCHITECTURES");
        if (compiles == Truth.FALSE
            || (run.variables.isFragment && language.equals("HIP") && list.isEmpty())) {
          continue;
        }
        OptionalInt guard =
            compiles == Truth.UNKNOWN && target.guard().isEmpty()
                ? OptionalInt.of(target.call().address())
                : target.guard();
        add(
            language.equals("CUDA") ? ListSetting.CMAKE_CUDA : ListSetting.CMAKE_HIP,
            list,
            () -> run.targets.flags(target, language),
            target.call().address(),
            guard);
        if (language.equals("CUDA")) {
          cuda.add(target);
        }
      }
    }
    if (steps.isEmpty()) {
      addVariables();
    }
    settleUncertain();
    List<CompileStep> found =
        new ArrayList<>(steps.values().stream().flatMap(like -> like.values().stream()).toList());
    List<FlagProblem> warnings = run.idle.warnings(cuda);
    if (!found.isEmpty()) {
      found.add(new Remarks(found.get(0), List.copyOf(run.assumptions), warnings));
    }
    return found;
  }

  /** With no target to go by, judges the lists that the text leaves set. */
  private void addVariables() {
    Variables variables = run.variables;
    List<Targets.Entry> targets = run.targets.all();
    boolean isHostOnly =
        !variables.isFragment && targets.stream().anyMatch(Targets.Entry::isCompiled);
    for (ListSetting setting : ListSetting.values()) {
      Optional<Value> list =
          setting.names().stream()
              .filter(name -> sources.isPasted() || !name.equals("CUDAARCHS"))
              .flatMap(name -> variables.ifSet(name).stream())
              .findFirst();
      boolean isCuda = setting == ListSetting.CMAKE_CUDA;
      Value flags = isCuda ? run.targets.flagsOfScope("CUDA") : Value.EMPTY;
      boolean isUsed =
          !isHostOnly
              || (setting == ListSetting.CMAKE_HIP
                  && targets.stream()
                      .anyMatch(target -> run.targets.links.linksTo(target, "hip::device")));
      if (isUsed && (list.isPresent() || CompileFlags.chooseTargets(flags))) {
        add(
            setting,
            list.or(() -> variables.get(Project.ARCHITECTURES).filter(any -> !sources.isPasted())),
            () -> flags,
            list.orElse(flags).address(),
            OptionalInt.empty());
      }
    }
  }

  private void add(
      ListSetting setting,
      Optional<Value> list,
      Supplier<Value> flags,
      int call,
      OptionalInt guard) {
    try {
      boolean isCuda = setting == ListSetting.CMAKE_CUDA;
      Value architectures = list.orElse(Value.EMPTY);
      List<Value> arguments = CompileFlags.arguments(flags.get(), isCuda ? "CUDA" : "HIP");
      if (!architectures.isKnown()) {
        throw new NotFollowed(architectures.cause(), Targets.DECIDES);
      } else if (!isCuda && CompileFlags.chooseTargets(Value.join(arguments, " "))) {
        throw new NotFollowed(call, "has flags that choose targets beside its list");
      } else if (architectures.isEmpty()
          && isCuda
          && (list.isPresent() || run.project.hasUsedDefault)) {
        throw new NotFollowed(call, "has no CUDA architectures at that point");
      }
      List<Word> words =
          architectures.isEmpty()
              ? List.of(sources.word(isCuda ? "OFF" : "", call))
              : architectures.pieces(";").stream().map(sources::word).toList();
      List<Word> nvccFlags =
          arguments.stream().map(word -> sources.word(withoutQuotes(word))).toList();
      String built =
          setting
              + " "
              + words
              + arguments.stream().filter(word -> word.isKnown() && word.isAboutGpus()).toList();
      if (words.isEmpty()) {
        throw new NotFollowed(call, "has no architectures at that point");
      }
      Call enabling = run.project.languages.get("CUDA");
      boolean isUnset = isCuda && (architectures.isEmpty() || run.project.isDefault(architectures));
      OptionalInt place =
          isUnset && enabling != null && sources.isInBuffer(enabling.address())
              ? OptionalInt.of(enabling.address())
              : OptionalInt.empty();
      steps
          .computeIfAbsent(built, absent -> new LinkedHashMap<>())
          .computeIfAbsent(
              words.get(0).span(),
              absent ->
                  isCuda
                      ? new CmakeCudaStep(words, new NvccOptions(nvccFlags), place)
                      : setting.read(words, nvccFlags, this::wordsOf));
      guard.ifPresentOrElse(
          condition -> uncertain.putIfAbsent(built, condition), () -> certain.add(built));
    } catch (NotFollowed e) {
      obstacle = obstacle.or(() -> Optional.of(e));
    }
  }

  private List<Word> wordsOf(String variable) {
    Optional<Value> value = run.variables.ifSet(variable);
    if (value.isPresent() && !value.get().isKnown()) {
      throw new NotFollowed(value.get().cause(), Targets.DECIDES);
    }
    return value.stream().map(sources::word).toList();
  }

  private static Value withoutQuotes(Value word) {
    return word.length() > 2 && word.text().startsWith("\"") && word.text().endsWith("\"")
        ? word.slice(1, word.length() - 1)
        : word;
  }

  /** A target that may not be built does not matter if it is built like another. */
  private void settleUncertain() {
    uncertain.keySet().removeAll(certain);
    if (uncertain.isEmpty() || obstacle.isPresent()) {
      return;
    }
    int condition = uncertain.values().iterator().next();
    if (certain.isEmpty() && uncertain.size() == 1) {
      run.assumptions.add(
          "The GPU code that depends on " + sources.quote(condition) + ", is taken to be built.");
    } else {
      obstacle = Optional.of(new NotFollowed(condition, Targets.DECIDES));
    }
  }

  /** Builds nothing, and only says what holds for the whole project. */
  private record Remarks(CompileStep first, List<String> assumptions, List<FlagProblem> warnings)
      implements CompileStep {
    @Override
    public String tool() {
      return first.tool();
    }

    @Override
    public Word subject() {
      return first.subject();
    }

    @Override
    public boolean usesToolkit() {
      return false;
    }

    @Override
    public boolean isRemark() {
      return true;
    }

    @Override
    public void compile(StepOutput out) {
      assumptions.forEach(out::assume);
      warnings.forEach(out::report);
    }
  }
}

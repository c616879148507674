package dev.kernelfit.parsers.flags.buildsystems.cmake.language;

import dev.kernelfit.parsers.flags.source.Edit;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the settings of CMAKE_CUDA_ARCHITECTURES that CMake ignores, and moves them. */
final class IdleSettings {
  private record Assignment(Call call, int targetsBefore, boolean isCertain) {}

  private final Interpreter run;
  private final List<FlagProblem> warnings = new ArrayList<>();
  private final List<Assignment> assignments = new ArrayList<>();

  IdleSettings(Interpreter run) {
    this.run = run;
  }

  /** Looks at a branch that is not taken. */
  void skipped(Call branch) {
    if (branch.mentions(Project.ARCHITECTURES) && holdsDefault()) {
      firstSetIn(branch.body()).ifPresent(set -> warnOfDefault(set, branch));
    }
  }

  private static Optional<Call> firstSetIn(List<Call> body) {
    return body.stream()
        .flatMap(
            call ->
                call.name().equals("set")
                        && !call.arguments().isEmpty()
                        && call.arguments().get(0).raw().is(Project.ARCHITECTURES)
                    ? Stream.of(call)
                    : firstSetIn(call.body()).stream())
        .findFirst();
  }

  /** Looks at a set(CACHE) that found the variable in the cache. */
  void notCached(Call set, String name) {
    if (name.equals(Project.ARCHITECTURES) && holdsDefault()) {
      warnOfDefault(set, set);
    }
  }

  private boolean holdsDefault() {
    return run.variables.ifSet(Project.ARCHITECTURES).filter(run.project::isDefault).isPresent();
  }

  private void warnOfDefault(Call set, Call whole) {
    Call enabling = Objects.requireNonNull(run.project.languages.get("CUDA"));
    warn(
        set,
        whole,
        enabling,
        enabling.name()
            + "() on "
            + run.sources.line(enabling.address())
            + " has already cached the compiler's default");
  }

  void assigned(Call call, String name) {
    if (name.equals(Project.ARCHITECTURES)
        && !call.mentions("PARENT_SCOPE")
        && (call.name().equals("set") || call.mentions("APPEND"))) {
      assignments.add(
          new Assignment(call, run.targets.all().size(), run.branching.guard().isEmpty()));
    }
  }

  /** Returns the warnings, once the project's targets with CUDA sources are known. */
  List<FlagProblem> warnings(List<Targets.Entry> compiled) {
    int last =
        compiled.isEmpty()
            ? Integer.MAX_VALUE
            : run.targets.all().indexOf(compiled.get(compiled.size() - 1));
    for (Assignment each : assignments) {
      if (each.targetsBefore() > last && each.isCertain()) {
        Call first = compiled.get(0).call();
        warn(
            each.call(),
            each.call(),
            first,
            "a target takes the list when it is made, as on " + run.sources.line(first.address()));
      }
    }
    return warnings;
  }

  private void warn(Call set, Call whole, Call before, String why) {
    String message =
        "CMAKE_CUDA_ARCHITECTURES on "
            + run.sources.line(set.address())
            + " has no effect: "
            + why
            + ". Move it above that line.";
    run.assumptions.add(message);
    Value name = set.arguments().get(set.name().equals("set") ? 0 : 1).raw();
    if (run.sources.inBuffer(set.address()) >= 0) {
      warnings.add(
          FlagProblem.warning(run.sources.word(name), message).curedBy(move(set, whole, before)));
    }
  }

  /** Moves a statement of the buffer's top level above the one that holds another call. */
  private List<Edit> move(Call set, Call whole, Call before) {
    String text = run.sources.buffer();
    List<Call> top = run.sources.calls(run.sources.bufferPath(), 0);
    int place = run.sources.inBuffer(before.address());
    Optional<Call> holder =
        top.stream().filter(call -> call.address() <= place && place < call.end()).findFirst();
    if (holder.isEmpty()
        || place > whole.address()
        || top.stream().noneMatch(call -> call.address() == whole.address())) {
      return List.of();
    }
    String moved = text.substring(whole.address(), whole.end());
    String newline = Edit.newlineOf(text);
    // A variable may have another value up there.
    if (moved.replace("${" + Project.ARCHITECTURES + "}", "").contains("${")
        || whole.body().size() > 1
        || (!whole.body().isEmpty() && whole.body().get(0).address() != set.address())) {
      return List.of();
    } else if (moved.contains("#")) { // the comments stay, with a setting that changes nothing more
      String copy =
          set.arguments().stream()
              .map(
                  word ->
                      word.quoting() == Call.Quoting.NONE
                          ? word.raw().text()
                          : "\"" + word.raw() + '"')
              .collect(Collectors.joining(" ", set.name() + "(", ")"));
      return whole.body().isEmpty() && !set.mentions("CACHE")
          ? List.of()
          : List.of(
              Edit.insert(
                  holder.get().address(),
                  String.join(
                      newline,
                      "if(NOT DEFINED " + Project.ARCHITECTURES + ")",
                      "  " + copy,
                      "endif()",
                      "")));
    }
    int end = whole.end() + (text.startsWith(newline, whole.end()) ? newline.length() : 0);
    return List.of(
        Edit.insert(holder.get().address(), moved + newline),
        new Edit(new Span(whole.address(), end), ""));
  }
}

package dev.kernelfit.rules.libraries;

import com.google.common.collect.Iterables;
import com.google.common.collect.Multimaps;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.CommandStep;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Location;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Check;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import dev.kernelfit.rules.loader.Loader;
import dev.kernelfit.rules.wording.Advice;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What is known of how an application starts, apart from the programs that are judged as files. */
public final class Command {
  private static final Map<CommandStep.Kind, Reason> OBSTACLES =
      Map.of(
          CommandStep.Kind.MISSING, Reason.COMMAND_MISSING,
          CommandStep.Kind.NOT_EXECUTABLE, Reason.COMMAND_NOT_EXECUTABLE,
          CommandStep.Kind.NO_INTERPRETER, Reason.COMMAND_WITHOUT_INTERPRETER);

  private final List<GpuBinary> programs = new ArrayList<>();
  private Optional<Check> failure = Optional.empty();
  private final Set<String> notFollowed = new LinkedHashSet<>();
  private final Loader loader;
  private final Resolver resolver;

  Command(Loader loader, Resolver resolver) {
    this.loader = loader;
    this.resolver = resolver;
  }

  /** Returns the program that a script stands for as an entry, if it is known to run only that. */
  Optional<GpuBinary> follow(Location script) {
    Optional<ContainerImage> image = loader.imageAt(script);
    Optional<GpuBinary> program =
        image
            .map(it -> it.wrappers().get("/" + Iterables.getLast(script.parts())))
            .flatMap(
                step ->
                    loader
                        .program(image.get(), step.subject())
                        .filter(it -> resolver.isJudgedByLinks(it, step)));
    if (program.isEmpty()) {
      notFollowed.add(script.toString());
    }
    return program;
  }

  /**
   * Takes whether the program that its command ends in is the workload, which is judged as a whole.
   */
  void follow(ContainerImage image, boolean isWorkload) {
    GpuBinary whole = GpuBinary.builder(image.root()).build();
    for (CommandStep step : image.steps()) {
      Optional<GpuBinary> program =
          loader.program(image, step.subject()).filter(it -> step.startsProgram());
      program.ifPresent(programs::add);
      Reason obstacle = OBSTACLES.get(step.kind());
      if (obstacle != null) {
        Fix fix =
            new Fix.Advice(
                "fix-command",
                "Correct the image's command, or " + step.subject() + " in the image.");
        fail(whole, Problem.of(Cause.BAD_COMMAND, obstacle.of(step.subject())), fix);
      } else if (program.isEmpty()) {
        notFollowed.add(step.subject());
      } else if (step.kind() == CommandStep.Kind.LAUNCHES || !isWorkload) {
        Multimaps.asMap(resolver.missing(program.get(), step))
            .forEach((user, missing) -> lack(whole, user, missing));
      } else if (!resolver.isJudgedByLinks(program.get(), step)) {
        // Python, Java or any other program that gets its GPU code as it runs.
        notFollowed.add(step.subject());
      }
    }
  }

  private void lack(GpuBinary whole, GpuBinary user, List<Dependency> missing) {
    Detail detail =
        Reason.COMMAND_LACKS_LIBRARY.of(
            "/" + Iterables.getLast(user.location().parts()),
            missing.stream().map(Dependency::name).toList(),
            missing.stream().flatMap(it -> it.remark().stream()).toList());
    Fix fix =
        Advice.install(
            missing.stream().map(it -> it.asNeed(user.location(), Optional.empty())).toList());
    fail(whole, Problem.of(Cause.MISSING_LIBRARY, detail), fix);
  }

  private void fail(GpuBinary whole, Problem problem, Fix fix) {
    failure = failure.or(() -> Optional.of(Check.atStart(whole, problem, List.of(fix))));
  }

  /** Returns all the programs that it starts. */
  public List<GpuBinary> programs() {
    return programs;
  }

  /** Returns the first thing that stops it. */
  public Optional<Check> failure() {
    return failure;
  }

  /** Says how far it was followed, if that is not to its GPU code. */
  public Optional<Detail> assumption() {
    return Optional.of(List.copyOf(notFollowed))
        .filter(it -> !it.isEmpty() && failure.isEmpty())
        .map(it -> Assumption.NOT_FOLLOWED.of(it));
  }
}

package dev.kernelfit.rules.judgement;

import com.google.common.collect.ImmutableList;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Target;
import dev.kernelfit.rules.Outcome;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The answer to one question about one file on one device, such as whether its GPU code loads.
 *
 * @param problem why it does not load, or may not; empty if it loads
 * @param choices what the driver does with each container that counts
 * @param alternatives the choices under every possibility, where the inputs leave several open
 * @param minimumDriver the oldest NVIDIA driver that loads what this GPU would use
 * @param assumptions what the outcome takes for granted
 */
public record Judgement(
    Outcome outcome,
    Optional<Problem> problem,
    List<Choice> choices,
    List<Choice> alternatives,
    Optional<DriverVersion> minimumDriver,
    List<Detail> assumptions) {

  static Judgement of(Outcome outcome, Optional<Problem> problem, List<Choice> choices) {
    return new Judgement(
        outcome, problem, List.copyOf(choices), List.of(), Optional.empty(), List.of());
  }

  /** Returns a yes that rests on no GPU code. */
  public static Judgement loading() {
    return of(Outcome.NATIVE, Optional.empty(), List.of());
  }

  /** Returns FAILS for a refusal of the whole binary, and UNKNOWN for a doubt about it. */
  public static Judgement stoppedBy(Problem problem) {
    return of(problem.isDoubt() ? Outcome.UNKNOWN : Outcome.FAILS, Optional.of(problem), List.of());
  }

  /**
   * Replaces the outcome by that of a problem of the whole binary. A doubt leaves FAILS as it is.
   */
  public Judgement overruledBy(Problem overriding) {
    if (overriding.isDoubt() && outcome == Outcome.FAILS) {
      return this;
    }
    return stoppedBy(overriding.before(problem))
        .withMinimumDriver(minimumDriver)
        .assuming(assumptions);
  }

  public Judgement withProblem(Outcome worse, Problem other) {
    return new Judgement(
        worse, Optional.of(other), choices, alternatives, minimumDriver, assumptions);
  }

  public Judgement withMinimumDriver(Optional<DriverVersion> driver) {
    return new Judgement(outcome, problem, choices, alternatives, driver, assumptions);
  }

  public Judgement withChoices(List<Choice> shown, List<Choice> others) {
    return new Judgement(outcome, problem, shown, others, minimumDriver, assumptions);
  }

  public Judgement withoutErrorCode() {
    return problem
        .map(it -> new Problem(it.cause(), Optional.empty(), it.detail(), it.behind()))
        .map(it -> withProblem(outcome, it))
        .orElse(this);
  }

  public Judgement assuming(Detail assumption) {
    return assuming(List.of(assumption));
  }

  public Judgement assuming(Collection<Detail> more) {
    return withAssumptions(
        ImmutableList.<Detail>builder().addAll(assumptions).addAll(more).build());
  }

  public Judgement withAssumptions(List<Detail> all) {
    return new Judgement(outcome, problem, choices, alternatives, minimumDriver, all);
  }

  /** Returns the distinct targets of the images that load, under any possibility. */
  public List<Target> chosen() {
    return Stream.concat(choices.stream(), alternatives.stream())
        .flatMap(choice -> choice.image().stream())
        .map(Image::target)
        .distinct()
        .sorted(Target.order())
        .toList();
  }

  /** Returns the containers that are not known to load. */
  public List<Container> unserved() {
    return choices.stream().filter(choice -> !choice.loads()).map(Choice::container).toList();
  }

  public List<String> failingKernels() {
    return unserved().stream().flatMap(it -> it.kernels().stream()).distinct().toList();
  }
}

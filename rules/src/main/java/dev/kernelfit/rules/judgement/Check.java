package dev.kernelfit.rules.judgement;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.rules.Outcome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One thing that was judged of one file, such as its GPU code or a library that it lacks.
 *
 * @param fixes found on demand, as each is tried out
 * @param via the libraries that lead to the file from the one whose verdict has this check
 */
public record Check(
    GpuBinary file,
    Stage stage,
    Judgement judgement,
    Supplier<List<Fix>> fixes,
    @Nullable Link via) {

  /** When a program meets it. */
  public enum Stage {
    /** As its container, or CUDA itself, starts. */
    START,
    /** As the file and its GPU code are loaded. */
    LOAD
  }

  /** A needed library's name, and the rest of the way. Chains share their ends. */
  public record Link(String library, @Nullable Link next) {}

  public static Check of(GpuBinary file, Judgement judgement, Supplier<List<Fix>> fixes) {
    return new Check(
        file,
        Stage.LOAD,
        judgement,
        judgement.outcome().loads() ? List::of : Suppliers.memoize(fixes::get),
        null);
  }

  public static Check stopped(GpuBinary file, Cause cause, Detail detail, Fix... fixes) {
    return of(file, Judgement.stoppedBy(Problem.of(cause, detail)), () -> List.of(fixes));
  }

  /** Returns what keeps a file from starting. No driver will do unless a fix names one. */
  public static Check atStart(GpuBinary file, Problem problem, List<Fix> fixes) {
    Optional<DriverVersion> driver =
        Streams.stream(Iterables.filter(fixes, Fix.UpdateDriver.class))
            .findFirst()
            .map(Fix.UpdateDriver::minimum);
    return new Check(
        file,
        Stage.START,
        Judgement.stoppedBy(problem).withMinimumDriver(driver),
        () -> fixes,
        null);
  }

  /** Returns it as a file meets it that needs this library. */
  public Check through(String library) {
    return new Check(file, stage, judgement, fixes, new Link(library, via));
  }

  public Check with(Judgement other) {
    return new Check(file, stage, other, fixes, via);
  }

  public Check withFile(GpuBinary other) {
    return new Check(other, stage, judgement, fixes, via);
  }

  public Check withFixes(Supplier<List<Fix>> others) {
    return new Check(file, stage, judgement, others, via);
  }

  public Check assuming(Detail assumption) {
    return with(judgement.assuming(assumption));
  }

  /** Returns the names of the libraries that lead to the file. Empty for a file's own check. */
  public List<String> chain() {
    List<String> names = new ArrayList<>();
    for (Link at = via; at != null; at = at.next()) {
      names.add(at.library());
    }
    return names;
  }

  public Outcome outcome() {
    return judgement.outcome();
  }

  /** Returns true if some or all is known not to load. */
  public boolean fails() {
    return !outcome().loads() && outcome() != Outcome.UNKNOWN;
  }

  public Optional<Cause> cause() {
    return judgement.problem().map(Problem::cause);
  }

  public boolean is(Cause... causes) {
    return judgement.problem().isPresent()
        && Arrays.asList(causes).contains(judgement.problem().get().cause());
  }

  public boolean isForAnotherPlatform() {
    return is(Cause.WRONG_HOST, Cause.WRONG_VENDOR);
  }
}

package dev.kernelfit.parsers.flags.buildsystems.cmake.language;

import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.engine.CompileStep;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What configuring a project with one toolkit gives.
 *
 * @param steps its distinct compilations
 * @param open why the steps may not be all, or right
 * @param condition the address of the unknown condition that is to blame for that, if one is
 * @param stops whether the project stops with an error of its own
 * @param namedToolkit the toolkit in the path of its compiler
 */
public record Configuration(
    List<CompileStep> steps,
    Optional<FlagProblem> open,
    OptionalInt condition,
    boolean stops,
    Optional<Toolkit> namedToolkit) {
  /** Returns whether it may build GPU code. */
  public boolean goesOn() {
    return !stops && (!steps.isEmpty() || open.isPresent());
  }
}

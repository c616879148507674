package dev.kernelfit.rules.judgement;

import dev.kernelfit.core.Container;
import dev.kernelfit.core.Image;
import java.util.Optional;

/**
 * What the driver does with one container: it picks an image, and loads it unless there is a
 * problem.
 *
 * @param picked the image that fits the GPU best, even if it then fails; empty if none fits
 * @param problem why the container does not load, or may not; empty if it loads
 */
public record Choice(Container container, Optional<Image> picked, Optional<Problem> problem) {
  public static Choice of(Container container, Image picked, Optional<Problem> problem) {
    return new Choice(container, Optional.of(picked), problem);
  }

  public static Choice none(Container container, Problem problem) {
    return new Choice(container, Optional.empty(), Optional.of(problem));
  }

  public boolean loads() {
    return problem.isEmpty();
  }

  /** Returns the image that loads, or empty if none is known to. */
  public Optional<Image> image() {
    return loads() ? picked : Optional.empty();
  }
}

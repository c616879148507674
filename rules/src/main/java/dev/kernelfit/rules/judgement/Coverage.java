package dev.kernelfit.rules.judgement;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.Container.Contents;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.rules.Outcome;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Sums up what happens to each container into the outcome for the binary. The driver loads
 * containers one by one, so some may load while others fail.
 */
public final class Coverage {
  private Coverage() {}

  /** Returns whether the container defines something, and has code for this vendor's GPUs. */
  public static boolean counts(Container container, Vendor vendor) {
    if (container.contents() == Contents.NOTHING) {
      return false;
    }
    for (Image image : container.images()) {
      if (image.target().vendor() == vendor) {
        return true;
      }
    }
    return false;
  }

  public static Judgement judge(List<Choice> choices) {
    if (choices.isEmpty()) {
      return Judgement.stoppedBy(Problem.noGpuCode());
    }
    boolean someLoad = false;
    boolean someCompiled = false;
    Optional<Problem> refusal = Optional.empty();
    Optional<Problem> doubt = Optional.empty();
    for (Choice choice : choices) {
      if (choice.loads()) {
        someLoad = true;
        someCompiled |= !choice.image().orElseThrow().target().isMachineCode();
      } else if (choice.problem().orElseThrow().isDoubt()) {
        doubt = choice.problem();
      } else if (choice.container().contents() == Contents.UNDECODABLE) {
        doubt = Optional.of(undecodable(choice));
      } else if (refusal.isEmpty()) {
        refusal = choice.problem();
      } else {
        refusal = Optional.of(refusal.get().before(choice.problem()));
      }
    }
    // A container in doubt cannot save one that fails. If it loaded, the binary would be PARTIAL.
    if (refusal.isPresent()) {
      return Judgement.of(someLoad ? Outcome.PARTIAL : Outcome.FAILS, refusal, choices);
    }
    if (doubt.isPresent()) {
      return Judgement.of(Outcome.UNKNOWN, doubt, choices);
    }
    return Judgement.of(someCompiled ? Outcome.JIT : Outcome.NATIVE, Optional.empty(), choices);
  }

  private static Problem undecodable(Choice choice) {
    return Problem.of(
        Cause.UNDECODABLE, Reason.UNDECODABLE.of(choice.problem().orElseThrow().detail()));
  }

  /**
   * Returns the choices of the containers that name the most GPUs. PTX beside each cubin makes none
   * wider.
   */
  public static List<Choice> widest(List<Choice> choices) {
    int greatest = 0;
    List<Choice> widest = new ArrayList<>();
    for (Choice choice : choices) {
      List<Image> images = choice.container().images();
      int width = images.size() < greatest ? 0 : width(images);
      if (width > greatest) {
        greatest = width;
        widest.clear();
      }
      if (width == greatest) {
        widest.add(choice);
      }
    }
    return widest;
  }

  private static int width(List<Image> images) {
    Set<Object> gpus = new HashSet<>();
    for (Image image : images) {
      if (!(image.target() instanceof GencodeTarget cuda)) {
        gpus.add(image.target());
      } else if (cuda.kind() != GencodeTarget.Kind.LTO) {
        gpus.add(cuda.capability());
      }
    }
    return gpus.size();
  }
}

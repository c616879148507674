package dev.kernelfit.rules.wording;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Multimaps;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.rules.Note;
import dev.kernelfit.rules.Verdict;
import dev.kernelfit.rules.engine.FileVerdict;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.Reason;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One thing that many verdicts take for granted.
 *
 * @param id the id of its {@link Note}
 * @param devices those that it holds for
 */
public record Caveat(String id, String text, boolean isGuess, List<Device> devices) {
  private static final int MOST_NAMED = 4;

  /** The first value of these names libraries, and may be a list. */
  private static final Set<Assumption> OF_LIBRARIES =
      Set.of(
          Assumption.OWN_CONTAINERS,
          Assumption.WIDEST_CONTAINERS,
          Assumption.SYSTEM_LIBRARY,
          Assumption.OWN_LIBRARY_NOT_READ);

  private record Met(Detail detail, Device device) {
    Assumption kind() {
      return (Assumption) detail.kind();
    }

    Object topic() {
      if (kind().id().equals(Assumption.NOT_YET_LINKED.id())) {
        return Assumption.NOT_YET_LINKED;
      }
      return kind().id().equals(Assumption.OWN_CONTAINERS.id())
          ? Assumption.OWN_CONTAINERS
          : OF_LIBRARIES.contains(kind()) ? kind() : Sentences.of(detail);
    }
  }

  /** Returns each assumption once. Those that say the same of several libraries are one. */
  public static List<Caveat> of(List<Verdict> verdicts) {
    List<Met> all =
        verdicts.stream()
            .flatMap(
                verdict ->
                    ((FileVerdict) verdict)
                        .assumed().stream().map(it -> new Met(it, verdict.device())))
            .distinct()
            .toList();
    return Multimaps.index(all, Met::topic).asMap().values().stream()
        .map(it -> joined(List.copyOf(it)))
        .toList();
  }

  private static Caveat joined(List<Met> alike) {
    Assumption kind = alike.get(0).kind();
    Detail detail = alike.get(0).detail();
    if (OF_LIBRARIES.contains(kind)) {
      List<String> libraries =
          alike.stream()
              .map(it -> it.detail().values().get(0))
              .flatMap(it -> it instanceof List<?> several ? several.stream() : Stream.of(it))
              .map(Object::toString)
              .distinct()
              .toList();
      String names = Words.firstOf(libraries, MOST_NAMED);
      detail =
          libraries.size() > 1 && alike.get(0).topic().equals(Assumption.OWN_CONTAINERS)
              ? Reason.DISPATCHING_LIBRARIES.of(names)
              : kind.of(names);
    }
    return new Caveat(
        kind.id(),
        OF_LIBRARIES.contains(kind)
            ? Sentences.of(detail)
            : alike.stream().map(it -> Sentences.of(it.detail())).distinct().collect(joining(" ")),
        kind.isGuess(),
        alike.stream().map(Met::device).distinct().toList());
  }

  /** Returns whether it stands in for a driver or a ROCm release, which a matrix gives itself. */
  public boolean isAboutTheDriver() {
    return id.equals(Assumption.NEWEST_DRIVER.id()) || id.equals(Assumption.ANY_ROCM.id());
  }
}

package dev.kernelfit.rules.hip;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.GfxTarget;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.RocmVersion;
import dev.kernelfit.core.facts.Table;
import dev.kernelfit.rules.judgement.Answer;
import dev.kernelfit.rules.judgement.Choice;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The ROCm release that each form of AMD code, and each processor, needs. */
public final class RocmNeeds {
  /** Between the two releases nothing is known. */
  private record Floor(Optional<RocmVersion> failsBelow, Optional<RocmVersion> loadsFrom) {}

  private static final Map<String, Floor> FORMS = floors("rocm-code-forms.tsv", "form");
  private static final Map<String, Floor> PROCESSORS = floors("rocm-processors.tsv", "processor");

  private RocmNeeds() {}

  private static Map<String, Floor> floors(String table, String key) {
    Map<String, Floor> floors = new HashMap<>();
    for (Table.Row row : Table.load(table)) {
      floors.put(
          row.get(key),
          new Floor(
              row.find("fails_below").map(RocmVersion::parse),
              row.find("loads_from").map(RocmVersion::parse)));
    }
    return Map.copyOf(floors);
  }

  private static List<String> forms(Image image) {
    GfxTarget target = (GfxTarget) image.target();
    List<String> forms = new ArrayList<>();
    if (!target.isMachineCode()) {
      forms.add("SPIR-V");
    } else if (target.isGeneric()) {
      forms.add("a generic target");
    } else {
      image.codeObjectVersion().ifPresent(version -> forms.add("code object v" + version));
    }
    if (image.compression() != Image.Compression.NONE) {
      forms.add("a compressed bundle");
    }
    return forms;
  }

  private static Answer reaches(Optional<RocmVersion> rocm, Floor floor) {
    if (isBelow(rocm, floor.failsBelow())) {
      return Answer.NO;
    }
    boolean isEndless =
        rocm.isPresent() && floor.failsBelow().isPresent() && floor.loadsFrom().isEmpty();
    return isEndless || isBelow(rocm, floor.loadsFrom()) ? Answer.OPEN : Answer.YES;
  }

  private static boolean isBelow(Optional<RocmVersion> rocm, Optional<RocmVersion> floor) {
    return rocm.isPresent() && floor.isPresent() && rocm.get().compareTo(floor.get()) < 0;
  }

  /** Returns whether the release has a behaviour of the table. One that is not given has all. */
  static Answer has(Optional<RocmVersion> rocm, String form) {
    return reaches(rocm, Optional.ofNullable(FORMS.get(form)).orElseThrow());
  }

  /** Returns the oldest release that is known to have the processor and to load its picks. */
  public static Optional<RocmVersion> of(List<Choice> choices, String processor) {
    Stream<Floor> ofCode =
        choices.stream()
            .flatMap(choice -> choice.picked().stream())
            .flatMap(image -> forms(image).stream())
            .flatMap(form -> Stream.ofNullable(FORMS.get(form)));
    return Stream.concat(ofCode, Stream.ofNullable(PROCESSORS.get(processor)))
        .flatMap(floor -> floor.loadsFrom().stream())
        .max(Comparator.naturalOrder());
  }

  /** Returns the first refusal of the image, or else the first doubt. */
  public static Optional<Problem> problem(Image image, Optional<RocmVersion> rocm) {
    return forms(image).stream()
        .flatMap(form -> formProblem(form, rocm).stream())
        .min(Comparator.comparing(Problem::isDoubt));
  }

  private static Optional<Problem> formProblem(String form, Optional<RocmVersion> rocm) {
    Floor floor = FORMS.get(form);
    if (floor == null) {
      return Optional.of(Problem.of(Cause.UNDOCUMENTED, Reason.UNKNOWN_FORM.of(form)));
    }
    return shortfall(floor, rocm, Cause.DRIVER_TOO_OLD, Reason.FORM_TOO_NEW, form);
  }

  /** Returns why this release's runtime does not, or may not, know the processor. */
  public static Optional<Problem> processorProblem(String processor, Optional<RocmVersion> rocm) {
    return Optional.ofNullable(PROCESSORS.get(processor))
        .flatMap(
            floor ->
                shortfall(
                    floor, rocm, Cause.DRIVER_PREDATES_GPU, Reason.PROCESSOR_TOO_NEW, processor));
  }

  private static Optional<Problem> shortfall(
      Floor floor, Optional<RocmVersion> rocm, Cause cause, Reason reason, String subject) {
    Answer answer = reaches(rocm, floor);
    if (answer == Answer.YES) {
      return Optional.empty();
    }
    Detail since =
        floor.loadsFrom().map(Reason.FROM_RELEASE::of).orElse(Reason.IN_RECENT_RELEASES.of());
    Optional<Detail> doubt =
        Optional.of(Reason.RELEASE_UNTRIED.of()).filter(unused -> answer == Answer.OPEN);
    return Optional.of(
        Problem.of(
            doubt.isEmpty() ? cause : Cause.UNDOCUMENTED,
            reason.of(subject, since, rocm.orElseThrow(), doubt)));
  }
}

package dev.kernelfit.reports.check;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Action;
import dev.kernelfit.gate.FailedMachine;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.PassedOver;
import dev.kernelfit.gate.PassedOver.Reason;
import dev.kernelfit.gate.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A machine, record or file on which nothing was judged, as SARIF and JUnit list it.
 *
 * @param rule the id of its cause, or empty if it needs no attention
 * @param file the file that it is about, or that tells of it
 * @param line the line of a fleet file
 */
record Unjudged(
    String name,
    Optional<String> rule,
    Action action,
    Status status,
    String text,
    Optional<Location> file,
    Optional<Integer> line,
    List<String> machines) {
  private static final Optional<String> BAD_INPUT = Optional.of(Words.id(Reason.BAD_INPUT));

  static List<Unjudged> machines(GateResult result) {
    return Stream.concat(
            result.failedMachines().stream().map(Unjudged::of),
            result.fleet().unread().stream().map(Unjudged::of))
        .toList();
  }

  static List<Unjudged> files(GateResult result) {
    List<Unjudged> files = new ArrayList<>(result.passedOver().stream().map(Unjudged::of).toList());
    if (result.foundNothingToCheck()) {
      files.add(undecided("GPU code", Cause.NO_GPU_CODE.id(), Notices.NOTHING_TO_CHECK));
    }
    if (result.restsOnGuess()) {
      files.add(
          undecided(
              "guesses",
              "guess",
              Caveats.REFUSED + " " + String.join(" ", Caveats.guesses(result, it -> true))));
    }
    return files;
  }

  private static Unjudged undecided(String name, String rule, String text) {
    return new Unjudged(
        name,
        Optional.of(rule),
        Action.FAIL,
        Status.UNKNOWN,
        text,
        Optional.empty(),
        Optional.empty(),
        List.of());
  }

  private static Unjudged of(FailedMachine failed) {
    String place = Notices.place(failed);
    String headline = VerdictText.headline(failed.outcome(), failed.action(), "GPU code", 1, place);
    return new Unjudged(
        place,
        Optional.of(failed.failure().cause().id()),
        failed.action(),
        failed.status(),
        headline + " Cause: " + failed.failure().explanation(),
        failed.machine().file().map(Location::of),
        Optional.empty(),
        failed.machine().name().stream().toList());
  }

  private static Unjudged of(Unread record) {
    return new Unjudged(
        record.name(),
        BAD_INPUT,
        Action.FAIL,
        Status.BAD_INPUT,
        record.toString(),
        Optional.of(Location.of(record.name())),
        record.line(),
        List.of());
  }

  private static Unjudged of(PassedOver file) {
    Optional<String> rule =
        switch (file.reason()) {
          case BAD_INPUT -> BAD_INPUT;
          case NOT_EXAMINED -> Optional.of(Cause.NOT_EXAMINED.id());
          case LACKS_LIBRARY -> Optional.of(Cause.MISSING_LIBRARY.id());
          case EXCLUDED, OTHER_PLATFORM, HARMLESS -> Optional.empty();
        };
    return new Unjudged(
        file.location().toString(),
        rule,
        file.action(),
        file.status(),
        file.toString(),
        Optional.of(file.location()),
        Optional.empty(),
        List.of());
  }
}

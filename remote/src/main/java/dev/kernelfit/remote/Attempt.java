package dev.kernelfit.remote;

import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.PackageRow;
import dev.kernelfit.gate.Row;
import dev.kernelfit.gate.Status;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Verdict;
import java.util.stream.Stream;

/**
 * One version that {@link Remote#newest} tried.
 *
 * @param version as its repository spells it
 * @param input what names it to {@link Remote#scanAll}
 * @param status {@code PASSED} if it fits, and {@code BAD_INPUT} if it could not be fetched or read
 * @param outcome the worst on any device
 * @param reason why it does not fit, for people, or else ""
 */
public record Attempt(String version, String input, Status status, Outcome outcome, String reason) {
  static Attempt of(String version, String input, GateResult result) {
    Status status = result.status();
    Outcome outcome =
        result.packages().stream()
            .map(PackageRow::outcome)
            .max(Outcome.BY_SEVERITY)
            .orElse(Outcome.UNKNOWN);
    if (status == Status.PASSED) {
      return new Attempt(version, input, status, outcome, "");
    }
    String reason =
        Stream.concat(
                result.rows().stream().filter(it -> it.status() == status).map(Attempt::reason),
                result.passedOver().stream()
                    .filter(it -> it.status() == status)
                    .map(Object::toString))
            .findFirst()
            .orElse("The answer is not certain; a check of this version says why.");
    return new Attempt(
        version, input, status, status == Status.FAILED ? outcome : Outcome.UNKNOWN, reason);
  }

  private static String reason(Row row) {
    Verdict verdict = row.verdict();
    return verdict.binary().mayHaveGpuCode()
        ? verdict.binary().location().fileName()
            + " on "
            + verdict.device().name()
            + ": "
            + verdict.explanation()
        : verdict.explanation();
  }
}

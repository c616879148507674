package dev.kernelfit.cli;

import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Action;
import dev.kernelfit.gate.Policy;
import dev.kernelfit.rules.Outcome;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;

/** The options of {@code check} that make its policy. */
final class PolicyOptions {
  private static final List<Outcome> SETTABLE =
      List.of(Outcome.JIT, Outcome.PARTIAL, Outcome.UNKNOWN);

  private PolicyOptions() {}

  static void describe(CommandSpec spec) {
    for (Outcome outcome : SETTABLE) {
      spec.addOption(
          Arguments.single(
              option(outcome),
              "ACTION",
              "What "
                  + outcome
                  + " means: pass, warn or fail. Default: "
                  + (outcome.loads() ? "pass." : "fail.")));
    }
    spec.addOption(
            Arguments.toggle(
                "--strict", "Exit with 3 on any warning, and on a yes that rests on a guess."))
        .addOption(
            Arguments.repeated(
                "--exclude",
                "GLOB",
                "Leave out these files, also damaged ones and those not examined."))
        .addOption(
            Arguments.repeated(
                "--waive",
                "GLOB=DEVICE",
                "Only warn where these files do not load on this machine, GPU or architecture."))
        .addOption(
            Arguments.repeated(
                "--accept-partial", "GLOB", "Count PARTIAL as loading for these files."));
  }

  static Policy read(Arguments arguments) {
    Policy policy = arguments.has("--strict") ? Policy.strict().withoutGuesses() : Policy.strict();
    for (Outcome outcome : SETTABLE) {
      for (String action : arguments.values(option(outcome))) {
        policy = policy.on(outcome, Action.parse(action));
      }
    }
    for (String files : arguments.values("--accept-partial")) {
      policy = files.isBlank() ? policy : policy.on(Outcome.PARTIAL, Action.PASS, files);
    }
    for (String files : arguments.values("--exclude")) {
      policy = policy.excluding(files);
    }
    for (String waiver : arguments.values("--waive")) {
      int equals = waiver.lastIndexOf('=');
      policy =
          equals < 0
              ? policy.waiving(waiver, "*")
              : policy.waiving(waiver.substring(0, equals), waiver.substring(equals + 1));
    }
    return policy;
  }

  private static String option(Outcome outcome) {
    return "--on-" + Words.id(outcome);
  }
}

package dev.kernelfit.cli;

import com.google.gson.JsonObject;
import dev.kernelfit.ScanOptions;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.gate.Gate;
import dev.kernelfit.gate.Policy;
import dev.kernelfit.gate.Status;
import dev.kernelfit.remote.Attempt;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;

/** {@code kernelfit newest}: the newest version of a package that fits a fleet. */
final class NewestCommand implements Command {
  private static final String USUAL_MOST = "20";

  @Override
  public void describe(CommandSpec spec) {
    spec.addPositional(
            Arguments.files("1", "maven:GROUP:ARTIFACT[::CLASSIFIER] or pip:NAME.").toBuilder()
                .paramLabel("SPEC")
                .build())
        .addOption(Arguments.deviceOption("1", "Default: this machine."))
        .addOption(Arguments.repeated("--env", "NAME=VALUE", "A variable set on the devices."))
        .addOption(
            Arguments.single(
                "--max-versions", "N", "How many versions to try. Default: " + USUAL_MOST + "."));
    LibraryOptions.describe(spec);
    PolicyOptions.describe(spec);
    spec.usageMessage()
        .description(
            "Find the newest version of a package that fits, and say why the newer ones do not.")
        .footer(
            "%nExample:",
            "  kernelfit newest maven:de.kherud:llama::cuda12-linux-x86-64 --device A100@535");
  }

  @Override
  public void run(Arguments arguments, Inputs inputs, Output output) throws IOException {
    Policy policy = PolicyOptions.read(arguments);
    String limit = arguments.value("--max-versions").orElse(USUAL_MOST);
    if (!limit.matches("[1-9]\\d{0,8}")) {
      throw new InvalidInputException("--max-versions takes a number from 1, not '" + limit + "'");
    }
    int most = Integer.parseInt(limit);
    Fleet fleet =
        inputs.fleetOrThisMachine(arguments).withEnvironment(arguments.assignments("--env"));
    if (inputs.devicesAndComplain(fleet).isEmpty() || output.finish() != Status.PASSED) {
      throw new InvalidInputException(
          "no version can fit until every machine is read and has a GPU");
    }
    Gate gate = LibraryOptions.apply(Gate.forFleet(fleet).withPolicy(policy), arguments, inputs);
    List<Attempt> tried;
    try (Progress progress = new Progress(output)) {
      ScanOptions options = inputs.cached(ScanOptions.defaults()).withProgress(progress);
      tried =
          inputs
              .remote()
              .newest(
                  arguments.files().get(0),
                  gate,
                  options,
                  most,
                  attempt -> {
                    progress.clear();
                    print(attempt, output);
                  });
    }
    Attempt last = tried.get(tried.size() - 1);
    if (last.status() == Status.PASSED) {
      if (!output.isJson()) {
        output.line("The newest that fits is " + last.input());
      }
      return;
    }
    tried.forEach(it -> output.report(it.status()));
    if (last.status() == Status.BAD_INPUT) {
      output.warning("stopped at " + last.input() + ", which could not be read and might fit");
    } else {
      output.warning(
          tried.size() < most
              ? "no version is known to fit"
              : "none of the newest " + most + " is known to fit; --max-versions tries more");
    }
  }

  private static void print(Attempt attempt, Output output) {
    if (output.isJson()) {
      JsonObject line = new JsonObject();
      line.addProperty("version", attempt.version());
      line.addProperty("outcome", attempt.outcome().name());
      line.addProperty("loads", attempt.outcome().loads());
      line.addProperty("fits", attempt.status() == Status.PASSED);
      line.addProperty("input", attempt.input());
      line.addProperty("explanation", attempt.reason().isEmpty() ? null : attempt.reason());
      output.line(line.toString());
    } else {
      output.line(
          "%-12s %-8s %s"
              .formatted(attempt.version(), attempt.outcome(), attempt.reason())
              .strip());
    }
    output.finish(); // the next may take minutes
  }
}

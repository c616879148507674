package dev.kernelfit.cli;

import com.google.common.collect.Iterables;
import dev.kernelfit.ScanOptions;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.gate.Diff;
import dev.kernelfit.gate.Gate;
import dev.kernelfit.gate.Policy;
import dev.kernelfit.gate.Status;
import dev.kernelfit.reports.Report;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;

/** {@code kernelfit diff}: what an upgrade loses and gains. */
final class DiffCommand implements Command {
  @Override
  public void describe(CommandSpec spec) {
    spec.addPositional(
            Arguments.files(
                "2",
                "The old release, then the new: anything that check reads, or its saved inventory."))
        .addOption(Arguments.deviceOption("1", "Default: every architecture."))
        .addOption(
            Arguments.repeated(
                "--env", "NAME=VALUE", "A variable set on the devices of --device."));
    ReportOptions.describe(spec, "Merge no rows, and leave no file out.", "an .html, .md or .json");
    LibraryOptions.describe(spec);
    PolicyOptions.describe(spec);
    spec.usageMessage()
        .description("Say what a new release loses and gains against an old one.")
        .footer(
            "%nExamples:",
            "  kernelfit diff app-1.0.jar app-1.1.jar",
            "  kernelfit diff app-1.0.inventory app-1.1.jar --device fleet.txt",
            "%nExit status 1 means that something that loaded no longer does, or needs a newer driver.");
  }

  @Override
  public void run(Arguments arguments, Inputs inputs, Output output) throws IOException {
    Policy policy = PolicyOptions.read(arguments);
    ReportOptions reports = ReportOptions.read(arguments, inputs);
    ScanOptions options = arguments.scanOptions();
    Map<String, String> environment = arguments.assignments("--env");
    if (!environment.isEmpty() && !arguments.has("--device")) {
      throw new InvalidInputException("--env needs --device");
    }
    Gate gate =
        arguments.has("--device")
            ? Gate.forFleet(inputs.fleet(arguments.values("--device")).withEnvironment(environment))
            : Gate.forEveryArchitecture();
    List<Inventory> before = inputs.scanAll(arguments.files().get(0), options);
    List<Inventory> after = inputs.scanAll(arguments.files().get(1), options);
    Iterables.concat(before, after).forEach(inputs.files()::add);
    Diff diff =
        LibraryOptions.apply(gate, arguments, inputs).withPolicy(policy).diff(before, after);
    reports.publish(Report.of(diff), diff.status(), output);
    if (output.isJson() && diff.status() == Status.UNKNOWN) {
      output.warning("not everything could be compared; without --json, kernelfit says why");
    }
  }
}

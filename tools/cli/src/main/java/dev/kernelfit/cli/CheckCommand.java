package dev.kernelfit.cli;

import dev.kernelfit.ScanOptions;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.gate.Gate;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.PassedOver;
import dev.kernelfit.gate.Policy;
import dev.kernelfit.reports.Report;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;

/** {@code kernelfit check}: a verdict for each binary on each device. */
final class CheckCommand implements Command {
  @Override
  public void describe(CommandSpec spec) {
    Subjects.describe(spec);
    spec.addOption(Arguments.deviceOption("1", "Default: this machine."))
        .addOption(
            Arguments.repeated(
                "--env",
                "NAME=VALUE",
                "A variable set on the devices, such as CUDA_DISABLE_PTX_JIT=1."))
        .addOption(
            Arguments.toggle(
                "--kernels",
                "Name the kernels that will fail, also in JSON and in large files. Slower."));
    ReportOptions.describe(
        spec,
        "Print each file with its outcome and its role.",
        "a .json, .sarif, JUnit .xml, .md or .html");
    LibraryOptions.describe(spec);
    PolicyOptions.describe(spec);
    spec.usageMessage()
        .description("Say whether binaries load on devices.")
        .footer(
            "%nExamples:",
            "  kernelfit check libmodel.so --device nvidia-smi.txt",
            "  kernelfit check --flags \"nvcc -arch=sm_80\" --toolkit 12.4 --device 9.0@535");
  }

  @Override
  public void run(Arguments arguments, Inputs inputs, Output output) throws IOException {
    Policy policy = PolicyOptions.read(arguments);
    Map<String, String> environment = arguments.assignments("--env");
    ReportOptions reports = ReportOptions.read(arguments, inputs);
    Subjects subjects = Subjects.of(arguments, inputs, output);
    // With nothing to judge, the bad inputs are the news, and not that this machine has no GPU.
    Fleet fleet =
        subjects.isHopeless() && !arguments.has("--device")
            ? Fleet.builder().build()
            : inputs.fleetOrThisMachine(arguments).withEnvironment(environment);
    Gate gate = LibraryOptions.apply(Gate.forFleet(fleet).withPolicy(policy), arguments, inputs);

    List<Inventory> inventories = subjects.scan(inputs);
    GateResult result = gate.check(inventories);
    // Code scanners want a location for each result, also for one that is about no file.
    String first = inventories.stream().map(Inventory::name).findFirst().orElse("");
    GateResult forPeople =
        output.isJson()
            ? result
            : KernelReading.of(result, inventories, inputs.cached(ScanOptions.defaults()))
                .map(gate::check)
                .filter(it -> it.status() == result.status())
                .orElse(result);
    reports.publish(
        Report.of(forPeople),
        Report.of(result).withPaths(name -> name.isEmpty() ? first : name),
        result.status(),
        output);
    if (output.isJson()) {
      warnOfWhatHasNoLine(result, output);
    }
  }

  private static void warnOfWhatHasNoLine(GateResult result, Output output) {
    for (PassedOver file : result.passedOver()) {
      if (file.reason() == PassedOver.Reason.HARMLESS) {
        output.warning("passed over " + file);
      }
    }
    if (result.foundNothingToCheck()) {
      output.warning("found no GPU code to check, or no device to check it on");
    }
  }
}

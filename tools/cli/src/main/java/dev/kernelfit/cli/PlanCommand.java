package dev.kernelfit.cli;

import static java.util.stream.Collectors.joining;

import dev.kernelfit.core.ComputeCapability.Feature;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Status;
import dev.kernelfit.reports.Report;
import dev.kernelfit.rules.Plan;
import dev.kernelfit.rules.Planner;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;

/** {@code kernelfit plan}: the targets, toolkits and flags for a fleet. */
final class PlanCommand implements Command {
  @Override
  public void describe(CommandSpec spec) {
    spec.addOption(Arguments.deviceOption("1..*", "Default: this machine."))
        .addOption(
            Arguments.toolkitOption("Use this CUDA toolkit. Default: list those that will do."))
        .addOption(Arguments.toggle("--no-ptx", "Leave out the PTX for future GPUs."))
        .addOption(
            Arguments.toggle("--exact", "Give each GPU machine code for its own architecture."))
        .addOption(
            Arguments.repeated(
                "--feature",
                "NAME",
                "Give each GPU that has this feature code that can use it: "
                    + featureNames()
                    + "."))
        .addOption(
            Arguments.repeated(
                "--binary",
                "FILE",
                "Also say which targets this file lacks, and which no device uses."));
    spec.usageMessage()
        .description("Choose targets, toolkits and flags for a fleet.")
        .footer("%nExample:", "  kernelfit plan --device \"Tesla T4@535\" --device \"RTX 4090\"");
  }

  @Override
  public void run(Arguments arguments, Inputs inputs, Output output) throws IOException {
    Planner planner =
        planner(inputs.devicesAndComplain(inputs.fleetOrThisMachine(arguments)), arguments);
    Plan plan = planner.plan();
    output.report(plan.unserved().isEmpty() ? Status.PASSED : Status.FAILED);
    output.print(Report.of(plan));
    for (String file : arguments.values("--binary")) {
      for (Inventory input : inputs.scanAndComplain(file, arguments.scanOptions())) {
        for (GpuBinary binary : input.subjects()) {
          output.print(Report.of(binary, planner.audit(binary)));
        }
      }
    }
  }

  private static Planner planner(List<Device> fleet, Arguments arguments) {
    Planner planner = Planner.forFleet(fleet);
    planner = arguments.toolkit().map(planner::withToolkit).orElse(planner);
    planner = arguments.has("--no-ptx") ? planner.withoutPtx() : planner;
    planner = arguments.has("--exact") ? planner.withExactTargets() : planner;
    for (String name : arguments.values("--feature")) {
      planner = planner.withFeature(feature(name));
    }
    return planner;
  }

  private static Feature feature(String name) {
    Optional<Feature> named =
        Arrays.stream(Feature.values())
            .filter(feature -> feature.name().equalsIgnoreCase(name.replace('-', '_')))
            .findFirst();
    return named.orElseThrow(
        () ->
            new InvalidInputException("'" + name + "' is no feature; there are " + featureNames()));
  }

  private static String featureNames() {
    return Arrays.stream(Feature.values()).map(Words::id).collect(joining(", "));
  }
}

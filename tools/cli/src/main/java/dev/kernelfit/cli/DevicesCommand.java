package dev.kernelfit.cli;

import static java.util.stream.Collectors.toSet;

import dev.kernelfit.Fleets;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.wording.DeviceLabels;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Status;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;

/** {@code kernelfit devices}: the GPUs of reports, or of this machine. */
final class DevicesCommand implements Command {
  @Override
  public void describe(CommandSpec spec) {
    spec.addPositional(
        Arguments.files(
            "0..*",
            "All that --device takes: output of nvidia-smi, rocminfo, kubectl, scontrol and the"
                + " like, a fleet file, a folder of them, or a name such as g5.xlarge or T4@535. - is"
                + " standard input. Default: this machine."));
    spec.usageMessage()
        .description("List the GPUs in device reports. The output of --json is a fleet file.")
        .footer("%nExample:", "  kernelfit devices --json reports/*.txt > fleet.jsonl");
  }

  @Override
  public void run(Arguments arguments, Inputs inputs, Output output) throws IOException {
    Fleet fleet = arguments.files().isEmpty() ? Fleets.local() : inputs.fleet(arguments.files());
    if (arguments.files().isEmpty()) {
      fleet.warnings().forEach(output::warning);
    }
    if (hasFailed(fleet)) {
      output.report(Status.FAILED);
    }
    fleet.unread().forEach(record -> output.report(Output.statusOf(record)));
    if (output.isJson()) {
      Fleets.write(fleet, output.stream());
    } else {
      print(fleet, output);
    }
  }

  /** A report that lists some GPUs and leaves others unknown is listed as far as it goes. */
  private static boolean hasFailed(Fleet fleet) {
    Set<Optional<String>> filesWithGpus =
        fleet.machines().stream()
            .filter(it -> !it.devices().isEmpty())
            .map(Machine::file)
            .collect(toSet());
    return fleet.machines().stream()
        .anyMatch(
            machine ->
                machine.failures().stream()
                    .anyMatch(
                        failure ->
                            failure.cause().fault() != Cause.Fault.NONE
                                || !filesWithGpus.contains(machine.file())));
  }

  private static void print(Fleet fleet, Output output) {
    fleet.unread().forEach(record -> output.warning(record.toString()));
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("MACHINE", "INDEX", "NAME", "ARCHITECTURE", "DRIVER", "RUNTIME", "MEMORY"));
    for (Machine machine : fleet.machines()) {
      String prefix = machine.name().map(name -> name + ": ").orElse("");
      machine.failures().forEach(failure -> output.line(prefix + failure.explanation()));
      machine.devices().forEach(device -> rows.add(row(machine, device)));
    }
    if (rows.size() > 1) {
      Words.aligned(rows).forEach(output::line);
    }
  }

  private static List<String> row(Machine machine, Device device) {
    return List.of(
        Words.orDash(machine.name()),
        Integer.toString(device.index()),
        device.name(),
        device.architectures().isEmpty() ? "-" : DeviceLabels.architectures(device),
        Words.orDash(DeviceLabels.driver(device)),
        Words.orDash(
            device
                .forwardCompatibility()
                .map(it -> "cuda-compat " + it)
                .or(() -> device.cuda().map(it -> "CUDA " + it))
                .or(() -> device.rocm().map(it -> "ROCm " + it))),
        Words.orDash(device.memoryBytes().map(Words::size)));
  }
}

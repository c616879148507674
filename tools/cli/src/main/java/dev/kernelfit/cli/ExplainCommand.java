package dev.kernelfit.cli;

import dev.kernelfit.Failures;
import dev.kernelfit.ScanOptions;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.gate.Status;
import dev.kernelfit.reports.Report;
import dev.kernelfit.rules.Finding;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;

/** {@code kernelfit explain}: what went wrong, from pasted text. */
final class ExplainCommand implements Command {
  @Override
  public void describe(CommandSpec spec) {
    spec.addPositional(
            Arguments.files(
                "0..*",
                "An error message or log, with any device report and compile line. Several files"
                    + " are read as one text. Default: standard input."))
        .addOption(
            Arguments.repeated(
                "--binary", "FILE", "The binary, package, folder or image that failed."))
        .addOption(Arguments.deviceOption("1", "Default: what the text shows."));
    spec.usageMessage()
        .description("Say what went wrong, from an error message or log.")
        .footer(
            "%nExample:",
            "  ./train 2>&1 | kernelfit explain --binary ./train --device \"RTX 5090\"");
  }

  @Override
  public void run(Arguments arguments, Inputs inputs, Output output) throws IOException {
    if (arguments.files().isEmpty() && arguments.readsOfStandardInput() > 0) {
      throw new InvalidInputException(Inputs.READ_ONCE);
    }
    List<String> texts = new ArrayList<>();
    for (String file :
        arguments.files().isEmpty() ? List.of(Inputs.STANDARD_INPUT) : arguments.files()) {
      inputs.log(file).ifPresent(texts::add);
    }
    if (texts.isEmpty()) {
      return;
    }
    Inventory.Builder application = Inventory.builder("");
    for (String file : new LinkedHashSet<>(arguments.values("--binary"))) {
      inputs.scanAndComplain(file, ScanOptions.defaults()).forEach(application::from);
    }
    List<Device> devices = inputs.devicesAndComplain(inputs.fleet(arguments.values("--device")));

    List<Finding> findings =
        Failures.explain(String.join("\n", texts), application.build(), devices);
    output.report(status(findings.get(0)));
    output.print(Report.ofFindings(findings));
  }

  private static Status status(Finding likeliest) {
    boolean isMereHope =
        !likeliest.isProblem() && likeliest.certainty() == Finding.Certainty.POSSIBLE;
    if (isMereHope || likeliest.cause().equals(Cause.UNRECOGNISED)) {
      return Status.UNKNOWN;
    }
    return likeliest.isProblem() ? Status.FAILED : Status.PASSED;
  }
}

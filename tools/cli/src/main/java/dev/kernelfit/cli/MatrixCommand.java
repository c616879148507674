package dev.kernelfit.cli;

import dev.kernelfit.gate.Gate;
import dev.kernelfit.gate.Matrix;
import dev.kernelfit.gate.Policy;
import dev.kernelfit.reports.Report;
import java.io.IOException;
import picocli.CommandLine.Model.CommandSpec;

/** {@code kernelfit matrix}: what binaries run on, with no device named. */
final class MatrixCommand implements Command {
  @Override
  public void describe(CommandSpec spec) {
    Subjects.describe(spec);
    LibraryOptions.describe(spec);
    PolicyOptions.describe(spec);
    ReportOptions.describe(spec, "Print a row for each architecture.", "an .html, .md or .json");
    spec.usageMessage()
        .description("List each architecture with its outcome and its minimum driver.")
        .footer("%nExample:", "  kernelfit matrix app.jar --report matrix.html");
  }

  @Override
  public void run(Arguments arguments, Inputs inputs, Output output) throws IOException {
    Policy policy = PolicyOptions.read(arguments);
    ReportOptions reports = ReportOptions.read(arguments);
    Subjects subjects = Subjects.of(arguments, inputs, output);
    Gate gate =
        LibraryOptions.apply(Gate.forEveryArchitecture().withPolicy(policy), arguments, inputs);

    Matrix matrix = gate.matrix(subjects.scan(inputs));
    reports.publish(Report.of(matrix), matrix.status(), output);
  }
}

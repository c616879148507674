package dev.kernelfit.cli;

import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.gate.Status;
import dev.kernelfit.reports.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;

/** The options that say how a result is told. */
record ReportOptions(boolean verbose, List<Path> files, InputFiles inputs) {
  static void describe(CommandSpec spec, String verbose, String formats) {
    spec.addOption(Arguments.toggle("--verbose", verbose))
        .addOption(
            Arguments.repeated(
                "--report", "FILE", "Also write the result to " + formats + " file."));
  }

  /** Refuses a file that this command could not write, or that an argument names. */
  static ReportOptions read(Arguments arguments, Inputs inputs) throws IOException {
    inputs.files().add(arguments);
    List<Path> files = arguments.values("--report").stream().map(Inputs::outputPath).toList();
    for (Path file : files) {
      inputs.files().protect(file);
      if (Report.Format.ofFile(file).isForChecksOnly() && !arguments.command().equals("check")) {
        throw new InvalidInputException(
            file + ": only a check can be written as SARIF or JUnit XML");
      }
    }
    return new ReportOptions(arguments.has("--verbose"), files, inputs.files());
  }

  void publish(Report report, Status status, Output output) throws IOException {
    publish(report, report, status, output);
  }

  /** What people read may name more than programs were promised. */
  void publish(Report forPeople, Report forPrograms, Status status, Output output)
      throws IOException {
    output.report(status);
    output.print(verbose ? forPeople.verbose() : forPeople);
    save(forPeople, forPrograms, output);
  }

  void save(Report forPeople, Report forPrograms, Output output) {
    for (Path file : files) {
      Report report =
          switch (Report.Format.ofFile(file)) {
            case JSON, JSON_LINES, SARIF -> forPrograms;
            default -> forPeople;
          };
      try {
        inputs.protect(file);
        (verbose ? report.verbose() : report).save(file);
      } catch (IOException e) {
        output.report(Status.BAD_INPUT);
        output.warning(file + ": the report cannot be written: " + Inputs.reason(e));
      } catch (InvalidInputException isInput) {
        output.report(Status.BAD_INPUT);
        output.warning(Inputs.reason(isInput));
      }
    }
  }
}

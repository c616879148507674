package dev.kernelfit.cli;

import com.google.common.base.Ascii;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Unread;
import dev.kernelfit.gate.Gate;
import dev.kernelfit.gate.Matrix;
import dev.kernelfit.gate.Policy;
import dev.kernelfit.reports.Report;
import dev.kernelfit.reports.Selector;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.Model.CommandSpec;

/** {@code kernelfit matrix}: what binaries run on, with no device named. */
final class MatrixCommand implements Command {
  @Override
  public void describe(CommandSpec spec) {
    Subjects.describe(spec);
    LibraryOptions.describe(spec);
    PolicyOptions.describe(spec);
    ReportOptions.describe(spec, "Print a row for each architecture.", "an .html, .md or .json");
    spec.addOption(
            Arguments.single(
                "--selector",
                "KIND",
                "Print a scheduler's rule in place of the table: kubernetes, dra or slurm."))
        .addOption(
            Arguments.repeated("--device", "LISTING", "The site's nodes, for --selector slurm."));
    spec.usageMessage()
        .description("List each architecture with its outcome and its minimum driver.")
        .footer(
            "%nExamples:",
            "  kernelfit matrix app.jar --report matrix.html",
            "  kernelfit matrix app.jar --selector kubernetes");
  }

  @Override
  public void run(Arguments arguments, Inputs inputs, Output output) throws IOException {
    Policy policy = PolicyOptions.read(arguments);
    ReportOptions reports = ReportOptions.read(arguments, inputs);
    Optional<Function<Matrix, Selector>> selector = selector(arguments, inputs, output);
    Subjects subjects = Subjects.of(arguments, inputs, output);
    Gate gate =
        LibraryOptions.apply(Gate.forEveryArchitecture().withPolicy(policy), arguments, inputs);

    Matrix matrix = gate.matrix(subjects.scan(inputs));
    if (selector.isEmpty()) {
      reports.publish(Report.of(matrix), matrix.status(), output);
      return;
    }
    Selector rule = selector.get().apply(matrix);
    output.report(rule.status());
    (output.isJson() ? rule.toJson() : rule.toString()).lines().forEach(output::line);
    matrix.inputs().stream()
        .flatMap(it -> it.unread().stream())
        .filter(it -> it.kind() == Unread.Kind.BAD_INPUT)
        .forEach(it -> output.warning(it.toString()));
    rule.warnings().forEach(output::warning);
    reports.save(Report.of(matrix), Report.of(matrix), output);
  }

  private static Optional<Function<Matrix, Selector>> selector(
      Arguments arguments, Inputs inputs, Output output) {
    Optional<String> kind = arguments.value("--selector").map(Ascii::toLowerCase);
    if (kind.equals(Optional.of("slurm")) != arguments.has("--device")) {
      throw new InvalidInputException(
          "--selector slurm and --device go together; give it the output of scontrol show node");
    }
    return kind.map(
        it ->
            switch (it) {
              case "kubernetes" -> Selector::forKubernetes;
              case "dra" -> Selector::forDra;
              case "slurm" -> {
                Fleet listing = inputs.fleet(arguments.values("--device"));
                listing.unread().forEach(bad -> output.warning(bad.toString()));
                yield matrix -> Selector.forSlurm(matrix, listing);
              }
              default ->
                  throw new InvalidInputException(
                      "--selector takes kubernetes, dra or slurm, not '" + it + "'");
            });
  }
}

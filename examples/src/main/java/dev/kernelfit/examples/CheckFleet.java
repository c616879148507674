package dev.kernelfit.examples;

import dev.kernelfit.Fleets;
import dev.kernelfit.Inventories;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.gate.Action;
import dev.kernelfit.gate.Gate;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Policy;
import dev.kernelfit.reports.Report;
import dev.kernelfit.rules.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The program of docs/program.md: the command's check, as an embedder writes it. */
public final class CheckFleet {
  private CheckFleet() {}

  /** Runs it, in the root of a checkout. */
  public static void main(String[] args) throws IOException {
    Inventory app = Inventories.scan(Path.of("examples/data/libsaxpy.so"));
    Fleet fleet = Fleets.resolve(List.of("examples/data/nvidia-smi.txt", "T4@535"), Path.of(""));
    Policy policy = Policy.strict().on(Outcome.JIT, Action.WARN).waiving("libsaxpy.so", "H100");

    GateResult result = Gate.forFleet(fleet).withPolicy(policy).check(List.of(app));
    System.out.print(Report.of(result));
    System.exit(result.status().exitCode());
  }
}

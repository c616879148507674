package dev.kernelfit.junit;

import dev.kernelfit.Fleets;
import dev.kernelfit.Inventories;
import dev.kernelfit.ScanOptions;
import dev.kernelfit.gate.Gate;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Status;
import dev.kernelfit.reports.Report;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Assertions;

/** Fails a test whose library misses a fleet. It needs no GPU. */
public final class FleetAssertions {
  private FleetAssertions() {}

  /**
   * Fails with the report of {@code kernelfit check} unless that command would pass.
   *
   * @param application a library, a jar or a folder
   * @param devices names such as {@code T4@535}, or the paths of reports and fleet files
   */
  public static void assertLoadsOn(Path application, String... devices)
      throws InterruptedIOException {
    Gate gate = Gate.forFleet(Fleets.resolve(List.of(devices), Path.of("")));
    GateResult result = gate.check(Inventories.scanAll(application, ScanOptions.defaults()));
    if (result.status() != Status.PASSED) {
      Assertions.fail(Report.of(result).toString());
    }
  }
}

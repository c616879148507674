package dev.kernelfit.junit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kernelfit.testing.Needs;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class FleetAssertionsTest {
  private static final Path SAXPY = Needs.project("examples/data/libsaxpy.so");

  @Test
  void failsWithTheReportOnlyWhereTheLibraryMissesAGpu() throws IOException {
    FleetAssertions.assertLoadsOn(SAXPY, "T4@535", "A100@550");

    assertThatThrownBy(() -> FleetAssertions.assertLoadsOn(SAXPY, "T4@535", "H100@580"))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("H100", "sm_90");
  }

  @Test
  void aCheckThatJudgesNothingFails() {
    assertThatThrownBy(() -> FleetAssertions.assertLoadsOn(SAXPY))
        .isInstanceOf(AssertionError.class);
    assertThatThrownBy(() -> FleetAssertions.assertLoadsOn(Path.of("absent.so"), "T4"))
        .isInstanceOf(AssertionError.class);
  }
}

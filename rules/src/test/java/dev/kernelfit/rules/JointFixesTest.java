package dev.kernelfit.rules;

import static dev.kernelfit.rules.Given.spelled;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.RocmVersion;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.rules.fixes.JointFixes;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/**
 * A machine has one driver, JetPack, ROCm and compatibility package, whatever each file asks for.
 */
class JointFixesTest {
  private static Fix driver(String minimum) {
    return new Fix.UpdateDriver(DriverVersion.parse(minimum), Optional.empty());
  }

  private static Fix compat(String cuda) {
    return new Fix.InstallForwardCompatibility(Toolkit.parse(cuda));
  }

  private static void assertJoined(Fix one, Fix other, String expected) {
    assertThat(spelled(JointFixes.allOf(List.of(one, other)))).isEqualTo(expected);
    assertThat(spelled(JointFixes.allOf(List.of(other, one)))).isEqualTo(expected);
  }

  @Test
  void theNewerStandsForBoth() {
    assertJoined(driver("525.60.13"), driver("580"), "driver 580");
    assertJoined(compat("12.4"), compat("13.0"), "compat 13.0");
    assertJoined(
        new Fix.UpdateJetPack("6.0", Toolkit.of(12, 2)),
        new Fix.UpdateJetPack("7.2", Toolkit.of(13, 2)),
        "JetPack 7.2");
    assertJoined(
        new Fix.UpdateRocm(RocmVersion.of(6, 2)),
        new Fix.UpdateRocm(RocmVersion.of(6, 4)),
        "ROCm 6.4");
  }

  @Test
  void anUpdatedDriverTakesThePlaceOfAPackage() {
    assertJoined(driver("525.60.13"), compat("12.8"), "driver 570.26");
    assertJoined(driver("580"), compat("12.8"), "driver 580");
  }

  @Test
  void eachFixIsCompletedByTheLikeOneOfAnotherFault() {
    Supplier<List<Fix>> own = () -> List.of(new Fix.AvoidZstd(), driver("550.54.14"));
    Supplier<List<Fix>> library = () -> List.of(compat("13.0"), driver("580"));
    assertThat(spelled(JointFixes.of(own.get(), List.of(library))))
        .isEqualTo("avoid-zstd and compat 13.0, driver 580");
  }

  @Test
  void aFixThatCuresBothFaultsGainsNoStep() {
    Supplier<List<Fix>> both = () -> List.of(compat("13.0"), new Fix.AvoidZstd());
    assertThat(JointFixes.of(both.get(), List.of(both))).isEqualTo(both.get());
  }
}

package dev.kernelfit.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Vendor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PatternsTest {
  @ParameterizedTest
  @CsvSource({
    "libk.so,              dist/lib/libk.so,             dist,     true",
    "k.so,                 dist/lib/libk.so,             dist,     false",
    "libk.so,              dist/lib/libk.so.1,           dist,     false",
    "lib/libk.so,          dist/lib/libk.so,             dist,     true",
    "./dist/lib/,          dist/lib/libk.so,             dist,     true",
    "**/libk.so,           libk.so,                      libk.so,  true",
    "lib,                  dist/lib/libk.so,             dist,     true",
    "li,                   dist/lib/libk.so,             dist,     false",
    "lib?.so*,             dist/libk.so.12,              dist,     true",
    "*.tar.gz,             dist/a.tar.gz!/libk.so,       dist,     true",
    "a-*.jar,              a-1.jar!/native/libk.so,      a-1.jar,  true",
    "a.jar!/native/*,      a.jar!/native/libk.so,        a.jar,    true",
    "b.jar,                a.jar!/lib/b.jar!/libk.so,    a.jar,    true",
    "k.dll,                C:\\dist\\bin\\k.dll,         C:\\dist, true",
    "bin/k.dll,            C:\\dist\\bin\\k.dll,         C:\\dist, true",
    "bin\\*.dll,           a.jar!/bin/k.dll,             a.jar,    true",
    "*test*,               /home/tester/dist/libk.so,    /home/tester/dist, false",
    "*test*,               /home/tester/dist/test.so,    /home/tester/dist, true",
    "/home/*/libk.so,      /home/tester/dist/libk.so,    /home/tester/dist, true",
    "/opt/tools,           image.tar!/opt/tools/libk.so, image.tar, true",
    "/tools,               image.tar!/opt/tools/libk.so, image.tar, false",
    "lib[k].so,            libk.so,                      libk.so,  false"
  })
  void selectsFiles(String pattern, String file, String input, boolean selects) {
    assertThat(Policy.strict().excluding(pattern).excludes(file, input)).isEqualTo(selects);
  }

  @ParameterizedTest
  @CsvSource({
    "a100, true",
    "A100-SXM4, true",
    "A10, false",
    "VIDIA, false",
    "SXM4, true",
    "A1*, true",
    "8.0, true",
    "8, false",
    "8.6, false",
    "train-01, true",
    "TRAIN-*, true",
    "train, false",
    "A100@535, true",
    "A100@535.104.05, true",
    "A100@550, false",
    "*@535, true"
  })
  void selectsDevices(String pattern, boolean selects) {
    Device a100 =
        Device.builder("NVIDIA A100-SXM4-80GB", Vendor.NVIDIA)
            .addArchitectures(Architecture.parse("8.0"))
            .driver(DriverVersion.parse("535.104.05"))
            .build();
    Machine machine = Machine.builder().name("train-01").addDevices(a100).build();
    assertThat(DevicePattern.parse(pattern).matches(machine, a100)).isEqualTo(selects);
  }

  @Test
  void emptyPatternsAndUnknownActionsAreRefused() {
    assertThatThrownBy(() -> Policy.strict().excluding(" "))
        .isInstanceOf(InvalidInputException.class);
    assertThatThrownBy(() -> Policy.strict().waiving("k.so", ""))
        .isInstanceOf(InvalidInputException.class);
    assertThatThrownBy(() -> Action.parse("ignore")).hasMessageContaining("pass, warn or fail");
    assertThat(Action.parse(" Warn ")).isEqualTo(Action.WARN);
  }
}

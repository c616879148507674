package dev.kernelfit.gate;

import static dev.kernelfit.gate.LinkedFile.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.RocmVersion;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** What a matrix prints as the minimum passes a check, and what is just below it does not. */
class FloorsTest {
  private static final List<String> DRIVER_FUNCTIONS =
      List.of(
          "cuInit", "cuLaunchKernelEx", "cuFuncGetName", "cuLogsCurrent", "cuFuncGetParamCount");

  @Property(tries = 60, seed = "22")
  void onNvidiasGpus(@ForAll long seed) {
    Random random = new Random(seed);
    String toolkit =
        Releases.oneOf(List.of("11.8", "12.0", "12.4", "12.6", "12.9", "13.0", "13.2"), random);
    String target =
        Releases.oneOf(List.of("sm_75", "sm_80", "sm_89", "compute_75", "compute_80"), random);
    LinkedFile caller =
        at(Releases.oneOf(List.of("app/libcaller.so", "app/tool"), random))
            .needing(
                Releases.oneOf(
                    List.of("libcuda.so.1", "libcudart.so.12", "libcublas.so.13", "libc.so.6"),
                    random))
            .importing("", Releases.oneOf(DRIVER_FUNCTIONS, random));
    List<Inventory> input =
        List.of(
            Inventory.builder("app")
                .addBinaries(Images.code("app/libk.so", toolkit, target).build(), caller.build())
                .build());

    Gate.forEveryArchitecture()
        .matrix(input)
        .rows()
        .forEach(
            (gpu, cell) -> {
              if (cell.outcome().loads() && gpu instanceof ComputeCapability it && !it.isTegra()) {
                DriverVersion minimum = cell.minimumDriver().orElseThrow();
                Device.Builder device = Device.of(gpu).toBuilder();
                assertThat(passes(input, device.driver(minimum)))
                    .as("%s on %s", gpu, minimum)
                    .isTrue();
                assertThat(passes(input, device.driver(justBelow(minimum))))
                    .as("%s below %s", gpu, minimum)
                    .isFalse();
              }
            });
  }

  @Property(tries = 30, seed = "22")
  void onAmdsGpus(@ForAll long seed) {
    Random random = new Random(seed);
    String processor =
        Releases.oneOf(List.of("gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1201"), random);
    int hip = 5 + random.nextInt(3);
    List<Inventory> input =
        List.of(
            LinkedFile.folder(
                "app", at("app/libk.so").with(processor).needing("libamdhip64.so." + hip)));
    Support cell =
        Gate.forEveryArchitecture().matrix(input).rows().get(Architecture.parse(processor));
    List<RocmVersion> passing =
        Stream.of(
                "4.3", "5.0", "5.2", "5.3", "5.6", "5.7", "6.0", "6.1", "6.2", "6.4", "7.0", "10.0")
            .map(RocmVersion::parse)
            .filter(
                rocm ->
                    passes(input, Device.of(Architecture.parse(processor)).toBuilder().rocm(rocm)))
            .toList();
    assertThat(cell.minimumRocm())
        .as("%s with HIP %s", processor, hip)
        .isEqualTo(passing.stream().findFirst());
  }

  private static boolean passes(List<Inventory> input, Device.Builder device) {
    return Checks.on(device.build()).check(input).status() == Status.PASSED;
  }

  private static DriverVersion justBelow(DriverVersion driver) {
    String text = driver.toString();
    int last = text.lastIndexOf('.') + 1;
    return DriverVersion.parse(
        text.substring(0, last) + (Integer.parseInt(text.substring(last)) - 1));
  }
}

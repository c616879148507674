package consumer;

import dev.kernelfit.Binaries;
import dev.kernelfit.Devices;
import dev.kernelfit.Failures;
import dev.kernelfit.Flags;
import dev.kernelfit.Fleets;
import dev.kernelfit.Inventories;
import dev.kernelfit.Preflight;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.gate.Gate;
import dev.kernelfit.reports.Report;
import dev.kernelfit.rules.Compat;
import dev.kernelfit.rules.Planner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Touches every module and its resources, and prints one line. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws IOException {
    GpuBinary binary = Binaries.read(Path.of(args[0]));
    Device h100 = Devices.read(Path.of(args[1])).get(0);
    Device t4 = Devices.of("Tesla T4").toBuilder().driver(DriverVersion.parse("580")).build();
    System.out.println(
        List.of(
            Compat.check(binary, h100).outcome(),
            Compat.canLoad(Flags.parse("nvcc -arch=sm_80").binary(), t4),
            Planner.forFleet(Devices.parse(Devices.toJson(t4))).plan().builds().get(0).targets(),
            Failures.explain("cudaErrorNoKernelImageForDevice").get(0).cause(),
            Preflight.here().checkResource("absent.so").loads(),
            Report.of(
                    Gate.forFleet(Fleets.resolve(List.of(args[1]), Path.of("")))
                        .check(List.of(Inventories.scan(Path.of(args[0])))))
                .toString()
                .contains("JIT")));
  }
}

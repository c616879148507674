package dev.kernelfit.reports;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.gate.Gate;
import java.util.List;

/** Binaries and devices for reports to tell of. */
final class Samples {
  static final Device T4 = gpu("Tesla T4", "7.5", "535.104.05");
  static final Device H100 = gpu("NVIDIA H100 80GB HBM3", "9.0", "580.178.04");

  private Samples() {}

  static Report report(Fleet fleet, Inventory... inputs) {
    return Report.of(Gate.forFleet(fleet).check(List.of(inputs)));
  }

  static GpuBinary binary(String name, String target) {
    return binary(Location.parse(name), target);
  }

  static GpuBinary binary(Location location, String target) {
    Image image =
        Image.of((GencodeTarget) Target.parse(target), Toolkit.of(12, 4)).toBuilder()
            .storedBytes(100)
            .build();
    return GpuBinary.builder(location)
        .addContainers(Container.builder().addImages(image).build())
        .runtime(Toolkit.of(12, 4))
        .os(HostOs.LINUX)
        .cpu(HostCpu.X86_64)
        .build();
  }

  static Device gpu(String name, String capability, String driver) {
    return Device.builder(name, Vendor.NVIDIA)
        .addArchitectures(Architecture.parse(capability))
        .driver(DriverVersion.parse(driver))
        .os(HostOs.LINUX)
        .build();
  }
}

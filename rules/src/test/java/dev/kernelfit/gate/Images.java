package dev.kernelfit.gate;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverLibrary;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.rules.ContainerMode;
import dev.kernelfit.rules.Verdict;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Container images as inventories, and answers in a few words. */
final class Images {
  /** The note of cuda-compat-12-9's libcuda.so.575.57.08. */
  static final DriverLibrary COMPAT_12_9 =
      DriverLibrary.builder()
          .cuda(Toolkit.of(12, 9))
          .addHostBranches(535, 550, 560, 565, 570, 575)
          .addBrands(1, 2, 7, 8, 9, 10, 11, 12, 13, 14)
          .build();

  static final DriverLibrary STUB = DriverLibrary.builder().isStub(true).build();

  private static final Map<String, String> GPUS =
      Map.of(
          "Tesla T4", "7.5",
          "Tesla V100", "7.0",
          "H100", "9.0",
          "RTX 4090", "8.9",
          "GTX 1080", "6.1",
          "RTX A6000", "8.6",
          "Orin", "8.7");

  private Images() {}

  /** Takes a name or a capability, and after an @ a driver. */
  static Device gpu(String description) {
    String[] parts = description.split("@", -1);
    return Device.builder(parts[0], Vendor.NVIDIA)
        .addArchitectures(Architecture.parse(GPUS.getOrDefault(parts[0], parts[0])))
        .driver(
            Optional.of(parts).filter(it -> it.length > 1).map(it -> DriverVersion.parse(it[1])))
        .build();
  }

  static GpuBinary.Builder code(String name, String toolkit, String... targets) {
    return GpuBinary.of(Stream.of(targets).map(Target::parse).toList(), Toolkit.parse(toolkit))
        .toBuilder()
        .name(name)
        .os(HostOs.LINUX)
        .cpu(HostCpu.X86_64)
        .linkage(Linkage.builder().build());
  }

  static GpuBinary.Builder plain(String name) {
    return GpuBinary.builder(name)
        .os(HostOs.LINUX)
        .cpu(HostCpu.X86_64)
        .linkage(Linkage.builder().build());
  }

  static GpuBinary libcuda(String name, DriverLibrary library) {
    return plain(name).libraryName("libcuda.so.1").driverLibrary(library).build();
  }

  /** Takes variables as NAME=VALUE. */
  static ContainerImage.Builder config(String root, String... variables) {
    ContainerImage.Builder image =
        ContainerImage.builder(Location.parse(root)).os(HostOs.LINUX).cpu(HostCpu.X86_64);
    Stream.of(variables)
        .map(it -> it.split("=", 2))
        .forEach(it -> image.putEnvironment(it[0], it[1]));
    return image;
  }

  static GateResult check(Inventory.Builder input, Device device, @Nullable ContainerMode mode) {
    Gate gate = Gate.forFleet(Fleet.of(List.of(device)));
    return (mode == null ? gate : gate.withContainerMode(mode)).check(List.of(input.build()));
  }

  /** Returns each row's outcome, cause and error number. */
  static String answer(GateResult result) {
    return result.rows().stream()
        .map(Row::verdict)
        .map(Images::answer)
        .collect(Collectors.joining("; "));
  }

  private static String answer(Verdict verdict) {
    return verdict.outcome()
        + verdict.cause().map(it -> " " + it).orElse("")
        + verdict.errorCode().map(it -> " " + it).orElse("");
  }
}

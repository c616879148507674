package dev.kernelfit.rules.code;

import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.facts.LoaderRule;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The platform that a binary is for. Loose GPU code names none, and so is for all. */
public record Host(Optional<HostOs> os, Optional<HostCpu> cpu) {
  public static Host of(Device device) {
    return new Host(device.os(), device.cpu());
  }

  public static Host of(ContainerImage image) {
    return new Host(image.os(), image.cpu());
  }

  public static Host of(GpuBinary binary) {
    return new Host(binary.os(), binary.cpu());
  }

  /** Returns the platforms that these binaries serve, in their order. */
  public static List<Host> among(Stream<GpuBinary> binaries) {
    List<Host> all = binaries.map(Host::of).distinct().toList();
    return all.stream()
        .filter(host -> all.stream().noneMatch(other -> !other.equals(host) && other.runs(host)))
        .toList();
  }

  public boolean runs(Host code) {
    return (code.os.isEmpty() || code.os.equals(os))
        && (code.cpu.isEmpty() || code.cpu.equals(cpu));
  }

  /** Jetson's GPUs are built into Arm processors. */
  public boolean mayHave(Device gpu) {
    boolean isJetson =
        !gpu.architectures().isEmpty()
            && gpu.architectures().stream()
                .allMatch(it -> it instanceof ComputeCapability cuda && isEmbedded(cuda));
    return !isJetson || cpu.map(it -> it == HostCpu.AARCH64 || it == HostCpu.ARM).orElse(true);
  }

  /** No card is known to have 8.8. Drivers treat it like Orin's, and it is said to be a Tegra. */
  private static boolean isEmbedded(ComputeCapability gpu) {
    return gpu.isTegra() || LoaderRule.SHARES_MACHINE_CODE.firstBranch(gpu).isPresent();
  }

  /** Returns "linux x86_64", or as much of that as is known. */
  public String label() {
    return (os.map(HostOs::id).orElse("") + " " + cpu.map(HostCpu::id).orElse("")).strip();
  }

  /** Returns "linux x86_64", with "any" for a system that is not known. */
  @Override
  public String toString() {
    return os.isPresent() ? label() : ("any " + label()).strip();
  }
}

package dev.kernelfit.reports.selectors;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.names.GpuCatalog;
import dev.kernelfit.gate.Matrix;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Asks the gate about every kind of Linux node that labels can tell apart. */
final class GpuKinds {
  /**
   * The GPUs on which an input loads, in a node with one processor.
   *
   * @param nvidia capabilities, by the drivers that they need
   * @param amd PCI device ids
   */
  record Fit(Map<Drivers, List<ComputeCapability>> nvidia, List<String> amd) {
    boolean isEmpty() {
      return nvidia.isEmpty() && amd.isEmpty();
    }
  }

  private static final Map<HostCpu, String> PROCESSORS =
      ImmutableMap.of(
          HostCpu.X86_64, "amd64", HostCpu.AARCH64, "arm64", HostCpu.PPC64LE, "ppc64le");

  private final Matrix matrix;

  private final Map<Fit, List<String>> processors = new LinkedHashMap<>();
  private final Set<String> gaps = new LinkedHashSet<>();

  GpuKinds(Matrix matrix) {
    this.matrix = matrix;
    List<Optional<HostCpu>> hosts =
        matrix.result().binaries().stream()
            .map(GpuBinary::cpu)
            .filter(Optional::isPresent)
            .toList();
    PROCESSORS.forEach(
        (cpu, label) -> {
          if (!hosts.isEmpty() && !hosts.contains(Optional.of(cpu))) {
            return;
          }
          Fit fit = new Fit(nvidia(cpu), amd(cpu));
          if (!fit.isEmpty()) {
            processors.computeIfAbsent(fit, unused -> new ArrayList<>()).add(label);
          }
        });
  }

  /** Returns each answer with its processors, as Kubernetes names them. */
  Map<Fit, List<String>> processors() {
    return processors;
  }

  static boolean areAll(List<String> processors) {
    return processors.size() == PROCESSORS.size();
  }

  List<String> gaps() {
    return List.copyOf(gaps);
  }

  List<String> notes() {
    boolean hasAmd = processors.keySet().stream().anyMatch(fit -> !fit.amd().isEmpty());
    if (!hasAmd) {
      return List.of();
    }
    return List.of(
        "AMD GPUs are chosen by their PCI ids. Nodes do not state their ROCm, which is taken to be new enough");
  }

  private Map<Drivers, List<ComputeCapability>> nvidia(HostCpu cpu) {
    List<Device> gpus =
        ComputeCapability.known().stream()
            .filter(matrix.rows()::containsKey)
            .map(it -> on(cpu, Device.of(it)))
            .toList();
    Map<Drivers, List<ComputeCapability>> byDrivers = new LinkedHashMap<>();
    DriverSearch search = new DriverSearch(matrix, gpus);
    if (search.dependsOnModel()) {
      gaps.add("where the answer depends on the GPU's brand or model, no node is admitted");
    }
    for (Device gpu : gpus) {
      Drivers drivers = search.of(gpu);
      if (!drivers.isEmpty()) {
        byDrivers
            .computeIfAbsent(drivers, unused -> new ArrayList<>())
            .add((ComputeCapability) gpu.architectures().get(0));
      }
    }
    return byDrivers;
  }

  private List<String> amd(HostCpu cpu) {
    if (matrix.rows().keySet().stream().noneMatch(it -> it.vendor() == Vendor.AMD)) {
      return List.of();
    }
    Map<String, Device> byId = new LinkedHashMap<>();
    for (String id : GpuCatalog.pciIds(Vendor.AMD)) {
      GpuCatalog.findPciId(Vendor.AMD, id)
          .ifPresent(
              known ->
                  byId.put(
                      id,
                      on(
                          cpu,
                          Device.builder("AMD GPU", Vendor.AMD)
                              .architectures(known.architectures())
                              .build())));
    }
    Set<Device> admitted = Admitted.in(matrix.check(Fleet.of(List.copyOf(byId.values()))));
    return List.copyOf(Maps.filterValues(byId, admitted::contains).keySet());
  }

  private static Device on(HostCpu cpu, Device gpu) {
    return gpu.toBuilder().os(HostOs.LINUX).cpu(cpu).build();
  }
}

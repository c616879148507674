package dev.kernelfit.reports.selectors;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.facts.CudaRelease;
import dev.kernelfit.core.names.GpuCatalog;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Matrix;
import dev.kernelfit.gate.Row;
import dev.kernelfit.gate.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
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
  private final NavigableSet<Long> thresholds;
  private final Map<Fit, List<String>> processors = new LinkedHashMap<>();
  private final Set<String> gaps = new LinkedHashSet<>();

  GpuKinds(Matrix matrix) {
    this.matrix = matrix;
    this.thresholds = Drivers.thresholds(matrix.inputs());
    PROCESSORS.forEach(
        (cpu, label) -> {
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
    for (Device gpu : withAnyHope(gpus)) {
      Drivers drivers = drivers(gpu);
      if (!drivers.isEmpty()) {
        byDrivers
            .computeIfAbsent(drivers, unused -> new ArrayList<>())
            .add((ComputeCapability) gpu.architectures().get(0));
      }
    }
    return byDrivers;
  }

  /** No driver helps where every file is for another GPU or processor. */
  private List<Device> withAnyHope(List<Device> gpus) {
    Set<Device> hopeful =
        matrix.check(Fleet.of(gpus)).rows().stream()
            .filter(
                row ->
                    row.status() == Status.PASSED
                        || row.verdict()
                            .cause()
                            .filter(it -> it == Cause.NO_IMAGE || it == Cause.WRONG_HOST)
                            .isEmpty())
            .map(row -> row.devices().device())
            .collect(toSet());
    return gpus.stream().filter(hopeful::contains).toList();
  }

  private Drivers drivers(Device gpu) {
    int oldest =
        ((ComputeCapability) gpu.architectures().get(0))
            .firstToolkit()
            .flatMap(it -> CudaRelease.find(it.major(), it.minor()))
            .map(CudaRelease::branch)
            .orElse(0);
    Map<Device, Long> probes = new LinkedHashMap<>();
    for (long driver : thresholds.tailSet(oldest * Drivers.MAJOR)) {
      probes.put(
          gpu.toBuilder().driver(DriverVersion.parse(Drivers.spell(driver))).build(), driver);
    }
    GateResult result = matrix.check(Fleet.of(List.copyOf(probes.keySet())));
    Set<Device> admitted = Admitted.in(result);
    Map<Device, Long> withCuda = new HashMap<>();
    for (Row row : result.rows()) {
      Device open = row.devices().device();
      if (row.status() == Status.UNKNOWN && open.driver().orElseThrow().isKnown()) {
        withCuda.put(open.toBuilder().cuda(open.driver().get().cuda()).build(), probes.get(open));
      }
      if (row.status() == Status.UNKNOWN
          && row.verdict().cause().equals(Optional.of(Cause.UNKNOWN_DEVICE))) {
        gaps.add("where the answer depends on the GPU's brand or model, no node is admitted");
      }
    }
    Set<Device> previews =
        withCuda.isEmpty()
            ? Set.of()
            : Admitted.in(matrix.check(Fleet.of(List.copyOf(withCuda.keySet()))));
    return new Drivers(ranges(admitted, probes), ranges(previews, withCuda));
  }

  /** Each driver that was tried stands for all up to the next. */
  private ImmutableRangeSet<Long> ranges(Set<Device> admitted, Map<Device, Long> tried) {
    return ImmutableRangeSet.unionOf(
        admitted.stream()
            .map(it -> requireNonNull(tried.get(it)))
            .map(
                from ->
                    Range.closedOpen(
                        from, Objects.requireNonNullElse(thresholds.higher(from), Drivers.END)))
            .toList());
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

package dev.kernelfit.gate;

import static java.util.stream.Collectors.groupingBy;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.GfxTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.facts.GfxProcessor;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The devices that stand in for a fleet when none is named: one of each architecture. */
final class Architectures {
  static final Fleet EVERY =
      Fleet.of(
          Stream.concat(
                  ComputeCapability.known().stream(),
                  GfxProcessor.all().stream()
                      .map(GfxProcessor::name)
                      .filter(name -> !name.endsWith("-generic"))
                      .map(Architecture::parse))
              .map(Device::of)
              .toList());

  private static final Fleet ONE_OF_EACH_VENDOR =
      Fleet.of(Stream.of("1.0", "gfx600").map(Architecture::parse).map(Device::of).toList());

  private Architectures() {}

  /** Returns those of the vendors that the releases are for, and NVIDIA's if they are for none. */
  static Fleet forReleases(Gate gate, List<List<Inventory>> releases) {
    Set<Vendor> vendors = EnumSet.noneOf(Vendor.class);
    for (List<Inventory> release : releases) {
      for (Row row : gate.withFleet(ONE_OF_EACH_VENDOR).check(release).rows()) {
        Optional<Cause> cause = row.verdict().cause();
        if (cause.filter(it -> it == Cause.WRONG_VENDOR || it == Cause.NO_GPU_CODE).isEmpty()) {
          vendors.add(row.verdict().device().vendor());
        }
      }
    }
    if (vendors.isEmpty()) {
      vendors.add(Vendor.NVIDIA);
    }
    Stream<Device> plain = EVERY.devices().stream().filter(it -> vendors.contains(it.vendor()));
    Stream<Device> moded =
        releases.stream()
            .flatMap(List::stream)
            .filter(input -> vendors.contains(Vendor.AMD))
            .flatMap(input -> input.binaries().stream())
            .flatMap(Architectures::onlyInOneMode)
            .distinct()
            .sorted()
            .map(target -> Device.of(Architecture.parse(target.toString())));
    return Fleet.of(Stream.concat(plain, moded).toList());
  }

  /** ROCm's libraries have gfx906:xnack-, which leaves the answer for a plain gfx906 open. */
  private static Stream<GfxTarget> onlyInOneMode(GpuBinary binary) {
    return binary.targets().stream()
        .flatMap(
            it -> it instanceof GfxTarget gfx && !gfx.isGeneric() ? Stream.of(gfx) : Stream.empty())
        .collect(groupingBy(GfxTarget::processor))
        .values()
        .stream()
        .filter(targets -> targets.size() == 1)
        .map(targets -> targets.get(0))
        .filter(it -> it.xnack().isPresent() || it.sramecc().isPresent());
  }
}

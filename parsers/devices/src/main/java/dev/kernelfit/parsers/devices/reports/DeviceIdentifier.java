package dev.kernelfit.parsers.devices.reports;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.facts.Chips;
import dev.kernelfit.core.names.GpuCatalog;
import dev.kernelfit.core.names.GpuIdentity;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.devices.names.DeviceDescriptions;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns what parsers noted into devices, weighing printed architectures against names. */
final class DeviceIdentifier {
  // Finding the nearest names is slow, and nobody reads a hundred such lines.
  private static final int MAX_UNKNOWN_NAMES_EXPLAINED = 20;

  private final List<String> warnings;
  private final Map<String, Optional<GpuIdentity>> identities = new HashMap<>();
  private final Map<String, Optional<GpuIdentity>> pciIds = new HashMap<>();
  private final Set<String> unknownNames = new HashSet<>();

  DeviceIdentifier(List<String> warnings) {
    this.warnings = warnings;
  }

  List<Device> identify(ToolRun listing) {
    List<Device> devices = new ArrayList<>();
    for (Sighting gpu : listing.gpus) {
      Cancellation.stopIfInterrupted();
      devices.add(identify(listing, gpu, devices.size()));
    }
    return devices;
  }

  private Device identify(ToolRun listing, Sighting gpu, int ordinal) {
    String name =
        gpu.name == null || gpu.name.isEmpty() ? String.valueOf(gpu.architecture) : gpu.name;
    // The name decides the vendor first: ZLUDA shows a Radeon to CUDA programs, with a capability.
    Optional<Vendor> stated = GpuCatalog.vendorOf(name).or(() -> Optional.ofNullable(gpu.vendor));
    Optional<GpuIdentity> identity =
        lookUp(name, stated)
            .or(() -> gpu.otherName == null ? Optional.empty() : lookUp(gpu.otherName, stated));
    Vendor vendor =
        stated
            .or(() -> identity.map(GpuIdentity::vendor))
            .or(() -> Optional.ofNullable(gpu.architecture).map(Architecture::vendor))
            .orElse(Vendor.OTHER);
    List<Architecture> byName =
        identity
            .map(GpuIdentity::architectures)
            .filter(it -> !it.isEmpty())
            .orElseGet(() -> GpuCatalog.ofGeneration(name));
    Device.Builder device =
        Device.builder(name, vendor)
            .addAllArchitectures(architectures(gpu, name, vendor, byName))
            .index(gpu.index != null ? gpu.index : ordinal)
            .os(Optional.ofNullable(listing.os))
            .cpu(Optional.ofNullable(listing.cpu))
            .memoryBytes(Optional.ofNullable(gpu.memoryBytes))
            .watchdog(Optional.ofNullable(gpu.watchdog))
            .driverModel(Optional.ofNullable(gpu.driverModel))
            .computeMode(Optional.ofNullable(gpu.computeMode))
            .mig(Optional.ofNullable(gpu.mig))
            .uuid(Optional.ofNullable(gpu.uuid))
            .busId(Optional.ofNullable(gpu.busId))
            .multiprocessors(Optional.ofNullable(gpu.multiprocessors));
    if (vendor == Vendor.NVIDIA) {
      device.driver(Optional.ofNullable(listing.driver)).cuda(Optional.ofNullable(listing.cuda));
    } else if (vendor == Vendor.AMD) {
      device
          .amdDriver(Optional.ofNullable(listing.amdDriver))
          .rocm(Optional.ofNullable(listing.rocm));
    }
    if (identity.filter(GpuIdentity::armOnly).isPresent()) {
      device.os(Objects.requireNonNullElse(listing.os, HostOs.LINUX));
      device.cpu(Objects.requireNonNullElse(listing.cpu, HostCpu.AARCH64));
    }
    return device.build();
  }

  private Optional<GpuIdentity> lookUp(String name, Optional<Vendor> vendor) {
    // With its maker in front, "M4" or "780M" is one product.
    String full = vendor.isPresent() && name.length() < 5 ? vendor.get() + " " + name : name;
    return identities
        .computeIfAbsent(full, GpuCatalog::find)
        .filter(found -> vendor.orElse(found.vendor()) == found.vendor());
  }

  private List<Architecture> architectures(
      Sighting gpu, String name, Vendor vendor, List<Architecture> byName) {
    Architecture printed = gpu.architecture;
    if (printed != null && printed.vendor() == vendor) {
      if (!byName.isEmpty() && byName.stream().noneMatch(known -> Chips.isSame(known, printed))) {
        warnings.add(
            name
                + " is "
                + either(byName)
                + ", but the report prints "
                + printed
                + ", which is used"
                + (vendor == Vendor.AMD ? "; HSA_OVERRIDE_GFX_VERSION has this effect" : ""));
      }
      return List.of(printed);
    }
    if (vendor != Vendor.NVIDIA && vendor != Vendor.AMD) {
      return List.of();
    }
    if (byName.isEmpty()) {
      return withUnknownName(gpu, name, vendor);
    }
    List<Architecture> possible = narrow(byName, known -> isOfGeneration(known, gpu.generation));
    if (possible.size() > 1) {
      possible = narrow(possible, byPciId(gpu, vendor)::contains);
    }
    return possible;
  }

  private List<Architecture> withUnknownName(Sighting gpu, String name, Vendor vendor) {
    List<Architecture> byId = byPciId(gpu, vendor);
    // A tool whose own table lacks the card prints the id as its name. AMD's integrated GPUs all
    // share one name.
    if (!byId.isEmpty()
        && (vendor == Vendor.AMD || name.startsWith("Device") || name.contains("["))) {
      return byId;
    }
    if (name.equals(Sighting.withoutModel(vendor))) {
      if (unknownNames.add(name)) {
        warnings.add(
            "the listing shows an " + name + " without its model; give that machine's own report");
      }
    } else if (byId.isEmpty() && name.equals("Device " + gpu.pciId)) {
      if (unknownNames.add(name) && unknownNames.size() <= MAX_UNKNOWN_NAMES_EXPLAINED) {
        String tool = vendor == Vendor.AMD ? "rocminfo" : "nvidia-smi";
        warnings.add("the PCI id " + gpu.pciId + " is not known; give the output of " + tool);
      }
    } else if (unknownNames.add(name) && unknownNames.size() <= MAX_UNKNOWN_NAMES_EXPLAINED) {
      Optional<String> product =
          Optional.ofNullable(gpu.pciId).flatMap(id -> GpuCatalog.nameOfPciId(vendor, id));
      warnings.add(
          product.isPresent()
              ? "'"
                  + name
                  + "' names no product; its PCI id is that of the "
                  + product.get()
                  + " ("
                  + either(byId)
                  + ")"
              : DeviceDescriptions.unknown(name));
    }
    return List.of();
  }

  private List<Architecture> byPciId(Sighting gpu, Vendor vendor) {
    return gpu.pciId == null
        ? List.of()
        : pciIds
            .computeIfAbsent(
                vendor + gpu.pciId, key -> GpuCatalog.findPciId(vendor, requireNonNull(gpu.pciId)))
            .map(GpuIdentity::architectures)
            .orElse(List.of());
  }

  /** Keeps the possibilities that agree with a hint, or all if none does. */
  private static List<Architecture> narrow(List<Architecture> all, Predicate<Architecture> hint) {
    List<Architecture> kept = all.stream().filter(hint).toList();
    return kept.isEmpty() ? all : kept;
  }

  private static boolean isOfGeneration(Architecture architecture, @Nullable String generation) {
    return generation != null
        && architecture instanceof ComputeCapability capability
        && capability.generation().filter(generation::startsWith).isPresent();
  }

  private static String either(List<Architecture> architectures) {
    return architectures.stream().map(Object::toString).collect(joining(" or "));
  }
}

package dev.kernelfit.rules.code;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What is settled before any image is looked at: GPU code at all, the vendor and the host. */
public final class Platform {
  private final GpuBinary binary;
  private final Device device;
  private final Set<Vendor> vendors;

  public Platform(GpuBinary binary, Device device) {
    this.binary = binary;
    this.device = device;
    this.vendors = vendors(binary);
  }

  /** Returns why there is no point in looking at the images, or empty if there is. */
  public Optional<Problem> mismatch() {
    if (vendors.isEmpty()) {
      return Optional.of(
          binary.doubt().isPresent()
              ? Problem.of(Cause.UNKNOWN_BINARY, Reason.AS_READ.of(binary.doubt().get()))
              : Problem.noGpuCode());
    }
    if (!vendors.contains(device.vendor())) {
      return Optional.of(
          Problem.of(
              Cause.WRONG_VENDOR, Reason.WRONG_VENDOR.of(List.copyOf(vendors), device.vendor())));
    }
    if (!runsOnHost(binary, device)) {
      return Optional.of(
          Problem.of(Cause.WRONG_HOST, Reason.WRONG_HOST.of(Host.of(binary), Host.of(device))));
    }
    if (device.architectures().isEmpty()) {
      return Optional.of(
          Problem.of(Cause.UNKNOWN_DEVICE, Reason.UNKNOWN_ARCHITECTURE.of(device.vendor())));
    }
    return Optional.empty();
  }

  List<Detail> assumptions() {
    List<Detail> assumptions = new ArrayList<>();
    if (vendors.size() > 1) {
      assumptions.add(Assumption.OTHER_VENDOR_UNUSED.of());
    }
    boolean tegra =
        device.architectures().stream()
            .allMatch(it -> it instanceof ComputeCapability capability && capability.isTegra());
    if (tegra && device.cpu().isEmpty() && binary.cpu().equals(Optional.of(HostCpu.X86_64))) {
      assumptions.add(Assumption.HOST_NOT_JUDGED.of());
    }

    if (device.watchdog().orElse(device.driverModel().equals(Optional.of("WDDM")))) {
      assumptions.add(Assumption.WATCHDOG.of());
    }
    return assumptions;
  }

  /** Returns false if it is known to have no kernels and no variables. */
  public static boolean mayHaveKernels(GpuBinary binary) {
    return binary.doubt().isPresent() || !vendors(binary).isEmpty();
  }

  /** Returns the vendors of the containers that may count. */
  private static Set<Vendor> vendors(GpuBinary binary) {
    Set<Vendor> vendors = EnumSet.noneOf(Vendor.class);
    for (Container container : binary.containers()) {
      if (container.contents() != Container.Contents.NOTHING) {
        for (Image image : container.images()) {
          vendors.add(image.target().vendor());
        }
      }
    }
    binary.possibilities().forEach(possible -> vendors.addAll(vendors(possible)));
    return vendors;
  }

  public static boolean runsOnHost(GpuBinary binary, Device device) {
    return runsOn(Host.of(binary), Host.of(device));
  }

  /** Returns false only if what is known of both shows that the code does not run. */
  public static boolean runsOn(Host code, Host host) {
    if (code.os().isPresent() && host.os().isPresent() && !code.os().equals(host.os())) {
      return false;
    }
    if (code.cpu().isEmpty() || host.cpu().isEmpty()) {
      return true;
    }
    HostCpu built = code.cpu().get();
    HostCpu machine = host.cpu().get();
    return built == machine || (built == HostCpu.X86 && machine == HostCpu.X86_64);
  }
}

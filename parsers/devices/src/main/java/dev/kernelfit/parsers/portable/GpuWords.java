package dev.kernelfit.parsers.portable;

import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.names.GpuCatalog;
import java.util.Optional;

/** Tells GPUs and their makers from the other devices that vendor-neutral tools list. */
final class GpuWords {
  private GpuWords() {}

  /** Returns the maker whose company name this is. */
  static Optional<Vendor> vendor(String company) {
    return company.startsWith("Advanced") ? Optional.of(Vendor.AMD) : GpuCatalog.vendorOf(company);
  }

  static boolean namesAGpu(String name) {
    Vendor vendor = GpuCatalog.vendorOf(name).orElse(null);
    if (vendor == Vendor.INTEL) {
      return name.contains("Graphics") || name.contains("GPU");
    }
    if (vendor == Vendor.AMD) {
      return name.matches("gfx.*|(AMD )?(Radeon|Instinct).*");
    }
    return vendor != null || (name.length() > 4 && GpuCatalog.find(name).isPresent());
  }
}

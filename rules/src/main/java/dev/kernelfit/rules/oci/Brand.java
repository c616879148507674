package dev.kernelfit.rules.oci;

import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.facts.DataCentreGpus;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** The brands that NVML reports, with the numbers of nvml.h and libnvidia-container's names. */
enum Brand {
  QUADRO(1),
  TESLA(2),
  NVS(3),
  GRID(4),
  GEFORCE(5),
  TITAN(6),
  VAPPS(7),
  VPC(8),
  VCS(9),
  VWS(10),
  QUADRORTX(12),
  NVIDIARTX(13),
  NVIDIA(14);

  private static final Pattern VIRTUAL = Pattern.compile("grid|-\\d+[abcq]$");
  private static final ComputeCapability TURING = ComputeCapability.of(7, 5);
  private static final int OLDEST_BRANCH_WITH_NEWER_BRANDS = 470;

  final int number;

  Brand(int number) {
    this.number = number;
  }

  /** Returns what a GPU's brand may be. Its name does not say: a Tesla T4's is NVIDIA. */
  static Set<Brand> of(Device device) {
    String name = device.name().toLowerCase(Locale.ROOT);
    if (VIRTUAL.matcher(name).find()) {
      return EnumSet.of(GRID, VAPPS, VPC, VCS, VWS);
    } else if (name.contains("quadro")) {
      return name.contains("rtx") ? EnumSet.of(QUADRO, QUADRORTX) : EnumSet.of(QUADRO);
    } else if (name.contains("nvs")) {
      return EnumSet.of(NVS);
    } else if (DataCentreGpus.isConsumer(name)) {
      return name.contains("titan") ? EnumSet.of(GEFORCE, TITAN) : EnumSet.of(GEFORCE);
    } else if (name.contains("rtx")) {
      return EnumSet.of(QUADRO, QUADRORTX, NVIDIARTX, NVIDIA);
    } else if (!DataCentreGpus.contains(name)) {
      return EnumSet.of(QUADRO, TESLA, GEFORCE, TITAN, QUADRORTX, NVIDIARTX, NVIDIA);
    } else if (device.architectures().stream().allMatch(Brand::isBeforeTuring)) {
      return EnumSet.of(TESLA);
    }
    return device.driver().filter(it -> it.branch() < OLDEST_BRANCH_WITH_NEWER_BRANDS).isPresent()
        ? EnumSet.of(TESLA, NVIDIA)
        : EnumSet.of(NVIDIA);
  }

  private static boolean isBeforeTuring(Object gpu) {
    return gpu instanceof ComputeCapability capability && capability.compareTo(TURING) < 0;
  }

  boolean isConsumer() {
    return this == GEFORCE || this == TITAN;
  }
}

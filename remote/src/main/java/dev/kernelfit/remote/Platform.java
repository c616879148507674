package dev.kernelfit.remote;

import com.google.common.collect.ImmutableMap;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;

/** A kind of machine to fetch for. */
record Platform(HostOs os, HostCpu cpu) {
  static final Platform USUAL = new Platform(HostOs.LINUX, HostCpu.X86_64);

  /** Each processor as images and wheels spell it. */
  private static final ImmutableMap<HostCpu, String> PROCESSORS =
      ImmutableMap.of(
          HostCpu.X86_64, "x86_64|amd64|universal2",
          HostCpu.AARCH64, "aarch64|arm64|universal2",
          HostCpu.X86, "386|i686|win32",
          HostCpu.ARM, "arm|armv7l");

  /** Assumes what the engine does of a device that does not say. */
  static Platform of(Device device) {
    boolean isJetson =
        device.architectures().stream()
            .anyMatch(it -> it instanceof ComputeCapability cuda && cuda.isTegra());
    return new Platform(
        device.os().orElse(USUAL.os), device.cpu().orElse(isJetson ? HostCpu.AARCH64 : USUAL.cpu));
  }

  /** Takes an image's "linux_amd64", or a wheel's "manylinux_2_28_x86_64". */
  boolean runs(String tag) {
    String system =
        switch (os) {
          case LINUX -> "(many|musl)?linux";
          case WINDOWS -> "(?=win)";
          case MACOS -> "(macosx|darwin)";
        };
    return tag.equals("any")
        || tag.matches(system + "(.*_)?(" + PROCESSORS.getOrDefault(cpu, cpu.id()) + ")");
  }

  @Override
  public String toString() {
    return os.id() + " " + cpu.id();
  }
}

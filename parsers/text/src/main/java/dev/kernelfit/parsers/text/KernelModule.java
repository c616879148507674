package dev.kernelfit.parsers.text;

import dev.kernelfit.core.HostOs;

/** The line in which NVIDIA's kernel module names itself, and which other tools repeat. */
public final class KernelModule {
  /** How the line starts. */
  public static final String LABEL = "NVIDIA UNIX ";

  /** What follows. The version may be wrapped onto a line with a prefix of its own. */
  public static final String PATTERN =
      "(?:(\\w+) Kernel Module|Open Kernel Module for (\\w+)) (?:\\S+ ){0,3}?" + Values.DRIVER;

  private KernelModule() {}

  /** Records the driver and the host of a match. */
  public static void read(Hit hit, ToolRun listing) {
    listing.setDriver(hit.group(3));
    listing.os = HostOs.LINUX;
    listing.cpu = Values.cpu(hit.group(1) + hit.group(2));
  }
}

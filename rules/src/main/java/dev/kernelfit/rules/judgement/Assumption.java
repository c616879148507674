package dev.kernelfit.rules.judgement;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.rules.Note;
import java.util.List;
import java.util.Set;

/** What a verdict may take for granted. The ids are released, and docs/rules.md lists them. */
public enum Assumption {
  INPUT("input"),
  OTHER_VENDOR_UNUSED("other-vendor-unused"),
  HOST_NOT_JUDGED("host-not-judged"),
  WATCHDOG("watchdog"),
  AMBIGUOUS_DEVICE("ambiguous-device"),
  MAY_BE_NATIVE("may-be-native"),
  MINIMUM_DRIVER_FOR_ALL("minimum-driver-for-all"),
  TOOLKIT_NOT_GIVEN("toolkit-not-given"),
  NEWEST_DRIVER("driver-not-given"),
  LAST_DRIVER("driver-not-given"),
  NEWEST_JETPACK("driver-not-given"),
  LAST_JETPACK("driver-not-given"),
  DRIVER_BEFORE_SHARING("driver-not-given"),
  NO_FORWARD_COMPATIBILITY("no-forward-compatibility"),
  FORWARD_COMPATIBILITY("forward-compatibility"),
  MINIMUM_JETPACK("minimum-jetpack"),
  JETPACK_WITH_PACKAGE("minimum-jetpack"),
  NO_OLDER_JETPACK("minimum-jetpack"),
  PRODUCT_NOT_LISTED("product-not-listed"),
  OWN_LIBCUDA("own-libcuda"),
  UNUSUAL_PLATFORM("platform-not-given"),
  USUAL_PLATFORM("platform-not-given"),
  BEYOND_TABLES("beyond-tables"),
  DISPUTED_MACHINE_CODE("disputed-machine-code"),
  NOT_YET_LINKED("not-yet-linked"),
  RELINKED("relinked"),
  OWN_CONTAINERS("dispatching-library"),
  WIDEST_CONTAINERS("dispatching-library"),
  ANY_ROCM("rocm-not-given"),
  ROCM_AT_LEAST("rocm-not-given"),
  NEWEST_HIP("rocm-not-given"),
  ROCM_SUPPORTS_GPU("rocm-supports-gpu"),
  GPU_ORDER("gpu-order"),
  GPU_ORDER_HIDING("gpu-order"),
  GFX_OVERRIDE("gfx-override"),
  NODE_NUMBERS("gfx-override"),
  SYSTEM_LIBRARY("system-library"),
  LIBRARY_IS_CALLED("library-is-called"),
  LIBRARY_NOT_READ("library-not-read"),
  OWN_LIBRARY_NOT_READ("library-not-read"),
  SPECIALISED_KERNELS("specialised"),
  LINKED_AT_RUN_TIME("not-yet-linked"),

  PACKAGES_NOT_KNOWN("packages-not-known"),
  LATER_LOADS("later-loads"),
  SAME_TENSORRT("same-tensorrt"),
  OWN_ROCM("own-rocm"),
  COMPILED_AT_RUN_TIME("compiled-at-run-time"),
  NOT_FOLLOWED("command-not-followed"),
  COMMAND_NOT_KNOWN("command-not-followed");

  /** These say how a verdict was reached. The others may be wrong, and then so may a yes. */
  private static final Set<String> CERTAIN =
      Set.of(
          "watchdog",
          "ambiguous-device",
          "may-be-native",
          "minimum-driver-for-all",
          "toolkit-not-given",
          "minimum-jetpack",
          "own-libcuda",
          "own-rocm",
          "compiled-at-run-time",
          "disputed-machine-code",
          "dispatching-library",
          "rocm-supports-gpu",
          "gpu-order",
          "packages-not-known");

  private final String id;

  Assumption(String id) {
    this.id = id;
  }

  /** Returns the id of its {@link Note}. */
  public String id() {
    return id;
  }

  public boolean isGuess() {
    return !CERTAIN.contains(id);
  }

  /** Takes the values in the order in which {@code sentences.tsv} numbers them. */
  public Detail of(Object... values) {
    return new Detail(this, List.of(values));
  }

  /** Returns what reading the binary, or its flags, had to assume. */
  public static List<Detail> inReading(GpuBinary binary) {
    return binary.assumptions().stream().map(INPUT::of).toList();
  }
}

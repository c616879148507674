package dev.kernelfit.core;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Why something does not load, or why that cannot be told. Compare with the constants, or switch on
 * {@link #id}. Later releases add causes; an id never changes.
 */
public final class Cause {
  /** Which side has to change. */
  public enum Fault {
    /** The binary, or how it is built. */
    BINARY,
    /** The driver, or its libraries. */
    DRIVER,
    /** The GPU itself. */
    GPU,
    /** The settings that the program runs with. */
    ENVIRONMENT,
    /** Nothing is known to be at fault. */
    NONE
  }

  // Filled only while the class is initialised.
  private static final List<Cause> KNOWN = new ArrayList<>();

  /** No image fits the GPU. */
  public static final Cause NO_IMAGE = define("no-image", Fault.BINARY);

  /** Code would fit, but for its {@code a} or {@code f} suffix. */
  public static final Cause ARCH_SPECIFIC = define("arch-specific", Fault.BINARY);

  /** Code for the AMD processor needs another xnack or sramecc mode. */
  public static final Cause MODE_MISMATCH = define("mode-mismatch", Fault.BINARY);

  /** The PTX that fits cannot be compiled. */
  public static final Cause INVALID_PTX = define("invalid-ptx", Fault.BINARY);

  /** The host code is for another operating system or processor. */
  public static final Cause WRONG_HOST = define("wrong-host", Fault.BINARY);

  /** The code is for another vendor's GPUs. */
  public static final Cause WRONG_VENDOR = define("wrong-vendor", Fault.BINARY);

  /** The code that was looked at fits, so the code that failed is in another file. */
  public static final Cause OTHER_BINARY = define("other-binary", Fault.BINARY);

  /** The code uses something that its target or the GPU does not have. */
  public static final Cause MISSING_FEATURE = define("missing-feature", Fault.BINARY);

  /** A launch asks for more threads, registers or shared memory than the GPU has. */
  public static final Cause LAUNCH_LIMITS = define("launch-limits", Fault.BINARY);

  /** A kernel did not run, and the program did not ask for the error. */
  public static final Cause KERNEL_NOT_RUN = define("kernel-not-run", Fault.BINARY);

  /** The toolkit or compiler is older than the target, or than the code given to it. */
  public static final Cause TOOLKIT_TOO_OLD = define("toolkit-too-old", Fault.BINARY);

  /** The parts of a build are of versions that do not work together. */
  public static final Cause TOOLKIT_MISMATCH = define("toolkit-mismatch", Fault.BINARY);

  /** The compiler rejects the targets as they are written. */
  public static final Cause INVALID_FLAGS = define("invalid-flags", Fault.BINARY);

  /** The build targets the GPU of its own machine, and saw none that it could use. */
  public static final Cause NO_GPU_AT_BUILD = define("no-gpu-at-build", Fault.BINARY);

  /** The program or framework was built for the CPU only. */
  public static final Cause CPU_ONLY_BUILD = define("cpu-only-build", Fault.BINARY);

  /** The PTX that fits is newer than the driver. */
  public static final Cause PTX_TOO_NEW = define("ptx-too-new", Fault.DRIVER);

  /** The driver, or ROCm, is older than the binary needs. */
  public static final Cause DRIVER_TOO_OLD = define("driver-too-old", Fault.DRIVER);

  /** The driver is older than the GPU. */
  public static final Cause DRIVER_PREDATES_GPU = define("driver-predates-gpu", Fault.DRIVER);

  /** The driver cannot decompress the image that fits. */
  public static final Cause COMPRESSION = define("compression", Fault.DRIVER);

  /** No driver is installed or loaded, or its library was not found. */
  public static final Cause NO_DRIVER = define("no-driver", Fault.DRIVER);

  /** The driver's library and its kernel module are of different versions. */
  public static final Cause DRIVER_MISMATCH = define("driver-mismatch", Fault.DRIVER);

  /** The driver is installed but could not start, or a service that it needs is not running. */
  public static final Cause DRIVER_NOT_READY = define("driver-not-ready", Fault.DRIVER);

  /** The driver's library for compiling PTX was not found. */
  public static final Cause JIT_MISSING = define("jit-missing", Fault.DRIVER);

  /** No GPU was seen. */
  public static final Cause NO_DEVICE = define("no-device", Fault.GPU);

  /** The driver, or the toolkit, no longer supports the GPU. */
  public static final Cause DEVICE_DROPPED = define("device-dropped", Fault.GPU);

  /** The GPU's compute mode lets no program use it. */
  public static final Cause COMPUTE_PROHIBITED = define("compute-prohibited", Fault.GPU);

  /** Another process holds the GPU. */
  public static final Cause DEVICE_BUSY = define("device-busy", Fault.GPU);

  /** Only PTX fits, and the environment forbids compiling it. */
  public static final Cause JIT_DISABLED = define("jit-disabled", Fault.ENVIRONMENT);

  /** Only machine code fits, and the environment makes the driver ignore it. */
  public static final Cause JIT_FORCED = define("jit-forced", Fault.ENVIRONMENT);

  /** The CUDA version or offload compiler that a build asks for is not installed. */
  public static final Cause TOOLKIT_MISSING = define("toolkit-missing", Fault.ENVIRONMENT);

  /** A library that the program needs, other than the driver's, was not found. */
  public static final Cause MISSING_LIBRARY = define("missing-library", Fault.ENVIRONMENT);

  /** An image's command, or a file that it goes on to, is missing or cannot be executed. */
  public static final Cause BAD_COMMAND = define("bad-command", Fault.ENVIRONMENT);

  /** NVIDIA's container hook refuses an image, as the machine does not meet its variables. */
  public static final Cause CONTAINER_REQUIREMENT =
      define("container-requirement", Fault.ENVIRONMENT);

  /** The operating system stops kernels that run for long on a GPU with a display. */
  public static final Cause WATCHDOG = define("watchdog", Fault.ENVIRONMENT);

  /** The file defines no kernels or variables. It may compile its kernels at run time. */
  public static final Cause NO_GPU_CODE = define("no-gpu-code", Fault.NONE);

  /** A container without a fitting image could not be decoded, so it may not matter. */
  public static final Cause UNDECODABLE = define("undecodable", Fault.NONE);

  /** A file that may hold GPU code is of a kind that kernelfit cannot open. */
  public static final Cause NOT_EXAMINED = define("not-examined", Fault.NONE);

  /** The code still has to be linked, which decides what it runs on. */
  public static final Cause NOT_LINKED = define("not-linked", Fault.NONE);

  /** The file or the flags do not show all that decides it, as with {@code -arch=native}. */
  public static final Cause UNKNOWN_BINARY = define("unknown-binary", Fault.NONE);

  /** The answer depends on the GPU's architecture or modes, which are not known. */
  public static final Cause UNKNOWN_DEVICE = define("unknown-device", Fault.NONE);

  /** The answer depends on the exact driver, which is not known. */
  public static final Cause UNKNOWN_DRIVER = define("unknown-driver", Fault.NONE);

  /** The answer depends on the toolkit, which is not known. */
  public static final Cause UNKNOWN_TOOLKIT = define("unknown-toolkit", Fault.NONE);

  /** The vendor's documents do not settle the case, or disagree on it. */
  public static final Cause UNDOCUMENTED = define("undocumented", Fault.NONE);

  /** A warning about something that works. */
  public static final Cause FALSE_ALARM = define("false-alarm", Fault.NONE);

  /** The error has nothing to do with which binary runs on which GPU. */
  public static final Cause NOT_COMPATIBILITY = define("not-compatibility", Fault.NONE);

  /** The text holds no message that kernelfit knows. */
  public static final Cause UNRECOGNISED = define("unrecognised", Fault.NONE);

  private final String id;
  private final Fault fault;

  private Cause(String id, Fault fault) {
    this.id = id;
    this.fault = fault;
  }

  private static Cause define(String id, Fault fault) {
    Cause cause = new Cause(id, fault);
    KNOWN.add(cause);
    return cause;
  }

  /** Returns every cause of this release. */
  public static List<Cause> known() {
    return List.copyOf(KNOWN);
  }

  /** Returns the cause with this {@link #id}, or empty if this release has none. */
  public static Optional<Cause> forId(String id) {
    return KNOWN.stream().filter(cause -> cause.id.equals(id)).findFirst();
  }

  /** Returns the stable name used in JSON, such as {@code no-image}. */
  public String id() {
    return id;
  }

  /** Returns which side has to change. */
  public Fault fault() {
    return fault;
  }

  /** Returns {@link #id}. */
  @Override
  public String toString() {
    return id;
  }
}

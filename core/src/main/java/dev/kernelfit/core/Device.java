package dev.kernelfit.core;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/**
 * One GPU, with what is known of its driver and machine. Whatever a report does not say is empty,
 * and a verdict then states what it assumed.
 *
 * <pre>{@code
 * Device t4 = Device.of(ComputeCapability.of(7, 5))
 *     .toBuilder().driver(DriverVersion.parse("535.104.05")).build();
 * }</pre>
 */
@Value.Immutable
@ValueStyle
public abstract class Device {
  Device() {}

  /** Returns a device of which only the architecture is known, named after it. */
  public static Device of(Architecture architecture) {
    return builder(architecture.toString(), architecture.vendor())
        .addArchitectures(architecture)
        .build();
  }

  /** Starts a device. The name is not looked up: give its architectures too. */
  public static Builder builder(String name, Vendor vendor) {
    return new Builder().name(name).vendor(vendor);
  }

  /** Starts a modified copy. */
  public Builder toBuilder() {
    return new Builder().from(this);
  }

  /** Returns its name, as the report or the user gave it. */
  public abstract String name();

  /** Returns who made it. */
  public abstract Vendor vendor();

  /**
   * Returns what it may be: one architecture, several if only an ambiguous name is known, and none
   * if the name is unknown or the vendor is neither NVIDIA nor AMD.
   */
  public abstract List<Architecture> architectures();

  /** Returns its number in its report. */
  @Value.Default
  public int index() {
    return 0;
  }

  /** Returns the version of its NVIDIA driver. */
  public abstract Optional<DriverVersion> driver();

  /** Returns the CUDA version that its driver was said to support. This wins over the tables. */
  public abstract Optional<Toolkit> cuda();

  /**
   * Returns the CUDA version of the forward-compatibility package (cuda-compat) whose libcuda its
   * programs load in place of the driver's own. Verdicts check that the driver and the GPU can use
   * it, and then judge by it instead of by {@link #cuda}.
   */
  public abstract Optional<Toolkit> forwardCompatibility();

  /** Returns the version of its AMD driver, as the report spells it. No verdict depends on it. */
  public abstract Optional<String> amdDriver();

  /** Returns the ROCm release that programs on it use. */
  public abstract Optional<RocmVersion> rocm();

  /** Returns the operating system of its machine. */
  public abstract Optional<HostOs> os();

  /** Returns the processor of its machine. */
  public abstract Optional<HostCpu> cpu();

  /** Returns the size of its memory. */
  public abstract Optional<Long> memoryBytes();

  /** Returns whether the operating system limits how long a kernel may run. */
  public abstract Optional<Boolean> watchdog();

  /** Returns its Windows driver model: {@code WDDM}, {@code TCC} or {@code MCDM}. */
  public abstract Optional<String> driverModel();

  /**
   * Returns who may use it: {@code Default}, {@code Exclusive_Thread}, {@code Exclusive_Process} or
   * {@code Prohibited}.
   */
  public abstract Optional<String> computeMode();

  /** Returns whether it is partitioned by Multi-Instance GPU. */
  public abstract Optional<Boolean> mig();

  /** Returns its unique id, as the report spells it. */
  public abstract Optional<String> uuid();

  /** Returns its PCI address, as the report spells it. */
  public abstract Optional<String> busId();

  /** Returns how many multiprocessors or compute units it has. */
  public abstract Optional<Integer> multiprocessors();

  /** Returns the environment variables that programs on it run with, such as JIT switches. */
  public abstract Map<String, String> environment();

  /**
   * Returns the AMD GPUs that its machine lists before it. HIP gives a GPU no code if it found none
   * for an earlier one. A {@link Machine} fills this in.
   */
  public abstract List<Device> earlierGpus();

  /** Returns the AMD GPUs that its machine lists after it, as {@link #earlierGpus} does. */
  public abstract List<Device> laterGpus();

  @Value.Check
  void checkArchitectures() {
    for (Architecture architecture : architectures()) {
      if (!(architecture instanceof ComputeCapability || architecture instanceof GfxArchitecture)) {
        throw new InvalidInputException(
            name()
                + ": "
                + architecture.getClass().getName()
                + " is not one of kernelfit's architectures; use Architecture.parse");
      }
      if (architecture.vendor() != vendor()) {
        throw new InvalidInputException(
            name() + ": " + architecture + " is no architecture of " + vendor());
      }
    }
  }

  /**
   * Builds a {@link Device}. Each of its accessors has a setter of the same name here, which for an
   * optional value takes the value or an {@code Optional}. A list can also be extended with {@code
   * add}, as in {@code addArchitectures}. Not thread-safe.
   */
  public static final class Builder extends ImmutableDevice.Builder {
    Builder() {}
  }
}

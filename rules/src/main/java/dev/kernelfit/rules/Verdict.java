package dev.kernelfit.rules;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.Target;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The answer for one binary on one device, with the libraries that it needs. Immutable. Two are
 * equal if their binaries, devices, outcomes, causes and needs are.
 */
public abstract class Verdict {
  /** Only kernelfit makes verdicts. Later releases may add methods. */
  protected Verdict() {}

  /** Returns the binary that was judged. */
  public abstract GpuBinary binary();

  /** Returns the name of the input that the binary lies in. */
  public abstract String input();

  /** Returns the package that the binary belongs to, if its input's metadata tells. */
  public abstract Optional<SoftwarePackage> owner();

  /** Returns what the binary is to its application on this device. */
  public abstract Role role();

  /** Returns why it has that role, in words that follow its name. */
  public abstract String evidence();

  /** Returns the device that it was judged on. */
  public abstract Device device();

  /** Returns what happens when it is loaded. */
  public abstract Outcome outcome();

  /** Returns true if it is known to load, as machine code or by JIT. */
  public final boolean loads() {
    return outcome().loads();
  }

  /** Returns why it does not load, or what is missing to tell. Empty if it loads. */
  public final Optional<Cause> cause() {
    return causes().stream().findFirst();
  }

  /**
   * Returns the {@link #cause} and, where the driver is at fault but no driver would be enough, the
   * binary's fault after it. Empty if it loads.
   */
  public abstract List<Cause> causes();

  /**
   * Returns the CUDA or HIP error number of a failure, if it is known, and the same for all that
   * the device may be.
   */
  public abstract Optional<Integer> errorCode();

  /**
   * Returns the distinct targets of the images that load, in {@link Target#order}. If the device or
   * toolkit is open, those of every possibility.
   */
  public abstract List<Target> chosen();

  /** Returns the containers that are not known to load. Empty if the driver never gets to them. */
  public abstract List<Container> failingContainers();

  /** Returns the kernels of those containers, if the binary was read with kernels. */
  public final List<String> failingKernels() {
    return failingContainers().stream().flatMap(it -> it.kernels().stream()).distinct().toList();
  }

  /**
   * Returns the oldest NVIDIA driver that loads what this GPU would use, whichever toolkit may have
   * built it. Empty if no known driver does.
   */
  public abstract Optional<DriverVersion> minimumDriver();

  /** Returns the outcome and its cause in a few sentences, on one line. */
  public abstract String explanation();

  /**
   * Returns changes, cheapest first, each of which alone makes it load; a {@link Fix.Advice} is the
   * exception, as it cannot be tried out. Empty if it loads.
   */
  public abstract List<Fix> fixes();

  /** Returns the GPU libraries that the binary itself needs, and where each comes from. */
  public abstract List<Need> needs();

  /** Returns what the outcome takes for granted, as sentences. */
  public final List<String> assumptions() {
    return notes().stream().map(Note::text).toList();
  }

  /** Returns the {@link #assumptions}, in the same order, each with an id to filter it by. */
  public abstract List<Note> notes();

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Verdict that
        && device().equals(that.device())
        && outcome() == that.outcome()
        && cause().equals(that.cause())
        && binary().equals(that.binary())
        && needs().equals(that.needs());
  }

  @Override
  public final int hashCode() {
    // Not the binary's own hash, which walks what may be thousands of containers.
    return Objects.hash(binary().location(), device(), outcome());
  }

  /** Returns the outcome and the explanation. */
  @Override
  public final String toString() {
    return outcome() + ": " + explanation();
  }
}

package dev.kernelfit.core;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/** One computer of a {@link Fleet}: its GPUs, and the failures that it reported. Immutable. */
@Value.Immutable
@ValueStyle
public abstract class Machine {
  /** Why a machine, or one of its GPUs, is not among the devices. */
  @Value.Immutable
  public abstract static class Failure {
    Failure() {}

    /** Returns one with this cause, and sentences that explain it. */
    public static Failure of(Cause cause, String explanation) {
      return ImmutableFailure.of(cause, explanation);
    }

    /** Returns the cause. One with no fault means that the report does not say enough. */
    @Value.Parameter
    public abstract Cause cause();

    /** Returns the cause in sentences. Later releases may reword them. */
    @Value.Parameter
    public abstract String explanation();
  }

  Machine() {}

  /** Starts a machine. */
  public static Builder builder() {
    return new Builder();
  }

  /** Starts a modified copy. */
  public Builder toBuilder() {
    return new Builder().from(this);
  }

  /**
   * Returns the name of its node, or else of its report's file. Empty for a GPU that was only
   * described, as in {@code T4@535}.
   */
  public abstract Optional<String> name();

  /** Returns the report or fleet file that it was read from, as that was given. */
  public abstract Optional<String> file();

  /** Returns its GPUs, in the order of its report. Each of several AMD GPUs knows the others. */
  public abstract List<Device> devices();

  /** Returns what it reported in place of a GPU, such as a driver that does not answer. */
  public abstract List<Failure> failures();

  /** Returns the features by which a Slurm job can ask for it, if it is from Slurm's listing. */
  public abstract List<String> features();

  @Value.Check
  Machine withNeighbours() {
    List<Device> amd = devices().stream().filter(gpu -> gpu.vendor() == Vendor.AMD).toList();
    if (amd.size() < 2) {
      return this;
    }
    List<Device> outlines =
        amd.stream()
            .map(
                gpu ->
                    Device.builder(gpu.name(), Vendor.AMD)
                        .architectures(gpu.architectures())
                        .uuid(gpu.uuid())
                        .build())
            .toList();
    List<Device> introduced = new ArrayList<>();
    int place = 0;
    for (Device gpu : devices()) {
      introduced.add(
          gpu.vendor() != Vendor.AMD
              ? gpu
              : gpu.toBuilder()
                  .earlierGpus(outlines.subList(0, place))
                  .laterGpus(outlines.subList(++place, outlines.size()))
                  .build());
    }
    return introduced.equals(devices()) ? this : toBuilder().devices(introduced).build();
  }

  /**
   * Builds a {@link Machine}. Each of its accessors has a setter of the same name here, and a list
   * can also be extended with {@code add}. Not thread-safe.
   */
  public static final class Builder extends ImmutableMachine.Builder {
    Builder() {}
  }
}

package dev.kernelfit.core;

import java.util.List;
import org.immutables.value.Value;

/**
 * The unit that a driver loads: one fatbin or offload bundle, usually from one source file. Its
 * images are the same code for different targets, and the driver takes one of them.
 */
@Value.Immutable
@ValueStyle
public abstract class Container {
  /** Whether failing to load a container matters. */
  public enum Contents {
    /** It defines kernels or variables, so it counts. */
    KERNELS_OR_VARIABLES,
    /** It defines neither, like the stub that nvcc's link step adds, so it is harmless. */
    NOTHING,
    /** Its images could not be decoded to find out. */
    UNDECODABLE
  }

  /** How a container reaches the driver. */
  public enum Role {
    /** A fatbin or bundle that is loaded as it is. */
    ORDINARY,
    /** One image with no fatbin around it, such as a {@code .cubin} or {@code .ptx} file. */
    BARE,
    /** The result of device-linking the binary's {@link #RELOCATABLE} containers. */
    LINKED,
    /** An input to device linking ({@code -rdc}), which the driver relinks if it has to. */
    RELOCATABLE,
    /**
     * Code among which the compiler's own runtime picks, as NVHPC's does for OpenACC. Only machine
     * code of the GPU's exact capability is known to be taken.
     */
    PICKED_BY_RUNTIME
  }

  Container() {}

  /** Starts a container, by default an ordinary one with kernels. */
  public static Builder builder() {
    return new Builder();
  }

  /** Starts a modified copy. */
  public Builder toBuilder() {
    return new Builder().from(this);
  }

  /** Returns its images, in the order of the file. */
  public abstract List<Image> images();

  /** Returns whether it defines anything. */
  @Value.Default
  public Contents contents() {
    return Contents.KERNELS_OR_VARIABLES;
  }

  /** Returns how it reaches the driver. */
  @Value.Default
  public Role role() {
    return Role.ORDINARY;
  }

  /** Returns where it was found, for people: a section, after the member of a static archive. */
  @Value.Default
  public String location() {
    return "";
  }

  /** Returns its offset in the binary, or 0 if it was not read from a file. */
  @Value.Default
  public long offset() {
    return 0;
  }

  /** Returns the symbols of its kernels. Empty unless they were asked for when reading. */
  public abstract List<String> kernels();

  /** Returns the distinct targets of its images, in {@link Target#order}. */
  @Value.Lazy
  public List<Target> targets() {
    return images().stream().map(Image::target).distinct().sorted(Target.order()).toList();
  }

  /**
   * Builds a {@link Container}. Each of its accessors has a setter of the same name here, which for
   * an optional value takes the value or an {@code Optional}. A list can also be extended with
   * {@code add}, as in {@code addImages}. Not thread-safe.
   */
  public static final class Builder extends ImmutableContainer.Builder {
    Builder() {}
  }
}

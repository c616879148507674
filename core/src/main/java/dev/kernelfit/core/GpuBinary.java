package dev.kernelfit.core;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.immutables.value.Value;

/**
 * The GPU code of one program, library or module: as read from a file, or as compiler flags would
 * build it.
 *
 * <pre>{@code
 * GpuBinary planned = GpuBinary.of(List.of(Target.parse("sm_80")), Toolkit.parse("12.4"));
 * }</pre>
 */
@Value.Immutable
@ValueStyle
public abstract class GpuBinary {
  GpuBinary() {}

  /** Returns one container with these targets, from any toolkit that can build them. */
  public static GpuBinary of(Collection<? extends Target> targets) {
    return builder(nameOf(targets))
        .addContainers(Container.builder().images(targets.stream().map(Image::of).toList()).build())
        .build();
  }

  /** Returns one container with these targets, in a program that this toolkit built. */
  public static GpuBinary of(Collection<? extends Target> targets, Toolkit toolkit) {
    Container.Builder container = Container.builder();
    for (Target target : targets) {
      container.addImages(
          target instanceof GencodeTarget cuda ? Image.of(cuda, toolkit) : Image.of(target));
    }
    return builder(nameOf(targets)).addContainers(container.build()).runtime(toolkit).build();
  }

  private static String nameOf(Collection<? extends Target> targets) {
    return targets.stream().map(Target::toString).collect(joining(" "));
  }

  /** Starts a binary with a name for messages, which {@link Location#parse} reads. */
  public static Builder builder(String name) {
    return new Builder().name(name);
  }

  /** Starts the binary that lies here. */
  public static Builder builder(Location location) {
    return new Builder().location(location);
  }

  /** Starts a modified copy. */
  public Builder toBuilder() {
    return new Builder().from(this);
  }

  /** Returns its name for messages: a path, {@code archive!/member}, or the flags. */
  public String name() {
    return location().toString();
  }

  /** Returns where it lies. */
  public abstract Location location();

  /** Returns true if it has containers, or a {@link #doubt} that leaves open whether it has. */
  public boolean mayHaveGpuCode() {
    return !containers().isEmpty() || doubt().isPresent();
  }

  /** Returns its containers in the order of the file. Empty if it has no GPU code. */
  public abstract List<Container> containers();

  /** Returns the operating system that its host code is for. */
  public abstract Optional<HostOs> os();

  /** Returns the processor that its host code is for. */
  public abstract Optional<HostCpu> cpu();

  /**
   * Returns the CUDA runtime that its host code uses. Where the file gives only a major from 11 on,
   * which is all that the driver checks, this is that major's first release.
   */
  public abstract Optional<Toolkit> runtime();

  /** Returns a shared library's SONAME or export name, which survives renaming the file. */
  public abstract Optional<String> libraryName();

  /** Returns what it links to. Empty unless it is a dynamically linked program or library. */
  public abstract Optional<Linkage> linkage();

  /** Returns what it says of itself, if it is a {@code libcuda.so}. */
  public abstract Optional<DriverLibrary> driverLibrary();

  /** Returns the release that built it, such as {@code [8, 6, 1]}, if it is a TensorRT engine. */
  public abstract List<Integer> tensorRt();

  /** Returns the CUDA release that it is from, if it is ptxas, NVVM or nvJitLink. */
  public abstract Optional<Toolkit> compilerRelease();

  /**
   * Returns the {@code .kpack} archives to which ROCm moved its code: each one's path from this
   * file's folder, and this file's name in it. A scan that finds them fills in {@link #containers}.
   */
  public abstract Map<String, String> codeArchives();

  /**
   * Returns what it may be when its flags leave that open, such as one binary for each toolkit that
   * accepts them. Each is judged, and {@link #containers} is only what to show. Usually empty.
   */
  public abstract List<GpuBinary> possibilities();

  /**
   * Returns the id of the compiler or build system whose settings describe it, such as {@code
   * cmake}. Empty for a file that is built already.
   */
  public abstract Optional<String> buildTool();

  /** Returns what reading it had to assume, as sentences. Verdicts repeat them. */
  public abstract List<String> assumptions();

  /**
   * Returns why its containers may not tell whether it runs, as a sentence. With this, a verdict is
   * never a yes.
   */
  public abstract Optional<String> doubt();

  /**
   * Returns the distinct targets of all containers, in {@link Target#order}. This union does not
   * decide whether it loads: each container needs its own image.
   */
  public List<Target> targets() {
    Set<Target> targets = new TreeSet<>(Target.order());
    for (Container container : containers()) {
      for (Image image : container.images()) {
        targets.add(image.target());
      }
    }
    return List.copyOf(targets);
  }

  /** Returns the bytes that each target's images take in the file, in {@link Target#order}. */
  public Map<Target, Long> bytesByTarget() {
    Map<Target, Long> bytes = new TreeMap<>(Target.order());
    for (Container container : containers()) {
      for (Image image : container.images()) {
        bytes.merge(image.target(), image.storedBytes(), Long::sum);
      }
    }
    return Collections.unmodifiableMap(bytes);
  }

  /**
   * Builds a {@link GpuBinary}. Each of its accessors has a setter of the same name here, which for
   * an optional value takes the value or an {@code Optional}. A list can also be extended with
   * {@code add}, as in {@code addContainers}. Not thread-safe.
   */
  public static final class Builder extends ImmutableGpuBinary.Builder {
    Builder() {}

    /** Sets the location to what {@link Location#parse} reads in this name. */
    public Builder name(String name) {
      return location(Location.parse(name));
    }
  }
}

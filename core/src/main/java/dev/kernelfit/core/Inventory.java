package dev.kernelfit.core;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.immutables.value.Value;

/**
 * All that was learned from one input, such as a file, an archive or a folder: its binaries, and
 * what could not be read. {@code Inventories.scan} makes one. Immutable.
 */
@Value.Immutable
@ValueStyle
public abstract class Inventory {
  Inventory() {}

  /** Returns the inventory of one binary, such as one that compiler flags describe. */
  public static Inventory of(GpuBinary binary) {
    return builder(binary.name()).addBinaries(binary).build();
  }

  /** Returns the inventory of an input that could not be read at all. */
  public static Inventory of(Unread input) {
    return builder(input.name()).addUnread(input).build();
  }

  /** Starts an inventory with the name of its input. */
  public static Builder builder(String name) {
    return new Builder().name(name);
  }

  /** Starts a modified copy. */
  public Builder toBuilder() {
    return new Builder().from(this);
  }

  /** Returns the name of the input, as it was given. */
  public abstract String name();

  /** Returns the programs, libraries and GPU modules, also those without GPU code. */
  public abstract List<GpuBinary> binaries();

  /** Returns the files that were not read, each with its reason. */
  public abstract List<Unread> unread();

  /**
   * Returns its links to files and folders. Each leads to a path that is either relative to the
   * link's folder or absolute. A program, library or folder that was scanned under another name
   * than its real path has an entry too, which leads there, with a digest in place of the name of
   * each folder on the way.
   */
  public abstract Map<Location, String> linkTargets();

  /** Returns its {@link #linkTargets} by the names of the links. */
  public Map<String, String> links() {
    Map<String, String> byName = new LinkedHashMap<>();
    linkTargets().forEach((link, target) -> byName.put(link.toString(), target));
    return Collections.unmodifiableMap(byName);
  }

  /**
   * Returns those other files that an answer can depend on, such as the file that rocBLAS needs for
   * each processor. They are not read.
   */
  public abstract List<Location> dataFiles();

  /** Returns the small scripts in it that start with {@code #!}, which may be named as an entry. */
  public abstract List<Location> scripts();

  /** Returns the packages in it, also those without binaries. */
  public abstract List<SoftwarePackage> packages();

  /**
   * Returns the package of each binary, and of each file that was not read, where that is known.
   */
  public abstract Map<Location, SoftwarePackage> owners();

  /** Returns false if it was saved in format 1, which has no packages. */
  @Value.Default
  public boolean knowsPackages() {
    return true;
  }

  /** Returns the container images in it: one for each platform. Empty for other inputs. */
  public abstract List<ContainerImage> containerImages();

  /** Returns the process that has loaded its binaries. Empty for other inputs. */
  public abstract List<RunningProcess> processes();

  /** Returns where a build file sets the targets of its binaries. Empty for other inputs. */
  public abstract List<Region> regions();

  /**
   * Returns the binaries that an answer is about: those that {@linkplain GpuBinary#mayHaveGpuCode
   * may have GPU code}. If everything was read and there is none, it is one binary without GPU code
   * that stands for the input, so that nothing passes for want of an answer.
   */
  public List<GpuBinary> subjects() {
    List<GpuBinary> found = binaries().stream().filter(GpuBinary::mayHaveGpuCode).toList();
    if (!found.isEmpty() || unread().stream().anyMatch(it -> it.kind() != Unread.Kind.HARMLESS)) {
      return found;
    }
    boolean isOneFile = binaries().size() == 1 && binaries().get(0).name().equals(name());
    return isOneFile ? binaries() : List.of(GpuBinary.builder(Location.of(name())).build());
  }

  /**
   * Builds an {@link Inventory}. Each of its accessors has a setter of the same name here, and a
   * list can also be extended with {@code add}. Not thread-safe.
   */
  public static final class Builder extends ImmutableInventory.Builder {
    Builder() {}
  }
}

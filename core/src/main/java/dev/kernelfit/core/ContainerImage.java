package dev.kernelfit.core;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/** How a container image starts, on one platform. Its files are in its {@link Inventory}. */
@Value.Immutable
@ValueStyle
public abstract class ContainerImage {
  ContainerImage() {}

  /** Starts an image whose files are the members of this location. */
  public static Builder builder(Location root) {
    return new Builder().root(root);
  }

  /** Starts a modified copy. */
  public Builder toBuilder() {
    return new Builder().from(this);
  }

  /** Returns its root folder: its {@code /usr/bin/app} is {@code root.member("usr/bin/app")}. */
  public abstract Location root();

  /**
   * Returns what it shares with its builds for other platforms, of which a machine runs one. Other
   * images beside it have another. The text means nothing more.
   */
  @Value.Default
  public String index() {
    return "";
  }

  /** Returns the operating system that it is for, if kernelfit knows that one. */
  public abstract Optional<HostOs> os();

  /** Returns the processor that it is for, if kernelfit knows that one. */
  public abstract Optional<HostCpu> cpu();

  /** Returns the variables that it sets. */
  public abstract Map<String, String> environment();

  /** Returns its {@code PATH}, or the one that Docker and containerd give an image without one. */
  public String path() {
    return environment()
        .getOrDefault("PATH", "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin");
  }

  /** Returns its entry point, followed by its default arguments. */
  public abstract List<String> command();

  /** Returns the folder in which it starts, if it names one. */
  public abstract Optional<String> workingFolder();

  /** Returns the folders that its {@code /etc/ld.so.conf} lists, with its includes, in order. */
  public abstract List<String> loaderFolders();

  /** Returns the libraries that its {@code /etc/ld.so.cache} lists, in order. */
  public abstract List<String> loaderCache();

  /** Returns the folders that musl's loader searches, if a file in {@code /etc} lists them. */
  public abstract List<String> muslFolders();

  /**
   * Returns what its command does. Empty if it has none, if a layer could not be read, or if 0.2.0
   * saved it.
   */
  public abstract List<CommandStep> steps();

  /** Returns the program that each of its plain wrapper scripts ends in, by the script's path. */
  public abstract Map<String, CommandStep> wrappers();

  /**
   * Builds a {@link ContainerImage}. Each of its accessors has a setter of the same name here, and
   * a list can also be extended with {@code add}. Not thread-safe.
   */
  public static final class Builder extends ImmutableContainerImage.Builder {
    Builder() {}
  }
}

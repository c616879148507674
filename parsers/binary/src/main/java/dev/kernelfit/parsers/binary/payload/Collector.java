package dev.kernelfit.parsers.binary.payload;

import dev.kernelfit.core.Container;
import dev.kernelfit.parsers.binary.io.Bytes;
import dev.kernelfit.parsers.binary.io.Expansion;
import dev.kernelfit.parsers.binary.io.Interrupts;
import dev.kernelfit.parsers.binary.io.Limits;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Gathers what is found in one binary, and holds it to the limits. Not thread-safe. */
public final class Collector {
  private final boolean wantsKernels;
  private final Expansion expansion;
  private final LongConsumer progress;
  private final List<Container> containers = new ArrayList<>();
  private final Set<String> assumptions = new LinkedHashSet<>();
  private @Nullable String doubt;
  private int images;
  private long kernelNameBytes;

  final Decompressor decompressor = new Decompressor(this);
  final CudaVersions versions = new CudaVersions();

  /** Tells {@code progress} the offset of each container. */
  public Collector(boolean wantsKernels, Expansion expansion, LongConsumer progress) {
    this.wantsKernels = wantsKernels;
    this.expansion = expansion;
    this.progress = progress;
  }

  /** Returns the live list, so that a host file can correct the roles of its containers. */
  public List<Container> containers() {
    return containers;
  }

  public Set<String> assumptions() {
    return assumptions;
  }

  public Optional<String> doubt() {
    return Optional.ofNullable(doubt);
  }

  public void assume(String sentence) {
    assumptions.add(sentence);
  }

  /** Records something that was seen and not understood. The first is enough. */
  public void raiseDoubt(String sentence) {
    if (doubt == null) {
      doubt = sentence;
    }
  }

  void add(Container container) {
    Limits.check(containers.size() + 1L, Limits.CONTAINERS, "containers");
    containers.add(container);
    progress.accept(container.offset());
  }

  /** Adds a container of which nothing is known, so that it gives neither a yes nor a no. */
  void addUnreadable(String location, Bytes start, String why) {
    raiseDoubt(why);
    add(
        Container.builder()
            .contents(Container.Contents.UNDECODABLE)
            .location(location)
            .offset(start.fileOffset(0))
            .build());
  }

  /** Counts an image, which bounds time as well as memory. */
  void countImage() {
    Interrupts.check();
    Limits.check(++images, Limits.IMAGES, "images");
  }

  boolean wantsKernels() {
    return wantsKernels && hasRoomForNames();
  }

  boolean hasRoomForNames() {
    return kernelNameBytes <= Limits.heapShare();
  }

  void countKernel(String name) {
    int overhead = 64;
    kernelNameBytes += name.length() + overhead;
    if (!hasRoomForNames()) {
      assume("Not all kernels are listed: their names need a larger Java heap.");
    }
  }

  /** Counts bytes that are decompressed, or that overlapping parts make us read again. */
  void spend(long bytes) {
    expansion.spend(bytes);
  }
}

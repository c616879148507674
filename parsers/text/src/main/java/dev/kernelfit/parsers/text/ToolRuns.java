package dev.kernelfit.parsers.text;

import com.google.common.collect.Iterables;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.names.GpuCatalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A parser's place in a text that may hold several runs of its tool, any of them without its head:
 * the run that it is in, and the GPU.
 */
public final class ToolRuns {
  private final String format;
  private final @Nullable Vendor vendor;
  private final List<ToolRun> all = new ArrayList<>();
  private int gpus;

  /** Starts with no run. The vendor is that of every GPU which the tool can list, if only one. */
  public ToolRuns(String format, @Nullable Vendor vendor) {
    this.format = format;
    this.vendor = vendor;
  }

  /** Starts a new run. */
  public ToolRun start(int position) {
    return start(position, format);
  }

  /** Starts a run of a sister tool, which prints the same labels. */
  public ToolRun start(int position, String tool) {
    if (!all.isEmpty() && !all.get(all.size() - 1).isInformative()) {
      all.remove(all.size() - 1);
    }
    ToolRun.checkCount(all.size());
    ToolRun listing = new ToolRun(tool, position);
    listing.vendor = vendor;
    all.add(listing);
    return listing;
  }

  /** Returns the current run. */
  public ToolRun current(Hit hit) {
    return current(hit.position());
  }

  public ToolRun current(int position) {
    return all.isEmpty() ? start(position) : all.get(all.size() - 1);
  }

  /** Returns the run that a line above the GPUs belongs to: a new one, once GPUs were listed. */
  public ToolRun head(Hit hit) {
    ToolRun listing = current(hit);
    return listing.gpus.isEmpty() && listing.cause == null ? listing : start(hit.position());
  }

  /** Adds a GPU. Numbers only rise within a run, so one that does not starts another. */
  public Sighting add(Hit hit, @Nullable Integer index) {
    return add(hit.position(), index);
  }

  public Sighting add(int position, @Nullable Integer index) {
    ToolRun listing = current(position);
    Integer previous = last().map(gpu -> gpu.index).orElse(null);
    if (listing.cause != null || (index != null && previous != null && index <= previous)) {
      listing = start(position);
    }
    ToolRun.checkCount(++gpus);
    Sighting gpu = listing.add(vendor);
    gpu.index = index;
    return gpu;
  }

  /** Returns the last GPU of the current run. */
  public Optional<Sighting> last() {
    return all.isEmpty()
        ? Optional.empty()
        : Optional.ofNullable(Iterables.getLast(all.get(all.size() - 1).gpus, null));
  }

  /** Returns the last GPU if it still lacks this field, and otherwise adds one. */
  public Sighting lacking(Hit hit, Function<Sighting, @Nullable Object> field) {
    return last().filter(gpu -> field.apply(gpu) == null).orElseGet(() -> add(hit, null));
  }

  /** Returns a handler that fills in the last GPU, and does nothing before the first. */
  public Consumer<Hit> set(BiConsumer<Sighting, Hit> setter) {
    return hit -> last().ifPresent(gpu -> setter.accept(gpu, hit));
  }

  /** Returns a handler that records a run which failed. */
  public Consumer<Hit> fail(Cause cause, String explanation) {
    return hit -> head(hit).fail(cause, explanation);
  }

  /** Drops what shows no sign of being a GPU, for a tool whose labels other programs use too. */
  public ToolRuns withoutStrangers() {
    for (ToolRun listing : all) {
      listing.gpus.removeIf(
          gpu ->
              gpu.architecture == null
                  && gpu.memoryBytes == null
                  && gpu.name != null
                  && GpuCatalog.vendorOf(gpu.name).isEmpty());
    }
    return this;
  }

  /** Returns the runs, without GPUs of which neither a name nor an architecture was seen. */
  public List<ToolRun> finish() {
    for (ToolRun listing : all) {
      listing.announced = Math.max(listing.announced, listing.gpus.size());
      listing.gpus.removeIf(
          gpu -> (gpu.name == null || gpu.name.isEmpty()) && gpu.architecture == null);
    }
    return all.stream().filter(ToolRun::isInformative).toList();
  }
}

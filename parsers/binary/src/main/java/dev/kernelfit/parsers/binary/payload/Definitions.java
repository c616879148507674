package dev.kernelfit.parsers.binary.payload;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Supplier;

/** The kernels and variables that the images of one container define. */
final class Definitions {
  private final Collector collector;
  private final Set<String> kernels = new LinkedHashSet<>();
  private final boolean needsNames;
  private boolean any;

  Definitions(Collector collector) {
    this(collector, false);
  }

  private Definitions(Collector collector, boolean needsNames) {
    this.collector = collector;
    this.needsNames = needsNames;
  }

  /** Returns one that reads the kernels' names even if nobody asked for them. */
  static Definitions named(Collector collector) {
    return new Definitions(collector, true);
  }

  /** Reads the name only if names were asked for. */
  void addKernel(Supplier<String> name) {
    any = true;
    if (needsNames ? collector.hasRoomForNames() : collector.wantsKernels()) {
      String symbol = name.get();
      collector.spend(symbol.length());
      if (kernels.add(symbol)) {
        collector.countKernel(symbol);
      }
    }
  }

  void addVariable() {
    any = true;
  }

  boolean any() {
    return any;
  }

  Set<String> kernels() {
    return kernels;
  }
}

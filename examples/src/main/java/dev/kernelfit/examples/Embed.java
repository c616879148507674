package dev.kernelfit.examples;

import dev.kernelfit.Devices;
import dev.kernelfit.Inventories;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.rules.ApplicationVerdict;
import dev.kernelfit.rules.Compat;
import java.io.IOException;
import java.nio.file.Path;

/** The README's example. Run it in the root of the checkout. */
public final class Embed {
  private Embed() {}

  /** Says why the example library does not load on the example report's H100. */
  public static void main(String[] args) throws IOException {
    Inventory app = Inventories.scan(Path.of("examples/data/libsaxpy.so"));
    Device device = Devices.read(Path.of("examples/data/nvidia-smi.txt")).get(0);

    if (!Compat.canLoad(app, device)) {
      ApplicationVerdict verdict = Compat.check(app, device);
      System.err.println(verdict.explanation());
      verdict.fixes().forEach(System.err::println);
    }
  }
}

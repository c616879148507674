package dev.kernelfit;

import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.paths.SealedPaths;
import java.io.IOException;
import java.nio.file.Path;

/** Notes where an input really lies, as absolute links and search paths lead there. */
final class RealPaths {
  private RealPaths() {}

  static Inventory noted(Inventory inventory, Path input) {
    boolean isLoadedInPlace =
        inventory.binaries().stream()
            .anyMatch(it -> it.linkage().isPresent() && it.location().parts().size() == 1);
    try {
      String real = isLoadedInPlace ? input.toRealPath().toString() : inventory.name();
      return real.equals(inventory.name())
          ? inventory
          : inventory.toBuilder()
              .putLinkTargets(Location.of(inventory.name()), SealedPaths.of(real))
              .build();
    } catch (IOException removedSince) {
      return inventory;
    }
  }
}

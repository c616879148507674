package dev.kernelfit;

import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.tasks.Outputs;
import dev.kernelfit.parsers.files.IoErrors;
import dev.kernelfit.parsers.inventory.saved.InventoryFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells a saved inventory from other inputs, by its first bytes. */
final class SavedInventories {
  private SavedInventories() {}

  /** Returns what a saved inventory holds, and empty for any other input. */
  static Optional<List<Inventory>> read(Path path, String name) throws InterruptedIOException {
    if (!Files.isRegularFile(path)) {
      return Optional.empty();
    }
    try (PushbackInputStream in = peekable(Files.newInputStream(path))) {
      return read(in, name);
    } catch (IOException e) {
      // The scan that follows says why it cannot be opened, or that it was interrupted.
      return Optional.empty();
    }
  }

  /** Leaves any other input unread. */
  static Optional<List<Inventory>> read(PushbackInputStream in, String name)
      throws InterruptedIOException {
    try {
      byte[] head = in.readNBytes(InventoryFile.HEAD_BYTES);
      in.unread(head);
      return InventoryFile.startsLikeOne(head)
          ? Optional.of(InventoryFile.read(in))
          : Optional.empty();
    } catch (IOException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw IoErrors.interrupted(name);
      }
      return Optional.of(
          List.of(
              Inventory.of(
                  Unread.of(Location.of(name), Unread.Kind.BAD_INPUT, IoErrors.cause(e)))));
    }
  }

  static PushbackInputStream peekable(InputStream in) {
    return new PushbackInputStream(in, InventoryFile.HEAD_BYTES);
  }

  /** Returns the only one, or else all as one input of this name. */
  static Inventory joined(List<Inventory> inventories, String name) {
    if (inventories.size() == 1) {
      return inventories.get(0);
    }
    Inventory.Builder all = Inventory.builder(name);
    // Inputs may overlap, and a builder refuses a key that it has already.
    Map<Location, String> links = new LinkedHashMap<>();
    Map<Location, SoftwarePackage> owners = new LinkedHashMap<>();
    for (Inventory inventory : new LinkedHashSet<>(inventories)) {
      all.from(inventory.toBuilder().linkTargets(Map.of()).owners(Map.of()).build());
      owners.putAll(inventory.owners());
      links.putAll(inventory.linkTargets());
    }
    return all.name(name)
        .linkTargets(links)
        .owners(owners)
        .knowsPackages(inventories.stream().allMatch(Inventory::knowsPackages))
        .build();
  }

  static void write(List<Inventory> inventories, Path file) throws IOException {
    Outputs.replace(file, out -> InventoryFile.write(inventories, out));
  }
}

package dev.kernelfit.parsers.inventory;

import static dev.kernelfit.core.Unread.Kind.BAD_INPUT;

import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.parsers.files.IoErrors;
import dev.kernelfit.parsers.files.UnreadableException;
import dev.kernelfit.parsers.metadata.Excerpt;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What was learned so far from one file and all within it. One thread fills it. */
final class ScanResult {
  private static final Inventory NOTHING = Inventory.builder("").build();

  final Location location;
  final List<GpuBinary> binaries = new ArrayList<>();
  final List<Unread> unread = new ArrayList<>();
  final List<ContainerImage> images = new ArrayList<>();
  final List<Excerpt> excerpts = new ArrayList<>();
  private final List<Location> dataFiles = new ArrayList<>();
  private final Map<Location, String> links = new LinkedHashMap<>();
  boolean isArchive;

  // What the file itself is to an image, which only the tree around it can tell.
  PartResult.@Nullable Layer layer;
  byte @Nullable [] document;

  ScanResult(Location location) {
    this.location = location;
  }

  /** Returns where each thing within an archive lies once the archive has moved. */
  static UnaryOperator<Location> moving(Location from, Location to) {
    return it -> {
      Location moved = to;
      for (String member : it.parts().subList(from.parts().size(), it.parts().size())) {
        moved = moved.member(member);
      }
      return moved;
    };
  }

  static Inventory moved(Inventory inventory, UnaryOperator<Location> move) {
    ScanResult result = new ScanResult(Location.of(""));
    result.addAll(inventory, List.of(), move);
    return result.toInventory();
  }

  boolean isEmpty() {
    return holdsNothing() && layer == null && document == null && excerpts.isEmpty();
  }

  private boolean holdsNothing() {
    return binaries.isEmpty()
        && unread.isEmpty()
        && images.isEmpty()
        && dataFiles.isEmpty()
        && links.isEmpty();
  }

  void addFailure(Location file, IOException failure) {
    Unread.Kind kind = failure instanceof UnreadableException known ? known.kind() : BAD_INPUT;
    unread.add(Unread.of(file, kind, IoErrors.cause(failure)));
  }

  /** Notes that there is a file here, whatever is in it. */
  void addName(Location file) {
    if (KnownFiles.isDataFile(file.toString())) {
      dataFiles.add(file);
    }
  }

  void addLink(Location link, String target) {
    addName(link);
    links.put(link, target);
  }

  void addAll(Inventory other, List<Excerpt> kept, UnaryOperator<Location> move) {
    kept.forEach(it -> excerpts.add(it.moved(move)));
    for (GpuBinary it : other.binaries()) {
      Location file = move.apply(it.location());
      binaries.add(file.equals(it.location()) ? it : it.toBuilder().location(file).build());
    }
    other
        .unread()
        .forEach(it -> unread.add(Unread.of(move.apply(it.location()), it.kind(), it.reason())));
    for (ContainerImage it : other.containerImages()) {
      images.add(it.toBuilder().root(move.apply(it.root())).build());
    }
    other.dataFiles().forEach(it -> dataFiles.add(move.apply(it)));
    other.linkTargets().forEach((link, target) -> links.put(move.apply(link), target));
  }

  /** Returns an inventory that has no name yet. */
  Inventory toInventory() {
    return holdsNothing()
        ? NOTHING
        : Inventory.builder("")
            .binaries(binaries)
            .unread(unread)
            .linkTargets(links)
            .dataFiles(dataFiles)
            .containerImages(images)
            .build();
  }
}

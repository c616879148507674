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
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What was learned from one file and all within it. One thread fills it. */
final class Findings {
  /** A tar archive that an image may turn out to name, with its digests as stored and unpacked. */
  record Layer(Listing listing, String digest, String diffId) {}

  final String name;
  final List<GpuBinary> binaries = new ArrayList<>();
  final List<Unread> unread = new ArrayList<>();
  final List<ContainerImage> images = new ArrayList<>();
  private final List<Location> dataFiles = new ArrayList<>();
  private final Map<Location, String> links = new LinkedHashMap<>();
  boolean isBundle;

  // What the file itself is to an image, which only the tree around it can tell.
  @Nullable Layer layer;
  byte @Nullable [] document;
  List<String> loaderLines = List.of();

  Findings(String name) {
    this.name = name;
  }

  boolean isEmpty() {
    return binaries.isEmpty()
        && unread.isEmpty()
        && images.isEmpty()
        && dataFiles.isEmpty()
        && links.isEmpty()
        && layer == null
        && document == null
        && loaderLines.isEmpty();
  }

  void addFailure(String file, IOException failure) {
    Unread.Kind kind = failure instanceof UnreadableException known ? known.kind() : BAD_INPUT;
    unread.add(Unread.of(file, kind, IoErrors.cause(failure)));
  }

  /** Notes that there is a file of this name, whatever is in it. */
  void addName(String file) {
    if (KnownFiles.isDataFile(file)) {
      dataFiles.add(Location.parse(file));
    }
  }

  void addLink(String link, String target) {
    addName(link);
    links.put(Location.parse(link), target);
  }

  void addAll(Findings other) {
    addAll(other, UnaryOperator.identity());
  }

  void addAll(Findings other, UnaryOperator<String> rename) {
    for (GpuBinary it : other.binaries) {
      String file = rename.apply(it.name());
      binaries.add(file.equals(it.name()) ? it : it.toBuilder().name(file).build());
    }
    other.unread.forEach(
        it -> unread.add(Unread.of(rename.apply(it.name()), it.kind(), it.reason())));
    for (ContainerImage it : other.images) {
      images.add(it.toBuilder().root(Location.parse(rename.apply(it.root().toString()))).build());
    }
    other.dataFiles.forEach(it -> dataFiles.add(Location.parse(rename.apply(it.toString()))));
    other.links.forEach(
        (link, target) -> links.put(Location.parse(rename.apply(link.toString())), target));
  }

  Inventory toInventory() {
    return Inventory.builder(name)
        .binaries(binaries)
        .unread(unread)
        .links(links)
        .dataFiles(dataFiles)
        .containerImages(images)
        .build();
  }
}

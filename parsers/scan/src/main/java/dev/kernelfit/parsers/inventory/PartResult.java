package dev.kernelfit.parsers.inventory;

import static dev.kernelfit.core.Unread.Kind.HARMLESS;

import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.parsers.metadata.Excerpt;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What was learned from one layer or archive, wherever it lay: the first part of every location in
 * it is "". Immutable.
 *
 * @param inventory what it holds as an archive of its own
 * @param layer what it is to an image, if it is a tar archive that one could name
 */
public record PartResult(Inventory inventory, List<Excerpt> excerpts, Optional<Layer> layer) {
  private static final Location ANYWHERE = Location.of("");

  /** A tar archive, with its digests as it is stored and as it is once unpacked. */
  public record Layer(Listing listing, String digest, String diffId) {
    private Layer moved(UnaryOperator<Location> move) {
      return new Layer(listing.moved(move), digest, diffId);
    }
  }

  static PartResult of(ScanResult part) {
    UnaryOperator<Location> move = ScanResult.moving(part.location, ANYWHERE);
    return new PartResult(
        ScanResult.moved(part.toInventory(), move),
        part.excerpts.stream().map(it -> it.moved(move)).toList(),
        Optional.ofNullable(part.layer).map(it -> it.moved(move)));
  }

  /** Has the effect of reading the part at another location. */
  void addTo(ScanResult part) {
    UnaryOperator<Location> move = ScanResult.moving(ANYWHERE, part.location);
    part.addAll(inventory, excerpts, move);
    part.layer = layer.map(it -> it.moved(move)).orElse(null);
  }

  /** Returns false if a file in it was not read, which a larger heap or disk may change. */
  boolean isComplete() {
    return layer
        .map(it -> it.listing().items().values().stream().map(Listing.Item::inventory))
        .orElseGet(() -> Stream.of(inventory))
        .flatMap(it -> it.unread().stream())
        .allMatch(it -> it.kind() == HARMLESS || isDamagedAmongTests(it));
  }

  private boolean isDamagedAmongTests(Unread file) {
    return file.kind() == Unread.Kind.BAD_INPUT
        && KnownFiles.isAmongTests(file.name())
        && excerpts.stream().anyMatch(it -> it.marks(file.location()));
  }
}

package dev.kernelfit.parsers.inventory;

import static dev.kernelfit.core.Unread.Kind.BAD_INPUT;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.paths.MemberPaths;
import dev.kernelfit.parsers.files.Entry;
import dev.kernelfit.parsers.files.IoErrors;
import dev.kernelfit.parsers.files.UnreadableException;
import dev.kernelfit.parsers.metadata.Excerpt;
import dev.kernelfit.parsers.metadata.Metadata;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a tree held, in its own order, whichever thread finished first. Immutable.
 *
 * @param paths of a tar archive, those of all entries, since any of them may replace an earlier one
 *     or a lower layer's. {@link PathPacker} spells them
 * @param items by the number of their entry
 */
public record Listing(List<String> paths, SortedMap<Integer, Item> items) {
  /** A link, or a file of which something was learned. A file is {@link Entry.Other} here. */
  public record Item(Entry entry, Inventory inventory, List<Excerpt> excerpts) {
    public Item {
      excerpts = List.copyOf(excerpts);
    }

    /** Returns the lines that were kept of the file as one of this kind. */
    List<String> lines(Metadata kind) {
      return excerpts.stream()
          .filter(
              it ->
                  it.kind() == kind
                      && it.location().fileName().equals(Location.of(entry.path()).fileName()))
          .flatMap(it -> it.all("lines").stream())
          .toList();
    }
  }

  public Listing {
    paths = List.copyOf(paths);
    items = ImmutableSortedMap.copyOfSorted(items);
  }

  /** A million paths must fit a small heap, so each is stored as its difference from the last. */
  static final class PathPacker {
    private static final int CHUNK = 32 << 10;
    private static final int MOST_CHUNKS = 4096;

    private final List<String> chunks = new ArrayList<>();
    private final StringBuilder chunk = new StringBuilder();
    private String last = "";

    /**
     * Writes how much is shared, how much follows, an x if it is executable, and that rest. A
     * folder's ends in a slash.
     */
    void add(Entry entry) throws UnreadableException {
      String path = entry instanceof Entry.Folder ? entry.path() + "/" : entry.path();
      int shared = Strings.commonPrefix(path, last).length();
      chunk
          .append(shared)
          .append(' ')
          .append(path.length() - shared)
          .append(' ')
          .append(entry instanceof Entry.File file && file.isExecutable() ? 'x' : '-')
          .append(path, shared, path.length());
      last = path;
      if (chunk.length() >= CHUNK && finish().size() >= MOST_CHUNKS) {
        throw new UnreadableException(BAD_INPUT, "has more than 128 MiB of names, the limit");
      }
    }

    List<String> finish() {
      if (!chunk.isEmpty()) {
        chunks.add(chunk.toString());
        chunk.setLength(0);
      }
      return chunks;
    }
  }

  @FunctionalInterface
  interface Visitor {
    void visit(Entry entry, @Nullable Item item, boolean isExecutable);
  }

  /** Goes through all entries of a tar archive, with the item of those that have one. */
  void replay(Visitor action) throws InterruptedIOException {
    String path = "";
    int index = 0;
    for (String chunk : paths) {
      IoErrors.stopIfInterrupted();
      for (int at = 0; at < chunk.length(); index++) {
        int first = chunk.indexOf(' ', at);
        int second = chunk.indexOf(' ', first + 1);
        String shared = path.substring(0, Integer.parseInt(chunk, at, first, 10));
        at = second + 2 + Integer.parseInt(chunk, first + 1, second, 10);
        path = shared + chunk.substring(second + 2, at);
        Item item = items.get(index);
        Entry plain =
            path.endsWith("/")
                ? new Entry.Folder(path.substring(0, path.length() - 1))
                : new Entry.Other(path);
        action.visit(item == null ? plain : item.entry(), item, chunk.charAt(second + 1) == 'x');
      }
    }
  }

  /** Adds what unpacking the tree would leave: of a tar's entries with one path, the last. */
  void addTo(ScanResult out, Function<String, Location> naming) throws InterruptedIOException {
    Map<String, Item> last = new LinkedHashMap<>();
    replay(
        (entry, item, isExecutable) -> {
          // GNU tar stores a file that it is given twice as a hard link to itself.
          if (entry instanceof Entry.HardLink link && link.target().equals(link.path())) {
            return;
          }
          last.remove(entry.path());
          if (item != null) {
            last.put(entry.path(), item);
          }
        });
    for (Item item : paths.isEmpty() ? items.values() : last.values()) {
      Location file = naming.apply(item.entry().path());
      if (item.entry() instanceof Entry.Link link) {
        out.addLink(file, link.target());
      } else if (item.entry() instanceof Entry.HardLink link) {
        out.addLink(file, MemberPaths.relative(link.path(), link.target()));
      } else if (item.entry() instanceof Entry.Other) {
        out.addName(file);
      }
      out.addAll(item.inventory(), item.excerpts(), it -> it);
    }
  }

  Listing moved(UnaryOperator<Location> move) {
    return new Listing(
        paths,
        Maps.transformValues(
            items,
            it ->
                new Item(
                    it.entry(),
                    ScanResult.moved(it.inventory(), move),
                    Lists.transform(it.excerpts(), one -> one.moved(move)))));
  }
}

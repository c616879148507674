package dev.kernelfit.parsers.inventory;

import static dev.kernelfit.core.Unread.Kind.BAD_INPUT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kernelfit.core.paths.MemberPaths;
import dev.kernelfit.parsers.files.Entry;
import dev.kernelfit.parsers.files.IoErrors;
import dev.kernelfit.parsers.files.UnreadableException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What a tree held, in its own order, whichever thread finished first. Of a tar archive it also
 * keeps the path of every entry, since any of them may replace an earlier one or a lower layer's.
 */
final class Listing {
  private static final int CHUNK = 32 << 10;
  private static final int MOST_CHUNKS = 4096;
  private static final int RECORD = 5;

  /** A link, or a file of which something was learned. A file is {@link Entry.Other} here. */
  record Item(Entry entry, Findings findings) {}

  private final Map<Integer, Item> items = new ConcurrentSkipListMap<>();

  // A million paths must fit a small heap, so each is stored as its difference from the last.
  private final List<ByteBuffer> chunks = new ArrayList<>();
  private byte[] lastPath = {};

  /** Keeps the item of the entry with this number. Any thread may call it. */
  void put(int index, Item item) {
    items.put(index, item);
  }

  Collection<Item> items() {
    return items.values();
  }

  /** Keeps the path of a tar archive's next entry. */
  void addPath(Entry entry) throws UnreadableException {
    byte[] path = entry.path().getBytes(UTF_8);
    int shared = Arrays.mismatch(path, lastPath);
    shared = shared < 0 ? path.length : shared;
    int rest = path.length - shared;
    if (chunks.isEmpty() || chunks.get(chunks.size() - 1).remaining() < RECORD + rest) {
      if (chunks.size() == MOST_CHUNKS) {
        throw new UnreadableException(BAD_INPUT, "has more than 128 MiB of names, the limit");
      }
      chunks.add(ByteBuffer.allocate(CHUNK));
    }
    chunks
        .get(chunks.size() - 1)
        .put((byte) (entry instanceof Entry.Folder ? 1 : 0))
        .putChar((char) shared)
        .putChar((char) rest)
        .put(path, shared, rest);
    lastPath = path;
  }

  /** Goes through all entries of a tar archive, with the item of those that have one. */
  void replay(BiConsumer<Entry, @Nullable Item> action) throws InterruptedIOException {
    byte[] path = new byte[CHUNK];
    int index = 0;
    for (ByteBuffer chunk : chunks) {
      IoErrors.stopIfInterrupted();
      for (ByteBuffer records = chunk.duplicate().flip(); records.hasRemaining(); index++) {
        boolean isFolder = records.get() == 1;
        int shared = records.getChar();
        int rest = records.getChar();
        records.get(path, shared, rest);
        String name = new String(path, 0, shared + rest, UTF_8);
        Item item = items.get(index);
        Entry plain = isFolder ? new Entry.Folder(name) : new Entry.Other(name);
        action.accept(item == null ? plain : item.entry(), item);
      }
    }
  }

  /** Adds what unpacking the tree would leave: of a tar's entries with one path, the last. */
  void addTo(Findings out) throws InterruptedIOException {
    Map<String, Item> last = new LinkedHashMap<>();
    replay(
        (entry, item) -> {
          // GNU tar stores a file that it is given twice as a hard link to itself.
          if (entry instanceof Entry.HardLink link && link.target().equals(link.path())) {
            return;
          }
          last.remove(entry.path());
          if (item != null) {
            last.put(entry.path(), item);
          }
        });
    for (Item item : chunks.isEmpty() ? items() : last.values()) {
      String name = item.findings().name;
      if (item.entry() instanceof Entry.Link link) {
        out.addLink(name, link.target());
      } else if (item.entry() instanceof Entry.HardLink link) {
        out.addLink(name, MemberPaths.relative(link.path(), link.target()));
      } else if (item.entry() instanceof Entry.Other) {
        out.addName(name);
      }
      out.addAll(item.findings());
    }
  }
}

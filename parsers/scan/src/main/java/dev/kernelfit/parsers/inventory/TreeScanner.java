package dev.kernelfit.parsers.inventory;

import static dev.kernelfit.core.Unread.Kind.HARMLESS;
import static dev.kernelfit.core.Unread.Kind.NOT_EXAMINED;

import com.google.common.collect.Maps;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.parsers.binary.io.Expansion;
import dev.kernelfit.parsers.command.Follower;
import dev.kernelfit.parsers.files.Content;
import dev.kernelfit.parsers.files.Entry;
import dev.kernelfit.parsers.files.FileTree;
import dev.kernelfit.parsers.files.FolderTree;
import dev.kernelfit.parsers.files.RandomFile;
import dev.kernelfit.parsers.files.StreamedFile;
import dev.kernelfit.parsers.files.TarTree;
import dev.kernelfit.parsers.files.UnreadableException;
import dev.kernelfit.parsers.files.image.LoaderConfig;
import dev.kernelfit.parsers.metadata.Excerpt;
import dev.kernelfit.parsers.metadata.Metadata;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lists one tree, and shares its files among the threads. */
final class TreeScanner {
  private static final int MOST_FILES_BEHIND_A_LINK = 10_000;

  // A member of a stream must be copied before another thread can take it. That pays between these.
  private static final long SMALLEST_TO_HAND_OVER = 256 << 10;
  private static final long LARGEST_TO_HAND_OVER = 512 << 20;

  // Of one tree's metadata this much is read, and each file counts as a block at least.
  private static final long MOST_METADATA = 512 << 20;
  private static final long BLOCK = 4 << 10;

  private static final long MOST_SCRIPT_BYTES = 32 << 20;
  private static final Set<Metadata> OF_IMAGES =
      Set.of(Metadata.LOADER_CONFIG, Metadata.LOADER_CACHE);

  /** A link, or a file of which something was learned. */
  record Scanned(Entry entry, ScanResult result) {}

  private final Context context;
  private final FileTree tree;
  private final Function<String, Location> naming;
  private final int depth;
  private final @Nullable Place archive;
  private final Listing.PathPacker paths = new Listing.PathPacker();
  private final SortedMap<Integer, Scanned> scanned = new ConcurrentSkipListMap<>();
  private long metadataBytes;
  private long scriptBytes;

  /** Takes the place of the archive, or none for a folder, whose files each have their own. */
  TreeScanner(
      Context context,
      FileTree tree,
      Function<String, Location> naming,
      int depth,
      @Nullable Place archive) {
    this.context = context;
    this.tree = tree;
    this.naming = naming;
    this.depth = depth;
    this.archive = archive;
  }

  /** Adds what the tree holds, also if it fails half-way. */
  Listing run(ScanResult out) throws IOException {
    Listing listing;
    try (Workers.Group group = context.workers().new Group(depth)) {
      list(group);
    } finally {
      context.workers().stopIfFailed();
      Images.assemble(scanned.values(), out.location, naming);
      listing = new Listing(paths.finish(), Maps.transformValues(scanned, TreeScanner::item));
      listing.addTo(out, naming);
    }
    out.isArchive = true;
    return listing;
  }

  private static Listing.Item item(Scanned it) {
    return new Listing.Item(it.entry(), it.result().toInventory(), it.result().excerpts);
  }

  private void list(Workers.Group group) throws IOException {
    boolean isLook = context.isBehindLink() && archive == null;
    int index = 0;
    for (Optional<Entry> next = tree.next(); next.isPresent(); next = tree.next(), index++) {
      context.workers().stopIfFailed();
      UnreadableException.checkEntries(
          index + 1, isLook ? MOST_FILES_BEHIND_A_LINK : FileTree.MOST_ENTRIES, "files");
      Entry entry = next.get();
      if (tree instanceof TarTree) {
        paths.add(entry);
      }
      int number = index;
      if (entry instanceof Entry.File file && file.isFleeting()) {
        scanFleeting(file, place(file), number, group);
      } else if (entry instanceof Entry.File file) {
        Place place = place(file);
        group.fork(file.size(), () -> keep(number, file, scan(file, place, file.opener())));
      } else if (!(entry instanceof Entry.Folder || entry instanceof Entry.Other)) {
        scanned.put(number, new Scanned(entry, describe(entry)));
      }
    }
  }

  private Place place(Entry.File file) {

    Expansion expansion = archive == null ? new Expansion(file.size()) : archive.expansion();
    return new Place(
        file.path(), file.digest(), depth, expansion, tree instanceof TarTree, metadata(file));
  }

  private Optional<Metadata> metadata(Entry.File file) {
    Optional<Metadata> kind =
        Metadata.of(file.path())
            .or(() -> Optional.of(Metadata.SCRIPT).filter(it -> file.isExecutable()))
            .filter(it -> file.size() <= Metadata.LARGEST && !context.isBehindLink())
            .filter(it -> !OF_IMAGES.contains(it) || tree instanceof TarTree);
    if (kind.equals(Optional.of(Metadata.SCRIPT))) {
      scriptBytes += file.size() <= Follower.LARGEST ? Math.max(BLOCK, file.size()) : 0;
      return kind.filter(it -> file.size() <= Follower.LARGEST && scriptBytes <= MOST_SCRIPT_BYTES);
    }
    if (kind.isEmpty() || kind.get() == Metadata.LOADER_CONFIG) {
      return kind.filter(it -> file.size() <= LoaderConfig.LARGEST);
    }
    metadataBytes += Math.max(BLOCK, file.size());
    return kind.filter(it -> metadataBytes <= MOST_METADATA);
  }

  private ScanResult scan(Entry.File file, Place place, Entry.Opener opener)
      throws InterruptedIOException {
    ScanResult result = new ScanResult(naming.apply(file.path()));
    context.isolate(result, () -> new FileScanner(context, place, result).run(opener));
    if (ForeignFiles.mayBeTestData(result, file.size())) {
      result.excerpts.add(new Excerpt(result.location, Metadata.ODD_ARCHIVE, Map.of()));
    }
    return result;
  }

  private void scanFleeting(Entry.File file, Place place, int index, Workers.Group group)
      throws IOException {
    Expansion expansion = place.expansion();
    expansion.expectToPass(file.size());
    StreamedFile content = (StreamedFile) file.opener().open();
    ScanResult result = new ScanResult(naming.apply(file.path()));
    if (isWorthHandingOver(content)) {
      Context.Step handOver =
          () -> {
            RandomFile copy = FileScanner.spool(context, content, expansion, bytes -> {});
            group.fork(file.size(), () -> scanCopy(file, place, index, copy));
          };
      if (context.isolate(result, handOver).isEmpty()) {
        return;
      }
    } else {
      result = scan(file, place, () -> content);
    }
    // Where the archive itself fails, the result must be the same whichever way the member went.
    Optional<IOException> cut = content.failure();
    if (cut.isPresent()) {
      result = new ScanResult(result.location);
      if (FileScanner.takesWork(content) || Ending.of(file.path()).isPromise()) {
        result.addFailure(result.location, cut.get());
      }
    }
    keep(index, file, result);
  }

  private boolean isWorthHandingOver(Content content) throws IOException {
    return content.size() >= SMALLEST_TO_HAND_OVER
        && content.size() <= LARGEST_TO_HAND_OVER
        && context.workers().hasIdle()
        && FileScanner.takesWork(content);
  }

  private void scanCopy(Entry.File file, Place place, int index, RandomFile copy)
      throws InterruptedIOException {
    try (copy) {
      keep(index, file, scan(file, place, () -> copy));
    } catch (IOException notClosed) {
      context.workers().stopIfFailed();
    }
  }

  private void keep(int index, Entry.File file, ScanResult result) {
    if (!result.isEmpty() || KnownFiles.isDataFile(result.location.toString())) {
      scanned.put(index, new Scanned(new Entry.Other(file.path()), result));
    }
  }

  private ScanResult describe(Entry entry) throws InterruptedIOException {
    ScanResult result = new ScanResult(naming.apply(entry.path()));
    if (entry instanceof Entry.Missing missing) {
      result.addFailure(result.location, missing.cause());
    } else if (entry instanceof Entry.Exit exit && mayHoldGpuCode(exit.folder())) {
      String reason =
          "is a link to " + exit.target() + ", a folder outside the input; check it separately";
      result.unread.add(Unread.of(result.location, NOT_EXAMINED, reason));
    }
    return result;
  }

  /** Most links out of a folder lead to headers, manuals or settings, and deserve no alarm. */
  private boolean mayHoldGpuCode(Path folder) throws InterruptedIOException {
    if (context.isBehindLink()) {
      return true;
    }
    ScanResult found = new ScanResult(Location.of(""));
    context.isolate(
        found,
        () ->
            new TreeScanner(
                    context.behindLink(),
                    FolderTree.open(folder),
                    it -> Location.of("/" + it),
                    depth + 1,
                    null)
                .run(found));
    return found.binaries.stream().anyMatch(GpuBinary::mayHaveGpuCode)
        || found.unread.stream().anyMatch(it -> it.kind() != HARMLESS);
  }
}

package dev.kernelfit.parsers.inventory;

import static dev.kernelfit.core.Unread.Kind.HARMLESS;
import static dev.kernelfit.core.Unread.Kind.NOT_EXAMINED;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.parsers.binary.io.Expansion;
import dev.kernelfit.parsers.files.Content;
import dev.kernelfit.parsers.files.Entry;
import dev.kernelfit.parsers.files.FileTree;
import dev.kernelfit.parsers.files.FolderTree;
import dev.kernelfit.parsers.files.RandomFile;
import dev.kernelfit.parsers.files.StreamedFile;
import dev.kernelfit.parsers.files.TarTree;
import dev.kernelfit.parsers.files.UnreadableException;
import dev.kernelfit.parsers.inventory.Listing.Item;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Lists one tree, and shares its files among the threads. */
final class TreeVisit {
  private static final int MOST_FILES_BEHIND_A_LINK = 10_000;
  private static final List<String> TEST_FOLDERS =
      List.of("/test/", "/tests/", "/testdata/", "/test_data/", "/test-data/", "/fixtures/");

  // A member of a stream must be copied before another thread can take it. That pays between these.
  private static final long SMALLEST_TO_HAND_OVER = 256 << 10;
  private static final long LARGEST_TO_HAND_OVER = 512 << 20;

  private final Context context;
  private final FileTree tree;
  private final UnaryOperator<String> naming;
  private final int depth;
  private final @Nullable Place archive;
  private final Listing listing = new Listing();

  /** Takes the place of the archive, or none for a folder, whose files each have their own. */
  TreeVisit(
      Context context,
      FileTree tree,
      UnaryOperator<String> naming,
      int depth,
      @Nullable Place archive) {
    this.context = context;
    this.tree = tree;
    this.naming = naming;
    this.depth = depth;
    this.archive = archive;
  }

  /** Adds what the tree holds, also if it fails half-way. */
  Listing run(Findings out) throws IOException {
    try {
      try (Workers.Group group = context.workers().new Group(depth)) {
        list(group);
      }
    } finally {
      context.workers().stopIfFailed();
      Images.assemble(listing, out.name, naming);
      listing.addTo(out);
    }
    out.isBundle = true;
    return listing;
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
        listing.addPath(entry);
      }
      int number = index;
      if (entry instanceof Entry.File file && file.isFleeting()) {
        visitFleeting(file, number, group);
      } else if (entry instanceof Entry.File file) {
        group.fork(file.size(), () -> keep(number, file, visit(file, file.opener())));
      } else if (!(entry instanceof Entry.Folder || entry instanceof Entry.Other)) {
        listing.put(number, new Item(entry, describe(entry)));
      }
    }
  }

  private Place place(Entry.File file) {
    String path = "/" + file.path();
    boolean isInTests = archive != null && archive.isInTests();
    if (path.contains("/test") || path.contains("/fixtures/")) {
      isInTests |= TEST_FOLDERS.stream().anyMatch(path::contains);
    }
    Expansion expansion = archive == null ? new Expansion(file.size()) : archive.expansion();
    return new Place(file.path(), depth, expansion, tree instanceof TarTree, isInTests);
  }

  private Findings visit(Entry.File file, Entry.Opener opener) throws InterruptedIOException {
    Findings findings = new Findings(naming.apply(file.path()));
    Place place = place(file);
    context.isolate(findings, () -> new Visit(context, place, findings).run(opener));
    if (place.isInTests()) {
      ForeignFiles.excuseTestData(findings, file.size());
    }
    return findings;
  }

  private void visitFleeting(Entry.File file, int index, Workers.Group group) throws IOException {
    Expansion expansion = place(file).expansion();
    expansion.expectToPass(file.size());
    StreamedFile content = (StreamedFile) file.opener().open();
    Findings findings = new Findings(naming.apply(file.path()));
    if (isWorthHandingOver(content)) {
      Context.Step handOver =
          () -> {
            RandomFile copy = Visit.spool(context, content, expansion, bytes -> {});
            group.fork(file.size(), () -> visitCopy(file, index, copy));
          };
      if (context.isolate(findings, handOver).isEmpty()) {
        return;
      }
    } else {
      findings = visit(file, () -> content);
    }
    // Where the archive itself fails, the result must be the same whichever way the member went.
    Optional<IOException> cut = content.failure();
    if (cut.isPresent()) {
      findings = new Findings(findings.name);
      if (Visit.takesWork(content) || Ending.of(file.path()).isPromise()) {
        findings.addFailure(findings.name, cut.get());
      }
    }
    keep(index, file, findings);
  }

  private boolean isWorthHandingOver(Content content) throws IOException {
    return content.size() >= SMALLEST_TO_HAND_OVER
        && content.size() <= LARGEST_TO_HAND_OVER
        && context.workers().hasIdle()
        && Visit.takesWork(content);
  }

  private void visitCopy(Entry.File file, int index, RandomFile copy)
      throws InterruptedIOException {
    try (copy) {
      keep(index, file, visit(file, () -> copy));
    } catch (IOException notClosed) {
      context.workers().stopIfFailed();
    }
  }

  private void keep(int index, Entry.File file, Findings findings) {
    if (!findings.isEmpty() || KnownFiles.isDataFile(findings.name)) {
      listing.put(index, new Item(new Entry.Other(file.path()), findings));
    }
  }

  private Findings describe(Entry entry) throws InterruptedIOException {
    Findings findings = new Findings(naming.apply(entry.path()));
    if (entry instanceof Entry.Missing missing) {
      findings.addFailure(findings.name, missing.cause());
    } else if (entry instanceof Entry.Exit exit && mayHoldGpuCode(exit.folder())) {
      String reason =
          "is a link to " + exit.folder() + ", a folder outside the input; check it separately";
      findings.unread.add(Unread.of(findings.name, NOT_EXAMINED, reason));
    }
    return findings;
  }

  /** Most links out of a folder lead to headers, manuals or settings, and deserve no alarm. */
  private boolean mayHoldGpuCode(Path folder) throws InterruptedIOException {
    if (context.isBehindLink()) {
      return true;
    }
    Findings found = new Findings("");
    context.isolate(
        found,
        () ->
            new TreeVisit(
                    context.behindLink(), FolderTree.open(folder), "/"::concat, depth + 1, null)
                .run(found));
    return found.binaries.stream().anyMatch(GpuBinary::mayHaveGpuCode)
        || found.unread.stream().anyMatch(it -> it.kind() != HARMLESS);
  }
}

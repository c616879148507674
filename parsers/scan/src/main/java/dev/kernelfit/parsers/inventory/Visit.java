package dev.kernelfit.parsers.inventory;

import static dev.kernelfit.core.Unread.Kind.HARMLESS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kernelfit.core.Location;
import dev.kernelfit.parsers.binary.BinaryReader;
import dev.kernelfit.parsers.binary.Format;
import dev.kernelfit.parsers.binary.io.Bytes;
import dev.kernelfit.parsers.binary.io.Expansion;
import dev.kernelfit.parsers.binary.io.Limits;
import dev.kernelfit.parsers.files.Compression;
import dev.kernelfit.parsers.files.Content;
import dev.kernelfit.parsers.files.CpioTree;
import dev.kernelfit.parsers.files.DebTree;
import dev.kernelfit.parsers.files.Entry;
import dev.kernelfit.parsers.files.FileTree;
import dev.kernelfit.parsers.files.IoErrors;
import dev.kernelfit.parsers.files.RandomFile;
import dev.kernelfit.parsers.files.Rpm;
import dev.kernelfit.parsers.files.StreamedFile;
import dev.kernelfit.parsers.files.TarTree;
import dev.kernelfit.parsers.files.UnreadableException;
import dev.kernelfit.parsers.files.ZipLayout;
import dev.kernelfit.parsers.files.ZipTree;
import dev.kernelfit.parsers.files.image.Digesting;
import dev.kernelfit.parsers.files.image.ImageDocuments;
import dev.kernelfit.parsers.files.image.LoaderConfig;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One file, wherever it lies. It is sniffed, and then read as a binary, opened as a tree, or
 * unwrapped and sniffed again. Only what must be read by position is spooled.
 */
final class Visit {
  private static final int MOST_LEVELS = 16;

  private final Context context;
  private final Place place;
  private final Findings out;
  private final FileProgress progress;
  private long storedSize;
  private int wrappers;
  private String fileName;
  private @Nullable RandomFile spooled;

  Visit(Context context, Place place, Findings out) {
    this.context = context;
    this.place = place;
    this.out = out;
    this.progress = new FileProgress(context.listener(), out.name);
    this.fileName = Location.parse(place.path()).fileName();
  }

  /** Returns true if reading this file takes more than passing over it. */
  static boolean takesWork(Content content) throws IOException {
    byte[] first = content.head(Format.HEAD_BYTES);
    String head = new String(first, ISO_8859_1);
    return Format.of(Bytes.of(first)) != Format.FOREIGN
        || Compression.of(head).isPresent()
        || Signature.ZIP.matches(head);
  }

  static RandomFile spool(Context context, Content content, Expansion limit, LongConsumer meter)
      throws IOException {
    limit.expectToSpend(content.size());
    InputStream in = new Metered(content.stream(), context.workers(), meter.andThen(limit::spend));
    return RandomFile.spool(new StreamedFile(in, content.size()));
  }

  void run(Entry.Opener opener) throws IOException {
    try (Content content = opener.open()) {
      storedSize = content.size();
      read(content);
      progress.finish();
    } finally {
      if (spooled != null) {
        spooled.close();
      }
    }
  }

  private void read(Content content) throws IOException {
    byte[] first = content.head(Format.HEAD_BYTES);
    place.expansion().pass(first.length);
    String head = new String(first, ISO_8859_1);
    if (TarTree.matches(head) || ForeignFiles.isEmptyTar(fileName, head, content)) {
      readTar(content);
      return;
    }
    Format format = Format.of(Bytes.of(first));
    Optional<Compression> compression = Compression.of(head);
    if (format != Format.FOREIGN) {
      readBinary(format, content, head);
    } else if (compression.isPresent()) {
      decompress(compression.get(), content);
    } else if (DebTree.matches(head)) {
      progress.start(storedSize);
      visit(new DebTree(followed(content)));
    } else if (CpioTree.matches(head)) {
      progress.start(storedSize);
      visit(new CpioTree(followed(content)));
    } else if (Rpm.matches(head)) {
      unwrap(Rpm.payload(followed(content)), "payload.cpio");
    } else if (Signature.ZIP.matches(head)) {
      readZip(content);
    } else {
      readOther(content, first, head);
    }
  }

  private void readOther(Content content, byte[] first, String head) throws IOException {
    if (content instanceof StreamedFile stream && stream.failure().isPresent()) {
      IOException failure = stream.failure().get();
      if (wrappers == 0 || place.isInput()) {
        throw failure;
      }
      ForeignFiles.undecodable(out.name, fileName, failure).ifPresent(out.unread::add);
      return;
    }
    if (ForeignFiles.mayStartLate(fileName, head, place.isInput())) {
      Format format = Format.of(bytes(whole(content)));
      if (format != Format.FOREIGN) {
        readBinary(format, content, head);
        return;
      }
    }
    if (isZipBehindPrefix(content, first, head)) {
      readZip(content);
    } else if (place.isInput()) {
      out.unread.add(ForeignFiles.named(out.name, head));
    } else {
      ForeignFiles.member(out.name, fileName, head).ifPresent(out.unread::add);
      if (wrappers == 0) {
        keepForImage(content, head);
      }
    }
  }

  private void keepForImage(Content content, String head) throws IOException {
    if (ImageDocuments.mayBeOne(place.path(), fileName, head)
        && storedSize <= ImageDocuments.LARGEST) {
      byte[] text = whole(content).head(ImageDocuments.LARGEST);
      if (ImageDocuments.hasKey(new String(text, ISO_8859_1))) {
        out.document = text;
      } else if (ImageDocuments.isStart(fileName)) {
        out.document = new byte[0];
      }
    } else if (place.isInTar()
        && LoaderConfig.mayInclude(place.path())
        && storedSize <= LoaderConfig.LARGEST) {
      out.loaderLines = LoaderConfig.lines(whole(content).head(LoaderConfig.LARGEST));
    }
  }

  private void decompress(Compression compression, Content content) throws IOException {
    Workers workers = context.workers();
    Content stored = followed(content);
    Digesting digest = null;
    if (place.mayBeLayer() && wrappers == 0) {
      digest = new Digesting(stored.stream(), place.path());
      stored = new StreamedFile(digest, storedSize);
    }
    try (Content plain = compression.open(stored, Limits.heapShare());
        InputStream in =
            new ReadAhead(new Metered(plain.stream(), workers, place.expansion()::pass), workers)) {
      unwrap(new StreamedFile(in, Content.UNKNOWN_SIZE), Ending.uncompressed(fileName));
    }
    Findings.Layer layer = out.layer;
    if (layer != null && digest != null) {
      out.layer = new Findings.Layer(layer.listing(), digest.finish(), layer.diffId());
    }
  }

  private void unwrap(Content inner, String innerName) throws IOException {
    wrappers++;
    checkLevels();
    fileName = innerName;
    read(inner);
  }

  private void readTar(Content content) throws IOException {
    progress.start(storedSize);
    if (!place.mayBeLayer()) {
      visitTar(content instanceof RandomFile ? content : followed(content));
    } else if (content instanceof RandomFile file) {
      AtomicReference<String> digest = new AtomicReference<>();
      Findings hashing = new Findings(out.name);
      Context.Step hash =
          () -> digest.set(new Digesting(followed(file).stream(), place.path()).finish());
      Listing listing;
      try (Workers.Group group = context.workers().new Group(depthInside())) {
        group.fork(file.size(), () -> context.isolate(hashing, hash));
        listing = visitTar(file);
      }
      out.addAll(hashing);
      String found = digest.get();
      out.layer = found == null ? null : new Findings.Layer(listing, found, found);
    } else {
      Digesting digest = new Digesting(followed(content).stream(), place.path());
      Listing listing;
      try (InputStream in = wrappers > 0 ? digest : new ReadAhead(digest, context.workers())) {
        listing = visitTar(new StreamedFile(in, content.size()));
      }
      String found = digest.finish();
      out.layer = new Findings.Layer(listing, found, found);
    }
  }

  private Listing visitTar(Content content) throws IOException {
    TarTree tree = new TarTree(content);
    Listing listing = visit(tree);
    tree.flaw().ifPresent(flaw -> out.addFailure(out.name, flaw));
    return listing;
  }

  private boolean isZipBehindPrefix(Content content, byte[] first, String head) throws IOException {
    Ending ending = Ending.of(fileName);
    boolean isPromised = head.startsWith("#!") || ending == Ending.ZIP;
    boolean mayBe =
        place.isInput()
            || (isPromised && head.length() == Format.HEAD_BYTES)
            || ((isPromised || ending != Ending.DATA) && ZipLayout.hasMember(first));
    if (!mayBe || Signature.PACKAGE.matches(head) || Signature.COMPRESSED.matches(head)) {
      return false;
    }
    RandomFile file = whole(content);
    return ZipLayout.endsFile(file) || (isPromised && ZipLayout.startsBehindScript(file));
  }

  private void readZip(Content content) throws IOException {
    if (content instanceof StreamedFile) {
      progress.start(storedSize);
    }
    RandomFile file = whole(content);
    try {
      ZipLayout.checkIsOneArchive(file);
      visitZip(file);
    } catch (UnreadableException e) {
      // Spreadsheets and NumPy's arrays are zip files too, and tests cut theirs under any name.
      Ending ending = Ending.of(fileName);
      boolean isData =
          (!place.isInput() && ending == Ending.DATA)
              || (place.isInTests()
                  && ending == Ending.UNKNOWN
                  && file.size() <= ForeignFiles.LARGEST_TEST_DATA);
      throw isData ? new UnreadableException(HARMLESS, IoErrors.cause(e)) : e;
    }
  }

  private void visitZip(RandomFile file) throws IOException {
    try (FileTree tree = ZipTree.open(file)) {
      visit(tree);
    }
  }

  private Listing visit(FileTree tree) throws IOException {
    checkLevels();
    Location archive = Location.parse(out.name);
    return new TreeVisit(context, tree, it -> archive.member(it).toString(), depthInside(), place)
        .run(out);
  }

  private int depthInside() {
    return place.depth() + wrappers + 1;
  }

  private void checkLevels() {
    Limits.check(depthInside(), MOST_LEVELS, "levels of archives around it");
  }

  private void readBinary(Format format, Content content, String head) throws IOException {
    progress.start(storedSize);
    RandomFile file = whole(content);
    progress.start(file.size());
    ReentrantLock lock = context.heavyReader();
    long share = Limits.heapShare() / context.workers().threads();
    Expansion expansion =
        place
            .expansion()
            .watchedBy(
                bytes -> {
                  if (bytes > share && !lock.isHeldByCurrentThread()) {
                    lock.lock();
                  }
                });
    try {
      out.binaries.add(
          BinaryReader.read(
              format,
              bytes(file),
              out.name,
              fileName,
              context.wantsKernels(),
              expansion,
              progress));
    } finally {
      if (lock.isHeldByCurrentThread()) {
        lock.unlock();
      }
    }
    Optional<String> packer = Signature.PACKED_PROGRAM.describe(head);
    packer.ifPresent(what -> out.unread.add(ForeignFiles.notExamined(out.name, what)));
    if (format.isProgram() && ZipLayout.endsFile(file)) {
      visitZip(file);
    }
  }

  /** Returns the same bytes as a stream that moves the progress, which counts stored bytes. */
  private Content followed(Content content) {
    return wrappers > 0
        ? content
        : new StreamedFile(
            new Metered(content.stream(), context.workers(), progress::advance), content.size());
  }

  private RandomFile whole(Content content) throws IOException {
    if (content instanceof RandomFile file) {
      return file;
    } else if (spooled == null) {
      spooled =
          spool(context, content, place.expansion(), wrappers > 0 ? it -> {} : progress::advance);
    }
    return spooled;
  }

  private static Bytes bytes(RandomFile file) {
    return file.channel()
        .map(channel -> Bytes.of(channel, file.start(), file.size()))
        .orElseGet(() -> Bytes.of(file.array()));
  }
}

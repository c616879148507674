package dev.kernelfit.parsers.inventory;

import static dev.kernelfit.core.Unread.Kind.HARMLESS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Unread;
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
import dev.kernelfit.parsers.files.PyInstallerTree;
import dev.kernelfit.parsers.files.RandomFile;
import dev.kernelfit.parsers.files.Rpm;
import dev.kernelfit.parsers.files.StreamedFile;
import dev.kernelfit.parsers.files.TarTree;
import dev.kernelfit.parsers.files.UnreadableException;
import dev.kernelfit.parsers.files.ZipLayout;
import dev.kernelfit.parsers.files.ZipTree;
import dev.kernelfit.parsers.files.image.Digesting;
import dev.kernelfit.parsers.files.image.ImageDocuments;
import dev.kernelfit.parsers.metadata.Excerpt;
import dev.kernelfit.parsers.metadata.Metadata;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One file, wherever it lies. It is sniffed, and then read as a binary, opened as a tree, or
 * unwrapped and sniffed again. Only what must be read by position is spooled.
 */
final class FileScanner {
  private static final int MOST_LEVELS = 16;
  private static final int SHA1_DIGITS = 40;

  /** A file as it is now unwrapped, with its first bytes: as they are, and one to a character. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Sniffed(Content content, byte[] first, String head, Format binary) {}

  @FunctionalInterface
  private interface Reader {
    void read(Sniffed file) throws IOException;
  }

  private record FileFormat(Predicate<Sniffed> matches, Reader reader) {}

  /** The first that matches reads the file. A new format is one more row, before the last. */
  private List<FileFormat> formats() {
    return List.of(
        new FileFormat(this::isTar, it -> readTar(it.content())),
        new FileFormat(
            it -> it.binary() != Format.FOREIGN,
            it -> readBinary(it.binary(), it.content(), it.head())),
        new FileFormat(it -> Compression.of(it.head()).isPresent(), this::decompress),
        new FileFormat(it -> DebTree.matches(it.head()), it -> readTree(it, DebTree::new)),
        new FileFormat(it -> CpioTree.matches(it.head()), it -> readTree(it, CpioTree::new)),
        new FileFormat(it -> Rpm.matches(it.head()), it -> readRpm(it.content())),
        new FileFormat(it -> Signature.ZIP.matches(it.head()), it -> readZip(it.content())),
        new FileFormat(it -> Signature.CUPY_CACHE.matches(it.head()), this::readCached),
        new FileFormat(it -> true, it -> readOther(it.content(), it.first(), it.head())));
  }

  private final Context context;
  private final Place place;
  private final ScanResult out;
  private final FileProgress progress;
  private long storedSize;
  private int wrappers;
  private String fileName;
  private @Nullable RandomFile spooled;

  FileScanner(Context context, Place place, ScanResult out) {
    this.context = context;
    this.place = place;
    this.out = out;
    this.progress = new FileProgress(context.listener(), out.location.toString());
    this.fileName = Location.of(place.path()).fileName();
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
    if (context.reuse(place, out)) {
      return;
    }
    try (Content content = opener.open()) {
      storedSize = content.size();
      read(content);
      progress.finish();
      context.keep(place, out);
    } finally {
      if (spooled != null) {
        spooled.close();
      }
    }
  }

  private void read(Content content) throws IOException {
    byte[] first = content.head(Format.HEAD_BYTES);
    place.expansion().pass(first.length);
    Sniffed file =
        new Sniffed(
            content,
            first,
            new String(first, ISO_8859_1),
            Format.of(Bytes.of(content.head(Format.headBytes(fileName)))));
    for (FileFormat format : formats()) {
      if (format.matches().test(file)) {
        format.reader().read(file);
        return;
      }
    }
  }

  private boolean isTar(Sniffed file) {
    return TarTree.matches(file.head())
        || ForeignFiles.isEmptyTar(fileName, file.head(), file.content());
  }

  /** Reads an archive whose members come one after another. */
  private void readTree(Sniffed file, Function<Content, FileTree> opener) throws IOException {
    progress.start(storedSize);
    scan(opener.apply(followed(file.content())));
  }

  private void readCached(Sniffed file) throws IOException {
    if (Format.of(Bytes.of(Arrays.copyOfRange(file.first(), SHA1_DIGITS, file.first().length)))
        != Format.FOREIGN) {
      InputStream code = followed(file.content()).stream();
      code.skipNBytes(SHA1_DIGITS);
      unwrap(new StreamedFile(code, Content.UNKNOWN_SIZE), fileName);
    } else if (Ending.of(fileName) == Ending.BINARY) {
      out.unread.add(
          Unread.of(
              out.location,
              Unread.Kind.NOT_EXAMINED,
              "is a file of CuPy's cache, with code in a form that kernelfit cannot read"));
    } else {
      readOther(file.content(), file.first(), file.head());
    }
  }

  private void readRpm(Content content) throws IOException {
    Rpm.Payload payload =
        Rpm.payload(
            followed(content), it -> out.excerpts.add(Excerpt.of(out.location, Metadata.RPM, it)));
    Digesting digest = new Digesting(payload.bytes(), "");
    try {
      unwrap(new StreamedFile(digest, Content.UNKNOWN_SIZE), "payload.cpio");
    } catch (UnreadableException e) {
      // Damage can look like a feature that kernelfit lacks.
      if (e.kind() != Unread.Kind.BAD_INPUT) {
        checkDigest(payload, digest);
      }
      throw e;
    }
    checkDigest(payload, digest);
  }

  private static void checkDigest(Rpm.Payload payload, Digesting read) throws IOException {
    if (payload.sha256().isPresent() && !read.finish().endsWith(payload.sha256().get())) {
      throw new UnreadableException(
          Unread.Kind.BAD_INPUT,
          "truncated or corrupt: the RPM package's files do not match the digest in its header");
    }
  }

  private void readOther(Content content, byte[] first, String head) throws IOException {
    if (content instanceof StreamedFile stream && stream.failure().isPresent()) {
      IOException failure = stream.failure().get();
      if (wrappers == 0 || place.isInput()) {
        throw failure;
      }
      ForeignFiles.undecodable(out.location, fileName, failure).ifPresent(out.unread::add);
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
    } else if ((AppendedArchive.isScript(fileName, head)
            && scan(AppendedArchive.after(0, whole(content))))
        || QuotedModules.read(spooled == null ? content : spooled, head, place, context, out)) {
      return;
    } else if (place.isInput()) {
      out.unread.add(ForeignFiles.named(out.location, head));
    } else {
      ForeignFiles.member(out.location, fileName, head).ifPresent(out.unread::add);
      if (wrappers == 0) {
        keepForImage(content, head);
        keepExcerpts(content);
      }
    }
  }

  private void keepForImage(Content content, String head) throws IOException {
    if (!ImageDocuments.mayBeOne(place.path(), fileName, head)) {
      return;
    }
    if (storedSize > ImageDocuments.LARGEST) {
      out.document = ImageDocuments.isStart(fileName) ? null : new byte[0];
    } else {
      byte[] text = whole(content).head(ImageDocuments.LARGEST);
      if (ImageDocuments.hasKey(new String(text, ISO_8859_1))) {
        out.document = text;
      } else if (ImageDocuments.isStart(fileName)) {
        out.document = new byte[0];
      }
    }
  }

  private void keepExcerpts(Content content) throws IOException {
    if (place.metadata().isPresent()) {
      try {
        out.excerpts.addAll(
            place.metadata().get().read(out.location, whole(content).head(Metadata.LARGEST)));
      } catch (UnreadableException damaged) {
        // It holds no code, so only what it would have told is lost.
      }
    }
  }

  private void decompress(Sniffed file) throws IOException {
    Compression compression = Compression.of(file.head()).orElseThrow();
    Workers workers = context.workers();
    Content stored = followed(file.content());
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
    PartResult.Layer layer = out.layer;
    if (layer != null && digest != null) {
      out.layer = new PartResult.Layer(layer.listing(), digest.finish(), layer.diffId());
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
      scanTar(content instanceof RandomFile ? content : followed(content));
    } else if (content instanceof RandomFile file) {
      AtomicReference<String> digest = new AtomicReference<>();
      ScanResult hashing = new ScanResult(out.location);
      Context.Step hash =
          () -> digest.set(new Digesting(followed(file).stream(), place.path()).finish());
      Listing listing;
      try (Workers.Group group = context.workers().new Group(depthInside())) {
        group.fork(file.size(), () -> context.isolate(hashing, hash));
        listing = scanTar(file);
      }
      out.unread.addAll(hashing.unread);
      String found = digest.get();
      out.layer = found == null ? null : new PartResult.Layer(listing, found, found);
    } else {
      Digesting digest = new Digesting(followed(content).stream(), place.path());
      Listing listing;
      try (InputStream in = wrappers > 0 ? digest : new ReadAhead(digest, context.workers())) {
        listing = scanTar(new StreamedFile(in, content.size()));
      }
      String found = digest.finish();
      out.layer = new PartResult.Layer(listing, found, found);
    }
  }

  private Listing scanTar(Content content) throws IOException {
    TarTree tree = new TarTree(content);
    Listing listing = scan(tree);
    tree.flaw().ifPresent(flaw -> out.addFailure(out.location, flaw));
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
      scanZip(file);
    } catch (UnreadableException e) {
      // Spreadsheets and NumPy's arrays are zip files too.
      boolean isData = !place.isInput() && Ending.of(fileName) == Ending.DATA;
      throw isData ? new UnreadableException(HARMLESS, IoErrors.cause(e)) : e;
    }
  }

  private void scanZip(RandomFile file) throws IOException {
    scan(new ZipTree(file, Limits.heapShare()));
  }

  private Listing scan(FileTree tree) throws IOException {
    checkLevels();

    return new TreeScanner(context, tree, out.location::member, depthInside(), place).run(out);
  }

  /** Returns whether there was one. */
  private boolean scan(Optional<FileTree> tree) throws IOException {
    if (tree.isPresent()) {
      scan(tree.get());
    }
    return tree.isPresent();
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
    long share = Limits.heapShare() / context.workers().threads;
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
      // The reader knows nothing of the scan, so it learns of the scan's end as it reports.
      LongConsumer reached = progress.andThen(offset -> stopIfFailed());
      GpuBinary binary =
          BinaryReader.read(
              format, bytes(file), "", fileName, context.wantsKernels(), expansion, reached);
      out.binaries.add(binary.toBuilder().location(out.location).build());
    } finally {
      if (lock.isHeldByCurrentThread()) {
        lock.unlock();
      }
    }
    Optional<String> packer = Signature.PACKED_PROGRAM.describe(head);
    packer.ifPresent(what -> out.unread.add(ForeignFiles.notExamined(out.location, what)));
    if (format.isProgram() && ZipLayout.endsFile(file)) {
      scanZip(file);
    } else if (format.isProgram() && !scan(PyInstallerTree.in(file)) && packer.isEmpty()) {
      scan(AppendedArchive.after(AppendedArchive.endOfProgram(bytes(file)), file));
    }
  }

  private void stopIfFailed() {
    if (context.workers().hasFailed()) {
      throw new UncheckedIOException(new InterruptedIOException("interrupted"));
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

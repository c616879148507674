package dev.kernelfit.parsers.files;

import static dev.kernelfit.core.Unread.Kind.NOT_EXAMINED;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.airlift.compress.zstd.ZstdInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.LZMAInputStream;
import org.tukaani.xz.MemoryLimitException;
import org.tukaani.xz.UnsupportedOptionsException;
import org.tukaani.xz.XZInputStream;

/** The ways of compressing one file that can be undone. */
public enum Compression {
  GZIP("gzip", "\37", "\\x1f\\x8b\\x08"),
  XZ("xz", "\375", "\\xfd7zXZ\\x00"),
  BZIP2("bzip2", "B", "BZh[1-9](1AY|\\x17rE)"),
  ZSTD("zstd", "(PQRSTUVWXYZ[\\]^_", "\\x28\\xb5\\x2f\\xfd|.\\x2a\\x4d\\x18"),
  LZMA("LZMA", "]", "\\x5d\\x00\\x00.{2}(\\xff{8}|.{4}\\x00{4})\\x00");

  private static final int GZIP_BUFFER = 64 << 10;

  private final String what;
  private final String firstBytes;
  private final Pattern start;

  Compression(String name, String firstBytes, String start) {
    this.what = "the " + name + " data";
    this.firstBytes = firstBytes;
    this.start = Pattern.compile(start, Pattern.DOTALL);
  }

  /** Tells the compression from a file's first bytes, one to a character. */
  public static Optional<Compression> of(String head) {
    for (Compression it : values()) {
      if (!head.isEmpty()
          && it.firstBytes.indexOf(head.charAt(0)) >= 0
          && it.start.matcher(head).lookingAt()) {
        return Optional.of(it);
      }
    }
    return Optional.empty();
  }

  /**
   * Returns what a file decompresses to. The file stays the caller's to close.
   *
   * @param mostMemory the most heap that a decoder's dictionary may take
   */
  public StreamedFile open(Content compressed, long mostMemory) {
    Decoder decoder = new Decoder(this, compressed, (int) (mostMemory >> 10));
    return new StreamedFile(decoder, Content.UNKNOWN_SIZE, decoder);
  }

  private static final class Decoder extends BlockInput {
    private final Compression compression;
    private final Feed feed;
    private final int gzipBuffer;
    private final int mostKibibytes;
    private @Nullable InputStream library;

    Decoder(Compression compression, Content compressed, int mostKibibytes) {
      this.compression = compression;
      this.feed = new Feed(compressed);
      this.gzipBuffer = Feed.bufferFor(compressed, GZIP_BUFFER);
      this.mostKibibytes = mostKibibytes;
    }

    @Override
    protected int readBlock(byte[] into, int offset, int length) throws IOException {
      IoErrors.stopIfInterrupted();
      int count = feed.parse(compression.what, () -> decode(into, offset, length));
      if (count < 0) {
        feed.drain(); // gzip allows padding, and the archive around this has a checksum too
      }
      return count;
    }

    private int decode(byte[] into, int offset, int length) throws IOException {
      try {
        if (library == null) {
          library =
              switch (compression) {
                case GZIP -> new GZIPInputStream(new NeverIdle(feed), gzipBuffer);
                case XZ, LZMA -> Libraries.xz(feed, compression == XZ, mostKibibytes);
                case BZIP2 -> Libraries.bzip2(feed);
                case ZSTD -> Libraries.zstd(feed);
              };
        }
        return library.read(into, offset, length);
      } catch (IOException e) {
        throw compression == XZ || compression == LZMA ? Libraries.explainXz(e) : e;
      } catch (LinkageError | UnsupportedOperationException e) {
        throw notExamined("is compressed with zstd, whose decoder needs sun.misc.Unsafe");
      }
    }

    @Override
    public void close() throws IOException {
      if (library != null) {
        library.close();
      }
    }
  }

  /** GZIPInputStream looks for another member only if bytes are said to be available. */
  private static final class NeverIdle extends FilterInputStream {
    NeverIdle(InputStream in) {
      super(in);
    }

    @Override
    public int available() {
      return 1;
    }
  }

  /** A class of its own, so that no library loads before it is needed. */
  private static final class Libraries {
    private static final int JAVA_WINDOW_LOG = 23;

    static InputStream xz(Feed feed, boolean hasContainer, int kibibytes) throws IOException {
      return hasContainer
          ? new XZInputStream(feed, kibibytes)
          : new LZMAInputStream(feed, kibibytes);
    }

    static InputStream bzip2(Feed feed) throws IOException {
      return new BZip2CompressorInputStream(feed, true);
    }

    static InputStream zstd(Feed feed) {
      try {
        return NativeZstd.open(feed);
      } catch (LinkageError | IOException absentOrUnableToLoad) {
        return new ZstdInputStream(new ZstdFrames(feed, JAVA_WINDOW_LOG, " without zstd-jni"));
      }
    }

    static IOException explainXz(IOException e) {
      if (e instanceof MemoryLimitException limit) {
        return notExamined(
            "is compressed with a dictionary of "
                + (limit.getMemoryNeeded() >> 10)
                + " MiB, which is too much for this JVM's heap");
      }
      return e instanceof UnsupportedOptionsException
          ? notExamined("is compressed with xz options that kernelfit does not have")
          : e;
    }
  }

  /** The only user of zstd-jni, which is optional. Its window lies outside the heap. */
  private static final class NativeZstd {
    private static final int WINDOW_LOG = 31;

    static InputStream open(Feed feed) throws IOException {
      return new ZstdInputStreamNoFinalizer(new ZstdFrames(feed, WINDOW_LOG, ""))
          .setLongMax(WINDOW_LOG);
    }
  }

  static UnreadableException notExamined(String why) {
    return new UnreadableException(NOT_EXAMINED, why + "; unpack it and check the result");
  }
}

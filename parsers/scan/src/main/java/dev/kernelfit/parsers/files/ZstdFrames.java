package dev.kernelfit.parsers.files;

import java.io.EOFException;
import java.io.IOException;

/**
 * Passes on the frames of zstd data (RFC 8878) that a decoder can take. Both would call a large
 * window damage, and aircompressor knows no skippable frames, which pzstd and Podman write.
 */
final class ZstdFrames extends BlockInput {
  private static final long MAGIC = 0xFD2FB528L;
  private static final long SKIPPABLE = 0x184D2A50L;

  private static final int LONGEST_HEADER = 18;
  private static final int BLOCK_HEADER = 3;
  private static final int RLE_BLOCK = 1;

  private final Feed feed;
  private final long largestWindow;
  private final String whyNoLarger;
  private long left;
  private boolean isInFrame;
  private int checksumSize;

  ZstdFrames(Feed feed, int windowLog, String whyNoLarger) {
    this.feed = feed;
    this.largestWindow = 1L << windowLog;
    this.whyNoLarger = whyNoLarger;
  }

  @Override
  protected int readBlock(byte[] into, int offset, int length) throws IOException {
    while (left == 0) {
      if (isInFrame) {
        startBlock();
      } else if (feed.peek(1).length == 0) {
        return -1;
      } else {
        startFrame(feed.peek(LONGEST_HEADER));
      }
    }
    int count = feed.read(into, offset, (int) Math.min(length, left));
    if (count < 0) {
      throw new EOFException();
    }
    left -= count;
    return count;
  }

  private void startFrame(byte[] header) throws IOException {
    long magic = number(header, 0, 4);
    if ((magic & ~0xfL) == SKIPPABLE) {
      feed.skipNBytes(8 + number(header, 4, 4));
      return;
    } else if (magic != MAGIC) {
      throw UnreadableException.damaged(feed.position(), "a zstd frame should start here");
    }
    int descriptor = (int) number(header, 4, 1);
    boolean hasWindow = (descriptor & 0x20) == 0;
    int dictionaryAt = hasWindow ? 6 : 5;
    int dictionaryWidth = (1 << (descriptor & 3)) >> 1;
    int sizeWidth = descriptor >> 6 == 0 && hasWindow ? 0 : 1 << (descriptor >> 6);
    long window =
        hasWindow
            ? window((int) number(header, 5, 1))
            : number(header, dictionaryAt + dictionaryWidth, sizeWidth);
    if (Long.compareUnsigned(window, largestWindow) > 0) {
      throw Compression.notExamined(
          "is compressed with a zstd window of "
              + (((window - 1) >>> 20) + 1)
              + " MiB, and kernelfit takes at most "
              + (largestWindow >> 20)
              + " MiB"
              + whyNoLarger);
    } else if (number(header, dictionaryAt, dictionaryWidth) != 0) {
      throw Compression.notExamined("is compressed with a zstd dictionary that is kept elsewhere");
    }
    left = (long) dictionaryAt + dictionaryWidth + sizeWidth;
    checksumSize = descriptor & 4;
    isInFrame = true;
  }

  private static long window(int descriptor) {
    long base = 1L << (10 + (descriptor >> 3));
    return base + base / 8 * (descriptor & 7);
  }

  private void startBlock() throws IOException {
    long header = number(feed.peek(BLOCK_HEADER), 0, BLOCK_HEADER);
    isInFrame = (header & 1) == 0;
    long size = (header >> 1 & 3) == RLE_BLOCK ? 1 : header >> 3;
    left = BLOCK_HEADER + size + (isInFrame ? 0 : checksumSize);
  }

  private static long number(byte[] bytes, int at, int width) throws EOFException {
    if (at + width > bytes.length) {
      throw new EOFException();
    }
    long value = 0;
    for (int i = width - 1; i >= 0; i--) {
      value = value << 8 | (bytes[at + i] & 0xff);
    }
    return value;
  }
}

package dev.kernelfit.parsers.files;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;

/** An open file, of which no more than the head is read until it proves wanted. */
public sealed interface Content extends Closeable permits RandomFile, StreamedFile {
  /** The size of a stream that does not say how long it is. */
  long UNKNOWN_SIZE = -1;

  /** Returns its size, unpacked, or {@link #UNKNOWN_SIZE}. */
  long size();

  /** Returns up to {@code most} bytes from the start. Call it before {@link #stream}. */
  byte[] head(int most) throws IOException;

  /** Returns all of it, from the start. Call it once. Closing the stream closes nothing. */
  InputStream stream();
}

package dev.kernelfit.parsers.files.image;

import dev.kernelfit.parsers.files.BlockInput;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Passes a stream on, and gives its digest as images spell one: {@code sha256:} and hex digits. */
public final class Digesting extends BlockInput {
  private final InputStream in;
  private final int bits;
  private final MessageDigest digest;

  /** Takes the algorithm that a blob of this path is named by, or else SHA-256. */
  public Digesting(InputStream in, String path) {
    this.in = in;
    this.bits = path.contains("blobs/sha512/") ? 512 : 256;
    try {
      this.digest = MessageDigest.getInstance("SHA-" + bits);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-2", e);
    }
  }

  @Override
  protected int readBlock(byte[] into, int offset, int length) throws IOException {
    int count = in.read(into, offset, length);
    digest.update(into, offset, Math.max(0, count));
    return count;
  }

  /** Reads what is left, and returns the digest of it all. */
  public String finish() throws IOException {
    byte[] buffer = new byte[64 << 10];
    while (readBlock(buffer, 0, buffer.length) >= 0) {}
    return "sha" + bits + ":" + HexFormat.of().formatHex(digest.digest());
  }
}

package dev.kernelfit.parsers.files.image;

import static dev.kernelfit.core.Unread.Kind.BAD_INPUT;

import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.parsers.files.UnreadableException;
import java.util.List;
import java.util.Optional;

/**
 * One image, for one platform.
 *
 * @param tag what its archive calls it
 * @param platform as in {@code linux/arm64/v8}
 * @param config how it starts, still without its root and its loader's folders
 * @param layers lowest first
 */
public record Manifest(String tag, String platform, ContainerImage config, List<Layer> layers) {
  /**
   * A layer as its image describes it. A digest that is not given is "".
   *
   * @param digest that of the file as it is stored
   * @param diffId that of the tar archive, once it is decompressed
   * @param obstacle why it may be sound and yet not be readable
   */
  public record Layer(String path, String digest, String diffId, Optional<String> obstacle) {
    /** Throws unless the digests of what was read are those of the description. */
    public void check(String foundDigest, String foundDiffId) throws UnreadableException {
      compare("has the digest ", foundDigest, digest);
      compare("unpacks to the digest ", foundDiffId, diffId);
    }
  }

  static void compare(String verb, String found, String expected) throws UnreadableException {
    String algorithm = found.substring(0, found.indexOf(':') + 1);
    if (expected.startsWith(algorithm) && !found.equals(expected)) {
      throw new UnreadableException(
          BAD_INPUT, "is corrupt: it " + verb + found + ", and the image says " + expected);
    }
  }
}

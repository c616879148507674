package dev.kernelfit.parsers.inventory;

import dev.kernelfit.parsers.binary.io.Expansion;
import dev.kernelfit.parsers.files.image.ImageDocuments;
import dev.kernelfit.parsers.metadata.Metadata;
import java.util.Optional;

/**
 * Where a file lies.
 *
 * @param path its path in the tree that lists it, or the input's file name
 * @param digest what its source says that it has
 * @param depth how many folders, archives and compressions are around it, so 0 for the input
 * @param expansion what the outermost file around it may still unpack to
 * @param isInTar whether a tar archive lists it
 * @param metadata what to keep an excerpt of it as
 */
record Place(
    String path,
    Optional<String> digest,
    int depth,
    Expansion expansion,
    boolean isInTar,
    Optional<Metadata> metadata) {
  boolean isInput() {
    return depth == 0;
  }

  /**
   * A tar archive's manifest can give its layers any name. In a folder they have the usual ones.
   */
  boolean mayBeLayer() {
    return isInTar
        || (!isInput()
            && (digest.isPresent()
                || ImageDocuments.isNamedByDigest(path)
                || path.endsWith("layer.tar")));
  }
}

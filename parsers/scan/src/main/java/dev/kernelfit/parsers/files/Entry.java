package dev.kernelfit.parsers.files;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** What a {@link FileTree} lists. */
public sealed interface Entry {
  /** Returns its name below the root, with a slash between the parts. */
  String path();

  /** Opens a file. The caller closes it. */
  @FunctionalInterface
  interface Opener {
    Content open() throws IOException;
  }

  /**
   * A file with content.
   *
   * @param size without the holes, if it is sparse
   * @param isFleeting whether it can be read only until the tree's next entry is asked for. Any
   *     other can be opened on any thread, until the tree is closed
   * @param digest one that the tree vouches for, such as "sha256:" and hex digits. A name that
   *     looks like one is not enough, since the file may have been damaged
   */
  record File(
      String path,
      long size,
      boolean isFleeting,
      Opener opener,
      Optional<String> digest,
      boolean isExecutable)
      implements Entry {
    public File(
        String path, long size, boolean isFleeting, Opener opener, Optional<String> digest) {
      this(path, size, isFleeting, opener, digest, false);
    }

    public File(String path, long size, boolean isFleeting, Opener opener) {
      this(path, size, isFleeting, opener, Optional.empty());
    }

    File executableIf(boolean is) {
      return new File(path, size, isFleeting, opener, digest, is);
    }
  }

  /** A symbolic link. The target is as the link spells it. */
  record Link(String path, String target) implements Entry {}

  /** Another name for an earlier entry, whose path is the target. */
  record HardLink(String path, String target) implements Entry {}

  /** A folder of a tar archive, which in an image takes the place of a lower layer's file. */
  record Folder(String path) implements Entry {}

  /** Anything else that takes up a path, such as a device or a pipe. */
  record Other(String path) implements Entry {}

  /** A link to a folder of this machine that is no part of the tree. */
  record Exit(String path, String target, Path folder) implements Entry {}

  /** Something that the tree cannot give, such as a link that leads nowhere. */
  record Missing(String path, IOException cause) implements Entry {}
}

package dev.kernelfit.core.tasks;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;

/** Writes files so that nothing is lost. */
public final class Outputs {
  /** Writes the content of a file. */
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private Outputs() {}

  /**
   * Replaces a file at once or not at all, as a write may fail and another build may be reading.
   */
  public static void replace(Path file, Content content) throws IOException {
    boolean exists = Files.exists(file);
    Path target = exists ? file.toRealPath() : file.toAbsolutePath();
    Path folder = target.getParent();
    if (folder == null || (exists && !Files.isRegularFile(target))) {
      throw new IOException("is a folder, a pipe or a device");
    }
    if (exists && !Files.isWritable(target)) {
      throw new AccessDeniedException(file.toString());
    }
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    Path draft = folder.resolve(".kernelfit-" + UUID.randomUUID());
    try {
      try (OutputStream out = Files.newOutputStream(draft, CREATE_NEW)) {
        if (exists && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
          Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
        }
        content.writeTo(out);
      }
      Files.move(draft, target, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}

package dev.kernelfit.parsers.devices.fleet;

import com.google.common.collect.ImmutableList;
import dev.kernelfit.core.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Where the names in a text lead.
 *
 * @param folder what a relative name starts from; none for a stream, which may name no file
 * @param open the files and folders that led here, which must not be read again
 * @param opened is told of each file and folder
 */
record Origin(Optional<Path> folder, List<Path> open, Consumer<Path> opened) {
  static final Origin NONE = new Origin(Optional.empty(), List.of(), path -> {});
  private static final int MAX_DEPTH = 16;

  static Origin of(Path folder) {
    return new Origin(Optional.of(folder), List.of(), path -> {});
  }

  Optional<Path> existing(String name) {
    try {
      return folder.map(it -> it.resolve(name)).filter(it -> !name.isBlank() && Files.exists(it));
    } catch (InvalidPathException notAFileName) {
      return Optional.empty(); // on Windows, gfx90a:xnack-
    }
  }

  /** Returns the origin of what is in a file or folder. */
  Origin enter(Path path) throws IOException {
    // A pipe, or a buffer that was never saved, has no real path.
    Path real = Files.isRegularFile(path) || Files.isDirectory(path) ? path.toRealPath() : path;
    opened.accept(real);
    if (open.contains(real)) {
      throw new InvalidInputException("includes itself");
    }
    if (open.size() == MAX_DEPTH) {
      throw new InvalidInputException("is nested more than " + MAX_DEPTH + " deep, the limit");
    }
    return new Origin(
        Optional.of(Objects.requireNonNullElse(path.getParent(), path.getFileSystem().getPath(""))),
        ImmutableList.<Path>builder().addAll(open).add(real).build(),
        opened);
  }
}

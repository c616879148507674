package dev.kernelfit.parsers.inventory;

import static dev.kernelfit.core.Unread.Kind.BAD_INPUT;

import dev.kernelfit.core.Location;
import dev.kernelfit.parsers.files.Content;
import dev.kernelfit.parsers.files.Entry;
import dev.kernelfit.parsers.files.FileTree;
import dev.kernelfit.parsers.files.FolderTree;
import dev.kernelfit.parsers.files.RandomFile;
import dev.kernelfit.parsers.files.StreamedFile;
import dev.kernelfit.parsers.files.UnreadableException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.function.Function;

/**
 * Where the bytes of an input come from. A source only lists and opens: the {@link Scanner} tells
 * formats by content. So one that lists the files of an OCI layout gives a container image.
 *
 * <p>A part that has a {@linkplain Entry.File#digest digest} is not opened if a {@link PartStore}
 * has its result.
 */
@FunctionalInterface
public interface Source {
  /** What a source consists of. */
  sealed interface Contents {}

  /** One file, which is the input itself. */
  record Whole(Entry.File file) implements Contents {}

  /** Several files, such as layers or archives, and what results call each. The scan closes it. */
  record Parts(FileTree tree, Function<String, Location> naming) implements Contents {}

  /** Lists the input that results call by this location. */
  Contents open(Location input) throws IOException;

  /** Returns a file or a folder. */
  static Source of(Path path) {
    return input -> {
      BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
      if (attributes.isDirectory()) {
        return folder(path, input.toString());
      } else if (!attributes.isRegularFile()) {
        throw new UnreadableException(
            BAD_INPUT, "is a pipe or a device; give it on standard input, or save it as a file");
      }
      // A static archive is known by its file's name, whatever the caller calls it.
      String name = String.valueOf(path.getFileName());
      return new Whole(new Entry.File(name, attributes.size(), false, () -> RandomFile.open(path)));
    };
  }

  /** Returns a stream, which is read to its end and left open. */
  static Source of(InputStream in) {
    long size = Content.UNKNOWN_SIZE;
    return input ->
        new Whole(new Entry.File(input.toString(), size, true, () -> new StreamedFile(in, size)));
  }

  private static Parts folder(Path folder, String name) throws IOException {
    String separator = folder.getFileSystem().getSeparator();
    boolean isClosed = name.isEmpty() || name.endsWith("/") || name.endsWith(separator);
    String prefix = isClosed ? name : name + separator;
    return new Parts(
        FolderTree.open(folder), it -> Location.of(prefix + it.replace("/", separator)));
  }
}

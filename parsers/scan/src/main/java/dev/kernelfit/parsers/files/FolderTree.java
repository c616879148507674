package dev.kernelfit.parsers.files;

import static dev.kernelfit.core.Unread.Kind.HARMLESS;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.kernelfit.core.paths.MemberPaths;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The files below a folder, each once and in order of name. The first link to a file outside the
 * folder counts as that file, and later ones lead to the first. Links to folders are not followed.
 */
public final class FolderTree implements FileTree {
  /** A folder's name ends in a slash, so that it sorts as the paths below it do. */
  private record Child(
      String name, Path path, boolean isLink, long size, @Nullable IOException failure) {}

  private final Path root;
  private final Deque<Child> pending = new ArrayDeque<>();
  private final Map<Path, Path> firstLinks = new HashMap<>();

  private FolderTree(Path root) {
    this.root = root;
  }

  public static FolderTree open(Path folder) throws IOException {
    FolderTree tree = new FolderTree(folder.toRealPath());
    tree.list(tree.root, "");
    return tree;
  }

  @Override
  public Optional<Entry> next() throws IOException {
    for (Child child = pending.poll(); child != null; child = pending.poll()) {
      String name = child.name();
      try {
        if (child.failure() != null) {
          throw child.failure();
        } else if (!name.endsWith("/")) {
          return Optional.of(
              child.isLink() ? link(name, child.path()) : file(name, child.path(), child.size()));
        }
        name = name.substring(0, name.length() - 1);
        list(child.path(), child.name());
      } catch (IOException e) {
        IoErrors.stopIfInterrupted();
        return Optional.of(new Entry.Missing(name, e));
      }
    }
    return Optional.empty();
  }

  private void list(Path folder, String prefix) throws IOException {
    List<Child> children = new ArrayList<>();
    try (DirectoryStream<Path> paths = Files.newDirectoryStream(folder)) {
      for (Path path : paths) {
        IoErrors.stopIfInterrupted();
        child(prefix + fileName(path), path).ifPresent(children::add);
        UnreadableException.checkEntries(children.size(), MOST_ENTRIES, "files");
      }
    } catch (DirectoryIteratorException e) {
      throw new IOException(e.getCause());
    }
    children.sort(Comparator.comparing(Child::name).thenComparing(Child::path).reversed());
    children.forEach(pending::push);
  }

  private static Optional<Child> child(String name, Path path) {
    try {
      BasicFileAttributes it =
          Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
      String key = it.isDirectory() ? name + "/" : name;
      return it.isDirectory() || it.isRegularFile() || it.isSymbolicLink()
          ? Optional.of(new Child(key, path, it.isSymbolicLink(), it.size(), null))
          : Optional.empty();
    } catch (IOException e) {
      return Optional.of(new Child(name, path, false, 0, e));
    }
  }

  private static String fileName(Path file) {
    String name = String.valueOf(file.getFileName());
    if (name.indexOf('\uFFFD') < 0) {
      return name;
    }
    // The locale's charset lacks a character. A URI keeps the bytes, and reads them as UTF-8.
    String path = Optional.ofNullable(file.toUri().getPath()).orElse(name);
    return MemberPaths.fileName(MemberPaths.clean(path));
  }

  private static Entry file(String name, Path file, long size) {
    // Asking takes a system call, so it is only done where scripts usually lie.
    boolean mayBeScript = name.indexOf('/') < 0 || MemberPaths.folder(name).endsWith("bin/");
    return new Entry.File(name, size, false, () -> RandomFile.open(file))
        .executableIf(mayBeScript && Files.isExecutable(file));
  }

  private Entry link(String name, Path link) throws IOException {
    String target = Files.readSymbolicLink(link).toString();
    Path real;
    try {
      real = link.toRealPath();
    } catch (AccessDeniedException e) {
      throw e;
    } catch (IOException danglingOrLoop) {
      throw new UnreadableException(
          HARMLESS, "is a link to " + target + ", which leads to no file");
    }
    if (!real.startsWith(root)) {
      Path first = firstLinks.putIfAbsent(real, link);
      if (Files.isRegularFile(real)) {
        return first == null
            ? file(name, link, Files.size(real))
            : new Entry.Link(name, requireNonNull(link.getParent()).relativize(first).toString());
      } else if (first == null && Files.isDirectory(real)) {
        return new Entry.Exit(name, target, real);
      }
    }
    return new Entry.Link(name, target);
  }
}

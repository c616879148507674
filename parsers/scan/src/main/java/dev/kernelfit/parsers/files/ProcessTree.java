package dev.kernelfit.parsers.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import dev.kernelfit.core.Unread;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The code that a process has mapped, by its paths in the process's own root, and the metadata near
 * it.
 */
public final class ProcessTree implements FileTree {
  // A line of proc_pid_maps(5): addresses, permissions, offset, device, inode and path.
  private static final Pattern MAPPING =
      Pattern.compile(
          "0*(\\p{XDigit}+)-0*(\\p{XDigit}+) ..(..) \\S+ \\S+ \\d+ +(/.*?)( \\(deleted\\))?",
          Pattern.DOTALL);

  // What may describe the files below a folder: the folder's name, and paths from it.
  private static final Map<String, Pattern> METADATA =
      ImmutableMap.of(
          "conda-meta/{*.json,history}", Pattern.compile(".*"),
          "*.dist-info/{METADATA,RECORD,WHEEL}", Pattern.compile(".*/(site|dist)-packages/"),
          "package.json", Pattern.compile(".*/node_modules/.+"),
          "var/lib/dpkg/status", Pattern.compile("/"),
          "var/lib/dpkg/info/*.list", Pattern.compile("/"));

  // dpkg lists files by these, which are links into /usr.
  private static final List<String> MERGED = List.of("bin", "sbin", "lib", "lib64");

  private final Path process;
  private final Path root;
  private final NavigableMap<String, Entry> entries = new TreeMap<>();

  private ProcessTree(Path process) {
    this.process = process;
    this.root = process.resolve("root");
  }

  /**
   * Takes a process's folder in /proc, and tells by a file's name whether it is code though it is
   * not run.
   */
  public static ProcessTree open(Path process, Predicate<String> isCode) throws IOException {
    ProcessTree tree = new ProcessTree(process);
    tree.addMapped(isCode);
    tree.addMetadata();
    return tree;
  }

  @Override
  public Optional<Entry> next() {
    return Optional.ofNullable(entries.pollFirstEntry()).map(Map.Entry::getValue);
  }

  private void addMapped(Predicate<String> isCode) throws IOException {
    String maps = new String(Files.readAllBytes(process.resolve("maps")), UTF_8);

    // The paths are spelled from our root, unless the process has mounts of its own.
    String jail = Files.readSymbolicLink(root) + "/";
    for (String line : Splitter.on('\n').split(maps)) {
      Matcher it = MAPPING.matcher(line);
      // A library is mapped privately, unlike the memory of a compiler at run time.
      if (!it.matches()
          || !(it.group(3).equals("xp") || isCode.test(it.group(4)))
          || isDevice(it.group(4))) {
        continue;
      }
      boolean isInside = it.group(4).startsWith(jail);
      String path = it.group(4).substring(isInside ? jail.length() : 1);
      Path mapped = process.resolve("map_files/" + it.group(1) + "-" + it.group(2));
      if (Files.isReadable(mapped)) {
        add(path, mapped.toString());
      } else if (it.group(5) == null) {
        add(path, isInside || jail.equals("//") ? root + "/" + path : it.group(4));
      } else if (Files.readSymbolicLink(process.resolve("exe"))
          .toString()
          .equals(it.group(4) + it.group(5))) {
        add(path, process + "/exe");
      } else {
        String reason =
            "was deleted or replaced since it was loaded, and only root can still read it";
        entries.put(
            path,
            new Entry.Missing(path, new UnreadableException(Unread.Kind.NOT_EXAMINED, reason)));
      }
    }
  }

  private static boolean isDevice(String path) {
    return path.startsWith("/dev/") && !path.startsWith("/dev/shm/");
  }

  private void add(String path, String source) {
    try {
      Path file = Path.of(source);
      entries.putIfAbsent(
          path, new Entry.File(path, Files.size(file), false, () -> RandomFile.open(file)));
    } catch (IOException e) {
      entries.putIfAbsent(path, new Entry.Missing(path, e));
    } catch (InvalidPathException e) {
      entries.putIfAbsent(
          path,
          new Entry.Missing(path, new IOException("has a name that needs a UTF-8 locale", e)));
    }
  }

  private void addMetadata() throws IOException {
    Set<String> folders = new HashSet<>();
    for (String path : entries.keySet()) {
      for (int end = 0; end >= 0; end = ("/" + path).indexOf('/', end + 1)) {
        folders.add(path.substring(0, end));
      }
    }
    for (String folder : folders) {
      METADATA.forEach(
          (glob, where) -> {
            if (where.matcher("/" + folder).matches()) {
              addMatching(folder, Splitter.on('/').splitToList(glob));
            }
          });
    }
    for (String name : MERGED) {
      if (Files.isSymbolicLink(root.resolve(name))) {
        entries.put(
            name, new Entry.Link(name, Files.readSymbolicLink(root.resolve(name)).toString()));
      }
    }
  }

  private void addMatching(String folder, List<String> globs) {
    try (DirectoryStream<Path> found =
        Files.newDirectoryStream(root.resolve(folder), globs.get(0))) {
      for (Path it : found) {
        if (globs.size() > 1) {
          addMatching(folder + it.getFileName() + "/", globs.subList(1, globs.size()));
        } else if (Files.isRegularFile(it) && Files.isReadable(it)) {
          add(folder + it.getFileName(), it.toString());
        }
      }
    } catch (IOException | DirectoryIteratorException | InvalidPathException unlisted) {
      // Only the names of packages are lost.
    }
  }
}

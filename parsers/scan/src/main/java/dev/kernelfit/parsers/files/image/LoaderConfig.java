package dev.kernelfit.parsers.files.image;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.kernelfit.core.paths.Glob;
import dev.kernelfit.core.paths.MemberPaths;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The folders that an image's {@code /etc/ld.so.conf} lists, read as glibc's ldconfig reads it. */
public final class LoaderConfig<T> {

  /** The largest file that is read. */
  public static final int LARGEST = 64 << 10;

  private static final int DEEPEST_INCLUDE = 16;
  private static final Pattern INCLUDE = Pattern.compile("include[ \t].*", Pattern.DOTALL);
  private static final CharMatcher WILDCARD = CharMatcher.anyOf("*?");

  private final MergedTree<T> tree;
  private final Function<T, List<String>> lines;
  private final Set<String> folders = new LinkedHashSet<>();
  private final Set<String> seen = new HashSet<>();

  private LoaderConfig(MergedTree<T> tree, Function<T, List<String>> lines) {
    this.tree = tree;
    this.lines = lines;
  }

  /** Returns those lines of a file that name a folder or include other files. */
  public static List<String> lines(Stream<String> file) {
    return file.map(line -> line.substring(0, (line + "#").indexOf('#')).strip())
        .filter(line -> line.startsWith("/") || INCLUDE.matcher(line).matches())
        .toList();
  }

  /** Returns the folders in order. The function gives a file's {@link #lines}. */
  public static <T> List<String> folders(MergedTree<T> tree, Function<T, List<String>> lines) {
    LoaderConfig<T> config = new LoaderConfig<>(tree, lines);
    config.read("etc/ld.so.conf", 0);
    return List.copyOf(config.folders);
  }

  private void read(String path, int depth) {
    String real = tree.resolve(path).orElse("");
    MergedTree.Node<T> node = tree.nodes().get(real);
    T file = node == null ? null : node.value();
    if (file == null || depth > DEEPEST_INCLUDE || !seen.add(real)) {
      return;
    }
    for (String line : lines.apply(file)) {
      if (line.startsWith("/")) {
        // What follows an equals sign is the type of the libraries, as in /usr/lib=libc6.
        String folder = line.substring(0, (line + "=").indexOf('=')).strip();
        folders.add("/" + MemberPaths.clean(folder));
        continue;
      }
      String patterns = line.substring("include".length());
      for (String it : Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().split(patterns)) {
        String pattern = it.startsWith("/") ? it : MemberPaths.folder(path) + it;
        glob(pattern).forEach(included -> read(included, depth + 1));
      }
    }
  }

  private List<String> glob(String pattern) {
    List<String> paths = List.of("");
    for (String part : Splitter.on('/').omitEmptyStrings().split(pattern)) {
      Set<String> longer = new TreeSet<>();
      for (String path : paths) {
        if (WILDCARD.matchesNoneOf(part)) {
          longer.add(path + "/" + part);
          continue;
        }
        String folder = tree.resolveFolder(path + "/");
        for (String below : tree.below(folder).keySet()) {
          String name =
              below.substring(folder.length(), (below + "/").indexOf('/', folder.length()));
          if (!name.startsWith(".") && new Glob(part).matches(name)) {
            longer.add("/" + folder + name);
          }
        }
      }
      paths = new ArrayList<>(longer);
    }
    return paths;
  }
}

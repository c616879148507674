package dev.kernelfit.core.paths;

import com.google.common.base.Splitter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A tree of folders, files and links, in which a path is followed as Linux follows it.
 *
 * @param <N> a place in the tree
 */
public abstract class LinkedTree<N> {
  private static final Splitter STEPS = Splitter.on('/').omitEmptyStrings();
  private static final int MOST_LINKS = 40; // as in Linux

  /** Returns where a path starts that is spelled in this folder: there, or at the root. */
  protected abstract N start(N folder, String path);

  /** Returns the folder around a place. That of the root is the root. */
  protected abstract N parent(N place);

  protected abstract @Nullable N child(N folder, String name);

  /** Returns what a link spells, or null for any other place. */
  protected abstract @Nullable String target(N place);

  /** Returns where a path leads from a folder. Nothing, if it is not there or its links loop. */
  public final Optional<N> resolve(N folder, String path) {
    Deque<String> steps = new ArrayDeque<>(STEPS.splitToList(path));
    N at = start(folder, path);
    // A scan keeps no record of a folder without binaries, yet "bin/../lib" may pass one.
    int unknownFolders = 0;
    for (int links = 0; !steps.isEmpty(); ) {
      String step = steps.pop();
      if (step.equals("..")) {
        at = unknownFolders == 0 ? parent(at) : at;
        unknownFolders = Math.max(0, unknownFolders - 1);
      } else if (!step.equals(".")) {
        N next = unknownFolders == 0 ? child(at, step) : null;
        String target = next == null ? null : target(next);
        if (next == null) {
          unknownFolders++;
        } else if (target == null) {
          at = next;
        } else if (++links > MOST_LINKS) {
          return Optional.empty();
        } else {
          at = start(at, target);
          List<String> first = STEPS.splitToList(target);
          for (int i = first.size() - 1; i >= 0; i--) {
            steps.push(first.get(i));
          }
        }
      }
    }
    return unknownFolders == 0 ? Optional.of(at) : Optional.empty();
  }

  /**
   * Returns the tree whose places are all {@linkplain MemberPaths#clean clean} paths, with "" as
   * its root, and whose links are those to which this function gives a target.
   */
  public static LinkedTree<String> ofPaths(Function<String, @Nullable String> targets) {
    return new LinkedTree<>() {
      @Override
      protected String start(String folder, String path) {
        return path.startsWith("/") ? "" : folder;
      }

      @Override
      protected String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
      }

      @Override
      protected String child(String folder, String name) {
        return folder.isEmpty() ? name : folder + "/" + name;
      }

      @Override
      protected @Nullable String target(String path) {
        return targets.apply(path);
      }
    };
  }
}

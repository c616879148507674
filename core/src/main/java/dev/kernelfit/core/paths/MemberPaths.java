package dev.kernelfit.core.paths;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.util.ArrayDeque;
import java.util.Deque;

/** Paths below the root of a tree. They are text, and never name a file of this machine. */
public final class MemberPaths {
  private MemberPaths() {}

  /** Returns a path without empty parts, dots or outer slashes. It cannot climb above the root. */
  public static String clean(String path) {
    Deque<String> parts = new ArrayDeque<>();
    for (String part : Splitter.on('/').omitEmptyStrings().split(path)) {
      if (part.equals("..")) {
        parts.pollLast();
      } else if (!part.equals(".")) {
        parts.add(part);
      }
    }
    return String.join("/", parts);
  }

  /** Returns the path up to and including its last slash, which is "" at the root. */
  public static String folder(String path) {
    return path.substring(0, path.lastIndexOf('/') + 1);
  }

  public static String fileName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** Spells the way from one file's folder to another file, as a symbolic link would. */
  public static String relative(String from, String to) {
    String shared = folder(Strings.commonPrefix(from, to));
    long levels = from.chars().skip(shared.length()).filter(c -> c == '/').count();
    return "../".repeat((int) levels) + to.substring(shared.length());
  }
}

package dev.kernelfit.gate;

import com.google.common.base.CharMatcher;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.paths.Glob;

/** Selects files by name, as {@link Policy} describes. */
record FilePattern(Glob glob) {
  static FilePattern parse(String text) {
    String pattern = CharMatcher.is('/').trimTrailingFrom(slashed(text.strip()));
    // "**/x" is written for an x at any depth, which is what "x" means here.
    pattern = pattern.replaceFirst("^(?:\\./|\\*\\*/)+", "");
    if (pattern.isEmpty()) {
      throw new InvalidInputException("'" + text + "' is no file name or pattern");
    }
    return new FilePattern(new Glob(pattern));
  }

  /** Returns whether it selects this file, which is or lies in the input of that name. */
  boolean matches(String file, String input) {
    String name = slashed(file);
    for (int start = firstStart(name, slashed(input)); start < name.length(); start++) {
      // The slash after an archive's name is its root, where an image's absolute paths start.
      boolean startsPart =
          start == 0
              || name.charAt(start - 1) == '/'
              || (name.startsWith("!/", start - 1) && glob.text().startsWith("/"));
      if (startsPart && glob.matches(name, start, end -> endsPart(name, end))) {
        return true;
      }
    }
    return false;
  }

  /** "*test*" must not select all of an input that happens to lie in /home/tester. */
  private int firstStart(String name, String input) {
    return glob.text().contains("/") || !name.startsWith(input)
        ? 0
        : CharMatcher.is('/').trimTrailingFrom(input).lastIndexOf('/') + 1;
  }

  private static boolean endsPart(String name, int at) {
    return at == name.length() || name.charAt(at) == '/' || name.startsWith("!/", at);
  }

  private static String slashed(String name) {
    return name.replace('\\', '/');
  }
}

package dev.kernelfit.core.paths;

import java.util.function.IntPredicate;

/** Text in which {@code *} stands for any text and {@code ?} for one character. */
public record Glob(String text) {
  /** Returns whether it matches the part of a name from {@code start} up to one of its ends. */
  public boolean matches(String name, int start, IntPredicate isEnd) {
    int inText = 0;
    int inName = start;
    // Only the last star ever needs to take more, so no pattern takes exponential time.
    int star = -1;
    int afterStar = 0;
    while (inText < text.length() || !isEnd.test(inName)) {
      if (inText < text.length() && text.charAt(inText) == '*') {
        star = ++inText;
        afterStar = inName;
      } else if (inText < text.length()
          && inName < name.length()
          && (text.charAt(inText) == '?' || text.charAt(inText) == name.charAt(inName))) {
        inText++;
        inName++;
      } else if (star >= 0 && afterStar < name.length()) {
        inText = star;
        inName = ++afterStar;
      } else {
        return false;
      }
    }
    return true;
  }

  public boolean matches(String name) {
    return matches(name, 0, end -> end == name.length());
  }
}

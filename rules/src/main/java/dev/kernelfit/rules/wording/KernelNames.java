package dev.kernelfit.rules.wording;

import dev.kernelfit.core.wording.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives kernels the names that they have in their source. */
final class KernelNames {
  private static final int MOST_NAMED = 5;
  private static final Pattern START = Pattern.compile("_Z(N?)L?");
  private static final Pattern LENGTH = Pattern.compile("L?(\\d{1,4})");

  private KernelNames() {}

  /** Returns the first few. The instances of a template are one. */
  static String few(List<?> symbols) {
    return Words.firstOf(
        symbols.stream().map(it -> of(it.toString())).distinct().toList(), MOST_NAMED);
  }

  /**
   * Returns the qualified name in an Itanium C++ symbol, without its template and function
   * parameters.
   */
  static String of(String symbol) {
    Matcher start = START.matcher(symbol);
    if (!start.lookingAt()) {
      return symbol;
    }
    List<String> names = new ArrayList<>();
    Matcher length = LENGTH.matcher(symbol).region(start.end(), symbol.length());
    while (length.lookingAt() && (names.isEmpty() || !start.group(1).isEmpty())) {
      int end = Math.min(symbol.length(), length.end() + Integer.parseInt(length.group(1)));
      String name = symbol.substring(length.end(), end);
      if (!name.startsWith("_GLOBAL__N") && !name.startsWith("_INTERNAL_")) {
        names.add(name);
      }
      length.region(end, symbol.length());
    }
    return names.isEmpty() ? symbol : String.join("::", names);
  }
}

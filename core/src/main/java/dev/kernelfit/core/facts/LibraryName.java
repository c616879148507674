package dev.kernelfit.core.facts;

import com.google.common.base.Joiner;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A library's file name, taken apart.
 *
 * @param stem in lower case, without "lib", a closing "64", the extension and the version
 * @param version as many numbers as the name gives
 */
public record LibraryName(String stem, List<Integer> version, boolean isDll) {
  // libcublas.so.12, cublas64_12.dll, libcublas_static.a, and with the hash that a wheel adds
  private static final Pattern FILE_NAME =
      Pattern.compile(
          "(?:lib)?([\\w-]+?)(?=[-._63])(?:(?:64|32)?((?:_\\d+)*(?:\\.\\d{1,2})*)(?:[-.]\\p{XDigit}{6,})*"
              + "(?:\\.so([.\\d]*)|\\.dll)|_static(?:_v(\\d+)|_nocallback)?\\.a)");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");
  private static final int LONGEST_NAME = 128;

  /** Reads a SONAME, or a library's file name or path. */
  public static Optional<LibraryName> parse(String path) {
    String name = path.substring(path.lastIndexOf('/') + 1).toLowerCase(Locale.ROOT);
    Matcher match = FILE_NAME.matcher(name);
    return name.length() <= LONGEST_NAME && match.matches()
        ? Optional.of(
            new LibraryName(
                match.group(1),
                numbers(
                    Joiner.on('.')
                        .skipNulls()
                        .join(match.group(2), match.group(3), match.group(4))),
                name.endsWith(".dll")))
        : Optional.empty();
  }

  /** Returns the {@link #stem} of a name as a table spells it, such as {@code amdhip64}. */
  public static String stemOf(String name) {
    return name.toLowerCase(Locale.ROOT).replaceFirst("64$", "");
  }

  static List<Integer> numbers(String version) {
    List<Integer> numbers = new ArrayList<>();
    for (Matcher number = NUMBER.matcher(version); number.find(); ) {
      numbers.add(Integer.valueOf(number.group()));
    }
    return List.copyOf(numbers);
  }

  /** Returns the first number of its version. */
  public Optional<Integer> major() {
    return version.stream().findFirst();
  }

  /** Returns whether its version begins with these numbers. */
  public boolean hasVersion(List<Integer> first) {
    return version.size() >= first.size() && version.subList(0, first.size()).equals(first);
  }
}

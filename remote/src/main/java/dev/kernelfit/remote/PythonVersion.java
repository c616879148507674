package dev.kernelfit.remote;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A version of PEP 440, however it is spelled.
 *
 * @param numbers the epoch, and the release without its trailing zeros
 * @param early the marks of a pre-release or a development release, or ""
 * @param post the number of a post-release, or -1
 * @param local what follows the plus sign, or ""
 */
record PythonVersion(List<Long> numbers, String early, long post, String local) {
  /** The order of pip, but for pre-releases. Numbers within a local part count as numbers. */
  static final Comparator<PythonVersion> ORDER =
      Comparator.comparing(
              PythonVersion::numbers, Comparators.lexicographical(Comparator.<Long>naturalOrder()))
          .thenComparingLong(PythonVersion::post)
          .thenComparing(
              it ->
                  Pattern.compile("\\d{1,9}")
                      .matcher(it.local)
                      .replaceAll(digits -> Strings.padStart(digits.group(), 9, '0')));

  private static final Pattern FORM =
      Pattern.compile(
          "v?(?:(?<epoch>\\d{1,18})!)?(?<release>\\d{1,18}(?:\\.\\d{1,18}){0,15})"
              + "(?<pre>[-_.]?(?:alpha|beta|preview|pre|rc|a|b|c)[-_.]?\\d*)?"
              + "(?:(?:-(?=\\d)|[-_.]?(?:post|rev|r)[-_.]?)(?<post>\\d{0,18}))?"
              + "(?<dev>[-_.]?dev[-_.]?\\d*)?(?:\\+(?<local>[a-z0-9._-]+))?");

  static Optional<PythonVersion> parse(String text) {
    Matcher it = FORM.matcher(text.toLowerCase(Locale.ROOT));
    if (!it.matches()) {
      return Optional.empty();
    }
    String release = Objects.toString(it.group("epoch"), "0") + "." + it.group("release");
    return Optional.of(
        new PythonVersion(
            Splitter.on('.')
                .splitToStream(release.replaceFirst("(\\.0+)+$", ""))
                .map(Long::valueOf)
                .toList(),
            (Strings.nullToEmpty(it.group("pre")) + Strings.nullToEmpty(it.group("dev")))
                .replaceAll("[-_.]|lpha|eta", ""),
            it.group("post") == null ? -1 : Long.parseLong("0" + it.group("post")),
            Strings.nullToEmpty(it.group("local")).replaceAll("[-_]", ".")));
  }

  PythonVersion withoutLocal() {
    return new PythonVersion(numbers, early, post, "");
  }
}

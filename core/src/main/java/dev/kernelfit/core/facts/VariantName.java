package dev.kernelfit.core.facts;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A path without the words in which builds of one file differ, from variant-words.tsv.
 *
 * @param stem the path without versions and GPUs
 * @param version the numbers of its versions
 * @param namesGpu whether it names the GPUs that it is for
 */
public record VariantName(String stem, List<Integer> version, boolean namesGpu) {
  private static final int LONGEST_PATH = 1024;
  private static final Pattern WORD_START =
      Pattern.compile("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=CUDA|HIP|ROCm|[A-Z][a-z])");
  private static final Pattern JOINTS = Pattern.compile("[-_.+]+");
  private static final Map<String, Pattern> WORDS =
      ImmutableMap.copyOf(
          Maps.transformValues(
              Table.load("variant-words.tsv").stream()
                  .collect(
                      groupingBy(
                          row -> row.get("kind"),
                          mapping(row -> row.get("pattern"), joining("|")))),
              Pattern::compile));

  public static VariantName of(String path) {
    String tail = path.substring(Math.max(0, path.length() - LONGEST_PATH)).replace('\\', '/');
    String words = WORD_START.matcher(tail).replaceAll("-").toLowerCase(Locale.ROOT);
    String forAnyGpu = words("gpu", words).replaceAll("");
    String versions =
        words("version", forAnyGpu)
            .results()
            .map(MatchResult::group)
            .filter(it -> it.length() != 9 || !it.matches("-\\p{XDigit}+"))
            .collect(joining(" "));
    return new VariantName(
        words("version", forAnyGpu).replaceAll(""),
        LibraryName.numbers(versions),
        forAnyGpu.length() < words.length());
  }

  private static Matcher words(String kind, String text) {
    return requireNonNull(WORDS.get(kind)).matcher(text);
  }

  /** Returns what is the same in the builds for all versions and GPUs. */
  public String onOnePlatform() {
    return JOINTS.matcher(stem).replaceAll("");
  }

  /** Returns what is the same in the builds for all platforms and vendors too. */
  public String onAnyPlatform() {
    // Twice, as "lib" hides the start of the word after it.
    return JOINTS
        .matcher(words("platform", words("platform", stem).replaceAll("")).replaceAll(""))
        .replaceAll("");
  }
}

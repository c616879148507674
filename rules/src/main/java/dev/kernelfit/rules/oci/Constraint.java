package dev.kernelfit.rules.oci;

import com.google.common.base.Splitter;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The value of one NVIDIA_REQUIRE_ variable, as libnvidia-container evaluates it. Spaces separate
 * alternatives and commas their conditions. A malformed condition matters only if it is reached.
 */
record Constraint(String variable, String expression) {
  enum Result {
    MET,
    UNMET,
    INVALID
  }

  private static final Set<String> KEYS = Set.of("cuda", "driver", "arch", "brand");
  private static final Pattern CONDITION =
      Pattern.compile("([^<>=!]++)(=|!=?|<=?|>=?)([^<>=!].*)", Pattern.DOTALL);
  private static final Pattern VERSION = Pattern.compile("\\d[\\d.]*+");
  private static final Splitter NUMBERS = Splitter.on('.').omitEmptyStrings();
  private static final int LONGEST_VERSION = 128;

  /** Takes the host's value for each key. A condition on a key without a value holds. */
  Result on(Map<String, String> host) {
    Result result = Result.MET;
    for (String alternative : Splitter.on(' ').omitEmptyStrings().split(expression)) {
      boolean isCutShort = false;
      for (String condition : Splitter.on(',').omitEmptyStrings().split(alternative)) {
        result = check(condition, host);
        isCutShort = result != Result.MET;
        if (isCutShort) {
          break;
        }
      }
      // So an alternative of commas alone ends it, with the result so far.
      if (!isCutShort || result == Result.INVALID) {
        break;
      }
    }
    return result;
  }

  /** Returns what nvidia-container-cli prints after "requirement error: ". */
  String message(Result result) {
    if (result == Result.INVALID) {
      return "invalid expression";
    }
    return "unsatisfied condition: "
        + firstAlternative()
        + (expression.startsWith("cuda>=")
            ? ", please update your driver to a newer version, or use an earlier cuda container"
            : "");
  }

  String firstAlternative() {
    return Splitter.on(' ').split(expression).iterator().next();
  }

  private static Result check(String condition, Map<String, String> host) {
    Matcher parts = CONDITION.matcher(condition);
    String key = parts.matches() ? parts.group(1).toLowerCase(Locale.ROOT) : "";
    if (!KEYS.contains(key)) {
      return Result.INVALID;
    }
    String actual = host.get(key);
    if (actual == null) {
      return Result.MET;
    }
    String operator = parts.group(2);
    String wanted = parts.group(3);
    if (key.equals("brand")) {
      return operator.startsWith("<") || operator.startsWith(">")
          ? Result.INVALID
          : holds(actual.compareToIgnoreCase(wanted), operator);
    }
    return wanted.length() <= LONGEST_VERSION && VERSION.matcher(wanted).matches()
        ? holds(compare(NUMBERS.splitToList(actual), NUMBERS.splitToList(wanted)), operator)
        : Result.INVALID;
  }

  private static int compare(List<String> a, List<String> b) {
    int order = 0;
    for (int i = 0; order == 0 && i < Math.max(a.size(), b.size()); i++) {
      order = number(a, i).compareTo(number(b, i));
    }
    return order;
  }

  private static BigInteger number(List<String> version, int index) {
    return index < version.size() ? new BigInteger(version.get(index)) : BigInteger.ZERO;
  }

  private static Result holds(int order, String operator) {
    boolean holds =
        operator.startsWith("!")
            ? order != 0
            : operator.contains(order < 0 ? "<" : order > 0 ? ">" : "=");
    return holds ? Result.MET : Result.UNMET;
  }
}

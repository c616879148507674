package dev.kernelfit.parsers.flags.files;

import dev.kernelfit.parsers.flags.BuildLanguage;
import dev.kernelfit.parsers.flags.source.Span;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Searches a Makefile or script for what bears on the targets, and is more than a plain variable.
 *
 * @param code its text, with comments and messages blanked
 */
record Unfollowed(String code, BuildLanguage language) {
  static final Pattern TARGET =
      Pattern.compile("(?:arch|code|architecture)[= ]+[\"'\\[\\\\]*(?:sm_|compute_|gfx)\\d");

  // In these, the one group that matches is the name of a variable.
  private static final Pattern CHANGE_IN_MAKE =
      Pattern.compile("(?m)^(?:[^\\s=:][^=:\\n]*+:++ *+(\\w++) *+[:+?]?=|override (\\w++) *+:?=)");
  private static final Pattern CHANGE_IN_SHELL =
      Pattern.compile(
          "(?m)\\bfor (\\w+) in\\b"
              + "|\\b(?:read|unset) (?:[^;&|\\n]{0,80} )?(\\w++) *+(?:$|[;&<])"
              + "|\\b(\\w++)(?:\\+=(?![\"']?[ ;])|=\\()"
              + "|(?:] &&|\\|\\|)[ {]+(?:export )?(\\w+)\\+?=");
  private static final Pattern ASSIGNMENT_OR_USE =
      Pattern.compile("(?m)^[ \\t]*+(?:export )?(\\w++) *+[:+]?=|\\$[({]?(\\w+)|\\n");

  private static final Pattern FUNCTION_OR_LOOP =
      Pattern.compile("(?m)^[ \\t]*+(?:function |[\\w-]++ ?\\(\\)|done\\b)");
  private static final Pattern COMPUTED_FLAGS =
      Pattern.compile(
          "(?:nvcc|hipcc|NVCC\\))[^`\\n]{0,999} `(?![\\w-]+-config)[^`\\n]{1,999}`"
              + "|\\$\\([a-z-]++ [^()\\n]{0,200}-(?:gencode|arch|code)\\b");
  private static final Pattern INCLUDE_OF_MAKE =
      Pattern.compile(
          "(?m)^ *[-s]?include\\s(?!.*(?:\\.d\\b|DEP))|\\$\\(eval\\s|\\$[({]MAKE[)}]|^\\t.*\\bmake +-[Cf]");
  private static final Pattern INCLUDE_OF_SHELL =
      Pattern.compile("(?m)^[ \\t]*(?:source|\\.)[ \\t]+(?!\\S*activate)|\\beval\\s");
  private static final Pattern INCLUDE_OF_BAZEL = Pattern.compile("(?m)^import\\s");

  /** Finds where one of these variables gets a value that was not read. */
  Optional<Doubt> change(Set<String> variables) {
    boolean isMake = language == BuildLanguage.MAKE;
    return (isMake ? CHANGE_IN_MAKE : CHANGE_IN_SHELL)
        .matcher(code)
        .results()
        .filter(match -> variables.contains(nameIn(match)))
        .findFirst()
        .or(
            () ->
                isMake || FUNCTION_OR_LOOP.matcher(code).find()
                    ? changeAfterUse(variables)
                    : Optional.empty())
        .map(match -> doubt(match, "changes " + nameIn(match) + " in a way that is not followed"));
  }

  // Make, a function and a loop may all take a variable's value later than where they name it.
  private Optional<MatchResult> changeAfterUse(Set<String> variables) {
    Set<String> set = new HashSet<>();
    Set<String> used = new HashSet<>();
    String assigned = "";
    for (Matcher match = ASSIGNMENT_OR_USE.matcher(code); match.find(); ) {
      String name = nameIn(match);
      if (used.contains(name) && match.group(1) != null) {
        return Optional.of(match.toMatchResult());
      } else if (match.group(2) == null) {
        assigned = name;
        set.add(name);
      } else if (variables.contains(name) && set.contains(name) && !name.equals(assigned)) {
        used.add(name);
      }
    }
    return Optional.empty();
  }

  private static String nameIn(MatchResult match) {
    return IntStream.rangeClosed(1, match.groupCount())
        .mapToObj(match::group)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse("");
  }

  Optional<Doubt> computedFlags() {
    return COMPUTED_FLAGS
        .matcher(code)
        .results()
        .findFirst()
        .map(match -> doubt(match, "computes flags for the compiler"));
  }

  /** Finds what may add targets to those that were read at these places. */
  Optional<Doubt> moreTargets(List<Span> followed) {
    Pattern includes =
        language == BuildLanguage.MAKE
            ? INCLUDE_OF_MAKE
            : language == BuildLanguage.SHELL ? INCLUDE_OF_SHELL : INCLUDE_OF_BAZEL;
    Matcher include = includes.matcher(code);
    // What a script sources before a setting cannot change it.
    if (!followed.isEmpty()
        && include.find(language == BuildLanguage.MAKE ? 0 : followed.get(0).start())) {
      return Optional.of(
          new Doubt(new Span(include.end() - 1, include.end()), "brings in text that is not read"));
    }
    TreeSet<Integer> starts =
        followed.stream().map(Span::start).collect(Collectors.toCollection(TreeSet::new));
    return TARGET
        .matcher(code)
        .results()
        .filter(
            target -> {
              int end = code.indexOf('\n', target.end());
              return starts
                  .subSet(code.lastIndexOf('\n', target.start()), end < 0 ? code.length() : end)
                  .isEmpty();
            })
        .findFirst()
        .map(target -> doubt(target, Doubt.STRAY));
  }

  static Doubt doubt(MatchResult match, String why) {
    return new Doubt(new Span(match.start(), match.end()), why);
  }
}

package dev.kernelfit.parsers.errors;

import com.google.common.base.CharMatcher;
import dev.kernelfit.core.facts.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One phrase of loader-complaints.tsv in a log, with the library that it is about.
 *
 * @param path the library as the log spells it, which need not be a GPU's
 */
record LoaderComplaint(Says says, String path, int start, int end) {
  /** The head of the table says what each means. */
  enum Says {
    ABSENT,
    UNLOADABLE,
    UNUSABLE,
    STALLED,
    SKIPPED,
    OUTDATED,
    MISMATCHED,
    NEEDER
  }

  private static final List<Table.Row> PHRASES =
      Table.read(LoaderComplaint.class.getResourceAsStream("loader-complaints.tsv"));
  private static final int LONGEST_PATH = 400;
  private static final CharMatcher AROUND_PATH = CharMatcher.anyOf(" :'()[]{}<>,;=");
  private static final CharMatcher BEFORE_PHRASE = CharMatcher.anyOf(" :')\\");
  private static final Pattern FILE = Pattern.compile(".*\\.(?:so[.\\d*\\[\\]-]*|dll|dylib)");
  private static final Pattern BARE_NAME = Pattern.compile("lib|cu[A-Z]{3}");
  private static final Pattern SAYS_LIBRARY = Pattern.compile("librar|dll|dynamic");
  // What may stand between a phrase and its name, such as "any of" or "the dynamic library".
  private static final Pattern NAME_AFTER =
      Pattern.compile(
          "(?<filler>(?:[ :]{0,3}(?:any|of|the|an?|for|nvidia|gpu|cuda(?= )|shared|dynamic|native|required"
              + "|librar(?:y|ies)|lib|dll|module|object|file|dso)(?![\\w.])){0,6})[ :\\\\]{0,3}[({\\[<*]{0,2}"
              + "(?:'(?<quoted>[^']{1,400})'|'?(?<bare>(?:[a-z]:\\\\(?:[^:\\\\']{0,80}\\\\){0,20})?"
              + "[^ :',;(){}<>*]{1,400}))");

  static List<String> phrases() {
    return PHRASES.stream().map(row -> row.get("phrase")).toList();
  }

  /** Returns those of a log, in the order of their libraries' names. */
  static List<LoaderComplaint> findIn(Log log) {
    List<LoaderComplaint> found = new ArrayList<>();
    for (Table.Row row : PHRASES) {
      String phrase = Log.fold(row.get("phrase"));
      Says says = Says.valueOf(row.get("says").toUpperCase(Locale.ROOT));
      boolean isBefore = row.get("name").equals("before");
      log.forEachStart(
          phrase,
          at ->
              (isBefore
                      ? nameBefore(log, says, at, at + phrase.length())
                      : nameAfter(log, says, at, at + phrase.length()))
                  .ifPresent(found::add));
    }
    found.sort(Comparator.comparingInt(LoaderComplaint::start));
    return found;
  }

  private static Optional<LoaderComplaint> nameBefore(Log log, Says says, int at, int end) {
    String text = log.folded();
    int last = at;
    while (last > 0 && at - last < 4 && BEFORE_PHRASE.matches(text.charAt(last - 1))) {
      last--;
    }
    int first = last;
    while (first > 0
        && last - first < LONGEST_PATH
        && !AROUND_PATH.matches(text.charAt(first - 1))) {
      first--;
    }
    first -= text.startsWith(":\\", first - 1) && first > 1 ? "C:".length() : 0;
    // Java leaves the ending out. Elsewhere, "cudnn not found" may be about headers or a package.
    boolean isLibrary =
        FILE.matcher(text).region(first, last).matches()
            || (says == Says.UNLOADABLE && text.startsWith("no ", first - 3));
    return isLibrary
        ? Optional.of(new LoaderComplaint(says, log.text().substring(first, last), first, end))
        : Optional.empty();
  }

  private static Optional<LoaderComplaint> nameAfter(Log log, Says says, int at, int end) {
    Matcher match = NAME_AFTER.matcher(log.folded()).region(end, log.folded().length());
    if (!match.lookingAt()) {
      return Optional.empty();
    }
    String group = match.group("quoted") == null ? "bare" : "quoted";
    String path =
        CharMatcher.anyOf(".!\\]")
            .trimTrailingFrom(log.quote(match.start(group), match.end(group)));
    boolean isFile = FILE.matcher(Log.fold(path)).matches();
    // Without an ending, "cuda" may be a backend, a package or an environment module.
    String said = log.folded().substring(at, match.start(group));
    boolean isBareName =
        says != Says.ABSENT
            && (BARE_NAME.matcher(path).lookingAt() || SAYS_LIBRARY.matcher(said).find());
    // Python says "Could not find module" of a DLL whose dependency is missing.
    boolean mayBeThere = says == Says.ABSENT && match.group("filler").contains("module");
    return isFile || isBareName
        ? Optional.of(
            new LoaderComplaint(mayBeThere ? Says.UNLOADABLE : says, path, at, match.end()))
        : Optional.empty();
  }

  /** Returns whether the name has a library's ending. */
  boolean namesFile() {
    return FILE.matcher(Log.fold(path)).matches();
  }

  Optional<String> folder() {
    return Optional.of(path)
        .filter(whole -> whole.matches("(/|\\w:\\\\).+"))
        .map(whole -> whole.substring(0, whole.length() - file().length() - 1));
  }

  /** Returns the name without its folder. */
  String file() {
    return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  }
}

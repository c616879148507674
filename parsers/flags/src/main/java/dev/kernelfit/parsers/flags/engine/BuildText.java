package dev.kernelfit.parsers.flags.engine;

import com.google.common.collect.Maps;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Span;
import dev.kernelfit.parsers.flags.source.Word;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The text of a build file, with what is known beyond it.
 *
 * @param path empty for text that was pasted
 * @param name what its binary is called
 * @param toolkit the toolkit that the caller states
 * @param defined the variables that are set from outside
 */
public record BuildText(
    Optional<Path> path,
    String name,
    String text,
    Optional<Toolkit> toolkit,
    Map<String, String> defined) {
  /** Returns the empty word at its beginning. */
  public Word start() {
    return Word.of(text, 0, 0);
  }

  /** Returns a word that is not written in it. */
  public Word outside(String word) {
    return Word.of(word, 0, word.length()).placedAt(start());
  }

  public Map<String, Word> definitions() {
    return Maps.transformValues(defined, this::outside);
  }

  /** Says that a word's line cannot be followed, and what would decide the matter. */
  public FlagProblem cannotFollow(Word word, String why, String advice) {
    Span span = word.span();
    int end = text.indexOf('\n', span.start());
    String line =
        text.substring(text.lastIndexOf('\n', span.start() - 1) + 1, end < 0 ? text.length() : end);
    return FlagProblem.undecided(
        word,
        "The targets are unknown: line "
            + span.lineIn(text)
            + ", "
            + FlagProblem.quote(line.strip())
            + ", "
            + why
            + ". "
            + advice);
  }

  /** Adds the line, and what would decide the matter, to a compilation's own doubt. */
  public ParsedSettings namingLines(ParsedSettings settings, String advice) {
    return settings.problems().stream()
        .filter(problem -> problem.isUndecided() && !settings.hasErrors())
        .findFirst()
        .map(
            open ->
                open.word().isOpaque()
                    ? cannotFollow(open.word(), "has a value that the text does not tell", advice)
                    : FlagProblem.undecided(
                        open.word(),
                        "On line "
                            + open.word().span().lineIn(text)
                            + ": "
                            + open.message()
                            + " "
                            + advice))
        .map(settings::partlyUnknownSince)
        .orElse(settings);
  }

  /**
   * Returns what these steps build, with the caller's toolkit or else the one that the text names.
   */
  public ParsedSettings settings(List<CompileStep> steps, Optional<Toolkit> named) {
    return steps.isEmpty()
        ? withoutSettings()
        : new ParsedSettings(
            text,
            name,
            List.of(new ToolkitSearch(steps, toolkit.or(() -> named), new TargetNames(), name)),
            List.of());
  }

  public ParsedSettings withoutSettings() {
    return new ParsedSettings(text, name, List.of(), List.of());
  }

  public ParsedSettings undecided(String tool, FlagProblem why) {
    return ParsedSettings.undecided(text, name, tool, why);
  }
}

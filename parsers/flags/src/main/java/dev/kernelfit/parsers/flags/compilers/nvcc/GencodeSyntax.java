package dev.kernelfit.parsers.flags.compilers.nvcc;

import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
import dev.kernelfit.parsers.flags.command.CommandLine;
import dev.kernelfit.parsers.flags.compilers.nvcc.NvccOptions.Gencode;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the value of {@code -gencode}: {@code arch=compute_80,code=[sm_80,compute_80]}. */
final class GencodeSyntax {
  private static final CharMatcher LIST_MARKS = CharMatcher.anyOf("[]\"'\\");

  private GencodeSyntax() {}

  static Optional<Gencode> read(Word value, List<FlagProblem> problems) {
    if (CharMatcher.is('[').countIn(value.text()) > CharMatcher.is(']').countIn(value.text())) {
      problems.add(NvccOptions.fatal(value, "Stray '[' character"));
      return Optional.empty();
    }
    Map<String, List<Word>> keywords = new HashMap<>();
    List<Word> current = new ArrayList<>();
    boolean inList = false;
    boolean quotesWereRemoved = false;
    for (Word piece : value.pieces(CharMatcher.is(','))) {
      Word bare = piece.trimmed(LIST_MARKS);
      if (bare.text().contains("=")) {
        Word keyword = bare.slice(0, bare.text().indexOf('='));
        Word first = CommandLine.valueOf(bare).trimmed(LIST_MARKS);
        current = new ArrayList<>(List.of(first));
        if (!define(keyword, current, keywords, problems)) {
          return Optional.empty();
        }
        inList = LIST_MARKS.matchesAnyOf(piece.text());
        quotesWereRemoved = first.span().start() > keyword.span().end() + 1;
      } else if (inList || quotesWereRemoved) {
        if (!inList && current.size() == 1) {
          problems.add(
              FlagProblem.warning(
                  value,
                  "A Unix shell removes these quotes, and nvcc then rejects the list; write"
                      + " code=[a,b] or escape them."));
        }
        current.add(bare);
      } else {
        problems.add(
            NvccOptions.fatal(
                piece, FlagProblem.quote(piece) + " is not in 'keyword=value' format"));
        return Optional.empty();
      }
    }
    return complete(value, keywords, problems);
  }

  private static boolean define(
      Word keyword,
      List<Word> values,
      Map<String, List<Word>> keywords,
      List<FlagProblem> problems) {
    String name = FlagProblem.quote(keyword);
    if (!keyword.text().equals("arch") && !keyword.text().equals("code")) {
      problems.add(
          NvccOptions.fatal(
              keyword, "Keyword " + name + " is not defined for option 'generate-code'"));
      return false;
    }
    if (keywords.putIfAbsent(keyword.text(), values) != null) {
      problems.add(NvccOptions.fatal(keyword, "redefinition of keyword " + name));
      return false;
    }
    return true;
  }

  private static Optional<Gencode> complete(
      Word value, Map<String, List<Word>> keywords, List<FlagProblem> problems) {
    List<Word> arch = keywords.get("arch");
    List<Word> codes = keywords.get("code");
    if (arch == null || codes == null) {
      String missing = arch == null ? "architecture" : "code";
      String option = FlagProblem.quote("--generate-code " + value);
      problems.add(NvccOptions.fatal(value, "Option " + option + ", missing " + missing));
      return Optional.empty();
    }
    if (arch.size() > 1) {
      String list = FlagProblem.quote(Joiner.on(',').join(arch));
      problems.add(NvccOptions.fatal(arch.get(1), "Unsupported gpu architecture " + list));
      return Optional.empty();
    }
    return Optional.of(new Gencode(arch.get(0), codes));
  }
}

package dev.kernelfit.parsers.flags.script;

import static dev.kernelfit.parsers.flags.script.GpuVocabulary.isCompiler;

import com.google.common.base.CharMatcher;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Drops text that quotes flags with which nothing is built, such as "Rebuild the application with
 * -gpu=cc86". A command's argument never starts such text, whatever it is called.
 */
enum MessageFilter {
  /** A message starts only where a program's name could stand. */
  BUILD_FILE,
  /** Anything may come before a message, and a tool's complaint may follow a command. */
  LOG;

  private static final Pattern COMPLAINT =
      Pattern.compile(
          "\\w{0,40}(?:[Ee]rror|[Ww]arning|ERROR|WARNING):|fatal:|Option:|[\\w+]{1,20}-(?:Error|Warning|Fatal)-.*");
  // These are also fine names for a file, a folder or a target of Make.
  private static final Pattern PRINTER_OR_INNER_TOOL =
      Pattern.compile(
          "fatal|Rebuild|[@({]?(?:echo|printf)|(?:[^=]*(?:bin|[)}])[/\\\\])?(?:ptxas|nvlink|cicc|cuobjdump|nvprune|fatbinary)");
  // Keywords, prompts, labels, time stamps and variables.
  private static final Pattern BEFORE_A_PROGRAM =
      Pattern.compile("RUN|COMMAND|then|do|else|sudo|time|\\P{Alpha}*|.*[:$#%)}\\]]|\\$.*|\\w+=.*");
  private static final Set<String> SEVERITIES = Set.of("fatal", "warning", "error");
  private static final Set<String> BACK_TO_PROSE = Set.of("built", "compiled", "Built", "Compiled");

  List<Word> apply(List<Word> line) {
    List<Word> kept = new ArrayList<>();
    boolean inMessage = false;
    boolean inCommand = false;
    boolean mayBeProgram = true;
    for (int i = 0; i < line.size(); i++) {
      Cancellation.stopIfInterrupted();
      String previous = i > 0 ? line.get(i - 1).text() : "";
      String word = line.get(i).text();
      String next = i + 1 < line.size() ? line.get(i + 1).text() : "";
      if (inMessage) {
        inMessage = !BACK_TO_PROSE.contains(word) && !(next.startsWith("-") && isCompiler(word));
      } else if (isComplaint(word, next)) {
        inMessage = !inCommand || (this == LOG && !previous.equals("-o"));
      } else if (!inCommand && (mayBeProgram || this == LOG)) {
        inMessage = PRINTER_OR_INNER_TOOL.matcher(word).matches() && !next.matches("[:+?]?=");
      } else {
        inMessage =
            word.equals("echo")
                && previous.equals("-E")
                && !isCompiler(line.get(0).text()); // cmake -E echo
      }
      if (!inMessage) {
        kept.add(line.get(i));
        inCommand |= isCompiler(word) || isOption(word);
        mayBeProgram = mayBeProgram && BEFORE_A_PROGRAM.matcher(word).matches();
      }
    }
    return kept;
  }

  private static boolean isComplaint(String word, String next) {
    return COMPLAINT.matcher(word).matches()
        || (word.equals("Rebuild") && next.matches("the|this|with"))
        || (SEVERITIES.contains(next.replace(":", "")) && isCompiler(word));
  }

  private static boolean isOption(String word) {
    return word.startsWith("-") && CharMatcher.is('-').negate().matchesAnyOf(word);
  }
}

package dev.kernelfit.parsers.flags.command;

import com.google.common.base.CharMatcher;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.flags.script.Lexer;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Word;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Replaces {@code --options-file a,b} and {@code @a} with the arguments in those files, and
 * remembers each file that it could not read. One instance serves one way through a text.
 */
public final class OptionsFileExpander {
  /** Begins the word that stands for one unread file, or several in a row. */
  static final String UNREAD = "$(options file ";

  private static final int MAX_NAME_CHARS = 76;
  // One unread file settles the answer; a few more help whoever corrects the text.
  private static final int MAX_UNREAD = 10;
  private static final int MAX_FILES_PER_COMMAND = 32;
  private static final int MAX_CHARS_IN_ALL = 4 << 20;
  // What follows these is a file's name or another tool's, as in Apple's -rpath @loader_path.
  private static final Set<String> TAKING_A_VALUE =
      Set.of("-o", "-I", "-L", "-Xlinker", "-Xcompiler", "-rpath", "-install_name");

  private final OptionsFiles files;
  private final List<FlagProblem> unread = new ArrayList<>();
  private final Set<String> open = new HashSet<>();
  private int filesOfCommand;
  private long chars;

  public OptionsFileExpander(OptionsFiles files) {
    this.files = files;
  }

  /** Returns an error or a warning for each of the first files that were not read. */
  public List<FlagProblem> unread() {
    return unread;
  }

  /** Returns one command's arguments with those of its files in their places. */
  public List<Word> expand(List<Word> arguments) {
    filesOfCommand = 0;
    List<Word> expanded = new ArrayList<>();
    addAll(arguments, expanded);
    return expanded;
  }

  private void addAll(List<Word> arguments, List<Word> expanded) {
    Deque<Word> pending = new ArrayDeque<>(arguments);
    String previous = "";
    while (!pending.isEmpty()) {
      Word word = pending.pop();
      if (OptionsFiles.isOption(word.text())) {
        boolean isJoined = word.text().contains("=") || pending.isEmpty();
        Word names = isJoined ? CommandLine.valueOf(word) : pending.pop();
        for (Word name : names.split(CharMatcher.is(','))) {
          addFile(name, /* isNvccs= */ true, expanded);
        }
      } else if (namesFile(word.text()) && !TAKING_A_VALUE.contains(previous)) {
        addFile(word.slice(1), /* isNvccs= */ false, expanded);
      } else {
        expanded.add(word);
      }
      previous = word.text();
    }
  }

  // @NAME@ is a template's variable. CMake writes a .modmap, which holds only the paths of C++
  // modules, during the build.
  private static boolean namesFile(String word) {
    return word.startsWith("@") && !word.endsWith("@") && !word.endsWith(".modmap");
  }

  private void addFile(Word name, boolean isNvccs, List<Word> expanded) {
    Cancellation.stopIfInterrupted();
    Optional<String> text =
        unread.size() < MAX_UNREAD ? readOrNote(name, isNvccs) : Optional.empty();
    if (text.isEmpty()) {
      if (expanded.isEmpty() || !expanded.get(expanded.size() - 1).text().startsWith(UNREAD)) {
        String standIn = UNREAD + name + ")";
        expanded.add(Word.of(standIn, 0, standIn.length()).placedAt(name));
      }
      return;
    }
    open.add(name.text());
    addAll(Lexer.words(text.get()).stream().map(word -> word.placedAt(name)).toList(), expanded);
    open.remove(name.text());
  }

  private Optional<String> readOrNote(Word name, boolean isNvccs) {
    try {
      return Optional.of(read(name.text()));
    } catch (InvalidInputException unreadable) {
      unread.add(problem(name, isNvccs, unreadable));
      return Optional.empty();
    }
  }

  private String read(String name) {
    if (open.contains(name)) {
      throw new InvalidInputException("it includes itself");
    }
    if (++filesOfCommand > MAX_FILES_PER_COMMAND) {
      throw new InvalidInputException(
          "the limit is " + MAX_FILES_PER_COMMAND + " options files for a command");
    }
    if (chars > MAX_CHARS_IN_ALL) {
      throw new InvalidInputException(
          "the options files before it hold more than "
              + (MAX_CHARS_IN_ALL >> 20)
              + " MiB, the limit");
    }
    String text = files.read(name);
    chars += text.length();
    return text;
  }

  private FlagProblem problem(Word name, boolean isNvccs, InvalidInputException unreadable) {
    // A long path is cut in front, since its end tells the files apart.
    String text = name.text();
    String quoted =
        FlagProblem.quote(
            text.length() > MAX_NAME_CHARS
                ? "..." + text.substring(text.length() - MAX_NAME_CHARS)
                : text);
    String why = "options file " + quoted + " was not read: " + unreadable.getMessage();
    if (!files.mustBeReadable() || name.isOpaque()) {
      return FlagProblem.undecided(name, "The targets are unknown, since " + why + ".");
    }
    return FlagProblem.error(
        name,
        isNvccs && unreadable.getCause() instanceof NoSuchFileException
            ? "nvcc fatal : Could not open options file " + quoted + ": no such file"
            : why);
  }
}

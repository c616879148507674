package dev.kernelfit.parsers.flags.script;

import dev.kernelfit.parsers.flags.source.Word;
import java.util.List;

/** A command, or a change to the variable {@code name}. A command's name is empty. */
record Statement(Kind kind, String name, List<Word> words) {
  enum Kind {
    COMMAND,
    SET,
    /** Sets a list of architectures for whatever is built next. */
    PASS_TO_BUILD,
    SET_IF_ABSENT,
    APPEND
  }

  static Statement command(List<Word> words) {
    return new Statement(Kind.COMMAND, "", words);
  }
}

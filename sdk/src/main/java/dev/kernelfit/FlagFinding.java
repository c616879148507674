package dev.kernelfit;

import dev.kernelfit.parsers.flags.source.FlagProblem;
import java.util.List;

/** Something wrong with build settings, whatever GPU they are meant for. Immutable. */
public final class FlagFinding {
  private final FlagProblem problem;
  private final String source;

  FlagFinding(FlagProblem problem, String source) {
    this.problem = problem;
    this.source = source;
  }

  /** Returns true if the compiler would stop, and false for a warning. */
  public boolean isError() {
    return problem.isError();
  }

  /**
   * Returns true if nothing is known to be wrong here, but the text does not tell what is built:
   * kernelfit cannot follow it, or it asks for the GPU of the machine that builds.
   */
  public boolean isUndecided() {
    return problem.isUndecided();
  }

  /** Returns the text at fault. It is empty where something is missing. */
  public TextRange range() {
    return TextRange.of(problem.word().span());
  }

  /** Returns one line for people. Later releases may reword it. */
  public String message() {
    return problem.message();
  }

  /** Returns the edits that correct it, or none if what was meant is not clear. */
  public List<TextEdit> edits() {
    return problem.edits(source).stream().map(TextEdit::of).toList();
  }

  /** Returns the {@link #message}. */
  @Override
  public String toString() {
    return problem.message();
  }
}

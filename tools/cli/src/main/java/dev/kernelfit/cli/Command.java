package dev.kernelfit.cli;

import java.io.IOException;
import picocli.CommandLine.Model.CommandSpec;

/** One subcommand. */
interface Command {
  /** Gives the help and the options. */
  void describe(CommandSpec spec);

  /**
   * Does the work. The exit status follows from what it reports to {@code output}. Bad usage is
   * refused before any file is scanned.
   *
   * @throws IllegalArgumentException for bad usage, with a message for the user
   */
  void run(Arguments arguments, Inputs inputs, Output output) throws IOException;
}

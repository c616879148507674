package dev.kernelfit.cli;

import dev.kernelfit.gate.Status;
import dev.kernelfit.lsp.LanguageServers;
import dev.kernelfit.lsp.ServerOptions;
import java.io.InputStream;
import java.io.OutputStream;
import picocli.CommandLine.Model.CommandSpec;

/** {@code kernelfit lsp}: the language server. */
final class LspCommand implements Command {
  private final InputStream in;
  private final OutputStream out;

  LspCommand(InputStream in, OutputStream out) {
    this.in = in;
    this.out = out;
  }

  @Override
  public void describe(CommandSpec spec) {
    spec.addOption(Arguments.deviceOption("1", "Default: the workspace's kernelfit-fleet.txt."))
        .addOption(
            Arguments.toolkitOption("The CUDA toolkit. Default: each that accepts the settings."))
        .addOption(Arguments.defineOption())
        .addOption(Arguments.toggle("--stdio", "Has no effect. Some editors add it."));
    spec.usageMessage()
        .description("Check build files in an editor, as a language server.")
        .footer("%nThe editor starts it, and talks to it on standard input and output.");
  }

  @Override
  public void run(Arguments arguments, Inputs inputs, Output output) {
    // LSP4J logs a malformed message with a stack trace. Its one line says it all.
    System.setProperty("java.util.logging.SimpleFormatter.format", "kernelfit: %5$s%n");
    ServerOptions options =
        new ServerOptions(arguments.values("--device"), arguments.flagOptions());
    output.report(LanguageServers.serve(in, out, options) ? Status.PASSED : Status.FAILED);
  }
}

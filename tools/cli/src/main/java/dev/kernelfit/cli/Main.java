package dev.kernelfit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.gate.Status;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Starts the kernelfit command. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    // Both spare picocli a search for classes that no option here uses.
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    // Java would not give a proxy the password that HTTPS_PROXY has for it.
    System.setProperty("jdk.http.auth.tunneling.disabledSchemes", "");
    // System.out would swallow a failed write.
    System.exit(run(System.in, new FileOutputStream(FileDescriptor.out), System.err, args));
  }

  static int run(InputStream in, OutputStream stdout, OutputStream stderr, String... args) {
    PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(stdout, UTF_8)));
    PrintWriter err = new PrintWriter(new BufferedWriter(new OutputStreamWriter(stderr, UTF_8)));
    Output output = new Output(out, err, List.of(args).contains("--json"));
    try {
      Map<String, Command> commands = commands(in, stdout);
      // Describing the other commands would take a fifth of a small check's time.
      Command named = args.length == 0 ? null : commands.get(args[0]);
      CommandLine line =
          commandLine(named == null ? commands : Map.of(args[0], named)).setOut(out).setErr(err);
      ParseResult parsed = line.parseArgs(args);
      if (CommandLine.printHelpIfRequested(parsed)) {
        output.report(Status.PASSED);
      } else if (parsed.hasSubcommand()) {
        Command command = (Command) parsed.subcommand().commandSpec().userObject();
        Arguments arguments = new Arguments(parsed.subcommand());
        if (arguments.readsOfStandardInput() > 1) {
          throw new InvalidInputException(Inputs.READ_ONCE);
        }
        command.run(arguments, new Inputs(in, arguments, output), output);
      } else {
        line.usage(err);
        output.report(Status.BAD_INPUT);
      }
    } catch (ParameterException e) {
      String name = e.getCommandLine().getCommandSpec().qualifiedName();
      output.badUsage(e.getMessage() + " (see " + name + " --help)");
    } catch (IllegalArgumentException | IOException e) {
      output.badUsage(String.valueOf(e.getMessage()));
    } catch (RuntimeException | OutOfMemoryError e) {
      // Left to the JVM this would be status 1, which means that something does not load.
      output.badUsage("internal error: " + e);
    }
    return output.finish().exitCode();
  }

  static Map<String, Command> commands(InputStream in, OutputStream stdout) {
    Map<String, Command> commands = new LinkedHashMap<>();
    commands.put("check", new CheckCommand());
    commands.put("matrix", new MatrixCommand());
    commands.put("diff", new DiffCommand());
    commands.put("newest", new NewestCommand());
    commands.put("inspect", new InspectCommand());
    commands.put("devices", new DevicesCommand());
    commands.put("plan", new PlanCommand());
    commands.put("explain", new ExplainCommand());
    commands.put("lsp", new LspCommand(in, stdout));
    return commands;
  }

  /** The model is built by calls, as reading it from annotations doubles the start-up time. */
  static CommandLine commandLine(Map<String, Command> commands) {
    String version = Main.class.getPackage().getImplementationVersion();
    CommandSpec root =
        CommandSpec.create()
            .name("kernelfit")
            .version("kernelfit " + Objects.requireNonNullElse(version, "(unpackaged)"))
            .addOption(help())
            .addOption(
                OptionSpec.builder("-V", "--version")
                    .versionHelp(true)
                    .description("Print the version.")
                    .build());
    root.usageMessage()
        .description(
            "Says whether a GPU binary loads on a device, and if not, why and what fixes it.")
        .footer(
            "%nExample:",
            "  kernelfit check libmodel.so --device \"Tesla T4@535.104.05\"",
            "%nExit status: 0 all load, 1 something does not, 2 bad usage or input, 3 unknown.");
    for (Map.Entry<String, Command> named : commands.entrySet()) {
      Command command = named.getValue();
      CommandSpec spec = CommandSpec.wrapWithoutInspection(command).name(named.getKey());
      spec.usageMessage().width(100).sortOptions(false).abbreviateSynopsis(true);
      command.describe(spec);
      if (!(command instanceof DevicesCommand || command instanceof LspCommand)) {
        Inputs.describe(spec);
      }
      spec.addOption(Arguments.toggle("--json", "Print one JSON object per line."))
          .addOption(help());
      root.addSubcommand(spec.name(), spec);
    }
    return new CommandLine(root)
        .setExpandAtFiles(false)
        .setPosixClusteredShortOptionsAllowed(false);
  }

  private static OptionSpec help() {
    return OptionSpec.builder("-h", "--help")
        .usageHelp(true)
        .description("Print this help.")
        .build();
  }
}

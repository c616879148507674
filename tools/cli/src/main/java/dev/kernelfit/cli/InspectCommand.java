package dev.kernelfit.cli;

import static dev.kernelfit.core.Unread.Kind.BAD_INPUT;

import dev.kernelfit.Inventories;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.gate.Status;
import dev.kernelfit.reports.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;

/** {@code kernelfit inspect}: what a binary holds. */
final class InspectCommand implements Command {
  @Override
  public void describe(CommandSpec spec) {
    spec.addPositional(Arguments.files("0..*", "Anything that check reads. - is standard input."))
        .addOption(Arguments.flagsOption())
        .addOption(Arguments.buildOption())
        .addOption(Arguments.defineOption())
        .addOption(
            Arguments.toolkitOption(
                "The CUDA toolkit for flags or a build file. Default: the newest that accepts them."))
        .addOption(Arguments.toggle("--kernels", "List each container with its kernels. Slower."))
        .addOption(
            Arguments.single(
                "--save",
                "FILE",
                "Also save an inventory, which every command takes in place of these files."));
    spec.usageMessage().description("Show the targets of binaries, and the bytes that each costs.");
  }

  @Override
  public void run(Arguments arguments, Inputs inputs, Output output) throws IOException {
    Subjects subjects = Subjects.of(arguments, inputs, output);
    Optional<Path> target = arguments.value("--save").map(Inputs::outputPath);
    if (target.isPresent()) {
      refuseToReplaceBinaries(target.get());
    }
    List<Inventory> inventories = subjects.scan(inputs);
    for (Inventory inventory : inventories) {
      print(inventory, arguments, output);
    }
    target.ifPresent(file -> save(inventories, file, output));
  }

  /** "inspect --save a.so b.so" is a slip, which must not cost a.so. */
  private static void refuseToReplaceBinaries(Path file) throws IOException {
    if (Files.isRegularFile(file)) {
      Inventory present = Inventories.scan(file);
      if (present.name().equals(file.toString()) && !present.binaries().isEmpty()) {
        throw new InvalidInputException(
            file
                + ": holds binaries, and --save would replace it; give the inventory another name");
      }
    }
  }

  /** An input that could not be read at all must not replace a sound inventory. */
  private static void save(List<Inventory> inventories, Path file, Output output) {
    try {
      for (Inventory input : inventories) {
        if (input.binaries().isEmpty()
            && input.unread().stream()
                .anyMatch(it -> it.kind() == BAD_INPUT && it.name().equals(input.name()))) {
          throw new InvalidInputException(input.name() + " was not read");
        }
      }
      Inventories.save(inventories, file);
    } catch (IOException | InvalidInputException e) {
      output.report(Status.BAD_INPUT);
      output.warning(file + ": the inventory is not saved: " + Inputs.reason(e));
    }
  }

  private static void print(Inventory inventory, Arguments arguments, Output output)
      throws IOException {
    inventory.unread().forEach(file -> output.report(Output.statusOf(file)));
    Report report = Report.of(inventory);
    output.print(arguments.has("--kernels") ? report.verbose() : report);
  }
}

package dev.kernelfit.parsers.flags;

import com.google.common.base.CharMatcher;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Unread;
import dev.kernelfit.parsers.flags.command.OptionsFiles;
import dev.kernelfit.parsers.text.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;

/** Reads a {@code compile_commands.json}. */
public final class CompileDatabase {
  private CompileDatabase() {}

  /**
   * Lists a binary for each source that is or may be compiled for a GPU, and a bad input for each
   * entry that its compiler would refuse. With neither, one binary without GPU code stands for the
   * file.
   *
   * @throws InvalidInputException if it is no list of commands
   */
  public static Inventory read(Path file, String name, Optional<Toolkit> toolkit)
      throws IOException {
    return read(TextFiles.read(file), file, name, toolkit);
  }

  /** Reads a stream as a file in the working folder, and leaves it open. */
  public static Inventory read(InputStream in, String name, Optional<Toolkit> toolkit)
      throws IOException {
    return read(TextFiles.read(in, name), Path.of(""), name, toolkit);
  }

  private static Inventory read(String text, Path file, String name, Optional<Toolkit> toolkit)
      throws IOException {
    Inventory.Builder inventory = Inventory.builder(name);
    CommandReader commands = new CommandReader(toolkit);
    CompileCommand.forEach(
        new StringReader(text),
        name,
        entry -> {
          Location source =
              Location.of(name).member(CharMatcher.is('/').trimLeadingFrom(entry.file()));
          try {
            commands
                .read(entry, () -> optionsFiles(file, entry))
                .ifPresent(
                    binary -> inventory.addBinaries(binary.toBuilder().location(source).build()));
          } catch (InvalidInputException refused) {
            inventory.addUnread(
                Unread.of(source, Unread.Kind.BAD_INPUT, String.valueOf(refused.getMessage())));
          }
        });
    Inventory found = inventory.build();
    return found.binaries().isEmpty() && found.unread().isEmpty()
        ? Inventory.of(GpuBinary.builder(Location.of(name)).build())
        : found;
  }

  // The database may have been copied away from its build folder, even to another system.
  private static OptionsFiles optionsFiles(Path file, CompileCommand entry) {
    try {
      return OptionsFiles.ifPresent(file.resolveSibling("").resolve(entry.directory()));
    } catch (InvalidPathException foreign) {
      return OptionsFiles.NONE;
    }
  }
}

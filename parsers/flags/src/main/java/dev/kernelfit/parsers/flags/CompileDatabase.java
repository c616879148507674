package dev.kernelfit.parsers.flags;

import com.google.common.base.CharMatcher;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.command.OptionsFiles;
import dev.kernelfit.parsers.text.TextFiles;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What the commands of a {@code compile_commands.json} build.
 *
 * @param binaries one for each source that is or may be compiled for a GPU
 * @param hasGpuSources false if there are only host commands, for which one empty binary stands
 */
public record CompileDatabase(
    List<GpuBinary> binaries, List<Rejected> rejected, boolean hasGpuSources) {
  /** An entry that its compiler would refuse, or that is past a limit. */
  public record Rejected(String name, String complaint) {}

  /** Reads the file, or throws {@link InvalidInputException} if it is no list of commands. */
  public static CompileDatabase read(Path file, Optional<Toolkit> toolkit) throws IOException {
    List<GpuBinary> binaries = new ArrayList<>();
    List<Rejected> rejected = new ArrayList<>();
    CommandReader commands = new CommandReader(toolkit);
    CompileCommand.forEach(
        new StringReader(TextFiles.read(file)),
        file.toString(),
        entry -> {
          Location name =
              Location.of(file.toString())
                  .member(CharMatcher.is('/').trimLeadingFrom(entry.file()));
          try {
            commands
                .read(entry, () -> optionsFiles(file, entry))
                .ifPresent(binary -> binaries.add(binary.toBuilder().location(name).build()));
          } catch (InvalidInputException refused) {
            rejected.add(new Rejected(name.toString(), String.valueOf(refused.getMessage())));
          }
        });
    return binaries.isEmpty() && rejected.isEmpty()
        ? new CompileDatabase(
            List.of(GpuBinary.builder(Location.of(file.toString())).build()), rejected, false)
        : new CompileDatabase(binaries, rejected, true);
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

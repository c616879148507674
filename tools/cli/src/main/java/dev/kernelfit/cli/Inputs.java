package dev.kernelfit.cli;

import dev.kernelfit.Failures;
import dev.kernelfit.FlagOptions;
import dev.kernelfit.Flags;
import dev.kernelfit.Fleets;
import dev.kernelfit.Inventories;
import dev.kernelfit.ScanCache;
import dev.kernelfit.ScanOptions;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Unread;
import dev.kernelfit.remote.Remote;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;

/** Opens what the arguments name. A bad one is noted and left out, so that the rest go on. */
final class Inputs {
  static final String STANDARD_INPUT = "-";
  static final String READ_ONCE = "standard input can be read only once";

  private final InputStream in;
  private final Arguments arguments;
  private final Output output;
  private final InputFiles files = new InputFiles();
  private boolean inTaken;
  private Optional<Fleet> machines = Optional.empty();

  Inputs(InputStream in, Arguments arguments, Output output) {
    this.arguments = arguments;
    this.in = in;
    this.output = output;
  }

  /** Adds the options of every command that scans. */
  static void describe(CommandSpec spec) {
    spec.addOption(
            Arguments.single(
                "--index-url", "URL", "The index for pip: names. Default: PIP_INDEX_URL, or PyPI."))
        .addOption(Arguments.toggle("--no-cache", "Neither use nor fill the cache of scans."));
  }

  ScanOptions cached(ScanOptions options) {
    return arguments.has("--no-cache") ? options : options.withCache(ScanCache.ofUser());
  }

  /** Fetches only for the fleet that was read before, if any. */
  Remote remote() {
    Remote remote = machines.map(Remote.ofUser()::forFleet).orElseGet(Remote::ofUser);
    return arguments.value("--index-url").map(remote::withIndexUrl).orElse(remote);
  }

  InputFiles files() {
    return files;
  }

  /** Reads any input. Only a saved inventory may give several. */
  List<Inventory> scanAll(String file, ScanOptions given) throws InterruptedIOException {
    try (Progress progress = new Progress(output)) {
      ScanOptions options = cached(given).withName(file).withProgress(progress);
      if (Remote.isName(file)) {
        return remote().scanAll(file, options);
      }
      return file.equals(STANDARD_INPUT)
          ? Inventories.scanAll(takeStandardInput(), options)
          : Inventories.scanAll(path(file), options);
    } catch (InvalidInputException e) {
      return List.of(Inventory.of(bad(file, e)));
    }
  }

  /** Like {@link #scanAll}, for a command whose own report does not say what was not read. */
  List<Inventory> scanAndComplain(String file, ScanOptions options) throws InterruptedIOException {
    List<Inventory> inventories = scanAll(file, options);
    inventories.stream()
        .flatMap(it -> it.unread().stream())
        .filter(it -> it.kind() != Unread.Kind.HARMLESS)
        .forEach(it -> output.unread("binary", it));
    return inventories;
  }

  Inventory flags(String flags, FlagOptions options) {
    try {
      String text =
          flags.equals(STANDARD_INPUT) ? Failures.readText(takeStandardInput(), flags) : flags;
      return Inventory.of(Flags.parse(text, options).binary());
    } catch (IOException | InvalidInputException e) {
      return Inventory.of(bad(flags, e));
    }
  }

  /** Returns what {@code explain} needs of a log. */
  Optional<String> log(String file) {
    try {
      if (file.equals(STANDARD_INPUT)) {
        return Optional.of(Failures.readExcerpt(takeStandardInput(), file));
      }
      try (InputStream stream = Files.newInputStream(path(file))) {
        return Optional.of(Failures.readExcerpt(stream, file));
      }
    } catch (IOException | InvalidInputException e) {
      output.unread("file", bad(file, e));
      return Optional.empty();
    }
  }

  /** Reads values of {@code --device}, and prints their warnings. */
  Fleet fleet(List<String> devices) {
    // Resolved together, a/smi.txt and b/smi.txt get different names.
    Fleet fleet =
        devices.contains(STANDARD_INPUT)
            ? Fleet.join(devices.stream().map(this::fleet).toList())
            : Fleets.resolve(devices, Path.of(""));
    machines = Optional.of(fleet);
    fleet.warnings().forEach(output::warning);
    files.add(fleet);
    return fleet;
  }

  private Fleet fleet(String argument) {
    try {
      return argument.equals(STANDARD_INPUT)
          ? Fleets.read(takeStandardInput(), argument)
          : Fleets.resolve(List.of(argument), Path.of(""));
    } catch (InvalidInputException e) {
      return Fleet.builder().addUnread(bad(argument, e)).build();
    }
  }

  /** Returns the fleet that {@code --device} names, or else this machine, which needs a GPU. */
  Fleet fleetOrThisMachine(Arguments arguments) {
    if (arguments.has("--device")) {
      return fleet(arguments.values("--device"));
    }
    Fleet local = Fleets.local();
    machines = Optional.of(local);
    local.warnings().forEach(output::warning);
    if (local.devices().isEmpty()) {
      throw new InvalidInputException(
          local.machines().stream()
                  .flatMap(machine -> machine.failures().stream())
                  .map(Machine.Failure::explanation)
                  .findFirst()
                  .orElse("This machine has no GPU.")
              + " Name a GPU with --device, such as --device \"Tesla T4\".");
    }
    return local;
  }

  /** Returns the GPUs, for a command to which a machine without them is a bad input. */
  List<Device> devicesAndComplain(Fleet fleet) {
    fleet.unread().forEach(record -> output.unread("device", record));
    for (Machine machine : fleet.machines()) {
      String name = machine.name().orElse("this machine");
      for (Machine.Failure failure : machine.failures()) {
        output.unread(
            "device", Unread.of(Location.of(name), Unread.Kind.BAD_INPUT, failure.explanation()));
      }
    }
    return fleet.devices();
  }

  static Path path(String file) {
    if (file.isEmpty()) {
      throw new InvalidInputException("a file name is empty");
    }
    try {
      return Path.of(file);
    } catch (InvalidPathException e) {
      throw new InvalidInputException(
          file
              + ": is no file name on this system; one beyond ASCII needs a UTF-8 locale, such as LC_ALL=C.UTF-8",
          e);
    }
  }

  /** Returns the path of a file to write, unless a folder or another file is in its way. */
  static Path outputPath(String name) {
    Path file = path(name);
    if (Files.isDirectory(file)) {
      throw new InvalidInputException(name + ": cannot be written, as it is a folder");
    }
    for (Path folder = file.getParent(); folder != null; folder = folder.getParent()) {
      if (Files.isRegularFile(folder)) {
        throw new InvalidInputException(
            name + ": cannot be written, as " + folder + " is no folder");
      }
    }
    return file;
  }

  /** Returns what went wrong. Of a missing file, the JDK's message has the name alone. */
  static String reason(Exception e) {
    if (e instanceof NoSuchFileException) {
      return "no such file";
    }
    return e instanceof AccessDeniedException
        ? "permission denied"
        : String.valueOf(e.getMessage());
  }

  private static Unread bad(String name, Exception e) {
    String reason = reason(e);
    return Unread.of(
        Location.of(name),
        Unread.Kind.BAD_INPUT,
        reason.startsWith(name + ": ") ? reason.substring(name.length() + 2) : reason);
  }

  private InputStream takeStandardInput() {
    if (inTaken) {
      throw new InvalidInputException(READ_ONCE);
    }
    inTaken = true;
    return in;
  }
}

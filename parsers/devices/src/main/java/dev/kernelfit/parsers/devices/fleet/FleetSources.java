package dev.kernelfit.parsers.devices.fleet;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.names.CloudInstance;
import dev.kernelfit.core.names.GpuCatalog;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.devices.names.DeviceDescriptions;
import dev.kernelfit.parsers.devices.reports.DeviceReports;
import dev.kernelfit.parsers.devices.reports.Reading;
import dev.kernelfit.parsers.text.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads what a user gives as a device: a file, a folder, a stream or a description. */
public final class FleetSources {
  private static final Pattern ENDING = Pattern.compile("(?i)[^@\\[]*\\.[a-z]{2,5}");
  private static final Pattern FOLDERS = Pattern.compile("[^@\\[]*[/\\\\](?! ).*");

  interface Source {
    Reading read() throws IOException;
  }

  private FleetSources() {}

  /** Reads every argument, and lists those that are bad as unread. */
  public static Fleet resolveAll(List<String> arguments, Path folder) {
    Multiset<String> fileNames =
        ImmutableMultiset.copyOf(
            arguments.stream().distinct().map(FleetSources::fileName).toList());
    Fleet.Builder all = Fleet.builder();
    Origin origin = new Origin(Optional.of(folder), List.of(), all::addFiles);
    for (String argument : arguments) {
      // a/smi.txt and b/smi.txt are told apart by their folders.
      String machine = fileNames.count(fileName(argument)) > 1 ? argument : fileName(argument);
      boolean isFile = isFile(argument, folder);
      Fleet fleet = orUnread(argument, () -> resolve(argument, origin, Optional.of(machine)));
      all.from(isFile ? labelled(fleet, argument) : fleet);
    }
    return all.build();
  }

  /** Reads a stream, and lists it as unread if it is bad. */
  public static Fleet readOrUnread(InputStream in, String name) {
    return labelled(
        orUnread(
            name, () -> read(TextFiles.open(in), name, Optional.of(fileName(name)), Origin.NONE)),
        name);
  }

  /** Reads a text as if it were the content of this file, and lists it as unread if it is bad. */
  public static Fleet readOrUnread(CharSequence text, Path file) {
    String name = file.toString();
    Reader reader = new StringReader(CharMatcher.is('\ufeff').trimLeadingFrom(text));
    return labelled(
        orUnread(
            name, () -> read(reader, name, Optional.of(fileName(name)), Origin.NONE.enter(file))),
        name);
  }

  /**
   * Reads the file of this name, or else a description.
   *
   * @throws InvalidInputException if it is neither
   */
  public static Reading resolve(String argument, Path folder) throws IOException {
    return resolve(argument, Origin.of(folder), Optional.empty());
  }

  static Reading resolve(String argument, Origin origin, Optional<String> machine)
      throws IOException {
    Optional<Path> file = origin.existing(argument);
    if (file.isPresent() && !Files.isDirectory(file.get())) {
      return readFile(file.get(), argument, machine, origin);
    }
    // A folder may happen to be called T4.
    if (file.isPresent()
        && (!DeviceDescriptions.namesGpu(argument) || FOLDERS.matcher(argument).matches())) {
      return ReportFolder.read(file.get(), argument, origin);
    }
    if (isMeantAsFile(argument)) {
      throw new InvalidInputException(
          argument
              + (origin.folder().isPresent()
                  ? ": no such file"
                  : ": a text that is no file cannot name files"));
    }
    return new Reading(withConflicts(Fleet.of(List.of(DeviceDescriptions.parse(argument)))));
  }

  /**
   * Reads a fleet file or a report.
   *
   * @throws InvalidInputException if it is neither
   */
  public static Reading read(Path file) throws IOException {
    return readFile(file, file.toString(), Optional.empty(), Origin.NONE);
  }

  static Reading readFile(Path file, String name, Optional<String> machine, Origin origin)
      throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return read(TextFiles.open(in), name, machine, origin.enter(file));
    }
  }

  /**
   * Reads a fleet file or a report.
   *
   * @throws InvalidInputException if it is neither
   */
  public static Reading read(InputStream in, String name) throws IOException {
    return read(TextFiles.open(in), name, Optional.empty(), Origin.NONE);
  }

  /**
   * Reads a fleet file or a report.
   *
   * @throws InvalidInputException if it is neither
   */
  public static Reading read(CharSequence text, String name) {
    try {
      return read(new StringReader(text.toString()), name, Optional.empty(), Origin.NONE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Reading read(Reader text, String name, Optional<String> machine, Origin origin)
      throws IOException {
    try {
      return new FleetReader(name, machine, origin).read(text);
    } catch (InvalidInputException e) {
      throw new InvalidInputException(name + ": " + e.getMessage(), e);
    }
  }

  /** Returns the GPUs in a text that may be about something else. Never refuses the text. */
  public static List<Device> devicesIn(String text) {
    try {
      // Taking out records copies the text, which may be a long log.
      Optional<Reading> reading =
          text.contains("\"architectures\"")
              ? Optional.of(read(text, ""))
              : DeviceReports.find(text);
      return reading.map(it -> it.fleet().devices()).orElse(List.of());
    } catch (InvalidInputException unusable) {
      return List.of();
    }
  }

  /**
   * Warns of a CUDA version that is not the driver's own. Jetson's branches, and those before CUDA
   * 11, may span several.
   */
  static Fleet withConflicts(Fleet fleet) {
    Set<String> warnings = new LinkedHashSet<>(fleet.warnings());
    for (Device gpu : fleet.devices()) {
      Optional<DriverVersion> driver =
          gpu.driver().filter(it -> it.isKnown() && it.cuda().major() >= 11);
      boolean isJetson =
          gpu.architectures().stream()
              .anyMatch(it -> it instanceof ComputeCapability chip && chip.isTegra());
      int order = driver.flatMap(it -> gpu.cuda().map(cuda -> cuda.compareTo(it.cuda()))).orElse(0);
      if (!isJetson && (order < 0 || (order > 0 && gpu.forwardCompatibility().isEmpty()))) {
        warnings.add(
            "driver %s is for CUDA %s, which conflicts with the CUDA %s given for it%s"
                .formatted(
                    driver.orElseThrow(),
                    driver.get().cuda(),
                    gpu.cuda().orElseThrow(),
                    order < 0
                        ? "; correct one of them"
                        : ", unless a forward-compatibility package is in use"));
      }
    }
    return fleet.toBuilder().warnings(warnings).build();
  }

  /** A mistyped "logs/gfx90a.txt" must not pass for a GPU's name. */
  private static boolean isMeantAsFile(String argument) {
    return (ENDING.matcher(argument).matches()
            && !CloudInstance.looksLikeOne(argument)
            && CloudInstance.nearest(argument).isEmpty())
        || (FOLDERS.matcher(argument).matches() && !namesProducts(argument));
  }

  /** A driver calls products that it cannot tell apart "MI250X/MI250". */
  private static boolean namesProducts(String argument) {
    return Splitter.on('/')
        .splitToStream(argument)
        .allMatch(name -> GpuCatalog.find(name).isPresent());
  }

  static Fleet orUnread(String name, Source source) {
    String reason;
    try {
      return source.read().fleet();
    } catch (AccessDeniedException e) {
      reason = "permission denied";
    } catch (InvalidInputException | IOException e) {
      Cancellation.stopIfInterrupted();
      reason = String.valueOf(e.getMessage());
    }
    return Fleet.builder().addUnread(badInput(name, reason)).build();
  }

  /** Returns a bad input, from a message that may start with its name. */
  static Unread badInput(String name, String message) {
    String reason =
        message.startsWith(name + ": ") ? message.substring(name.length() + 2) : message;
    return Unread.of(Location.of(name), Unread.Kind.BAD_INPUT, reason);
  }

  static Unread badLine(String name, int line, String why) {
    return badInput(name, "line " + line + ": " + why).atLine(line);
  }

  static Fleet labelled(Fleet fleet, String file) {
    Fleet.Builder labelled = Fleet.builder().unread(fleet.unread());
    for (Machine machine : fleet.machines()) {
      labelled.addMachines(machine.toBuilder().file(file).build());
    }
    fleet.warnings().forEach(warning -> labelled.addWarnings(file + ": " + warning));
    return labelled.build();
  }

  static String fileName(String path) {
    return Location.parse(path).fileName();
  }

  private static boolean isFile(String argument, Path folder) {
    return Origin.of(folder)
        .existing(argument)
        .filter(path -> !Files.isDirectory(path))
        .isPresent();
  }
}

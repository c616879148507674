package dev.kernelfit.parsers.devices.fleet;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.names.GpuCatalog;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.devices.names.DeviceDescriptions;
import dev.kernelfit.parsers.devices.reports.DeviceReports;
import dev.kernelfit.parsers.devices.reports.Reading;
import dev.kernelfit.parsers.text.Garbling;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ToolRun;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the fleet file that people write: on each line "[NAME: ]DEVICE", with "#" comments. */
final class PlainFleet {
  // The space tells a name from the colon of gfx90a:xnack- and of a Windows path.
  private static final Pattern NAMED = Pattern.compile("([^:@]{1,253}?) ?:(?: (.*))?");
  private static final Pattern COMMENT = Pattern.compile("(?:^|\\s)#.*");
  private static final Pattern DETAIL =
      Pattern.compile(
          "(?i)[^@|=]+(?:@[\\w. -]+)*@ ?(?:r?\\d{3}[\\d.]*|(?:cuda|rocm) ?[\\d.]+) ?(?:@.*)?");
  private static final CharMatcher BLANK = CharMatcher.anyOf(" \t");
  private static final CharMatcher PUNCTUATION = CharMatcher.anyOf("([,|=<\"");
  private static final int LINES_TO_GIVE_UP = 20;

  private static final Pattern DRIVER = Pattern.compile("[^@]+@r?\\d{3}(?:\\.\\d+){0,2}(?:@.*)?");
  // Tells the name of a machine from that of a report's field.
  private static final Pattern HOST =
      Pattern.compile(
          "(?!.*(?:gpu|device|name|model|card|accelerator|arch|target|type|product|home|path|dir)s?$)[a-z0-9][a-z0-9.-]*");
  private static final Pattern MODEL = Pattern.compile("(?i)(?=.*\\d)[a-z].*");

  /** A text's own lines, and those of the reports in it. Both keep the numbers of the lines. */
  record Parts(String devices, String others) {}

  private record Entry(int line, Optional<String> machine, String value) {}

  private final String name;
  private final Origin origin;
  private final Map<String, Boolean> understood = new HashMap<>();

  PlainFleet(String name, Origin origin) {
    this.name = name;
    this.origin = origin;
  }

  /**
   * Returns whether a text is one. A list of names is also nvidia-smi's CSV, and "NAME: " also the
   * label of pdsh, so a report wins if it leaves no line's GPU out.
   */
  boolean isOne(String text, Optional<Reading> report) {
    boolean isCalledOne = isCalledOne();
    int good = 0;
    List<Entry> bad = new ArrayList<>();
    for (Entry entry : (Iterable<Entry>) entries(text)::iterator) {
      if (isDetailed(entry) || (isTerse(entry) && isUnderstood(entry.value()))) {
        good++;
      } else if (bad.add(entry) && bad.size() > good + LINES_TO_GIVE_UP) {
        return false;
      }
    }
    if (report.isEmpty()) {
      return (good > 0 && 3 * good >= bad.size()) || (isCalledOne && !text.isBlank());
    }
    if (good == 0 || good < bad.size() || (!bad.isEmpty() && reportsFault(report.get()))) {
      return false;
    }
    long mistyped =
        bad.stream()
            .limit(LINES_TO_GIVE_UP)
            .filter(it -> isCalledOne || !GpuCatalog.nearest(it.value()).isEmpty())
            .count();
    List<Device> reported = report.get().fleet().devices();
    // A report may be quoted with "#", so its parsers also read a line that is commented out.
    boolean differsByComments =
        bad.isEmpty()
            && text.contains("#")
            && !entries(text)
                .map(Entry::value)
                .toList()
                .equals(reported.stream().map(Device::name).toList());
    return differsByComments
        || good + mistyped > reported.size()
        || entries(text).anyMatch(PlainFleet::isDetailed)
        || (isCalledOne && bad.isEmpty());
  }

  /** Returns whether a text has a report beside the lines that are devices. */
  boolean holdsReport(String text) {
    String others =
        split(text, entry -> isDetailed(entry) || (isTerse(entry) && isUnderstood(entry.value())))
            .others();
    return !others.isBlank()
        && DeviceReports.find(others.replaceAll("(?m)^\\s*+#.*", ""))
            .filter(it -> !it.fleet().devices().isEmpty())
            .isPresent();
  }

  /** Takes the lines of a plain fleet file out of a text in which these machines were reported. */
  Parts split(String text, Fleet reported) {
    Set<String> names = new HashSet<>();
    reported.machines().forEach(machine -> machine.name().ifPresent(names::add));
    Set<Architecture> architectures = new HashSet<>();
    reported.devices().forEach(device -> architectures.addAll(device.architectures()));
    boolean isWhole =
        !architectures.isEmpty()
            && reported.machines().stream().allMatch(it -> it.failures().isEmpty());
    return split(
        text,
        entry -> {
          String value = entry.value();
          if (isDetailed(entry) && isTerse(entry)) {
            return DRIVER.matcher(value).matches() || DeviceDescriptions.namesGpu(value);
          }
          if (!isTerse(entry)
              || !MODEL.matcher(value).matches()
              || !entry.machine().stream().allMatch(HOST.asMatchPredicate())
              || !DeviceDescriptions.namesGpu(value)) {
            return false;
          }
          // Without a machine's name, it may be a report's own line, or its title.
          return entry
              .machine()
              .map(it -> !names.contains(it))
              .orElseGet(
                  () ->
                      isWhole
                          && resolve(value).devices().stream()
                              .anyMatch(
                                  it ->
                                      !it.architectures().isEmpty()
                                          && Collections.disjoint(
                                              architectures, it.architectures())));
        });
  }

  private static Parts split(String text, Predicate<Entry> isDevice) {
    StringBuilder devices = new StringBuilder();
    StringBuilder others = new StringBuilder();
    for (String line : Splitter.onPattern("\r\n?|\n").split(text)) {
      boolean isTaken =
          line.length() < 400
              && !line.startsWith(" ")
              && !line.startsWith("\t")
              && entry(line, 0).filter(isDevice).isPresent();
      devices.append(isTaken ? line : "").append('\n');
      others.append(isTaken ? "" : line).append('\n');
    }
    return new Parts(devices.toString(), others.substring(0, others.length() - 1));
  }

  /**
   * Returns whether the paths in a text are meant to be read. A report of another program may have
   * lines such as "CUDA_HOME: /opt/cuda" and "GPU: T4".
   */
  private boolean mayOpenFiles(String text) {
    return isCalledOne()
        || entries(text).anyMatch(it -> isDetailed(it) && DeviceDescriptions.namesGpu(it.value()))
        || entries(text)
            .allMatch(
                it ->
                    DeviceDescriptions.namesGpu(it.value())
                        || (it.machine().stream().allMatch(HOST.asMatchPredicate())
                            && !it.value().contains(" ")
                            && origin
                                .existing(it.value())
                                .filter(
                                    path -> !Files.isRegularFile(path) && leavesFolder(it.value()))
                                .isEmpty()));
  }

  private static boolean leavesFolder(String path) {
    return path.matches("(?:[./\\\\]|[A-Za-z]:).*");
  }

  private boolean isCalledOne() {
    return Ascii.toLowerCase(FleetSources.fileName(name)).endsWith("fleet.txt");
  }

  private static boolean reportsFault(Reading report) {
    return report.fleet().machines().stream()
        .flatMap(machine -> machine.failures().stream())
        .anyMatch(failure -> failure.cause().fault() != Cause.Fault.NONE);
  }

  private static boolean isDetailed(Entry entry) {
    return entry.value().length() < 100 && DETAIL.matcher(entry.value()).matches();
  }

  /** The catalogue also finds a GPU in a line of a report, or in a sentence. */
  private static boolean isTerse(Entry entry) {
    return PUNCTUATION.matchesNoneOf(entry.value())
        && BLANK.countIn(entry.value()) < 8
        && entry.machine().filter(it -> it.contains("/") || it.matches("GPU \\d+")).isEmpty();
  }

  private boolean isUnderstood(String value) {
    return value.length() < 4096
        && understood.computeIfAbsent(
            value, it -> DeviceDescriptions.namesGpu(it) || origin.existing(it).isPresent());
  }

  private static Stream<Entry> entries(String text) {
    return Streams.mapWithIndex(
            Splitter.onPattern("\r\n?|\n").splitToStream(text),
            (line, index) -> entry(String.valueOf(line), (int) index + 1))
        .flatMap(Optional::stream);
  }

  private static Optional<Entry> entry(String typed, int number) {
    Cancellation.stopIfInterrupted();
    String line = Paste.clean(typed).replace('\t', ' ');
    String content = BLANK.trimFrom(COMMENT.matcher(line).replaceFirst(""));
    if (content.isEmpty() || Paste.isRemark(line)) {
      return Optional.empty();
    }
    Matcher named = NAMED.matcher(content);
    // rocminfo's "Name:" is no machine's.
    return Optional.of(
        named.matches() && !named.group(1).endsWith("Name")
            ? new Entry(
                number,
                Optional.of(named.group(1)),
                unquoted(named.group(2) == null ? "" : named.group(2)))
            : new Entry(number, Optional.empty(), unquoted(content)));
  }

  /** A value may be quoted as it would be in a shell. */
  private static String unquoted(String value) {
    return BLANK.trimFrom(value).replaceFirst("^([\"'])(.*)\\1$", "$2");
  }

  /** Reads every line that is sound, and lists the others as unread. */
  Reading read(String text) {
    List<Draft> machines = new ArrayList<>();
    Map<String, Draft> named = new HashMap<>();
    Map<String, Fleet> values = new HashMap<>();
    Fleet.Builder fleet = Fleet.builder();
    boolean mayOpenFiles = mayOpenFiles(text);
    int gpus = 0;
    int badLines = 0;
    for (Entry entry : (Iterable<Entry>) entries(text)::iterator) {
      boolean isField =
          !isCalledOne()
              && !entry.machine().stream().allMatch(HOST.asMatchPredicate())
              && leavesFolder(entry.value());
      Fleet found =
          (isField || !mayOpenFiles) && isFile(entry.value())
              ? unopened(entry.value())
              : values.computeIfAbsent(entry.value(), this::resolve);
      gpus += Math.max(1, found.devices().size());
      ToolRun.checkCount(gpus);
      fleet.addAllWarnings(found.warnings());
      for (Unread unread : found.unread()) {
        boolean isOfLine = unread.name().equals(entry.value()) && unread.line().isEmpty();
        String why =
            unread.reason().contains("'") && !isFile(entry.value())
                ? unread.reason()
                : unread.toString();
        fleet.addUnread(
            isOfLine
                ? FleetSources.badLine(
                    name, entry.line(), entry.value().isEmpty() ? unread.reason() : why)
                : unread);
        badLines += isOfLine ? 1 : 0;
      }
      if (entry.machine().isPresent() && found.machines().size() == 1) {
        named
            .computeIfAbsent(
                entry.machine().get(), it -> start(Machine.builder().name(it), machines))
            .add(found.machines().get(0));
      } else {
        found.machines().forEach(it -> start(it.toBuilder(), machines));
      }
      if (badLines == StrayLines.MOST_LISTED) {
        fleet.addUnread(
            FleetSources.badInput(
                name,
                "is not read below line " + entry.line() + ", after " + badLines + " bad lines"));
        break;
      }
    }
    Garbling.firstLine(text)
        .ifPresent(line -> fleet.addUnread(FleetSources.badLine(name, line, FleetReader.GARBLED)));
    Fleet all = fleet.machines(machines.stream().map(it -> it.machine.build()).toList()).build();
    return new Reading(all, Optional.empty(), all.unread());
  }

  private static Fleet unopened(String path) {
    return Fleet.builder()
        .addUnread(
            FleetSources.badInput(
                path,
                "is not opened, as this text may be a report; if it is a fleet file, end its name in fleet.txt"))
        .build();
  }

  private boolean isFile(String value) {
    return origin.existing(value).isPresent();
  }

  private Fleet resolve(String value) {
    Optional<String> machine = Optional.of(FleetSources.fileName(value));
    return FleetSources.orUnread(value, () -> FleetSources.resolve(value, origin, machine));
  }

  private static Draft start(Machine.Builder machine, List<Draft> machines) {
    Draft draft = new Draft(machine);
    machines.add(draft);
    return draft;
  }

  /** Lines with one name are one machine's GPUs. */
  private static final class Draft {
    final Machine.Builder machine;
    int gpus;

    Draft(Machine.Builder machine) {
      this.machine = machine;
    }

    void add(Machine more) {
      machine.addAllFailures(more.failures());
      more.devices()
          .forEach(device -> machine.addDevices(device.toBuilder().index(gpus++).build()));
    }
  }
}

package dev.kernelfit.parsers.devices.fleet;

import com.google.gson.JsonObject;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Unread;
import dev.kernelfit.parsers.clusters.kubernetes.Kubernetes;
import dev.kernelfit.parsers.devices.fleet.FleetRecords.Place;
import dev.kernelfit.parsers.devices.reports.DeviceReports;
import dev.kernelfit.parsers.devices.reports.Reading;
import dev.kernelfit.parsers.text.Garbling;
import dev.kernelfit.parsers.text.TextFiles;
import dev.kernelfit.parsers.text.ToolRun;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads one text: a fleet file, a report, a cluster's listing, or several. JSON that only resembles
 * a record, as in the log around a report, counts only in a fleet file.
 */
final class FleetReader {
  static final String GARBLED = "this is not text; the file is damaged, or mixes two encodings";

  // A longer listing of Kubernetes is streamed, and then nothing else is looked for in it.
  private static final int HEAD = 1 << 20;

  private final String name;
  private final Origin origin;
  private final PlainFleet plain;
  private final Optional<String> defaultMachine;

  private final List<Machine> machines = new ArrayList<>();
  private final List<Unread> savedUnread = new ArrayList<>();
  private final NavigableMap<Integer, String> damage = new TreeMap<>();
  private Kubernetes.@Nullable Damage clusterDamage;
  private int gpus;
  private int otherRecords;

  private @Nullable Place place;
  private Machine.Builder machine = Machine.builder();
  private final Set<String> slots = new HashSet<>();
  private final Set<Machine.Failure> gaps = new HashSet<>();

  /**
   * Prepares to read one text.
   *
   * @param name what messages call it
   * @param defaultMachine the name of a machine for which the text has none
   * @param origin where the names of files in the text lead
   */
  FleetReader(String name, Optional<String> defaultMachine, Origin origin) {
    this.origin = origin;
    this.plain = new PlainFleet(name, origin);
    this.name = name;
    this.defaultMachine = defaultMachine;
  }

  /**
   * Reads the text, and lists its damaged lines as unread.
   *
   * @throws InvalidInputException if it is neither a fleet file nor a report, or is too large
   */
  Reading read(Reader in) throws IOException {
    String head = TextFiles.head(in, HEAD);
    Reader whole = TextFiles.join(head, in);
    return head.length() == HEAD && Kubernetes.startsListing(head)
        ? gather(withNodes("", Kubernetes.read(head, whole, true)))
        : readRecordsAndReports(whole);
  }

  private Optional<Reading> withNodes(String reports, Kubernetes.Result nodes) {
    clusterDamage = nodes.damage().orElse(null);
    return DeviceReports.find(reports, nodes.listings());
  }

  private Reading readRecordsAndReports(Reader in) throws IOException {
    RecordScanner scanner = new RecordScanner(in);
    boolean isFleetFile = false;
    boolean startsWithRecord = false;
    for (var found = scanner.next(); found.isPresent(); found = scanner.next()) {
      isFleetFile |= FleetRecords.isUnmistakable(found.get().json());
      startsWithRecord |= found.get().line() == 1;
      add(found.get());
    }
    endMachine();
    String rest = SlurmIncludes.expand(scanner.takeRest(), origin);
    Optional<Reading> report = reportsIn(rest);
    isFleetFile |= StrayLines.hasPartOfRecord(rest);
    isFleetFile |= report.isEmpty() && (startsWithRecord || (rest.isBlank() && otherRecords > 0));
    if (isFleetFile) {
      StrayLines.find(rest, report.isPresent()).forEach(damage::putIfAbsent);
    } else if (clusterDamage == null && plain.isOne(rest, report) && !plain.holdsReport(rest)) {
      return plain.read(rest);
    } else if (report.isEmpty() && clusterDamage == null) {
      throw DeviceReports.noReport(rest);
    } else {
      savedUnread.clear();
      damage.clear();
    }
    Garbling.firstLine(rest).ifPresent(line -> damage.put(line, GARBLED));
    if (report.isEmpty()) {
      return gather(report);
    }
    PlainFleet.Parts parts = plain.split(rest, report.get().fleet());
    if (!parts.devices().isBlank()) {
      report = reportsIn(parts.others());
      Fleet typed = new PlainFleet(name, Origin.NONE).read(parts.devices()).fleet();
      machines.addAll(typed.machines());
      savedUnread.addAll(typed.unread());
    }
    return gather(report);
  }

  private Optional<Reading> reportsIn(String text) throws IOException {
    return text.isBlank()
        ? Optional.empty()
        : withNodes(text, Kubernetes.read(text, new StringReader(text), false));
  }

  private Reading gather(Optional<Reading> report) {
    Fleet.Builder fleet = Fleet.builder().machines(machines).unread(savedUnread);
    if (report.isPresent()) {
      ToolRun.checkCount(gpus + report.get().fleet().devices().size());
      fleet.warnings(report.get().fleet().warnings());
      for (Machine reported : report.get().fleet().machines()) {
        fleet.addMachines(
            reported.toBuilder().name(reported.name().or(() -> defaultMachine)).build());
      }
    }
    if (clusterDamage != null) {
      damage.put(clusterDamage.line(), clusterDamage.reason());
    }
    List<Unread> damaged = new ArrayList<>();
    damage.forEach(
        (line, why) -> {
          Unread unread = FleetSources.badLine(name, line, why);
          fleet.addUnread(unread);
          if (!why.equals(StrayLines.PROSE)) {
            damaged.add(unread);
          }
        });
    return new Reading(
        FleetSources.withConflicts(fleet.build()), report.flatMap(Reading::driver), damaged);
  }

  private void add(RecordScanner.Found found) {
    JsonObject json = found.json();
    boolean isGpu = false;
    try {
      FleetRecords.checkFormat(json);
      if (json.has("architectures") || !(json.has("error") || FleetRecords.isFailure(json))) {
        Device device = FleetRecords.device(json);
        machineFor(found, device.vendor() + " " + device.index()).addDevices(device);
        FleetRecords.gaps(json).stream().filter(gaps::add).forEach(machine::addFailures);
        isGpu = true;
      } else if (json.has("error")) {
        savedUnread.add(FleetRecords.unread(json, name));
      } else {
        Machine.Failure failure = FleetRecords.failure(json);
        machineFor(found, failure.explanation()).addFailures(failure);
      }
    } catch (InvalidInputException e) {
      damage.put(found.line(), String.valueOf(e.getMessage()));
    }
    ToolRun.checkCount(isGpu ? ++gpus : ++otherRecords);
  }

  /** A machine's records are adjacent. Without a name, one ends where a GPU's number repeats. */
  private Machine.Builder machineFor(RecordScanner.Found found, String slot) {
    Place next = FleetRecords.place(found.json(), found.node(), defaultMachine);
    boolean repeats = !slots.add(slot) && !next.isNamedInRecord();
    if (!next.equals(place) || repeats) {
      endMachine();
      place = next;
      machine =
          Machine.builder()
              .name(next.machine())
              .file(next.file())
              .features(FleetRecords.features(found.json()));
      gaps.clear();
      slots.clear();
      slots.add(slot);
    }
    return machine;
  }

  private void endMachine() {
    if (place != null) {
      machines.add(machine.build());
    }
  }
}

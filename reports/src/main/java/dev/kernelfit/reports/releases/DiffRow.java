package dev.kernelfit.reports.releases;

import static java.util.Comparator.comparing;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.wording.DeviceLabels;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Action;
import dev.kernelfit.gate.Change;
import dev.kernelfit.gate.DeviceGroup;
import dev.kernelfit.gate.Diff;
import dev.kernelfit.reports.format.Groups;
import dev.kernelfit.rules.Outcome;
import java.util.List;
import java.util.Optional;

/** One change, with all the devices that it holds for. The two lists run side by side. */
record DiffRow(Diff diff, List<DeviceGroup> groups, List<Change> changes) {
  private record Hit(DeviceGroup group, Change change) {}

  /** All that changes must share to share a row. */
  private record Key(
      String devices,
      String platform,
      List<Change.Kind> kinds,
      Action action,
      List<Outcome> outcomes,
      List<Optional<String>> drivers,
      String file) {}

  /** Returns the worst news first. Like changes share a row, unless {@code apart}. */
  static List<DiffRow> of(Diff diff, boolean apart) {
    boolean byVendor = diff.isByArchitecture() && !apart;
    List<Hit> hits =
        diff.devices().stream()
            .flatMap(it -> it.changes().stream().map(change -> new Hit(it.devices(), change)))
            .filter(hit -> !byVendor || !hit.change().kinds().contains(Change.Kind.WRONG_HOST))
            .toList();
    return Groups.by(hits, hit -> key(diff, hit, byVendor)).stream()
        .map(
            alike ->
                new DiffRow(
                    diff,
                    alike.stream().map(Hit::group).toList(),
                    alike.stream().map(Hit::change).toList()))
        .sorted(
            comparing((DiffRow row) -> row.changes.get(0).kinds().get(0))
                .thenComparing(row -> row.changes.get(0).platform()))
        .toList();
  }

  private static Key key(Diff diff, Hit hit, boolean byVendor) {
    Device device = hit.group().device();
    Change change = hit.change();
    return new Key(
        byVendor ? device.vendor().name() : DeviceLabels.of(device),
        change.platform(),
        change.kinds(),
        change.action(),
        List.of(change.before().outcome(), change.after().outcome()),
        List.of(
            Labels.minimumDriver(change.before()).filter(it -> !isLostArchitecture(diff, change)),
            Labels.minimumDriver(change.after())),
        file(diff, change));
  }

  /** Which driver it used to need is then no reason for a row of its own. */
  private static boolean isLostArchitecture(Diff diff, Change change) {
    return diff.isByArchitecture() && change.kinds().equals(List.of(Change.Kind.LOST));
  }

  /** Returns whether the minimum drivers of its {@link #change} hold for all of it. */
  boolean sharesDrivers() {
    return changes.stream().map(it -> Labels.minimumDriver(it.before())).distinct().count() == 1;
  }

  private int example() {
    return diff.isByArchitecture() ? architectures().indexOf(Labels.bestKnown(architectures())) : 0;
  }

  /** Returns the change on the best known of its devices. */
  Change change() {
    return changes.get(example());
  }

  String exampleLabel() {
    return DeviceLabels.of(groups.get(example()).device());
  }

  private List<Architecture> architectures() {
    return groups.stream().map(group -> group.device().architectures().get(0)).distinct().toList();
  }

  /** Returns "6.0-7.2", or "8 x Tesla T4 (7.5)". */
  String devices() {
    if (diff.isByArchitecture()) {
      return Labels.ranges(
          architectures(),
          diff.after().fleet().devices().stream().map(it -> it.architectures().get(0)).toList());
    }
    int gpus = groups.stream().mapToInt(group -> group.gpus().size()).sum();
    return (gpus > 1 ? gpus + " x " : "") + exampleLabel();
  }

  /** Returns familiar GPUs for architectures, and the machines for a fleet. */
  String examples() {
    if (diff.isByArchitecture()) {
      return Labels.gpus(architectures());
    }
    List<String> machines =
        groups.stream().flatMap(it -> it.machines().stream()).distinct().toList();
    return machines.isEmpty() ? "-" : Words.firstOf(machines, Labels.MOST_NAMED - 1);
  }

  /** Returns "driver raised, now JIT". */
  String news() {
    List<String> words = change().kinds().stream().map(DiffRow::word).toList();
    return String.join(", ", words) + (change().action() == Action.WARN ? " (accepted)" : "");
  }

  private static String word(Change.Kind kind) {
    return kind == Change.Kind.NOW_JIT ? "now JIT" : Words.id(kind).replace('-', ' ');
  }

  String file() {
    return file(diff, change());
  }

  /** Returns the file that made the change. */
  private static String file(Diff diff, Change change) {
    boolean isDriver = change.kinds().get(0) == Change.Kind.DRIVER_RAISED;
    return (isDriver ? change.after().driverLimitedBy() : change.after().limitedBy())
        .map(verdict -> verdict.binary().location())
        .or(() -> Labels.limits(change.after()).stream().findFirst())
        .map(file -> Labels.shortName(file, diff.after()))
        .or(() -> removed(diff, change))
        .orElse("-");
  }

  private static Optional<String> removed(Diff diff, Change change) {
    return Labels.limits(change.before()).stream()
        .findFirst()
        .map(file -> Labels.shortName(file, diff.before()) + " (removed)");
  }
}

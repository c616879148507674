package dev.kernelfit.reports.check;

import static java.util.Comparator.comparing;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.wording.DeviceLabels;
import dev.kernelfit.gate.DeviceGroup;
import dev.kernelfit.gate.Row;
import dev.kernelfit.reports.format.Groups;
import dev.kernelfit.rules.Verdict;
import java.util.List;
import java.util.Optional;

/**
 * GPUs that a reader cannot tell apart: they have the same label and the same answers.
 *
 * @param rows those of the first group, one for each binary
 */
record DeviceKind(List<DeviceGroup> groups, List<Row> rows) {
  /** A list, as linking a record's hashCode takes a small check 10 ms. */
  private static List<Object> answer(Row row) {
    Verdict verdict = row.verdict();
    return List.of(
        DeviceLabels.of(row.devices().device()),
        verdict.binary().location(),
        verdict.outcome(),
        verdict.cause(),
        row.action());
  }

  /** Returns the kinds of these rows' devices, in the order of the fleet. */
  static List<DeviceKind> of(List<Row> rows) {
    List<List<Row>> byGroup = Groups.by(inFleetOrder(rows), DeviceKind::position);
    return Groups.by(byGroup, ofGroup -> ofGroup.stream().map(DeviceKind::answer).toList()).stream()
        .map(
            alike ->
                new DeviceKind(
                    alike.stream().map(it -> it.get(0).devices()).toList(), alike.get(0)))
        .toList();
  }

  static List<Row> inFleetOrder(List<Row> rows) {
    return rows.stream().sorted(comparing(DeviceKind::position)).toList();
  }

  /** Returns what tells a row's group of devices from the others. */
  static int position(Row row) {
    return row.devices().gpus().get(0).position();
  }

  Device device() {
    return groups.get(0).device();
  }

  String label() {
    return DeviceLabels.of(device());
  }

  int gpus() {
    return groups.stream().mapToInt(group -> group.gpus().size()).sum();
  }

  /** Returns "8 x Tesla T4" for "Tesla T4". */
  String counted(String name) {
    return (gpus() > 1 ? gpus() + " x " : "") + name;
  }

  String countedLabel() {
    return counted(label());
  }

  /** Returns its name, with no more than tells it from the others. */
  String heading(List<DeviceKind> all) {
    List<DeviceKind> namesakes =
        all.stream().filter(it -> it.device().name().equals(device().name())).toList();
    Optional<String> driver = DeviceLabels.driver(device()).map(Object::toString);
    if (namesakes.size() == 1) {
      return counted(device().name());
    }
    return driver.isPresent()
            && namesakes.stream()
                    .filter(
                        it ->
                            DeviceLabels.driver(it.device()).equals(DeviceLabels.driver(device())))
                    .count()
                == 1
        ? counted(device().name() + "@" + driver.get())
        : countedLabel();
  }

  List<String> machines() {
    return groups.stream().flatMap(group -> group.machines().stream()).distinct().toList();
  }
}

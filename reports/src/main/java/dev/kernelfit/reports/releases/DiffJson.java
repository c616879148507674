package dev.kernelfit.reports.releases;

import static java.util.Comparator.comparing;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.wording.DeviceLabels;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Change;
import dev.kernelfit.gate.DeviceDiff;
import dev.kernelfit.gate.Diff;
import dev.kernelfit.gate.FleetGpu;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Matrix;
import dev.kernelfit.gate.Support;
import dev.kernelfit.reports.check.CheckJson;
import dev.kernelfit.reports.format.Json;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The JSON of a diff: a line for each architecture or GPU that changed. */
final class DiffJson {
  private DiffJson() {}

  static Json summary(Diff diff) {
    DiffFiles files = new DiffFiles(diff);
    return CheckJson.summary(diff.after(), diff.status())
        .put("needsAdded", diff.needsAdded())
        .put("needsRemoved", diff.needsRemoved())
        .put("bytesBefore", files.bytesBefore())
        .put("bytesAfter", files.bytesAfter())
        .put("files", files.json());
  }

  static void lines(Diff diff, Consumer<Json> lines) {
    // Both checks tell of the fleet's bad records.
    Map<String, Json> errors = new LinkedHashMap<>();
    for (GateResult check : List.of(diff.before(), diff.after())) {
      CheckJson.errors(check, line -> errors.putIfAbsent(line.toString(), line));
    }
    errors.values().forEach(lines);
    Map<Integer, Json> inFleetOrder = new TreeMap<>();
    for (DeviceDiff devices : diff.devices()) {
      if (!devices.changes().isEmpty()) {
        List<Json> changes = devices.changes().stream().map(DiffJson::change).toList();
        for (FleetGpu gpu : devices.devices().gpus()) {
          inFleetOrder.put(
              gpu.position(), answers(subject(diff, gpu), devices).put("changes", changes));
        }
      }
    }
    inFleetOrder.values().forEach(lines);
  }

  private static Json subject(Diff diff, FleetGpu gpu) {
    Device device = gpu.device();
    if (diff.isByArchitecture()) {
      return new Json()
          .put("architecture", device.architectures().get(0))
          .put("gpus", Matrix.familiarGpus(device.architectures().get(0)));
    }
    return new Json()
        .put("device", device.name())
        .put("deviceIndex", device.index())
        .put("architectures", device.architectures())
        .put("driver", DeviceLabels.driver(device))
        .put("machines", gpu.machine().name().stream().toList());
  }

  private static Json change(Change change) {
    Json json =
        new Json()
            .put("kinds", change.kinds().stream().map(Words::id).toList())
            .put("platform", change.platform());
    return answers(json, change.before(), change.after())
        .put("limitedBy", Labels.limits(change.after()).stream().findFirst())
        .put("cause", Labels.cause(change.after()))
        .put("explanation", Labels.explanation(change.after()))
        .put("action", Words.id(change.action()));
  }

  /** Where the answer for the whole release stays the same, its gravest change speaks for it. */
  private static Json answers(Json json, DeviceDiff devices) {
    Support before = devices.before();
    Support after = devices.after();
    if (before.outcome() != after.outcome()
        || !before.minimumDriver().equals(after.minimumDriver())
        || !before.minimumRocm().equals(after.minimumRocm())) {
      return answers(json, before, after).put("platform", Optional.empty());
    }
    Change gravest =
        Collections.min(devices.changes(), comparing(it -> Collections.min(it.kinds())));
    return answers(json, gravest.before(), gravest.after()).put("platform", gravest.platform());
  }

  private static Json answers(Json json, Support before, Support after) {
    return json.put("before", before.outcome())
        .put("after", after.outcome())
        .put("minimumDriverBefore", before.minimumDriver())
        .put("minimumDriverAfter", after.minimumDriver())
        .put("minimumRocmBefore", before.minimumRocm())
        .put("minimumRocmAfter", after.minimumRocm());
  }
}

package dev.kernelfit.parsers.devices.fleet;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.core.wording.DeviceLabels;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes the fleet file: a JSON object on each line. See docs/fleets.md. */
public final class FleetWriter {
  static final int FORMAT = 1;

  // A record's length is limited.
  private static final int MOST_GAPS = 20;

  private FleetWriter() {}

  /** Writes a line for each unread input, GPU and failure. */
  public static void write(Fleet fleet, Appendable out) throws IOException {
    Multiset<Optional<String>> names = HashMultiset.create();
    for (Machine machine : fleet.machines()) {
      Cancellation.stopIfInterrupted();
      int number = names.add(machine.name(), 1) + 1;
      String file = machine.file().orElse(null);
      // A report that is only incomplete gives no line but those of its GPUs, as in release 0.1.0.
      boolean isIncomplete =
          !machine.devices().isEmpty()
              && !machine.failures().isEmpty()
              && machine.failures().stream()
                  .allMatch(it -> it.cause().equals(Cause.UNKNOWN_DEVICE));
      for (Device device : machine.devices()) {
        JsonObject json = record(device, file);
        if (isIncomplete) {
          JsonArray gaps = new JsonArray();
          machine.failures().stream()
              .limit(MOST_GAPS)
              .forEach(failure -> gaps.add(failure.explanation()));
          json.add("incomplete", gaps);
        }
        out.append(onMachine(json, machine, number));
      }
      for (Machine.Failure failure :
          isIncomplete ? List.<Machine.Failure>of() : machine.failures()) {
        JsonObject json = start(file);
        json.addProperty("cause", failure.cause().id());
        json.addProperty("explanation", failure.explanation());
        out.append(onMachine(json, machine, number));
      }
    }
    for (Unread unread : fleet.unread()) {
      JsonObject json = new JsonObject();
      json.addProperty("file", unread.name());
      json.addProperty("error", unread.toString());
      unread.line().ifPresent(line -> json.addProperty("line", line));
      out.append(json + "\n");
    }
  }

  /** Returns the line of a GPU whose machine is not known, without the line end. */
  public static String line(Device device, @Nullable String file) {
    return record(device, file).toString();
  }

  private static String onMachine(JsonObject json, Machine machine, int number) {
    json.addProperty("machine", machine.name().orElse(null));
    if (!machine.features().isEmpty()) {
      json.addProperty("features", String.join(",", machine.features()));
    }
    if (number > 1) {
      json.addProperty("machineNumber", number);
    }
    return json + "\n";
  }

  private static JsonObject start(@Nullable String file) {
    JsonObject json = new JsonObject();
    json.addProperty("format", FORMAT);
    json.addProperty("file", file);
    return json;
  }

  private static JsonObject record(Device device, @Nullable String file) {
    JsonObject json = start(file);
    json.addProperty("index", device.index());
    json.addProperty("name", device.name());
    json.addProperty("vendor", Ascii.toLowerCase(device.vendor().name()));
    JsonArray architectures = new JsonArray();
    device.architectures().forEach(architecture -> architectures.add(architecture.toString()));
    json.add("architectures", architectures);
    json.addProperty("driver", spell(DeviceLabels.driver(device)));
    json.addProperty("cuda", spell(device.cuda()));
    device
        .forwardCompatibility()
        .ifPresent(cuda -> json.addProperty("forwardCompatibility", cuda.toString()));
    json.addProperty("rocm", spell(device.rocm()));
    json.addProperty("os", spell(device.os().map(HostOs::id)));
    json.addProperty("cpu", spell(device.cpu().map(HostCpu::id)));
    json.addProperty("memoryBytes", device.memoryBytes().orElse(null));
    json.addProperty("watchdog", device.watchdog().orElse(null));
    json.addProperty("driverModel", spell(device.driverModel()));
    json.addProperty("computeMode", spell(device.computeMode()));
    json.addProperty("mig", device.mig().orElse(null));
    json.addProperty("uuid", spell(device.uuid()));
    json.addProperty("busId", spell(device.busId()));
    json.addProperty("multiprocessors", device.multiprocessors().orElse(null));
    JsonObject environment = new JsonObject();
    device.environment().forEach(environment::addProperty);
    json.add("environment", environment);
    return json;
  }

  private static @Nullable String spell(Optional<?> value) {
    return value.isPresent() ? value.get().toString() : null;
  }
}

package dev.kernelfit.core;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.immutables.value.Value;

/**
 * The machines that something has to run on, and the reports or records that could not be read.
 * {@code Fleets.resolve} makes one. Immutable.
 */
@Value.Immutable
@ValueStyle
public abstract class Fleet {
  Fleet() {}

  /** Returns a fleet in which each of these GPUs is a machine of its own, with no name. */
  public static Fleet of(List<Device> devices) {
    return builder()
        .machines(devices.stream().map(it -> Machine.builder().addDevices(it).build()).toList())
        .build();
  }

  /** Returns all of several fleets, in order. */
  public static Fleet join(List<Fleet> fleets) {
    Builder all = builder();
    fleets.forEach(all::from);
    return all.build();
  }

  /** Starts a fleet. */
  public static Builder builder() {
    return new Builder();
  }

  /** Starts a modified copy. */
  public Builder toBuilder() {
    return new Builder().from(this);
  }

  /** Returns the machines, in the order in which they were given. */
  public abstract List<Machine> machines();

  /** Returns the reports and records that could not be read. Each may have been a machine. */
  public abstract List<Unread> unread();

  /** Returns what a person should know before relying on the devices, a line each. */
  public abstract List<String> warnings();

  /**
   * Returns the files that were opened for it, also those that a folder or another file led to.
   * They do not count for equality.
   */
  @Value.Auxiliary
  public abstract List<Path> files();

  /** Returns the GPUs of all machines. */
  public List<Device> devices() {
    return machines().stream().flatMap(machine -> machine.devices().stream()).toList();
  }

  /** Returns a copy in which programs run with these variables, beside those already known. */
  public Fleet withEnvironment(Map<String, String> variables) {
    if (variables.isEmpty()) {
      return this;
    }
    Builder changed = toBuilder().machines(List.of());
    for (Machine machine : machines()) {
      List<Device> devices = machine.devices().stream().map(it -> with(it, variables)).toList();
      changed.addMachines(machine.toBuilder().devices(devices).build());
    }
    return changed.build();
  }

  private static Device with(Device device, Map<String, String> variables) {
    Map<String, String> environment = new HashMap<>(device.environment());
    environment.putAll(variables);
    return device.toBuilder().environment(environment).build();
  }

  /**
   * Builds a {@link Fleet}. Each of its accessors has a setter of the same name here, and a list
   * can also be extended with {@code add}. Not thread-safe.
   */
  public static final class Builder extends ImmutableFleet.Builder {
    Builder() {}
  }
}

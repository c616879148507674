package dev.kernelfit.parsers.devices.reports;

import com.google.common.collect.Iterables;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.parsers.text.ToolRun;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells several reports of one machine from reports of several machines.
 *
 * <p>A report joins a machine that came shortly before if it is from another tool, lists the same
 * GPUs, and contradicts nothing. Anything else is another machine: listing a GPU twice changes no
 * verdict, but giving it another machine's driver would.
 */
final class Machines {
  // Bounds that keep the time linear. Past them, reports are left apart.
  private static final int LOOK_BACK = 8;
  private static final int MAX_GPUS_PER_MACHINE = 64;

  private static final class Draft {
    final Set<String> formats;
    Optional<String> name;
    List<Device> devices;
    final List<ToolRun> listings = new ArrayList<>();

    Draft(Set<String> formats, Optional<String> name, List<Device> devices) {
      this.formats = formats;
      this.name = name;
      this.devices = devices;
    }
  }

  private final List<Draft> machines = new ArrayList<>();

  /** A driver that no machine so far has claimed. The next report may be of its GPUs. */
  private @Nullable ToolRun driverAhead;

  /** A text that puts one machine's driver before its GPUs does so for all of them. */
  private boolean driverFirst;

  void add(ToolRun listing, List<Device> found) {
    if (!makesMachine(listing)) {
      if (listing.cause == null && (listing.driver != null || listing.cuda != null)) {
        addDriver(listing);
      }
      return;
    }
    List<Device> devices = found;
    Set<String> formats = new HashSet<>(Set.of(listing.format));
    if (driverAhead != null) {
      devices = withDriver(found, driverAhead).orElse(found);
      formats.add(driverAhead.format);
    }
    driverAhead = null;
    Optional<String> name = Optional.ofNullable(listing.host);
    for (int i = machines.size() - 1; i >= Math.max(0, machines.size() - LOOK_BACK); i--) {
      Draft machine = machines.get(i);
      if (name.isPresent() && machine.name.isPresent() && !name.equals(machine.name)) {
        continue;
      }
      Optional<List<Device>> joined =
          join(machine.devices, devices, machine.formats.contains(listing.format));
      if (joined.isPresent()) {
        machine.devices = joined.get();
        machine.name = machine.name.or(() -> name);
        machine.formats.addAll(formats);
        machine.listings.add(listing);
        return;
      }
    }
    Draft machine = new Draft(formats, name, devices);
    machine.listings.add(listing);
    machines.add(machine);
  }

  /** The others only say something about a machine: its driver, or why a tool failed. */
  static boolean makesMachine(ToolRun listing) {
    return !listing.gpus.isEmpty() || listing.isNode;
  }

  static Machine.Failure notShown(ToolRun listing) {
    return Machine.Failure.of(
        Cause.UNKNOWN_DEVICE,
        listing.format
            + " counts "
            + Words.count(listing.announced, "GPU", "GPUs")
            + ", but the text shows "
            + listing.gpus.size()
            + ".");
  }

  List<Machine> machines() {
    return machines.stream().map(Machines::finish).toList();
  }

  private static Machine finish(Draft machine) {
    Set<Machine.Failure> failures = new LinkedHashSet<>();
    for (ToolRun listing : machine.listings) {
      failures.addAll(listing.missingGpus);
      // Another tool may have listed the rest.
      long shown =
          machine.devices.stream()
              .filter(it -> listing.vendor == null || it.vendor() == listing.vendor)
              .count();
      if (listing.announced > Math.max(shown, listing.gpus.size())) {
        failures.add(notShown(listing));
      }
    }
    return Machine.builder()
        .name(machine.name)
        .features(machine.listings.stream().flatMap(it -> it.features.stream()).toList())
        .devices(machine.devices)
        .failures(failures)
        .build();
  }

  /** Returns whether all may be one machine after all, as no tool ran twice and none is named. */
  boolean mayBeOne() {
    Set<String> formats = new HashSet<>();
    return machines.stream()
        .allMatch(it -> it.name.isEmpty() && it.formats.stream().allMatch(formats::add));
  }

  private void addDriver(ToolRun listing) {
    Draft last = Iterables.getLast(machines, null);
    if (last != null && last.devices.isEmpty()) {
      last = null;
    }
    // nvaccelinfo repeats the version file below its own first line.
    boolean repeated =
        last != null && last.devices.get(0).driver().equals(Optional.ofNullable(listing.driver));
    if (last != null && (repeated || !driverFirst) && last.formats.add(listing.format)) {
      Optional<List<Device>> joined = withDriver(last.devices, listing);
      if (joined.isPresent()) {
        last.devices = joined.get();
        return;
      }
    }
    driverFirst |= last == null;
    driverAhead = listing;
  }

  private static Optional<List<Device>> withDriver(List<Device> devices, ToolRun listing) {
    Device driver =
        Device.builder("", Vendor.NVIDIA)
            .driver(Optional.ofNullable(listing.driver))
            .cuda(Optional.ofNullable(listing.cuda))
            .os(Optional.ofNullable(listing.os))
            .cpu(Optional.ofNullable(listing.cpu))
            .build();
    List<Device> joined = new ArrayList<>();
    for (Device device : devices) {
      if (device.vendor() != Vendor.NVIDIA) {
        joined.add(device);
      } else if (SameGpu.hostsAgree(device, driver)) {
        joined.add(driver.toBuilder().from(device).build());
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(joined);
  }

  /** Returns the GPUs of both lists, each once, or nothing if they are of two machines. */
  private static Optional<List<Device>> join(
      List<Device> known, List<Device> added, boolean sameTool) {
    if (known.size() > MAX_GPUS_PER_MACHINE || added.size() > MAX_GPUS_PER_MACHINE) {
      return Optional.empty();
    }
    List<Device> joined = new ArrayList<>(known);
    List<Device> unpaired = new ArrayList<>(added);
    Set<Vendor> paired = new HashSet<>();
    Set<Vendor> leftOver = new HashSet<>();
    boolean proven = true;
    for (int i = 0; i < known.size(); i++) {
      Device device = known.get(i);
      // Identical machines have the same addresses, so one tool twice needs the same UUID.
      int at =
          Iterables.indexOf(
              unpaired,
              other ->
                  (!sameTool || SameGpu.shareUuid(device, other))
                      && SameGpu.isPossible(device, other));
      if (at < 0) {
        leftOver.add(device.vendor());
      } else {
        Device other = unpaired.remove(at);
        proven &=
            SameGpu.shareUuid(device, other)
                || (device.busId().isPresent() && other.busId().isPresent());
        paired.add(device.vendor());
        joined.set(i, SameGpu.merge(device, other));
      }
    }
    // A tool may see only some GPUs of a machine, but then their names are not evidence enough.
    boolean bothHaveMore = unpaired.stream().anyMatch(device -> leftOver.contains(device.vendor()));
    unpaired.forEach(device -> leftOver.add(device.vendor()));
    if (paired.isEmpty() || bothHaveMore || !(proven || Collections.disjoint(paired, leftOver))) {
      return Optional.empty();
    }
    joined.addAll(unpaired);
    return Optional.of(joined);
  }
}

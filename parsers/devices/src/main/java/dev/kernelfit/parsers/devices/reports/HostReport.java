package dev.kernelfit.parsers.devices.reports;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Machine.Failure;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ToolRun;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Makes machines of what the tools said in one host's part of a text, failures included. */
final class HostReport {
  // These show what is plugged in, whether or not a driver can use it.
  private static final Set<String> HARDWARE_TOOLS =
      Set.of("lspci", "the driver's information file");
  private static final Set<Cause> BROKEN_DRIVER =
      Set.of(Cause.DRIVER_MISMATCH, Cause.DRIVER_NOT_READY);

  private final Optional<Paste.Host> host;
  private final List<ToolRun> listings;
  private final List<String> warnings;
  private final Machines found = new Machines();
  private final Set<String> toolsWithGpus = new HashSet<>();
  private final Set<Vendor> vendors = new HashSet<>();

  HostReport(
      Optional<Paste.Host> host,
      List<ToolRun> listings,
      DeviceIdentifier identifier,
      List<String> warnings) {
    this.host = host;
    this.listings =
        listings.stream()
            .filter(it -> !it.isNode || !it.gpus.isEmpty() || !it.missingGpus.isEmpty())
            .toList();
    this.warnings = warnings;
    for (ToolRun listing : this.listings) {
      warnings.addAll(listing.warnings);
      List<Device> devices = identifier.identify(listing);
      for (Device device : devices) {
        toolsWithGpus.add(toolOf(listing));
        vendors.add(device.vendor());
      }
      found.add(listing, devices);
    }
  }

  /** Returns a node that answered pdsh or the like with something other than a report. */
  static Machine silentNode(String node, String output) {
    String said =
        Ascii.truncate(
            output.lines().filter(line -> !line.startsWith("--query-gpu")).findFirst().orElse(""),
            200,
            "...");
    Failure failure =
        Failure.of(Cause.UNKNOWN_DEVICE, "The node gave no device report, but \"" + said + "\".");
    return Machine.builder().name(node).addFailures(failure).build();
  }

  /** Returns the NVIDIA driver, if these show just one. */
  static Optional<DriverVersion> driverOf(List<ToolRun> listings) {
    List<DriverVersion> drivers =
        listings.stream().map(it -> it.driver).filter(Objects::nonNull).distinct().toList();
    return drivers.size() == 1 ? Optional.of(drivers.get(0)) : Optional.empty();
  }

  List<Machine> machines() {
    if (listings.isEmpty()) {
      return List.of();
    }
    List<Machine> machines = new ArrayList<>(found.machines());
    Set<Failure> failures = new LinkedHashSet<>();
    List<ToolRun> unplaced = new ArrayList<>();
    for (ToolRun listing : listings) {
      if (!Machines.makesMachine(listing)) {
        failures.addAll(listing.missingGpus);
        if (!machines.isEmpty()
            && machines.stream().allMatch(it -> it.devices().size() < listing.announced)) {
          failures.add(Machines.notShown(listing));
        }
      }
      if (listing.cause != null) {
        unplaced.add(listing);
      }
    }
    boolean isOneMachine = found.mayBeOne();
    if (machines.isEmpty() && (!unplaced.isEmpty() || failures.isEmpty())) {
      failures.add(whyNoGpu(unplaced));
      unplaced.clear();
    }
    for (ToolRun failed : unplaced) {
      if (toolsWithGpus.contains(toolOf(failed)) && !failed.isToolMissing) {
        // Two runs of one tool are two machines.
        machines.add(Machine.builder().addFailures(failureOf(failed)).build());
        isOneMachine = false;
      } else if (failsTheMachine(failed)) {
        failures.add(failureOf(failed));
      } else {
        warnings.add(requireNonNull(failed.explanation));
      }
    }
    if (machines.size() == 1) {
      machines.get(0).failures().forEach(failures::remove);
      machines.set(0, machines.get(0).toBuilder().addAllFailures(failures).build());
    } else if (!failures.isEmpty()) {
      machines.add(Machine.builder().failures(failures).build());
    }
    // A prompt above the reports of several machines is that of the machine which gathered them.
    if (host.isPresent() && (host.get().labelsEachLine() || isOneMachine)) {
      Machine.Builder one = Machine.builder().name(host.get().name());
      machines.forEach(one::from);
      return List.of(one.build());
    }
    return machines;
  }

  /** Tells a broken machine from a tool that merely sees no GPU where another tool lists some. */
  private boolean failsTheMachine(ToolRun failed) {
    if (BROKEN_DRIVER.contains(requireNonNull(failed.cause))) {
      return true;
    }
    if (!vendors.contains(failed.vendor) || failed.cause.fault() == Cause.Fault.NONE) {
      return false;
    }
    // nvidia-smi is part of the driver, so what it cannot reach no program can.
    return HARDWARE_TOOLS.containsAll(toolsWithGpus)
        || (toolOf(failed).equals("nvidia-smi")
            && (!failed.isToolMissing || toolsWithGpus.contains("nvidia-smi")));
  }

  private Failure whyNoGpu(List<ToolRun> failed) {
    // One tool often sees no GPU for the reason that another names.
    Optional<ToolRun> clearest = failed.stream().min(Comparator.comparing(HostReport::vagueness));
    if (clearest.isPresent()) {
      return failureOf(clearest.get());
    }
    String shown = driverOf(listings).map(driver -> "driver " + driver).orElse("a driver");
    return Failure.of(
        Cause.UNKNOWN_DEVICE,
        "The report shows " + shown + " but names no GPU; add the output of nvidia-smi -L.");
  }

  private static int vagueness(ToolRun failed) {
    if (Cause.DRIVER_MISMATCH.equals(failed.cause)) {
      return 0;
    }
    return Cause.NO_DEVICE.equals(failed.cause) ? 2 : 1;
  }

  private static Failure failureOf(ToolRun failed) {
    return Failure.of(requireNonNull(failed.cause), requireNonNull(failed.explanation));
  }

  /** Returns the format without the tool's options. */
  private static String toolOf(ToolRun listing) {
    return Splitter.on(" -").split(listing.format).iterator().next();
  }
}

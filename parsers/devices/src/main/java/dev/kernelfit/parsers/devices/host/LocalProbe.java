package dev.kernelfit.parsers.devices.host;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.facts.LoaderVariable;
import dev.kernelfit.parsers.devices.reports.DeviceReports;
import dev.kernelfit.parsers.devices.reports.Reading;
import dev.kernelfit.parsers.text.Values;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Asks this machine which GPUs it has. */
public final class LocalProbe {
  private static final Duration TIME_LIMIT = Duration.ofSeconds(20);

  // Drivers before 510 refuse the whole query for its last two columns.
  private static final String OLD_COLUMNS =
      "--query-gpu=index,name,uuid,pci.bus_id,pci.device_id,driver_version,memory.total,"
          + "compute_mode,driver_model.current";
  private static final String COLUMNS = OLD_COLUMNS + ",mig.mode.current,compute_cap";

  private final Map<String, String> environment;
  private final Path root;
  private final LocalCommands commands;
  private final List<Fleet> answers = new ArrayList<>();
  private final List<String> notUnderstood = new ArrayList<>();

  /** Prepares one probe of the machine whose file system starts at {@code root}. */
  LocalProbe(Map<String, String> environment, Path root, Duration limit) {
    this.environment = environment;
    this.root = root;
    this.commands = new LocalCommands(folders(environment, root), limit);
  }

  public static Fleet thisMachine() {
    return new LocalProbe(System.getenv(), Path.of(File.separator), TIME_LIMIT).fleet();
  }

  Fleet fleet() {
    List<Device> devices = new ArrayList<>(nvidia());
    if (devices.isEmpty()) {
      Jetson.find(root).ifPresent(devices::add);
    }
    devices.addAll(amd());
    devices.replaceAll(this::onThisMachine);

    Machine.Builder machine = Machine.builder().name(hostName()).devices(devices);
    Set<String> warnings = new LinkedHashSet<>();
    answers.forEach(answer -> warnings.addAll(answer.warnings()));
    Set<String> problems = new LinkedHashSet<>(commands.problems());
    Optional<Cause> firstCause = Optional.empty();
    for (Fleet answer : answers) {
      for (Machine.Failure failure : failuresOf(answer)) {
        // The other vendor's tool is often installed, and merely sees no GPU.
        boolean isBroken =
            !answer.devices().isEmpty() || failure.cause().equals(Cause.DRIVER_MISMATCH);
        if (isBroken && !devices.isEmpty()) {
          machine.addFailures(failure);
        } else {
          problems.add(failure.explanation());
          firstCause = firstCause.or(() -> Optional.of(failure.cause()));
        }
      }
    }
    if (!devices.isEmpty()) {
      warnings.addAll(problems);
    } else {
      problems.addAll(notUnderstood);
      Cause cause = firstCause.orElse(problems.isEmpty() ? Cause.NO_DEVICE : Cause.NO_DRIVER);
      machine.addFailures(noGpu(cause, problems));
    }
    return Fleet.builder().addMachines(machine.build()).warnings(warnings).build();
  }

  private static List<Machine.Failure> failuresOf(Fleet answer) {
    return answer.machines().stream().flatMap(machine -> machine.failures().stream()).toList();
  }

  private Optional<String> hostName() {
    String linux = SystemFiles.read(root, "proc/sys/kernel/hostname").strip();
    return linux.isEmpty()
        ? Optional.ofNullable(environment.get("COMPUTERNAME"))
        : Optional.of(linux);
  }

  private Machine.Failure noGpu(Cause cause, Set<String> problems) {
    if (commands.isMissing("nvidia-smi")) {
      problems.add("nvidia-smi is not installed.");
    }
    if (commands.isMissing("rocminfo")) {
      problems.add("rocminfo is not installed.");
    }
    return Machine.Failure.of(cause, "No GPU was found. " + String.join(" ", problems));
  }

  private static Optional<Fleet> find(String output) {
    return DeviceReports.find(output).map(Reading::fleet);
  }

  private List<Device> nvidia() {
    // Only the query prints whole names and the capability, and only the table the CUDA version.
    List<Device> queried = ask("nvidia-smi", COLUMNS, "--format=csv");
    if (answers.isEmpty()) {
      queried = ask("nvidia-smi", OLD_COLUMNS, "--format=csv");
    }
    if (queried.isEmpty()) {
      return answers.isEmpty() ? ask("nvidia-smi") : queried;
    }
    Optional<Toolkit> cuda =
        commands.run("nvidia-smi").flatMap(LocalProbe::find).stream()
            .flatMap(table -> table.devices().stream())
            .flatMap(device -> device.cuda().stream())
            .findFirst();
    return queried.stream()
        .map(device -> device.toBuilder().cuda(device.cuda().or(() -> cuda)).build())
        .toList();
  }

  private List<Device> amd() {
    List<Device> devices = ask("rocminfo");
    if (devices.isEmpty()) {
      devices = ask("amd-smi", "static");
    }
    return devices.isEmpty() ? ask("hipInfo") : devices;
  }

  private List<Device> ask(String tool, String... arguments) {
    Optional<String> output = commands.run(tool, arguments);
    Optional<Fleet> answer = output.flatMap(LocalProbe::find);
    answer.ifPresent(answers::add);
    if (output.isPresent() && answer.isEmpty()) {
      String firstLine = output.get().strip().lines().findFirst().orElse("");
      notUnderstood.add(tool + " printed \"" + Ascii.truncate(firstLine, 200, "...") + "\".");
    }
    return answer.map(Fleet::devices).orElse(List.of());
  }

  private Device onThisMachine(Device device) {
    String system = System.getProperty("os.name", "");
    Device.Builder local = device.toBuilder();
    if (system.startsWith("Linux") || system.startsWith("Windows")) {
      local.os(system.startsWith("Linux") ? HostOs.LINUX : HostOs.WINDOWS);
    }
    // A 32-bit JVM says nothing about its machine.
    HostCpu cpu = Values.cpu(System.getProperty("os.arch", ""));
    if (device.cpu().isEmpty() && cpu != null && cpu != HostCpu.X86) {
      local.cpu(cpu);
    }
    for (LoaderVariable variable : LoaderVariable.all()) {
      String value = environment.get(variable.name());
      if (value != null && variable.vendor() == device.vendor()) {
        local.putEnvironment(variable.name(), value);
      }
    }
    // rocminfo lists the GPUs that this hides from HIP.
    String visible = environment.get("HIP_VISIBLE_DEVICES");
    if (visible != null && device.vendor() == Vendor.AMD) {
      local.putEnvironment("HIP_VISIBLE_DEVICES", visible);
    }
    return local.build();
  }

  /**
   * Returns the PATH, then the folders where installers put the tools without adding them to it.
   */
  private static List<Path> folders(Map<String, String> environment, Path root) {
    Map<String, String> variables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    variables.putAll(environment);
    List<String> names =
        new ArrayList<>(
            Splitter.on(File.pathSeparator).splitToList(variables.getOrDefault("PATH", "")));
    Map<String, String> below =
        new TreeMap<>(
            Map.of(
                "ROCM_PATH",
                "/bin",
                "HIP_PATH",
                "/bin",
                "ProgramFiles",
                "/NVIDIA Corporation/NVSMI"));
    below.forEach(
        (variable, folder) ->
            Optional.ofNullable(variables.get(variable))
                .ifPresent(base -> names.add(base + folder)));
    List<Path> folders = new ArrayList<>();
    for (String name : names) {
      try {
        folders.add(Path.of(name));
      } catch (InvalidPathException strayQuoteOnWindows) {
        // No tool is in a folder that cannot exist.
      }
    }
    // A relative entry would run a program from whatever project is being built.
    folders.removeIf(folder -> !folder.isAbsolute());
    folders.add(root.resolve("usr/lib/wsl/lib"));
    folders.add(root.resolve("opt/rocm/bin"));
    return folders;
  }
}

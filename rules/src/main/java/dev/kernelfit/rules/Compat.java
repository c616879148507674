package dev.kernelfit.rules;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.rules.code.DeviceProfiles;
import dev.kernelfit.rules.engine.Engine;
import dev.kernelfit.rules.engine.FileVerdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;

/**
 * Says whether an application loads on a device, as the driver would, without either being present.
 *
 * <pre>{@code
 * Inventory app = Inventories.scan(Path.of("app.jar"));
 * if (!Compat.canLoad(app, device)) {
 *   ApplicationVerdict verdict = Compat.check(app, device);
 *   System.err.println(verdict.explanation());
 *   verdict.fixes().forEach(System.err::println);
 * }
 * }</pre>
 *
 * <p>An ambiguous device or an unknown toolkit is judged for each possibility, and the outcome is
 * {@link Outcome#UNKNOWN} if they differ on whether it loads. A device without a driver is taken to
 * have the newest that supports it. Every method throws a {@link CancellationException} if the
 * thread is interrupted.
 */
public final class Compat {
  private Compat() {}

  /** Returns true if a library, a jar, a folder or a container image is known to load. */
  public static boolean canLoad(Inventory application, Device device) {
    return check(application, device).loads();
  }

  /** Returns one outcome for the whole application, with its cause and its fixes. */
  public static ApplicationVerdict check(Inventory application, Device device) {
    Engine engine = new Engine(List.of(application));
    return new ApplicationVerdict(
        application.name(),
        engine.judge(device),
        engine.skipped().stream()
            .map(Engine.Skipped::file)
            .filter(it -> it.kind() != Unread.Kind.HARMLESS)
            .toList());
  }

  /**
   * Returns true if one binary is known to load, as {@link #check(GpuBinary, Device)} judges it.
   */
  public static boolean canLoad(GpuBinary binary, Device device) {
    return check(binary, device).loads();
  }

  /**
   * Judges one binary on its own. A library that it needs brings only its driver floor, and a note
   * names those that may have kernels. To judge them too, check an {@link Inventory}.
   */
  public static Verdict check(GpuBinary binary, Device device) {
    return Engine.alone(binary, device);
  }

  /** Returns a binary's verdict for each device, in order. Like devices are judged once. */
  public static List<Verdict> check(GpuBinary binary, List<Device> fleet) {
    return List.copyOf(judge(Inventory.of(binary), fleet));
  }

  /**
   * Returns the GPU libraries that each binary of an inventory needs, by the binary's name, and
   * which of them are in it. It has every binary with GPU code, a CUDA runtime or a need.
   */
  public static Map<String, List<Need>> needs(Inventory inventory) {
    Engine engine = new Engine(List.of(inventory));
    Map<String, List<Need>> needs = new LinkedHashMap<>();
    for (GpuBinary binary : inventory.binaries()) {
      List<Need> own = engine.needs(binary);
      if (binary.mayHaveGpuCode() || binary.runtime().isPresent() || !own.isEmpty()) {
        needs.put(binary.name(), own);
      }
    }
    return Collections.unmodifiableMap(needs);
  }

  /** Returns the verdicts of {@link #judgeBundle} that count. */
  public static List<Verdict> checkBundle(List<GpuBinary> members, List<Device> fleet) {
    return judgeBundle(members, fleet).verdicts();
  }

  /**
   * Judges these binaries on each device, as {@link #check(Inventory, Device)} does a folder that
   * holds them.
   */
  public static BundleVerdicts judgeBundle(List<GpuBinary> members, List<Device> fleet) {
    ListMultimap<Location, FileVerdict> judged =
        Multimaps.index(
            judge(Inventory.builder("").binaries(members).build(), fleet),
            it -> it.binary().location());
    List<Verdict> counted = new ArrayList<>();
    List<Verdict> passedOver = new ArrayList<>();
    for (GpuBinary member : members) {
      List<FileVerdict> own =
          judged.get(member.location()).stream()
              .filter(it -> it.binary().equals(member))
              .limit(fleet.size())
              .toList();
      own.forEach(it -> (counts(it) ? counted : passedOver).add(it));
      if (own.isEmpty()) {
        (judged.containsKey(Location.of("")) ? counted : passedOver).addAll(check(member, fleet));
      }
    }
    return new BundleVerdicts(List.copyOf(counted), List.copyOf(passedOver));
  }

  private static boolean counts(FileVerdict verdict) {
    return verdict.standing().counts();
  }

  private static List<FileVerdict> judge(Inventory input, List<Device> fleet) {
    Engine engine = new Engine(List.of(input));
    Map<Device, List<FileVerdict>> byProfile = new HashMap<>();
    List<List<FileVerdict>> byDevice = new ArrayList<>();
    for (Device device : fleet) {
      Cancellation.stopIfInterrupted();
      byDevice.add(byProfile.computeIfAbsent(DeviceProfiles.of(device), engine::judge));
    }
    List<FileVerdict> verdicts = new ArrayList<>();
    for (int file = 0; file < engine.subjects().size(); file++) {
      for (int i = 0; i < fleet.size(); i++) {
        verdicts.add(byDevice.get(i).get(file).on(fleet.get(i)));
      }
    }
    return verdicts;
  }
}

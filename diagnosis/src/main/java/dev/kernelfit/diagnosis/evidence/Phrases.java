package dev.kernelfit.diagnosis.evidence;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.ComputeCapability.Limit;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.wording.DeviceLabels;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** How findings name devices, binaries and messages. */
public final class Phrases {
  private static final int LONGEST_NAME = 120;
  private static final int LONGEST_QUOTE = 200;
  private static final int MOST_REGISTERS_OF_A_BLOCK = 65_536;

  private Phrases() {}

  /** Returns "the Tesla T4 (7.5, Turing; driver 535.104.05, CUDA 12.2)", or what is known of it. */
  public static String device(Device device) {
    List<String> facts = new ArrayList<>();
    if (!device.architectures().isEmpty()) {
      facts.add(architectures(device));
    }
    driver(device).ifPresent(facts::add);
    return "the "
        + (isNameless(device) ? "GPU" : Ascii.truncate(device.name(), LONGEST_NAME, "..."))
        + (facts.isEmpty() ? "" : " (" + String.join("; ", facts) + ")");
  }

  /** Returns a sentence that says which GPU it is. */
  public static String introduce(Device device) {
    return isNameless(device)
        ? "The GPU is "
            + architectures(device)
            + driver(device).map(text -> ", with " + text).orElse("")
            + "."
        : "This is " + device(device) + ".";
  }

  private static String architectures(Device device) {
    return device.architectures().stream().map(Phrases::architecture).collect(joining(" or "));
  }

  static boolean isNameless(Device device) {
    return device.name().equals(DeviceLabels.architectures(device));
  }

  private static String architecture(Architecture architecture) {
    return architecture instanceof ComputeCapability capability
        ? capability + capability.generation().map(name -> ", " + name).orElse("")
        : architecture.toString();
  }

  private static Optional<String> driver(Device device) {
    return DriverProbe.cuda(device)
        .map(
            cuda -> "driver " + device.driver().map(v -> v + ", ").orElse("for ") + "CUDA " + cuda);
  }

  /** Returns a sentence on what one block may use. */
  public static Optional<String> launchLimits(ComputeCapability gpu) {
    return gpu.limit(Limit.MAX_THREADS_PER_BLOCK)
        .map(
            threads ->
                "Capability %s allows %s threads in a block, which share at most %s registers."
                    .formatted(
                        gpu,
                        threads,
                        Math.min(
                            MOST_REGISTERS_OF_A_BLOCK,
                            gpu.limit(Limit.REGISTERS_PER_SM).orElseThrow())));
  }

  public static String binary(GpuBinary binary) {
    String name = binary.name();
    // A file's own name is at the end of its path. Flags are told by their beginning.
    return name.length() > LONGEST_NAME && name.contains("!/")
        ? "..." + name.substring(name.length() - LONGEST_NAME)
        : Ascii.truncate(name, LONGEST_NAME, "...");
  }

  public static String quote(Symptom symptom) {
    return "The text says \"" + Ascii.truncate(symptom.quote(), LONGEST_QUOTE, "...") + "\".";
  }
}

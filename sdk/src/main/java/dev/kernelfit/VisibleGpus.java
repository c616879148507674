package dev.kernelfit;

import static java.util.Comparator.comparing;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Vendor;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes from a machine the GPUs that a process's variables hide, as CUDA and HIP do. */
final class VisibleGpus {
  private static final String CUDA = "CUDA_VISIBLE_DEVICES";
  private static final String HIP = "HIP_VISIBLE_DEVICES";

  // Both runtimes read the number in front, so that "1gpu" is 1.
  private static final Pattern NUMBER = Pattern.compile("\\+?(\\d{1,9})");

  private VisibleGpus() {}

  static Machine of(Machine machine, Map<String, String> variables) {
    Machine.Builder visible = machine.toBuilder().devices(List.of());
    Multimaps.index(machine.devices(), Device::vendor)
        .asMap()
        .forEach(
            (vendor, all) -> {
              boolean isAmd = vendor == Vendor.AMD;
              String variable = isAmd && !variables.getOrDefault(HIP, "").isEmpty() ? HIP : CUDA;
              String value = variables.get(variable);
              List<Device> gpus = List.copyOf(all);
              if (value != null && !(isAmd && value.isEmpty())) {
                boolean isInBusOrder =
                    isAmd || "PCI_BUS_ID".equals(variables.get("CUDA_DEVICE_ORDER"));
                gpus = select(gpus, value, isInBusOrder, isAmd);
              }
              gpus.forEach(gpu -> visible.addDevices(selected(gpu)));
              if (gpus.isEmpty()) {
                visible.addFailures(
                    Machine.Failure.of(
                        Cause.NO_DEVICE,
                        "%s=\"%s\" hides every GPU. Unset it, or list GPUs of this machine by index or UUID, each once."
                            .formatted(variable, value)));
              }
            });
    return visible.build();
  }

  /** The rules would apply the variable a second time. */
  private static Device selected(Device gpu) {
    return gpu.toBuilder()
        .environment(Maps.filterKeys(gpu.environment(), it -> !it.equals(HIP)))
        .build();
  }

  /** The list ends at the first entry that names no GPU. CUDA refuses one that repeats a GPU. */
  private static List<Device> select(
      List<Device> gpus, String list, boolean isInBusOrder, boolean mayRepeat) {
    Set<Device> chosen = new LinkedHashSet<>();
    for (String entry : Splitter.on(',').trimResults().split(list)) {
      if (entry.startsWith("MIG-")) {
        // nvidia-smi does not say whose instance it is.
        chosen.addAll(gpus.stream().filter(it -> it.mig().orElse(false)).toList());
        break;
      }
      Optional<Device> gpu = named(gpus, entry, isInBusOrder);
      if (gpu.isEmpty()) {
        break;
      } else if (!chosen.add(gpu.get()) && !mayRepeat) {
        return List.of();
      }
    }
    return List.copyOf(chosen);
  }

  private static Optional<Device> named(List<Device> gpus, String entry, boolean isInBusOrder) {
    Matcher number = NUMBER.matcher(entry);
    if (number.lookingAt()) {
      return Optional.of(Integer.parseInt(number.group(1)))
          .filter(index -> index < gpus.size())
          .map(index -> isInBusOrder ? gpus.get(index) : fastestFirst(gpus, index));
    }
    List<Device> matches =
        gpus.stream()
            .filter(it -> it.uuid().orElse("").regionMatches(true, 0, entry, 0, entry.length()))
            .toList();
    return matches.stream()
        .findFirst()
        .filter(unused -> entry.startsWith("GPU-") && entry.length() > 4 && matches.size() == 1);
  }

  /**
   * By default CUDA puts first the GPU that it takes to be fastest. It does not say how, so where
   * the newest or the largest is not nvidia-smi's first, an index may mean one of several.
   */
  private static Device fastestFirst(List<Device> gpus, int index) {
    Comparator<Device> byMemory = comparing(it -> it.memoryBytes().orElse(0L));
    Comparator<Device> byAge =
        comparing(
            it ->
                Iterables.getLast(
                    Iterables.filter(it.architectures(), ComputeCapability.class),
                    ComputeCapability.of(1, 0)));
    Set<Device> meant = new LinkedHashSet<>(List.of(gpus.get(index)));
    for (Comparator<Device> speed : List.of(byAge, byMemory)) {
      meant.add(gpus.stream().sorted(speed.reversed()).toList().get(index));
    }
    List<Architecture> architectures =
        meant.stream().flatMap(it -> it.architectures().stream()).distinct().toList();
    return architectures.equals(gpus.get(index).architectures())
        ? gpus.get(index)
        : gpus.get(index).toBuilder()
            .name("GPU " + index + " in CUDA's own order (set CUDA_DEVICE_ORDER=PCI_BUS_ID)")
            .architectures(architectures)
            .build();
  }
}

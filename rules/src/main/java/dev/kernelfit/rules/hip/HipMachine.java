package dev.kernelfit.rules.hip;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import dev.kernelfit.core.Device;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Detail;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The AMD GPUs of one machine as a HIP program sees them, from the place of one of them. */
public final class HipMachine {
  public static final String VISIBLE = "HIP_VISIBLE_DEVICES";

  /** HIP reads this if its own variable is not set. */
  private static final String CUDA_VISIBLE = "CUDA_VISIBLE_DEVICES";

  /** The HSA runtime applies this first, and HIP numbers what is left. */
  private static final String ROCR_VISIBLE = "ROCR_VISIBLE_DEVICES";

  private final Device device;
  private final List<Device> gpus = new ArrayList<>();
  private final int position;
  private final List<Integer> numbered;
  private final List<Integer> visible;

  public HipMachine(Device device) {
    this.device = device;
    this.position = device.earlierGpus().size();
    gpus.addAll(device.earlierGpus());
    gpus.add(outline(device));
    gpus.addAll(device.laterGpus());
    this.numbered = select(IntStream.range(0, gpus.size()).boxed().toList(), ROCR_VISIBLE);
    this.visible = select(numbered, selector());
  }

  /** Returns the GPU without what cannot matter of the others, so that like GPUs are equal. */
  public static Device simplified(Device gpu) {
    if (gpu.earlierGpus().isEmpty() && gpu.laterGpus().isEmpty()) {
      return gpu;
    }
    List<Device> machine =
        ImmutableList.<Device>builder()
            .addAll(gpu.earlierGpus())
            .add(gpu)
            .addAll(gpu.laterGpus())
            .build();
    return machine.stream().map(Device::architectures).distinct().count() < 2
            && !dependsOnPlace(gpu)
        ? gpu.toBuilder().earlierGpus(List.of()).laterGpus(List.of()).build()
        : at(gpu, machine.stream().map(HipMachine::outline).toList(), gpu.earlierGpus().size())
            .environment(withoutUuids(gpu, machine))
            .build();
  }

  private static boolean dependsOnPlace(Device gpu) {
    return GfxOverride.isSetForANode(gpu)
        || Stream.of(VISIBLE, CUDA_VISIBLE, ROCR_VISIBLE).anyMatch(gpu.environment()::containsKey);
  }

  private static Map<String, String> withoutUuids(Device gpu, List<Device> machine) {
    Map<String, String> environment = new HashMap<>(gpu.environment());
    for (int i = 0; i < machine.size(); i++) {
      String number = Integer.toString(i);
      machine
          .get(i)
          .uuid()
          .ifPresent(
              uuid ->
                  environment.computeIfPresent(ROCR_VISIBLE, (k, v) -> v.replace(uuid, number)));
    }
    return environment;
  }

  private static Device outline(Device gpu) {
    return Device.builder(gpu.name(), gpu.vendor()).architectures(gpu.architectures()).build();
  }

  private static Device.Builder at(Device gpu, List<Device> outlines, int place) {
    return gpu.toBuilder()
        .name(outlines.get(place).name())
        .architectures(outlines.get(place).architectures())
        .earlierGpus(outlines.subList(0, place))
        .laterGpus(outlines.subList(place + 1, outlines.size()));
  }

  private String selector() {
    return value(VISIBLE).isEmpty() ? CUDA_VISIBLE : VISIBLE;
  }

  private String value(String variable) {
    return device.environment().getOrDefault(variable, "").strip();
  }

  /** A list that names a GPU which the report lacks was in force when the report was made. */
  private List<Integer> select(List<Integer> places, String variable) {
    List<Integer> selected = new ArrayList<>();
    for (String entry : Splitter.on(',').trimResults().omitEmptyStrings().split(value(variable))) {
      Integer number = Ints.tryParse(entry);
      if (number == null || number >= places.size()) {
        return places;
      }
      if (number < 0) {
        return selected;
      }
      selected.add(places.get(number));
    }
    return selected.isEmpty() ? places : selected.stream().distinct().toList();
  }

  /** Returns true if programs see other GPUs of the machine, and not this one. */
  public boolean hidesThisGpu() {
    return !visible.isEmpty() && !visible.contains(position);
  }

  /** Returns the variable that leaves programs no GPU at all, if one does. */
  public Optional<String> hidingAll() {
    return visible.isEmpty()
        ? Optional.of(numbered.isEmpty() ? ROCR_VISIBLE : selector())
        : Optional.empty();
  }

  /** Returns the GPUs for which HIP looks for code before it comes to this one. */
  public List<Device> earlier() {
    return visible.subList(0, Math.max(0, visible.indexOf(position))).stream()
        .map(place -> at(device, gpus, place).build())
        .toList();
  }

  /** Returns the number in {@link #VISIBLE} of each visible GPU, and that GPU as the only one. */
  public List<Map.Entry<Integer, Device>> eachAlone() {
    return visible.stream().map(place -> Map.entry(numbered.indexOf(place), alone(place))).toList();
  }

  /** Returns this GPU with the others hidden. */
  public Device alone() {
    return alone(position);
  }

  private Device alone(int place) {
    Map<String, String> environment = new HashMap<>(device.environment());
    environment.put(VISIBLE, Integer.toString(numbered.indexOf(place)));
    return at(device, gpus, place).environment(environment).build();
  }

  /** Returns what a verdict on this GPU takes for granted about the others. */
  Optional<Detail> assumption() {
    List<String> hidden =
        IntStream.range(0, gpus.size())
            .filter(place -> !visible.contains(place))
            .mapToObj(place -> gpus.get(place).name())
            .distinct()
            .toList();
    if (gpus.size() < 2 || visible.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        (hidden.isEmpty() ? Assumption.GPU_ORDER : Assumption.GPU_ORDER_HIDING).of(hidden));
  }
}

package dev.kernelfit.reports.selectors;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Range;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.gate.Matrix;
import dev.kernelfit.reports.format.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The CEL expression by which Dynamic Resource Allocation chooses a GPU. */
public final class DeviceSelector {
  private DeviceSelector() {}

  public static Rule of(Matrix matrix) {
    GpuKinds kinds = new GpuKinds(matrix);
    List<String> gaps = new ArrayList<>(kinds.gaps());
    List<String> notes = new ArrayList<>(kinds.notes());
    // An expression sees the device and not its node, so it must hold with each processor.
    List<String> processors = kinds.processors().values().stream().flatMap(List::stream).toList();
    List<String> all =
        new ArrayList<>(
            kinds.processors().keySet().stream().map(DeviceSelector::expression).toList());
    if (all.size() > 1) {
      gaps.add(
          "the answer differs by processor, which DRA cannot see, so only GPUs that do with each are admitted; --selector kubernetes tells them apart");
    }
    boolean admitsAny = !all.isEmpty();
    if (admitsAny && !processors.contains("arm64")) {
      all.add(
          "(!has(g.productName) || !g.productName.matches('GH200|GB[0-9]|T4G|Jetson|Orin|Thor'))");
    }
    if (admitsAny && !GpuKinds.areAll(processors)) {
      notes.add(
          "DRA cannot see a node's processor, so also keep the pod to nodes whose kubernetes.io/arch is "
              + String.join(" or ", processors));
    }
    String expression =
        admitsAny
            ? "cel.bind(g, device.attributes[device.driver],\n  "
                + String.join(" &&\n  ", all)
                + ")"
            : "false";
    return new Rule(
        expression,
        new Json().put("cel", Map.of("expression", expression)),
        admitsAny,
        gaps,
        notes);
  }

  private static String expression(GpuKinds.Fit fit) {
    List<String> vendors = new ArrayList<>();
    if (!fit.nvidia().isEmpty()) {
      // Without has(), one device that lacks an attribute stops the scheduler.
      vendors.add(
          "has(g.cudaComputeCapability) && has(g.driverVersion) && (\n    "
              + fit.nvidia().entrySet().stream()
                  .map(it -> capabilities(it.getValue()) + " && (" + drivers(it.getKey()) + ")")
                  .collect(joining(" ||\n    "))
              + ")");
    }
    if (!fit.amd().isEmpty()) {
      vendors.add(
          "device.driver == 'gpu.amd.com' && has(g.deviceID) && g.deviceID.matches('^(0x)?("
              + String.join("|", fit.amd())
              + ")$')");
    }
    return "(" + String.join(" ||\n  ", vendors) + ")";
  }

  private static String capabilities(List<ComputeCapability> gpus) {
    return "g.cudaComputeCapability.major() * 10 + g.cudaComputeCapability.minor() in "
        + gpus.stream().map(it -> it.major() * 10 + it.minor()).toList();
  }

  private static String drivers(Drivers drivers) {
    return Stream.concat(
            drivers.always().asRanges().stream().map(DeviceSelector::range),
            drivers.previews().asRanges().stream()
                .map(it -> "has(g.cudaDriverVersion) && " + range(it)))
        .collect(joining(" ||\n      "));
  }

  private static String range(Range<Long> range) {
    String from = compared(range.lowerEndpoint()) + " >= 0";
    return range.upperEndpoint() == Drivers.END
        ? from
        : from + " && " + compared(range.upperEndpoint()) + " < 0";
  }

  private static String compared(long driver) {
    return "g.driverVersion.compareTo(semver('" + Drivers.spell(driver) + "'))";
  }
}

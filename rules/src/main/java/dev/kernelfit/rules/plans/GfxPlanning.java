package dev.kernelfit.rules.plans;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GfxArchitecture;
import dev.kernelfit.core.GfxTarget;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.RocmVersion;
import dev.kernelfit.core.facts.GfxProcessor;
import dev.kernelfit.rules.hip.GfxOverride;
import dev.kernelfit.rules.hip.RocmNeeds;
import dev.kernelfit.rules.wording.Sentences;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Chooses the targets of an AMD build. They name no modes, so they load in any. */
final class GfxPlanning {
  private GfxPlanning() {}

  /** Returns why no build would load on the device: its ROCm is older than its GPU. */
  static Optional<String> obstacle(Device device) {
    return device.architectures().stream()
        .map(gpu -> GfxOverride.effectiveProcessor(device, (GfxArchitecture) gpu))
        .flatMap(processor -> RocmNeeds.processorProblem(processor, device.rocm()).stream())
        .filter(problem -> !problem.isDoubt())
        .map(problem -> Sentences.of(problem.detail()))
        .findFirst();
  }

  /** A generic target replaces several processors only where every ROCm is known to load it. */
  static List<GfxTarget> targets(List<Device> devices, boolean exact) {
    Set<String> processors = new TreeSet<>();
    Set<Optional<RocmVersion>> releases = new HashSet<>();
    for (Device device : devices) {
      releases.add(device.rocm());
      for (Architecture architecture : device.architectures()) {
        processors.add(((GfxArchitecture) architecture).processor());
      }
    }
    Map<String, List<String>> groups = new TreeMap<>();
    for (String processor : processors) {
      String group =
          GfxProcessor.named(processor)
              .filter(facts -> !exact && facts.genericMappedBy() == GfxProcessor.Runtimes.ALL)
              .flatMap(GfxProcessor::generic)
              .filter(generic -> releases.stream().allMatch(rocm -> loads(rocm, generic)))
              .orElse(processor);
      groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(processor);
    }
    List<GfxTarget> targets = new ArrayList<>();
    groups.forEach(
        (group, members) ->
            targets.add(GfxTarget.parse(members.size() > 1 ? group : members.get(0))));
    return targets;
  }

  private static boolean loads(Optional<RocmVersion> rocm, String generic) {
    return rocm.isPresent()
        && RocmNeeds.problem(Image.of(GfxTarget.parse(generic)), rocm).isEmpty();
  }
}

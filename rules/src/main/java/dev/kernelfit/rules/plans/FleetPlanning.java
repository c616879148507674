package dev.kernelfit.rules.plans;

import static java.util.Comparator.comparing;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.rules.Build;
import dev.kernelfit.rules.Plan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Splits a fleet into the fewest builds, and chooses the targets of NVIDIA's. */
public final class FleetPlanning {
  private final List<Device> fleet;
  private final Wishes wishes;
  private final Map<ComputeCapability, List<Toolkit>> ableToolkits = new HashMap<>();
  private final List<Device> unserved = new ArrayList<>();
  private final Set<String> notes = new LinkedHashSet<>();

  /** All that a plan reads of an NVIDIA device. */
  private record Kind(
      List<Architecture> architectures,
      Optional<DriverVersion> driver,
      Optional<Toolkit> cuda,
      Optional<HostOs> os,
      Optional<String> compatibilityPackage) {}

  private record Member(Device device, Demand demand) {}

  public FleetPlanning(List<Device> fleet, Wishes wishes) {
    this.fleet = fleet;
    this.wishes = wishes;
  }

  public Plan plan() {
    Map<Kind, Demand> demands = new LinkedHashMap<>();
    List<Member> nvidia = new ArrayList<>();
    List<Device> amd = new ArrayList<>();
    for (Device device : fleet) {
      Cancellation.stopIfInterrupted();
      if (device.architectures().isEmpty()) {
        unserved.add(device);
        notes.add("No build serves " + device.name() + ": it is no known NVIDIA or AMD GPU.");
      } else if (device.vendor() == Vendor.AMD) {
        Optional<String> obstacle = GfxPlanning.obstacle(device);
        (obstacle.isPresent() ? unserved : amd).add(device);
        obstacle.ifPresent(it -> notes.add("No build serves " + device.name() + ": " + it));
      } else {
        Kind kind =
            new Kind(
                device.architectures(),
                device.driver(),
                device.cuda(),
                device.os(),
                device.forwardCompatibility().map(cuda -> cuda + " on " + device.name()));
        Demand demand = demands.computeIfAbsent(kind, unused -> demandOf(device));
        if (demand.toolkits().isEmpty()) {
          unserved.add(device);
        } else {
          nvidia.add(new Member(device, demand));
        }
      }
    }
    List<Demand> servable =
        demands.values().stream().filter(it -> !it.toolkits().isEmpty()).toList();
    List<Build> builds = new ArrayList<>(cudaBuilds(servable, nvidia));
    if (!amd.isEmpty()) {
      builds.add(
          new Build(List.copyOf(GfxPlanning.targets(amd, wishes.exactTargets())), List.of(), amd));
    }
    return new Plan(List.copyOf(builds), List.copyOf(unserved), List.copyOf(notes));
  }

  private Demand demandOf(Device device) {
    Demand demand = new Demand(device, wishes, this::toolkitsWithTargetFor);
    if (demand.toolkits().isEmpty()) {
      notes.add(
          "No build serves "
              + demand.label()
              + ": "
              + demand.obstacle(this::toolkitsWithTargetFor));
    } else {
      demand.jetPackNote().ifPresent(notes::add);
    }
    return demand;
  }

  private List<Toolkit> toolkitsWithTargetFor(ComputeCapability gpu) {
    return ableToolkits.computeIfAbsent(
        gpu,
        unused ->
            wishes.toolkit().map(List::of).orElse(Toolkit.known()).stream()
                .filter(toolkit -> Demand.bestTarget(toolkit, gpu, wishes).isPresent())
                .toList());
  }

  private List<Build> cudaBuilds(List<Demand> demands, List<Member> members) {
    // Each demand accepts a range of toolkits. Going by where the ranges end, a demand that no
    // build so far serves forces a new one, with its newest toolkit. That gives the fewest builds,
    // and the demands that forced them are the ones that conflict.
    TreeMap<Toolkit, Demand> forcing = new TreeMap<>();
    for (Demand demand : demands.stream().sorted(comparing(Demand::newestToolkit)).toList()) {
      if (forcing.keySet().stream().noneMatch(demand.toolkits()::contains)) {
        forcing.put(demand.newestToolkit(), demand);
      }
    }
    if (forcing.size() > 1) {
      notes.add(conflict(forcing.values()));
    }
    Map<Demand, Toolkit> assigned = new HashMap<>();
    for (Demand demand : demands) {
      forcing.keySet().stream()
          .filter(demand.toolkits()::contains)
          .forEach(toolkit -> assigned.put(demand, toolkit));
    }
    List<Build> builds = new ArrayList<>();
    for (Toolkit toolkit : forcing.keySet()) {
      List<Demand> group = demands.stream().filter(it -> toolkit.equals(assigned.get(it))).toList();
      List<Device> devices =
          members.stream()
              .filter(member -> toolkit.equals(assigned.get(member.demand())))
              .map(Member::device)
              .toList();
      boolean servesFuture = wishes.futurePtx() && toolkit.equals(forcing.lastKey());
      builds.add(build(toolkit, group, devices, servesFuture));
    }
    return builds;
  }

  private static String conflict(Collection<Demand> demands) {
    List<String> needs =
        demands.stream()
            .map(it -> it.label() + " needs CUDA " + Words.range(it.toolkits()))
            .toList();
    return "No one toolkit serves the fleet: " + String.join("; ", needs) + ".";
  }

  private Build build(Toolkit newest, List<Demand> group, List<Device> devices, boolean withPtx) {
    Set<ComputeCapability> ascending = new TreeSet<>();
    group.forEach(demand -> ascending.addAll(demand.gpus()));
    List<GencodeTarget> targets = new ArrayList<>();
    for (ComputeCapability gpu : ascending) {
      if (targets.stream().noneMatch(target -> Demand.isServedBy(target, gpu, wishes))) {
        targets.add(Demand.bestTarget(newest, gpu, wishes).orElseThrow());
      }
    }
    if (withPtx) {
      targets.add(Collections.max(targets).withKind(GencodeTarget.Kind.PTX));
    }
    List<Toolkit> toolkits = new ArrayList<>(group.get(0).toolkits());
    group.forEach(demand -> toolkits.retainAll(demand.toolkits()));
    toolkits.removeIf(toolkit -> !targets.stream().allMatch(toolkit::canBuild));
    return new Build(List.copyOf(targets), toolkits, devices);
  }
}

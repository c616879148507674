package dev.kernelfit.rules.plans;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.rules.TargetAudit;
import dev.kernelfit.rules.code.Possibilities;
import dev.kernelfit.rules.judgement.Choice;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Compares a binary's targets with what a plan for the fleet would ask for. */
public final class Auditing {
  private Auditing() {}

  public static TargetAudit audit(GpuBinary given, List<Device> fleet, Wishes wishes) {
    GpuBinary binary =
        given.toBuilder()
            .possibilities(List.of())
            .runtime(Optional.empty())
            .doubt(Optional.empty())
            .build();
    // Without its name a library is judged whole, so its narrow containers count as used too.
    GpuBinary whole = binary.toBuilder().libraryName(Optional.empty()).build();
    Set<Architecture> architectures = new LinkedHashSet<>();
    fleet.forEach(device -> architectures.addAll(device.architectures()));
    Set<Vendor> vendors = new HashSet<>();
    binary.targets().forEach(target -> vendors.add(target.vendor()));
    architectures.removeIf(it -> !vendors.isEmpty() && !vendors.contains(it.vendor()));

    Set<Target> used = new HashSet<>();
    List<Device> lacking = new ArrayList<>();
    for (Architecture architecture : architectures) {
      Cancellation.stopIfInterrupted();
      Device device = Device.of(architecture);
      List<Choice> all = choices(whole, device);
      all.forEach(choice -> choice.picked().map(Image::target).ifPresent(used::add));
      List<Choice> choices = binary.libraryName().isEmpty() ? all : choices(binary, device);
      if (choices.isEmpty() || !choices.stream().allMatch(it -> serves(it, architecture, wishes))) {
        lacking.add(device);
      }
    }
    Wishes machineCode =
        new Wishes(Optional.empty(), false, wishes.exactTargets(), wishes.features());
    Set<Target> missing = new TreeSet<>(Target.order());
    new FleetPlanning(lacking, machineCode)
        .plan()
        .builds()
        .forEach(it -> missing.addAll(it.targets()));

    Set<Target> present = new TreeSet<>(Target.order());
    for (Container container : binary.containers()) {
      if (container.contents() != Container.Contents.NOTHING) {
        present.addAll(container.targets());
      }
    }
    if (wishes.futurePtx()) {
      Optional<Target> future = present.stream().filter(Auditing::isPlainPtx).reduce((a, b) -> b);
      future.ifPresent(used::add);
      if (future.isEmpty()) {
        new FleetPlanning(fleet, wishes)
            .plan().builds().stream()
                .flatMap(build -> build.targets().stream())
                .filter(target -> isPlainPtx(target) && vendors.contains(Vendor.NVIDIA))
                .forEach(missing::add);
      }
    }
    present.removeAll(used);
    return new TargetAudit(List.copyOf(missing), List.copyOf(present));
  }

  private static List<Choice> choices(GpuBinary binary, Device device) {
    return Possibilities.cases(binary, device).stream()
        .flatMap(judged -> judged.judgement().choices().stream())
        .toList();
  }

  private static boolean serves(Choice choice, Architecture architecture, Wishes wishes) {
    return choice
        .picked()
        .map(Image::target)
        .filter(Target::isMachineCode)
        .filter(
            target ->
                !(target instanceof GencodeTarget cuda)
                    || Demand.isServedBy(cuda, (ComputeCapability) architecture, wishes))
        .isPresent();
  }

  private static boolean isPlainPtx(Target target) {
    return target instanceof GencodeTarget cuda
        && cuda.kind() == GencodeTarget.Kind.PTX
        && cuda.scope() == GencodeTarget.Scope.PORTABLE;
  }
}

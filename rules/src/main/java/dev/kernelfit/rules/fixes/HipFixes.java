package dev.kernelfit.rules.fixes;

import com.google.common.collect.Maps;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GfxArchitecture;
import dev.kernelfit.core.GfxTarget;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.facts.GfxProcessor;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.rules.code.Possibilities;
import dev.kernelfit.rules.hip.GfxMatch;
import dev.kernelfit.rules.hip.GfxModes;
import dev.kernelfit.rules.hip.GfxOverride;
import dev.kernelfit.rules.hip.HipMachine;
import dev.kernelfit.rules.hip.RocmNeeds;
import dev.kernelfit.rules.judgement.Choice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The changes worth trying against a failure on an AMD GPU, cheapest first. */
final class HipFixes {
  private static final int WIDELY_LOADED_CODE_OBJECT_VERSION = 4;

  private final Device device;
  private final Possibilities.Case failing;
  private final Cause cause;
  private final List<Fix> fixes = new ArrayList<>();

  HipFixes(Device device, Possibilities.Case failing) {
    this.device = device;
    this.failing = failing;
    this.cause = failing.judgement().problem().orElseThrow().cause();
  }

  List<Fix> candidates(GfxArchitecture gpu) {
    HipMachine machine = new HipMachine(device);
    if (machine.hidingAll().isPresent()) {
      return List.of(new Fix.UnsetVariable(machine.hidingAll().get()));
    }
    if (device.environment().containsKey(GfxMatch.FORCE_SPIRV)
        && (cause.equals(Cause.JIT_FORCED) || cause.equals(Cause.UNDOCUMENTED))) {
      fixes.add(new Fix.UnsetVariable(GfxMatch.FORCE_SPIRV));
    }
    List<Choice> choices = failing.judgement().choices();
    if (!machine.earlier().isEmpty() && choices.stream().allMatch(it -> it.picked().isPresent())) {
      addFixesForEarlierGpus(machine);
    }
    Optional<String> override = GfxOverride.variableOf(device);
    if (override.isPresent()) {
      fixes.add(new Fix.UnsetVariable(override.get()));
    } else {
      for (Target each : failing.binary().targets()) {
        if (each instanceof GfxTarget target && target.isMachineCode() && !target.isGeneric()) {
          addSettingFor(target, gpu);
        }
      }
      addTarget(gpu);
    }
    if (cause.fault() == Cause.Fault.DRIVER || cause.equals(Cause.UNDOCUMENTED)) {
      addFixesForOldRocm(choices, GfxOverride.effectiveProcessor(device, gpu));
    }
    return fixes;
  }

  /** A step that changes nothing would only pad the fix that follows it. */
  private void addTarget(GfxArchitecture gpu) {
    GfxTarget target = GfxTarget.parse(gpu.processor());
    if (!cause.equals(Cause.DRIVER_PREDATES_GPU)
        && !failing.binary().containers().stream().allMatch(it -> it.targets().contains(target))) {
      fixes.add(new Fix.AddTarget(target));
    }
  }

  private void addFixesForEarlierGpus(HipMachine machine) {
    List<Integer> served =
        machine.eachAlone().stream()
            .filter(gpu -> Possibilities.judge(failing.binary(), gpu.getValue()).outcome().loads())
            .map(Map.Entry::getKey)
            .toList();
    // Hiding this GPU is no fix for it.
    if (Possibilities.judge(failing.binary(), machine.alone()).outcome().loads()) {
      fixes.add(new Fix.SetVariable(HipMachine.VISIBLE, Words.joined(",", served), true));
    }
    for (Device earlier : machine.earlier()) {
      if (!Possibilities.judge(failing.binary(), earlier).outcome().loads()) {
        earlier.architectures().forEach(it -> addTarget((GfxArchitecture) it));
      }
    }
  }

  private void addFixesForOldRocm(List<Choice> choices, String processor) {
    List<Image> picked = choices.stream().flatMap(it -> it.picked().stream()).toList();
    if (picked.stream().anyMatch(it -> it.compression() != Image.Compression.NONE)) {
      fixes.add(new Fix.AvoidBundleCompression());
    }
    if (picked.stream().anyMatch(this::hasTooNewACodeObject)) {
      fixes.add(new Fix.UseCodeObjectVersion(WIDELY_LOADED_CODE_OBJECT_VERSION));
    }
    // A release that does not know the GPU picks nothing, so ask what a new one would.
    Device updated =
        device.toBuilder()
            .rocm(Optional.empty())
            .environment(
                Maps.filterKeys(device.environment(), name -> !name.equals(GfxMatch.FORCE_SPIRV)))
            .build();
    RocmNeeds.of(Possibilities.judge(failing.binary(), updated).choices(), processor)
        .filter(needed -> device.rocm().filter(rocm -> rocm.compareTo(needed) < 0).isPresent())
        .ifPresent(rocm -> fixes.add(new Fix.UpdateRocm(rocm)));
  }

  /** Generic targets exist only in the new versions, so for them an older one is no way out. */
  private boolean hasTooNewACodeObject(Image image) {
    Image unpacked = image.toBuilder().compression(Image.Compression.NONE).build();
    return image.target() instanceof GfxTarget target
        && target.isMachineCode()
        && !target.isGeneric()
        && RocmNeeds.problem(unpacked, device.rocm()).isPresent();
  }

  private void addSettingFor(GfxTarget target, GfxArchitecture gpu) {
    if (target.processor().equals(gpu.processor())) {
      target
          .xnack()
          .filter(on -> cause.equals(Cause.MODE_MISMATCH))
          .ifPresent(
              on -> fixes.add(new Fix.SetVariable(GfxModes.XNACK_VARIABLE, on ? "1" : "0", true)));
      return;
    }
    // Processors under one generic target have much the same instructions. One override is enough.
    Optional<String> generic = GfxProcessor.named(gpu.processor()).flatMap(GfxProcessor::generic);
    if (cause.equals(Cause.NO_IMAGE)
        && fixes.stream().noneMatch(Fix.SetVariable.class::isInstance)
        && generic.isPresent()
        && generic.equals(GfxProcessor.named(target.processor()).flatMap(GfxProcessor::generic))) {
      // The variable without a node would change the machine's other GPUs too.
      boolean isAlone = device.earlierGpus().isEmpty() && device.laterGpus().isEmpty();
      String variable = isAlone ? GfxOverride.VARIABLE : GfxOverride.ofNode(device);
      fixes.add(new Fix.SetVariable(variable, GfxOverride.value(target.processor()), false));
    }
  }
}

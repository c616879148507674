package dev.kernelfit.rules.oci;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.rules.code.Host;
import dev.kernelfit.rules.code.Platform;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Check;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Which of the images of one index, or of one archive, a device's machine would run. */
public final class Platforms {
  private final List<ContainerImage> all;
  private final ContainerImage image;
  private final Device device;
  private final List<ContainerImage> fitting;
  private final HostCpu usual;
  private final List<ContainerImage> chosen;

  public Platforms(List<Inventory> inputs, ContainerImage image, Device device) {
    this.all =
        inputs.stream()
            .flatMap(input -> input.containerImages().stream())
            .filter(it -> indexOf(it).equals(indexOf(image)))
            .toList();
    this.image = image;
    this.device = device;
    this.fitting = all.stream().filter(this::fits).toList();
    boolean isJetson = new HostValues(device).isJetson();
    this.usual = device.cpu().orElse(isJetson ? HostCpu.AARCH64 : HostCpu.X86_64);
    this.chosen =
        preferring(
            preferring(fitting, it -> it.os().equals(Optional.of(HostOs.LINUX))),
            it -> it.cpu().equals(Optional.of(usual)));
  }

  /** The images of one index are members of it. */
  private static List<Object> indexOf(ContainerImage image) {
    List<String> parts = image.root().parts();
    return List.of(parts.subList(0, Math.max(1, parts.size() - 1)), image.index());
  }

  private static List<ContainerImage> preferring(
      List<ContainerImage> images, Predicate<ContainerImage> isPreferred) {
    List<ContainerImage> preferred = images.stream().filter(isPreferred).toList();
    return preferred.isEmpty() ? images : preferred;
  }

  /** An image for a processor that kernelfit does not know is for none that it does. */
  private boolean fits(ContainerImage image) {
    boolean fitsCpu =
        device.cpu().isEmpty()
            || image.cpu().equals(device.cpu())
            || (image.cpu().isEmpty() && all.size() == 1)
            || (image.cpu().equals(Optional.of(HostCpu.X86))
                && device.cpu().get() == HostCpu.X86_64);
    return fitsCpu
        && (device.os().isEmpty() || image.os().isEmpty() || image.os().equals(device.os()));
  }

  /** Returns whether the machine gets another image of the index. */
  public boolean takesAnother() {
    return !chosen.isEmpty() && !chosen.contains(image);
  }

  /** Returns a refusal if there is no image for the machine. */
  public Optional<Check> check(GpuBinary whole) {
    if (!chosen.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        Check.atStart(
            whole,
            Problem.of(
                Cause.WRONG_HOST,
                Reason.IMAGE_FOR_OTHER_HOST.of(
                    all.stream().map(Host::of).distinct().toList(), Host.of(device))),
            List.of(new Fix.BuildForHost(device.os(), device.cpu()))));
  }

  /** Returns a refusal if an image's program is not for the machine that runs the image. */
  public static Optional<Check> check(GpuBinary program, Device machine) {
    if (Platform.runsOnHost(program, machine)) {
      return Optional.empty();
    }
    return Optional.of(
        Check.atStart(
            program,
            Problem.of(
                Cause.WRONG_HOST,
                Reason.ENTRY_FOR_OTHER_HOST.of(
                    program.location().fileName(), Host.of(program), Host.of(machine))),
            List.of(new Fix.BuildForHost(machine.os(), machine.cpu()))));
  }

  public Optional<Detail> assumption() {
    boolean hasOthers = chosen.size() < fitting.size();
    return chosen.stream()
        .findFirst()
        .filter(unused -> device.cpu().isEmpty())
        .filter(it -> hasOthers || it.cpu().filter(cpu -> cpu != usual).isPresent())
        .map(
            it ->
                (hasOthers ? Assumption.USUAL_PLATFORM : Assumption.UNUSUAL_PLATFORM)
                    .of(Host.of(it)));
  }
}

package dev.kernelfit.rules.cuda;

import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.JetPack;
import dev.kernelfit.rules.judgement.Answer;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Choice;
import dev.kernelfit.rules.judgement.Detail;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What the images that were picked ask of a driver.
 *
 * @param runs the toolkits whose runtime or machine code it must run
 * @param reaches the CUDA releases whose driver it must at least be
 */
record DriverNeeds(Set<Toolkit> runs, Set<Toolkit> reaches) {
  static DriverNeeds of(
      List<Choice> choices,
      Optional<Toolkit> runtime,
      ComputeCapability gpu,
      CudaImageChecks checks) {
    DriverNeeds floor = new DriverNeeds(new HashSet<>(), new HashSet<>());
    for (Choice choice : choices) {
      if (choice.picked().isPresent()) {
        Image image = choice.picked().get();
        CudaImageChecks.machineCodeToolkit(image, choice.container()).ifPresent(floor.runs::add);
        checks.releaseNeeded(image).ifPresent(floor.reaches::add);
      }
    }
    runtime.ifPresent(floor.runs::add);
    gpu.firstToolkit().ifPresent(floor.reaches::add);
    return floor;
  }

  DriverNeeds reaching(Toolkit release) {
    Set<Toolkit> more = new HashSet<>(reaches);
    more.add(release);
    return new DriverNeeds(runs, more);
  }

  /** Returns the oldest driver that does, if one that supports the GPU is known to. */
  Optional<DriverVersion> driver(ComputeCapability gpu, HostOs numbering) {
    Optional<DriverVersion> desktop = desktopDriver(gpu, numbering);
    if (!gpu.isTegra() || JetPack.of(gpu).isEmpty()) {
      return desktop;
    }
    // From JetPack 7 on, drivers have the desktop's numbers, and an older one may do.
    return jetPack(gpu)
        .flatMap(JetPack::driver)
        .map(
            own ->
                desktop
                    .filter(it -> CudaDriver.isListed(own) && it.compareTo(own) < 0)
                    .orElse(own));
  }

  private Optional<DriverVersion> desktopDriver(ComputeCapability gpu, HostOs numbering) {
    List<Optional<DriverVersion>> needs = new ArrayList<>();
    runs.forEach(toolkit -> needs.add(toolkit.minimumDriver(numbering)));
    reaches.forEach(release -> needs.add(release.firstDriver(numbering)));
    if (needs.isEmpty() || needs.contains(Optional.empty())) {
      return Optional.empty();
    }
    DriverVersion newest = Collections.max(needs.stream().map(Optional::orElseThrow).toList());
    return gpu.lastDriver().filter(last -> last.branch() < newest.branch()).isPresent()
        ? Optional.empty()
        : Optional.of(newest);
  }

  /** Returns the oldest JetPack that does without a compatibility package. */
  private Optional<JetPack> jetPack(ComputeCapability gpu) {
    return JetPack.of(gpu).stream().filter(release -> areMetBy(release.cuda())).findFirst();
  }

  /** Says which JetPack will do, and which one within the driver that was judged. */
  Optional<Detail> minimumJetPack(ComputeCapability gpu, CudaDriver judged) {
    return jetPack(gpu)
        .map(
            first ->
                judged.reaches(first.cuda()) == Answer.YES
                    ? Assumption.MINIMUM_JETPACK.of(first.name())
                    : olderWithPackage(gpu, first)
                        .orElse(Assumption.NO_OLDER_JETPACK.of(first.name())));
  }

  private Optional<Detail> olderWithPackage(ComputeCapability gpu, JetPack first) {
    return JetPack.of(gpu).stream()
        .flatMap(
            release ->
                release.packages().stream()
                    .filter(this::areMetBy)
                    .map(
                        it ->
                            Assumption.JETPACK_WITH_PACKAGE.of(
                                release.name(), ForwardCompatibility.name(it), first.name())))
        .findFirst();
  }

  private boolean areMetBy(Toolkit cuda) {
    return reaches.stream().allMatch(it -> it.compareTo(cuda) <= 0)
        && runs.stream().allMatch(it -> CudaDriver.covers(cuda, it));
  }
}

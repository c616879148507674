package dev.kernelfit.rules.engine;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.fixes.OtherBuilds;
import dev.kernelfit.rules.judgement.Check;
import dev.kernelfit.rules.libraries.Application;
import dev.kernelfit.rules.libraries.Application.Use;
import dev.kernelfit.rules.libraries.DeclaredNeeds;
import dev.kernelfit.rules.libraries.DeclaredNeeds.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * An application on one device. Each check of a library is handed up to all the files that use it.
 */
final class Chains {
  /**
   * Of checks with one outcome and cause a file gets the nearest, so that the work grows with the
   * links.
   */
  private static final int MOST_ALIKE = 32;

  private record Likeness(Outcome outcome, Optional<Cause> cause, Optional<DriverVersion> driver) {}

  /** A library's check, as it is for the library and as a user meets it. */
  private record Step(Check origin, GpuBinary user, Check met) {}

  private final Application application;
  private final Device device;
  private final Function<GpuBinary, Optional<OtherBuilds.Maker>> supplier;
  private final IdentityHashMap<GpuBinary, List<Check>> byFile = new IdentityHashMap<>();
  private final Map<GpuBinary, List<Check>> bySettings = new HashMap<>();

  /** The supplier names what to get another build of, for a file that the reader cannot rebuild. */
  Chains(
      Application application,
      Device device,
      Function<GpuBinary, Optional<OtherBuilds.Maker>> supplier) {
    this.application = application;
    this.device = device;
    this.supplier = supplier;
    Map<Likeness, List<Check>> alike = new LinkedHashMap<>();
    for (GpuBinary file : application.reached()) {
      for (Check check : of(file)) {
        if (!application.usesOf(file).isEmpty()
            && !check.is(Cause.NO_GPU_CODE)
            && !check.isForAnotherPlatform()) {
          Likeness likeness =
              new Likeness(check.outcome(), check.cause(), check.judgement().minimumDriver());
          alike.computeIfAbsent(likeness, unused -> new ArrayList<>()).add(check);
        }
      }
    }
    alike.values().forEach(this::handUp);
  }

  /** Returns a file's own checks, its code's first, and then those of its libraries. */
  List<Check> of(GpuBinary file) {
    Cancellation.stopIfInterrupted();
    return byFile.computeIfAbsent(file, it -> new ArrayList<>(own(it)));
  }

  /** The thousands of commands of a build have a few settings, and each is judged once. */
  private List<Check> own(GpuBinary file) {
    return file.buildTool().isEmpty()
        ? judge(file)
        : bySettings
            .computeIfAbsent(file.toBuilder().name("").build(), unused -> judge(file))
            .stream()
            .map(check -> check.withFile(file))
            .toList();
  }

  private List<Check> judge(GpuBinary file) {
    return new FileChecks(file, application, device)
        .all().stream().map(this::forItsReader).toList();
  }

  private Check forItsReader(Check check) {
    return check.withFixes(
        Suppliers.memoize(
            () ->
                supplier
                    .apply(check.file())
                    .map(it -> it.fixes(check, device))
                    .orElseGet(check.fixes())));
  }

  private void handUp(List<Check> sources) {
    IdentityHashMap<GpuBinary, Set<Check>> met = new IdentityHashMap<>();
    Deque<Step> open = new ArrayDeque<>();
    sources.forEach(source -> open.add(new Step(source, source.file(), source)));
    while (!open.isEmpty()) {
      Step below = open.remove();
      for (Use use : application.usesOf(below.user())) {
        Set<Check> origins = met.computeIfAbsent(use.user(), it -> Sets.newIdentityHashSet());
        if (origins.size() < MOST_ALIKE
            && !use.user().equals(below.origin().file())
            && dependsOn(use, below.user())
            && !isUncalled(use, below.met())
            && origins.add(below.origin())) {
          Check above = below.met().through(use.dependency().name());
          of(use.user()).add(above);
          open.add(new Step(below.origin(), use.user(), above));
        }
      }
    }
  }

  /** A plug-in that is optional, or for another vendor's GPUs, may fail without harm. */
  private boolean dependsOn(Use use, GpuBinary library) {
    return use.dependency().kind() != Kind.PLUGIN
        || !(KnownFiles.isOptional(library.name()) || of(library).get(0).isForAnotherPlatform());
  }

  /**
   * Returns whether the user calls its library only for a feature, so that its kernels do not
   * matter.
   */
  private static boolean isUncalled(Use use, Check check) {
    return isAboutKernels(check)
        && DeclaredNeeds.isForAFeature(use.user(), use.dependency().name());
  }

  /** Returns whether it shows only once a kernel is launched. */
  static boolean isAboutKernels(Check check) {
    return check.outcome() == Outcome.JIT
        || check.is(Cause.NO_IMAGE, Cause.ARCH_SPECIFIC, Cause.JIT_DISABLED, Cause.PTX_TOO_NEW);
  }
}

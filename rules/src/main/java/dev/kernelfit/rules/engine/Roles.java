package dev.kernelfit.rules.engine;

import static java.util.Objects.requireNonNull;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.rules.code.Host;
import dev.kernelfit.rules.code.Platform;
import dev.kernelfit.rules.judgement.Check;
import dev.kernelfit.rules.judgement.Reason;
import dev.kernelfit.rules.libraries.Application;
import dev.kernelfit.rules.libraries.Applications;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Decides which files count on one device. */
final class Roles {
  private static final Set<Cause> MISFITS =
      Set.of(Cause.NO_IMAGE, Cause.MODE_MISMATCH, Cause.UNKNOWN_DEVICE);

  /** A library has host code, a module is loose GPU code, and a binding has no kernels. */
  private enum Kind {
    NO_GPU_CODE,
    FOREIGN_BINDING,
    BINDING,
    FOREIGN_MODULE,
    FOREIGN_LIBRARY,
    MODULE,
    LIBRARY
  }

  private final Applications applications;
  private final Map<String, Set<Kind>> byInput = new HashMap<>();
  private final Set<Host> supplied = new HashSet<>();
  private final boolean judgesSomething;

  Roles(Applications applications, List<FileVerdict> verdicts) {
    this.applications = applications;
    for (FileVerdict verdict : verdicts) {
      byInput
          .computeIfAbsent(verdict.subject().input(), unused -> EnumSet.noneOf(Kind.class))
          .add(kind(verdict));
      applications.of(verdict.binary()).dependencies(verdict.binary()).stream()
          .filter(need -> need.ofVendor().isPresent())
          .flatMap(need -> need.found().stream())
          .filter(library -> Platform.runsOnHost(library, verdict.device()))
          .forEach(library -> supplied.add(Host.of(library)));
    }
    judgesSomething = verdicts.stream().anyMatch(it -> isForThisDevice(it) && excuse(it).isEmpty());
  }

  static boolean hasGpuCode(FileVerdict verdict) {
    return !verdict.worst().is(Cause.NO_GPU_CODE);
  }

  /** Returns whether it says something about the device, whatever else there is. */
  static boolean isForThisDevice(FileVerdict verdict) {
    // The host is asked too, as a doubt about a file's GPU code is reported before its host is.
    return hasGpuCode(verdict)
        && !verdict.worst().isForAnotherPlatform()
        && Platform.runsOnHost(verdict.binary(), verdict.device())
        && !(verdict.cause().filter(MISFITS::contains).isPresent()
            && KnownFiles.isPerProcessor(verdict.binary().name()));
  }

  private static Kind kind(FileVerdict verdict) {
    GpuBinary file = verdict.binary();
    boolean isOwn = isForThisDevice(verdict);
    if (!hasGpuCode(verdict)) {
      return Kind.NO_GPU_CODE;
    } else if (file.linkage().isPresent() && !Platform.mayHaveKernels(file)) {
      return isOwn ? Kind.BINDING : Kind.FOREIGN_BINDING;
    } else if (file.os().isPresent() || file.cpu().isPresent()) {
      return isOwn ? Kind.LIBRARY : Kind.FOREIGN_LIBRARY;
    }
    return isOwn ? Kind.MODULE : Kind.FOREIGN_MODULE;
  }

  Standing of(FileVerdict verdict) {
    Set<Kind> beside = requireNonNull(byInput.get(verdict.subject().input()));
    Application application = applications.of(verdict.binary());
    Kind kind = kind(verdict);
    boolean hasStandIn =
        switch (kind) {
          case NO_GPU_CODE ->
              beside.size() > 1
                  || !verdict.subject().isNamed()
                  || (judgesSomething
                      && application.image().isEmpty()
                      && (application.isSelfContained() || application.isNarrowed()));
          case FOREIGN_BINDING ->
              judgesSomething || beside.stream().anyMatch(it -> it.compareTo(kind) > 0);
          case FOREIGN_MODULE -> beside.contains(Kind.LIBRARY) || beside.contains(Kind.MODULE);
          // A module cannot stand in for a library: it has no host code for a program to call.
          case FOREIGN_LIBRARY -> beside.contains(Kind.LIBRARY);
          case BINDING, MODULE, LIBRARY -> false;
        };
    if (!hasStandIn) {
      return excuse(verdict).filter(unused -> judgesSomething).orElse(Standing.REQUIRED);
    } else if (kind == Kind.NO_GPU_CODE) {
      return Standing.Role.BYSTANDER.because(Reason.WITHOUT_GPU_CODE);
    } else if (verdict.worst().is(Cause.WRONG_HOST)) {
      return Standing.Role.ALTERNATIVE.because(Reason.FOR_OTHER_HOST);
    }
    return Standing.Role.ALTERNATIVE.because(
        KnownFiles.isPerProcessor(verdict.binary().name())
            ? Reason.FOR_OTHER_GPUS
            : Reason.FOR_OTHER_VENDOR);
  }

  private Optional<Standing> excuse(FileVerdict verdict) {
    GpuBinary file = verdict.binary();
    Application application = applications.of(file);
    List<Application.Use> uses = application.usesOf(file);
    if (verdict.worst().stage() == Check.Stage.START) {
      return Optional.empty();
    }
    if (!application.isRequired(file)
        && verdict.checks().stream().anyMatch(it -> it.is(Cause.MISSING_LIBRARY))) {
      if (KnownFiles.isOptional(file.name())) {
        return Optional.of(Standing.Role.OPTIONAL.because(Reason.KNOWN_OPTIONAL));
      } else if (!supplied.isEmpty() && !supplied.contains(Host.of(file))) {
        return Optional.of(Standing.Role.OPTIONAL.because(Reason.FOR_UNSUPPLIED_HOST));
      } else if (verdict.subject().isBinding() && verdict.worst().is(Cause.MISSING_LIBRARY)) {
        return Optional.of(Standing.Role.OPTIONAL.because(Reason.WITHOUT_KERNELS));
      }
    }
    return !uses.isEmpty() && uses.stream().allMatch(use -> Chains.isUncalled(use, verdict.worst()))
        ? Optional.of(Standing.Role.BYSTANDER.because(Reason.FOR_A_FEATURE))
        : Optional.empty();
  }
}

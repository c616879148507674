package dev.kernelfit.rules.wording;

import com.google.common.collect.Iterables;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.judgement.Check;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.Judgement;
import dev.kernelfit.rules.judgement.LoadError;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import java.util.List;

/** Puts a verdict into words. */
public final class Explanations {
  private static final Toolkit FIRST_WITH_DRIVER_NUMBERING = Toolkit.of(10, 1);

  private static final int LONGEST_CHAIN = 6;

  private Explanations() {}

  /** Explains a check as this file meets it: its own, or that of a library that it needs. */
  public static String of(GpuBinary user, Device device, Check check) {
    Judgement judgement = check.judgement();
    if (judgement.problem().isEmpty()) {
      return Sentences.of(through(user, check, loads(judgement, device)));
    }
    Problem problem = judgement.problem().get();
    Detail told =
        judgement.outcome() == Outcome.PARTIAL ? partial(check, problem) : problem.detail();
    String sentence = Sentences.of(through(user, check, told));
    if (!check.fails()) {
      return sentence;
    }
    return (check.stage() == Check.Stage.LOAD ? fault(problem) : "")
        + sentence
        + (judgement.outcome() == Outcome.PARTIAL ? kernels(judgement.failingKernels()) : "")
        + problem.error().map(error -> expect(check.file(), error)).orElse("")
        + problem
            .behind()
            .map(it -> " A newer driver alone would not help. " + Sentences.of(it.detail()))
            .orElse("");
  }

  /** Explains two faults, of which one is met as the container or CUDA starts. */
  public static String ofBoth(GpuBinary user, Device device, Check first, Check second) {
    return of(user, device, first) + " There is a second fault. " + of(user, device, second);
  }

  private static Detail through(GpuBinary user, Check check, Detail detail) {
    List<String> chain = check.chain();
    if (chain.size() > LONGEST_CHAIN) {
      String last = Iterables.getLast(chain) + " through " + (chain.size() - 3) + " others";
      chain = List.of(chain.get(0), chain.get(1), last);
    }
    return chain.isEmpty()
        ? detail
        : Reason.CHAIN.of(user.location().fileName(), String.join(", which needs ", chain), detail);
  }

  private static Detail loads(Judgement judgement, Device device) {
    List<Target> chosen = judgement.chosen();
    if (judgement.outcome() == Outcome.NATIVE) {
      return (chosen.isEmpty() ? Reason.DRIVER_WILL_DO : Reason.HAS_MACHINE_CODE).of(chosen);
    }
    return (device.vendor() == Vendor.AMD ? Reason.HIP_COMPILES : Reason.DRIVER_COMPILES)
        .of(chosen.stream().filter(target -> !target.isMachineCode()).toList());
  }

  private static String fault(Problem problem) {
    return switch (problem.cause().fault()) {
      case BINARY -> "The binary is at fault. ";
      case DRIVER ->
          problem.behind().isPresent()
              ? "The driver and the binary are both at fault. "
              : "The driver is at fault. ";
      case GPU -> "The GPU is at fault. ";
      case ENVIRONMENT -> "The environment is at fault. ";
      case NONE -> "";
    };
  }

  private static Detail partial(Check check, Problem problem) {
    Judgement judgement = check.judgement();
    int unserved = judgement.unserved().size();
    Container first =
        judgement.choices().stream()
            .filter(choice -> choice.problem().filter(it -> !it.isDoubt()).isPresent())
            .filter(choice -> choice.container().contents() != Container.Contents.UNDECODABLE)
            .findFirst()
            .orElseThrow()
            .container();
    // An archive's member tells a builder which object it is. A section or an offset tells nothing.
    int member = first.location().lastIndexOf(": ");
    String where =
        member < 0
            ? ""
            : (unserved == 1 ? ": the one in " : ", the first in ")
                + first.location().substring(0, member);
    return (unserved == 1 ? Reason.ONE_CONTAINER : Reason.SOME_CONTAINERS)
        .of(
            Math.max(check.file().containers().size(), judgement.choices().size()),
            unserved,
            where,
            problem.detail());
  }

  private static String kernels(List<String> names) {
    return names.isEmpty() ? "" : " These kernels fail: " + KernelNames.few(names) + ".";
  }

  private static String expect(GpuBinary binary, LoadError error) {
    boolean oldNumbering =
        error == LoadError.NO_IMAGE
            && binary.possibilities().isEmpty()
            && binary
                .runtime()
                .filter(runtime -> runtime.compareTo(FIRST_WITH_DRIVER_NUMBERING) < 0)
                .isPresent();
    return " Expect error %s, \"%s\"%s."
        .formatted(
            error.code(),
            error.text(),
            oldNumbering
                ? ", which its old runtime numbers 48, or 8 (invalid device function)"
                : "");
  }
}

package dev.kernelfit.parsers.flags.compilers.nvcc;

import com.google.common.base.Ascii;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GencodeTarget.Kind;
import dev.kernelfit.core.GencodeTarget.Scope;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.compilers.nvcc.NvccOptions.Gencode;
import dev.kernelfit.parsers.flags.engine.StepOutput;
import dev.kernelfit.parsers.flags.engine.TargetNames;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Resolves nvcc's target options as one toolkit does, with its complaints in its words. */
public final class NvccTargets {
  private static final Toolkit FIRST_WITH_ALL = Toolkit.of(11, 5);
  private static final Toolkit FIRST_WITH_NATIVE = Toolkit.of(11, 6);
  private static final Toolkit FIRST_TO_SAY_UNSUPPORTED = Toolkit.of(12, 8);
  private static final Toolkit FIRST_WITH_FAMILY_CODE_FROM_ANY_PTX = Toolkit.of(13, 1);

  private final StepOutput out;
  private final Toolkit toolkit;
  private final Set<GencodeTarget> targets = new LinkedHashSet<>();

  public NvccTargets(StepOutput out) {
    this.out = out;
    this.toolkit = out.toolkit();
  }

  public Set<GencodeTarget> targets() {
    return targets;
  }

  public void addOptions(NvccOptions options) {
    options.problems.forEach(out::report);
    options.unreadable.ifPresent(out::dependsOnVariable);
    if (options.codes.isEmpty()) {
      options.arch.ifPresent(this::addShorthand);
    } else if (options.arch.isEmpty()) {
      out.report(NvccOptions.fatal(options.codes.get(0), "-arch option not specified"));
    } else if (options.arch.get().text().matches("all|all-major|native")) {
      Word arch = options.arch.get();
      out.report(
          NvccOptions.fatal(arch, "Cannot use '-arch=" + arch + "' with '--gpu-code (-code)'"));
    } else {
      addPairs(new Gencode(options.arch.get(), options.codes), "gpu-architecture", "gpu-code");
    }
    options.gencodes.forEach(gencode -> addPairs(gencode, "", ""));
  }

  /** Adds what the toolkit builds when it is given no target. */
  public void addDefault(Word subject) {
    Toolkit newest = Collections.max(Toolkit.known());
    if (toolkit.defaultTarget().isEmpty()) {
      out.assume("CUDA " + toolkit + " is taken to have the default target of " + newest + ".");
    }
    GencodeTarget cubin = toolkit.defaultTarget().or(newest::defaultTarget).orElseThrow();
    add(cubin, subject);
    add(cubin.withKind(Kind.PTX), subject);
  }

  /** Adds machine code for every capability, or the first of each major, and the newest's PTX. */
  public void addAll(Word word, boolean majorsOnly) {
    List<ComputeCapability> majors = firstOfEachMajor(toolkit.capabilities());
    (majorsOnly ? majors : toolkit.capabilities())
        .forEach(capability -> add(GencodeTarget.cubin(capability), word));
    add(GencodeTarget.ptx(Collections.max(majors)), word);
    if (!toolkit.isKnown()) {
      out.assume("CUDA " + toolkit + " is taken to add no GPU to the newest known toolkit's.");
    }
  }

  public static List<ComputeCapability> firstOfEachMajor(List<ComputeCapability> ascending) {
    Set<Integer> majors = new HashSet<>();
    return ascending.stream().filter(capability -> majors.add(capability.major())).toList();
  }

  private void addShorthand(Word arch) {
    boolean isAll = arch.text().equals("all") || arch.text().equals("all-major");
    if (isAll && toolkit.compareTo(FIRST_WITH_ALL) >= 0) {
      addAll(arch, arch.text().equals("all-major"));
    } else if (arch.text().equals("native") && toolkit.compareTo(FIRST_WITH_NATIVE) >= 0) {
      out.dependsOnBuildMachine(arch, "-arch=native", "-arch=sm_86");
    } else {
      resolve(arch, "gpu-architecture", Kind.CUBIN).ifPresent(target -> expand(target, arch));
    }
  }

  // -arch=sm_90a also brings portable PTX, so that later GPUs can run the rest of the code.
  private void expand(GencodeTarget target, Word arch) {
    Kind portable = target.kind() == Kind.LTO ? Kind.LTO : Kind.PTX;
    add(target, arch);
    add(GencodeTarget.cubin(target.capability()).withKind(portable), arch);
    add(target.withKind(portable), arch);
  }

  private void addPairs(Gencode gencode, String archOption, String codeOption) {
    Word archWord = gencode.arch();
    Optional<GencodeTarget> arch = resolve(archWord, archOption, Kind.PTX);
    if (arch.isPresent() && arch.get().isMachineCode()) {
      String complaint =
          "Value of -arch option ('" + archWord + "') must be a virtual code architecture";
      out.report(
          NvccOptions.fatal(archWord, complaint)
              .suggesting(Optional.of(arch.get().withKind(Kind.PTX).toString())));
      return;
    }
    if (arch.isEmpty()) {
      return;
    }
    for (Word word : gencode.codes()) {
      resolve(word, codeOption, Kind.CUBIN).ifPresent(code -> addPair(arch.get(), code, word));
    }
  }

  private void addPair(GencodeTarget arch, GencodeTarget code, Word word) {
    if (!isCompatible(arch, code)) {
      out.report(
          NvccOptions.fatal(
              word,
              "Incompatible code generation requested: arch='" + arch + "', code='" + code + "'"));
    } else if (arch.scope() == Scope.ARCHITECTURE && !arch.capability().equals(code.capability())) {
      out.report(
          FlagProblem.error(
              word,
              "ptxas fatal : Program with .target '"
                  + arch.withKind(Kind.CUBIN)
                  + "' cannot be compiled to future architecture"));
    } else {
      Scope scope = code.scope() == Scope.PORTABLE ? arch.scope() : code.scope();
      add(GencodeTarget.of(code.kind(), code.capability(), scope), word);
    }
  }

  private boolean isCompatible(GencodeTarget arch, GencodeTarget code) {
    if (code.kind() == Kind.PTX) {
      return code.equals(arch.withKind(Kind.PTX));
    }
    ComputeCapability from = arch.capability();
    ComputeCapability to = code.capability();
    boolean inFamily =
        (from.isKnown() && to.isKnown()) ? from.family().contains(to) : from.major() == to.major();
    return from.compareTo(to) <= 0
        && switch (arch.scope()) {
          case ARCHITECTURE -> code.scope() == Scope.ARCHITECTURE;
          case FAMILY -> inFamily;
          case PORTABLE ->
              code.scope() != Scope.FAMILY
                  || inFamily
                  || toolkit.compareTo(FIRST_WITH_FAMILY_CODE_FROM_ANY_PTX) >= 0;
        };
  }

  /** Adds what CMake or PyTorch would ask for with a -gencode from this number's own PTX. */
  public void addNumber(String number, boolean cubin, boolean ptx, Word word) {
    String name = "compute_" + number;
    Optional<GencodeTarget> arch = out.buildable(name);
    if (arch.isEmpty()) {
      out.reportUnsupported(
          cubin ? "sm_" + number : name,
          NvccOptions.fatal(word, "Unsupported gpu architecture " + FlagProblem.quote(name)));
      return;
    }
    if (cubin) {
      add(arch.get().withKind(Kind.CUBIN), word);
    }
    if (ptx) {
      add(arch.get(), word);
    }
  }

  /** {@code option} is the long name that nvcc's complaint uses, or empty inside -gencode. */
  private Optional<GencodeTarget> resolve(Word word, String option, Kind expected) {
    if (word.isOpaque()) {
      out.dependsOnVariable(word);
      return Optional.empty();
    }
    Optional<GencodeTarget> target = out.buildable(word.text());
    if (target.isEmpty()) {
      boolean saysUndefined =
          option.equals("gpu-code")
              || (!option.isEmpty() && toolkit.compareTo(FIRST_TO_SAY_UNSUPPORTED) < 0);
      String complaint =
          saysUndefined
              ? "Value " + FlagProblem.quote(word) + " is not defined for option '" + option + "'"
              : "Unsupported gpu architecture " + FlagProblem.quote(word);
      out.reportUnsupported(
          word.text(), NvccOptions.fatal(word, complaint).suggesting(meant(word, expected)));
    }
    return target;
  }

  private static Optional<String> meant(Word word, Kind expected) {
    Kind kind = Ascii.toLowerCase(word.text()).startsWith("com") ? Kind.PTX : expected;
    return TargetNames.strictly(word.text()).isPresent()
        ? Optional.empty()
        : TargetNames.meantBy(word.text()).map(target -> target.withKind(kind).toString());
  }

  private void add(GencodeTarget target, Word word) {
    Scope rival = target.scope() == Scope.FAMILY ? Scope.PORTABLE : Scope.FAMILY;
    if (target.isMachineCode()
        && target.scope() != Scope.ARCHITECTURE
        && targets.contains(GencodeTarget.of(Kind.CUBIN, target.capability(), rival))) {
      String name = word.text().startsWith("sm_") ? word.text() : target.toString();
      out.report(
          NvccOptions.fatal(
              word,
              "The same GPU code (`"
                  + name
                  + "`) generated for non family-specific and family-specific GPU arch"));
    }
    targets.add(target);
    out.locate(target, word);
  }
}

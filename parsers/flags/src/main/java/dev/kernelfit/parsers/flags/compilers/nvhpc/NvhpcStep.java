package dev.kernelfit.parsers.flags.compilers.nvhpc;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GencodeTarget.Kind;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.command.CommandLine;
import dev.kernelfit.parsers.flags.command.MentionedVersions;
import dev.kernelfit.parsers.flags.compilers.nvcc.NvccTargets;
import dev.kernelfit.parsers.flags.engine.CompileStep;
import dev.kernelfit.parsers.flags.engine.StepOutput;
import dev.kernelfit.parsers.flags.engine.TargetNames;
import dev.kernelfit.parsers.flags.source.Edit;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Word;
import dev.kernelfit.parsers.flags.spelling.Spelling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A command of PGI's compilers, or of their successors in the NVIDIA HPC SDK. */
public final class NvhpcStep implements CompileStep {

  private static final Set<String> OPTIONS =
      Set.of("-gpu", "-ta", "-Mcuda", "-acc", "-cuda", "-stdpar");
  private static final Pattern CAPABILITY = Pattern.compile("(?:cc|sm_)(\\d{2,3}[af]?)");
  private static final Pattern TOOLKIT = Pattern.compile("cuda.*|\\d{1,2}\\.\\d");
  private static final Pattern MEANT_AS_CAPABILITY =
      Pattern.compile("(?i)(cc|sm|compute).*|c?\\d+|(fermi|kepler|maxwell)\\+|.*[$%{].*");
  private static final ComputeCapability OLDEST_FOR_OPENMP = ComputeCapability.of(7, 0);
  private static final Toolkit OLDEST_OF_HPC_SDK = Toolkit.of(10, 1);

  private final CommandLine command;
  private final Word subject;
  private final Optional<NvhpcRelease> release;
  private final List<Word> capabilities = new ArrayList<>();
  private final List<FlagProblem> problems = new ArrayList<>();
  private Optional<Toolkit> toolkit = Optional.empty();
  private Optional<Word> emulation = Optional.empty();
  private Word lastFlag;
  private boolean offloads;
  private boolean hostOnly;
  private boolean openMp;
  private boolean mayIncludePtx;

  public NvhpcStep(CommandLine command, MentionedVersions versions) {
    this.command = command;
    this.subject = command.subject(NvhpcStep::isFlag);
    this.lastFlag = subject;
    this.release = versions.nvhpc(command).map(NvhpcRelease::new);
    this.mayIncludePtx = command.sources().stream().anyMatch(name -> name.matches("(?i).*\\.cuf?"));
    command.arguments().stream().filter(word -> isFlag(word.text())).forEach(this::read);
  }

  public static boolean isFlag(String word) {
    return (OPTIONS.contains(CommandLine.nameOf(word)) && !word.equals("-gpu"))
        || (word.startsWith("-mp=") && word.contains("gpu"));
  }

  public static boolean namesTargets(String word) {
    return isFlag(word) && word.matches(".*[=:,](cc|sm_).*");
  }

  private void read(Word option) {
    lastFlag = option;
    String name = CommandLine.nameOf(option.text());
    List<Word> parts = subOptions(option);
    List<String> texts = parts.stream().map(Word::text).toList();
    boolean forHost =
        (texts.contains("host") || texts.contains("multicore"))
            && !name.equals("-gpu")
            && Collections.disjoint(texts, List.of("gpu", "tesla", "nvidia"));
    hostOnly |= forHost && (name.equals("-ta") || name.equals("-acc"));
    offloads |= !forHost && !(name.equals("-acc") && parts.isEmpty());
    openMp |= name.equals("-mp");
    mayIncludePtx |= name.matches("-M?cuda") || (name.equals("-stdpar") && !forHost);
    if (texts.contains("radeon")) {
      problems.add(
          FlagProblem.error(option, "PGI's Radeon target builds OpenCL, not CUDA or HIP code"));
    }
    parts.forEach(this::readPart);
  }

  /** Splits {@code tesla:cc35,maxregcount:64} into tesla, cc35 and maxregcount. */
  private static List<Word> subOptions(Word option) {
    List<Word> parts = new ArrayList<>();
    for (Word piece : CommandLine.valueOf(option).unquoted().pieces(CharMatcher.is(','))) {
      List<Word> levels = piece.split(CharMatcher.is(':'));
      parts.addAll(levels.get(0).text().matches("tesla|nvidia") ? levels : levels.subList(0, 1));
    }
    return parts;
  }

  private void readPart(Word part) {
    String text = part.text();
    if (text.equals("emu")) {
      emulation = Optional.of(part);
    } else if (text.equals("nordc")) {
      mayIncludePtx = true;
    } else if (TOOLKIT.matcher(text).matches()) {
      toolkit = MentionedVersions.toolkitNamed(text);
      if (toolkit.isEmpty() && !part.isOpaque()) {
        problems.add(
            FlagProblem.error(
                part, FlagProblem.quote(part) + " is no CUDA version; write it like cuda12.4"));
      }
    } else if (MEANT_AS_CAPABILITY.matcher(text).matches()
        || !TargetNames.meaningOf("nvhpc", text).isEmpty()) {
      capabilities.add(part);
    }
  }

  @Override
  public String tool() {
    return "nvhpc";
  }

  @Override
  public Word subject() {
    return subject;
  }

  @Override
  public boolean usesToolkit() {
    boolean plainOpenAcc = command.hasAny("-acc") && !hostOnly;
    return emulation.isEmpty() && (offloads || mayIncludePtx || plainOpenAcc);
  }

  @Override
  public Optional<Toolkit> selectedToolkit() {
    return toolkit;
  }

  @Override
  public boolean mayUse(Toolkit candidate) {
    if (release.isPresent()) {
      Optional<Toolkit> byDefault = release.get().defaultToolkit();
      return (capabilities.isEmpty() && byDefault.isPresent())
          ? byDefault.get().equals(candidate)
          : release.get().mayHave(candidate);
    }
    return !isHpcSdk() || candidate.compareTo(OLDEST_OF_HPC_SDK) >= 0;
  }

  private boolean isHpcSdk() {
    return command.programName().startsWith("nv") || command.has(word -> word.startsWith("-gpu"));
  }

  @Override
  public void compile(StepOutput out) {
    problems.forEach(out::report);
    if (!usesToolkit()) {
      out.assume(
          emulation.isPresent()
              ? "-Mcuda=emu runs kernels on the CPU and builds no GPU code."
              : "Without -acc, -cuda, -mp=gpu or -stdpar for a GPU, it builds no GPU code.");
      return;
    }
    Map<GencodeTarget, Word> cubins = new LinkedHashMap<>();
    capabilities.forEach(word -> addCapability(word, cubins, out));
    if (capabilities.isEmpty()) {
      addDefault(cubins, out);
    }
    if (openMp) {
      dropTooOldForOpenMp(cubins, out);
    }
    cubins.forEach(out::locate);
    List<Image> machineCode = images(cubins.keySet().stream(), out);
    boolean mayJit = release.map(NvhpcRelease::promisesJit).orElseGet(this::isHpcSdk);
    if (mayJit && !mayIncludePtx && !cubins.isEmpty()) {
      out.mayBuild(
          List.of(
              Container.builder()
                  .role(Container.Role.PICKED_BY_RUNTIME)
                  .images(machineCode)
                  .build()));
    } else {
      out.mayBuildImages(machineCode);
    }
    boolean isEarlyRelease = release.filter(NvhpcRelease::isOlderThanTable).isPresent();
    if ((mayIncludePtx || isEarlyRelease) && !cubins.isEmpty()) {
      out.assume("These options may or may not embed PTX, so both are judged.");
      Stream<GencodeTarget> both =
          cubins.keySet().stream().flatMap(cubin -> Stream.of(cubin, cubin.withKind(Kind.PTX)));
      out.mayBuildImages(images(both, out));
    }
    out.linkRuntime();
  }

  private static List<Image> images(Stream<GencodeTarget> targets, StepOutput out) {
    return targets.map(target -> Image.of(target, out.toolkit())).toList();
  }

  private void addCapability(Word word, Map<GencodeTarget, Word> cubins, StepOutput out) {
    String text = word.text();
    if (word.isOpaque()) {
      out.dependsOnVariable(word);
    } else if (text.equals("ccnative")) {
      out.dependsOnBuildMachine(word, "-gpu=ccnative", "-gpu=cc80,cc90");
    } else if (text.equals("ccall") || text.equals("ccall-major")) {
      addAll(word, cubins, out);
    } else if (text.endsWith("+") || text.equals("cc1x")) {
      out.cannotKnow(
          word, "What " + text + " builds depends on the release; name each, as in cc35,cc60.");
    } else {
      List<String> names = TargetNames.meaningOf("nvhpc", text);
      (names.isEmpty() ? List.of(text) : names).forEach(name -> addNamed(name, word, cubins, out));
    }
  }

  private static void addNamed(
      String name, Word word, Map<GencodeTarget, Word> cubins, StepOutput out) {
    Matcher match = CAPABILITY.matcher(name);
    if (!match.matches()) {
      out.report(
          FlagProblem.error(word, FlagProblem.quote(word) + " is no compute capability of NVHPC's")
              .suggesting(TargetNames.meantBy(name).map(Spelling::nvhpcName)));
      return;
    }
    String cubin = "sm_" + match.group(1);
    out.buildable(cubin)
        .ifPresentOrElse(
            target -> cubins.putIfAbsent(target, word),
            () ->
                out.reportUnsupported(
                    cubin,
                    FlagProblem.error(
                        word, "CUDA " + out.toolkit() + " does not compile for " + name)));
  }

  private static void addAll(Word word, Map<GencodeTarget, Word> cubins, StepOutput out) {
    List<ComputeCapability> all =
        out.toolkit().capabilities().stream()
            .filter(gpu -> !gpu.isTegra() && gpu.compareTo(Spelling.OLDEST_OF_GPU_OPTION) >= 0)
            .toList();
    (word.text().equals("ccall") ? all : NvccTargets.firstOfEachMajor(all))
        .forEach(gpu -> cubins.putIfAbsent(GencodeTarget.cubin(gpu), word));
    out.assume(word + " is taken to cover the toolkit's GPUs from 3.5 up, except Tegra.");
  }

  private void addDefault(Map<GencodeTarget, Word> cubins, StepOutput out) {
    if (command.undefinedFlags().isPresent()) {
      out.dependsOnVariable(command.undefinedFlags().get());
    } else if (release.isEmpty() || release.get().detectsGpus()) {
      out.dependsOnBuildMachine(lastFlag, "Without a ccXY option, the compiler", "-gpu=cc80,cc90");
    } else if (release.get().defaultCapabilities().isEmpty()) {
      out.cannotKnow(
          lastFlag,
          "What PGI "
              + release.get()
              + " builds by default is not known; name the GPU's capability, as in -ta=tesla:cc35"
              + " or -Mcuda=cc35.");
    } else {
      for (String name : release.get().defaultCapabilities()) {
        out.buildable(name.replace("cc", "sm_")).ifPresent(cubin -> cubins.put(cubin, lastFlag));
      }
    }
  }

  private static void dropTooOldForOpenMp(Map<GencodeTarget, Word> cubins, StepOutput out) {
    Map<GencodeTarget, Word> tooOld =
        Maps.filterKeys(cubins, cubin -> cubin.capability().compareTo(OLDEST_FOR_OPENMP) < 0);
    boolean noneLeft = tooOld.size() == cubins.size();
    for (Word word : tooOld.values()) {
      String message = "OpenMP GPU offload needs compute capability '>= cc70'";
      if (noneLeft || !word.text().startsWith("ccall")) {
        out.report(
            noneLeft ? FlagProblem.error(word, message) : FlagProblem.warning(word, message + "."));
      }
    }
    tooOld.clear();
  }

  @Override
  public List<Edit> add(List<Target> targets, List<Target> current, String source) {
    String names =
        Stream.concat(capabilities.isEmpty() ? current.stream() : Stream.empty(), targets.stream())
            .filter(target -> target instanceof GencodeTarget && target.isMachineCode())
            .map(target -> Spelling.nvhpcName((GencodeTarget) target))
            .collect(Collectors.joining(","));
    if (capabilities.isEmpty()) {
      boolean isPgi =
          command.programName().startsWith("pg") || lastFlag.text().matches("-(ta|M).*");
      String option = !isPgi ? "-gpu=" : mayIncludePtx ? "-Mcuda=" : "-ta=tesla:";
      return List.of(Edit.addArguments(source, lastFlag, List.of(option + names)));
    }
    Word last = capabilities.get(capabilities.size() - 1);
    return List.of(
        last.text().equals("ccnative")
            ? new Edit(last.span(), names)
            : Edit.insert(last.span().end(), "," + names));
  }
}

package dev.kernelfit.parsers.flags.compilers.gcc;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GencodeTarget.Kind;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.PtxVersion;
import dev.kernelfit.core.Target;
import dev.kernelfit.parsers.flags.command.CommandLine;
import dev.kernelfit.parsers.flags.command.MentionedVersions;
import dev.kernelfit.parsers.flags.compilers.clang.AmdTargets;
import dev.kernelfit.parsers.flags.engine.CompileStep;
import dev.kernelfit.parsers.flags.engine.StepOutput;
import dev.kernelfit.parsers.flags.engine.TargetNames;
import dev.kernelfit.parsers.flags.source.Edit;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A GCC command with OpenACC or OpenMP offloading. For NVIDIA it builds one PTX image. */
public final class GccStep implements CompileStep {
  private static final Set<String> OPTIONS =
      Set.of("-foffload", "-foffload-options", "-fopenacc", "-misa", "-march-map", "-mptx");
  private static final List<String> OFFLOAD_TARGETS =
      List.of("nvptx-none", "amdgcn-amdhsa", "default", "disable");
  private static final CharMatcher COMMA = CharMatcher.is(',');

  private final CommandLine command;
  private final Word subject;
  private final Optional<Integer> version;
  private final Set<String> offloadTargets = new HashSet<>();
  private final List<Word> versionedOptions = new ArrayList<>();
  private final List<FlagProblem> problems = new ArrayList<>();
  private Optional<Word> nvptxArch = Optional.empty();
  private Optional<Word> amdArch = Optional.empty();
  private Optional<Word> ptxIsa = Optional.empty();

  public GccStep(CommandLine command, MentionedVersions versions) {
    this.command = command;
    this.subject = command.subject(GccStep::isFlag);
    this.version = versions.gcc(command);
    for (Word word : command.arguments()) {
      String name = CommandLine.nameOf(word.text());
      if (name.equals("-foffload") || name.equals("-foffload-options")) {
        readOffload(word, name.equals("-foffload"));
      } else if (isFlag(word.text()) && !name.equals("-fopenacc")) {
        readUnwrapped(word);
      }
    }
  }

  public static boolean isFlag(String word) {
    return OPTIONS.contains(CommandLine.nameOf(word)) || word.startsWith("-march=sm_");
  }

  /** Reads {@code -foffload=targets}, {@code -foffload=targets=options} or {@code =options}. */
  private void readOffload(Word option, boolean selects) {
    if (!selects) {
      versionedOptions.add(option);
    }
    Word options = CommandLine.valueOf(option).unquoted();
    if (!options.text().startsWith("-")) {
      Word targets = options.slice(0, CommandLine.nameOf(options.text()).length());
      targets.split(COMMA).forEach(target -> readOffloadTarget(target, selects));
      options = CommandLine.valueOf(options).unquoted();
    }
    options.pieces(CharMatcher.whitespace()).forEach(this::readDeviceOption);
  }

  private void readOffloadTarget(Word target, boolean selects) {
    if (!OFFLOAD_TARGETS.contains(target.text()) && !target.isOpaque()) {
      problems.add(
          FlagProblem.error(
                  target,
                  "GCC is not configured to support "
                      + FlagProblem.quote(target)
                      + " as '-foffload=' argument")
              .suggesting(
                  OFFLOAD_TARGETS.stream()
                      .filter(name -> name.regionMatches(0, target.text(), 0, 3))
                      .findFirst()));
    } else if (selects) {
      if (target.text().equals("disable") || target.text().equals("default")) {
        offloadTargets.clear();
      }
      offloadTargets.add(target.text());
    }
  }

  // Only the device compiler takes these directly. Flags with no compiler may be meant for it.
  private void readUnwrapped(Word option) {
    if (command.program().isPresent() && !command.programName().contains("nvptx")) {
      problems.add(
          FlagProblem.error(option, "the host's GCC does not take " + FlagProblem.quote(option))
              .suggesting(Optional.of("-foffload=" + option)));
    }
    readDeviceOption(option);
  }

  private void readDeviceOption(Word option) {
    String name = CommandLine.nameOf(option.text());
    if (option.text().matches("-march=(gfx.*|fiji)")) {
      amdArch = Optional.of(CommandLine.valueOf(option));
    } else if (name.matches("-misa|-march|-march-map")) {
      nvptxArch = Optional.of(option);
      versionedOptions.add(option);
    } else if (name.equals("-mptx")) {
      ptxIsa = Optional.of(CommandLine.valueOf(option));
      versionedOptions.add(option);
    }
  }

  @Override
  public String tool() {
    return "gcc";
  }

  @Override
  public Word subject() {
    return subject;
  }

  @Override
  public boolean usesToolkit() {
    return false;
  }

  @Override
  public void compile(StepOutput out) {
    problems.forEach(out::report);
    if (offloadTargets.equals(Set.of("disable"))
        || !(command.has(GccStep::isFlag) || command.hasAny("-fopenmp"))) {
      out.assume("Without offloading, GCC builds no GPU code.");
      return;
    }
    boolean isSelected = !offloadTargets.isEmpty() && !offloadTargets.contains("default");
    boolean forAmd = isSelected ? offloadTargets.contains("amdgcn-amdhsa") : amdArch.isPresent();
    boolean forNvidia =
        isSelected ? offloadTargets.contains("nvptx-none") : !forAmd || nvptxArch.isPresent();
    if (!isSelected && nvptxArch.isEmpty() && !forAmd) {
      out.doubt(
          subject,
          "GCC builds GPU code only if its nvptx offload compiler is installed; make sure with"
              + " -foffload=nvptx-none.");
    }
    List<Image> amdImages = forAmd ? amdImages(out) : List.of();
    if (forNvidia) {
      compileForNvidia(amdImages, out);
    } else if (forAmd) {
      out.mayBuildImages(amdImages);
    } else {
      out.cannotKnow(subject, "The offload target is a variable whose value is not in the text.");
    }
  }

  /** GCC has one PTX target, so adding a lower one replaces it. */
  @Override
  public List<Edit> add(List<Target> targets, List<Target> current, String source) {
    if (targets.size() != 1
        || !(targets.get(0) instanceof GencodeTarget target)
        || target.kind() != Kind.PTX) {
      return List.of();
    }
    boolean losesNoGpu =
        current.stream()
            .allMatch(old -> !(old instanceof GencodeTarget ptx) || target.compareTo(ptx) < 0);
    String name = target.withKind(Kind.CUBIN).toString();
    return nvptxArch
        .filter(any -> losesNoGpu)
        .map(option -> new Edit(CommandLine.valueOf(option).span(), name))
        .stream()
        .toList();
  }

  private List<Image> amdImages(StepOutput out) {
    AmdTargets targets = new AmdTargets(out, Optional.empty());
    amdArch.ifPresentOrElse(
        arch -> targets.add(arch.text().replace("fiji", "gfx803"), arch),
        () ->
            out.cannotKnow(
                subject,
                "GCC's default AMD target depends on how it was built; name one, as in"
                    + " -foffload-options=amdgcn-amdhsa=-march=gfx90a."));
    return targets.images();
  }

  private void compileForNvidia(List<Image> amdImages, StepOutput out) {
    Optional<Word> variable =
        Stream.concat(nvptxArch.stream(), ptxIsa.stream()).filter(Word::isOpaque).findFirst();
    List<GccRelease> candidates = GccRelease.candidates(version);
    if (variable.isPresent()) {
      out.dependsOnVariable(variable.get());
      return;
    } else if (candidates.isEmpty()) {
      out.report(FlagProblem.error(subject, "GCC offloads to GPUs from version 5 on"));
      return;
    }
    List<GccRelease> accepting =
        candidates.stream().filter(release -> complaint(release).isEmpty()).toList();
    if (accepting.isEmpty()) {
      complaint(candidates.get(0)).map(this::notingVersions).ifPresent(out::report);
      return;
    }
    for (GccRelease release : accepting) {
      // libgomp hands the driver PTX with no fatbin around it.
      out.mayBuild(
          List.of(
              Container.builder()
                  .role(Container.Role.BARE)
                  .addImages(image(release))
                  .addAllImages(amdImages)
                  .build()));
    }
    out.locate(
        image(accepting.get(0)).target(), nvptxArch.map(CommandLine::valueOf).orElse(subject));
    if (!accepting.get(0).isKnownToRun()) {
      out.doubt(
          subject,
          "The PTX of GCC 6 and earlier is reported to fail on GPUs after Kepler, although its"
              + " target covers them; run it to find out, or use a newer GCC.");
    }
    if (version.isEmpty()) {
      out.assume(
          "GCC's version is not given, so each from "
              + accepting.get(accepting.size() - 1).since()
              + " on is judged.");
    }
    if (nvptxArch.isEmpty()) {
      out.assume("GCC is taken to have its stock default target; a distribution may set another.");
    }
  }

  private FlagProblem notingVersions(FlagProblem problem) {
    return problem.noting(
        GccRelease.all().stream()
            .filter(release -> complaint(release).isEmpty())
            .findFirst()
            .map(release -> " (GCC " + release.since() + " and later accept it)")
            .orElse(""));
  }

  private Image image(GccRelease release) {
    ComputeCapability capability = capability(release).orElseThrow();
    return Image.builder(GencodeTarget.ptx(capability))
        .ptxVersion(statedPtxIsa().orElseGet(() -> release.ptxVersion(capability)))
        .build();
  }

  private Optional<PtxVersion> statedPtxIsa() {
    return ptxIsa
        .map(Word::text)
        .filter(text -> text.matches("[1-9]\\.\\d"))
        .map(PtxVersion::parse);
  }

  private Optional<ComputeCapability> capability(GccRelease release) {
    if (nvptxArch.isEmpty()) {
      return Optional.of(release.defaultCapability());
    }
    String value = Ascii.toLowerCase(CommandLine.valueOf(nvptxArch.get()).text());
    Stream<ComputeCapability> accepted = release.targets().stream().map(ComputeCapability::parse);
    if (!nvptxArch.get().text().startsWith("-march-map")) {
      return Optional.of(value).filter(release.targets()::contains).map(ComputeCapability::parse);
    }
    return TargetNames.strictly(value)
        .map(GencodeTarget::capability)
        .filter(ComputeCapability::isKnown)
        .flatMap(
            gpu -> accepted.filter(sm -> sm.compareTo(gpu) <= 0).max(Comparator.naturalOrder()));
  }

  private Optional<FlagProblem> complaint(GccRelease release) {
    for (Word option : versionedOptions) {
      if (!release.hasOption(CommandLine.nameOf(option.text()))) {
        return Optional.of(
            FlagProblem.error(
                option, "unrecognized command-line option " + FlagProblem.quote(option)));
      }
    }
    Optional<ComputeCapability> capability = capability(release);
    if (capability.isEmpty()) {
      Word option = nvptxArch.orElseThrow();
      return Optional.of(
          FlagProblem.error(
              CommandLine.valueOf(option),
              "unrecognized argument in option "
                  + FlagProblem.quote(option)
                  + "; valid arguments are: "
                  + String.join(" ", release.targets())));
    }
    PtxVersion needed = capability.get().firstPtxVersion().orElseThrow();
    return ptxIsa
        .filter(word -> statedPtxIsa().filter(stated -> stated.compareTo(needed) >= 0).isEmpty())
        .map(
            word ->
                FlagProblem.error(
                    word,
                    "PTX version ('-mptx') needs to be at least "
                        + needed
                        + " to support selected '-misa' ("
                        + GencodeTarget.cubin(capability.get())
                        + ")"));
  }
}

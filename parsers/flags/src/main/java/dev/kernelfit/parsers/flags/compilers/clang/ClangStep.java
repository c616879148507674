package dev.kernelfit.parsers.flags.compilers.clang;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Range;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GencodeTarget.Kind;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.command.CommandLine;
import dev.kernelfit.parsers.flags.command.MentionedVersions;
import dev.kernelfit.parsers.flags.engine.CompileStep;
import dev.kernelfit.parsers.flags.engine.StepOutput;
import dev.kernelfit.parsers.flags.engine.TargetNames;
import dev.kernelfit.parsers.flags.source.Edit;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A clang or hipcc command for CUDA, HIP or OpenMP offloading. */
public final class ClangStep implements CompileStep {
  private enum Language {
    CUDA,
    HIP,
    OPENMP,
    HOST
  }

  private static final Set<String> TARGET_OPTIONS =
      Set.of("--offload-arch", "-offload-arch", "--cuda-gpu-arch", "--amdgpu-target");
  private static final Set<String> OTHER_OPTIONS =
      Set.of(
          "--cuda-include-ptx",
          "--no-cuda-include-ptx",
          "-fopenmp-targets",
          "-mcode-object-version",
          "--offload-compress",
          "--no-offload-compress",
          "-mxnack",
          "-mno-xnack");
  // Its new offload driver, the default from here on, leaves PTX out.
  private static final int FIRST_WITHOUT_PTX = 20;
  private static final Range<Integer> DEFAULT_MEASURED = Range.closed(19, 21);

  private final CommandLine command;
  private final Word subject;
  private final Optional<Integer> version;
  private final Optional<ClangRelease> release;
  private final Language language;
  private final List<Word> archs = new ArrayList<>();
  // By target or "all", as the last option for it left it.
  private final Map<String, Boolean> ptxChoices = new HashMap<>();
  private final List<Boolean> ptxByDefault;
  private final List<FlagProblem> problems = new ArrayList<>();
  private Image.Compression bundleCompression = Image.Compression.NONE;
  private Optional<Word> lastTargetWord = Optional.empty();
  private Optional<Integer> codeObjectVersion = Optional.empty();
  private String xnack = "";

  public ClangStep(CommandLine command, MentionedVersions versions) {
    this.command = command;
    this.subject = command.subject(ClangStep::isFlag);
    this.version = versions.clang(command);
    // Only its own name tells that it is upstream's, and not one that the text mentions elsewhere.
    this.release =
        version
            .filter(major -> command.programName().matches("clang(\\+\\+)?-" + major))
            .filter(major -> !subject.text().matches("(?i).*(rocm|amd(?!64)|aomp).*"))
            .map(ClangRelease::new);
    String previous = "";
    for (Word word : command.arguments()) {
      read(word, previous);
      previous = word.text();
    }
    this.language = language(command, archs);
    this.ptxByDefault = ptxByDefault(command, version);
  }

  public static boolean isFlag(String word) {
    return namesTargets(word) || OTHER_OPTIONS.contains(CommandLine.nameOf(word));
  }

  public static boolean namesTargets(String word) {
    return TARGET_OPTIONS.contains(CommandLine.nameOf(word)) || word.startsWith("-Xopenmp-target");
  }

  public static boolean compilesGpuSource(CommandLine command) {
    return sourceLanguage(command).isPresent()
        && (!command.sources().isEmpty() || command.undefinedFlags().isPresent());
  }

  private static Optional<Language> sourceLanguage(CommandLine command) {
    String named = command.valueAfter("-x");
    if (named.equals("hip") || command.hasAny("-xhip") || command.programName().equals("hipcc")) {
      return Optional.of(Language.HIP);
    }
    List<String> sources = command.sources();
    if (named.equals("cuda")
        || command.hasAny("-xcuda")
        || sources.stream().anyMatch(name -> name.endsWith(".cu"))) {
      return Optional.of(Language.CUDA);
    }
    return Optional.of(Language.HIP)
        .filter(hip -> sources.stream().anyMatch(name -> name.endsWith(".hip")));
  }

  private static Language language(CommandLine command, List<Word> archs) {
    Optional<Language> ofSource = sourceLanguage(command);
    if (ofSource.isPresent()) {
      return ofSource.get();
    } else if (command.has(word -> word.startsWith("-fopenmp")) && command.has(ClangStep::isFlag)) {
      return Language.OPENMP;
    } else if (archs.stream().anyMatch(ClangStep::isNvidia)
        || (archs.isEmpty() && command.has(word -> word.contains("cuda-") && isFlag(word)))) {
      return Language.CUDA;
    }
    return command.has(ClangStep::isFlag) ? Language.HIP : Language.HOST;
  }

  private static boolean isNvidia(Word arch) {
    return arch.text().matches("(?i)(sm|compute).*|\\d\\.?\\d");
  }

  private void read(Word word, String previous) {
    String name = CommandLine.nameOf(word.text());
    Word value = CommandLine.valueOf(word).unquoted();
    if (TARGET_OPTIONS.contains(name)
        || (name.equals("-march") && previous.startsWith("-Xopenmp-target"))) {
      lastTargetWord = Optional.of(word);
      if (word.text().contains("=")) {
        archs.addAll(value.split(CharMatcher.is(',')));
      } else {
        problems.add(
            FlagProblem.error(word, "unknown argument: '" + name + "'; join its value with ="));
      }
      return;
    }
    switch (name) {
      case "--no-offload-arch", "--no-cuda-gpu-arch" -> {
        List<String> removed = Splitter.on(',').splitToList(value.text());
        archs.removeIf(arch -> removed.contains("all") || removed.contains(arch.text()));
      }
      case "--cuda-include-ptx", "--no-cuda-include-ptx" -> {
        if (value.text().equals("all")) {
          ptxChoices.clear();
        }
        ptxChoices.put(value.text(), !name.startsWith("--no-"));
        lastTargetWord = Optional.of(word);
      }
      case "-mcode-object-version" -> readCodeObjectVersion(word, value);
      case "--offload-compress" -> bundleCompression = Image.Compression.ZSTD;
      case "--no-offload-compress" -> bundleCompression = Image.Compression.NONE;
      case "-mxnack", "-mno-xnack" -> {
        xnack = name.equals("-mxnack") ? ":xnack+" : ":xnack-";
        problems.add(
            FlagProblem.warning(
                word,
                "Current clang rejects " + name + "; write the mode as in gfx90a" + xnack + "."));
      }
      default -> {}
    }
  }

  private void readCodeObjectVersion(Word option, Word value) {
    if (value.text().matches("[2-6]")) {
      codeObjectVersion = Optional.of(Integer.valueOf(value.text()));
    } else if (!value.isOpaque()) {
      problems.add(
          FlagProblem.error(
              value,
              "invalid integral value "
                  + FlagProblem.quote(value)
                  + " in "
                  + FlagProblem.quote(option)));
    }
  }

  @Override
  public String tool() {
    return command.programName().equals("hipcc") ? "hipcc" : "clang";
  }

  @Override
  public Word subject() {
    return subject;
  }

  @Override
  public boolean usesToolkit() {
    return language == Language.CUDA
        || (language == Language.OPENMP && archs.stream().anyMatch(ClangStep::isNvidia));
  }

  @Override
  public boolean mayUse(Toolkit toolkit) {
    return toolkit.major() >= 7; // clang has never supported an older one
  }

  @Override
  public void compile(StepOutput out) {
    problems.forEach(out::report);
    Set<GencodeTarget> cubins = new LinkedHashSet<>();
    boolean hasGeneric = archs.stream().anyMatch(arch -> arch.text().contains("-generic"));
    AmdTargets amd =
        new AmdTargets(
            out,
            codeObjectVersion.or(
                () ->
                    release
                        .filter(any -> hasGeneric)
                        .flatMap(ClangRelease::defaultCodeObjectVersion)));
    for (Word arch : archs) {
      checkRelease(arch, out);
      if (arch.text().equals("native")) {
        out.dependsOnBuildMachine(arch, "--offload-arch=native", example());
      } else if (language == Language.CUDA || (language == Language.OPENMP && isNvidia(arch))) {
        addCubin(arch.text(), arch, cubins, out);
      } else {
        amd.add(arch.text().contains("xnack") ? arch.text() : arch.text() + xnack, arch);
      }
    }
    if (archs.isEmpty() && problems.stream().noneMatch(FlagProblem::isError)) {
      addDefault(cubins, amd, out);
    }
    for (boolean byDefault : ptxByDefault) {
      List<Image> images = new ArrayList<>(amd.images());
      images.replaceAll(image -> image.toBuilder().compression(bundleCompression).build());
      for (GencodeTarget cubin : cubins) {
        images.add(Image.of(cubin, out.toolkit()));
        if (includesPtx(cubin, byDefault)) {
          images.add(Image.of(cubin.withKind(Kind.PTX), out.toolkit()));
          out.assume("clang is taken to write the toolkit's PTX ISA; an older clang writes less.");
        }
      }
      out.mayBuildImages(images);
    }
    if (out.variants().size() > 1) {
      out.assume(
          "clang includes PTX by default up to 19, and not from 20; name its version, or give"
              + " --cuda-include-ptx=all.");
    }
    if (language == Language.CUDA) {
      out.linkRuntime();
    }
  }

  private void checkRelease(Word arch, StepOutput out) {
    String name = arch.text().replaceFirst(":.*", "");
    if (release.isPresent()
        && (TargetNames.strictly(name).filter(GencodeTarget::isMachineCode).isPresent()
            || (name.startsWith("gfx") && AmdTargets.parse(name).isPresent()))) {
      release
          .get()
          .refusalOf(name)
          .map(
              why ->
                  "clang " + release.get().major() + " does not compile for " + name + ": " + why)
          .ifPresent(complaint -> out.report(FlagProblem.error(arch, complaint)));
    }
  }

  private void addDefault(Set<GencodeTarget> cubins, AmdTargets amd, StepOutput out) {
    boolean isMeasured = version.filter(DEFAULT_MEASURED).isPresent();
    if (language == Language.HOST) {
      out.assume("Without a CUDA or HIP source or an offload option, clang builds no GPU code.");
    } else if (command.undefinedFlags().isPresent()) {
      out.dependsOnVariable(command.undefinedFlags().get());
    } else if (language == Language.OPENMP || tool().equals("hipcc")) {
      out.dependsOnBuildMachine(subject, "Without --offload-arch, " + tool(), example());
    } else if (!isMeasured) {
      out.cannotKnow(
          subject,
          "clang's default target depends on its version; name the targets, as in "
              + example()
              + ".");
    } else if (language == Language.CUDA) {
      addCubin("sm_52", subject, cubins, out);
    } else {
      amd.add("gfx906", subject);
    }
  }

  private String example() {
    return language == Language.HIP ? "--offload-arch=gfx90a" : "--offload-arch=sm_86";
  }

  private void addCubin(String name, Word word, Set<GencodeTarget> cubins, StepOutput out) {
    Optional<GencodeTarget> cubin = out.buildable(name).filter(GencodeTarget::isMachineCode);
    FlagProblem unsupported =
        FlagProblem.error(word, "unsupported CUDA gpu architecture: " + FlagProblem.quote(name));
    if (word.isOpaque()) {
      out.dependsOnVariable(word);
    } else if (cubin.isPresent()) {
      cubins.add(cubin.get());
      out.locate(cubin.get(), word);
      if (includesPtx(cubin.get(), ptxByDefault.get(0))) {
        out.locate(cubin.get().withKind(Kind.PTX), word);
      }
    } else if (name.startsWith("sm_")) {
      out.reportUnsupported(name, unsupported);
    } else {
      out.report(unsupported.suggesting(TargetNames.meantBy(name).map(GencodeTarget::toString)));
    }
  }

  private static List<Boolean> ptxByDefault(CommandLine command, Optional<Integer> version) {
    if (command.hasAny("--offload-new-driver", "--no-offload-new-driver")) {
      return List.of(command.hasAny("--no-offload-new-driver"));
    }
    return version.map(major -> List.of(major < FIRST_WITHOUT_PTX)).orElse(List.of(true, false));
  }

  private boolean includesPtx(GencodeTarget cubin, boolean byDefault) {
    return language == Language.CUDA
        && ptxChoices.getOrDefault(cubin.toString(), ptxChoices.getOrDefault("all", byDefault));
  }

  @Override
  public List<Edit> add(List<Target> targets, List<Target> current, String source) {
    List<Target> wanted =
        archs.isEmpty() ? Stream.concat(current.stream(), targets.stream()).toList() : targets;
    List<String> names = new ArrayList<>();
    List<Edit> edits = new ArrayList<>(AmdTargets.replaceConflicts(archs, wanted, names));
    Set<String> arguments = new LinkedHashSet<>();
    names.forEach(name -> arguments.add("--offload-arch=" + name));
    for (GencodeTarget target : Iterables.filter(wanted, GencodeTarget.class)) {
      arguments.add("--offload-arch=" + target.withKind(Kind.CUBIN));
      if (target.kind() == Kind.PTX) {
        arguments.add("--cuda-include-ptx=" + target.withKind(Kind.CUBIN));
      }
    }
    if (!arguments.isEmpty()) {
      edits.add(Edit.addArguments(source, lastTargetWord.orElse(subject), List.copyOf(arguments)));
    }
    return edits;
  }
}

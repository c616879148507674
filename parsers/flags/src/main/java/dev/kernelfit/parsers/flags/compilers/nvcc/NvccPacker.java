package dev.kernelfit.parsers.flags.compilers.nvcc;

import dev.kernelfit.core.Container;
import dev.kernelfit.core.Container.Role;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GencodeTarget.Kind;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Image.Compression;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.compilers.nvcc.NvccOptions.Gencode;
import dev.kernelfit.parsers.flags.compilers.nvcc.NvccOptions.Output;
import dev.kernelfit.parsers.flags.engine.StepOutput;
import dev.kernelfit.parsers.flags.source.Edit;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Puts nvcc's targets into the containers that the finished, linked program has. */
public final class NvccPacker {
  private static final Toolkit FIRST_WITH_LTO = Toolkit.of(11, 0);
  private static final Toolkit FIRST_SEEN_TO_NEED_RDC_FOR_LTO = Toolkit.of(12, 4);
  private static final Toolkit FIRST_WITH_COMPRESS_MODE = Toolkit.of(12, 6);
  private static final Toolkit FIRST_WITH_TILE_CODE = Toolkit.of(13, 3);
  private static final int FIRST_MAJOR_WITH_TILES = 8;
  private static final int FIRST_MAJOR_WITH_ZSTD_BY_DEFAULT = 13;
  private static final List<String> MODES = List.of("default", "size", "speed", "balance", "none");

  private final NvccOptions options;
  private final StepOutput out;
  private final Toolkit toolkit;
  private final String mode;

  public NvccPacker(NvccOptions options, StepOutput out) {
    this.options = options;
    this.out = out;
    this.toolkit = out.toolkit();
    this.mode = options.compressMode.map(Word::text).orElse("default");
  }

  public static List<Edit> avoidZstd(NvccOptions options) {
    return options.compressMode.map(mode -> new Edit(mode.span(), "speed")).stream().toList();
  }

  /** {@code hasSources} tells a whole command from flags that may be used with any phase. */
  public void pack(Set<GencodeTarget> targets, boolean hasSources) {
    checkCompression();
    options.linkTimeOptimization.ifPresent(this::checkLinkTimeOptimization);
    options.tile.ifPresent(option -> checkTileCode(option, targets));
    Output output = options.output;
    if (output == Output.CUBIN || output == Output.PTX) {
      packBare(targets, output == Output.CUBIN ? Kind.CUBIN : Kind.PTX);
      return;
    }
    boolean optimizesAtLink = options.linkTimeOptimization.isPresent();
    Set<GencodeTarget> compiled = optimizesAtLink ? asLtoInput(targets) : targets;
    boolean hasLto = !ofKind(compiled, Kind.LTO).isEmpty();
    boolean namesLtoCode = options.arch.filter(arch -> arch.text().startsWith("lto_")).isEmpty();
    boolean needsRdc =
        hasLto && namesLtoCode && toolkit.compareTo(FIRST_SEEN_TO_NEED_RDC_FOR_LTO) >= 0;
    if (needsRdc && output == Output.OBJECT && !optimizesAtLink && !options.relocatable) {
      reject(
          "nvcc fatal : Cannot use '-arch=lto_<arch>' unless '-rdc=true' is specified or implied");
    }
    if (output == Output.FATBIN || !(hasLto || options.relocatable)) {
      out.mayBuildImages(images(compiled, options.relocatable));
    } else {
      out.mayBuild(link(targets, compiled, output == Output.PROGRAM && hasSources));
    }
    if (output != Output.FATBIN) {
      out.linkRuntime();
    }
  }

  private List<Container> link(
      Set<GencodeTarget> targets, Set<GencodeTarget> compiled, boolean linksNow) {
    List<GencodeTarget> linked = ofKind(targets, Kind.CUBIN);
    List<GencodeTarget> lto = ofKind(compiled, Kind.LTO);
    if (linked.isEmpty() && !lto.isEmpty()) {
      if (linksNow) {
        reject(
            "nvlink fatal : Link target of '"
                + lto.get(0)
                + "' is virtual target that is not JIT-able; use 'sm_' target instead");
      }
      out.assume(
          "The link step is taken to use -dlto, and to build machine code for each lto_ target.");
      linked = lto.stream().map(target -> target.withKind(Kind.CUBIN)).toList();
    } else if (options.output == Output.OBJECT) {
      out.assume("The link step is taken to name the same targets.");
    }
    Container input =
        Container.builder().role(Role.RELOCATABLE).images(images(compiled, true)).build();
    return linked.isEmpty()
        ? List.of(input)
        : List.of(
            Container.builder().role(Role.LINKED).images(images(linked, false)).build(), input);
  }

  private static Set<GencodeTarget> asLtoInput(Set<GencodeTarget> targets) {
    Set<GencodeTarget> input = new LinkedHashSet<>(ofKind(targets, Kind.PTX));
    targets.forEach(target -> input.add(target.withKind(Kind.LTO)));
    return input;
  }

  private void packBare(Set<GencodeTarget> targets, Kind kind) {
    List<GencodeTarget> cubins = ofKind(targets, Kind.CUBIN);
    if (kind == Kind.CUBIN && cubins.size() != 1 && !targets.isEmpty()) {
      reject(
          "nvcc fatal : Option '--cubin' is not allowed when compiling for "
              + (cubins.isEmpty()
                  ? "a virtual compute architecture"
                  : "multiple GPU code instances"));
    } else if (kind == Kind.PTX && virtualArchitectures() > 1) {
      reject(
          "nvcc fatal : Option '--ptx (-ptx)' is not allowed when compiling for multiple GPU"
              + " architectures");
    } else if (!targets.isEmpty()) {
      GencodeTarget target = kind == Kind.CUBIN ? cubins.get(0) : virtualArchitecture(targets);
      Image image = Image.of(target, toolkit);
      out.mayBuild(List.of(Container.builder().role(Role.BARE).addImages(image).build()));
    }
  }

  private long virtualArchitectures() {
    boolean isAll = options.arch.filter(arch -> arch.text().startsWith("all")).isPresent();
    return isAll ? 2 : archNames().map(name -> name.replace("sm_", "compute_")).distinct().count();
  }

  private GencodeTarget virtualArchitecture(Set<GencodeTarget> targets) {
    return archNames()
        .findFirst()
        .flatMap(out::buildable)
        .orElse(targets.iterator().next())
        .withKind(Kind.PTX);
  }

  private Stream<String> archNames() {
    return Stream.concat(options.arch.stream(), options.gencodes.stream().map(Gencode::arch))
        .map(Word::text);
  }

  private List<Image> images(Collection<GencodeTarget> targets, boolean relocatable) {
    boolean compressesCubins =
        relocatable || options.debug || options.compressAll || mode.equals("size");
    return targets.stream()
        .map(
            target ->
                Image.of(target, toolkit).toBuilder()
                    .compression(
                        compressesCubins || !target.isMachineCode() ? codec() : Compression.NONE)
                    .build())
        .toList();
  }

  private Compression codec() {
    return switch (options.compressNone ? "none" : mode) {
      case "none" -> Compression.NONE;
      case "size", "balance" -> Compression.ZSTD;
      case "speed" -> Compression.LZ4;
      default ->
          toolkit.major() >= FIRST_MAJOR_WITH_ZSTD_BY_DEFAULT ? Compression.ZSTD : Compression.LZ4;
    };
  }

  private void checkCompression() {
    if (options.compressMode.isEmpty()) {
      return;
    }
    Word value = options.compressMode.get();
    if (toolkit.compareTo(FIRST_WITH_COMPRESS_MODE) < 0) {
      Word option = options.compressOption.orElse(value);
      out.report(NvccOptions.fatal(option, "Unknown option " + FlagProblem.quote(option)));
    } else if (value.isOpaque()) {
      out.doubt(
          value,
          "The compression depends on "
              + FlagProblem.quote(value)
              + ", whose value is not in the text.");
    } else if (!MODES.contains(mode)) {
      out.report(
          FlagProblem.error(
              value,
              FlagProblem.quote(value)
                  + " is no mode of --compress-mode, which takes "
                  + String.join(", ", MODES)));
    }
  }

  /** Tile kernels go into a second fatbin, whose layout and loading are not documented. */
  private void checkTileCode(Word option, Set<GencodeTarget> targets) {
    if (toolkit.compareTo(FIRST_WITH_TILE_CODE) < 0) {
      out.doubt(option, "Tile code is documented from CUDA " + FIRST_WITH_TILE_CODE + " on.");
    } else if (targets.stream().allMatch(it -> it.capability().major() < FIRST_MAJOR_WITH_TILES)) {
      out.doubt(
          option,
          "Tile code needs a target of sm_80 or above. Without one nvcc silently builds none, so any tile kernel is missing.");
    } else {
      out.assume(
          "Its tile code is not judged. That is a second fatbin, with nothing for GPUs below 8.0.");
    }
  }

  private void checkLinkTimeOptimization(Word option) {
    if (toolkit.compareTo(FIRST_WITH_LTO) < 0) {
      out.report(NvccOptions.fatal(option, "Unknown option " + FlagProblem.quote(option)));
    } else if (!options.gencodes.isEmpty() || !options.codes.isEmpty()) {
      out.report(
          NvccOptions.fatal(
              option,
              "'-dlto' conflicts with '-gencode' or '-code' to control what is generated; use"
                  + " 'code=lto_<arch>' instead of '-dlto' to request lto intermediate"));
    }
  }

  private void reject(String message) {
    out.report(FlagProblem.error(options.lastTargetWord.orElse(out.build().subject()), message));
  }

  private static List<GencodeTarget> ofKind(Set<GencodeTarget> targets, Kind kind) {
    return targets.stream().filter(target -> target.kind() == kind).toList();
  }
}

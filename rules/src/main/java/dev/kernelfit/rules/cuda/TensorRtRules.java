package dev.kernelfit.rules.cuda;

import com.google.common.base.Joiner;
import com.google.common.collect.Comparators;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.facts.LibraryName;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Check;
import dev.kernelfit.rules.judgement.Choice;
import dev.kernelfit.rules.judgement.Coverage;
import dev.kernelfit.rules.judgement.Judgement;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An engine needs the GPU and the TensorRT that built it. From 8.6 on it may have been built to
 * allow others, which cannot be read from the file.
 */
public final class TensorRtRules {
  private static final Comparator<Iterable<Integer>> ORDER =
      Comparators.lexicographical(Comparator.<Integer>naturalOrder());
  private static final List<Integer> FIRST_WITH_MODES = List.of(8, 6);
  private static final int AMPERE = 8;
  private static final Set<String> RUNTIMES = Set.of("nvinfer", "nvinfer_lean");

  public static final Fix REBUILD =
      new Fix.Advice(
          "rebuild-engine",
          "Build the engine again on this kind of GPU, with the TensorRT that will load it.");

  private TensorRtRules() {}

  static Judgement judge(GpuBinary engine, ComputeCapability gpu) {
    return Coverage.judge(engine.containers().stream().map(it -> load(engine, it, gpu)).toList())
        .assuming(Assumption.SAME_TENSORRT.of(spell(engine.tensorRt())));
  }

  private static Choice load(GpuBinary engine, Container container, ComputeCapability gpu) {
    Image image = container.images().get(0);
    ComputeCapability built = ((GencodeTarget) image.target()).capability();
    if (built.equals(gpu)) {
      return Choice.of(container, image, Optional.empty());
    }
    boolean mayBeAllowed =
        hasModes(engine)
            && Stream.of(built, gpu).allMatch(it -> it.major() >= AMPERE && !it.isTegra());
    return Choice.none(
        container,
        mayBeAllowed
            ? Problem.of(Cause.UNDOCUMENTED, Reason.ENGINE_MAY_BE_PORTABLE.of(built, gpu))
            : Problem.of(Cause.NO_IMAGE, Reason.ENGINE_FOR_OTHER_GPU.of(built, gpu)));
  }

  /**
   * Compares an engine with the TensorRT among these files, as far as its name gives the release.
   */
  public static Optional<Check> release(GpuBinary engine, List<GpuBinary> files) {
    List<Integer> built = engine.tensorRt();
    if (built.isEmpty()) {
      return Optional.empty();
    }
    List<List<Integer>> present = files.stream().flatMap(it -> releaseOf(it).stream()).toList();
    if (present.isEmpty()
        || present.stream()
            .anyMatch(it -> it.equals(built.subList(0, Math.min(it.size(), built.size()))))) {
      return Optional.empty();
    }
    List<Integer> newest = Collections.max(present, ORDER);
    boolean mayBeAllowed = hasModes(engine) && ORDER.compare(newest, built) > 0;
    return Optional.of(
        Check.stopped(
            engine,
            mayBeAllowed ? Cause.UNDOCUMENTED : Cause.TOOLKIT_MISMATCH,
            (mayBeAllowed ? Reason.ENGINE_MAY_ALLOW_LATER : Reason.ENGINE_OF_OTHER_RELEASE)
                .of(spell(built), spell(newest)),
            REBUILD));
  }

  private static Optional<List<Integer>> releaseOf(GpuBinary file) {
    return Stream.concat(Stream.of(file.location().fileName()), file.libraryName().stream())
        .flatMap(name -> LibraryName.parse(name).stream())
        .filter(it -> RUNTIMES.contains(it.stem()) && !it.version().isEmpty())
        .map(it -> it.version().stream().limit(3).toList())
        .max(Comparator.comparingInt(List::size));
  }

  private static boolean hasModes(GpuBinary engine) {
    return ORDER.compare(engine.tensorRt(), FIRST_WITH_MODES) >= 0;
  }

  private static String spell(List<Integer> release) {
    return Joiner.on('.').join(release);
  }
}

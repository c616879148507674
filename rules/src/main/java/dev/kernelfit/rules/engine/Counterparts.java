package dev.kernelfit.rules.engine;

import static java.util.Comparator.comparing;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Comparators;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.Toolkits;
import dev.kernelfit.core.facts.VariantName;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.Role;
import dev.kernelfit.rules.Verdict;
import dev.kernelfit.rules.code.Host;
import dev.kernelfit.rules.judgement.Reason;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds the files that differ only in version, platform, vendor or GPU, and the one that a program
 * would load.
 */
final class Counterparts {
  private static final Comparator<Iterable<Integer>> VERSION_ORDER =
      Comparators.lexicographical(Comparator.<Integer>naturalOrder());
  private static final Splitter WORDS = Splitter.onPattern("[-_/!.\\\\]").omitEmptyStrings();
  private static final String CLASS_PATH = "";

  private final Function<GpuBinary, String> fileNames;
  private final Function<GpuBinary, VariantName> paths;
  private final ListMultimap<String, FileVerdict> fittingByName = ArrayListMultimap.create();
  private final Map<String, Optional<FileVerdict>> byFolder = new HashMap<>();
  private final IdentityHashMap<FileVerdict, Standing> standings = new IdentityHashMap<>();

  /** Takes the verdicts of one application on one device, and what knows their files' names. */
  Counterparts(
      List<FileVerdict> verdicts,
      Function<GpuBinary, String> fileNames,
      Function<GpuBinary, VariantName> paths) {
    this.fileNames = fileNames;
    this.paths = paths;
    verdicts.stream()
        .filter(FileVerdict::isForThisDevice)
        .forEach(it -> fittingByName.put(nameOf(it), it));
    for (FileVerdict verdict : verdicts) {
      if (!verdict.isForThisDevice() && verdict.hasGpuCode()) {
        fittingByName.get(nameOf(verdict)).stream()
            .filter(it -> standsIn(it, verdict))
            .findFirst()
            .ifPresent(it -> excuse(verdict, it));
      }
    }
    // A folder for another platform may hold more than the one for this.
    for (FileVerdict verdict : verdicts) {
      if (!verdict.isForThisDevice() && verdict.hasGpuCode()) {
        byFolder
            .getOrDefault(folderOf(verdict), Optional.empty())
            .ifPresent(it -> standings.putIfAbsent(verdict, forOtherPlatform(verdict, it)));
      }
    }
    Multimaps.asMap(fittingByName).values().stream()
        .filter(namesakes -> namesakes.size() > 1)
        .forEach(namesakes -> groups(namesakes).forEach(this::choose));
  }

  Optional<Standing> of(FileVerdict verdict) {
    return Optional.ofNullable(standings.get(verdict));
  }

  /** Returns whether a counterpart for a processor fits the device too. */
  boolean hasOneFor(HostCpu cpu, FileVerdict verdict) {
    return !fittingByName.isEmpty()
        && fittingByName.get(nameOf(verdict)).stream()
            .anyMatch(it -> it.binary().cpu().equals(Optional.of(cpu)));
  }

  /** The jars of a class path are one installation, as a library's platforms come in a jar each. */
  private String nameOf(FileVerdict verdict) {
    boolean isInJar = verdict.input().endsWith(".jar");
    return (isInJar ? CLASS_PATH : verdict.input()) + "\0" + fileNames.apply(verdict.binary());
  }

  private static String folderOf(FileVerdict verdict) {
    String name = verdict.binary().name();
    return name.substring(0, name.length() - verdict.binary().location().fileName().length());
  }

  /**
   * Loose code has no host code for a program to call, and one package is no substitute for
   * another.
   */
  private static boolean standsIn(FileVerdict fitting, FileVerdict other) {
    return (fitting.binary().os().isPresent() || other.binary().os().isEmpty())
        && (fitting.owner().isEmpty()
            || other.owner().isEmpty()
            || areRelated(fitting.owner().get(), other.owner().get()));
  }

  /**
   * A platform's or a version's package is named after the others: nvidia-cublas-cu11,
   * linux-x64-cuda-ext.
   */
  private static boolean areRelated(SoftwarePackage one, SoftwarePackage other) {
    String a = VariantName.of(one.name()).onAnyPlatform();
    String b = VariantName.of(other.name()).onAnyPlatform();
    return a.startsWith(b) || b.startsWith(a);
  }

  private void excuse(FileVerdict verdict, FileVerdict fitting) {
    standings.put(verdict, forOtherPlatform(verdict, fitting));
    String own = folderOf(verdict);
    String other = folderOf(fitting);
    boolean isVariant =
        parentOf(own).equals(parentOf(other))
            || VariantName.of(own).onAnyPlatform().equals(VariantName.of(other).onAnyPlatform());
    if (isVariant && !own.equals(other)) {
      byFolder.put(own, Optional.of(fitting));
    }
  }

  private static String parentOf(String folder) {
    return folder.substring(0, folder.lastIndexOf('/', folder.length() - 2) + 1);
  }

  private static Standing forOtherPlatform(FileVerdict verdict, FileVerdict fitting) {
    return Standing.excused(
        Role.ALTERNATIVE,
        verdict.worst().is(Cause.WRONG_VENDOR) ? Reason.FOR_OTHER_VENDOR : Reason.FOR_OTHER_HOST,
        fitting.binary().location());
  }

  /** Sorts the namesakes that fit the device into groups of which a program loads one. */
  private List<List<FileVerdict>> groups(List<FileVerdict> namesakes) {
    Map<String, List<FileVerdict>> byPath = new LinkedHashMap<>();
    for (FileVerdict verdict : namesakes) {
      // Loose code of one name is one module in several forms, such as k.cubin and k.ptx.
      VariantName path = paths.apply(verdict.binary());
      String key =
          verdict.input()
              + Host.of(verdict.binary())
              + (verdict.binary().os().isEmpty() ? path.onAnyPlatform() : path.onOnePlatform());
      byPath.computeIfAbsent(key, unused -> new ArrayList<>()).add(verdict);
    }
    List<List<FileVerdict>> groups = new ArrayList<>();
    boolean severalCudas = namesakes.stream().map(Counterparts::cudaMajor).distinct().count() > 1;
    for (List<FileVerdict> group : byPath.values()) {
      Optional<List<FileVerdict>> main =
          severalCudas
              ? groups.stream().filter(it -> isFallback(it.get(0), group.get(0))).findFirst()
              : Optional.empty();
      main.ifPresentOrElse(it -> it.addAll(group), () -> groups.add(group));
    }
    groups.removeIf(group -> group.size() < 2 || hasTwoInstallations(group));
    return groups;
  }

  /** A build for another CUDA may lie on a path with a word more, such as "fallback". */
  private static boolean isFallback(FileVerdict one, FileVerdict other) {
    Set<String> a = Set.copyOf(WORDS.splitToList(one.binary().name()));
    Set<String> b = Set.copyOf(WORDS.splitToList(other.binary().name()));
    return one.input().equals(other.input())
        && Host.of(one.binary()).equals(Host.of(other.binary()))
        && cudaMajor(one) != cudaMajor(other)
        && one.binary().location().fileName().equals(other.binary().location().fileName())
        && (a.containsAll(b) || b.containsAll(a))
        && standsIn(one, other);
  }

  /** Two releases of one package are two applications, or two things to publish. */
  private static boolean hasTwoInstallations(List<FileVerdict> group) {
    List<SoftwarePackage> owners =
        group.stream().flatMap(it -> it.owner().stream()).distinct().toList();
    return owners.stream().map(SoftwarePackage::name).distinct().count() < owners.size();
  }

  /**
   * A program takes the build that names its GPU, and the newest that starts. It cannot tell that
   * one which starts has no code for the GPU, so that failure stands.
   */
  private void choose(List<FileVerdict> group) {
    boolean anyLoads = group.stream().anyMatch(Verdict::loads);
    Comparator<FileVerdict> preference =
        comparing(
                (FileVerdict it) -> it.loads() || (starts(it) && !(anyLoads && isPickedByGpu(it))))
            .thenComparing(it -> isPickedByGpu(it) && it.outcome() == Outcome.NATIVE)
            .thenComparing(it -> paths.apply(it.binary()).version(), VERSION_ORDER)
            .thenComparing(Counterparts::cudaMajor);
    FileVerdict best =
        Collections.max(
            group, preference.thenComparing(Verdict::outcome, Outcome.BY_SEVERITY.reversed()));
    for (FileVerdict verdict : group) {
      boolean counts =
          verdict.equals(best)
              || verdict.outcome() == Outcome.NATIVE
              || (preference.compare(verdict, best) == 0 && !(anyLoads && isPickedByGpu(verdict)));
      standings.put(
          verdict,
          counts
              ? new Standing(Role.ALTERNATIVE, Reason.ONE_OF_SEVERAL.of(group.size()), true)
              : Standing.excused(
                  Role.ALTERNATIVE, Reason.OTHER_IS_CHOSEN, best.binary().location()));
    }
  }

  private boolean isPickedByGpu(FileVerdict verdict) {
    return paths.apply(verdict.binary()).namesGpu() || verdict.binary().os().isEmpty();
  }

  private static boolean starts(FileVerdict verdict) {
    Optional<Toolkit> cuda = Toolkits.newestIn(verdict.binary());
    boolean isDropped =
        verdict.device().architectures().stream()
            .anyMatch(
                it ->
                    it instanceof ComputeCapability gpu
                        && gpu.lastToolkit()
                            .filter(last -> last.major() < cuda.map(Toolkit::major).orElse(0))
                            .isPresent());
    return !isDropped
        && verdict.checks().stream()
            .noneMatch(it -> it.is(Cause.DRIVER_TOO_OLD, Cause.MISSING_LIBRARY));
  }

  private static int cudaMajor(FileVerdict verdict) {
    return Toolkits.newestIn(verdict.binary()).map(Toolkit::major).orElse(0);
  }
}

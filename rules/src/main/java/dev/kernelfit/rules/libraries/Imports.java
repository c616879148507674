package dev.kernelfit.rules.libraries;

import com.google.common.base.CharMatcher;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.Reason;
import dev.kernelfit.rules.loader.Lookup;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The functions that a file imports from one GPU library, and whether a file of that name has them.
 */
public final class Imports {

  /** How many functions an answer names. */
  public static final int MOST_NAMED = 3;

  private static final String DRIVER_PREFIX = "cu";

  private Imports() {}

  /**
   * Returns those that neither this library nor another loaded one defines. It is none if the
   * library's functions were not read.
   */
  static List<String> lacking(
      GpuBinary user, String name, GpuBinary library, Supplier<List<GpuBinary>> loaded) {
    Set<String> defined = exportsOf(library);
    Linkage linkage = user.linkage().orElseThrow();
    List<String> lacking = new ArrayList<>(linkage.imports().getOrDefault(name, List.of()));
    // Without a symbol version, only its prefix tells which library a function is meant to come
    // from.
    linkage.imports().getOrDefault("", List.of()).stream()
        .filter(it -> !defined.contains(it) && !prefix(it).equals(DRIVER_PREFIX))
        .filter(
            it ->
                2 * defined.stream().filter(own -> prefix(own).equals(prefix(it))).count()
                    > defined.size())
        .forEach(lacking::add);
    lacking.removeIf(it -> defined.isEmpty() || defined.contains(it));
    if (!lacking.isEmpty() && !user.os().equals(Optional.of(HostOs.WINDOWS))) {
      loaded.get().stream()
          .filter(other -> Lookup.lackingVersions(user, name, other).isEmpty())
          .forEach(other -> lacking.removeAll(exportsOf(other)));
    }
    return lacking;
  }

  /** Returns what a file imports from the driver, which none of its other libraries defines. */
  public static List<String> fromDriver(GpuBinary user, List<Dependency> dependencies) {
    return user.linkage().map(Linkage::importedFunctions).orElse(List.of()).stream()
        .filter(
            it ->
                prefix(it).equals(DRIVER_PREFIX)
                    && dependencies.stream().anyMatch(Dependency::isCudaDriver))
        .filter(
            it ->
                dependencies.stream()
                    .flatMap(need -> need.found().stream())
                    .noneMatch(library -> exportsOf(library).contains(it)))
        .toList();
  }

  /** Returns whether this function of the driver takes GPU code from its caller. */
  public static boolean loadsKernels(String function) {
    return function.startsWith("cuModuleLoad") || function.startsWith("cuLibraryLoad");
  }

  /** Says that a file loads without a function of this library and fails later, if that is so. */
  public static Optional<Detail> whenCalled(GpuBinary user, String library) {
    return user.linkage()
        .filter(it -> it.isLazy() || it.delayed().contains(library))
        .map(unused -> Reason.FAILS_WHEN_CALLED.of());
  }

  /** Returns "nccl" for ncclAllReduce, and "rocblas" for rocblas_sgemm. */
  private static String prefix(String function) {
    String name = CharMatcher.is('_').trimLeadingFrom(function);
    return name.substring(0, CharMatcher.inRange('a', 'z').negate().indexIn(name + "_"));
  }

  private static Set<String> exportsOf(GpuBinary file) {
    return file.linkage().map(Linkage::exports).orElse(Set.of());
  }
}

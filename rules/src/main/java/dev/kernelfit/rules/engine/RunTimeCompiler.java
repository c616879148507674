package dev.kernelfit.rules.engine;

import com.google.common.collect.Streams;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.GpuLibrary;
import dev.kernelfit.core.facts.LibraryName;
import dev.kernelfit.rules.code.Possibilities;
import dev.kernelfit.rules.fixes.FixSearch;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Check;
import dev.kernelfit.rules.judgement.Judgement;
import dev.kernelfit.rules.judgement.Reason;
import dev.kernelfit.rules.libraries.Application;
import dev.kernelfit.rules.libraries.DeclaredNeeds;
import dev.kernelfit.rules.libraries.Imports;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Judges the code that a file gets from the input's NVRTC, in the form that its imports show. */
final class RunTimeCompiler {
  private RunTimeCompiler() {}

  static Optional<Check> judge(GpuBinary file, Application application, Device device) {
    List<String> imports = file.linkage().map(Linkage::importedFunctions).orElse(List.of());
    boolean getsCubin = imports.contains("nvrtcGetCUBIN");
    boolean getsPtx = imports.contains("nvrtcGetPTX");
    // nvJitLink turns PTX into machine code without the driver.
    if (!(getsCubin || getsPtx)
        || imports.stream().noneMatch(Imports::loadsKernels)
        || imports.stream().anyMatch(it -> it.contains("nvJitLink"))
        || file.libraryName().flatMap(GpuLibrary::named).flatMap(GpuLibrary::vendor).isPresent()
        || device.architectures().size() != 1
        || !(device.architectures().get(0) instanceof ComputeCapability gpu)) {
      return Optional.empty();
    }
    return found(file, "nvrtc", application)
        .flatMap(nvrtc -> found(nvrtc, "nvrtc-builtins", application))
        .flatMap(RunTimeCompiler::release)
        .map(
            release ->
                target(release, gpu, getsCubin, getsPtx)
                    .map(target -> judge(file, release, target, device))
                    .orElseGet(
                        () ->
                            Check.stopped(
                                file,
                                Cause.NO_IMAGE,
                                Reason.COMPILER_LACKS_GPU.of(release, gpu),
                                otherRelease())));
  }

  private static Optional<GpuBinary> found(GpuBinary user, String stem, Application application) {
    return application.dependencies(user).stream()
        .flatMap(need -> need.found().stream())
        .filter(it -> DeclaredNeeds.nameOf(it).filter(name -> name.stem().equals(stem)).isPresent())
        .findFirst();
  }

  /**
   * Unlike NVRTC's own name, that of its built-ins has the minor version: .so.12.9, or 64_129.dll.
   */
  private static Optional<Toolkit> release(GpuBinary builtins) {
    return DeclaredNeeds.nameOf(builtins)
        .map(LibraryName::version)
        .filter(version -> !version.isEmpty())
        .map(it -> it.size() > 1 ? 10 * it.get(0) + it.get(1) : it.get(0))
        .flatMap(
            number ->
                Toolkit.known().stream()
                    .filter(it -> 10 * it.major() + it.minor() == number)
                    .findFirst());
  }

  /** A program that takes PTX is assumed to ask for the nearest target that NVRTC knows. */
  private static Optional<GencodeTarget> target(
      Toolkit release, ComputeCapability gpu, boolean getsCubin, boolean getsPtx) {
    if (getsCubin && release.canBuild(GencodeTarget.cubin(gpu))) {
      return Optional.of(GencodeTarget.cubin(gpu));
    }
    return Streams.findLast(
            release.capabilities().stream().filter(it -> getsPtx && it.compareTo(gpu) <= 0))
        .map(GencodeTarget::ptx);
  }

  private static Check judge(GpuBinary file, Toolkit release, GencodeTarget target, Device device) {
    GpuBinary code =
        GpuBinary.of(List.of(target), release).toBuilder().os(file.os()).cpu(file.cpu()).build();
    Judgement judged =
        Possibilities.judge(code, device).assuming(Assumption.COMPILED_AT_RUN_TIME.of(release));
    return Check.of(
        file,
        judged
            .problem()
            .map(
                it ->
                    judged.withProblem(
                        judged.outcome(),
                        it.withDetail(Reason.COMPILES_INTO.of(release, it.detail()))))
            .orElse(judged),
        () ->
            Stream.concat(
                    FixSearch.find(code, device).stream()
                        .filter(
                            it ->
                                it instanceof Fix.UpdateDriver
                                    || it instanceof Fix.UpdateJetPack
                                    || it instanceof Fix.InstallForwardCompatibility),
                    Stream.of(otherRelease()))
                .toList());
  }

  private static Fix otherRelease() {
    return new Fix.Advice(
        "install-library",
        "Use an NVRTC that knows this GPU and is no newer than the driver's CUDA version.");
  }
}

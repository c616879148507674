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
import dev.kernelfit.rules.code.Platform;
import dev.kernelfit.rules.code.Possibilities;
import dev.kernelfit.rules.fixes.FixSearch;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Check;
import dev.kernelfit.rules.judgement.Judgement;
import dev.kernelfit.rules.judgement.Reason;
import dev.kernelfit.rules.libraries.Application;
import dev.kernelfit.rules.libraries.Compilers;
import dev.kernelfit.rules.libraries.Compilers.Compilation;
import dev.kernelfit.rules.libraries.Compilers.Output;
import dev.kernelfit.rules.libraries.DeclaredNeeds;
import dev.kernelfit.rules.libraries.Imports;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Judges the code that a file gets at run time from a compiler of the inputs. */
final class RunTimeCompiler {
  private RunTimeCompiler() {}

  /**
   * Judges the library that stands for a package such as Triton, which has no kernels of its own.
   */
  static Optional<Check> ofPackage(GpuBinary file, Application application, Device device) {
    Compilers compilers = application.compilers();
    if (!compilers.mayServe(file)
        || !Platform.runsOnHost(file, device)
        || device.architectures().size() != 1
        || !(device.architectures().get(0) instanceof ComputeCapability gpu)) {
      return Optional.empty();
    }
    return compilers
        .of(file, application, gpu, device)
        .map(it -> judge(file, it, gpu, device))
        .or(
            () ->
                compilers
                    .wantedProgram(file, application, gpu, device)
                    .map(
                        it ->
                            Check.stopped(
                                file,
                                Cause.UNKNOWN_TOOLKIT,
                                Reason.COMPILER_NOT_FOUND.of(it, gpu))));
  }

  /** Judges a file that links to NVRTC, in the form that its imports show. */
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
        .flatMap(Compilers::release)
        .map(
            release -> {
              boolean isCubin =
                  getsCubin && (!getsPtx || release.canBuild(GencodeTarget.cubin(gpu)));
              return judge(
                  file,
                  new Compilation(
                      "NVRTC",
                      release,
                      isCubin ? Output.CUBIN : Output.PTX,
                      release,
                      Optional.empty()),
                  gpu,
                  device);
            });
  }

  private static Optional<GpuBinary> found(GpuBinary user, String stem, Application application) {
    return application.dependencies(user).stream()
        .flatMap(need -> need.found().stream())
        .filter(it -> DeclaredNeeds.nameOf(it).filter(name -> name.stem().equals(stem)).isPresent())
        .findFirst();
  }

  /** A program that takes PTX is assumed to ask for the nearest target that its compiler knows. */
  private static Optional<GencodeTarget> target(Compilation compiler, ComputeCapability gpu) {
    List<ComputeCapability> known = compiler.release().capabilities();
    Optional<ComputeCapability> nearest =
        Streams.findLast(known.stream().filter(it -> it.compareTo(gpu) <= 0));
    if (compiler.output() == Output.PTX) {
      return nearest.map(GencodeTarget::ptx);
    }
    boolean isCapped =
        compiler.output() == Output.CAPPED_CUBIN
            && known.stream().allMatch(it -> it.compareTo(gpu) < 0);
    return nearest.filter(it -> isCapped || it.equals(gpu)).map(GencodeTarget::cubin);
  }

  private static Check judge(
      GpuBinary file, Compilation compiler, ComputeCapability gpu, Device device) {
    Toolkit release = compiler.release();
    GencodeTarget target = target(compiler, gpu).orElse(null);
    if (target == null) {
      return Check.stopped(
          file,
          Cause.NO_IMAGE,
          Reason.COMPILER_LACKS_GPU.of(compiler.name(), release, gpu),
          otherRelease(compiler));
    } else if (compiler.fedBy().compareTo(release) > 0) {
      return Check.stopped(
          file,
          Cause.MISSING_LIBRARY,
          Reason.LINKER_TOO_OLD.of(compiler.name(), release, compiler.fedBy()),
          new Fix.Advice(
              "install-library",
              "Install " + compiler.name() + " " + compiler.fedBy() + " or later."));
    }
    GpuBinary code =
        GpuBinary.of(List.of(target), release).toBuilder().os(file.os()).cpu(file.cpu()).build();
    Judgement judged =
        Possibilities.judge(code, device)
            .assuming(Assumption.COMPILED_AT_RUN_TIME.of(compiler.name(), release));
    return Check.of(
        file,
        judged
            .problem()
            .map(
                it ->
                    judged.withProblem(
                        judged.outcome(),
                        it.withDetail(
                            Reason.COMPILES_INTO.of(compiler.name(), release, it.detail()))))
            .orElse(judged),
        () ->
            Stream.concat(
                    FixSearch.find(code, device).stream()
                        .filter(
                            it ->
                                it instanceof Fix.UpdateDriver
                                    || it instanceof Fix.UpdateJetPack
                                    || it instanceof Fix.InstallForwardCompatibility),
                    Stream.of(otherRelease(compiler)))
                .toList());
  }

  private static Fix otherRelease(Compilation compiler) {
    return new Fix.Advice(
        "install-library",
        "Use a release of "
            + compiler.name()
            + " that knows this GPU and is no newer than the driver's CUDA version."
            + compiler.variable().map(it -> " " + it + " names the one to use.").orElse(""));
  }
}

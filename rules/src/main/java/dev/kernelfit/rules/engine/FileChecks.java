package dev.kernelfit.rules.engine;

import com.google.common.collect.Multimaps;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.facts.GpuLibrary;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.core.facts.Toolkits;
import dev.kernelfit.rules.code.Platform;
import dev.kernelfit.rules.code.Possibilities;
import dev.kernelfit.rules.cuda.DriverImports;
import dev.kernelfit.rules.cuda.TensorRtRules;
import dev.kernelfit.rules.fixes.FixSearch;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Check;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.Judgement;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import dev.kernelfit.rules.libraries.Application;
import dev.kernelfit.rules.libraries.Dependency;
import dev.kernelfit.rules.libraries.Dependency.State;
import dev.kernelfit.rules.libraries.Imports;
import dev.kernelfit.rules.wording.Advice;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Judges one file on one device, without looking into the libraries that it finds. */
final class FileChecks {
  private static final Pattern LIBRARY = Pattern.compile("(?i)\\.(?:so[.\\d]*|dll|pyd|node)$");

  /** What else a file may need, each a rule of its own. */
  private static final List<Function<FileChecks, Optional<Check>>> RULES =
      List.of(
          FileChecks::missingLibraries,
          it -> TensorRtRules.release(it.file, it.application.reached()),
          it -> DriverFloor.droppedGpu(it.file, it.needs, it.device),
          it -> DriverFloor.unsupportedGpu(it.file, it.needs, it.device),
          it -> RunTimeCompiler.judge(it.file, it.application, it.device),
          it -> RocmLibraries.runtime(it.file, it.needs, it.device),
          it -> RocmLibraries.rocblas(it.file, it.application, it.device));

  private final GpuBinary file;
  private final Application application;
  private final Optional<GpuBinary> ownRocm;
  private final Device device;
  private final List<Dependency> needs;

  FileChecks(GpuBinary file, Application application, Device device) {
    this.file = file;
    this.application = application;
    this.ownRocm =
        device.vendor() == Vendor.AMD
            ? RocmLibraries.ownRuntime(file, application)
            : Optional.empty();
    this.device = ownRocm.map(it -> RocmLibraries.under(it, device)).orElse(device);
    this.needs = application.needs(file);
  }

  /** Returns its checks. The first is about its code or, if it has none, stands in for that. */
  List<Check> all() {
    List<Check> checks = new ArrayList<>();
    Optional<Check> floor = DriverFloor.judge(file, needs, device);
    if (Platform.mayHaveKernels(file) || floor.isEmpty()) {
      checks.add(code());
      floor.ifPresent(checks::add);
    } else {
      checks.add(withoutKernels(floor.get()));
    }
    driverFunctions().ifPresent(it -> addFloor(checks, it));
    RULES.forEach(rule -> rule.apply(this).ifPresent(checks::add));
    checks.set(
        0, checks.get(0).with(checks.get(0).judgement().assuming(unreadLibraries(checks.get(0)))));
    ownRocm.ifPresent(
        it -> checks.set(0, checks.get(0).assuming(Assumption.OWN_ROCM.of(it.location()))));
    return checks;
  }

  private Optional<Check> driverFunctions() {
    return needs.stream()
        .filter(Dependency::isCudaDriver)
        .findFirst()
        .flatMap(
            driver ->
                DriverImports.judge(
                    file,
                    Imports.fromDriver(file, application.dependencies(file)),
                    Imports.whenCalled(file, driver.name()),
                    device));
  }

  /** A driver that will do is no yes for a file whose kernels come from elsewhere. */
  private static void addFloor(List<Check> checks, Check floor) {
    Check code = checks.get(0);
    if (floor.outcome().loads() && code.is(Cause.NO_GPU_CODE)) {
      checks.set(
          0,
          code.with(
              code.judgement()
                  .withMinimumDriver(
                      Toolkits.newer(
                          code.judgement().minimumDriver(), floor.judgement().minimumDriver()))));
    } else {
      checks.add(floor);
    }
  }

  private Check code() {
    Optional<Check> compiled = RunTimeCompiler.ofPackage(file, application, device);
    if (compiled.isPresent()) {
      return compiled.get();
    }
    Judgement judgement = Possibilities.judge(file, device);
    // No other ROCm on the machine helps a file that runs on the input's.
    return Check.of(
        file,
        judgement,
        () ->
            ownRocm.isPresent()
                    && judgement.problem().orElseThrow().cause().fault() == Cause.Fault.DRIVER
                ? List.of(
                    new Fix.Advice(
                        "install-library",
                        "Put a later ROCm in the place of " + ownRocm.get().name() + "."))
                : FixSearch.find(file, device));
  }

  private Check withoutKernels(Check floor) {
    if (floor.cause().map(Cause::fault).equals(Optional.of(Cause.Fault.DRIVER))) {
      return floor.assuming(Assumption.LIBRARY_IS_CALLED.of());
    }
    if (onlyPassesCallsOn() && RunTimeCompiler.ofPackage(file, application, device).isEmpty()) {
      boolean isAllRead =
          needs.stream()
              .noneMatch(
                  it -> it.isUnmet() && it.known().filter(GpuLibrary::hasGpuCode).isPresent());
      return isAllRead || !floor.outcome().loads()
          ? floor
          : floor.assuming(Assumption.LIBRARY_NOT_READ.of());
    }
    // Its kernels come from somewhere else, so a driver that will do is no yes.
    Check code = code();
    return code.with(
        code.judgement()
            .withMinimumDriver(
                Toolkits.newer(
                    code.judgement().minimumDriver(), floor.judgement().minimumDriver())));
  }

  private boolean onlyPassesCallsOn() {
    List<Dependency> all = application.dependencies(file);
    return isLibrary(file)
        && all.stream()
            .anyMatch(
                it ->
                    it.ofVendor().isPresent()
                        || (it.isCudaDriver()
                            && Imports.fromDriver(file, needs).stream()
                                .noneMatch(Imports::loadsKernels)))
        && all.stream().noneMatch(Dependency::mayHoldUsersKernels);
  }

  static boolean isLibrary(GpuBinary file) {
    return file.libraryName().isPresent() || LIBRARY.matcher(file.location().fileName()).find();
  }

  /** Says which libraries that the file links to are taken on trust. */
  private List<Detail> unreadLibraries(Check code) {
    List<Detail> assumptions = new ArrayList<>();
    List<Dependency> all = application.dependencies(file);
    List<String> own =
        all.stream()
            .filter(it -> it.mayHoldUsersKernels() && it.state() != State.MISSING)
            .map(Dependency::name)
            .toList();
    if (!own.isEmpty() && code.outcome().loads()) {
      assumptions.add(Assumption.OWN_LIBRARY_NOT_READ.of(own));
    }
    List<String> ofSystem =
        all.stream()
            .filter(it -> it.state() == State.SYSTEM)
            .map(Dependency::name)
            .filter(name -> name.contains(".so") && !KnownFiles.isOfSystem(name))
            .toList();
    if (!ofSystem.isEmpty() && application.isSelfContained() && application.isRequired(file)) {
      assumptions.add(Assumption.SYSTEM_LIBRARY.of(ofSystem));
    }
    return assumptions;
  }

  private Optional<Check> missingLibraries() {
    List<Dependency> missing = needs.stream().filter(it -> it.state() == State.MISSING).toList();
    if (missing.isEmpty()) {
      return Optional.empty();
    }
    List<Detail> products = new ArrayList<>();
    Multimaps.index(missing, need -> need.known().map(GpuLibrary::title))
        .asMap()
        .forEach(
            (product, ofProduct) -> {
              List<String> names = ofProduct.stream().map(Dependency::name).toList();
              products.add(
                  product
                      .map(it -> Reason.OF_PRODUCT.of(names, it))
                      .orElse(Reason.OF_NO_PRODUCT.of(names)));
            });
    Detail detail =
        (missing.size() == 1 ? Reason.LACKS_LIBRARY : Reason.LACKS_LIBRARIES)
            .of(products, missing.stream().flatMap(need -> need.remark().stream()).toList());
    return Optional.of(
        Check.of(
            file,
            Judgement.stoppedBy(Problem.of(Cause.MISSING_LIBRARY, detail)),
            () -> List.of(Advice.install(application.listedNeeds(file)))));
  }
}

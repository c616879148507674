package dev.kernelfit.rules.engine;

import com.google.common.collect.Maps;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.RunningProcess;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.rules.ContainerMode;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.code.Platform;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Check;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import dev.kernelfit.rules.libraries.Application;
import dev.kernelfit.rules.libraries.Command;
import dev.kernelfit.rules.oci.Libcuda;
import dev.kernelfit.rules.oci.LibcudaSearch;
import dev.kernelfit.rules.oci.Platforms;
import dev.kernelfit.rules.oci.Requirements;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The start of one application on one device: in its container, and over the libcuda that it gets.
 */
final class Launch {
  private static final Pattern FOR_THE_RULES = Pattern.compile("(?:CUDA|HIP|HSA|ROCR)_.*");

  private final Application application;
  private final LibcudaSearch libcudas;
  private final Device device;
  private final Function<Device, Chains> rules;
  private final Map<Device, Chains> byDevice = new HashMap<>();

  /** Takes what the rules say of its files on any device. */
  Launch(
      Application application,
      LibcudaSearch libcudas,
      Device device,
      Function<Device, Chains> rules) {
    this.application = application;
    this.libcudas = libcudas;
    this.device = device;
    this.rules = rules;
  }

  /** Takes the platforms of its image, if it is one. */
  List<FileVerdict> judge(
      List<Subject> files, Optional<Platforms> platforms, Optional<ContainerMode> mode) {
    if (application.process().isPresent()) {
      return inProcess(files, application.process().get());
    }
    return platforms
        .map(it -> inContainer(files, application.image().orElseThrow(), it, mode))
        .orElseGet(
            () ->
                files.stream()
                    .map(
                        file ->
                            noted(overLibcuda(file, device, Optional.empty(), ContainerMode.CDI)))
                    .toList());
  }

  private List<FileVerdict> inProcess(List<Subject> files, RunningProcess process) {
    Map<String, String> variables = new LinkedHashMap<>(process.environment());
    variables.putAll(device.environment());
    Device inside = device.toBuilder().environment(variables).build();
    return files.stream()
        .map(it -> plain(it, inside).assuming(Assumption.LATER_LOADS.of(process.root().toString())))
        .toList();
  }

  private List<FileVerdict> inContainer(
      List<Subject> files,
      ContainerImage image,
      Platforms platforms,
      Optional<ContainerMode> mode) {
    // The device's own variables are those of "docker run --env", which win.
    Map<String, String> variables = new LinkedHashMap<>(image.environment());
    variables.putAll(device.environment());
    // The hook does not see what the command goes on to set.
    Map<String, String> ofProgram = new LinkedHashMap<>(image.environment());
    image.steps().forEach(step -> ofProgram.putAll(step.environment()));
    ofProgram.putAll(device.environment());
    Device inside =
        device.toBuilder()
            .environment(Maps.filterKeys(ofProgram, name -> FOR_THE_RULES.matcher(name).matches()))
            .build();
    // A machine that runs the image has its platform, whether the device says so or not.
    Device ofPlatform =
        inside.toBuilder().os(device.os().or(image::os)).cpu(device.cpu().or(image::cpu)).build();
    List<FileVerdict> plain =
        files.stream()
            .map(it -> plain(it, Platform.runsOnHost(it.file(), ofPlatform) ? inside : ofPlatform))
            .toList();

    GpuBinary whole = GpuBinary.builder(image.root()).build();
    Command command = application.command();
    Optional<Check> wrongHost =
        platforms
            .check(whole)
            .or(
                () ->
                    Stream.concat(command.programs().stream(), application.programs().stream())
                        .flatMap(it -> Platforms.check(it, ofPlatform).stream())
                        .findFirst());
    Optional<Requirements> requirements =
        Optional.of(device)
            .filter(it -> it.vendor() == Vendor.NVIDIA)
            .map(it -> new Requirements(whole, variables, it));
    Optional<Check> unmet = requirements.flatMap(it -> it.check().or(it::floor));
    Optional<Check> unmetInCsv = requirements.flatMap(Requirements::inCsvMode);
    Optional<GpuBinary> compat = libcudas.ofCompatFolder(image, device);

    // What stops the container is told of its files for this GPU, or of any if it has none.
    boolean hasGpuCode = plain.stream().anyMatch(FileVerdict::hasGpuCode);
    boolean hasOwn = plain.stream().anyMatch(FileVerdict::isForThisDevice);
    List<FileVerdict> verdicts = new ArrayList<>();
    for (FileVerdict verdict : plain) {
      if (wrongHost.isPresent()) {
        verdict = !hasGpuCode || verdict.hasGpuCode() ? after(wrongHost, verdict) : verdict;
      } else if (verdict.isForThisDevice() || !verdict.hasGpuCode()) {
        FileVerdict cdi = overLibcuda(verdict.subject(), inside, compat, ContainerMode.CDI);
        FileVerdict hooked = overLibcuda(verdict.subject(), inside, compat, ContainerMode.LEGACY);
        FileVerdict legacy = !hasOwn || hooked.isForThisDevice() ? after(unmet, hooked) : hooked;
        verdict =
            mode.map(it -> it == ContainerMode.CDI ? after(unmetInCsv, cdi) : legacy)
                .orElseGet(() -> underEither(legacy, cdi));
      }
      if (wrongHost.isEmpty()) {
        verdict = after(command.failure(), noted(verdict));
      }
      verdicts.add(platforms.assumption().map(verdict::assuming).orElse(verdict));
    }
    return verdicts;
  }

  private FileVerdict noted(FileVerdict verdict) {
    return application.command().assumption().map(verdict::assuming).orElse(verdict);
  }

  private FileVerdict plain(Subject file, Device as) {
    return new FileVerdict(file, device, byDevice.computeIfAbsent(as, rules).of(file.file()));
  }

  private static FileVerdict after(Optional<Check> start, FileVerdict verdict) {
    return verdict.with(
        Stream.concat(
                verdict.allChecks().stream(),
                start.map(it -> it.withFile(verdict.binary())).stream())
            .toList());
  }

  private FileVerdict overLibcuda(
      Subject file, Device host, Optional<GpuBinary> compat, ContainerMode mode) {
    FileVerdict plain = plain(file, host);
    boolean usesCuda =
        host.vendor() == Vendor.NVIDIA
            && (plain.isForThisDevice()
                || (!plain.hasGpuCode() && LibcudaSearch.isLinkedBy(file.file())));
    Optional<Libcuda> used =
        usesCuda ? libcudas.usedBy(file.file(), host, compat, mode) : Optional.empty();
    return used.map(
            libcuda ->
                after(
                    libcuda.check(),
                    plain.with(
                        plain(file, libcuda.device()).allChecks().stream()
                            .map(libcuda::noted)
                            .toList())))
        .orElse(plain);
  }

  /** Returns what holds whichever mode the machine uses. A failure in one mode alone is a doubt. */
  private static FileVerdict underEither(FileVerdict legacy, FileVerdict cdi) {
    List<Check> onlyLegacy = problemsOnlyOf(legacy, cdi);
    List<Check> onlyCdi = problemsOnlyOf(cdi, legacy);
    if (onlyLegacy.isEmpty() && onlyCdi.isEmpty()) {
      return cdi.outcome() == Outcome.NATIVE ? legacy : cdi;
    }
    boolean failsInBoth =
        onlyLegacy.stream().anyMatch(Check::fails) && onlyCdi.stream().anyMatch(Check::fails);
    List<Check> checks = new ArrayList<>(cdi.allChecks());
    checks.replaceAll(
        it -> !failsInBoth && onlyCdi.contains(it) ? asDoubt(it, Reason.ONLY_IN_CDI_MODE) : it);
    onlyLegacy.forEach(it -> checks.add(asDoubt(it, Reason.ONLY_IN_LEGACY_MODE)));
    return cdi.with(checks);
  }

  private static List<Check> problemsOnlyOf(FileVerdict one, FileVerdict other) {
    return one.checks().stream()
        .filter(check -> !check.outcome().loads() && !check.is(Cause.NO_GPU_CODE))
        .filter(
            check ->
                other.checks().stream()
                    .noneMatch(
                        it -> it.file().equals(check.file()) && it.cause().equals(check.cause())))
        .toList();
  }

  private static Check asDoubt(Check check, Reason mode) {
    Problem problem = check.judgement().problem().orElseThrow();
    return check.fails()
        ? check.with(
            check
                .judgement()
                .withProblem(
                    Outcome.UNKNOWN, Problem.of(problem.cause(), mode.of(problem.detail()))))
        : check;
  }
}
